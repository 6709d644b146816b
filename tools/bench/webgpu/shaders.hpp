// The WGSL of each scene. ferry, or a baseline, appends the accessors and the textures.
#pragma once

#include <string>

#include "bench/catalog.hpp"

namespace ferry::tool::bench::on_webgpu {

/// Every shader needs `object(draw)`. Those of Kind::lit need `lighting()`, `paint(draw)`, `albedo`
/// and `glow`, and the others `camera()`. Those of Kind::textured need `surface(draw)` and
/// `albedo`, and that of Kind::skinned `joints_at(draw, index)` and `joints_length(draw)`. The
/// textures' sampler is `nearest`. Each of a workload's pipelines has a shader of its own.
///
/// For Kind::materials, `pipeline` is an alternative of AnySurface, and the shader needs
/// `surface_layers(draw, index)`, `albedo` and `glow`.
std::string wgsl_of(Kind kind, std::uint32_t pipeline);

/// The one stage of a shadow pass, which needs `lighting()` and `object(draw)`.
std::string shadow_wgsl();

/// The compute shader of Kind::dispatches, which needs `job(0)`, and `results` as an
/// `array<Result>`.
std::string job_wgsl();

/// The shader of Workload::spare_program, which reads `glow` too.
std::string spare_wgsl();

}  // namespace ferry::tool::bench::on_webgpu
