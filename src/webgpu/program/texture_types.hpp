// How WGSL spells the type of a texture.
#pragma once

#include <string>

#include "webgpu/device/device.hpp"

namespace ferry::webgpu {

std::string type_of(const WGPUTextureBindingLayout& texture);
/// Fails with unsupported for a format that is not one of the core's.
Result<std::string> type_of(const WGPUStorageTextureBindingLayout& texture);

}  // namespace ferry::webgpu
