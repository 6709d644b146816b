#include "record/record_stream.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "align.hpp"
#include "message.hpp"

namespace ferry {

using Binding = RecordFormat::Binding;

namespace {

/// Whether two programs of a layout can take turns in one array of records.
bool are_alike(const RecordFormat& first, const RecordFormat& second) {
  return first.binding == Binding::instance_index && second.binding == Binding::instance_index &&
         first.stride == second.stride && first.instances == second.instances;
}

}  // namespace

void RecordStream::select(const ProgramLayout& layout, const ProgramPlan& plan,
                          std::byte* scratch) {
  const bool carries_on = &layout == layout_ && are_alike(plan.record, plan_->record);
  cursor_.stored_in_place = cursor_.stored_copied = nullptr;
  if (!carries_on) {
    if (own_records_.page != nullptr && holds_records()) keep_room();
    close();
    cursor_.records = reinterpret_cast<std::uintptr_t>(scratch);
    cursor_.stride = plan.record.stride;
    cursor_.links = plan.is_linked ? links_.data() : nullptr;
    cursor_.most_instances = !plan.is_instanced      ? UINT32_MAX
                             : plan.record.instances ? InstanceStart::chunk
                                                     : 1;
  }
  layout_ = &layout;
  plan_ = &plan;
  cursor_.sole_field = cursor_.records + plan.sole_field.offset;
  if (!carries_on && holds_records()) return_to_room();
}

bool RecordStream::holds_records() const {
  return holds_ && plan_->is_instanced && !plan_->is_linked;
}

std::vector<RecordStream::Room>::iterator RecordStream::find_room() {
  return std::ranges::find_if(rooms_, [&](const Room& room) {
    return room.layout == layout_ && are_alike(*room.format, plan_->record);
  });
}

void RecordStream::keep_room() {
  claim_records();
  auto room = find_room();
  if (room == rooms_.end()) room = rooms_.insert(room, {layout_, &plan_->record});
  if (!std::exchange(is_in_room_, true) && cursor_.record != records_end_) {
    const std::uint64_t wanted =
        std::exchange(room->bytes, 4 * std::min<std::uint64_t>(room->bytes, max_page_bytes)) /
            cursor_.stride +
        1;
    records_end_ =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(records_end_, cursor_.record + wanted));
    record_pages_.claim(base_ + (records_end_ - 1) * cursor_.stride + plan_->record.size, 0);
  }
  *room = {layout_, room->format, room->bytes, own_records_, base_, cursor_.record, records_end_};
}

void RecordStream::return_to_room() {
  const auto room = find_room();
  if (room == rooms_.end() || room->next == room->end) return;
  own_records_ = room->records;
  base_ = room->base;
  cursor_.record = cursor_.record_end = first_record_ = room->next;
  records_end_ = room->end;
  is_in_room_ = true;
  aim_cursor();
}

void RecordStream::close() {
  claim_links();
  claim_records();
  layout_ = nullptr;
  plan_ = nullptr;
  cursor_.record = cursor_.record_end = cursor_.link_offset = 0;
  cursor_.links = nullptr;
  cursor_.stored_in_place = cursor_.stored_copied = nullptr;
  first_record_ = records_end_ = first_link_ = cursor_.links_end = 0;
  is_in_room_ = false;
  own_records_ = own_links_ = shown_records_ = shown_links_ = {};
}

void RecordStream::claim_records() {
  if (own_records_.page == nullptr || cursor_.record == first_record_) return;
  const std::uint32_t size = plan_->record.size;
  const std::uint32_t filled = (cursor_.record - first_record_) * size;
  is_in_room_ ? record_pages_.fill(filled)
              : record_pages_.claim(next_offset() - cursor_.stride + size, filled);
  first_record_ = cursor_.record;
}

// A staging area is sent along with all that was claimed before it, which must therefore be final.
// Records that wait in a mirror are not, even if they are those of another program.
bool RecordStream::can_stage() const {
  return !holds_records() && (mirrors_.empty() || mirrors_.front().page == nullptr);
}

