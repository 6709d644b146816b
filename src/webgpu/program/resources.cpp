#include <ferry/webgpu/resources.hpp>

#include <ferry/resources/draw_list.hpp>

namespace ferry::webgpu {

ResourceDeclaration texture(std::string name, Frequency frequency,
                            WGPUTextureSampleType sample_type, WGPUTextureViewDimension dimension,
                            bool multisampled) {
  return {
      std::move(name),
      frequency,
      {.texture = {
           .sampleType = sample_type, .viewDimension = dimension, .multisampled = multisampled}}};
}

ResourceDeclaration sampler(std::string name, Frequency frequency, WGPUSamplerBindingType type) {
  return {std::move(name), frequency, {.sampler = {.type = type}}};
}

ResourceDeclaration storage_texture(std::string name, Frequency frequency, WGPUTextureFormat format,
                                    WGPUStorageTextureAccess access,
                                    WGPUTextureViewDimension dimension) {
  return {std::move(name),
          frequency,
          {.storageTexture = {.access = access, .format = format, .viewDimension = dimension}}};
}

ResourceDeclaration storage_buffer(std::string name, Frequency frequency, std::string wgsl_type,
                                   Access access) {
  const WGPUBufferBindingType type = access == Access::read ? WGPUBufferBindingType_ReadOnlyStorage
                                                            : WGPUBufferBindingType_Storage;
  return {std::move(name), frequency, {.buffer = {.type = type}}, {}, std::move(wgsl_type)};
}

ResourceDeclaration storage_array(std::string name, Frequency frequency, Type element,
                                  Access access) {
  ResourceDeclaration declaration = storage_buffer(std::move(name), frequency, {}, access);
  declaration.element = std::move(element);
  return declaration;
}

ResourceDeclaration block_rows(std::string name, Frequency frequency, Type row, Access access) {
  ResourceDeclaration declaration =
      storage_array(std::move(name), frequency, std::move(row), access);
  declaration.form = ResourceDeclaration::Form::block_rows;
  return declaration;
}

ResourceDeclaration picked_draws(std::string name, Frequency frequency) {
  ResourceDeclaration declaration =
      storage_array<ListedDraw>(std::move(name), frequency, Access::read_write);
  declaration.form = ResourceDeclaration::Form::counted;
  return declaration;
}

}  // namespace ferry::webgpu
