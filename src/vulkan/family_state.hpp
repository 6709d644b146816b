#pragma once

#include <memory>
#include <span>
#include <vector>

#include "memory/frame_pages.hpp"
#include "vulkan/given_values.hpp"
#include "vulkan/material_feed.hpp"
#include "vulkan/set_state.hpp"

namespace ferry::vk {

/// What a recorder was given for one family, and its way to the GPU. A workspace keeps it from
/// recorder to recorder, for its sets and its buffers' capacity.
class FamilyState {
 public:
  using Value = ferry::detail::Value;

  FamilyState(const Family& family, Supply& supply, FramePages& pages);

  [[nodiscard]] const Family& family() const { return family_; }
  [[nodiscard]] const GivenValues& values() const { return values_; }
  [[nodiscard]] SetState& set_state(std::uint32_t number) { return *sets_[number]; }
  /// Null unless the program's draws are linked to a material table.
  [[nodiscard]] MaterialFeed* feed_of(const Family::Member& program) {
    return feed_ && program.is_instanced() ? &*feed_ : nullptr;
  }

  /// Empties it for a new recorder, of `frame`. Returns false, and does nothing, before end().
  bool begin(FrameNumber frame);
  /// Lets go of materials and tables.
  void end();
  void forget_bindings(VkPipelineBindPoint bind_point);
  void forget_push() { pushed_.clear(); }
  Result<void> publish() { return feed_ ? feed_->publish() : Result<void>(); }
  void rewind(Tick now, Tick cutoff);

  /// These return whether anything changed. They record nothing and leave `pages.per_draw` be.
  Result<bool> set(const Address* block, const Value& value) { return values_.set(block, value); }
  Result<bool> bind(const Address& where, const HostObject& object, std::uint32_t element);
  Result<bool> bind(const Address& where, const std::shared_ptr<TableState>& table);

  /// Binds and pushes all that one draw of `program` reads. Returns its instance.
  Result<std::uint32_t> deliver(const Family::Member& program, std::span<const Value> arguments,
                                CommandWriter& writer);
  /// The same for one draw of a list, and so for all that bind alike. `links` are the list's, if
  /// the family has a material table. Returns whether it had to bind or push anything.
  Result<bool> deliver_listed(const Family::Member& program, std::span<const Value> arguments,
                              const Placement& links, CommandWriter& writer);
  /// From the first of these to the second, up to `count` deliveries take no material's own row or
  /// set, so that those which read the same textures bind nothing more.
  Result<void> begin_common_bindings(std::uint32_t count);
  void end_common_bindings() { binds_in_common_ = false; }

 private:
  struct BoundTable {
    std::uint32_t resource;
    std::shared_ptr<const TableState> table;
    /// The id of its page when it was last seen to fit the resource.
    std::uint64_t fitting_page = 0;
  };

  /// Drops what else is given for that element. Returns whether there was anything.
  bool make_way(std::uint32_t resource, std::uint32_t element);
  Result<void> refresh_tables(const Family::Member& program);
  /// The halves of a delivery, before and after the link.
  Result<DrawLink> choose(const Family::Member& program, std::span<const Value> arguments,
                          CommandWriter& writer);
  /// Returns whether it pushed constants.
  Result<bool> bind_chosen(const Family::Member& program, CommandWriter& writer);
  Result<void> deliver_set(const Family::Member& program, const Family::SetUse& use,
                           CommandWriter& writer);
  Result<void> point_at_value(const Family::Member& program, std::uint32_t block);
  void point_at_page(const Location& location, const Page& page);
  bool push(std::span<const std::byte> bytes, CommandWriter& writer);

  const Family& family_;
  FramePages& pages_;
  /// Nothing between recorders.
  std::optional<FrameNumber> frame_;
  GivenValues values_;
  /// By set number; null for the host's sets and the bindless array's.
  std::vector<std::unique_ptr<SetState>> sets_;
  std::optional<MaterialFeed> feed_;
  bool binds_in_common_ = false;
  std::vector<BoundTable> tables_;
  /// What the push constants hold; empty if unknown.
  std::vector<std::byte> pushed_;
};

}  // namespace ferry::vk
