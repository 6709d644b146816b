// Adopts the host's WGPUDevice. ferry writes to its queue, and never waits. It submits no
// commands: only the begin_frame() after an abandon() makes a submit, an empty one, which frees the
// writes so far.
#pragma once

#include <ferry/memory/options.hpp>
#include <ferry/record/context.hpp>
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
  /// May be null. With it, ferry steers around the known faults of its driver, and uses
  /// wgpu-native's multi-draw if the device has that and indirect-first-instance.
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
  /// Is told each program's plan, a line at a time, by the thread that makes the program, and
  /// the error of each recorder that is dropped with one that nobody read.
  std::function<void(std::string_view)> log = {};
  /// If given, these stand in for the environment variable FERRY_ROUTES; see RouteRules.
  std::optional<std::string> route_rules = {};
};

/// What a context holds now, and what it has done since it was made.
struct Statistics {
  std::uint64_t buffers = 0;
  std::uint64_t buffer_bytes = 0;
  /// Calls of wgpuQueueWriteBuffer, and their bytes, but for the few zeros that a new buffer gets.
  std::uint64_t writes = 0;
  std::uint64_t bytes_written = 0;
  /// Of all recorders and uploads that have finished with no error but skipped draws.
  RecordCounts recorded;
};

/// Starts a frame's recorders. AnyFrame has the rest of its contract.
class Frame : public AnyFrame {
 public:
  /// Starts to record into `pass`. A recorder starts with no program and no values, and is cheap.
  [[nodiscard]] Recorder record(WGPURenderPassEncoder pass) const { return {*this, pass}; }
  [[nodiscard]] Recorder record(WGPUComputePassEncoder pass) const { return {*this, pass}; }

  /// Sends the rows of `table` that changed: one write to the queue for each page of them, and
  /// copies in `encoder`, which is outside a pass; many scattered rows take a compute pass instead.
  /// If you then do not submit it, call abandon().
  Result<void> upload(WGPUCommandEncoder encoder, AnyTable& table) const;
  /// The same for the table of `list`, and for its draws that changed.
  Result<void> upload(WGPUCommandEncoder encoder, DrawList& list) const;

 private:
  friend class Context;

  Frame(std::shared_ptr<Runtime> runtime, FrameNumber number, FrameNumber last_finished)
      : AnyFrame(std::move(runtime), number, last_finished) {}
};

/// ferry's state for one device. Every call is safe on any thread, if those of your WebGPU are.
///
/// A shared handle. It, and all that is made from it, may be dropped at any time: WebGPU counts
/// references. WebGPU reports its own errors, such as those in your WGSL, to your callbacks.
/// That goes for a lost device too: ferry does not learn of it, and its calls stay safe and have no
/// effect. Begin no further frame, since wgpu-native then aborts in any submit. Drop the context
/// and all that was made from it, and adopt a new device.
class Context : public AnyContext {
 public:
  /// Fails with invalid_argument on a null device or senseless options.
  static Result<Context> adopt(const DeviceInfo& device, const Options& options = {});

  /// Makes a program from WGSL that uses `blocks` and `resources` without declaring them; see
  /// <ferry/webgpu/program.hpp>. The routes are uniform, dynamic, batch and, where the device and
  /// webgpu.h have immediates, push. The error names the
  /// declaration that WGSL can't express, the route that can't serve, or the limit.
  Result<Program> program(DrawnBy drawn_by, std::string wgsl,
                          const std::vector<BlockDeclaration>& blocks,
                          const std::vector<ResourceDeclaration>& resources = {},
                          const FamilyOptions& options = {}) const;

  /// Makes programs that share their values and materials. Each may read any part of the
  /// blocks and resources, and needs only those. They are returned in the order given. Fails as
  /// program() does.
  Result<std::vector<Program>> family(const std::vector<ProgramCode>& programs,
                                      const std::vector<BlockDeclaration>& blocks,
                                      const std::vector<ResourceDeclaration>& resources = {},
                                      const FamilyOptions& options = {}) const;

  /// Makes a layout whose programs come later, and all have one pipeline layout. Every stage may
  /// read all of it, but a vertex stage nothing that can be written. Fails as program() does.
  Result<Layout> layout(const LayoutInfo& info, const FamilyOptions& options = {}) const;

  /// Adds a program to a layout(), or to that of a program which was added so, at a cost that does
  /// not grow with how many it has. Its WGSL depends only on the layout and on `code`.
  Result<Program> program(const Layout& layout, const ProgramCode& code) const;

  /// Makes `program` again from other WGSL, with the same declarations and options, at any time.
  /// Create a pipeline from the result, as its layout and routes may differ. `program` and its
  /// frames go on working, and an error changes nothing. A program of a layout() stays in it.
  ///
  /// The materials, tables and lists of either serve both. Edits and uploads follow the newest
  /// program that you still hold, so drop one that you will not use, as after WebGPU refused its
  /// WGSL. Without `entry_points`, it takes those that `program` was given.
  ///
  /// Fails as program() does, and with invalid_argument if the program's family has others.
  Result<Program> reload(const Program& program, std::string wgsl,
                         std::vector<std::string> entry_points = {}) const;
  /// The same for the whole family() of `member`. It may gain or lose programs.
  Result<std::vector<Program>> reload_family(const Program& member,
                                             const std::vector<ProgramCode>& programs) const;

  /// Makes a material for all programs of `program`'s family, from any objects and any values:
  /// `context.material(program, {{"albedo", view}, {"smooth_sampler", sampler}}, surface)`.
  /// Fails as Material::bind() and Material::set() do.
  template <class... Values>
  Result<Material> material(const Layout& program, const std::vector<Binding>& objects,
                            const Values&... values) const {
    Material made;
    const std::array<detail::Value, sizeof...(Values)> erased{
        detail::Value{&host_type<Values>, &values}...};
    if (auto done = make_material(program, objects, erased, made); !done) return done.error();
    return made;
  }

  /// Makes an empty table, whose rows are laid out for a block that was declared with T, which they
  /// then fill as arguments of draw(); or for a storage_array<T>(), for Commands::bind(). It serves
  /// any program that lays the rows out alike. Fails with not_found if there is no such
  /// block, with type_mismatch if T does not fill it, and with unsupported unless a row is a
  /// multiple of 4 bytes that fits a buffer.
  template <class T>
  Result<Table<T>> table(const Layout& program, Address block) const {
    return make_table<Table<T>>(program, block, &host_type<T>);
  }

  /// The same without a C++ type. Rows have that of the block, or of the array's elements.
  Result<AnyTable> table(const Layout& program, Address block) const {
    return make_table<AnyTable>(program, block, nullptr);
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

  [[nodiscard]] Statistics statistics() const;

 private:
  explicit Context(std::shared_ptr<Runtime> runtime) : AnyContext(std::move(runtime)) {}

  [[nodiscard]] Result<std::vector<Program>> make_programs(
      const std::vector<ProgramCode>& programs, const std::shared_ptr<Family>& family,
      const std::vector<Binding>& defaults) const;
  Result<void> make_material(const Layout& program, const std::vector<Binding>& objects,
                             std::span<const detail::Value> values, Material& material) const;
  [[nodiscard]] Result<AnyBlockArray> make_block_array(const HostType& type,
                                                       const BlockArrayOptions& options) const;
};

}  // namespace ferry::webgpu
