// Records draws, and the data that they read, on any graphics API.
#pragma once

#include <ferry/counts.hpp>
#include <ferry/error.hpp>
#include <ferry/record/commands.hpp>
#include <ferry/record/frame.hpp>

#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace ferry {

namespace detail {

/// One recorder's or stream's hold on a frame's memory.
class FrameLease {
 public:
  /// With a `refusal`, or if the frame can't be recorded, it holds only the error.
  FrameLease(const AnyFrame& frame, const std::optional<Error>& refusal);
  FrameLease(FrameLease&& other) noexcept { *this = std::move(other); }
  FrameLease& operator=(FrameLease&& other) noexcept;
  ~FrameLease() { drop(); }

  /// Null once it has finished, or if it could not start; closed() then says which.
  [[nodiscard]] Recording* recording() const { return recording_; }
  [[nodiscard]] Error closed() const;
  [[nodiscard]] Result<std::string> dump(const Address& block) const;
  [[nodiscard]] Result<void> read(const Address& where, const Value& value) const;
  [[nodiscard]] RecordCounts counts() const;
  void forget_bindings() const;
  Result<RecordCounts> finish();

 private:
  /// Finishes, and reports an error that nobody was given.
  void drop();

  std::shared_ptr<Runtime> runtime_;
  Recording* recording_ = nullptr;
  std::optional<Error> failure_to_start_;
  mutable bool is_error_read_ = false;
  std::optional<RecordCounts> finished_counts_;
};

}  // namespace detail

/// Defers draws so that they can merge. Made by Recorder::batch().
template <class Commands>
class BasicBatch : public Commands {
  template <class>
  friend class BasicRecorder;

  BasicBatch(Recording* recording, Order order) {
    this->attach(recording);
    this->begin_batch(true, order);
  }
  ~BasicBatch() { this->end_batch(true); }
};

/// Records into one command buffer or pass, on one thread at a time. Made by Frame::record().
///
/// Outside batch(), each draw is recorded at once, so your own commands can go between them. Any
/// number of recorders can be open at once, on any threads.
///
/// One that is dropped or assigned to finishes first. If it then has an error that finish() never
/// returned, it reports that once, to Options::log or else to standard error.
template <class Commands>
class BasicRecorder : public Commands {
 public:
  BasicRecorder(BasicRecorder&& other) noexcept : lease_(std::move(other.lease_)) {
    this->attach(lease_.recording());
    other.attach(nullptr);
  }
  BasicRecorder& operator=(BasicRecorder&& other) noexcept {
    lease_ = std::move(other.lease_);
    other.attach(nullptr);
    this->attach(lease_.recording());
    return *this;
  }
  ~BasicRecorder() = default;

  /// Calls `body(batch)`, and records its draws before it returns. Where a block is on the batch
  /// route, a run of draws of one mesh becomes an instanced draw, and on Vulkan runs of different
  /// meshes become one indirect draw. A change of anything that is not on the batch route, or among
  /// the bindless textures of a material that is, ends such a run. Inside `body`, the recorder's
  /// own calls act as the batch's do.
  template <class Body>
  void batch(Body&& body) {
    batch(Order::as_given, std::forward<Body>(body));
  }

  /// The same, in the order given or in any. With Order::any, the draws are grouped in linear time,
  /// and so merge as if you had sorted them. The result depends only on the calls, and the draws of
  /// one group keep their order. None moves across flush(), prepare(), a dispatch or a batch
  /// within, or across the first call that gives a buffer or a dynamic state which earlier draws
  /// took from before the batch.
  template <class Body>
  void batch(Order order, Body&& body) {
    BasicBatch<Commands> scope(this->recording_, order);
    std::forward<Body>(body)(scope);
  }

  /// The same as batch(), for the recorder's own calls between these two. They may nest. finish()
  /// ends those that are still open, and an end without a beginning is wrong_order.
  void begin_batch(Order order = Order::as_given) { Commands::begin_batch(false, order); }
  void end_batch() { Commands::end_batch(false); }

  /// Dispatches a compute program, taking `values` as draw() does. On Vulkan, call it outside a
  /// render pass; the barriers around it are yours to record.
  template <class... Values>
  FERRY_DETAIL_INLINE void dispatch(const Groups& groups, const Values&... values) {
    this->template bind_for<detail::Call::dispatch>(&groups, detail::canonical(values)...);
  }

  /// As dispatch(), for a shader that writes the draws of `list` and their count into the storage
  /// block `block`. The count starts at 0. On Vulkan, barriers order it with all else on its queue.
  template <class... Values>
  void dispatch_into(GpuDrawList& list, Address block, const Groups& groups,
                     const Values&... values) {
    this->dispatch_values(
        list, block, groups,
        std::array<detail::Value, sizeof...(Values)>{this->erase(detail::canonical(values))...});
  }

  /// For a program that is DrawnBy::host: binds all that its next draws or dispatches read, taking
  /// `values` as draw() does. Record your draws if it returns true; if not, finish() says why.
  template <class... Values>
  [[nodiscard]] FERRY_DETAIL_INLINE bool prepare(const Values&... values) {
    return this->template bind_for<detail::Call::prepare>(nullptr, detail::canonical(values)...);
  }

  /// The value that set() gave a block, directly or in a material, as the shader will read it.
  /// An error here is returned, and does not stop the recorder.
  [[nodiscard]] Result<std::string> dump(Address block) const { return lease_.dump(block); }

  /// These two give one member of such a value, as a Material's calls do. Errors are returned too.
  template <class T>
  Result<void> read(const Address& where, T&& value) const {
    const auto& target = detail::writable(value);
    return lease_.read(where, {&host_type<std::remove_cvref_t<decltype(target)>>, &target});
  }
  template <class T>
  [[nodiscard]] Result<T> get(const Address& where) const {
    T value{};
    if (auto done = read(where, value); !done) return done.error();
    return value;
  }

  /// Says that you bound descriptor sets or bind groups, pushed constants, or executed secondary
  /// command buffers or bundles since ferry's last draw, so that it binds its own again. Values and
  /// resources stay given. If you bound a pipeline too, call use() again.
  void forget_bindings() { lease_.forget_bindings(); }

  /// Makes the data visible to the GPU, and returns the first error. Call it before you submit; a
  /// WebGPU pass may have ended by then. After an error the commands are valid, and hold every
  /// upload and draw that was not skipped, up to where the recorder stopped; but after
  /// driver_failure the data of those draws may not have reached the GPU. The recorder ignores all
  /// later calls.
  Result<RecordCounts> finish() {
    auto counts = lease_.finish();
    this->attach(lease_.recording());
    return counts;
  }

  /// What was recorded, even if finish() returned an error. It is complete only from then on.
  [[nodiscard]] RecordCounts counts() const { return lease_.counts(); }

 protected:
  BasicRecorder(const AnyFrame& frame, const std::optional<Error>& refusal)
      : lease_(frame, refusal) {
    this->attach(lease_.recording());
  }

 private:
  detail::FrameLease lease_;
};

}  // namespace ferry
