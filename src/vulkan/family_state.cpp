#include "vulkan/family_state.hpp"

#include <algorithm>

#include "message.hpp"
#include "record/links.hpp"
#include "vulkan/table_state.hpp"

namespace ferry::vk {

FamilyState::FamilyState(const Family& family, Supply& supply, FramePages& pages)
    : family_(family), pages_(pages), values_(family_, pages) {
  for (std::uint32_t set = 0; set < family_.layout->sets().size(); ++set) {
    sets_.push_back(family_.host.sets.contains(set) || family_.is_array_set(set)
                        ? nullptr
                        : std::make_unique<SetState>(family_, set, supply));
  }
  if (family_.table) feed_.emplace(family_, supply);
}

bool FamilyState::begin(FrameNumber frame) {
  if (frame_) return false;
  frame_ = frame;
  values_.begin(frame);
  for (const auto& set : sets_) {
    if (set) set->clear();
  }
  if (feed_) feed_->begin();
  return true;
}

void FamilyState::end() {
  frame_.reset();
  values_.end();
  if (feed_) feed_->end();
  tables_.clear();
}

void FamilyState::forget_bindings(VkPipelineBindPoint bind_point) {
  for (const auto& set : sets_) {
    if (set) set->forget_binding(bind_point);
  }
  if (feed_) feed_->forget_binding();
  forget_push();
}

void FamilyState::rewind(Tick now, Tick cutoff) {
  for (const auto& set : sets_) {
    if (set) set->rewind(now, cutoff);
  }
  if (feed_) feed_->rewind(now, cutoff);
}

Result<bool> FamilyState::bind(const Address& where, const HostObject& object,
                               std::uint32_t element) {
  const auto resource = family_.find_bindable(where);
  if (!resource) return resource.error();
  const auto descriptor = describe(object, family_.schema.resources()[*resource], element,
                                   family_.layout->device().limits);
  if (!descriptor) return descriptor.error();
  const std::optional<Location>& location = family_.host_locations[*resource];
  if (!location) return false;  // No program reads it.
  const bool overrides = make_way(*resource, element);
  if (family_.is_array_set(location->set))
    return feed_->give(location->first, *descriptor) || overrides;
  return sets_[location->set]->give(location->first + element, *descriptor) || overrides;
}

Result<bool> FamilyState::bind(const Address& where, const std::shared_ptr<TableState>& table) {
  const auto index = family_.find_bindable(where);
  if (!index) return index.error();
  const auto same = [&](const BoundTable& bound) {
    return bound.resource == *index && bound.table == table;
  };
  if (std::ranges::any_of(tables_, same)) return values_.override_object({*index});

  const Resource& resource = family_.schema.resources()[*index];
  if (auto usable = table->check_usable_by(family_.layout->device()); !usable)
    return usable.error();
  if (auto fits = table->check_fits(resource);
      !fits && fits.error().code != ErrorCode::upload_pending)
    return fits.error();
  if (!family_.host_locations[*index]) return false;
  if (resource.writable_in != 0) table->written_on_gpu.store(true, std::memory_order_relaxed);
  make_way(*index, 0);
  tables_.push_back({*index, table});
  return true;
}

bool FamilyState::make_way(std::uint32_t resource, std::uint32_t element) {
  const bool in_material = values_.override_object({resource, element});
  return std::erase_if(tables_,
                       [&](const BoundTable& bound) { return bound.resource == resource; }) != 0 ||
         in_material;
}

Result<std::uint32_t> FamilyState::deliver(const Family::Member& program,
                                           std::span<const Value> arguments,
                                           CommandWriter& writer) {
  const auto link = choose(program, arguments, writer);
  if (!link) return link.error();
  std::uint32_t instance = link->record;
  if (feed_of(program) != nullptr) {
    const auto place = pages_.links.allocate(sizeof(DrawLink), sizeof(DrawLink));
    if (!place) return within(place.error(), "a draw's link to its material");
    write_link(place->bytes(), *link);
    point_at_page(family_.links_location, *place->page);
    instance = place->offset / place->size;
  }
  if (auto bound = bind_chosen(program, writer); !bound) return bound.error();
  return instance;
}

Result<bool> FamilyState::deliver_listed(const Family::Member& program,
                                         std::span<const Value> arguments, const Placement& links,
                                         CommandWriter& writer) {
  const std::uint64_t binds = writer.counts.set_binds;
  if (auto link = choose(program, arguments, writer); !link) return link.error();
  if (feed_) sets_[family_.links_location.set]->point(family_.links_location, links);
  auto pushed = bind_chosen(program, writer);
  return pushed && writer.counts.set_binds != binds ? true : pushed;
}

Result<void> FamilyState::begin_common_bindings(std::uint32_t count) {
  binds_in_common_ = true;
  return feed_ ? feed_->reserve(count) : Result<void>();
}

Result<DrawLink> FamilyState::choose(const Family::Member& program,
                                     std::span<const Value> arguments, CommandWriter& writer) {
  if (auto chosen = values_.choose(program, arguments); !chosen) return chosen.error();
  if (auto current = refresh_tables(program); !current) return current.error();
  DrawLink link{};
  if (program.reads_record) {
    const auto place = values_.place_record(program);
    if (!place) return place.error();
    point_at_page(family_.record_location, *place->page);
    link.record = place->offset / family_.record->stride;
  }
  if (feed_of(program) != nullptr) {
    if (auto fed = feed_->deliver(program, values_, !binds_in_common_, writer); !fed)
      return fed.error();
    if (program.reads_table && family_.rows_location)
      point_at_page(*family_.rows_location, feed_->shelf()->page());
    link.material = feed_->row();
  }
  return link;
}

Result<bool> FamilyState::bind_chosen(const Family::Member& program, CommandWriter& writer) {
  for (const Family::SetUse& use : program.sets) {
    if (auto bound = deliver_set(program, use, writer); !bound) return bound.error();
  }
  for (const std::uint32_t block : program.blocks) {
    if (family_.deliveries[block].route == Route::push)
      return push(values_.chosen(block).bytes(), writer);
  }
  return false;
}

// An upload since the table was bound may have moved it, lengthened it or laid it out anew.
Result<void> FamilyState::refresh_tables(const Family::Member& program) {
  for (auto& [resource, table, fitting_page] : tables_) {
    const Location& location = *family_.host_locations[resource];
    const auto use = std::ranges::find(program.sets, location.set, &Family::SetUse::number);
    if (use == program.sets.end() || std::ranges::count(use->host_resources, resource) == 0)
      continue;
    if (auto current = table->check_current(); !current) return current;
    values_.tables().add(table->rows);
    const Placement rows = table->all_rows(*frame_);
    if (std::exchange(fitting_page, rows.page->id) != rows.page->id) {
      if (auto fits = table->check_fits(family_.schema.resources()[resource]); !fits) return fits;
    }
    if (const std::uint32_t range = family_.layout->device().limits.storage.max_range;
        rows.size > range) {
      return fail(ErrorCode::limit_exceeded, "table '", table->rows.name(), "' has ", rows.size,
                  " bytes, and the device's storage buffer range is ", range);
    }
    sets_[location.set]->give(location.first, describe(rows));
  }
  return {};
}

Result<void> FamilyState::deliver_set(const Family::Member& program, const Family::SetUse& use,
                                      CommandWriter& writer) {
  SetState& set = *sets_[use.number];
  const MaterialVersion* material = values_.material();
  const auto in_set = [&](const ResourceElement& part) {
    return family_.schema.resources()[part.resource].slot.set == use.number;
  };
  if (material != nullptr && !binds_in_common_ && material->sets[use.number].pooled &&
      std::ranges::none_of(values_.overridden(), in_set) &&
      std::ranges::none_of(use.blocks,
                           [&](std::uint32_t block) { return values_.is_argument(block); })) {
    set.bind(MaterialVersion::SetView(material->sets[use.number]), writer);
    return {};
  }
  if (auto complete = set.choose_objects(use, material, values_.overridden()); !complete)
    return complete;
  for (const std::uint32_t block : use.blocks) {
    if (auto pointed = point_at_value(program, block); !pointed) return pointed;
  }
  const auto bound = set.bind(writer, pages_.shared);
  return bound ? bound : within(bound.error(), "set ", use.number);
}

Result<void> FamilyState::point_at_value(const Family::Member& program, std::uint32_t block) {
  const Family::Delivery& delivery = family_.deliveries[block];
  SetState& set = *sets_[delivery.location.set];
  if (delivery.route == Route::inline_block) {
    set.put_inline(delivery.location, values_.chosen(block).bytes().first(delivery.size));
    return {};
  }
  const auto place = values_.place(block, program);
  if (!place) return place.error();
  set.point(delivery.location, *place);
  return {};
}

// The descriptor spans the page, so only a new page takes a new set.
void FamilyState::point_at_page(const Location& location, const Page& page) {
  const std::uint32_t range = family_.layout->device().limits.storage.max_range;
  sets_[location.set]->point(location, {&page, 0, std::min(page.size, range)});
}

bool FamilyState::push(std::span<const std::byte> bytes, CommandWriter& writer) {
  if (std::ranges::equal(pushed_, bytes)) return false;
  const PipelineLayout& layout = *family_.layout;
  layout.device().vkCmdPushConstants(writer.flushed(), layout.handle(),
                                     layout.push_range().stageFlags, 0, layout.push_range().size,
                                     bytes.data());
  pushed_.assign(bytes.begin(), bytes.end());
  return true;
}

}  // namespace ferry::vk
