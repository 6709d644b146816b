#include "resources/table.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "align.hpp"
#include "message.hpp"

namespace ferry {

using Work = CommandEncoder::Work;

Result<std::shared_ptr<TableState>> TableState::create(
    const std::shared_ptr<const FamilyLayout>& layout, const Address& block, const HostType* given,
    std::shared_ptr<ResourceStore> store) {
  if (auto own = check_owner(layout, store->backend()); !own) return own.error();
  auto asked = TableSource::make(layout->schema, block, given);
  if (!asked) return asked.error();
  auto source = std::make_shared<const TableSource>(*std::move(asked));
  const HostType& type = *source->type;
  auto format = TableFormat::make(*layout, layout->backend.traits, *source);
  if (!format) return format.error();
  layout->family->add_table(source);

  const Schema& schema = layout->schema;
  const std::uint32_t resource = schema.resource_id(block);
  auto table = std::make_shared<TableState>(type.size, *std::move(format),
                                            display_name(block, schema.resources()[resource]),
                                            std::move(store));
  table->source_ = std::move(source);
  table->family_ = layout->family;
  table->source_generation_ = layout->generation;
  table->is_for_a_block_ = schema.block_of(resource).has_value();
  table->shares_its_type_ = schema.block_id(type, Schema::Use::set) == no_id;
  table->uploaded_.fit = table->fit_in(*layout, table->uploaded_.fit.format);
  return table;
}

TableState::TableState(std::uint32_t value_size, TableFormat format, std::string name,
                       std::shared_ptr<ResourceStore> store)
    : rows(store->next_id(), std::move(name), value_size, max_page_bytes / format.stride),
      store_(std::move(store)),
      uploaded_{{.format = std::make_shared<const TableFormat>(std::move(format))}} {}

TableState::Fit TableState::fit_in(const FamilyLayout& layout,
                                   std::shared_ptr<const TableFormat> format) const {
  Fit fit{layout.generation, std::move(format), layout.schema.resource_id(source_->block.view())};
  const std::uint32_t block =
      is_for_a_block_ ? block_at(layout.schema, fit.resource)
                      : layout.schema.block_id(*source_->type, Schema::Use::draw_argument);
  if (block != no_id) fit.target = {block, fit.format->serves_in_place(layout, block)};
  return fit;
}

std::uint32_t TableState::block_at(const Schema& schema, std::uint32_t resource) const {
  if (!source_->follows_shaders || resource == no_id) return schema.block_id(resource, type());
  return schema.block_of(resource).value_or(no_id);
}

// Shaders that lack the table's block leave its rows as they are.
TableState::Fit TableState::wanted() const {
  const Fit& present = uploaded_.fit;
  const auto newest = family_ ? family_->newest() : nullptr;
  if (!newest || newest->generation == present.generation) return present;
  auto format = TableFormat::make(*newest, backend().traits, *source_);
  if (!format) return {newest->generation, present.format};
  if (format->is_like(*present.format)) return fit_in(*newest, present.format);
  return fit_in(*newest, std::make_shared<const TableFormat>(*std::move(format)));
}

Result<void> TableState::check_current() const {
  if (!has_unsent_rows()) return {};
  return fail(ErrorCode::upload_pending, "table '", rows.name(), "' ",
              uploaded_.buffer ? "changed since it was" : "was never", " given to upload()");
}

Result<void> TableState::check_usable_by(const Backend& user) const {
  if (&user == &backend()) return {};
  return fail(ErrorCode::invalid_argument, "table '", rows.name(), "' belongs to another context");
}

Result<void> TableState::check_fits(const FamilyLayout& layout, std::uint32_t resource) const {
  if (is_home(layout) && resource == uploaded_.fit.resource) return {};
  const Resource& array = layout.schema.resources()[resource];
  auto fits = format().check_fits(array, rows.name());
  if (fits) return fits;
  if (!wanted().format->check_fits(array, rows.name()))
    return uploaded_.fit.generation <= 1 ? fits : within(fits.error(), "after a reload");
  return fail(ErrorCode::upload_pending, "a reload moved the rows of table '", rows.name(),
              "' since it was given to upload()");
}

Result<TableState::Target> TableState::target_in(const FamilyLayout& layout) const {
  if (is_home(layout) && uploaded_.fit.target.block != no_id) return uploaded_.fit.target;
  if (auto usable = check_usable_by(layout.backend); !usable) return usable.error();
  const Schema& schema = layout.schema;
  const HostType& type = *source_->type;
  Result<std::uint32_t> block = layout.family == family_
                                    ? block_at(schema, schema.resource_id(source_->block.view()))
                                    : schema.block_id(schema.resource_id(rows.name()), type);
  const Address name = layout.family == family_ ? source_->block.view() : Address(rows.name());
  if (!is_for_a_block_) {
    block = schema.find_block(type, Schema::Use::draw_argument);
  } else if (*block == no_id) {
    block = shares_its_type_ ? schema.find_block(name, type)
                             : schema.find_block(type, Schema::Use::set);
  }
  if (!block) return within(block.error(), "table '", rows.name(), "'");
  return Target{*block, format().serves_in_place(layout, *block)};
}

std::uint32_t TableState::window_rows(const ProgramLayout& layout) const {
  if (layout.window_records != 0) return layout.window_records;
  const BufferLimits& storage = backend().limits.storage;
  const std::uint32_t stride = format().stride;
  if (storage.max_range / stride >= format().buffer_rows) return format().buffer_rows;
  // Each window must start at an aligned offset.
  const std::uint32_t step = storage.alignment / std::gcd(stride, storage.alignment);
  return std::max(storage.max_range / stride / step * step, 1U);
}

TableState::Window TableState::window_of(std::uint32_t row, std::uint32_t most_rows,
                                         FrameNumber frame) const {
  const std::uint32_t stride = format().stride;
  const LastingPage& buffer = *uploaded_.at(row / format().buffer_rows);
  buffer.use_in(frame);
  const std::uint32_t in_buffer = row % format().buffer_rows;
  const std::uint32_t start = in_buffer - in_buffer % most_rows;
  const std::uint32_t count = std::min(most_rows, buffer.page.size / stride - start);
  const std::uint32_t first = row - (in_buffer - start);
  return {{&buffer.page, start * stride, count * stride}, first, first + count};
}

Result<Placement> TableState::all_rows(FrameNumber frame) const {
  if (auto current = check_current(); !current) return current.error();
  if (!uploaded_.buffer) {
    return fail(ErrorCode::missing_value, "table '", rows.name(),
                "' has never had a row, and WebGPU can't bind an empty array");
  }
  const std::uint32_t size = uploaded_.extent * format().stride;
  if (!uploaded_.further.empty()) {
    return fail(ErrorCode::limit_exceeded, "table '", rows.name(), "' has ", size,
                " bytes, and one binding can span ", backend().limits.storage.max_range);
  }
  uploaded_.buffer->use_in(frame);
  return Placement{&uploaded_.buffer->page, 0, size};
}

Result<std::shared_ptr<const LastingPage>> TableState::create_buffer(std::uint32_t count,
                                                                     std::uint32_t most,
                                                                     std::uint32_t stride) {
  constexpr std::uint32_t first_capacity = 64;
  // A table doubles, but takes only a quarter of what it would leave of the budget as room to grow.
  const std::uint64_t left = backend().budget_left() / stride;
  const std::uint64_t affordable = count + (left - std::min<std::uint64_t>(left, count)) / 4;
  const auto roomy = static_cast<std::uint32_t>(
      std::min<std::uint64_t>({std::bit_ceil(std::max(count, first_capacity)), most,
                               std::max<std::uint64_t>(affordable, 1)}));
  return store_->create_page(roomy * stride, PageUse::device, text("table ", rows.name()), true);
}

Result<void> TableState::make_room(Uploaded& next, const PageAllocator& pages) {
  const TableFormat& format = *next.fit.format;
  if (std::uint64_t{next.extent} * format.stride > max_page_bytes) {
    return fail(ErrorCode::limit_exceeded, next.extent, " rows of ", format.stride,
                " bytes exceed the limit of ", max_page_bytes);
  }
  next.further.resize((std::max(next.extent, 1U) - 1) / format.buffer_rows);
  for (std::uint32_t i = 0; i <= next.further.size(); ++i) {
    auto& buffer = i == 0 ? next.buffer : next.further[i - 1];
    const std::uint32_t count = std::min(next.extent - i * format.buffer_rows, format.buffer_rows);
    if (buffer && buffer->page.size >= count * format.stride) continue;
    auto larger =
        pages.with_retry([&] { return create_buffer(count, format.buffer_rows, format.stride); });
    if (!larger) return larger.error();
    buffer = *std::move(larger);
  }
  return {};
}

Result<std::optional<TableState::Undo>> TableState::upload(FrameNumber frame,
                                                           UploadContext& context,
                                                           std::uint64_t& bytes_sent) {
  const auto named = [&](const Error& error) { return within(error, "table '", rows.name(), "'"); };
  Fit fit = wanted();
  const bool moves = fit.format != uploaded_.fit.format;
  if (!moves && !has_unsent_rows()) {
    uploaded_.fit = std::move(fit);
    return std::optional<Undo>();
  }
  Uploaded next = moves ? Uploaded{} : uploaded_;
  next.fit = std::move(fit);
  next.extent = rows.extent();
  const TableFormat& format = *next.fit.format;
  const bool stays = !moves && next.buffer && next.further.empty() &&
                     next.buffer->page.size >= std::uint64_t{next.extent} * format.stride;
  if (copies_ && (!stays || written_on_gpu)) copies_->clear();
  if (auto made = make_room(next, context.pages); !made) return named(made.error());

  const bool is_mapped = next.buffer->page.is_coherent && next.further.empty();
  const bool is_idle =
      stays ? next.buffer->last_use() <= store_->deletions().finished() : uploaded_.extent == 0;
  std::optional<std::size_t> written;
  if (stays && is_mapped && !is_idle && !written_on_gpu) {
    if (!copies_) store_->watch(copies_ = std::make_shared<TableCopies>());
    written = copies_->take_turn(next.buffer, rows, format, *store_);
    turns_ += written ? 1U : 0U;
  }
  std::optional<Undo> undo;
  if (written) {
    bytes_sent += *written;
  } else if ((is_mapped && is_idle) || next.extent == 0 || (stays && rows.changed.empty())) {
    if (auto done = write_directly(next.buffer->page, format); !done) return done.error();
    bytes_sent += rows.changed.all().size() * format.stride;
  } else {
    const auto staged = stage(next, moves, context);
    if (!staged) return named(staged.error());
    if (auto recorded = record_copies(next, context); !recorded) return named(recorded.error());
    bytes_sent += *staged;
    for (const Uploaded* each : {&uploaded_, &next}) {
      if (each->buffer) each->buffer->use_in(frame);
      for (const auto& buffer : each->further) buffer->use_in(frame);
    }
    const std::span<const std::uint32_t> changed = rows.changed.all();
    undo = {store_->next_id(), &context.sent_rows, context.sent_rows.size(),
            changed.size(),    uploaded_,          turns_};
    context.sent_rows.insert(context.sent_rows.end(), changed.begin(), changed.end());
  }
  if (copies_ && !written) copies_->miss(rows, format);
  uploaded_ = std::move(next);
  rows.changed.clear();
  expects_rows_ = false;
  ++rows.revision;
  return undo;
}

Result<void> TableState::write_directly(const Page& page, const TableFormat& format) {
  const std::span<const std::uint32_t> changed = rows.changed.sorted();
  if (changed.empty()) return {};
  for (const std::uint32_t row : changed)
    format.pack(page.bytes + std::size_t{row} * format.stride, rows, row);
  const auto flushed = store_->backend().publish(page, changed.front() * format.stride,
                                                 (changed.back() + 1) * format.stride);
  return flushed ? Result<void>() : flushed.error();
}

/// Packs the changed rows, or `all`, into the frame's memory. Returns how many bytes that was.
Result<std::uint64_t> TableState::stage(const Uploaded& next, bool all, UploadContext& context) {
  const TableFormat& format = *next.fit.format;
  const DeviceTraits& traits = backend().traits;
  const std::uint32_t stride = format.stride;
  std::vector<Span>& runs = context.runs;
  runs.clear();
  if (all) runs.push_back({0, rows.extent()});
  const auto changed = all ? std::span<const std::uint32_t>() : rows.changed.sorted();
  for (const std::uint32_t row : changed) {
    if (runs.empty() || runs.back().end != row) runs.push_back({row, row});
    ++runs.back().end;
  }
  const bool scatters = runs.size() >= traits.copies_worth_a_scatter && next.further.empty() &&
                        stride < traits.bytes_worth_a_copy &&
                        next.buffer->page.size <= backend().limits.storage.max_range;
  // The rows between two changes can go along, unless the GPU's may be the newer.
  if (const std::uint32_t gap = traits.bytes_worth_a_copy / stride;
      gap != 0 && !written_on_gpu && !scatters)
    coalesce(runs, gap, SIZE_MAX);

  context.copies.clear();
  context.scatters.clear();
  auto bytes = scatters ? stage_scattered(format, changed, context) : stage_runs(format, context);
  if (!bytes) return bytes;
  // If this failed only when the recorder ends, the table would keep the garbage that was copied.
  if (auto sent = context.staging.publish(); !sent) return sent.error();
  return bytes;
}

Result<std::uint64_t> TableState::stage_scattered(const TableFormat& format,
                                                  std::span<const std::uint32_t> changed,
                                                  UploadContext& context) const {
  const std::uint32_t row_bytes = format.stride + std::uint32_t{sizeof(std::uint32_t)};
  const std::uint32_t piece_bytes = std::min(
      {context.piece_bytes, ScatteredRows::most_bytes, backend().limits.storage.max_range});
  const std::size_t most = std::max(
      (piece_bytes - std::min<std::uint32_t>(piece_bytes, sizeof(ScatteredRows))) / row_bytes, 1U);
  for (std::size_t done = 0; done < changed.size(); done += most) {
    const std::span<const std::uint32_t> part =
        changed.subspan(done, std::min(most, changed.size() - done));
    const ScatteredRows head{static_cast<std::uint32_t>(part.size()), format.stride / 4};
    const auto staged = context.staging.allocate(
        std::uint32_t{sizeof head} + head.count * row_bytes, backend().traits.buffer_alignment);
    if (!staged) return staged.error();
    std::memcpy(staged->bytes(), &head, sizeof head);
    std::memcpy(staged->bytes() + sizeof head, part.data(), part.size_bytes());
    std::byte* to = staged->bytes() + sizeof head + part.size_bytes();
    for (const std::uint32_t row : part)
      format.pack(std::exchange(to, to + format.stride), rows, row);
    context.scatters.push_back(*staged);
  }
  return std::uint64_t{changed.size()} * format.stride;
}

Result<std::uint64_t> TableState::stage_runs(const TableFormat& format,
                                             UploadContext& context) const {
  const std::uint32_t stride = format.stride;
  std::uint64_t bytes = 0;
  for (auto [first, end] : context.runs) {
    for (std::uint32_t count = 0; first < end; first += count) {
      const std::uint32_t in_buffer = first % format.buffer_rows;
      count = std::min({end - first, format.buffer_rows - in_buffer,
                        std::max(context.piece_bytes / stride, 1U)});
      const auto staged = context.staging.allocate(count * stride, 4);
      if (!staged) return staged.error();
      for (std::uint32_t i = 0; i < count; ++i)
        format.pack(staged->bytes() + std::size_t{i} * stride, rows, first + i);
      context.copies.push_back({staged->page,
                                first / format.buffer_rows,
                                {staged->offset, std::uint64_t{in_buffer} * stride, staged->size}});
      bytes += staged->size;
    }
  }
  return bytes;
}

Result<void> TableState::record_copies(const Uploaded& next, UploadContext& context) const {
  CommandEncoder& encoder = context.encoder;
  const TableFormat& format = *next.fit.format;
  const bool moves = next.fit.format != uploaded_.fit.format;
  encoder.barrier(Work::any, Work::transfers);
  // Only the last buffer can have grown.
  const auto last = static_cast<std::uint32_t>(uploaded_.further.size());
  if (!moves && uploaded_.extent != 0 && uploaded_.at(last) != next.at(last)) {
    const CopyRegion all{
        0, 0, std::uint64_t{uploaded_.extent - last * format.buffer_rows} * format.stride};
    encoder.copy(uploaded_.at(last)->page, next.at(last)->page, {&all, 1});
    encoder.barrier(Work::transfers, Work::transfers);
  }
  for (auto copy = context.copies.begin(); copy != context.copies.end();) {
    const auto first = copy;
    context.regions.clear();
    for (;
         copy != context.copies.end() && copy->from == first->from && copy->buffer == first->buffer;
         ++copy)
      context.regions.push_back(copy->region);
    encoder.copy(*first->from, next.at(first->buffer)->page, context.regions);
  }
  for (const Placement& scattered : context.scatters) {
    if (auto done = encoder.scatter(scattered, next.buffer->page); !done) return done;
  }
  if (moves && written_on_gpu) record_moves(next, context);
  encoder.barrier(Work::transfers, Work::any);
  return {};
}

// The GPU's rows may be newer than the CPU's, so each member that both layouts have is copied over.
// A table that a shader can write whole is in one buffer.
void TableState::record_moves(const Uploaded& next, UploadContext& context) const {
  constexpr std::size_t regions_per_command = 4096;
  const TableFormat& format = *next.fit.format;
  std::vector<CopyRegion>& regions = context.regions;
  context.encoder.barrier(Work::transfers, Work::transfers);
  const std::vector<CopyPlan::Move> moves = this->format().copy.moves_to(format.copy);
  const std::uint32_t end =
      std::min({uploaded_.extent, this->format().buffer_rows, format.buffer_rows});
  regions.clear();
  for (std::uint32_t row = 0; row < end; ++row) {
    for (const auto& [from, to, size] : moves) {
      // Where a copy must be of whole words, only the stride differs between two layouts.
      const std::uint32_t lead = from % backend().traits.size_multiple;
      if (!rows.changed.contains(row))
        regions.push_back({row * this->format().stride + from - lead,
                           row * format.stride + to - lead,
                           align_up(lead + size, backend().traits.size_multiple)});
    }
    if (regions.empty() || (regions.size() < regions_per_command && row + 1 != end)) continue;
    context.encoder.copy(uploaded_.buffer->page, next.buffer->page, regions);
    regions.clear();
  }
}

void TableState::undo(const Undo& upload) {
  for (const std::uint32_t row : std::span(*upload.log).subspan(upload.first_row, upload.row_count))
    rows.changed.add(row);
  // The buffer that comes back lacks what later uploads wrote into others.
  for (std::uint32_t row = 0; turns_ != upload.turns && row < rows.extent(); ++row)
    rows.changed.add(row);
  if (copies_) copies_->clear();
  uploaded_ = upload.before;
  if (source_) match_source();
  ++rows.revision;
}

Result<RowHandle> AnyRows::insert_row(const void* value) { return state_->rows.insert(value); }

Result<void> AnyRows::set_rows(std::span<const RowHandle> handles, const void* values,
                               std::size_t count) {
  if (handles.size() == count) return state_->rows.set(handles, values);
  return fail(ErrorCode::invalid_argument, "table '", state_->rows.name(), "' was given ",
              handles.size(), " handles and ", count, " values");
}

Result<void> AnyRows::read_row(RowHandle handle, void* value) const {
  const RowStore& rows = state_->rows;
  if (auto exists = rows.check(handle); !exists) return exists;
  std::memcpy(value, rows.value(handle.index), rows.value_size());
  return {};
}

Result<void> AnyRows::erase(RowHandle handle) { return state_->rows.erase(handle); }
bool AnyRows::contains(RowHandle handle) const { return state_->rows.contains(handle); }
std::uint32_t AnyRows::size() const { return state_->rows.size(); }
std::uint32_t AnyRows::extent() const { return state_->rows.extent(); }
std::uint32_t AnyRows::stride() const { return state_->format().stride; }
bool AnyRows::pending() const { return state_->pending(); }

}  // namespace ferry
