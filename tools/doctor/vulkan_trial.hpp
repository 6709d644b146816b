#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "doctor/trial.hpp"
#include "host/device.hpp"

namespace ferry::tool::doctor {

/// shaders/quarters.frag.
[[nodiscard]] std::span<const std::uint32_t> quarters_shader();

/// The trials on Vulkan. They pass if `fragment_shader` draws what quarters_shader() does.
[[nodiscard]] std::vector<Trial> try_routes(const host::Device& device,
                                            std::span<const std::uint32_t> fragment_shader);

}  // namespace ferry::tool::doctor
