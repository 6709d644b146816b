// Objects that each have their own joint matrices, all of which lie in one mapped buffer.
#include "bench/joint_slots.hpp"
#include "bench/vulkan/hand/merged.hpp"
#include "bench/vulkan/hand/rows.hpp"

namespace ferry::tool::bench::hand {
namespace {

/// A row whose set 1 has a buffer at each binding, for the vertex stage.
class SkinnedRow : public Row {
 protected:
  /// Each frame slot gets `count` sets.
  SkinnedRow(const Rig& rig, Path path, const std::vector<VkDescriptorType>& types,
             std::uint32_t count)
      : layout_(layout_of(rig, types)), pipeline_(rig, path, layout_.get()) {
    const std::uint32_t total = count * frames_in_flight;
    std::vector<VkDescriptorPoolSize> sizes;
    sizes.reserve(types.size());
    for (const VkDescriptorType type : types) sizes.push_back({type, total});
    pool_ = make_pool(rig.device().handle(), total, sizes);
    for (auto& sets : sets_)
      sets = allocate_sets(rig.device().handle(), pool_.get(), layout_.get(), count);
  }

  gpu::Owned<VkDescriptorSetLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  std::array<std::vector<VkDescriptorSet>, frames_in_flight> sets_;
  Pipeline pipeline_;

 private:
  static gpu::Owned<VkDescriptorSetLayout> layout_of(const Rig& rig,
                                                     const std::vector<VkDescriptorType>& types) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    bindings.reserve(types.size());
    for (std::uint32_t binding = 0; binding < types.size(); ++binding) {
      bindings.push_back({binding, types[binding], 1, VK_SHADER_STAGE_VERTEX_BIT});
    }
    return make_set_layout(rig.device().handle(), bindings);
  }
};

/// A descriptor's range decides length(), so there is a lasting set for each count of joints.
class SkinnedOffsets final : public SkinnedRow {
 public:
  Work record(Frame frame) override {
    const std::uint32_t stride = stride_;
    const std::uint64_t bytes = copied.write(frame, objects_.mapped(frame.slot()), stride) +
                                slots_.write(frame, joints_.mapped(frame.slot()));
    const Functions vk = pipeline_.vk;
    VkPipelineLayout layout = pipeline_.bind(frame);
    const VkDescriptorSet* sets = sets_[frame.slot()].data();
    const std::uint32_t* joint_offsets = slots_.offsets(frame);
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      const std::array offsets{(frame.first + index) * stride, joint_offsets[index]};
      vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1,
                   &sets[frame.skeletons[index].count - least_joints], 2, offsets.data());
      const Mesh& mesh = frame.mesh(index);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    }
    return {frame.count(), bytes};
  }

  explicit SkinnedOffsets(const Rig& rig)
      : SkinnedRow(rig, Path::uniform, {block, array}, joint_counts),
        stride_(uniform_stride(rig.device())),
        slots_(rig.workload(), rig.device().limits().minStorageBufferOffsetAlignment),
        objects_(rig.device(), size_of_objects(rig, stride_), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                 gpu::Memory::host),
        joints_(rig.device(), slots_.size(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                gpu::Memory::host) {
    for (std::size_t slot = 0; slot < frames_in_flight; ++slot) {
      for (std::uint32_t count = least_joints; count <= most_joints; ++count) {
        VkDescriptorSet set = sets_[slot][count - least_joints];
        describe_buffer(rig, set, 0, block, {objects_.handle(slot), 0, sizeof(Object)});
        describe_buffer(rig, set, 1, array, {joints_.handle(slot), 0, count * sizeof(glm::mat4)});
      }
    }
  }

  [[nodiscard]] Place place() const override { return joints_.place(); }

 private:
  static constexpr VkDescriptorType block = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  static constexpr VkDescriptorType array = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;

  std::uint32_t stride_;
  JointSlots slots_;
  Buffers objects_;
  Buffers joints_;
};

/// The instance index selects an object and its skeleton, which says where its joints are.
class SkinnedBatch final : public SkinnedRow {
 public:
  Work record(Frame frame) override {
    const std::size_t slot = frame.slot();
    const std::uint64_t bytes =
        writer_.write(frame, objects_.mapped(slot), sizeof(Object)) + write_joints(frame);
    std::memcpy(skeletons_.mapped(slot) + frame.first * sizeof(Skeleton), frame.skeletons.data(),
                frame.skeletons.size_bytes());
    pipeline_.vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.bind(frame), 1, 1,
                           sets_[slot].data(), 0, nullptr);
    return draws_.record(frame, pipeline_.vk) += {0, bytes + frame.skeletons.size_bytes()};
  }

  SkinnedBatch(const Rig& rig, const Writer& writer)
      : SkinnedRow(rig, Path::storage, {array, array, array}, 1),
        writer_(writer),
        objects_(rig.device(), size_of_objects(rig), usage, memory),
        joints_(rig.device(), rig.workload().joints() * sizeof(glm::mat4), usage, memory),
        skeletons_(rig.device(), size_of_objects(rig, sizeof(Skeleton)), usage, memory),
        draws_(rig, memory) {
    for (std::size_t slot = 0; slot < frames_in_flight; ++slot) {
      std::uint32_t binding = 0;
      for (const Buffers* buffers : {&objects_, &joints_, &skeletons_}) {
        describe_buffer(rig, sets_[slot].front(), binding++, array,
                        {buffers->handle(slot), 0, VK_WHOLE_SIZE});
      }
    }
  }

  [[nodiscard]] Place place() const override { return joints_.place(); }

 private:
  static constexpr VkDescriptorType array = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  static constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  static constexpr gpu::Memory memory = gpu::Memory::mapped_device;

  /// The joints of a frame or a share lie side by side, so they take one copy.
  [[nodiscard]] std::uint64_t write_joints(const Frame& frame) const {
    const std::uint32_t first = frame.skeletons.front().first;
    const Skeleton& last = frame.skeletons.back();
    const auto bytes = std::as_bytes(frame.joints.subspan(first, last.first + last.count - first));
    std::byte* const to = joints_.mapped(frame.slot()) + first * sizeof(glm::mat4);
    if (writer_.streams) {
      stream_bytes(to, bytes);
    } else {
      std::memcpy(to, bytes.data(), bytes.size());
    }
    return bytes.size();
  }

  Writer writer_;
  Buffers objects_;
  Buffers joints_;
  Buffers skeletons_;
  MergedDraws draws_;
};

}  // namespace

std::unique_ptr<Row> make_skinned_offsets(const Rig& rig) {
  return std::make_unique<SkinnedOffsets>(rig);
}

std::unique_ptr<Row> make_skinned_batch(const Rig& rig, const Writer& writer) {
  return std::make_unique<SkinnedBatch>(rig, writer);
}

}  // namespace ferry::tool::bench::hand
