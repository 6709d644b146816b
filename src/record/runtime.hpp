#pragma once

#include <ferry/plan/route_rules.hpp>
#include <ferry/record/frame.hpp>

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "record/recording.hpp"

namespace ferry {

/// The options that a context of any graphics API takes, checked.
struct RuntimeOptions {
  /// Fails with invalid_argument. Without `rules`, it reads the environment variable FERRY_ROUTES.
  static Result<RuntimeOptions> read(const MemoryOptions& memory,
                                     const std::optional<std::string>& rules,
                                     std::function<void(std::string_view)> log);

  MemoryOptions memory;
  RouteRules rules;
  std::function<void(std::string_view)> log;
};

/// What stands behind a Context: its device, its lasting memory, and its frames. It leases frame
/// contexts to recorders, and rewinds them when their frame has finished, so hosts never number
/// their threads and two recorders can't share by mistake. Safe on any thread.
class Runtime {
 public:
  static std::shared_ptr<Runtime> create(const std::shared_ptr<Backend>& backend,
                                         RuntimeOptions options);
  Runtime(const std::shared_ptr<Backend>& backend, RuntimeOptions options);

  [[nodiscard]] Backend& backend() const { return store_->backend(); }
  [[nodiscard]] const std::shared_ptr<Backend>& shared_backend() const { return backend_; }
  [[nodiscard]] const std::shared_ptr<ResourceStore>& store() const { return store_; }
  [[nodiscard]] const RouteRules& rules() const { return options_.rules; }
  /// Of all recorders that have finished with no error but skipped draws.
  [[nodiscard]] RecordCounts recorded();

  void log(std::string_view line) const;
  /// Logs each block's route.
  void log_routes(std::string_view name, std::span<const BlockRoute> routes) const;
  /// Reports an error that the host was never given, to the log or else to standard error.
  void report_unread(const Error& error) const;

  Result<void> begin_frame(FrameNumber number, FrameNumber last_finished);
  /// Undoes the frame's uploads, newest first, and frees what it used.
  Result<void> abandon(FrameNumber frame);
  /// Says that the host's own commands in `frame` use something of `owner`'s. Fails if the frame is
  /// another context's or could not begin, if it was reported finished, or if the device is lost.
  static Result<void> use_in(const AnyFrame& frame, const Backend& owner);

  /// The caller has the recording, and its frame context, to itself until finish().
  Result<Recording*> lease(FrameNumber frame);
  /// It also fails if the frame was reported finished in the meantime, or the device is lost.
  Result<void> finish(Recording& recording, std::optional<RecordCounts>& counts);

 private:
  struct Lease {
    explicit Lease(Runtime& runtime);

    FrameContext context;
    Recording recording;
    /// The frame that it serves; nothing if it is free.
    std::optional<FrameNumber> frame;
    /// As StoredValue::frame. All leases of one frame have the same.
    std::uint64_t frame_id = 0;
    bool is_leased = false;
  };

  /// These require the lock.
  [[nodiscard]] Tick cutoff() const;
  [[nodiscard]] Result<void> check_unfinished(FrameNumber frame) const;
  void rewind(Lease& lease);

  /// Gives back all that is merely kept for reuse: by `asking`, which may be null, by the frame
  /// contexts that nobody has, and by the store.
  void release_spare(const Lease* asking);

  RuntimeOptions options_;
  std::shared_ptr<Backend> backend_;
  std::shared_ptr<ResourceStore> store_;

  std::mutex mutex_;
  std::list<Lease> leases_;
  std::optional<FrameNumber> newest_;
  Tick tick_ = 0;
  /// It starts from the address, so that two contexts have different ones.
  std::uint64_t last_frame_id_ = std::uint64_t{reinterpret_cast<std::uintptr_t>(this)} << 16;
  RecordCounts recorded_;
};

}  // namespace ferry
