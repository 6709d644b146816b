#pragma once

#include <vector>

#include "vulkan/command_writer.hpp"
#include "vulkan/given_values.hpp"
#include "vulkan/material_table.hpp"

namespace ferry::vk {

/// Finds each draw its row in a family's material table: the material's own if the draw takes all
/// from it, and else one that is put together in the frame's own shelves.
class MaterialFeed {
 public:
  MaterialFeed(const Family& family, Supply& supply);

  /// Empties it for a new recorder.
  void begin();
  void end();
  void forget_binding() { bound_ = VK_NULL_HANDLE; }
  /// Makes the frame's rows visible to the GPU.
  Result<void> publish();
  /// Starts over, once the GPU has finished. Gives back shelves that are unused since `cutoff`.
  void rewind(Tick now, Tick cutoff);

  /// Takes one of the array's textures for all later draws. Returns whether that changed anything.
  bool give(std::uint32_t texture, const Descriptor& object);

  /// Chooses the row for the draw that `values` chose for, and binds the array if it is read.
  Result<void> deliver(const Family::Member& program, const GivenValues& values, bool may_take_own,
                       CommandWriter& writer);
  /// Has the next `count` rows of the frame be in one shelf.
  Result<void> reserve(std::uint32_t count);
  /// Has deliver() use a shelf with all rows that live now. Requires one.
  void catch_up();

  /// These describe the last deliver(). There is no shelf if the draw needs no row.
  [[nodiscard]] const MaterialShelf* shelf() const { return shelf_; }
  [[nodiscard]] std::uint32_t row() const { return row_; }
  /// Null unless the row is a material's own.
  [[nodiscard]] const MaterialTable::View* lasting() const {
    return shelf_ != nullptr && shelf_ == view_.shelf.get() ? &view_ : nullptr;
  }

 private:
  struct FrameShelf {
    std::shared_ptr<MaterialShelf> shelf;
    std::uint32_t used = 0;
    Tick last_used = 0;
  };
  /// What a row holds.
  struct Contents {
    std::vector<std::byte> bytes;
    std::vector<Descriptor> textures;
  };

  [[nodiscard]] bool takes_whole_row(const GivenValues& values) const;
  Result<void> gather(const Family::Member& program, const GivenValues& values);
  Result<void> make_room(std::uint32_t rows);
  Result<void> write_gathered();

  const Family& family_;
  const MaterialFormat& format_;
  Supply& supply_;
  const MaterialShelf* shelf_ = nullptr;
  std::uint32_t row_ = 0;
  VkDescriptorSet bound_ = VK_NULL_HANDLE;

  MaterialTable::View view_;
  /// The table's shelves that the frame reads.
  std::vector<std::shared_ptr<const MaterialShelf>> held_;

  std::vector<FrameShelf> frame_shelves_;
  std::size_t current_ = 0;
  std::vector<Descriptor> given_;
  Contents gathered_;
  /// The last row of the current shelf, if this recorder wrote it; else empty.
  Contents written_;
};

}  // namespace ferry::vk
