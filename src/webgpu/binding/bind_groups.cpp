#include "webgpu/binding/bind_groups.hpp"

#include <algorithm>

#include "message.hpp"

namespace ferry::webgpu {
namespace {

// These are the alternatives of HostObject.
constexpr std::uint64_t is_view = 0;
constexpr std::uint64_t is_sampler = 1;
constexpr std::uint64_t is_buffer = 2;

Result<Descriptor> range_of(const Buffer& range, const Device& device, const Resource& resource) {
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
  const std::uint32_t least = resource.block ? least_size_of(*resource.block) : 4;
  if (size < least || size > device.created.maxStorageBufferBindingSize) {
    return fail(ErrorCode::limit_exceeded, to_string(resource), " was given ", size,
                " bytes, and takes from ", least, " to the device's ",
                device.created.maxStorageBufferBindingSize);
  }
  return Descriptor{{erase_handle(range.buffer), range.offset, size}};
}

std::uint64_t kind_of(const WGPUBindGroupLayoutEntry& entry) {
  if (entry.buffer.type != WGPUBufferBindingType{}) return is_buffer;
  return entry.sampler.type != WGPUSamplerBindingType{} ? is_sampler : is_view;
}

template <class WgpuHandle>
void count_as(Handle handle, bool adds) {
  if (adds) return add_ref(handle_as<WgpuHandle>(handle));
  release(handle_as<WgpuHandle>(handle));
}

}  // namespace

ErasedObject erase(const HostObject& object) {
  if (const auto* view = std::get_if<WGPUTextureView>(&object))
    return {is_view, {erase_handle(*view)}};
  if (const auto* sampler = std::get_if<WGPUSampler>(&object))
    return {is_sampler, {erase_handle(*sampler)}};
  const Buffer& range = *std::get_if<Buffer>(&object);
  return {is_buffer, {erase_handle(range.buffer), range.offset, range.size}};
}

HostObject restore(const ErasedObject& object) {
  const auto& [handle, offset, size] = object.words;
  if (object.alternative == is_view) return handle_as<WGPUTextureView>(handle);
  if (object.alternative == is_sampler) return handle_as<WGPUSampler>(handle);
  return Buffer{handle_as<WGPUBuffer>(handle), offset, size};
}

Result<Descriptor> describe(const ErasedObject& object, const Resource& resource,
                            const Device& device) {
  const std::uint64_t kind = object.alternative;
  if ((kind == is_buffer) != (resource.kind == ResourceKind::storage_block) ||
      (kind == is_sampler) != (resource.kind == ResourceKind::sampler)) {
    return fail(ErrorCode::type_mismatch, to_string(resource), " was given a ",
                kind == is_buffer ? "buffer" : (kind == is_view ? "texture view" : "sampler"));
  }
  const auto& [handle, offset, size] = object.words;
  if (handle == 0)
    return fail(ErrorCode::invalid_argument, to_string(resource), " was given a null handle");
  if (kind != is_buffer) return Descriptor{{handle}};
  return range_of({handle_as<WGPUBuffer>(handle), offset, size}, device, resource);
}

void count_reference(const ErasedObject& object, bool adds) {
  if (object.alternative == is_view) count_as<WGPUTextureView>(object.words[0], adds);
  if (object.alternative == is_sampler) count_as<WGPUSampler>(object.words[0], adds);
  if (object.alternative == is_buffer) count_as<WGPUBuffer>(object.words[0], adds);
}

Ref<WGPUBindGroup> BindGroupLayout::create_group(const Device& device,
                                                 const GroupContents& contents) const {
  std::vector<WGPUBindGroupEntry> list;
  list.reserve(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto& [object, offset, size] = contents.descriptors()[i].words;
    const std::uint64_t kind = kind_of(entries[i]);
    if (object == 0) {
      const auto& [view, sampler, buffer] = placeholders[i];
      list.push_back({.binding = entries[i].binding,
                      .buffer = buffer.get(),
                      .size = buffer ? wgpuBufferGetSize(buffer.get()) : 0,
                      .sampler = sampler.get(),
                      .textureView = view.get()});
      continue;
    }
    list.push_back({.binding = entries[i].binding,
                    .buffer = handle_as<WGPUBuffer>(kind == is_buffer ? object : 0),
                    .offset = offset,
                    .size = size,
                    .sampler = handle_as<WGPUSampler>(kind == is_sampler ? object : 0),
                    .textureView = handle_as<WGPUTextureView>(kind == is_view ? object : 0)});
  }
  const WGPUBindGroupDescriptor descriptor{.label = string_of(label.c_str()),
                                           .layout = handle.get(),
                                           .entryCount = list.size(),
                                           .entries = list.data()};
  return Ref(wgpuDeviceCreateBindGroup(device.handle.get(), &descriptor));
}

HeldObjects BindGroupLayout::objects_in(const GroupContents& contents,
                                        SlabAllocator<std::byte> memory) const {
  HeldObjects objects(memory);
  const auto hold = [&]<class WgpuHandle>(WgpuHandle object) {
    objects.emplace_back(Ref<WgpuHandle>::share(object));
  };
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Descriptor& descriptor = contents.descriptors()[i];
    if (descriptor.page != 0 || !descriptor.is_given()) continue;
    const std::uint64_t kind = kind_of(entries[i]);
    if (kind == is_view) hold(handle_as<WGPUTextureView>(descriptor.words[0]));
    if (kind == is_sampler) hold(handle_as<WGPUSampler>(descriptor.words[0]));
    if (kind == is_buffer) hold(handle_as<WGPUBuffer>(descriptor.words[0]));
  }
  return objects;
}

