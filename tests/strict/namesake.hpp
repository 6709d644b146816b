// The doings of another source file, whose unnamed namespace has a type called Local too.
#pragma once

#include "strict/rig.hpp"

namespace ferry::test::types_test {

BlockDeclaration declare_namesake(Address block);
void set_namesake(vk::Commands& pass, std::uint32_t id);
void draw_namesake(vk::Commands& pass, std::uint32_t id);
Result<void> set_namesake(vk::Material& material, std::uint32_t id);

}  // namespace ferry::test::types_test
