// Records draws or dispatches, and the data that they read, into one of the host's passes.
#pragma once

#include <ferry/record/recorder.hpp>
#include <ferry/webgpu/draw_list.hpp>
#include <ferry/webgpu/material.hpp>
#include <ferry/webgpu/program.hpp>
#include <ferry/webgpu/table.hpp>

#include <concepts>
#include <cstdint>
#include <functional>

namespace ferry::webgpu {

class Frame;

/// The calls that a Recorder and a Batch share. AnyCommands has set() and draw(), and the errors.
/// Each value is copied to a place of its own, so any number of them can precede a submit.
class Commands : public AnyCommands {
 public:
  /// Sets `pipeline`, which was created from `program`. The other calls apply to that program's
  /// family: what you give to one of its programs holds for all of them, until the recorder ends.
  void use(const Program& program, WGPURenderPipeline pipeline);
  void use(const Program& program, WGPUComputePipeline pipeline);

  using AnyCommands::use;

  using AnyCommands::bind;
  /// Binds one of your objects for all later draws.
  void bind(const Address& where, const HostObject& object);
  /// The same. Loops bind textures for each draw, and here a literal name is hashed as it compiles.
  FERRY_DETAIL_INLINE void bind(const Address& where, WGPUTextureView view) {
    const detail::NameKey name(where.name);
    if (!bind_view(name.first, name.last, name.size, name.hash(), view))
      bind(detail::copy_of(where), HostObject(view));
  }

  /// The pass's commands of these names, kept in order with a batch's draws. There, giving what is
  /// already set records nothing and ends no run. Outside a batch you may as well record them
  /// yourself. In WebGPU the depth bias and the cull mode belong to the pipeline.
  void vertex_buffer(std::uint32_t slot, const Buffer& range);
  void index_buffer(const Buffer& range, WGPUIndexFormat format);
  void scissor(std::uint32_t x, std::uint32_t y, std::uint32_t width, std::uint32_t height);
  void viewport(float x, float y, float width, float height, float min_depth = 0,
                float max_depth = 1);
  void stencil_reference(std::uint32_t reference);

  using AnyCommands::draw;
  /// Draws a list with other pipelines, as for a shadow pass. It calls `choose(WGPURenderPipeline)`
  /// once for each pipeline of the list, and draws with the DrawPipeline that it returns; an empty
  /// one leaves those draws out. `choose` must not throw, call the recorder or edit the list. Fails
  /// with invalid_argument if the list's draws have no pipelines of their own.
  template <std::invocable<WGPURenderPipeline> Choose>
  void draw(const DrawList& list, Choose&& choose) {
    draw_with(list, std::ref(choose));  // A std::function holds a reference without allocating.
  }

 protected:
  Commands() = default;
  ~Commands() = default;

 private:
  /// Takes the words of a NameKey. Returns false, having done nothing, unless all is in order.
  bool bind_view(std::uint64_t first, std::uint64_t last, std::size_t size, std::size_t hash,
                 WGPUTextureView view);
  void draw_with(const DrawList& list,
                 const std::function<DrawPipeline(WGPURenderPipeline)>& choose);
};

using Batch = BasicBatch<Commands>;

/// Records into one render or compute pass. BasicRecorder has batch(), dispatch(), prepare() and
/// finish().
class Recorder : public BasicRecorder<Commands> {
  friend class Frame;

  Recorder(const Frame& frame, WGPURenderPassEncoder pass);
  Recorder(const Frame& frame, WGPUComputePassEncoder pass);
};

}  // namespace ferry::webgpu
