#include "resources/draw_list.hpp"

#include <ferry/layout/describe.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

#include "message.hpp"
#include "resources/access.hpp"

namespace ferry {

FERRY_FIELDS(DrawLink, record, material);

namespace {

template <class Row>
std::shared_ptr<TableState> table_of(std::string name,
                                     const std::shared_ptr<ResourceStore>& store) {
  return std::make_shared<TableState>(std::uint32_t{sizeof(Row)},
                                      TableFormat::of(host_type<Row>, store->backend().traits),
                                      std::move(name), store);
}

const MaterialVersion* version_of(const AnyMaterial& material) {
  return detail::Access::version(material).get();
}

bool is_usable_in(const Family& family, const AnyMaterial& material) {
  return !material || (detail::Access::ref(material).version != nullptr &&
                       version_of(material)->layout->family.get() == &family);
}

Error refusal_of(const AnyMaterial& material) {
  if (detail::Access::ref(material).version == nullptr) return unusable_material();
  return fail(ErrorCode::invalid_argument,
              "the material was made for another family than that of the draw list");
}

bool has_indices(const detail::ListedGeometry& geometry) {
  // No vertex buffer has a lower slot.
  return !geometry.empty() && geometry.front().slot == std::uint32_t(StateSlot::index_buffer);
}

Result<void> check_buffers(const detail::ListedGeometry& geometry, bool needs_indices) {
  for (const auto& [slot, value, reference] : geometry) {
    if (value[0] != 0) continue;
    return fail(ErrorCode::invalid_argument, "the geometry has a null ",
                StateSlot{slot} == StateSlot::index_buffer
                    ? "index buffer"
                    : text("vertex buffer at binding ", vertex_buffer_of(StateSlot{slot})));
  }
  if (!needs_indices || has_indices(geometry)) return {};
  return fail(ErrorCode::invalid_argument,
              "the geometry has no index buffer, which an indexed mesh needs");
}

Result<DrawHandle> handle_of_draw(const Result<RowHandle>& place) {
  if (!place) return place.error();
  return DrawHandle{*place};
}

}  // namespace

void PlaceSet::assign(std::uint32_t place, bool is_member) {
  if (contains(place) == is_member) return;
  if (place / 64 >= words_.size()) words_.resize(place / 64 + 1);
  words_[place / 64] ^= std::uint64_t{1} << place % 64;
  size_ = is_member ? size_ + 1 : size_ - 1;
}

std::uint32_t PlaceSet::next(std::uint32_t place, std::uint32_t end) const {
  const std::size_t last = std::min<std::size_t>(words_.size(), end / 64 + 1);
  std::uint64_t mask = ~std::uint64_t{0} << place % 64;
  for (std::uint32_t word = place / 64; word < last; ++word, mask = ~std::uint64_t{0}) {
    if (const std::uint64_t bits = words_[word] & mask; bits != 0)
      return std::min(end, word * 64 + static_cast<std::uint32_t>(std::countr_zero(bits)));
  }
  return end;
}

std::uint32_t PlaceSet::next_before_gap(std::uint32_t place, std::uint32_t end) const {
  std::uint32_t empty_words = 0;
  for (std::uint32_t word = place / 64 + 1; word < end / 64; ++word) {
    empty_words = word < words_.size() && words_[word] != 0 ? 0 : empty_words + 1;
    if (empty_words == 4) return previous(word * 64).value_or(place);
  }
  return end;
}

std::optional<std::uint32_t> PlaceSet::previous(std::uint32_t place) const {
  std::uint64_t mask = (std::uint64_t{1} << place % 64) - 1;
  for (std::uint32_t word = place / 64 + 1; word-- != 0; mask = ~std::uint64_t{0}) {
    if (const std::uint64_t bits = word < words_.size() ? words_[word] & mask : 0; bits != 0)
      return word * 64 + 63 - static_cast<std::uint32_t>(std::countl_zero(bits));
  }
  return std::nullopt;
}

std::size_t DrawListState::Hash::operator()(const AnyMaterial& material) const {
  return std::hash<const MaterialVersion*>()(version_of(material));
}

std::size_t DrawListState::Hash::operator()(const detail::ListedPipeline& pipeline) const {
  return hash_of_words({pipeline.handle});
}

std::size_t DrawListState::Hash::operator()(const detail::ListedGeometry& geometry) const {
  std::size_t hash = 0;
  for (const auto& [slot, value, reference] : geometry)
    hash = hash_of_words({hash, value[0], value[1]});
  return hash;
}

bool DrawListState::SameVersion::operator()(const AnyMaterial& first,
                                            const AnyMaterial& second) const {
  return version_of(first) == version_of(second);
}

Result<std::shared_ptr<DrawListState>> DrawListState::create(
    const std::shared_ptr<const FamilyLayout>& layout, const std::shared_ptr<TableState>& rows,
    Order order, const std::shared_ptr<ResourceStore>& store) {
  if (auto own = check_owner(layout, store->backend()); !own) return own.error();
  if (auto target = rows->target_in(*layout); !target) return target.error();
  return std::make_shared<DrawListState>(layout->family, rows, order, store);
}

DrawListState::DrawListState(std::shared_ptr<Family> family, std::shared_ptr<TableState> rows,
                             Order order, const std::shared_ptr<ResourceStore>& store)
    : table(std::move(rows)),
      draws(table_of<ListedDraw>(text("draws of ", table->rows.name()), store)),
      links(table_of<DrawLink>(text("links of ", table->rows.name()), store)),
      family_(std::move(family)),
      store_(store),
      most_rows_(std::min(draws->format().buffer_rows, table->backend().limits.storage.max_range /
                                                           std::uint32_t{sizeof(DrawLink)})),
      entries_(store->next_id(), draws->rows.name(), sizeof(Entry), most_rows_) {
  if (order == Order::any) groups_.emplace(false);
}

DrawListState::~DrawListState() {
  for (std::uint32_t place = 0; place < entries_.extent(); ++place) {
    if (entries_.exists(place)) table->rows.unpin(entry(place).row.index);
  }
}

DrawListState::Entry DrawListState::entry(std::uint32_t place) const {
  std::array<std::byte, sizeof(Entry)> bytes;
  std::memcpy(bytes.data(), entries_.value(place), bytes.size());
  return std::bit_cast<Entry>(bytes);
}

std::string DrawListState::label() const {
  return text("the draw list of table '", table->rows.name(), "'");
}

Result<void> DrawListState::check_readable_by_shaders() const {
  if (!is_order_free()) return {};
  return fail(ErrorCode::unsupported, label(),
              " is of Order::any, so it has no command at each place for a shader to pick, and one "
              "indirect call can't change pipelines or buffers; make an ordered list for each");
}

Result<void> DrawListState::check(RowHandle row, const AnyMaterial& material) const {
  if (!is_usable_in(*family_, material)) return refusal_of(material);
  return table->rows.check(row);
}

Result<void> DrawListState::check(const detail::ListedPipeline& pipeline) const {
  const char* fault = nullptr;
  if (!pipeline.layout) {
    fault = "no program, or one that was moved from";
  } else if (pipeline.handle == 0) {
    fault = "a null pipeline";
  } else if (pipeline.layout->family != family_) {
    fault = "a program of another family than its own";
  } else if (pipeline.plan->use.computes) {
    fault = "a compute program";
  } else if (pipeline.plan->use.traces) {
    fault = "a ray tracing program";
  }
  if (fault == nullptr) return {};
  return fail(ErrorCode::invalid_argument, label(), " was given ", fault);
}

// A draw without a pipeline and buffers would get those of whichever group came before it.
Result<void> DrawListState::check(const OwnState* own, const Mesh& mesh) const {
  if (own != nullptr && !is_order_free()) {
    return fail(ErrorCode::invalid_argument, label(),
                " keeps its order; make it with Order::any to give its draws pipelines");
  }
  if (entries_.size() != 0 && has_pipelines() != (own != nullptr)) {
    return fail(ErrorCode::invalid_argument, "the draws in ", label(), " have ",
                has_pipelines() ? "their own" : "the recorder's",
                " pipelines and geometry, and so must any further draw");
  }
  if (own == nullptr) return {};
  if (auto suits = check(own->pipeline); !suits) return suits;
  return check_buffers(own->geometry, mesh.source == Mesh::Source::indices);
}

inline std::uint32_t DrawListState::index_of(const AnyMaterial& material) {
  if (!material) return 0;
  const std::uint32_t index = materials_.add(material);
  if (index == compiled_materials_.size()) compiled_materials_.emplace_back();
  return index;
}

inline void DrawListState::attach(std::uint32_t place, const Entry& added) {
  table->rows.pin(added.row.index);
  draws->expect_rows();  // A shader may have the list bound.
  forget_if_unused(materials_.assign(place, added.material));
}

/// Without `own`, it takes away what the place had.
void DrawListState::give(std::uint32_t place, const OwnState* own) {
  pipelines_.forget_if_unused(
      pipelines_.assign(place, own != nullptr ? pipelines_.add(own->pipeline) : no_id));
  geometries_.forget_if_unused(
      geometries_.assign(place, own != nullptr ? geometries_.add(own->geometry) : no_id));
}

inline void DrawListState::forget_if_unused(std::uint32_t material) {
  if (!materials_.forget_if_unused(material)) return;
  alike_.erase({std::exchange(compiled_materials_[material], {}).bindings_hash, material});
}

Result<RowHandle> DrawListState::insert(const OwnState* own, const Mesh& mesh, RowHandle row,
                                        const AnyMaterial& material) {
  if (auto suits = check(row, material); !suits) return suits.error();
  if (own != nullptr || has_pipelines()) {
    if (auto suits = check(own, mesh); !suits) return suits.error();
  }
  const Entry added{mesh, row, index_of(material)};
  auto place = entries_.insert(&added);
  if (!place) {
    forget_if_unused(added.material);
    return place;
  }
  attach(place->index, added);
  if (own != nullptr) give(place->index, own);
  return place;
}

void DrawListState::change(RowHandle draw, const Entry& changed) {
  table->rows.unpin(entry(draw.index).row.index);
  std::memcpy(entries_.edit(draw.index), &changed, sizeof changed);
  attach(draw.index, changed);
}

Result<void> DrawListState::set(RowHandle draw, const OwnState* own, const Mesh& mesh,
                                RowHandle row, const AnyMaterial& material) {
  if (auto exists = entries_.check(draw); !exists) return exists;
  if (auto suits = check(row, material); !suits) return suits;
  if (own != nullptr) {
    if (auto suits = check(own, mesh); !suits) return suits;
    give(draw.index, own);
  } else if (has_pipelines() && mesh.source == Mesh::Source::indices) {
    if (auto suits = check_buffers(geometry(geometries_.number_at(draw.index)), true); !suits)
      return suits;
  }
  change(draw, {mesh, row, index_of(material)});
  return {};
}

Result<void> DrawListState::erase(RowHandle draw) {
  if (auto exists = entries_.check(draw); !exists) return exists;
  table->rows.unpin(entry(draw.index).row.index);
  draws->expect_rows();
  forget_if_unused(materials_.assign(draw.index, no_id));
  if (has_pipelines()) give(draw.index, nullptr);
  return entries_.erase(draw);
}

Result<std::uint32_t> DrawListState::replace(const AnyMaterial& before, const AnyMaterial& after) {
  if (!is_usable_in(*family_, after)) return refusal_of(after);
  return materials_.for_each_place(before, [&](std::uint32_t place) {
    const Entry old = entry(place);
    change(entries_.handle_of(place), {old.mesh, old.row, index_of(after)});
  });
}

Result<std::uint32_t> DrawListState::replace(const detail::ListedPipeline& before,
                                             const detail::ListedPipeline& after) {
  if (auto suits = check(after); !suits) return suits.error();
  return pipelines_.for_each_place(before, [&](std::uint32_t place) {
    pipelines_.forget_if_unused(pipelines_.assign(place, pipelines_.add(after)));
    entries_.changed.add(place);
  });
}

Result<std::uint32_t> DrawListState::replace(const detail::ListedGeometry& before,
                                             const detail::ListedGeometry& after) {
  if (auto suits = check_buffers(after, has_indices(before)); !suits) return suits.error();
  return geometries_.for_each_place(before, [&](std::uint32_t place) {
    geometries_.forget_if_unused(geometries_.assign(place, geometries_.add(after)));
    entries_.changed.add(place);
  });
}

/// Returns whether all must be compiled again.
bool DrawListState::follow_newest() {
  const auto newest = family_->newest();
  const std::uint32_t window_rows = newest ? table->window_rows(*newest) : UINT32_MAX;
  if (newest == layout_ && window_rows == window_rows_) return false;
  layout_ = newest ? newest->shared_from_this() : nullptr;
  window_rows_ = window_rows;
  std::ranges::fill(compiled_materials_, CompiledMaterial{});
  alike_.clear();
  if (groups_)
    groups_.emplace(is_linked() || table->backend().traits.multi_draw != MultiDraw::strided);
  for (std::uint32_t place = 0; place < entries_.extent(); ++place) entries_.changed.add(place);
  ++entries_.revision;
  return true;
}

Result<void> DrawListState::compile() {
  const auto held = family_->newest();  // This keeps the materials' conversions meanwhile.
  const bool is_afresh = follow_newest();
  if (groups_) return compile_groups(is_afresh);
  const std::span<const std::uint32_t> changed = entries_.changed.sorted();
  for (const std::uint32_t place : changed) {
    if (auto done = write_place(place); !done) return done;
  }
  // A shader may be given the list while it is empty, and skips an erased draw.
  if (const ListedDraw none{};
      draws->rows.extent() == 0 && !table->backend().traits.binds_empty_arrays)
    draws->rows.put(0, &none);
  std::uint32_t follower = 0;
  for (const std::uint32_t place : changed) {
    find_breaks(place);
    if (follower > place) continue;
    follower = drawn_.next(place + 1, entries_.extent());
    if (follower != entries_.extent() && !entries_.changed.contains(follower))
      find_breaks(follower);
  }
  entries_.changed.clear();
  return {};
}

std::uint32_t DrawListState::instance_of(std::uint32_t place) const {
  return is_linked() ? place : entry(place).row.index % window_rows_;
}

Result<void> DrawListState::convert(std::uint32_t material) {
  if (material == 0 || version(material) != nullptr || !layout_) return {};
  const auto converted = version_of(materials_[material])->as_read_by(*layout_);
  if (!converted) return converted.error();
  compiled_materials_[material].version = *converted;
  return {};
}

DrawLink DrawListState::link_of(const Entry& draw) const {
  const MaterialVersion* material = version(draw.material);
  return {draw.row.index % window_rows_,
          material != nullptr && material->row ? material->index.row : 0};
}

Result<void> DrawListState::write_place(std::uint32_t place) {
  ListedDraw draw{};
  DrawLink link{};
  if (entries_.exists(place)) {
    const Entry listed = entry(place);
    if (auto converted = convert(listed.material); !converted) return converted;
    draw = listed_draw(listed.mesh, instance_of(place), 1, listed.row.index);
    link = link_of(listed);
    if (listed.mesh.source == Mesh::Source::tasks)
      most_groups_.raise_to(WorkgroupLimits::needed_by(listed.mesh));
  }
  drawn_.assign(place, entries_.exists(place));
  draws->rows.put(place, &draw);
  if (is_linked()) links->rows.put(place, &link);
  return {};
}

void DrawListState::find_breaks(std::uint32_t place) {
  const bool exists = drawn_.contains(place);
  const auto previous = exists ? drawn_.previous(place) : std::nullopt;
  bool other_source = false;
  bool other_window = false;
  bool starts_call = exists;
  bool starts_run = true;
  if (previous) {
    const Entry before = entry(*previous);
    const Entry draw = entry(place);
    const MaterialVersion* first = version(before.material);
    const MaterialVersion* second = version(draw.material);
    other_source = before.mesh.source != draw.mesh.source;
    other_window = before.row.index / window_rows_ != draw.row.index / window_rows_;
    starts_call = other_source || other_window ||
                  (first != second && (!first || !second || !first->binds_like(*second)));
    starts_run = starts_call || *previous + 1 != place || before.mesh != draw.mesh ||
                 instance_of(*previous) + 1 != instance_of(place);
  }
  other_sources_.assign(place, other_source);
  other_windows_.assign(place, other_window);
  call_starts_.assign(place, starts_call);
  run_starts_.assign(place, starts_run);
}

Result<void> DrawListState::check_current(const Backend& user) const {
  if (auto usable = table->check_usable_by(user); !usable) return usable;
  if (!entries_.changed.empty() || !draws->check_current() ||
      (is_linked() && !links->check_current()) || (copies_ && !copies_->check_current())) {
    return fail(ErrorCode::upload_pending, label(),
                " changed since it was given to upload(), or never was");
  }
  return table->check_current();
}

void AnyDrawGeometry::put(const detail::ListedBuffer& buffer) {
  const auto at = std::ranges::lower_bound(state_, buffer.slot, {}, &detail::ListedBuffer::slot);
  if (at != state_.end() && at->slot == buffer.slot) {
    *at = buffer;
  } else {
    state_.insert(at, buffer);
  }
}

Result<DrawHandle> DrawList::insert(const Mesh& mesh, RowHandle row, const AnyMaterial& material) {
  return handle_of_draw(state_->insert(nullptr, mesh, row, material));
}

Result<DrawHandle> DrawList::insert(const AnyDrawPipeline& pipeline,
                                    const AnyDrawGeometry& geometry, const Mesh& mesh,
                                    RowHandle row, const AnyMaterial& material) {
  const DrawListState::OwnState own{detail::Access::state(pipeline),
                                    detail::Access::state(geometry)};
  return handle_of_draw(state_->insert(&own, mesh, row, material));
}

Result<void> DrawList::set(DrawHandle draw, const Mesh& mesh, RowHandle row,
                           const AnyMaterial& material) {
  return state_->set(draw.place, nullptr, mesh, row, material);
}

Result<void> DrawList::set(DrawHandle draw, const AnyDrawPipeline& pipeline,
                           const AnyDrawGeometry& geometry, const Mesh& mesh, RowHandle row,
                           const AnyMaterial& material) {
  const DrawListState::OwnState own{detail::Access::state(pipeline),
                                    detail::Access::state(geometry)};
  return state_->set(draw.place, &own, mesh, row, material);
}

Result<void> DrawList::erase(DrawHandle draw) { return state_->erase(draw.place); }

Result<std::uint32_t> DrawList::replace(const AnyMaterial& before, const AnyMaterial& after) {
  return state_->replace(before, after);
}

Result<std::uint32_t> DrawList::replace(const AnyDrawPipeline& before,
                                        const AnyDrawPipeline& after) {
  return state_->replace(detail::Access::state(before), detail::Access::state(after));
}

Result<std::uint32_t> DrawList::replace(const AnyDrawGeometry& before,
                                        const AnyDrawGeometry& after) {
  return state_->replace(detail::Access::state(before), detail::Access::state(after));
}

bool DrawList::contains(DrawHandle draw) const { return state_->entries().contains(draw.place); }
std::uint32_t DrawList::size() const { return state_->entries().size(); }
std::uint32_t DrawList::extent() const { return state_->entries().extent(); }

}  // namespace ferry
