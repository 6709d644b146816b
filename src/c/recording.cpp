// The C API's frames and recorders, on any graphics API.
#include "record/recording.hpp"

#include "c/arguments.hpp"
#include "message.hpp"
#include "resources/access.hpp"

using namespace ferry;
using namespace ferry::c;
using detail::Access;

namespace {

/// Binds what a dispatch or the host's own draw reads. One block's bytes take the inlined path.
template <detail::Call Kind>
bool bind_arguments(FerryRecorder* recorder, const char* call, const Groups* groups,
                    const FerryArgument* arguments, std::size_t count) {
  if (recorder == nullptr) return false;
  if (count == 1 && arguments != nullptr && arguments->block != nullptr &&
      arguments->bytes != nullptr && arguments->table == nullptr && arguments->row.owner == 0) {
    const Bytes value = bytes_of(*arguments->block, arguments->bytes, arguments->size);
    if (arguments->material == nullptr) return recorder->bind_for<Kind>(groups, value);
    return recorder->bind_for<Kind>(groups, arguments->material->material, value);
  }
  return recorder->gather(call, arguments, count) &&
         Access::bind_values(*recorder, groups, recorder->values);
}

}  // namespace

void FerryRecorder::stop(Error error) const {
  if (recording_ != nullptr) recording_->stop(std::move(error));
}

bool FerryRecorder::gather(const char* call, const FerryArgument* arguments, std::size_t count) {
  const auto refuse = [&](Error error) {
    stop(std::move(error));
    return false;
  };
  if (arguments == nullptr && count != 0) return refuse(null_array("arguments", count));
  values.clear();
  blocks.clear();
  rows.clear();
  // The values point into these two.
  blocks.reserve(count);
  rows.reserve(count);
  const auto add = [&](const auto& value) { values.push_back(erase(value)); };
  for (const auto& [block, bytes, size, table, row, material] : std::span(arguments, count)) {
    if (block == nullptr && bytes != nullptr) return refuse(lacks(call, "id for its bytes"));
    if (bytes == nullptr && block != nullptr && size != 0) return refuse(null_array("bytes", size));
    if (table == nullptr && row.owner != 0) return refuse(lacks(call, "table for its row"));
    if (material != nullptr) add(material->material);
    if (block != nullptr) add(blocks.emplace_back(bytes_of(*block, bytes, size)));
    if (table != nullptr) add(rows.emplace_back(table->rows[row_of(row)]));
  }
  return true;
}

void ferry_frame_destroy(FerryFrame* frame) { delete frame; }
void ferry_recorder_destroy(FerryRecorder* recorder) { delete recorder; }

FerryFrame* ferry_frame_begin(const FerryContext* context, int64_t number, int64_t last_finished,
                              FerryError* error) {
  if (context == nullptr) return no_handle(__func__, "context", error);
  std::unique_ptr<FerryFrame> frame(context->begin_frame(number, last_finished));
  const std::optional<Error>& refusal = Access::error(frame->any());
  if (!refusal) return frame.release();
  report(*refusal, error);
  return nullptr;
}

FerryResult ferry_frame_abandon(const FerryFrame* frame, FerryError* error) {
  if (frame == nullptr) return report(lacks(__func__, "frame"), error);
  return report(frame->any().abandon(), error);
}

void ferry_use_layout(FerryRecorder* recorder, const FerryLayout* layout) {
  if (recorder == nullptr) return;
  if (layout == nullptr) return recorder->stop(lacks(__func__, "layout"));
  recorder->use(layout->any());
}

void ferry_set(FerryRecorder* recorder, FerryAddress where, FerryScalar scalar, const void* data,
               size_t count) {
  if (recorder == nullptr) return;
  const auto given =
      with_value(where, scalar, data, count, [&](const Address& member, detail::Value value) {
        Access::set_value(*recorder, member, value);
        return Result<void>();
      });
  if (!given) recorder->stop(given.error());
}

FerryResult ferry_get(FerryRecorder* recorder, FerryAddress where, FerryScalar scalar, void* data,
                      size_t count, FerryError* error) {
  if (recorder == nullptr) return report(lacks(__func__, "recorder"), error);
  if (recorder->recording_ == nullptr)
    return report(Error{ErrorCode::wrong_order, "ferry_get() came after ferry_finish()"}, error);
  return report(with_value(where, scalar, data, count,
                           [&](const Address& member, detail::Value value) {
                             return recorder->recording_->read(member, value);
                           }),
                error);
}

void ferry_set_material(FerryRecorder* recorder, const FerryMaterial* material) {
  if (recorder == nullptr) return;
  material != nullptr ? recorder->set(material->material) : recorder->set(AnyMaterial());
}

