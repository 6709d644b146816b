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

Bytes CommandBuffer::read(const std::shared_ptr<Buffer>& buffer, VkDeviceSize offset,
                          VkDeviceSize size) {
  const std::shared_ptr<Memory>& memory = buffer->memory;
  use(buffer);
  use(memory);
  require(offset + size <= buffer->size, "a read ends at {}, past the {} bytes of buffer {}",
          offset + size, buffer->size, buffer->id);
  const VkDeviceSize begin = buffer->memory_offset + offset;
  const VkDeviceSize end = begin + size;
  Bytes seen = slice(memory->coherent ? memory->host : memory->flushed, begin, end);
  require(std::equal(seen.begin(), seen.end(), memory->host.data() + begin),
          "the GPU reads bytes {} to {} of memory {}, which were written but not flushed", begin,
          end, memory->id);

  // On memory that is not coherent, the host and the GPU can't share an atom.
  const VkDeviceSize atom = memory->coherent ? 1 : state.config.limits.nonCoherentAtomSize;
  const VkDeviceSize first = begin / atom * atom;
  const auto last = std::min<VkDeviceSize>((end + atom - 1) / atom * atom, memory->host.size());
  Bytes& snapshot = read_[{memory, first, last}];
  if (snapshot.empty()) snapshot = slice(memory->host, first, last);
  return seen;
}

void CommandBuffer::submit(Execution& execution) {
  require(phase_ == Phase::recording, "the command buffer is not recording");
  phase_ = Phase::pending;
  execution.commands = commands_;
  const std::set<std::shared_ptr<Object>> recorded = std::exchange(used_, {});
  for (const auto& object : recorded) --object->recording;
  for (const auto& object : recorded) {
    // A pipeline layout is needed only while recording.
    if (object->kind != PipelineLayout::kind_name) use(object);
  }
  for (const auto& step : steps_) step(execution.draws);
}

void CommandBuffer::retire() {
  require(phase_ != Phase::free, "the command buffer is already free");
  for (const auto& object : used_) {
    --(phase_ == Phase::pending ? object->pending : object->recording);
  }
  phase_ = Phase::free;
  bound = {};
  commands_.clear();
  steps_.clear();
  used_.clear();
  for (const auto& [place, snapshot] : std::exchange(read_, {})) {
    const auto& [memory, begin, end] = place;
    require(std::equal(snapshot.begin(), snapshot.end(), memory->host.data() + begin),
            "the host wrote to bytes {} to {} of memory {} while a pending submit read them", begin,
            end, memory->id);
  }
}

}  // namespace ferry::test::fake
