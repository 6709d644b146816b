#pragma once

#include <vector>

#include "vulkan/command_writer.hpp"
#include "vulkan/material_version.hpp"
#include "vulkan/set_ring.hpp"

namespace ferry::vk {

/// What one of a family's sets is to hold for the next draw, and what that will take: a bind, if
/// only offsets moved or the host bound its own, or another descriptor set as well.
class SetState {
 public:
  SetState(const Family& family, std::uint32_t number, Supply& supply);

  /// Empties it for a new recorder.
  void clear();
  /// Says that nothing is bound at `bind_point`, where it binds from now on.
  void forget_binding(VkPipelineBindPoint bind_point);
  void rewind(Tick now, Tick cutoff) { ring_.rewind(now, cutoff); }

  /// Takes one of the host's objects for all later draws. Returns whether that changed anything.
  bool give(std::uint32_t descriptor, const Descriptor& object);
  /// Takes the objects for the next draw: those of `material` (which may be null) that are not
  /// overridden, and else those given.
  /// Fails with missing_value if `use` reads one that neither has.
  Result<void> choose_objects(const Family::SetUse& use, const MaterialVersion* material,
                              std::span<const ResourceElement> overridden);

  /// These two take a block's value for the next draw.
  void point(const Location& location, const Placement& place) {
    if (location.dynamic_offset &&
        contents_.dynamic_offset(*location.dynamic_offset) != place.offset)
      bound_ = false;
    if (contents_.point(location, place)) outdate();
  }
  void put_inline(const Location& location, std::span<const std::byte> bytes) {
    if (contents_.put_inline(location, bytes)) outdate();
  }
  [[nodiscard]] bool points_into(const Location& location, const Page& page) const {
    return contents_.descriptors()[location.first].page == page.id;
  }

  /// Binds what it holds, if that is not bound yet. `pages` serves blocks that have no value.
  Result<void> bind(CommandWriter& writer, PageChain& pages);
  /// Binds a material's own set instead.
  void bind(const MaterialVersion::SetView& own, CommandWriter& writer);
  /// Whether the command buffer has a material's own set.
  [[nodiscard]] bool has_lasting() const { return lasting_ != VK_NULL_HANDLE; }

  /// A lane's short cut, after bind(): moves one descriptor within its page, and binds again.
  /// Returns false if a set must be written first, which bind() does.
  bool move_and_bind(const Location& location, std::uint32_t offset, CommandWriter& writer) {
    if (location.dynamic_offset) {
      contents_.dynamic_offset(*location.dynamic_offset) = offset;
    } else {
      contents_[location.first].buffer.offset = offset;
      if (pushed_) {
        push_one(location, writer);
        return true;
      }
      set_ = ring_.reuse(contents_.descriptors());
      bound_ = set_ != VK_NULL_HANDLE;
      if (!bound_) return false;
    }
    record_bind(set_, contents_.dynamic_offsets(), writer);
    return true;
  }

  /// The same for an inline block's bytes, in a set that is_complete().
  bool rewrite_and_bind(const Location& location, std::span<const std::byte> bytes,
                        CommandWriter& writer) {
    contents_.overwrite_inline(location, bytes);
    set_ = ring_.take_allocated();
    bound_ = set_ != VK_NULL_HANDLE;
    if (!bound_) return false;
    contents_.write_complete(set_);
    ++writer.counts.set_writes;
    record_bind(set_, contents_.dynamic_offsets(), writer);
    return true;
  }
  [[nodiscard]] bool is_complete() const { return contents_.is_complete(); }

 private:
  void outdate() {
    set_ = VK_NULL_HANDLE;
    bound_ = false;
  }
  Result<void> fill_unset_blocks(PageChain& pages);
  void push(std::span<const VkWriteDescriptorSet> writes, CommandWriter& writer);
  void push_one(const Location& location, CommandWriter& writer);

  void record_bind(VkDescriptorSet set, std::span<const std::uint32_t> offsets,
                   CommandWriter& writer) {
    bind_sets_(writer.flushed(), bind_point_, pipeline_layout_, number_, 1, &set,
               static_cast<std::uint32_t>(offsets.size()), offsets.data());
    ++writer.counts.set_binds;
  }

  PFN_vkCmdBindDescriptorSets bind_sets_;
  VkPipelineLayout pipeline_layout_;
  VkPipelineBindPoint bind_point_ = VK_PIPELINE_BIND_POINT_GRAPHICS;
  std::uint32_t number_;
  const Family& family_;
  const Layout& layout_;
  bool pushed_;
  SetRing ring_;

  SetContents contents_;
  /// Holds `contents_`; null if no set does yet.
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  /// Whether `contents_` is what the command buffer has.
  bool bound_ = false;
  /// What the command buffer has instead, if it is a material's set.
  VkDescriptorSet lasting_ = VK_NULL_HANDLE;
  std::vector<std::uint32_t> lasting_offsets_;
  std::vector<Descriptor> lasting_objects_;

  /// The host's objects by descriptor: as given, and with a material's laid over them.
  std::vector<Descriptor> given_;
  std::vector<Descriptor> chosen_;
  /// The id of that material, or 0 for none; nothing if `chosen_` is out of date.
  std::optional<std::uint64_t> chosen_with_;
  /// A use for which `chosen_` is known to lack nothing.
  const Family::SetUse* complete_for_ = nullptr;
};

}  // namespace ferry::vk
