#include "vulkan/family_state.hpp"

#include <algorithm>
#include <cstring>

#include "message.hpp"

namespace ferry::vk {
namespace {

/// Larger values would get pages larger than the records' descriptor may span.
constexpr std::uint32_t largest_streamed_block = 64U << 10;

}  // namespace

FamilyState::FamilyState(std::shared_ptr<const Family> family, Supply& supply, FramePages& pages)
    : family_(std::move(family)), pages_(pages), blocks_(family_->deliveries.size()) {
  for (std::uint32_t set = 0; set < family_->layout->sets().size(); ++set) {
    sets_.emplace_back(*family_->layout, set, supply);
  }
}

void FamilyState::clear() {
  for (BlockState& block : blocks_) {
    block.standing.clear();
    block.argument.clear();
  }
  for (SetState& set : sets_) set.clear();
  pushed_ = nullptr;
  complete_ = nullptr;
}

void FamilyState::forget_bindings() {
  for (SetState& set : sets_) set.forget_binding();
  pushed_ = nullptr;
}

void FamilyState::rewind(Tick now, Tick cutoff) {
  for (SetState& set : sets_) set.rewind(now, cutoff);
}

bool FamilyState::is_streamed(std::uint32_t block) const {
  const Schema::Block& declared = family_->schema.blocks()[block];
  return declared.frequency == Frequency::per_draw && !declared.copy.has_runtime_array() &&
         declared.copy.fixed_size() <= largest_streamed_block;
}

Result<bool> FamilyState::set(std::uint32_t block, const void* value) {
  return assign(block, blocks_[block].standing, value);
}

Result<bool> FamilyState::assign(std::uint32_t block, BlockValue& held, const void* value) {
  const Schema::Block& declared = family_->schema.blocks()[block];
  if (!declared.copy.has_runtime_array()) {
    const bool changed = held.assign(declared.copy, value);
    if (changed && pushed_ == &held) pushed_ = nullptr;
    return changed;
  }

  // It may be large, so it goes straight to its page. The range is exact, for the array's length().
  const Family::Delivery& delivery = family_->deliveries[block];
  const std::size_t size = std::max<std::size_t>(declared.copy.packed_size(value), 1);
  const std::uint32_t limit = std::min(delivery.max_range, max_page_bytes);
  if (size > limit) {
    return fail(ErrorCode::limit_exceeded, to_string(family_->schema.resource_of(declared)),
                " was given ", size, " bytes, and the most that it can hold is ", limit);
  }
  const auto place = pages_.shared.allocate(static_cast<std::uint32_t>(size), delivery.alignment);
  if (!place) return within(place.error(), "block '", declared.name, "'");
  declared.copy.pack(place->bytes(), value);
  held.placed_at(*place);
  return true;
}

Result<bool> FamilyState::bind(std::uint32_t resource, std::uint32_t element,
                               const Descriptor& object) {
  const Resource& declared = family_->schema.resources()[resource];
  if (family_->schema.block_of(resource)) {
    return fail(ErrorCode::type_mismatch, to_string(declared),
                " was declared to ferry, so it takes its value from set() or draw(), not bind()");
  }
  const std::optional<Location>& location = family_->host_locations[resource];
  if (!location) return false;  // No program reads it, and the layout left it out.
  if (element >= declared.count) {
    return fail(ErrorCode::invalid_argument, to_string(declared), " has ", declared.count,
                " elements, but was given element ", element);
  }
  return sets_[location->set].give(location->descriptor + element, object);
}

Result<std::uint32_t> FamilyState::deliver(const Family::Member& program,
                                           std::span<const Value> arguments,
                                           CommandWriter& writer) {
  if (auto chosen = choose_values(program, arguments); !chosen) return chosen.error();
  if (complete_ != &program) {
    if (auto complete = check_resources(program); !complete) return complete.error();
  }
  for (const std::uint32_t block : program.blocks) {
    const Route route = family_->deliveries[block].route;
    if (route == Route::push) {
      push(*blocks_[block].chosen, writer);
    } else if (route != Route::batch) {
      if (auto pointed = point_at_value(block); !pointed) return pointed.error();
    }
  }
  auto record = program.reads_record ? write_record(program) : Result<std::uint32_t>(0);
  if (!record) return record;
  for (const std::uint32_t set : program.sets) {
    if (auto bound = sets_[set].bind(writer, pages_.shared); !bound) {
      return within(bound.error(), "set ", set);
    }
  }
  return record;
}

Result<void> FamilyState::choose_values(const Family::Member& program,
                                        std::span<const Value> arguments) {
  const Schema& schema = family_->schema;
  for (BlockState& block : blocks_) block.chosen = &block.standing;
  argument_blocks_.clear();
  for (const Value& argument : arguments) {
    const auto block = schema.find_block(*argument.type, Schema::Use::draw_argument);
    if (!block) return block.error();
    BlockState& state = blocks_[*block];
    if (state.chosen == &state.argument) {
      return fail(ErrorCode::ambiguous, "one draw gave block '", schema.blocks()[*block].name,
                  "' two values");
    }
    state.chosen = &state.argument;
    argument_blocks_.push_back(*block);
    if (std::ranges::count(program.blocks, *block) == 0) continue;
    if (auto assigned = assign(*block, state.argument, argument.data); !assigned) {
      return assigned.error();
    }
  }
  for (const std::uint32_t block : program.blocks) {
    if (blocks_[block].chosen->given()) continue;
    const Schema::Block& declared = schema.blocks()[block];
    return fail(ErrorCode::missing_value, "a draw reads ", to_string(schema.resource_of(declared)),
                ", which has no value; give a ", to_string(*declared.type),
                " to set() or to the draw");
  }
  return {};
}

Result<void> FamilyState::check_resources(const Family::Member& program) {
  for (const std::uint32_t index : program.host_resources) {
    const Resource& resource = family_->schema.resources()[index];
    const Location& location = *family_->host_locations[index];
    for (std::uint32_t element = 0; element < resource.count; ++element) {
      if (sets_[location.set].has(location.descriptor + element)) continue;
      return fail(ErrorCode::missing_value, "a draw reads ",
                  resource.count > 1 ? text("element ", element, " of ") : "", to_string(resource),
                  ", which was never given to bind()",
                  resource.block ? " nor declared when the program was made" : "");
    }
  }
  complete_ = &program;
  return {};
}

Result<void> FamilyState::point_at_value(std::uint32_t block) {
  const Family::Delivery& delivery = family_->deliveries[block];
  BlockValue& value = *blocks_[block].chosen;
  if (value.place().page == nullptr) {
    const auto size =
        static_cast<std::uint32_t>(std::min<std::size_t>(value.bytes().size(), delivery.max_range));
    PageChain& pages = is_streamed(block) ? pages_.per_draw : pages_.shared;
    const auto place = pages.allocate(size, delivery.alignment);
    if (!place) return within(place.error(), "block '", family_->routes[block].name, "'");
    std::memcpy(place->bytes(), value.bytes().data(), size);
    value.placed_at(*place);
  }
  sets_[delivery.location.set].point(delivery.location, value.place());
  return {};
}

// The descriptor spans the page, and records lie at multiples of their stride from its start. So an
// index is all that a draw needs, and only a new page takes a new set.
Result<std::uint32_t> FamilyState::write_record(const Family::Member& program) {
  const std::uint32_t stride = family_->record->stride;
  const auto place = pages_.per_draw.allocate(stride, stride);
  if (!place) return within(place.error(), "a per-draw record");
  for (const std::uint32_t block : program.blocks) {
    const Family::Delivery& delivery = family_->deliveries[block];
    if (delivery.route != Route::batch) continue;
    const std::span<const std::byte> bytes = blocks_[block].chosen->bytes();
    std::memcpy(place->bytes() + delivery.record_offset, bytes.data(), bytes.size());
  }
  const Location& location = family_->record_location;
  sets_[location.set].point(location, {place->page, 0, place->page->size});
  return place->offset / stride;
}

void FamilyState::push(const BlockValue& value, CommandWriter& writer) {
  if (pushed_ == &value) return;
  const PipelineLayout& layout = *family_->layout;
  layout.device().vkCmdPushConstants(writer.flushed(), layout.handle(),
                                     layout.push_range().stageFlags, 0, layout.push_range().size,
                                     value.bytes().data());
  pushed_ = &value;
}

}  // namespace ferry::vk