void ferry_bind_table(FerryRecorder* recorder, FerryAddress where, const FerryTable* table) {
  if (recorder == nullptr) return;
  if (table == nullptr) return recorder->stop(lacks(__func__, "table"));
  if (is_null(where)) return recorder->stop(lacks(__func__, "path and no id"));
  recorder->bind(address_of(where), table->rows);
}

void ferry_draw_list(FerryRecorder* recorder, const FerryList* list) {
  if (recorder == nullptr) return;
  if (list == nullptr) return recorder->stop(lacks(__func__, "list"));
  recorder->draw(list->list);
}

void ferry_begin_batch(FerryRecorder* recorder, FerryOrder order) {
  if (recorder == nullptr) return;
  if (order > FERRY_ORDER_ANY)
    return recorder->stop(
        fail(ErrorCode::invalid_argument, __func__, "() was given the order ", order));
  recorder->begin_batch(false, order == FERRY_ORDER_ANY ? Order::any : Order::as_given);
}

void ferry_end_batch(FerryRecorder* recorder) {
  if (recorder != nullptr) recorder->end_batch(false);
}

void ferry_flush(FerryRecorder* recorder) {
  if (recorder != nullptr) recorder->flush();
}

void ferry_forget_bindings(FerryRecorder* recorder) {
  if (recorder != nullptr && recorder->recording_ != nullptr)
    recorder->recording_->forget_bindings();
}

void ferry_scissor(FerryRecorder* recorder, uint32_t x, uint32_t y, uint32_t width,
                   uint32_t height) {
  if (recorder != nullptr) recorder->scissor(x, y, width, height);
}

void ferry_viewport(FerryRecorder* recorder, float x, float y, float width, float height,
                    float min_depth, float max_depth) {
  if (recorder != nullptr) recorder->viewport(x, y, width, height, min_depth, max_depth);
}

void ferry_stencil_reference(FerryRecorder* recorder, uint32_t reference) {
  if (recorder != nullptr) recorder->stencil_reference(reference);
}

void ferry_draw_row(FerryRecorder* recorder, FerryMesh mesh, const FerryMaterial* material,
                    const FerryTable* table, FerryRow row) {
  if (recorder == nullptr) return;
  if (table == nullptr) return recorder->stop(lacks(__func__, "table"));
  if (material == nullptr) return recorder->draw(mesh_of(mesh), table->rows[row_of(row)]);
  recorder->draw(mesh_of(mesh), material->material, table->rows[row_of(row)]);
}

void ferry_draw_with(FerryRecorder* recorder, FerryMesh mesh, const FerryArgument* arguments,
                     size_t count) {
  if (recorder != nullptr && recorder->gather(__func__, arguments, count))
    Access::draw_values(*recorder, mesh_of(mesh), recorder->values);
}

void ferry_draw_instances(FerryRecorder* recorder, FerryMesh mesh, uint32_t instances,
                          uint32_t first_instance, const FerryArgument* arguments, size_t count) {
  if (recorder != nullptr && recorder->gather(__func__, arguments, count))
    Access::draw_values(*recorder, mesh_of(mesh).instanced(instances, first_instance),
                        recorder->values);
}

void ferry_dispatch(FerryRecorder* recorder, uint32_t x, uint32_t y, uint32_t z,
                    const FerryArgument* arguments, size_t count) {
  const Groups groups{x, y, z};
  bind_arguments<detail::Call::dispatch>(recorder, __func__, &groups, arguments, count);
}

bool ferry_prepare(FerryRecorder* recorder, const FerryArgument* arguments, size_t count) {
  return bind_arguments<detail::Call::prepare>(recorder, __func__, nullptr, arguments, count);
}

FerryResult ferry_finish(FerryRecorder* recorder, FerryCounts* counts, FerryError* error) {
  const Result<void> finished =
      recorder != nullptr ? recorder->finish() : lacks(__func__, "recorder");
  if (counts != nullptr) {
    const RecordCounts made = recorder != nullptr ? recorder->counts() : RecordCounts{};
    *counts = {made.draws,        made.draw_calls,    made.dispatches, made.draws_skipped,
               made.set_binds,    made.binds_saved,   made.set_writes, made.bytes_used,
               made.bytes_padded, made.bytes_uploaded};
  }
  return report(finished, error);
}

size_t ferry_advice(const FerryRecorder* recorder, char* text, size_t size) {
  const std::string advice = recorder != nullptr ? recorder->counts().advice() : "";
  if (text != nullptr && size != 0) text[advice.copy(text, size - 1)] = '\0';
  return advice.size();
}
