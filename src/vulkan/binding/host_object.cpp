#include "vulkan/binding/host_object.hpp"

#include "message.hpp"

namespace ferry::vk {
namespace {

Error wrong_kind(const Resource& resource, std::string_view given) {
  return fail(ErrorCode::type_mismatch, to_string(resource), " can't take a ferry::vk::", given);
}

Error null_handle(const Resource& resource, std::string_view what) {
  return fail(ErrorCode::invalid_argument, to_string(resource), " was given a null ", what);
}

Result<Descriptor> describe_one(const Texture& texture, const Resource& resource, const Limits&) {
  if (const auto descriptor = describe(texture, resource.kind)) return *descriptor;
  if (!takes_texture(resource.kind)) return wrong_kind(resource, "Texture");
  return null_handle(resource, texture.view == VK_NULL_HANDLE ? "image view" : "sampler");
}

Result<Descriptor> describe_one(const Sampler& sampler, const Resource& resource, const Limits&) {
  if (resource.kind != ResourceKind::sampler) return wrong_kind(resource, "Sampler");
  if (sampler.sampler == VK_NULL_HANDLE) return null_handle(resource, "sampler");
  return Descriptor{{erase_handle(sampler.sampler)}};
}

Result<Descriptor> describe_one(const Buffer& buffer, const Resource& resource,
                                const Limits& limits) {
  const bool storage = resource.kind == ResourceKind::storage_block;
  if (!storage && resource.kind != ResourceKind::uniform_block) {
    return wrong_kind(resource, "Buffer");
  }
  if (buffer.buffer == VK_NULL_HANDLE) return null_handle(resource, "buffer");
  const BufferLimits& allowed = storage ? limits.storage : limits.uniform;
  if (buffer.offset % allowed.alignment != 0) {
    return fail(ErrorCode::invalid_argument, to_string(resource), " was given offset ",
                buffer.offset, ", which is not a multiple of the device's ", allowed.alignment);
  }
  const std::uint32_t least = std::max(resource.block->size(), 1U);
  if (buffer.size < least) {
    return fail(ErrorCode::invalid_argument, to_string(resource), " needs ", least,
                " bytes, but was given ", buffer.size);
  }
  // The rest of a buffer may be more than a uniform range can be, and the block needs no more.
  const bool whole = buffer.size == VK_WHOLE_SIZE;
  const VkDeviceSize range = whole && !storage ? least : buffer.size;
  if (range != VK_WHOLE_SIZE && range > allowed.max_range) {
    return fail(ErrorCode::limit_exceeded, to_string(resource), " was given ", range,
                " bytes, and the device's range is ", allowed.max_range);
  }
  return Descriptor{{erase_handle(buffer.buffer), buffer.offset, range}};
}

Result<Descriptor> describe_one(const TexelBuffer& texels, const Resource& resource,
                                const Limits&) {
  if (resource.kind != ResourceKind::uniform_texel_buffer &&
      resource.kind != ResourceKind::storage_texel_buffer) {
    return wrong_kind(resource, "TexelBuffer");
  }
  if (texels.view == VK_NULL_HANDLE) return null_handle(resource, "buffer view");
  return Descriptor{{erase_handle(texels.view)}};
}

Result<Descriptor> describe_one(const AccelerationStructure& scene, const Resource& resource,
                                const Limits&) {
  if (resource.kind != ResourceKind::acceleration_structure)
    return wrong_kind(resource, "AccelerationStructure");
  if (scene.structure == VK_NULL_HANDLE) return null_handle(resource, "acceleration structure");
  return Descriptor{{erase_handle(scene.structure)}};
}

}  // namespace

Result<Descriptor> describe(const ErasedObject& object, const Resource& resource,
                            const Limits& limits) {
  return std::visit([&](const auto& each) { return describe_one(each, resource, limits); },
                    restore(object));
}

}  // namespace ferry::vk
