#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "memory/staging_allocator.hpp"
#include "resources/backend.hpp"

namespace ferry {

/// Gives the cursor room for records, and for the links from instances to records and rows. It has
/// two allocators to itself, so that nothing comes between one draw's data and the next's.
class RecordStream {
 public:
  RecordStream(detail::DrawCursor& cursor, const Limits& limits, StagingAllocator& record_pages,
               LinearAllocator& link_pages)
      : cursor_(cursor), limits_(limits), record_pages_(record_pages), link_pages_(link_pages) {}

  /// Serves `plan` from now on. A record without a stride is written to `scratch`.
  void select(const ProgramLayout& layout, const ProgramPlan& plan, std::byte* scratch);
  /// Hands what was written to the allocators, and serves no plan.
  void close();

  /// Makes room for one more draw with a record of the cursor's, and shows the shader those.
  Result<void> refill();
  /// Takes as many of `records` as its page has room for without copying them, and returns how
  /// many. That is 0 unless they are many, need no links, and their page is only a copy.
  std::uint32_t send_records(std::span<const std::byte> records);
  /// Makes room for one more draw of a record that lies in `window`, of a table or of stored
  /// values.
  Result<void> refill_for(const Placement& window);
  /// Whether refill_for() has nothing to do.
  [[nodiscard]] bool has_room_for(const Placement& window) const {
    return (cursor_.dirty & dirty::stream) != 0 && is_same(shown_records_, window) &&
           cursor_.can_link() && (cursor_.links == nullptr || shown_links_.page == own_links_.page);
  }
  /// Shows the shader the records and links of a list.
  void show_list(const Placement& records, const Placement& links);

  /// What instances select, while that is held on the CPU. Instance `i` has `size` bytes of room at
  /// `i * stride` from `page`. They are for the cursor's link of that number, if there are `links`,
  /// or else for as many bytes at the same offset from `records`.
  struct Instances {
    const std::uint64_t* links = nullptr;
    const std::byte* records = nullptr;
    std::byte* page = nullptr;
    std::uint32_t stride = 0;
    std::uint32_t size = 0;

    bool operator==(const Instances&) const = default;
  };

  /// While it holds instances, they get their places in the pages, and their owner must copy them
  /// all to those places, in an order of its own.
  void hold(bool holds);
  /// Those of the draws since the last call that made room or showed a list. They are empty if
  /// they are a table's rows or stored values, which stay where they are.
  Instances held_instances();
  /// Sends the links that wait in the cursor to their page. If it holds instances, it only claims
  /// their places.
  void claim_links();

  /// What the shader's descriptors are to span.
  [[nodiscard]] const Placement& records() const { return shown_records_; }
  [[nodiscard]] const Placement& links() const { return shown_links_; }
  /// Where the cursor's next record is in its page.
  [[nodiscard]] std::uint32_t next_offset() const {
    return base_ + cursor_.record * cursor_.stride;
  }

 private:
  static constexpr std::uint32_t link_size = sizeof(DrawLink);
  /// Fewer bytes than this are cheaper to copy than to send apart.
  static constexpr std::uint32_t fewest_sent = 256U << 10;

  static bool is_same(const Placement& first, const Placement& second) {
    return first.page == second.page && first.offset == second.offset && first.size == second.size;
  }
  [[nodiscard]] std::uint32_t next_link() const { return cursor_.record + cursor_.link_offset; }

  void show(Placement& shown, Placement wanted);
  void show_records(Placement window);
  /// How far into a page the instance index can select what has that stride.
  [[nodiscard]] std::uint32_t reach_for(std::uint32_t stride) const;
  Result<void> reserve_records();
  Result<void> reserve_links();
  void claim_records();
  Result<Placement> reserve_page_room(std::uint32_t alignment);
  [[nodiscard]] bool can_stage() const;

  /// Where held records wait for `page`.
  std::byte* mirror_of(const Page& page);
  [[nodiscard]] bool holds_records() const;
  void aim_cursor();
  struct Room;
  std::vector<Room>::iterator find_room();
  void keep_room();
  void return_to_room();

  detail::DrawCursor& cursor_;
  const Limits& limits_;
  StagingAllocator& record_pages_;
  LinearAllocator& link_pages_;

  const ProgramLayout* layout_ = nullptr;
  const ProgramPlan* plan_ = nullptr;

  /// The records that were reserved. Record 0 is at `base_` in their page.
  Placement own_records_;
  std::uint32_t base_ = 0;
  std::uint32_t first_record_ = 0;
  std::uint32_t records_end_ = 0;

  /// The links that were reserved, of which those from `first_link_` on are only in `links_`.
  Placement own_links_;
  std::uint32_t first_link_ = 0;
  std::array<std::uint64_t, detail::DrawCursor::buffered_links> links_{};

  /// A page's bytes on the CPU. It is free if it has no page.
  struct Mirror {
    const Page* page = nullptr;
    std::unique_ptr<std::byte[]> bytes = {};
    std::uint32_t size = 0;
  };

  /// Records that a layout's held draws keep while other programs draw, so that they stay in one
  /// piece.
  struct Room {
    const ProgramLayout* layout;
    const RecordFormat* format;
    /// What its next claim takes, which is four times as much each time.
    std::uint64_t bytes = 8192;
    Placement records = {};
    std::uint32_t base = 0;
    std::uint32_t next = 0;
    std::uint32_t end = 0;
  };

  bool holds_ = false;
  std::vector<Room> rooms_;
  /// Whether the records that were reserved are a room's, and so are claimed already.
  bool is_in_room_ = false;
  std::vector<Mirror> mirrors_;

  Placement shown_records_;
  Placement shown_links_;
};

}  // namespace ferry
