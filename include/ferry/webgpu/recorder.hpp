// Records draws or dispatches, and the data that they read, into one of the host's passes.
#pragma once

#include <ferry/counts.hpp>
#include <ferry/detail/draws.hpp>
#include <ferry/mesh.hpp>
#include <ferry/webgpu/material.hpp>
#include <ferry/webgpu/program.hpp>
#include <ferry/webgpu/table.hpp>

#include <array>
#include <memory>
#include <optional>
#include <span>

namespace ferry::webgpu {

class Recording;
class Runtime;

/// The calls that a Recorder and a Batch share.
///
/// None of them returns an error. The first one is kept for Recorder::finish(), and nothing is
/// recorded after it: a draw reads the values given for it, or does not happen. Values are copied
/// before a call returns, each to a place of its own, so any number of them can precede a submit.
/// The errors are those of vk::Commands, and invalid_argument for a runtime array that is shorter
/// than WebGPU can bind: it has no empty ones.
class Commands {
 public:
  /// Sets `pipeline`, which was created from `program`. The calls below apply to that program's
  /// family: what you give to one of its programs holds for all of them, until the recorder ends.
  void use(const Program& program, WGPURenderPipeline pipeline);
  void use(const Program& program, WGPUComputePipeline pipeline);

  /// Gives a value, for all later draws, to the one block that was declared with type T.
  /// A Material gives all that it has, in place of the previous one; what a later set() or bind()
  /// gives overrides that part of it. Giving what is already there does not break a batch.
  template <class T>
  void set(const T& value) {
    set_value(nullptr, detail::erase(detail::canonical(value)));
  }
  /// The same for the block named `block`, for when several were declared with type T.
  template <class T>
  void set(Address block, const T& value) {
    set_value(&block, detail::erase(detail::canonical(value)));
  }
  /// A row is an argument of draw() alone.
  void set(const TableRow&) = delete;

  /// Binds one of your objects, or a table to a storage_array(), for all later draws.
  void bind(Address where, const HostObject& object);
  void bind(Address where, const AnyTable& table);

  /// The pass's commands for these, kept in order with a batch's draws. Outside a batch you may as
  /// well record them yourself.
  void vertex_buffer(std::uint32_t slot, const Buffer& range);
  void index_buffer(const Buffer& range, WGPUIndexFormat format);
  void scissor(std::uint32_t x, std::uint32_t y, std::uint32_t width, std::uint32_t height);

  /// Draws one instance of `mesh`. Each of `values` holds for this draw alone, and is a value, a
  /// table's row or a Material. All else has what set() and bind() gave it.
  template <class... Values>
  void draw(const Mesh& mesh, const Values&... values) {
    detail::Draws::draw(*this, detail::PackedMesh(mesh), detail::canonical(values)...);
  }

  /// The same as `draw(mesh, value, values...)` for each value in `each`, which is a std::span, a
  /// std::vector or an array. In a batch on the batch route, it is little more than one copy.
  template <class Each, class... Values>
  void draw_each(const Mesh& mesh, const Each& each, const Values&... values) {
    detail::Draws::draw_each(*this, detail::PackedMesh(mesh), each, detail::canonical(values)...);
  }

  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;

 private:
  friend class Batch;
  friend class Recorder;
  friend struct detail::Draws;

  Commands(Recording* recording, detail::Lane* lane) : recording_(recording), lane_(lane) {}
  ~Commands() = default;

  void set_value(const Address* block, detail::Value value);
  void draw_checked(detail::PackedMesh mesh, std::span<const detail::Value> values,
                    const void* signature);
  void draw_written(detail::PackedMesh mesh);

  /// Null once the recorder has finished, or if it could not start.
  Recording* recording_;
  detail::Lane* lane_;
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

/// Records into one render or compute pass, on one thread at a time. Made by Frame::record().
/// Outside batch(), each draw is recorded at once, so your own commands can go between them.
class Recorder : public Commands {
 public:
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&&) = delete;
  /// Finishes, if you have not, and drops the error.
  ~Recorder();

  /// Calls `body(batch)`, and records its draws before it returns. Where a block is on the batch
  /// route, a run of draws of one mesh becomes an instanced draw. Another mesh, or a change of
  /// anything that is not on the batch route, ends such a run.
  template <class Body>
  void batch(Body&& body) {
    Batch scope(*this);
    std::forward<Body>(body)(scope);
  }

  /// Dispatches a compute program, taking `values` as draw() does.
  template <class... Values>
  void dispatch(const Groups& groups, const Values&... values) {
    dispatch_values(groups, detail::erase_all(detail::canonical(values)...));
  }

  /// For a program that is DrawnBy::host: sets all that its next draws or dispatches read, taking
  /// `values` as draw() does. Record your draws if it returns true; if not, finish() says why.
  template <class... Values>
  [[nodiscard]] bool prepare(const Values&... values) {
    return prepare_values(detail::erase_all(detail::canonical(values)...));
  }

  /// The value that set() gave a block, directly or in a material, as the shader will read it.
  /// An error here is returned, and does not stop the recorder.
  [[nodiscard]] Result<std::string> dump(Address block) const;

  /// Says that you set bind groups of ferry's numbers, or executed bundles, since its last draw.
  /// If you set a pipeline too, call use() again.
  void forget_bindings();

  /// Writes the data to the queue, and returns the first error. Call it before you submit; the pass
  /// may have ended. After an error the pass holds the draws before it. Later calls are ignored.
  Result<RecordCounts> finish();

 private:
  friend class Frame;
  Recorder(std::shared_ptr<Runtime> runtime, const Result<Recording*>& recording);

  void dispatch_values(const Groups& groups, std::span<const detail::Value> values);
  bool prepare_values(std::span<const detail::Value> values);

  std::shared_ptr<Runtime> runtime_;
  /// What finish() says while there is no recording.
  Error closed_;
  detail::Lane closed_lane_;
};

}  // namespace ferry::webgpu
