// Adopts the host's WGPUDevice. ferry writes to its queue, and never submits and never waits.
#pragma once

#include <ferry/memory/options.hpp>
#include <ferry/webgpu/block_array.hpp>
#include <ferry/webgpu/recorder.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::webgpu {

struct DeviceInfo {
  WGPUDevice device = nullptr;
  /// May be null. With it, ferry steers around the known faults of its driver.
  WGPUAdapter adapter = nullptr;
  /// Say false for a device in compatibility mode whose maxStorageBuffersInVertexStage is 0, unless
  /// your webgpu.h has WGPUCompatibilityModeLimits, through which ferry then asks. Without such
  /// buffers, the batch route reads uniform arrays, a chunk at a time.
  bool vertex_storage_buffers = true;
  /// The maxStorageBuffersInFragmentStage of such a device, again unless ferry can ask. Where
  /// `vertex_storage_buffers` is false, it defaults to compatibility mode's 4.
  std::optional<std::uint32_t> fragment_storage_buffers = {};
};

struct Options {
  /// Each page is also held on the CPU, which the budget does not count. Pages are never larger
  /// than the device allows.
  MemoryOptions memory = {};
  /// Is told each program's plan, a line at a time, by the thread that makes the program.
  std::function<void(std::string_view)> log = {};
  /// If given, these stand in for the environment variable FERRY_ROUTES; see RouteRules.
  std::optional<std::string> route_rules = {};
};

/// What a context holds now, and what it has done since it was made.
struct Statistics {
  std::uint64_t buffers = 0;
  std::uint64_t buffer_bytes = 0;
  /// Calls of wgpuQueueWriteBuffer, and their bytes.
  std::uint64_t writes = 0;
  std::uint64_t bytes_written = 0;
  /// Of all recorders and uploads that have finished without an error.
  RecordCounts recorded;
};

/// One frame's right to memory. Cheap to copy, and safe to share between threads.
/// If the frame could not begin, all its calls return the reason.
class Frame {
 public:
  /// Starts to record into `pass`. A recorder starts with no program and no values, and is cheap.
  [[nodiscard]] Recorder record(WGPURenderPassEncoder pass) const;
  [[nodiscard]] Recorder record(WGPUComputePassEncoder pass) const;

  /// Sends the rows of `table` that changed: one write to the queue for each page of them, and
  /// copies in `encoder`, which is outside a pass. If you then do not submit it, call abandon().
  Result<void> upload(WGPUCommandEncoder encoder, AnyTable& table) const;

  /// Says that nothing recorded for this frame will be submitted. Its memory is reused at once, and
  /// the rows that it uploaded are due again. Fails with wrong_order, and does nothing, unless it
  /// is the newest frame and all its recorders have finished.
  Result<void> abandon() const;

 private:
  friend class Context;
  Frame(std::shared_ptr<Runtime> runtime, FrameNumber number, Result<void> begun)
      : runtime_(std::move(runtime)), number_(number), begun_(std::move(begun)) {}

  /// `encoder` is only checked for null.
  [[nodiscard]] Result<Recording*> lease(const void* encoder) const;

  std::shared_ptr<Runtime> runtime_;
  FrameNumber number_;
  Result<void> begun_;
};

/// ferry's state for one device. Every call is safe on any thread, if those of your WebGPU are.
///
/// A shared handle. It, and all that is made from it, may be dropped at any time: WebGPU counts
/// references. WebGPU reports its own errors, such as those in your WGSL, to your callbacks.
/// That goes for a lost device too: ferry does not learn of it, and its calls stay safe and have no
/// effect. Drop the context and all that was made from it, and adopt a new device.
class Context {
 public:
  /// Fails with invalid_argument on a null device or senseless options.
  static Result<Context> adopt(const DeviceInfo& device, const Options& options = {});

  /// Makes a program from WGSL that uses `blocks` and `resources` without declaring them; see
  /// <ferry/webgpu/program.hpp>. The routes are uniform, dynamic and batch. The error names the
  /// declaration that WGSL can't express, the route that can't serve, or the limit.
  Result<Program> program(DrawnBy drawn_by, std::string wgsl,
                          const std::vector<BlockDeclaration>& blocks,
                          const std::vector<ResourceDeclaration>& resources = {},
                          const FamilyOptions& options = {}) const;

  /// Makes programs that share their routes, values and materials. Each may read any part of the
  /// blocks and resources, and needs only those. They are returned in the order given. Fails as
  /// program() does.
  Result<std::vector<Program>> family(const std::vector<ProgramCode>& programs,
                                      const std::vector<BlockDeclaration>& blocks,
                                      const std::vector<ResourceDeclaration>& resources = {},
                                      const FamilyOptions& options = {}) const;

  /// Makes a material for all programs of `program`'s family, from any objects and any values:
  /// `context.material(program, {{"albedo", view}, {"smooth_sampler", sampler}}, surface)`.
  /// Fails as Material::bind() and Material::set() do.
  template <class... Values>
  Result<Material> material(const Program& program, const std::vector<Binding>& objects,
                            const Values&... values) const {
    return make_material(program, objects, {detail::keep(values)...});
  }

  /// Makes an empty table, whose rows are laid out for a block that was declared with T, which they
  /// then fill as arguments of draw(); or for a storage_array<T>(), for Commands::bind(). It serves
  /// any program that lays the rows out alike. Fails with not_found if there is no such
  /// block, with type_mismatch if T does not fill it, and with unsupported unless a row is a
  /// multiple of 4 bytes that fits a buffer.
  template <class T>
  Result<Table<T>> table(const Program& program, Address block) const {
    auto made = make_table(program, block, host_type<T>);
    if (!made) return made.error();
    return Table<T>(*std::move(made));
  }

  /// Fails with invalid_argument on a count of 0, and with limit_exceeded if one block is past the
  /// device's uniform binding size. Blocks past its largest buffer go into further ones.
  template <class T>
  Result<BlockArray<T>> block_array(const BlockArrayOptions& options) const {
    auto made = make_block_array(host_type<T>, options);
    if (!made) return made.error();
    return BlockArray<T>(*std::move(made));
  }

  /// Begins frame `number`, and says that all that was recorded for frames up to and including
  /// `last_submitted` has been submitted or abandoned; usually that is `number - 1`. The GPU need
  /// not have run them, as the queue orders later writes behind them; ferry calls them finished.
  /// The frame holds an error, and nothing changes, unless `number` is greater than
  /// `last_submitted` (invalid_argument) and not less than that of the previous call (wrong_order).
  [[nodiscard]] Frame begin_frame(FrameNumber number, FrameNumber last_submitted) const;

  /// The created device's limits, as the planner sees them.
  [[nodiscard]] const Limits& limits() const;
  [[nodiscard]] Statistics statistics() const;

 private:
  explicit Context(std::shared_ptr<Runtime> runtime) : runtime_(std::move(runtime)) {}

  [[nodiscard]] Result<Material> make_material(
      const Program& program, const std::vector<Binding>& objects,
      std::initializer_list<detail::KeptValue> values) const;
  [[nodiscard]] Result<AnyTable> make_table(const Program& program, const Address& block,
                                            const HostType& type) const;
  [[nodiscard]] Result<AnyBlockArray> make_block_array(const HostType& type,
                                                       const BlockArrayOptions& options) const;

  std::shared_ptr<Runtime> runtime_;
};

}  // namespace ferry::webgpu
