// The renderer's programs. They need ferry::webgpu and GLM, and nothing of a host.
#pragma once

#include <vector>

#include <ferry/webgpu.hpp>

namespace ferry::tool::render::on_webgpu {

/// The programs for colour, for shadows (which has no fragment stage) and for the shadows of what
/// is cut out. They read scene::Vertex's position, normal, tangent, both UV sets and colour from
/// locations 0 to 4.
Result<std::vector<webgpu::Program>> make_family(const webgpu::Context& context, Route object_route,
                                                 Route surface_route);

/// The compute program that bends vertices, from the tables of DeformTables into `Deformed`.
Result<webgpu::Program> make_deform_program(const webgpu::Context& context);

}  // namespace ferry::tool::render::on_webgpu
