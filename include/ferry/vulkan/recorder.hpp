// Records draws, and the data that they read, into the host's command buffer.
#pragma once

#include <ferry/detail/draws.hpp>
#include <ferry/error.hpp>
#include <ferry/mesh.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/vulkan/draw_list.hpp>
#include <ferry/vulkan/material.hpp>
#include <ferry/vulkan/program.hpp>
#include <ferry/vulkan/resources.hpp>
#include <ferry/vulkan/statistics.hpp>
#include <ferry/vulkan/table.hpp>

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace ferry::vk {

class Recording;
class Runtime;

/// The calls that a Recorder and a Batch share.
///
/// None of them returns an error. The first one is kept for Recorder::finish(), and nothing is
/// recorded after it: a draw reads the values given for it, or does not happen.
/// Values are copied before a call returns. The errors are:
/// - not_found, ambiguous: an Address or a value's type singles out no block or resource;
/// - type_mismatch: a value or an object is not of the kind that its block or resource takes;
/// - missing_value: a draw reads something that was never given;
/// - stale_handle, upload_pending: a draw reads a row that was erased, or changed since its upload;
/// - invalid_argument, limit_exceeded: a null handle, or an offset, size or element out of range;
/// - wrong_order: a value came before use(), or the frame was already reported finished;
/// - over_budget, driver_failure: there is no memory to be had.
class Commands {
 public:
  /// Binds `pipeline`, which was created from `program`. The calls below apply to that program's
  /// family: what you give to one of its programs holds for all of them, until the recorder ends.
  /// You may drop the program at once. The pipeline must live until the frame has finished.
  void use(const Program& program, VkPipeline pipeline);

  /// Gives a value, for all later draws, to the one block that was declared with type T.
  /// Giving the value that it already has costs a comparison, and does not break a batch.
  template <class T>
  void set(const T& value) {
    set_value(nullptr, ferry::detail::erase(ferry::detail::canonical(value)));
  }

  /// The same for the block at `block`, for when several were declared with type T.
  template <class T>
  void set(Address block, const T& value) {
    set_value(&block, ferry::detail::erase(ferry::detail::canonical(value)));
  }

  /// Gives all that `material` has to all later draws, in place of the previous material. What a
  /// later set() or bind() gives overrides that part of it.
  void set(const Material& material) { set_value(nullptr, ferry::detail::erase(material)); }
  /// A row is an argument of draw() alone.
  void set(const TableRow&) = delete;

  /// Binds one of your objects for all later draws. `element` indexes an array of descriptors.
  void bind(Address where, const HostObject& object, std::uint32_t element = 0);
  /// Binds a table to a storage block that is one runtime array, laid out as the table's rows are.
  /// If a shader writes to it, the barrier before the next read is yours to record.
  void bind(Address where, const AnyTable& table);
  /// Binds the draws of a list, for a shader to read; see GpuDrawList.
  void bind(Address where, const DrawList& list);

  /// The Vulkan commands of these names, kept in order with a batch's draws. Outside a batch you
  /// may as well record them yourself.
  void vertex_buffer(std::uint32_t binding, VkBuffer buffer, VkDeviceSize offset = 0);
  void index_buffer(VkBuffer buffer, VkIndexType type, VkDeviceSize offset = 0);
  void scissor(const VkRect2D& rectangle);

  /// Draws one instance of `mesh`. Each of `values` holds for this draw alone, and is one of:
  /// - a value, for the block declared with its type (of several, the one that changes most often);
  /// - a table's row, for the block declared with the table's type;
  /// - a Material, in place of the one that set() gave. Values and rows override its own.
  ///
  /// All else has what set() and bind() gave it. It serves DrawnBy::host programs too.
  template <class... Values>
  void draw(const Mesh& mesh, const Values&... values) {
    ferry::detail::Draws::draw(*this, PackedMesh(mesh), ferry::detail::canonical(values)...);
  }

  /// The same as `draw(mesh, value, values...)` for each value in `each`, which is a std::span, a
  /// std::vector or an array. In a batch on the batch route, it is little more than one copy.
  template <class Each, class... Values>
  void draw_each(const Mesh& mesh, const Each& each, const Values&... values) {
    ferry::detail::Draws::draw_each(*this, PackedMesh(mesh), each,
                                    ferry::detail::canonical(values)...);
  }

  /// The same as `draw(mesh, table[row], material)` for each draw of `list`, and they merge outside
  /// a batch too. Fails with upload_pending if the list or any row changed since upload().
  void draw(const DrawList& list);
  /// Draws what dispatch_into() last wrote. Fails with upload_pending if the list changed or a
  /// frame was abandoned since. RecordCounts has its calls as draws, since only the GPU knows more.
  void draw(const GpuDrawList& list);

  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;

 private:
  friend class Batch;
  friend class Recorder;
  friend struct ferry::detail::Draws;
  using Lane = ferry::detail::Lane;
  using PackedMesh = ferry::detail::PackedMesh;
  using Value = ferry::detail::Value;

  Commands(Recording* recording, Lane* lane) : recording_(recording), lane_(lane) {}
  ~Commands() = default;

  void set_value(const Address* block, Value value);
  void draw_checked(PackedMesh mesh, std::span<const Value> values, const void* signature);
  void draw_written(PackedMesh mesh);

  /// Null once the recorder has finished, or if it could not start.
  Recording* recording_;
  Lane* lane_;
};

/// Defers draws so that they can merge. They keep their order. Made by Recorder::batch().
class Batch : public Commands {
 public:
  /// Records the draws so far. Call it before you record any command of your own inside a batch.
  void flush();

 private:
  friend class Recorder;
  explicit Batch(Commands& recorder);
  ~Batch();
};

/// Records into one primary or secondary command buffer, on one thread at a time. Made by
/// Frame::record().
///
/// Outside batch(), each draw is recorded at once, so your own commands can go between them. It may
/// span render passes. Any number of recorders can be open at once, on any threads.
class Recorder : public Commands {
 public:
  Recorder(Recorder&& other) noexcept;
  /// First ends the recorder that it replaces, as the destructor does.
  Recorder& operator=(Recorder&& other) noexcept;
  /// Finishes, if you have not, and drops the error.
  ~Recorder();

  /// Calls `body(batch)`, and records its draws before it returns. Where a block is on the batch
  /// route, a run of draws of one mesh becomes an instanced draw, and runs of different meshes one
  /// indirect draw. A change of anything that is not on the batch route, or among the bindless
  /// textures of a material that is, ends such a run. Inside `body`, the recorder's own calls act
  /// as the batch's do.
  template <class Body>
  void batch(Body&& body) {
    Batch scope(*this);
    std::forward<Body>(body)(scope);
  }

  /// Dispatches a compute program, taking `values` as draw() does. Call it outside a render pass.
  /// The barriers around it are yours to record.
  template <class... Values>
  void dispatch(const Groups& groups, const Values&... values) {
    dispatch_values(groups, ferry::detail::erase_all(ferry::detail::canonical(values)...));
  }

  /// The same for a shader that writes the draws of `list` and their count into the storage block
  /// `block`. The count starts at 0. Barriers order it with all else on its queue.
  template <class... Values>
  void dispatch_into(GpuDrawList& list, Address block, const Groups& groups,
                     const Values&... values) {
    dispatch_values(list, block, groups,
                    ferry::detail::erase_all(ferry::detail::canonical(values)...));
  }

  /// Sends the rows of `table` that changed. Call it outside a render pass, in a command buffer
  /// that you submit before those that read them.
  ///
  /// While no unfinished frame uses a table that is mapped, the rows are simply written; for many
  /// scattered rows, a table may keep further buffers to that end. Otherwise this records a copy
  /// from the frame's memory, between barriers that order it with all else on its queue; order it
  /// with other queues' uses of the table by your own semaphores. If you then do not submit it,
  /// call Frame::abandon().
  void upload(AnyTable& table);
  /// The same for the table of `list`, and for its draws that changed.
  void upload(DrawList& list);

  /// The value that set() gave a block, directly or in a material, as the shader will read it.
  /// An error here is returned, and does not stop the recorder.
  [[nodiscard]] Result<std::string> dump(Address block) const;

  /// For a program that is DrawnBy::host: binds all that its next draws or dispatches read, taking
  /// `values` as draw() does. Record your draws if it returns true; if not, finish() says why.
  template <class... Values>
  [[nodiscard]] bool prepare(const Values&... values) {
    return prepare_values(ferry::detail::erase_all(ferry::detail::canonical(values)...));
  }

  /// Says that you bound descriptor sets, pushed constants or executed secondary command buffers
  /// since ferry's last draw, so that it binds its own again. Values and resources stay given.
  /// If you bound a pipeline too, call use() again.
  void forget_bindings();

  /// Makes the data visible to the GPU, and returns the first error. Call it before you submit.
  /// After an error the command buffer is valid and holds the uploads and draws before it; but
  /// after driver_failure the data of those draws may not have reached the GPU. The recorder
  /// ignores all later calls.
  Result<RecordCounts> finish();

 private:
  friend class Frame;
  Recorder(std::shared_ptr<Runtime> runtime, Recording& recording);
  explicit Recorder(Error error);

  [[nodiscard]] Error closed() const;
  void dispatch_values(const Groups& groups, std::span<const Value> values);
  void dispatch_values(GpuDrawList& list, const Address& block, const Groups& groups,
                       std::span<const Value> values);
  bool prepare_values(std::span<const Value> values);

  std::shared_ptr<Runtime> runtime_;
  std::optional<Error> failure_to_start_;
  Lane closed_lane_;
};

}  // namespace ferry::vk
