// Per-object data that lasts across frames, in the GPU's own memory.
#pragma once

#include <ferry/resources/table.hpp>

#include <vulkan/vulkan_core.h>

namespace ferry::vk {

class Frame;
using ferry::TableRow;

/// What a Table does whatever its type; AnyRows has the rest of its contract. Recorder::upload()
/// sends its rows. It must be dropped before the VkDevice is destroyed.
class AnyTable : public AnyRows {
 public:
  /// The rows on the GPU, for your own commands in `frame`; an upload may move them. They serve as
  /// uniform, storage, vertex, indirect or transfer data. Fails with upload_pending.
  [[nodiscard]] Result<VkDescriptorBufferInfo> buffer(const Frame& frame,
                                                      HostUse use = HostUse::may_write) const;

 protected:
  friend class ferry::AnyContext;
  AnyTable() = default;
};

/// Rows of T. Made by Context::table().
template <class T>
using Table = TypedRows<AnyTable, T>;

}  // namespace ferry::vk
