// What the baselines prepare before any frame is timed.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "bench/shaders.hpp"
#include "bench/vulkan/rig.hpp"
#include "bench/vulkan/row.hpp"
#include "bench/writers.hpp"

namespace ferry::tool::bench::hand {

template <class Function>
Function load(VkDevice device, const char* name) {
  return reinterpret_cast<Function>(vkGetDeviceProcAddr(device, name));
}

/// The driver's own entry points, so that no call in a loop goes through the loader.
struct Functions {
  explicit Functions(VkDevice device);

  /// Draws the frame's objects from `first` to `end`, which have one mesh, as instances.
  void draw_instances(const Frame& frame, std::uint32_t first, std::uint32_t end) const {
    const Mesh& mesh = frame.mesh(first);
    draw(frame.cmd, mesh.index_count, end - first, mesh.first_index, mesh.vertex_offset,
         frame.first + first);
  }

  /// For each object, binds `set` as set 1 at the object's offset, and draws. The frame comes by
  /// value, so that the loop need not reload it after each call.
  void draw_at_offsets(Frame frame, VkPipelineLayout layout, const VkDescriptorSet* set,
                       std::uint32_t stride) const {
    const Functions vk = *this;
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const std::uint32_t offset = (frame.first + index) * stride;
      const Mesh& mesh = frame.mesh(index);
      vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1, set, 1, &offset);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    }
  }

  PFN_vkCmdBindPipeline bind_pipeline;
  PFN_vkCmdBindVertexBuffers bind_vertices;
  PFN_vkCmdBindDescriptorSets bind_sets;
  PFN_vkCmdPushConstants push_constants;
  PFN_vkCmdDrawIndexed draw;
  PFN_vkCmdDrawIndexedIndirect draw_indirect;
  PFN_vkCmdDispatch dispatch;
};

gpu::Owned<VkDescriptorSetLayout> make_set_layout(
    VkDevice device, const std::vector<VkDescriptorSetLayoutBinding>& bindings,
    VkDescriptorSetLayoutCreateFlags flags = 0);
/// `next` is chained to the create info.
gpu::Owned<VkDescriptorPool> make_pool(VkDevice device, std::uint32_t sets,
                                       const std::vector<VkDescriptorPoolSize>& sizes,
                                       const void* next = nullptr);
std::vector<VkDescriptorSet> allocate_sets(VkDevice device, VkDescriptorPool pool,
                                           VkDescriptorSetLayout layout, std::uint32_t count);

void describe_buffer(const Rig& rig, VkDescriptorSet set, std::uint32_t binding,
                     VkDescriptorType type, const VkDescriptorBufferInfo& range);
/// Writes `images` from `binding` on, running into the next if it is full.
void describe_images(VkDevice device, VkDescriptorSet set, std::uint32_t binding,
                     const std::vector<VkDescriptorImageInfo>& images);
/// The same with the rig's `textures`.
void describe_textures(const Rig& rig, VkDescriptorSet set, std::uint32_t binding,
                       std::span<const std::uint32_t> textures);

/// The stages that read the per-frame block and the objects.
VkShaderStageFlags readers(const Rig& rig);

/// A null `object_set` means push constants, and a null `material_set` that there is none.
gpu::Owned<VkPipelineLayout> make_layout(const Rig& rig, VkDescriptorSetLayout first_set,
                                         VkDescriptorSetLayout object_set,
                                         VkDescriptorSetLayout material_set);

Place place_of(std::span<const gpu::Buffer> buffers);

/// A mapped buffer for each frame slot.
class Buffers {
 public:
  Buffers(const gpu::Device& device, VkDeviceSize size, VkBufferUsageFlags usage,
          gpu::Memory memory);

  [[nodiscard]] VkBuffer handle(std::size_t slot) const { return buffers_[slot].handle(); }
  [[nodiscard]] std::byte* mapped(std::size_t slot) const { return buffers_[slot].bytes().data(); }
  [[nodiscard]] Place place() const { return place_of(buffers_); }

 private:
  std::array<gpu::Buffer, frames_in_flight> buffers_;
};