std::uint32_t RecordStream::send_records(std::span<const std::byte> records) {
  const Page* const page = own_records_.page;
  if (!page->is_copy || !can_stage() || cursor_.links != nullptr || layout_->window_records != 0)
    return 0;
  const std::uint32_t stride = cursor_.stride;
  const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(
      records.size() / stride, std::min(page->size, reach_for(stride)) / stride - cursor_.record));
  if (count * stride < fewest_sent) return 0;
  claim_records();
  record_pages_.claim_and_send(next_offset(), records.first(std::size_t{count} * stride));
  cursor_.record_end = first_record_ = records_end_ = cursor_.record += count;
  return count;
}

void RecordStream::claim_links() {
  if (cursor_.links == nullptr || next_link() == first_link_) return;
  const std::uint32_t bytes = (next_link() - first_link_) * link_size;
  if (!holds_) {
    std::memcpy(own_links_.page->bytes + std::size_t{first_link_} * link_size,
                &links_[first_link_ % links_.size()], bytes);
  }
  first_link_ = next_link();
  link_pages_.claim(first_link_ * link_size, bytes);
}

std::byte* RecordStream::mirror_of(const Page& page) {
  // The free ones come last.
  auto mirror = std::ranges::find_if(
      mirrors_, [&](const Mirror& each) { return each.page == &page || each.page == nullptr; });
  if (mirror == mirrors_.end()) mirror = mirrors_.emplace(mirror);
  mirror->page = &page;
  if (mirror->size < page.size) {
    mirror->bytes = std::make_unique_for_overwrite<std::byte[]>(page.size);
    mirror->size = page.size;
  }
  return mirror->bytes.get();
}

void RecordStream::aim_cursor() {
  const std::uint32_t offset = next_offset();
  const std::byte* const next =
      holds_records() ? mirror_of(*own_records_.page) + offset : record_pages_.bytes_at(offset);
  cursor_.records = reinterpret_cast<std::uintptr_t>(next) - (offset - base_);
  cursor_.sole_field = cursor_.records + plan_->sole_field.offset;
}

void RecordStream::hold(bool holds) {
  claim_links();
  claim_records();
  holds_ = holds;
  // The next record may be for a mirror or a staging area, so it is reserved anew.
  cursor_.record_end = records_end_ = cursor_.record;
  rooms_.clear();
  for (Mirror& mirror : mirrors_) mirror.page = nullptr;
}

RecordStream::Instances RecordStream::held_instances() {
  assert(holds_);
  if (cursor_.links != nullptr)
    return {cursor_.links, nullptr, own_links_.page->bytes, link_size, link_size};
  if ((cursor_.dirty & dirty::stream) != 0) return {};
  return {nullptr, reinterpret_cast<const std::byte*>(cursor_.records),
          own_records_.page->bytes + base_, cursor_.stride, plan_->record.size};
}

std::uint32_t RecordStream::reach_for(std::uint32_t stride) const {
  const std::uint64_t selected = std::uint64_t{InstanceStart::most_selected} * stride;
  return plan_->record.instances && selected < max_page_bytes ? static_cast<std::uint32_t>(selected)
                                                              : max_page_bytes;
}

FERRY_DETAIL_INLINE Result<Placement> RecordStream::reserve_page_room(std::uint32_t alignment) {
  const std::uint32_t size = plan_->record.size;
  const std::uint32_t reach = reach_for(plan_->record.stride);
  if (!can_stage()) return record_pages_.reserve_unstaged(size, alignment, reach);
  const Placement rest = record_pages_.rest_of_area(alignment, reach);
  // A window of a uniform buffer that the staging area cut short would take one more draw call.
  const bool cuts_window =
      plan_->is_instanced && rest.size < layout_->window_records * plan_->record.stride &&
      rest.page != nullptr && rest.page->is_copy && rest.offset + rest.size < rest.page->size;
  if (rest.size >= size && !cuts_window) return rest;
  const bool may_bind = !plan_->is_instanced || plan_->is_linked;
  return record_pages_.start_area(
      size, alignment, reach, may_bind ? StagingAllocator::short_area : StagingAllocator::long_area,
      StagingAllocator::Earlier::overwritten);
}

