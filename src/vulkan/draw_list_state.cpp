#include "vulkan/draw_list_state.hpp"

#include <ferry/layout/describe.hpp>
#include <ferry/layout/packing.hpp>

#include "message.hpp"
#include "vulkan/lineage.hpp"

namespace ferry {

FERRY_FIELDS(DrawLink, record, material);

namespace vk {

FERRY_FIELDS(ListedDraw, count, instances, first, base, first_instance, row);

namespace {

template <class Row>
std::shared_ptr<TableState> table_of(std::string name, const std::shared_ptr<LastingStore>& store) {
  const ShaderType row = *lay_out(host_type<Row>, Packing::std430);
  return std::make_shared<TableState>(
      TableFormat{&host_type<Row>, row, *CopyPlan::match(host_type<Row>, row), sizeof(Row)},
      std::move(name), store);
}

ListedDraw listed(const Mesh& mesh, std::uint32_t instance, std::uint32_t row) {
  const bool indexed = mesh.source == Mesh::Source::indices;
  const auto base = indexed ? static_cast<std::uint32_t>(mesh.vertex_offset) : instance;
  return {mesh.count, 1, mesh.first, base, instance, row};
}

}  // namespace

DrawListState::DrawListState(const Family& family, std::shared_ptr<TableState> rows,
                             const std::shared_ptr<LastingStore>& store)
    : table(std::move(rows)),
      draws(table_of<ListedDraw>(text("draws of ", table->rows.name()), store)),
      links(table_of<DrawLink>(text("links of ", table->rows.name()), store)),
      lineage_(family.lineage),
      entries_(
          store->next_id(), draws->rows.name(), sizeof(Entry),
          std::min(max_page_bytes / std::uint32_t{sizeof(ListedDraw)},
                   table->device().limits.storage.max_range / std::uint32_t{sizeof(DrawLink)})) {}

DrawListState::~DrawListState() {
  for (std::uint32_t place = 0; place < entries_.extent(); ++place) {
    if (entries_.exists(place)) table->rows.unpin(entry(place).row.index);
  }
}

Result<void> DrawListState::check(const Material& material) const {
  if (!material || MaterialVersion::of(material)->family->lineage == lineage_) return {};
  return fail(ErrorCode::invalid_argument,
              "the material was made for another family than that of the draw list");
}

Result<DrawListState::Entry> DrawListState::hold(const Mesh& mesh, RowHandle row,
                                                 const Material& material) {
  if (auto exists = table->rows.check(row); !exists) return exists.error();
  if (auto suits = check(material); !suits) return suits.error();
  table->rows.pin(row.index);
  // For a shader that has the list bound.
  draws->expect_rows();
  if (!material) return Entry{mesh, row, 0};

  std::uint32_t& index = material_indices_[MaterialVersion::of(material).get()];
  if (index == 0) {
    if (free_materials_.empty()) {
      free_materials_.push_back(static_cast<std::uint32_t>(materials_.size()));
      materials_.emplace_back();
    }
    index = free_materials_.back();
    free_materials_.pop_back();
    materials_[index].material = material;
  }
  ++materials_[index].uses;
  return Entry{mesh, row, index};
}

void DrawListState::release(const Entry& entry) {
  table->rows.unpin(entry.row.index);
  draws->expect_rows();
  if (entry.material == 0 || --materials_[entry.material].uses != 0) return;
  material_indices_.erase(MaterialVersion::of(material(entry.material)).get());
  materials_[entry.material] = {};
  free_materials_.push_back(entry.material);
}

Result<RowHandle> DrawListState::insert(const Mesh& mesh, RowHandle row, const Material& material) {
  const auto held = hold(mesh, row, material);
  if (!held) return held.error();
  auto place = entries_.insert(&*held);
  if (!place) release(*held);
  return place;
}

Result<void> DrawListState::set(RowHandle draw, const Mesh& mesh, RowHandle row,
                                const Material& material) {
  if (auto exists = entries_.check(draw); !exists) return exists;
  const auto held = hold(mesh, row, material);
  if (!held) return held.error();
  release(entry(draw.index));
  return entries_.set(draw, *held);
}

Result<void> DrawListState::erase(RowHandle draw) {
  if (auto exists = entries_.check(draw); !exists) return exists;
  release(entry(draw.index));
  return entries_.erase(draw);
}

Result<std::uint32_t> DrawListState::replace(const Material& before, const Material& after) {
  if (auto suits = check(after); !suits) return suits.error();
  std::uint32_t found = 0;
  const auto known = material_indices_.find(MaterialVersion::of(before).get());
  if (before && known == material_indices_.end()) return found;
  const std::uint32_t replaced = before ? known->second : 0;
  for (std::uint32_t place = 0; place < entries_.extent(); ++place) {
    if (!entries_.exists(place)) continue;
    const Entry old = entry(place);
    if (old.material != replaced) continue;
    const auto done = set(entries_.handle_of(place), old.mesh, old.row, after);
    if (!done) return done.error();
    ++found;
  }
  return found;
}

void DrawListState::follow(const std::shared_ptr<const Family>& newest) {
  if (newest.get() == family_.get()) return;
  family_ = newest ? newest->shared_from_this() : nullptr;
  for (KnownMaterial& known : materials_) known.version = nullptr;
  for (std::uint32_t place = 0; place < entries_.extent(); ++place) entries_.changed.add(place);
  ++entries_.revision;
}

Result<void> DrawListState::compile() {
  const auto newest = lineage_->newest();
  follow(newest);
  const std::span<const std::uint32_t> changed = entries_.changed.sorted();
  for (const std::uint32_t place : changed) {
    if (auto done = compile(place); !done) return done;
  }
  const Device& device = table->device();
  pieces_.update(changed, entries_.extent(), device.merges_meshes(),
                 [this](std::uint32_t place) { return describe(place); });
  entries_.changed.clear();
  return {};
}

Result<void> DrawListState::compile(std::uint32_t place) {
  ListedDraw draw{};
  DrawLink link{};
  if (entries_.exists(place)) {
    const auto [mesh, row, material] = entry(place);
    KnownMaterial& known = materials_[material];
    if (known.material && known.version == nullptr && family_) {
      const auto version = MaterialVersion::of(known.material)->as_read_by(*family_);
      if (!version) return version.error();
      known.version = *version;
      known.version->mark_drawn();
    }
    draw = listed(mesh, is_linked() ? place : row.index, row.index);
    link = {row.index, known.version != nullptr ? known.version->shortcut.row_index : 0};
  }
  draws->rows.put(place, &draw);
  if (is_linked()) links->rows.put(place, &link);
  return {};
}

std::optional<DrawPieces::Draw> DrawListState::describe(std::uint32_t place) const {
  if (!entries_.exists(place)) return std::nullopt;
  const auto [mesh, row, material] = entry(place);
  return DrawPieces::Draw{mesh, is_linked() ? place : row.index, materials_[material].version};
}

Result<void> DrawListState::check_current(const Device& user) const {
  if (auto usable = table->check_usable_by(user); !usable) return usable;
  if (!entries_.changed.empty() || !draws->check_current() ||
      (is_linked() && !links->check_current())) {
    return fail(ErrorCode::upload_pending, "the draw list of table '", table->rows.name(),
                "' changed since it was given to upload(), or never was");
  }
  return table->check_current();
}

std::optional<std::string_view> DrawListState::obstacle(const Family& family,
                                                        const Family::Member& program) const {
  const auto block = family.schema.find_block(*table->format().host, Schema::Use::draw_argument);
  if (!block || !program.reads(*block) || !family.deliveries[*block].in_record() ||
      !table->serves_in_place(family, *block))
    return "the program does not read the table's rows in place, on the batch route";
  if (is_linked() != (family.table != nullptr))
    return "it was last uploaded for shaders that differ from these in having a material table";
  return std::nullopt;
}

bool DrawListState::is_compiled_for(const Family& family, const Family::Member& program) const {
  return (&family == family_.get() || material_count() == 0) &&
         !(program.reads_table && pieces_.lacks_rows());
}

}  // namespace vk
}  // namespace ferry