Result<std::shared_ptr<const LastingGroup>> BindGroupLayout::share_group(
    const Device& device, const GroupContents& contents) const {
  struct SharedGroup : LastingGroup {
    Ref<WGPUBindGroup> owner;
    HeldObjects objects;
  };
  const std::lock_guard lock(mutex_);
  if (shared_.size() >= next_sweep_) {
    std::erase_if(shared_, [](const auto& each) { return each.second.expired(); });
    next_sweep_ = 2 * shared_.size() + 16;
  }
  const SlabAllocator<std::byte> memory = shared_.get_allocator();
  std::weak_ptr<const LastingGroup>& known =
      shared_[Key(reinterpret_cast<const char*>(contents.bytes()),
                  contents.descriptors().size_bytes(), memory)];
  std::shared_ptr<const LastingGroup> group = known.lock();
  if (group) return group;
  auto made = create_group(device, contents);
  if (!made) return gave_null("wgpuDeviceCreateBindGroup");
  known = group = make_shared_in<SharedGroup>(
      memory,
      SharedGroup{{erase_handle(made.get())}, std::move(made), objects_in(contents, memory)});
  return group;
}

BindGroupCache::BindGroupCache(const Device& device, const BindGroupLayout& layout)
    : device_(device), layout_(layout), index_(layout.entries.size() * sizeof(Descriptor)) {}

Handle BindGroupCache::find(const GroupContents& contents, bool /*may_repeat*/,
                            RecordCounts& counts, std::optional<Error>& error) {
  if (!is_in_order_ || !index_.has_at(next_, contents.bytes())) {
    const std::uint32_t hash = index_.hash(contents.bytes());
    const std::uint32_t expected = std::exchange(next_, index_.find(contents.bytes(), hash));
    is_in_order_ = next_ == expected;
    if (next_ == ContentIndex::absent) {
      auto made = layout_.create_group(device_, contents);
      if (!made) {
        error = gave_null("wgpuDeviceCreateBindGroup");
        return 0;
      }
      next_ = index_.size();
      index_.add(contents.bytes(), hash);
      groups_.push_back({std::move(made), layout_.objects_in(contents)});
      ++counts.set_writes;
    }
  }
  Group& group = groups_[next_++];
  group.is_used = true;
  return erase_handle(group.handle.get());
}

void BindGroupCache::rewind(Tick /*now*/, Tick /*cutoff*/) {
  next_ = 0;
  if (!std::ranges::all_of(groups_, &Group::is_used)) {
    ContentIndex kept(layout_.entries.size() * sizeof(Descriptor));
    for (std::uint32_t group = 0; group < groups_.size(); ++group) {
      if (groups_[group].is_used) kept.add(index_.key(group), kept.hash(index_.key(group)));
    }
    index_ = std::move(kept);
    std::erase_if(groups_, [](const Group& group) { return !group.is_used; });
  }
  for (Group& group : groups_) group.is_used = false;
}

}  // namespace ferry::webgpu
