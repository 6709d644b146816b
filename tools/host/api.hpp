#pragma once

#include <cstdint>

namespace ferry::tool::host {

enum class Api : std::uint8_t { vulkan, webgpu };

}  // namespace ferry::tool::host
