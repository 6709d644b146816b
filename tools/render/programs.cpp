#include "render/programs.hpp"

#include "render_shaders.hpp"

namespace ferry::tool::render {

std::vector<std::vector<ShaderFile>> program_files() {
  using namespace render_shaders;
  return {{{"mesh.vert", mesh_vert}, {color_fragment, mesh_frag}},
          {{"shadow.vert", shadow_vert}},
          {{"cutout_shadow.vert", cutout_shadow_vert}, {"cutout_shadow.frag", cutout_shadow_frag}}};
}

ShaderFile deform_file() { return {"deform.comp", render_shaders::deform_comp}; }

}  // namespace ferry::tool::render
