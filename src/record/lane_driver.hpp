#pragma once

#include <ferry/detail/lane.hpp>
#include <ferry/shader/record_layout.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "memory/frame_pages.hpp"
#include "record/run_list.hpp"
#include "record/table_watch.hpp"

namespace ferry {

/// Opens and closes a lane, for any API: says what becomes of each argument, and lends it memory
/// and runs. While it is open, nothing else may use either.
class LaneDriver {
 public:
  using Value = detail::Value;

  LaneDriver(FramePages& pages, RunList& runs) : pages_(pages), runs_(runs) {}

  [[nodiscard]] detail::Lane& lane() { return lane_; }
  [[nodiscard]] bool is_open() const { return signature_ != nullptr; }

  /// The first step of opening, after a draw that `values` (a GivenValues) chose for: says which
  /// arguments the lane writes and which must repeat. Returns a block that it writes, or nothing
  /// if it can't serve.
  template <class Values, class Member>
  std::optional<std::uint32_t> assign(const Values& values, const Member& program,
                                      std::span<const Value> arguments);

  /// The second step is one of these three. With `merging`, draws extend the last run.
  void aim_at_records(std::uint32_t stride, bool merging);
  /// At `rest`, which is the rest of the current page, with `filled` bytes of each `stride`.
  void aim_at_buffer(const Placement& rest, std::uint32_t stride, std::uint32_t filled);
  /// At one place on the CPU, for a value of which the driver then copies `copied` bytes from
  /// Lane::borrowed. That is the argument itself if it needs no packing.
  void aim_at_scratch(std::uint32_t size, std::uint32_t copied);
  /// After aim_at_records(), where there is a material table: instances then number links, which go
  /// into the current page of `links`.
  void link_records(std::uint32_t material_row, bool row_varies);

  /// If the draw read bound tables, the inlined lane stays shut, and try_write() serves instead.
  void open(const void* signature);
  /// Takes what the lane used. Returns how many draws it served.
  std::uint32_t close();

  /// Where the record just written is in its page.
  [[nodiscard]] std::uint32_t offset_of_next() const {
    return page_offset_ + (lane_.next - lane_.first) * lane_.stride;
  }

  /// Writes a draw as the lane would. Returns false, having done nothing, if it can't serve.
  bool try_write(std::span<const Value> arguments, const void* signature) {
    if (!serves_but_for(arguments.size(), arguments, signature)) return false;
    write(arguments);
    return true;
  }
  /// Whether the lane would serve this draw, were the argument `changed` not another.
  [[nodiscard]] bool serves_but_for(std::size_t changed, std::span<const Value> arguments,
                                    const void* signature) const;
  /// Writes such a draw as the lane would, and has `changed` repeat from now on. Before that it
  /// calls `bind()`, which may record the runs so far.
  template <class Bind>
  void write_after(Bind bind, std::size_t changed, const Mesh& mesh,
                   std::span<const Value> arguments) {
    if (lane_.run != nullptr) runs_.take_back(lane_.run, lane_.next);
    bind();
    if (lane_.run != nullptr) lane_.run = runs_.lend_again(mesh, lane_.next);
    repeat(changed, arguments[changed]);
    write(arguments);
  }

 private:
  /// Few enough to stay in the CPU's caches until the lane closes.
  static constexpr std::uint32_t most_material_rows = 4096;

  void aim(std::byte* records, std::uint32_t stride, std::uint32_t first, std::uint32_t room);
  void write_links(std::uint32_t count);
  void repeat(std::size_t index, const Value& value);
  void write(std::span<const Value> arguments);

  detail::Lane lane_;
  FramePages& pages_;
  RunList& runs_;
  const void* signature_ = nullptr;
  const TableWatch* tables_ = nullptr;
  std::size_t argument_count_ = 0;
  /// The last argument that the lane writes, and its size.
  std::size_t written_argument_ = 0;
  std::uint32_t written_size_ = 0;
  /// Where `lane_.records` is in its page.
  std::uint32_t page_offset_ = 0;
  /// Of the lane's first draw, if draws are linked.
  std::optional<DrawLink> first_link_;
  std::vector<std::uint32_t> material_rows_;
  std::uint32_t filled_ = 0;
  std::vector<std::byte> scratch_;
  std::array<std::vector<std::byte>, detail::Lane::max_arguments> repeated_;
};

template <class Values, class Member>
std::optional<std::uint32_t> LaneDriver::assign(const Values& values, const Member& program,
                                                std::span<const Value> arguments) {
  if (arguments.size() > detail::Lane::max_arguments) return std::nullopt;
  argument_count_ = arguments.size();
  tables_ = &values.tables();
  const auto& family = values.family();
  const auto in_record = [&](std::uint32_t block) { return family.deliveries[block].in_record(); };
  auto unwritten_fields = std::ranges::count_if(program.blocks, in_record);
  std::optional<std::uint32_t> written;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!values.can_repeat(i, *arguments[i].type)) return std::nullopt;
    const std::optional<std::uint32_t> block = values.arguments()[i].block;
    if (block && program.reads(*block) &&
        (program.reads_record ? in_record(*block) : !written && values.is_streamed(*block))) {
      const CopyPlan& copy = family.schema.blocks()[*block].copy;
      lane_.arguments[i] = {.plan = &copy,
                            .repacks = !copy.is_verbatim(),
                            .offset = family.deliveries[*block].record_offset};
      lane_.writes_several = written.has_value();
      written = block;
      written_argument_ = i;
      written_size_ = arguments[i].type->size;
      --unwritten_fields;
    } else {
      repeat(i, arguments[i]);
    }
  }
  return unwritten_fields > 0 ? std::nullopt : written;
}

}  // namespace ferry
