#include "record/runtime.hpp"

#include <ferry/record/context.hpp>
#include <ferry/record/recorder.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "message.hpp"
#include "resources/access.hpp"

namespace ferry {

Result<RuntimeOptions> RuntimeOptions::read(const MemoryOptions& memory,
                                            const std::optional<std::string>& rules,
                                            std::function<void(std::string_view)> log) {
  // One descriptor spans a page of records, and every device allows this much.
  constexpr std::uint32_t largest = Limits{}.storage.max_range;
  if (memory.first_page_bytes == 0 || memory.first_page_bytes > memory.largest_page_bytes ||
      memory.largest_page_bytes > largest) {
    return fail(ErrorCode::invalid_argument, "pages of ", memory.first_page_bytes, " to ",
                memory.largest_page_bytes, " bytes are not a range within 1 to ", largest);
  }
  if (memory.budget_bytes < memory.first_page_bytes) {
    return fail(ErrorCode::invalid_argument, "a budget of ", memory.budget_bytes,
                " bytes has no room for a first page of ", memory.first_page_bytes);
  }
  const char* variable = std::getenv("FERRY_ROUTES");
  auto parsed = RouteRules::parse(rules.value_or(variable != nullptr ? variable : ""));
  if (!parsed) return within(parsed.error(), rules ? "Options::route_rules" : "FERRY_ROUTES");
  return RuntimeOptions{memory, *std::move(parsed), std::move(log)};
}

Runtime::Lease::Lease(Runtime& runtime)
    : context(*runtime.backend_, runtime.options_.memory,
              [this, &runtime] { runtime.release_spare(this); }),
      recording(*runtime.backend_, context) {}

std::shared_ptr<Runtime> Runtime::create(const std::shared_ptr<Backend>& backend,
                                         RuntimeOptions options) {
  MemoryOptions& memory = options.memory;
  memory.largest_page_bytes = std::min(memory.largest_page_bytes, backend->traits.largest_page);
  memory.first_page_bytes = std::min(memory.first_page_bytes, memory.largest_page_bytes);
  auto runtime = std::make_shared<Runtime>(backend, std::move(options));
  // Materials keep the store alive, and may outlive the runtime.
  runtime->store_->on_shortage([weak = std::weak_ptr(runtime)] {
    if (const auto alive = weak.lock()) alive->release_spare(nullptr);
  });
  return runtime;
}

Runtime::Runtime(const std::shared_ptr<Backend>& backend, RuntimeOptions options)
    : options_(std::move(options)),
      backend_(backend),
      store_(std::make_shared<ResourceStore>(backend, options_.memory)) {}

RecordCounts Runtime::recorded() {
  const std::lock_guard lock(mutex_);
  return recorded_;
}

void Runtime::log(std::string_view line) const {
  if (options_.log) options_.log(line);
}

void Runtime::log_routes(std::string_view name, std::span<const BlockRoute> routes) const {
  for (const BlockRoute& block : routes) log(text(name, ": ", to_string(block)));
}

void Runtime::report_unread(const Error& error) const {
  const std::string line = text("a recorder or stream was dropped with an error that nobody read: ",
                                to_string(error.code), ": ", error.message);
  if (options_.log) return log(line);
  static_cast<void>(std::fputs(text("ferry: ", line, "\n").c_str(), stderr));
}

Tick Runtime::cutoff() const { return tick_ - std::min<Tick>(tick_, options_.memory.idle_frames); }

Result<void> Runtime::check_unfinished(FrameNumber frame) const {
  const FrameNumber finished = store_->deletions().finished();
  if (frame > finished) return {};
  return fail(ErrorCode::wrong_order, "frame ", frame, " is still being recorded, but frame ",
              finished, " was reported finished");
}

void Runtime::rewind(Lease& lease) {
  lease.context.rewind(tick_, cutoff());
  lease.frame.reset();
}

Result<void> Runtime::begin_frame(FrameNumber number, FrameNumber last_finished) {
  if (number <= last_finished) {
    return fail(ErrorCode::invalid_argument, "frame ", number, " can't begin with frame ",
                last_finished, " finished; while none has, report any number below the first");
  }
  const std::lock_guard lock(mutex_);
  if (newest_ && number < *newest_) {
    return fail(ErrorCode::wrong_order, "frame ", number, " can't begin after frame ", *newest_,
                "; number frames with a count that never goes back, not with an image's index");
  }
  if (std::exchange(newest_, number) != number) ++tick_;
  const FrameNumber finished = std::max(store_->deletions().finished(), last_finished);
  for (Lease& lease : leases_) {
    if (lease.is_leased) continue;
    if (lease.frame && *lease.frame <= finished) rewind(lease);
    lease.context.trim(cutoff());
  }
  leases_.remove_if(
      [](const Lease& lease) { return !lease.is_leased && lease.context.holds_nothing(); });
  store_->advance(tick_);
  store_->deletions().begin_frame(number, finished);
  store_->trim(cutoff());
  return {};
}

Result<void> Runtime::abandon(FrameNumber frame) {
  const std::lock_guard lock(mutex_);
  if (auto open = check_unfinished(frame); !open) return open;
  if (frame != newest_) {
    return fail(ErrorCode::wrong_order, "frame ", frame, " can't be abandoned once frame ",
                *newest_, " has begun");
  }
  std::vector<const FrameContext::Upload*> uploads;
  for (const Lease& lease : leases_) {
    if (lease.frame != frame) continue;
    if (lease.is_leased) {
      return fail(ErrorCode::wrong_order, "frame ", frame,
                  " can't be abandoned while one of its recorders or streams is open");
    }
    for (const auto& upload : lease.context.uploads) uploads.push_back(&upload);
  }
  std::ranges::sort(uploads, std::greater(),
                    [](const auto* upload) { return upload->undo.sequence; });
  for (const auto* upload : uploads) upload->table->undo(upload->undo);
  for (Lease& lease : leases_) {
    if (lease.frame == frame) rewind(lease);
  }
  store_->deletions().abandon(frame);
  return {};
}

Result<void> Runtime::use_in(const AnyFrame& frame, const Backend& owner) {
  if (const auto& error = detail::Access::error(frame)) return *error;
  Runtime& runtime = *detail::Access::runtime(frame);
  if (&owner != runtime.backend_.get())
    return fail(ErrorCode::invalid_argument, "the frame is another context's");
  if (auto present = owner.check_present(); !present) return present;
  const FrameNumber number = detail::Access::number(frame);
  const std::lock_guard lock(runtime.mutex_);
  if (auto open = runtime.check_unfinished(number); !open) return open;
  runtime.store_->deletions().open(number);
  runtime.store_->deletions().close(number);
  return {};
}

Result<Recording*> Runtime::lease(FrameNumber frame) {
  // This is far more than any swap chain or streaming scheme needs. It bounds frames that use no
  // memory, which the budget does not see.
  constexpr std::size_t most_leases = 16384;
  if (auto present = backend_->check_present(); !present) return present.error();
  const std::lock_guard lock(mutex_);
  if (auto open = check_unfinished(frame); !open) return open.error();
  // It takes the first that will do, so that those which a spike added go idle.
  auto lease = std::ranges::find_if(
      leases_, [&](const Lease& other) { return !other.is_leased && other.frame == frame; });
  if (lease == leases_.end())
    lease = std::ranges::find_if(leases_, [](const Lease& other) { return !other.frame; });
  if (lease == leases_.end()) {
    if (leases_.size() == most_leases) {
      return fail(ErrorCode::over_budget, most_leases,
                  " frames and recorders are unfinished; report finished frames to begin_frame()");
    }
    lease = leases_.emplace(lease, *this);
  }
  if (!lease->frame) {
    const auto other = std::ranges::find(leases_, std::optional(frame), &Lease::frame);
    lease->frame_id = other != leases_.end() ? other->frame_id : ++last_frame_id_;
  }
  lease->frame = frame;
  lease->is_leased = true;
  store_->deletions().open(frame);
  lease->recording.begin(frame, lease->frame_id);
  return &lease->recording;
}

Result<void> Runtime::finish(Recording& recording, std::optional<RecordCounts>& counts) {
  auto finished = recording.finish();
  counts = recording.counts();
  const std::lock_guard lock(mutex_);
  Lease& lease = *std::ranges::find_if(
      leases_, [&](const Lease& other) { return &other.recording == &recording; });
  const FrameNumber frame = *lease.frame;
  lease.is_leased = false;
  if (!lease.context.in_use()) lease.frame.reset();
  store_->deletions().close(frame);
  if (recording.has_error()) return finished;
  // These two put all of its draws in doubt, and so come before one that was skipped.
  if (auto open = check_unfinished(frame); !open) return open;
  if (auto present = backend_->check_present(); !present) return present;
  recorded_ += recording.counts();
  return finished;
}

void Runtime::release_spare(const Lease* asking) {
  const std::lock_guard lock(mutex_);
  for (Lease& lease : leases_) {
    if (!lease.is_leased || &lease == asking) lease.context.trim(tick_ + 1);
  }
  store_->trim(tick_ + 1);
}

const Limits& AnyContext::limits() const { return runtime_->backend().limits; }

Result<void> AnyContext::fill_table(const AnyLayout& program, const Address& block,
                                    const HostType* type, AnyRows& table) const {
  auto state = TableState::create(detail::Access::layout(program), block, type, runtime_->store());
  if (!state) return state.error();
  detail::Access::state(table) = *std::move(state);
  return {};
}

Result<DrawList> AnyContext::draw_list(const AnyLayout& program, const AnyRows& table,
                                       Order order) const {
  using detail::Access;
  auto state = DrawListState::create(Access::layout(program), Access::state(table), order,
                                     runtime_->store());
  if (!state) return state.error();
  return Access::make<DrawList>(*std::move(state));
}

Result<GpuDrawList> AnyContext::gpu_draw_list(const DrawList& list) const {
  auto state = GpuDrawListState::create(detail::Access::state(list), runtime_->store());
  if (!state) return state.error();
  return detail::Access::make<GpuDrawList>(*std::move(state));
}

AnyFrame::AnyFrame(std::shared_ptr<Runtime> runtime, FrameNumber number, FrameNumber last_finished)
    : runtime_(std::move(runtime)), number_(number) {
  if (auto begun = runtime_->begin_frame(number, last_finished); !begun) error_ = begun.error();
}

Result<void> AnyFrame::abandon() const {
  auto abandoned = error_ ? *error_ : runtime_->abandon(number_);
  if (abandoned) runtime_->backend().note_abandoned();
  return abandoned;
}

Result<detail::StoredValue> AnyFrame::store_values(const AnyLayout& layout, detail::Value first,
                                                   std::size_t count) const {
  detail::FrameLease lease(*this, std::nullopt);
  detail::StoredValue stored;
  if (Recording* recording = lease.recording()) {
    recording->use(detail::Access::layout(layout));
    stored = recording->store(first, count);
  }
  if (const auto finished = lease.finish(); !finished) return finished.error();
  return stored;
}

namespace detail {

FrameLease::FrameLease(const AnyFrame& frame, const std::optional<Error>& refusal)
    : runtime_(Access::runtime(frame)),
      failure_to_start_(refusal ? refusal : Access::error(frame)) {
  if (failure_to_start_) return;
  const auto leased = runtime_->lease(Access::number(frame));
  if (leased) {
    recording_ = *leased;
  } else {
    failure_to_start_ = leased.error();
  }
}

FrameLease& FrameLease::operator=(FrameLease&& other) noexcept {
  if (this == &other) return *this;
  drop();
  runtime_ = std::move(other.runtime_);
  recording_ = std::exchange(other.recording_, nullptr);
  failure_to_start_ = std::exchange(other.failure_to_start_, std::nullopt);
  is_error_read_ = other.is_error_read_;
  finished_counts_ = other.finished_counts_;
  return *this;
}

void FrameLease::drop() {
  if (!runtime_) return;
  const std::shared_ptr<Runtime> runtime = runtime_;
  const bool was_read = is_error_read_;
  if (recording_ != nullptr && recording_->in_scope()) {
    // The batch still records into it, so it finishes when that ends.
    recording_->after_batch = [runtime, was_read, recording = recording_] {
      std::optional<RecordCounts> counts;
      const auto finished = runtime->finish(*recording, counts);
      if (!finished && !was_read) runtime->report_unread(finished.error());
    };
    return;
  }
  if (const auto counts = finish(); !counts && !was_read) runtime->report_unread(counts.error());
}

Error FrameLease::closed() const {
  is_error_read_ = true;
  return failure_to_start_.value_or(
      Error{ErrorCode::wrong_order, "the recorder or stream has finished"});
}

Result<std::string> FrameLease::dump(const Address& block) const {
  return recording_ != nullptr ? recording_->dump(block) : closed();
}

Result<void> FrameLease::read(const Address& where, const Value& value) const {
  return recording_ != nullptr ? recording_->read(where, value) : closed();
}

RecordCounts FrameLease::counts() const {
  return recording_ != nullptr ? recording_->counts() : finished_counts_.value_or(RecordCounts{});
}

void FrameLease::forget_bindings() const {
  if (recording_ != nullptr) recording_->forget_bindings();
}

Result<RecordCounts> FrameLease::finish() {
  if (recording_ != nullptr && recording_->in_scope()) {
    const Error error{ErrorCode::wrong_order, "finish() was called inside batch()"};
    is_error_read_ = is_error_read_ || !recording_->has_error();
    recording_->stop(error);
    return error;
  }
  const std::shared_ptr<Runtime> runtime = std::move(runtime_);
  if (recording_ == nullptr) return closed();
  const auto finished = runtime->finish(*std::exchange(recording_, nullptr), finished_counts_);
  if (!finished) return finished.error();
  return *finished_counts_;
}

}  // namespace detail
}  // namespace ferry
