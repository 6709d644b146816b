#pragma once

#include <ferry/detail/change_list.hpp>
#include <ferry/layout/copy_plan.hpp>
#include <ferry/vulkan/block_array.hpp>

#include <memory>
#include <vector>

#include "vulkan/lasting_store.hpp"

namespace ferry::vk {

/// What stands behind a BlockArray.
class BlockArrayState {
 public:
  /// One of the frames that published a copy.
  struct Reader {
    FrameNumber frame;
    /// How many frames had been abandoned by then.
    std::uint64_t abandoned_before;
  };

  struct Copy {
    ChangeList outdated;
    std::vector<Reader> readers;
  };

  static Result<std::shared_ptr<BlockArrayState>> create(const HostType& type,
                                                         const BlockArrayOptions& options,
                                                         std::shared_ptr<LastingStore> store);

  /// Fails with limit_exceeded, naming the array.
  [[nodiscard]] Result<void> check(std::string_view what, std::uint32_t index,
                                   std::size_t end) const;

  std::shared_ptr<LastingStore> store;
  std::string name;
  CopyPlan packing;
  std::uint32_t count = 0;
  /// Bytes of one block, between two blocks, and between two copies.
  std::uint32_t block_size = 0;
  std::uint32_t stride = 0;
  std::uint32_t copy_size = 0;
  /// The blocks, packed, `block_size` apart.
  std::vector<std::byte> blocks;
  std::vector<Copy> copies;
  std::uint32_t published = 0;
  std::shared_ptr<const OwnPage> buffer;
};

}  // namespace ferry::vk
