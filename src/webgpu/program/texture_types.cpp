#include "webgpu/program/texture_types.hpp"

#include "message.hpp"

namespace ferry::webgpu {
namespace {

std::string_view name_of(WGPUTextureViewDimension dimension) {
  switch (dimension) {
    case WGPUTextureViewDimension_1D:
      return "1d";
    case WGPUTextureViewDimension_2DArray:
      return "2d_array";
    case WGPUTextureViewDimension_Cube:
      return "cube";
    case WGPUTextureViewDimension_CubeArray:
      return "cube_array";
    case WGPUTextureViewDimension_3D:
      return "3d";
    default:
      return "2d";
  }
}

}  // namespace

std::string type_of(const WGPUTextureBindingLayout& texture) {
  const std::string shape =
      text(texture.multisampled ? "multisampled_" : "", name_of(texture.viewDimension));
  if (texture.sampleType == WGPUTextureSampleType_Depth) return "texture_depth_" + shape;
  if (texture.sampleType == WGPUTextureSampleType_Sint) return text("texture_", shape, "<i32>");
  return text("texture_", shape,
              texture.sampleType == WGPUTextureSampleType_Uint ? "<u32>" : "<f32>");
}

Result<std::string> type_of(const WGPUStorageTextureBindingLayout& texture) {
  constexpr std::pair<WGPUTextureFormat, std::string_view> formats[]{
      {WGPUTextureFormat_RGBA8Unorm, "rgba8unorm"},
      {WGPUTextureFormat_RGBA8Snorm, "rgba8snorm"},
      {WGPUTextureFormat_RGBA8Uint, "rgba8uint"},
      {WGPUTextureFormat_RGBA8Sint, "rgba8sint"},
      {WGPUTextureFormat_RGBA16Uint, "rgba16uint"},
      {WGPUTextureFormat_RGBA16Sint, "rgba16sint"},
      {WGPUTextureFormat_RGBA16Float, "rgba16float"},
      {WGPUTextureFormat_R32Uint, "r32uint"},
      {WGPUTextureFormat_R32Sint, "r32sint"},
      {WGPUTextureFormat_R32Float, "r32float"},
      {WGPUTextureFormat_RG32Uint, "rg32uint"},
      {WGPUTextureFormat_RG32Sint, "rg32sint"},
      {WGPUTextureFormat_RG32Float, "rg32float"},
      {WGPUTextureFormat_RGBA32Uint, "rgba32uint"},
      {WGPUTextureFormat_RGBA32Sint, "rgba32sint"},
      {WGPUTextureFormat_RGBA32Float, "rgba32float"},
      {WGPUTextureFormat_BGRA8Unorm, "bgra8unorm"}};
  for (const auto& [format, name] : formats) {
    if (format != texture.format) continue;
    const bool reads = texture.access != WGPUStorageTextureAccess_WriteOnly;
    const bool writes = texture.access != WGPUStorageTextureAccess_ReadOnly;
    return text("texture_storage_", name_of(texture.viewDimension), "<", name, ", ",
                reads ? "read" : "", reads && writes ? "_" : "", writes ? "write" : "", ">");
  }
  return fail(ErrorCode::unsupported, "format ", static_cast<std::uint32_t>(texture.format),
              " is not one of WebGPU's core formats for storage textures");
}

}  // namespace ferry::webgpu
