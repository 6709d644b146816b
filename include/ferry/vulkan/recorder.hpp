// Records draws, and the data that they read, into the host's command buffer.
#pragma once

#include <ferry/record/recorder.hpp>
#include <ferry/vulkan/draw_list.hpp>
#include <ferry/vulkan/material.hpp>
#include <ferry/vulkan/program.hpp>
#include <ferry/vulkan/resources.hpp>
#include <ferry/vulkan/stream.hpp>
#include <ferry/vulkan/table.hpp>

#include <vulkan/vulkan_core.h>

#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <span>

namespace ferry::vk {

class Frame;

/// The calls that a Recorder and a Batch share. AnyCommands has set() and draw(), and the errors.
class Commands : public AnyCommands {
 public:
  /// Binds `pipeline`, which was created from `program`. The other calls apply to that program's
  /// family: what you give to one of its programs holds for all of them, until the recorder ends.
  /// The programs of a reload count as another family here, unless theirs came from
  /// Context::layout(). You may drop the program at once. The pipeline must live until the frame
  /// has finished.
  void use(const Program& program, VkPipeline pipeline);
  /// The same for shader objects. It unbinds the graphics stages that the program lacks. State that
  /// ferry has no call for is yours to set, and a pipeline undoes it: in a batch, set it again
  /// after use() and flush().
  void use(const ShaderObjects& shaders);

  using AnyCommands::use;

  using AnyCommands::bind;
  /// Binds one of your objects for all later draws. `element` indexes an array of descriptors.
  void bind(const Address& where, const HostObject& object, std::uint32_t element = 0);

  /// The same. Loops bind textures for each draw, and here a literal name is hashed as it compiles.
  FERRY_DETAIL_INLINE void bind(const Address& where, const Texture& texture) {
    const detail::NameKey name(where.name);
    if (!bind_texture(name.first, name.last, name.size, name.hash(), texture))
      bind(detail::copy_of(where), HostObject(texture));
  }

  /// The Vulkan commands of these names, kept in order with a batch's draws. There, giving what is
  /// already set records nothing and ends no run. Outside a batch you may as well record them
  /// yourself. Those from scissor() on are dynamic state: the pipeline must list it, and after a
  /// pipeline that does not, you must give it again.
  ///
  /// The last viewport() and scissor() hold across pipelines and shader objects, even after
  /// forget_bindings(): ferry records them again at each change between the two kinds, over any
  /// that you recorded yourself. For a pipeline with VIEWPORT_WITH_COUNT or SCISSOR_WITH_COUNT,
  /// record that state yourself, and do not call these two.
  void vertex_buffer(std::uint32_t binding, VkBuffer buffer, VkDeviceSize offset = 0);
  void index_buffer(VkBuffer buffer, VkIndexType type, VkDeviceSize offset = 0);
  void scissor(const VkRect2D& rectangle);
  void viewport(const VkViewport& area);
  void depth_bias(float constant_factor, float clamp, float slope_factor);
  void stencil_reference(std::uint32_t front, std::uint32_t back);
  void stencil_reference(std::uint32_t both_faces) { stencil_reference(both_faces, both_faces); }
  /// Fails with unsupported without Vulkan 1.3 or VK_EXT_extended_dynamic_state.
  void cull_mode(VkCullModeFlags mode);

  /// Memory of this frame, as from Stream::allocate(), for vertices, indices and whatever else your
  /// own draws read. Write it before the recorder finishes. It ends no run. An error is returned,
  /// and does not stop the recorder; it is wrong_order if that has finished or could not start.
  Result<Slice> allocate(std::size_t size);

  using AnyCommands::draw;
  /// Draws a list with other pipelines, as for a shadow pass. It calls `choose(VkPipeline)` once
  /// for each pipeline of the list, and draws with the DrawPipeline that it returns; an empty one
  /// leaves those draws out. `choose` must not throw, call the recorder or edit the list. Fails
  /// with invalid_argument if the list's draws have no pipelines of their own.
  template <std::invocable<VkPipeline> Choose>
  void draw(const DrawList& list, Choose&& choose) {
    draw_with(list, std::ref(choose));  // A std::function holds a reference without allocating.
  }

 protected:
  Commands() = default;
  ~Commands() = default;

 private:
  void draw_with(const DrawList& list, const std::function<DrawPipeline(VkPipeline)>& choose);
  /// Takes the words of a NameKey. Returns false, having done nothing, unless all is in order.
  bool bind_texture(std::uint64_t first, std::uint64_t last, std::size_t size, std::size_t hash,
                    const Texture& texture);
};

using Batch = BasicBatch<Commands>;

/// Records into one primary or secondary command buffer, and may span render passes. BasicRecorder
/// has batch(), dispatch(), prepare() and finish().
class Recorder : public BasicRecorder<Commands> {
 public:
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

 private:
  friend class Frame;

  Recorder(const Frame& frame, VkCommandBuffer commands);
};

}  // namespace ferry::vk
