// Device memory and buffers.
#include <cstring>

#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

VkDeviceSize buffer_alignment(const VkPhysicalDeviceLimits& limits) {
  return std::max(limits.minUniformBufferOffsetAlignment, limits.minStorageBufferOffsetAlignment);
}

bool has_room(const State& state, std::uint32_t heap, VkDeviceSize size) {
  const Config& config = state.config;
  for (std::size_t type = 0; type < config.memory_types.size(); ++type) {
    if (config.memory_types[type].heapIndex == heap) size += state.memory_in_use[type];
  }
  return size <= std::min(config.heaps[heap].size, config.heaps[heap].available);
}

VkResult allocate_memory(State& state, const VkMemoryAllocateInfo* info,
                         const VkAllocationCallbacks*, VkDeviceMemory* handle) {
  const VkDeviceSize size = info->allocationSize;
  require(info->memoryTypeIndex < state.config.memory_types.size(),
          "there is no memory type {} (01714)", info->memoryTypeIndex);
  const VkMemoryType& type = state.config.memory_types[info->memoryTypeIndex];
  require(size > 0 && size <= state.config.heaps[type.heapIndex].size,
          "{} bytes are none, or more than the whole heap (01713)", size);
  require(state.memory_objects < state.config.limits.maxMemoryAllocationCount,
          "there are more memory objects than maxMemoryAllocationCount (04101)");
  if (!has_room(state, type.heapIndex, size)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;

  const auto memory = state.objects.create<Memory>();
  memory->type_index = info->memoryTypeIndex;
  memory->coherent = (type.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0 ||
                     (type.propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) == 0;
  memory->host.assign(size, poison);
  if (!memory->coherent) memory->device = memory->flushed = memory->host;
  state.memory_in_use[memory->type_index] += size;
  ++state.memory_objects;
  *handle = handle_of<VkDeviceMemory>(*memory);
  return VK_SUCCESS;
}

void free_memory(State& state, VkDeviceMemory handle, const VkAllocationCallbacks*) {
  if (handle == VK_NULL_HANDLE) return;
  const auto memory = state.objects.get<Memory>(handle);
  state.objects.destroy(*memory);
  state.memory_in_use[memory->type_index] -= memory->host.size();
  --state.memory_objects;
}

VkResult map_memory(State& state, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags, void** data) {
  const auto memory = state.objects.get<Memory>(handle);
  const VkMemoryPropertyFlags flags = state.config.memory_types[memory->type_index].propertyFlags;
  const VkDeviceSize end = size == VK_WHOLE_SIZE ? memory->host.size() : offset + size;
  require((flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0, "it is not host-visible (00682)");
  require(memory->mapped_end == 0, "it is already mapped (00678)");
  require(offset < end && end <= memory->host.size(), "the range is not in the memory (00681)");
  memory->mapped_begin = offset;
  memory->mapped_end = end;
  *data = memory->host.data() + offset;
  return VK_SUCCESS;
}

void unmap_memory(State& state, VkDeviceMemory handle) {
  const auto memory = state.objects.get<Memory>(handle);
  require(memory->mapped_end != 0, "it is not mapped (00689)");
  memory->mapped_begin = memory->mapped_end = 0;
}

/// An atom goes to the GPU whole if the host wrote any of it, and otherwise not at all.
void flush_written_atoms(Memory& memory, VkDeviceSize begin, VkDeviceSize end, VkDeviceSize atom) {
  for (; begin < end; begin += atom) {
    const std::span bytes(memory.host.data() + begin, std::min(atom, end - begin));
    if (std::memcmp(bytes.data(), memory.flushed.data() + begin, bytes.size()) == 0) continue;
    std::copy(bytes.begin(), bytes.end(), memory.flushed.data() + begin);
    std::copy(bytes.begin(), bytes.end(), memory.device.data() + begin);
  }
}

VkResult flush_ranges(State& state, std::uint32_t count, const VkMappedMemoryRange* ranges) {
  const VkDeviceSize atom = state.config.limits.nonCoherentAtomSize;
  for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
    const auto memory = state.objects.get<Memory>(range.memory);
    const VkDeviceSize begin = range.offset;
    const VkDeviceSize end = range.size == VK_WHOLE_SIZE ? memory->mapped_end : begin + range.size;
    require(memory->mapped_begin <= begin && begin <= end && end <= memory->mapped_end,
            "bytes {} to {} are not all mapped (00685)", begin, end);
    require(begin % atom == 0, "offset {} is not a multiple of the atom, {} (00687)", begin, atom);
    require(end % atom == 0 || end == memory->host.size(),
            "the range ends at {}, neither with an atom of {} nor with the memory (01390)", end,
            atom);
    if (!memory->coherent) flush_written_atoms(*memory, begin, end, atom);
    state.flushes.push_back({begin, end});
  }
  return VK_SUCCESS;
}

std::set<std::uint32_t> sharing_families(const Config& config, const VkBufferCreateInfo& info) {
  if (info.sharingMode == VK_SHARING_MODE_EXCLUSIVE) return {};
  require(info.queueFamilyIndexCount > 1, "concurrent sharing needs two families (00914)");
  const std::span given(info.pQueueFamilyIndices, info.queueFamilyIndexCount);
  std::set families(given.begin(), given.end());
  require(families.size() == given.size() && *families.rbegin() < config.queue_families,
          "a queue family is given twice, or does not exist (01419)");
  return families;
}

VkResult create_buffer(State& state, const VkBufferCreateInfo* info, const VkAllocationCallbacks*,
                       VkBuffer* handle) {
  require(info->size > 0 && info->usage != 0, "the buffer has no size or no usage (00912)");
  auto families = sharing_families(state.config, *info);
  const auto buffer = state.objects.create<Buffer>();
  buffer->queue_families = std::move(families);
  buffer->size = info->size;
  buffer->usage = info->usage;
  *handle = handle_of<VkBuffer>(*buffer);
  return VK_SUCCESS;
}

void get_requirements(State& state, VkBuffer handle, VkMemoryRequirements* needs) {
  const auto types = (std::uint64_t{1} << state.config.memory_types.size()) - 1;
  *needs = {.size = state.objects.get<Buffer>(handle)->size,
            .alignment = buffer_alignment(state.config.limits),
            .memoryTypeBits = static_cast<std::uint32_t>(types) & state.config.buffer_memory_types};
}

VkResult bind_memory(State& state, VkBuffer buffer_handle, VkDeviceMemory memory_handle,
                     VkDeviceSize offset) {
  const auto buffer = state.objects.get<Buffer>(buffer_handle);
  const auto memory = state.objects.get<Memory>(memory_handle);
  require(buffer->memory == nullptr, "the buffer already has memory (07459)");
  require((state.config.buffer_memory_types >> memory->type_index & 1U) != 0,
          "buffers can't live in memory type {} (01035)", memory->type_index);
  require(offset % buffer_alignment(state.config.limits) == 0, "offset {} is misaligned (01036)",
          offset);
  require(offset + buffer->size <= memory->host.size(), "the buffer does not fit (01037)");
  buffer->memory = memory;
  buffer->memory_offset = offset;
  // What the GPU wrote for an earlier buffer is undefined now. If it stayed, the host could not
  // replace it with bytes that equal its own view, since such a write goes unnoticed.
  if (!memory->coherent)
    std::copy_n(memory->flushed.data() + offset, buffer->size, memory->device.data() + offset);
  return VK_SUCCESS;
}

}  // namespace

void add_memory_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkAllocateMemory, allocate_memory),
      FERRY_FAKE_ENTRY(vkFreeMemory, free_memory),
      FERRY_FAKE_ENTRY(vkMapMemory, map_memory),
      FERRY_FAKE_ENTRY(vkUnmapMemory, unmap_memory),
      FERRY_FAKE_ENTRY(vkFlushMappedMemoryRanges, flush_ranges),
      FERRY_FAKE_ENTRY(vkCreateBuffer, create_buffer),
      FERRY_FAKE_ENTRY(vkDestroyBuffer, (destroy<Buffer, VkBuffer>)),
      FERRY_FAKE_ENTRY(vkGetBufferMemoryRequirements, get_requirements),
      FERRY_FAKE_ENTRY(vkBindBufferMemory, bind_memory),
  });
}

}  // namespace ferry::test::fake
