#include "resources/draw_list.hpp"

#include <ferry/layout/describe.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

#include "message.hpp"
#include "resources/access.hpp"

namespace ferry {

FERRY_FIELDS(DrawLink, record, material);
FERRY_FIELDS(ListedDraw, count, instances, first, base, first_instance, row);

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

Result<std::shared_ptr<DrawListState>> DrawListState::create(
    const std::shared_ptr<const FamilyLayout>& layout, const std::shared_ptr<TableState>& rows,
    const std::shared_ptr<ResourceStore>& store) {
  if (auto own = check_owner(layout, store->backend()); !own) return own.error();
  if (auto target = rows->target_in(*layout); !target) return target.error();
  return std::make_shared<DrawListState>(layout->family, rows, store);
}

DrawListState::DrawListState(std::shared_ptr<Family> family, std::shared_ptr<TableState> rows,
                             const std::shared_ptr<ResourceStore>& store)
    : table(std::move(rows)),
      draws(table_of<ListedDraw>(text("draws of ", table->rows.name()), store)),
      links(table_of<DrawLink>(text("links of ", table->rows.name()), store)),
      family_(std::move(family)),
      entries_(store->next_id(), draws->rows.name(), sizeof(Entry),
               std::min(draws->format().buffer_rows, table->backend().limits.storage.max_range /
                                                         std::uint32_t{sizeof(DrawLink)})) {}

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

Result<void> DrawListState::check(RowHandle row, const AnyMaterial& material) const {
  if (material && detail::Access::ref(material).version == nullptr) return unusable_material();
  if (material && version_of(material)->layout->family != family_) {
    return fail(ErrorCode::invalid_argument,
                "the material was made for another family than that of the draw list");
  }
  return table->rows.check(row);
}

std::uint32_t DrawListState::index_of(const AnyMaterial& material) {
  if (!material) return 0;
  std::uint32_t& index = material_indices_[version_of(material)];
  if (index != 0) return index;
  if (free_materials_.empty()) {
    free_materials_.push_back(static_cast<std::uint32_t>(materials_.size()));
    materials_.emplace_back();
  }
  index = free_materials_.back();
  free_materials_.pop_back();
  materials_[index].material = material;
  return index;
}

void DrawListState::attach(std::uint32_t place) {
  const Entry added = entry(place);
  table->rows.pin(added.row.index);
  draws->expect_rows();  // A shader may have the list bound.
  if (place >= chain_.size()) chain_.resize(place + 1);
  const std::uint32_t next = std::exchange(materials_[added.material].first_place, place);
  chain_[place] = {no_id, next};
  if (next != no_id) chain_[next].previous = place;
}

void DrawListState::detach(std::uint32_t place) {
  const Entry removed = entry(place);
  table->rows.unpin(removed.row.index);
  draws->expect_rows();
  const auto [previous, next] = chain_[place];
  (previous != no_id ? chain_[previous].next : materials_[removed.material].first_place) = next;
  if (next != no_id) chain_[next].previous = previous;
}

void DrawListState::forget_if_unused(std::uint32_t material) {
  if (material == 0 || materials_[material].first_place != no_id) return;
  material_indices_.erase(version_of(materials_[material].material));
  materials_[material] = {};
  free_materials_.push_back(material);
}

Result<RowHandle> DrawListState::insert(const Mesh& mesh, RowHandle row,
                                        const AnyMaterial& material) {
  if (auto suits = check(row, material); !suits) return suits.error();
  const Entry added{mesh, row, index_of(material)};
  auto place = entries_.insert(&added);
  if (place) attach(place->index);
  forget_if_unused(added.material);
  return place;
}

Result<void> DrawListState::set(RowHandle draw, const Mesh& mesh, RowHandle row,
                                const AnyMaterial& material) {
  if (auto exists = entries_.check(draw); !exists) return exists;
  if (auto suits = check(row, material); !suits) return suits;
  const std::uint32_t old_material = entry(draw.index).material;
  const Entry changed{mesh, row, index_of(material)};
  detach(draw.index);
  auto done = entries_.set({&draw, 1}, &changed);
  attach(draw.index);
  forget_if_unused(old_material);
  return done;
}

Result<void> DrawListState::erase(RowHandle draw) {
  if (auto exists = entries_.check(draw); !exists) return exists;
  detach(draw.index);
  forget_if_unused(entry(draw.index).material);
  return entries_.erase(draw);
}

Result<std::uint32_t> DrawListState::replace(const AnyMaterial& before, const AnyMaterial& after) {
  if (after && (detail::Access::ref(after).version == nullptr ||
                version_of(after)->layout->family != family_))
    return check({}, after).error();
  std::uint32_t found = 0;
  const auto known = material_indices_.find(version_of(before));
  if (before && known == material_indices_.end()) return found;
  // A draw that keeps its material moves to the chain's start, which is behind us.
  for (std::uint32_t next = materials_[before ? known->second : 0].first_place; next != no_id;) {
    const std::uint32_t place = std::exchange(next, chain_[next].next);
    const Entry old = entry(place);
    if (auto done = set(entries_.handle_of(place), old.mesh, old.row, after); !done)
      return done.error();
    ++found;
  }
  return found;
}

void DrawListState::follow_newest() {
  const auto newest = family_->newest();
  const std::uint32_t window_rows = newest ? table->window_rows(*newest) : UINT32_MAX;
  if (newest == layout_ && window_rows == window_rows_) return;
  layout_ = newest ? newest->shared_from_this() : nullptr;
  window_rows_ = window_rows;
  for (KnownMaterial& known : materials_) known.version = nullptr;
  for (std::uint32_t place = 0; place < entries_.extent(); ++place) entries_.changed.add(place);
  ++entries_.revision;
}

Result<void> DrawListState::compile() {
  const auto held = family_->newest();  // This keeps the materials' conversions meanwhile.
  follow_newest();
  const std::span<const std::uint32_t> changed = entries_.changed.sorted();
  for (const std::uint32_t place : changed) {
    if (auto done = write_place(place); !done) return done;
  }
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

Result<void> DrawListState::write_place(std::uint32_t place) {
  ListedDraw draw{};
  DrawLink link{};
  if (entries_.exists(place)) {
    const auto [mesh, row, material] = entry(place);
    KnownMaterial& known = materials_[material];
    if (known.material && known.version == nullptr && layout_) {
      const auto version = version_of(known.material)->as_read_by(*layout_);
      if (!version) return version.error();
      known.version = *version;
    }
    const std::uint32_t instance = instance_of(place);
    const bool is_indexed = mesh.source == Mesh::Source::indices;
    const auto base = is_indexed ? static_cast<std::uint32_t>(mesh.vertex_offset) : instance;
    draw = {mesh.count, 1, mesh.first, base, instance, row.index};
    link = {row.index % window_rows_,
            known.version != nullptr && known.version->row ? known.version->index.row : 0};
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
      (is_linked() && !links->check_current())) {
    return fail(ErrorCode::upload_pending, "the draw list of table '", table->rows.name(),
                "' changed since it was given to upload(), or never was");
  }
  return table->check_current();
}

Result<DrawHandle> DrawList::insert(const Mesh& mesh, RowHandle row, const AnyMaterial& material) {
  const auto place = state_->insert(mesh, row, material);
  if (!place) return place.error();
  return DrawHandle{*place};
}

Result<void> DrawList::set(DrawHandle draw, const Mesh& mesh, RowHandle row,
                           const AnyMaterial& material) {
  return state_->set(draw.place, mesh, row, material);
}

Result<void> DrawList::erase(DrawHandle draw) { return state_->erase(draw.place); }

Result<std::uint32_t> DrawList::replace(const AnyMaterial& before, const AnyMaterial& after) {
  return state_->replace(before, after);
}

bool DrawList::contains(DrawHandle draw) const { return state_->entries().contains(draw.place); }
std::uint32_t DrawList::size() const { return state_->entries().size(); }
std::uint32_t DrawList::extent() const { return state_->entries().extent(); }

Result<void> GpuDrawListState::check_fits(const Resource& block) const {
  if (block.kind == ResourceKind::storage_block && block.block->members.size() == 2) {
    const ShaderMember& count = block.block->members.front();
    const ShaderMember& draws = block.block->members.back();
    if (same_layout(count.type, {.scalar = Scalar::u32}) && draws.offset == draws_offset &&
        draws.type.kind == ShaderType::Kind::array && draws.type.count == 0 &&
        draws.type.stride == sizeof(ListedDraw) &&
        same_layout(draws.type.element(), list->draws->format().row))
      return {};
  }
  return fail(ErrorCode::type_mismatch, to_string(block),
              " can't take a GpuDrawList, which is a std430 storage block of { uint count; Draw "
              "draws[]; } with struct Draw { uint count, instances, first, base, first_instance, "
              "row; }");
}

bool GpuDrawListState::draws_by_count() const {
  const DeviceTraits& traits = store_->backend().traits;
  return traits.counts_indirect_draws && room() <= traits.most_indirect_draws;
}

Result<Placement> GpuDrawListState::begin_writing(FrameNumber frame, CommandEncoder& encoder) {
  written_in_.reset();
  const std::uint32_t size = draws_offset + room() * std::uint32_t{sizeof(ListedDraw)};
  if (const std::uint32_t range = store_->backend().limits.storage.max_range; size > range) {
    return fail(ErrorCode::limit_exceeded, "a GpuDrawList of ", room(), " places takes ", size,
                " bytes, and the device's range is ", range);
  }
  if (!buffer_ || buffer_->page.size < size) {
    auto larger = store_->create_page(std::bit_ceil(size), PageUse::device,
                                      text("chosen ", list->entries().name()));
    if (!larger) return within(larger.error(), "a GpuDrawList");
    buffer_ = *std::move(larger);
  }
  buffer_->use_in(frame);
  encoder.barrier(CommandEncoder::Work::any, CommandEncoder::Work::transfers);
  encoder.fill_with_zeros(buffer_->page, draws_by_count() ? draws_offset : size);
  encoder.barrier(CommandEncoder::Work::transfers, CommandEncoder::Work::any);
  return Placement{&buffer_->page, 0, size};
}

void GpuDrawListState::end_writing(CommandEncoder& encoder) {
  encoder.barrier(CommandEncoder::Work::dispatches, CommandEncoder::Work::any);
  written_in_ = epoch();
}

Result<void> GpuDrawListState::check_written() const {
  if (written_in_ == epoch()) return {};
  return fail(ErrorCode::upload_pending, "the GpuDrawList of table '", list->table->rows.name(),
              "' was not given to dispatch_into()",
              written_in_ ? " since its list changed or a frame was abandoned" : "");
}

IndirectDraws GpuDrawListState::commands(FrameNumber frame, Mesh::Source source) const {
  buffer_->use_in(frame);
  return {source, &buffer_->page,     draws_offset,
          room(), sizeof(ListedDraw), draws_by_count() ? std::optional(0U) : std::nullopt};
}

}  // namespace ferry