/// `count` descriptor sets for each frame slot. Set i has one descriptor, of `range` bytes from
/// i * `stride` in that slot's buffer.
class Sets {
 public:
  struct Shape {
    VkDescriptorType type;
    VkDeviceSize range;
    std::uint32_t stride = 0;
    std::uint32_t count = 1;
  };
  Sets(const Rig& rig, const Buffers& buffers, const Shape& shape);

  [[nodiscard]] VkDescriptorSetLayout layout() const { return layout_.get(); }
  [[nodiscard]] const VkDescriptorSet* of(std::size_t slot) const { return sets_[slot].data(); }

 private:
  gpu::Owned<VkDescriptorSetLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  std::array<std::vector<VkDescriptorSet>, frames_in_flight> sets_;
};

/// The shaders of a row that does not use those of shaders.hpp.
struct OwnShaders {
  std::span<const std::uint32_t> vertex = {};
  std::span<const std::uint32_t> fragment = {};
};

/// The workload's pipelines, with the camera or the lighting in set 0, the object in set 1 or in
/// push constants, and any material in the next set.
class Pipeline {
 public:
  /// `object_set` is null for Path::push.
  Pipeline(const Rig& rig, Path path, VkDescriptorSetLayout object_set,
           VkDescriptorSetLayout material_set = VK_NULL_HANDLE, const OwnShaders& own = {});

  /// Binds the pass's first pipeline and set 0, whose block the first share writes. Returns the
  /// layout.
  [[nodiscard]] VkPipelineLayout bind(const Frame& frame) const;
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] VkShaderStageFlags object_stages() const { return object_stages_; }

  /// Each of these binds one of the workload's, by its number.
  void use(const Frame& frame, std::uint32_t pipeline) const {
    vk.bind_pipeline(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_[pipeline].get());
  }
  void use_vertices(const Frame& frame, std::uint32_t buffer) const {
    static constexpr VkDeviceSize start = 0;
    vk.bind_vertices(frame.cmd, 0, 1, vertex_buffers_ + buffer, &start);
  }

  /// bench::walk(), which binds each pipeline and vertex buffer with the driver's own function.
  template <bool Switches, class Draw>
  void walk(const Frame& frame, Draw draw) const {
    bench::walk<Switches>(
        frame, [&](std::uint32_t pipeline) { use(frame, pipeline); },
        [&](std::uint32_t buffer) { use_vertices(frame, buffer); }, draw);
  }

  const Functions vk;

 private:
  bool lit_;
  VkShaderStageFlags object_stages_;
  const VkBuffer* vertex_buffers_;
  /// Each pass has a block of its own, this far from the one before.
  std::uint32_t camera_stride_;
  Buffers cameras_;
  Sets camera_sets_;
  gpu::Owned<VkPipelineLayout> layout_;
  std::vector<gpu::Owned<VkPipeline>> pipelines_;
};

/// A row whose objects lie `shape.stride` apart in a buffer, which descriptors in set 1 point into.
class BufferRow : public Row {
 public:
  [[nodiscard]] Place place() const final { return objects_.place(); }
  [[nodiscard]] Form form() const final { return writer_.form; }

 protected:
  BufferRow(const Rig& rig, const Writer& writer, gpu::Memory memory, const Sets::Shape& shape);

  [[nodiscard]] std::uint64_t write(const Frame& frame) const {
    return writer_.write(frame, objects_.mapped(frame.slot()), stride_);
  }

  Writer writer_;
  std::uint32_t stride_;
  Buffers objects_;
  Sets sets_;
  Pipeline pipeline_;
};

/// The least distance between two blocks of that size in a uniform buffer.
std::uint32_t uniform_stride(const gpu::Device& device, std::size_t bytes = sizeof(Object));

/// The size of the workload's objects, `stride` apart.
inline VkDeviceSize size_of_objects(const Rig& rig, VkDeviceSize stride = sizeof(Object)) {
  return rig.workload().count() * stride;
}

}  // namespace ferry::tool::bench::hand
