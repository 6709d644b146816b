#include "webgpu/group_contents.hpp"

#include "message.hpp"

namespace ferry::webgpu {
namespace {

Result<Bound> range_of(const Buffer& range, const Device& device, const Resource& resource) {
  const Limits& limits = device.limits;
  const std::uint64_t whole = wgpuBufferGetSize(range.buffer);
  const std::uint64_t rest = whole - std::min(range.offset, whole);
  const std::uint64_t size = range.size == WGPU_WHOLE_SIZE ? rest : range.size;
  if (range.offset % limits.storage.alignment != 0 || size % 4 != 0 || size == 0 || size > rest) {
    return fail(ErrorCode::invalid_argument, to_string(resource), " was given ", size,
                " bytes at offset ", range.offset, " of ", whole,
                "; it takes a multiple of 4 within the buffer, at a multiple of ",
                limits.storage.alignment);
  }
  const std::uint32_t least = resource.block ? resource.block->members[0].type.stride : 4;
  if (size < least || size > device.created.maxStorageBufferBindingSize) {
    return fail(ErrorCode::limit_exceeded, to_string(resource), " was given ", size,
                " bytes, and takes from ", least, " to the device's ",
                device.created.maxStorageBufferBindingSize);
  }
  return Bound{
      .buffer = Ref<WGPUBuffer>::share(range.buffer), .offset = range.offset, .size = size};
}

}  // namespace

Result<Bound> Bound::of(const HostObject& object, const Family& family, std::uint32_t index) {
  const Resource& resource = family.schema.resources()[index];
  const auto* range = std::get_if<Buffer>(&object);
  const auto* view = std::get_if<WGPUTextureView>(&object);
  const auto* sampler = std::get_if<WGPUSampler>(&object);
  if ((range != nullptr) != (resource.kind == ResourceKind::storage_block) ||
      (sampler != nullptr) != (resource.kind == ResourceKind::sampler)) {
    return fail(ErrorCode::type_mismatch, to_string(resource), " was given a ",
                range != nullptr ? "buffer" : (view != nullptr ? "texture view" : "sampler"));
  }
  if (range != nullptr && range->buffer != nullptr)
    return range_of(*range, family.device(), resource);
  if (view != nullptr && *view != nullptr) return Bound{.view = Ref<WGPUTextureView>::share(*view)};
  if (sampler != nullptr && *sampler != nullptr)
    return Bound{.sampler = Ref<WGPUSampler>::share(*sampler)};
  return fail(ErrorCode::invalid_argument, to_string(resource), " was given a null handle");
}

Ref<WGPUBindGroup> GroupContents::create(const Family& family, const GroupShape& shape) const {
  std::vector<WGPUBindGroupEntry> list;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Bound& bound = entries[i];
    list.push_back({.binding = shape.entries[i].layout.binding,
                    .buffer = bound.page != 0 ? bound.page_buffer : bound.buffer.get(),
                    .offset = bound.offset,
                    .size = bound.size,
                    .sampler = bound.sampler.get(),
                    .textureView = bound.view.get()});
  }
  const WGPUBindGroupDescriptor descriptor{.label = string_of(family.label.c_str()),
                                           .layout = shape.layout.get(),
                                           .entryCount = list.size(),
                                           .entries = list.data()};
  return Ref(wgpuDeviceCreateBindGroup(family.device().handle.get(), &descriptor));
}

}  // namespace ferry::webgpu