Result<void> RecordStream::reserve_records() {
  claim_records();
  const RecordFormat& format = plan_->record;
  const std::uint32_t link = next_link();
  std::uint32_t first = 0;
  std::uint32_t end = UINT32_MAX;
  if (format.stride != 0) {
    const bool is_indexed = format.binding == Binding::instance_index;
    const std::uint32_t window = is_indexed ? layout_->window_records : 0;
    const BlockLayout* const bound = is_indexed ? nullptr : &plan_->blocks[format.blocks.front()];
    const std::uint32_t alignment =
        !is_indexed ? bound->alignment
                    : (window != 0 ? std::max(limits_.uniform.alignment, 16U) : format.stride);
    const auto rest = reserve_page_room(alignment);
    if (!rest) {
      return format.blocks.empty()
                 ? within(rest.error(), "a draw's instances")
                 : within(rest.error(), "block '", layout_->name_of(format.blocks.front()), "'");
    }
    is_in_room_ = false;
    end = (rest->size - format.size) / format.stride + 1;
    base_ = rest->offset;
    own_records_ = {rest->page, 0, is_indexed ? format.size : bound->size};
    if (window != 0) {
      end = std::min(end, window);
      own_records_.offset = base_;
    } else if (is_indexed) {
      // The descriptor spans the page, so only a new page takes another descriptor set.
      first = std::exchange(base_, 0) / format.stride;
      end += first;
      own_records_.size = std::min(rest->page->size, limits_.storage.max_range);
    }
  }
  cursor_.record = first_record_ = first;
  if (format.stride != 0) aim_cursor();
  cursor_.link_offset = cursor_.links != nullptr ? link - first : 0;
  records_end_ = end;
  return {};
}

Result<void> RecordStream::reserve_links() {
  claim_links();
  const auto rest = link_pages_.reserve(link_size, link_size, reach_for(link_size));
  if (!rest) return within(rest.error(), "a draw's link to its material");
  own_links_ = {rest->page, 0, std::min(rest->page->size, limits_.storage.max_range)};
  first_link_ = rest->offset / link_size;
  cursor_.links_end = std::min(first_link_ + rest->size / link_size,
                               align_up(first_link_ + 1, detail::DrawCursor::buffered_links));
  cursor_.link_offset = first_link_ - cursor_.record;
  return {};
}

void RecordStream::show(Placement& shown, Placement wanted) {
  if (is_same(shown, wanted)) return;
  shown = wanted;
  const std::uint32_t number =
      plan_->record.group != nullptr ? plan_->record.group->number : layout_->record->slot.set;
  cursor_.dirty |= dirty::group(number) & plan_->targets;
}

void RecordStream::show_records(Placement window) {
  if (plan_->record.stride == 0) return;
  // Every page has room past its end for a whole window of a uniform buffer.
  if (plan_->record.binding == Binding::instance_index && layout_->window_records != 0)
    window.size = layout_->window_records * plan_->record.stride;
  show(shown_records_, window);
}

Result<void> RecordStream::refill() {
  assert(plan_ != nullptr);
  if (cursor_.record == records_end_) {
    if (auto reserved = reserve_records(); !reserved) return reserved;
  }
  std::uint32_t room = records_end_ - cursor_.record;
  if (cursor_.links != nullptr) {
    if (next_link() == cursor_.links_end) {
      if (auto reserved = reserve_links(); !reserved) return reserved;
    }
    room = std::min(room, cursor_.links_end - next_link());
    show(shown_links_, own_links_);
  }
  show_records(own_records_);
  cursor_.record_end = cursor_.record + room;
  cursor_.dirty &= ~dirty::stream;
  cursor_.stored_in_place = nullptr;
  return {};
}

Result<void> RecordStream::refill_for(const Placement& window) {
  cursor_.dirty |= dirty::stream;
  if (cursor_.links != nullptr) {
    if (next_link() == cursor_.links_end) {
      if (auto reserved = reserve_links(); !reserved) return reserved;
    }
    show(shown_links_, own_links_);
  }
  show_records(window);
  return {};
}

void RecordStream::show_list(const Placement& records, const Placement& links) {
  cursor_.dirty |= dirty::stream;
  cursor_.stored_in_place = nullptr;
  show_records(records);
  if (cursor_.links != nullptr) show(shown_links_, links);
}

}  // namespace ferry
