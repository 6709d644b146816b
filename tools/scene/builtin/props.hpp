// What stands on the built-in scene's land, or floats on its water or in its sky.
#pragma once

#include "scene/builtin/kit.hpp"

namespace ferry::tool::scene::builtin {

void add_ferry(Kit& kit, const Place& place);
void add_sailing_boat(Kit& kit, const Place& place);
void add_lighthouse(Kit& kit, const Place& place);
void add_cloud(Kit& kit, const Place& place);
void add_house(Kit& kit, const Place& place);
void add_fir(Kit& kit, const Place& place);
void add_leafy_tree(Kit& kit, const Place& place);

}  // namespace ferry::tool::scene::builtin
