// The classic dynamic uniform buffer, on its own: no program, no reflection, your descriptor sets.
#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/packing.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <optional>

namespace ferry::vk {

class BlockArrayState;
class Frame;

struct BlockArrayOptions {
  std::uint32_t count = 0;
  /// The most frames that are ever unfinished at once, the one being recorded included.
  std::uint32_t copies = 2;
  /// std140 for a uniform block; std430 or scalar for a storage block.
  Packing packing = Packing::std140;
};

/// What a BlockArray does whatever its type.
///
/// One buffer holds a copy of all blocks for each frame in flight. The descriptor never changes,
/// and nor does a block's offset in a copy, so a command buffer that was recorded once for a copy
/// can be submitted again and again with fresh data.
///
/// A shared handle, for one thread at a time. It may be dropped while its frames are in flight, and
/// must be before the VkDevice is destroyed.
class AnyBlockArray {
 public:
  /// Brings one copy up to date for `frame`, by writing the blocks that changed since that copy was
  /// last published. Call it before you submit, in every frame that reads the array. Without
  /// `copy`, it takes the frame's number modulo copies(); a host that keeps a command buffer for
  /// each swap chain image passes the image's index. Fails with wrong_order, and writes nothing, if
  /// that would change what an unfinished frame (this one included) may be reading.
  Result<void> publish(const Frame& frame, std::optional<std::uint32_t> copy = std::nullopt);

  /// The dynamic offset of a block in the copy that was last published, or in `copy`.
  /// Fails with limit_exceeded if there is no such block or copy.
  [[nodiscard]] Result<std::uint32_t> offset(
      std::uint32_t index, std::optional<std::uint32_t> copy = std::nullopt) const;
  /// For a UNIFORM_BUFFER_DYNAMIC or STORAGE_BUFFER_DYNAMIC descriptor. Its range is one block.
  [[nodiscard]] VkDescriptorBufferInfo descriptor() const;
  /// Bytes between blocks: their size, aligned as the device requires.
  [[nodiscard]] std::uint32_t stride() const;
  [[nodiscard]] std::uint32_t size() const;
  [[nodiscard]] std::uint32_t copies() const;

 private:
  friend class Context;
  template <class T>
  friend class BlockArray;

  explicit AnyBlockArray(std::shared_ptr<BlockArrayState> state) : state_(std::move(state)) {}
  Result<void> update_block(std::uint32_t index, const void* value);

  std::shared_ptr<BlockArrayState> state_;
};

/// A fixed number of blocks of T, all zero at first. Made by Context::block_array().
/// Each is laid out as lay_out() says.
template <class T>
class BlockArray : public AnyBlockArray {
 public:
  /// Legal at any time; the GPU sees it from the next publish(). Fails with limit_exceeded if
  /// `index` is past the end.
  Result<void> update(std::uint32_t index, const T& value) { return update_block(index, &value); }

 private:
  friend class Context;
  explicit BlockArray(AnyBlockArray array) : AnyBlockArray(std::move(array)) {}
};

}  // namespace ferry::vk
