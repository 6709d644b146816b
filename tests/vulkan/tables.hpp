// What the tests of tables share.
#pragma once

#include "vulkan/objects.hpp"
#include "vulkan/unmapped_allocator.hpp"

namespace ferry::test {

enum class Memory { ferrys_own, unmapped };

inline std::string to_string(Memory memory) {
  return memory == Memory::unmapped ? "unmapped" : "own";
}

inline const gpu::Device& full_device() { return shared_device(DeviceKind::full).device->gpu(); }

/// A rig that shares its buffers between the device's queues, on one kind of memory.
class TableTest : public testing::Test {
 protected:
  explicit TableTest(Memory memory) : rig(options(memory)) {}

  template <class T>
  [[nodiscard]] vk::Table<T> make_table(const Pipeline& pipeline, Address block) const {
    return value_of(rig.context().table<T>(pipeline.program, block));
  }

  UnmappedAllocator allocator{full_device()};
  Rig rig;

 private:
  vk::Options options(Memory memory) {
    const auto& second = full_device().second_queue();
    const std::uint32_t first = full_device().queue_family();
    return {.allocator = memory == Memory::unmapped ? &allocator : nullptr,
            .queue_families = {first, second ? second->family : first}};
  }
};

/// Adds the rows numbered(handles.size()) and on, until there are `count`.
inline void grow(vk::Table<Object>& table, std::vector<RowHandle>& handles, std::uint32_t count) {
  for (auto i = static_cast<std::uint32_t>(handles.size()); i < count; ++i) {
    handles.push_back(value_of(table.insert(numbered(i))));
  }
}

}  // namespace ferry::test
