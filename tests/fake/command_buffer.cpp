#include "fake/command_buffer.hpp"

#include <algorithm>

#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

Bytes slice(const Bytes& bytes, VkDeviceSize begin, VkDeviceSize end) {
  return {bytes.data() + begin, bytes.data() + end};
}

}  // namespace

void CommandBuffer::add_command(std::string_view name) {
  require(phase_ == Phase::recording, "the command buffer is not recording");
  commands_.push_back({name});
}

void CommandBuffer::use(const std::shared_ptr<Object>& object) {
  require(object->alive, "{} {} is used after it was destroyed", object->kind, object->id);
  if (used_.insert(object).second) {
    ++(phase_ == Phase::pending ? object->pending : object->recording);
  }
}

BoundState& CommandBuffer::bound(VkPipelineBindPoint point) {
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE) return compute;
  require(point == VK_PIPELINE_BIND_POINT_GRAPHICS, "this driver has no such bind point");
  return graphics;
}

VkDeviceSize CommandBuffer::claim(const std::shared_ptr<Buffer>& buffer, VkDeviceSize offset,
                                  VkDeviceSize size) {
  const std::shared_ptr<Memory>& memory = buffer->memory;
  use(buffer);
  use(memory);
  require(offset + size <= buffer->size, "an access ends at {}, past the {} bytes of buffer {}",
          offset + size, buffer->size, buffer->id);
  if (buffer->queue_families.empty()) buffer->queue_families = {queue_family_};
  require(buffer->of_the_test || buffer->queue_families.contains(queue_family_),
          "buffer {} is not shared with queue family {}", buffer->id, queue_family_);

  // On memory that is not coherent, the host and the GPU can't share an atom.
  const VkDeviceSize atom = memory->coherent ? 1 : state.config.limits.nonCoherentAtomSize;
  const VkDeviceSize begin = buffer->memory_offset + offset;
  const VkDeviceSize first = begin / atom * atom;
  const auto last =
      std::min<VkDeviceSize>((begin + size + atom - 1) / atom * atom, memory->host.size());
  Bytes& snapshot = claims_[{memory, first, last}];
  if (snapshot.empty()) snapshot = slice(memory->host, first, last);
  return begin;
}

Bytes CommandBuffer::read(const std::shared_ptr<Buffer>& buffer, VkDeviceSize offset,
                          VkDeviceSize size) {
  const VkDeviceSize begin = claim(buffer, offset, size);
  const VkDeviceSize end = begin + size;
  const Memory& memory = *buffer->memory;
  if (memory.coherent) return slice(memory.host, begin, end);
  require(std::equal(memory.host.data() + begin, memory.host.data() + end,
                     memory.flushed.data() + begin),
          "the GPU reads bytes {} to {} of memory {}, which were written but not flushed", begin,
          end, memory.id);
  return slice(memory.device, begin, end);
}

void CommandBuffer::write(const std::shared_ptr<Buffer>& buffer, VkDeviceSize offset,
                          const Bytes& bytes) {
  const VkDeviceSize begin = claim(buffer, offset, bytes.size());
  Memory& memory = *buffer->memory;
  // Without coherence, the host's view of what the GPU wrote is undefined.
  const Bytes host_view = memory.coherent ? bytes : Bytes(bytes.size(), poison);
  for (CommandBuffer& each : state.command_buffers) {
    each.excuse({buffer->memory, begin, begin + bytes.size()}, host_view.data());
  }
  std::copy(host_view.begin(), host_view.end(), memory.host.data() + begin);
  if (memory.coherent) return;
  std::copy(host_view.begin(), host_view.end(), memory.flushed.data() + begin);
  std::copy(bytes.begin(), bytes.end(), memory.device.data() + begin);
}

void CommandBuffer::excuse(const Place& place, const std::byte* now) {
  const auto& [memory, begin, end] = place;
  const auto stop = claims_.lower_bound({memory, end, 0});
  for (auto claim = claims_.lower_bound({memory, 0, 0}); claim != stop; ++claim) {
    const VkDeviceSize first = std::get<1>(claim->first);
    const VkDeviceSize last = std::min(end, std::get<2>(claim->first));
    for (VkDeviceSize at = std::max(begin, first); at < last; ++at) {
      // A byte that the host has changed keeps its difference.
      claim->second[at - first] ^= memory->host[at] ^ now[at - begin];
    }
  }
}

void CommandBuffer::require_untouched(const std::map<Place, Bytes>& claims) {
  for (const auto& [place, snapshot] : claims) {
    const auto& [memory, begin, end] = place;
    require(std::equal(snapshot.begin(), snapshot.end(), memory->host.data() + begin),
            "the host wrote to bytes {} to {} of memory {} while a pending submit used them", begin,
            end, memory->id);
  }
}

void CommandBuffer::enqueue(std::uint32_t queue_family) {
  require(phase_ == Phase::recording || phase_ == Phase::executable,
          "the command buffer is free or pending");
  phase_ = Phase::pending;
  queue_family_ = queue_family;
  const std::set<std::shared_ptr<Object>> recorded = std::exchange(used_, {});
  for (const auto& object : recorded) --object->recording;
  for (const auto& object : recorded) {
    // A pipeline layout is needed only while recording.
    if (object->kind != PipelineLayout::kind_name) use(object);
  }
}

void CommandBuffer::execute(Execution& execution) {
  require(phase_ == Phase::pending, "the command buffer is not pending");
  execution.commands = commands_;
  for (const auto& step : steps_) step(execution.draws);
  require(!transfers.unpublished, "no barrier follows the last copy");
}

void CommandBuffer::rewind() {
  require(phase_ == Phase::pending, "the command buffer is not pending");
  phase_ = Phase::executable;
  for (const auto& object : used_) {
    --object->pending;
    ++object->recording;
  }
  require_untouched(std::exchange(claims_, {}));
}

void CommandBuffer::retire() {
  require(phase_ != Phase::free, "the command buffer is already free");
  for (const auto& object : used_) {
    --(phase_ == Phase::pending ? object->pending : object->recording);
  }
  phase_ = Phase::free;
  graphics = compute = {};
  transfers = {};
  commands_.clear();
  steps_.clear();
  used_.clear();
  require_untouched(std::exchange(claims_, {}));
}

}  // namespace ferry::test::fake
