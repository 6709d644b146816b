// Shared materials without descriptor indexing: each has a descriptor set. A set, a pipeline or a
// vertex buffer is bound only where it differs from that of the object before.
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

/// A descriptor set for each material, written once. Blocks that are not inline share a buffer.
class MaterialSets {
 public:
  MaterialSets(const Rig& rig, VkDescriptorType type, gpu::Memory memory)
      : stride(uniform_stride(rig.device(), rig.workload().library.block(0).size())) {
    const MaterialLibrary& library = rig.workload().library;
    const bool is_inline = type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    const bool dynamic = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    allocate(rig, type, is_inline);
    if (!is_inline) {
      buffer_ = {rig.device(), VkDeviceSize{library.size()} * stride,
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, memory};
    }
    for (std::size_t index = 0; index < library.size(); ++index) {
      const std::span<const std::byte> block = library.block(index);
      describe_textures(rig, sets_[index], 1, library.textures(index));
      if (is_inline) {
        write_inline(rig.device().handle(), sets_[index], block);
        continue;
      }
      std::memcpy(&buffer_.bytes()[index * stride], block.data(), block.size());
      describe_buffer(rig, sets_[index], 0, type,
                      {buffer_.handle(), dynamic ? 0 : index * stride, block.size()});
    }
  }

  [[nodiscard]] VkDescriptorSetLayout layout() const { return layout_.get(); }
  [[nodiscard]] const VkDescriptorSet* sets() const { return sets_.data(); }
  [[nodiscard]] Place place() const {
    return buffer_.size() == 0 ? Place::descriptor_sets : place_of({&buffer_, 1});
  }

  /// The distance between two materials' blocks.
  const std::uint32_t stride;

 private:
  void allocate(const Rig& rig, VkDescriptorType type, bool is_inline) {
    constexpr VkDescriptorType texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    constexpr VkShaderStageFlags fragment = VK_SHADER_STAGE_FRAGMENT_BIT;
    VkDevice device = rig.device().handle();
    const MaterialLibrary& library = rig.workload().library;
    const std::uint32_t count = library.size();
    const auto per_block = static_cast<std::uint32_t>(is_inline ? library.block(0).size() : 1);
    const auto textures = static_cast<std::uint32_t>(library.textures(0).size());
    std::vector<VkDescriptorSetLayoutBinding> bindings{{0, type, per_block, fragment}};
    for (std::uint32_t index = 1; index <= textures; ++index) {
      bindings.push_back({index, texture, 1, fragment});
    }
    layout_ = make_set_layout(device, bindings);
    const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
        .maxInlineUniformBlockBindings = count};
    pool_ = make_pool(device, count, {{type, count * per_block}, {texture, count * textures}},
                      is_inline ? &blocks : nullptr);
    sets_ = allocate_sets(device, pool_.get(), layout(), count);
  }

  static void write_inline(VkDevice device, VkDescriptorSet set, std::span<const std::byte> block) {
    const VkWriteDescriptorSetInlineUniformBlock data{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
        .dataSize = static_cast<std::uint32_t>(block.size()),
        .pData = block.data()};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .pNext = &data,
                                     .dstSet = set,
                                     .descriptorCount = data.dataSize,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }

  gpu::Buffer buffer_;
  gpu::Owned<VkDescriptorSetLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
};

constexpr VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
constexpr std::uint32_t no_material = UINT32_MAX;

/// What the three loops below share. Only push constants need no buffer of objects. In each loop,
/// `Dynamic` says that a material's set is bound with an offset.
class MaterialSetsRow : public Row {
 public:
  MaterialSetsRow(const Rig& rig, const Delivery& delivery)
      : materials_(rig, delivery.material, delivery.memory),
        stride_(delivery.object == Path::uniform ? uniform_stride(rig.device()) : sizeof(Object)) {
    if (delivery.object == Path::uniform) {
      objects_.emplace(rig.device(), size_of_objects(rig, stride_),
                       VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, delivery.memory);
      object_sets_.emplace(rig, *objects_,
                           Sets::Shape{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, sizeof(Object)});
    } else if (delivery.object == Path::storage) {
      objects_.emplace(rig.device(), size_of_objects(rig), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                       delivery.memory);
      object_sets_.emplace(rig, *objects_,
                           Sets::Shape{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_WHOLE_SIZE});
    }
    pipeline_.emplace(rig, delivery.object, object_sets_ ? object_sets_->layout() : VK_NULL_HANDLE,
                      materials_.layout());
  }

  [[nodiscard]] Place place() const final { return materials_.place(); }

 protected:
  [[nodiscard]] std::uint64_t write(const Frame& frame) const {
    return copied.write(frame, objects_->mapped(frame.slot()), stride_);
  }

  /// A function that binds the material of the object at an index as set `number`, unless it is
  /// bound.
  template <bool Dynamic>
  [[nodiscard]] auto material_binder(const Frame& frame, std::uint32_t number) const {
    return [=, cmd = frame.cmd, material_of = frame.material_of.data(), bound = no_material,
            bind = pipeline_->vk.bind_sets, layout = pipeline_->layout(), sets = materials_.sets(),

            stride = materials_.stride](std::uint32_t index) mutable {
      if (material_of[index] == bound) return;
      bound = material_of[index];
      const std::uint32_t offset = bound * stride;
      bind(cmd, graphics, layout, number, 1, sets + bound, Dynamic ? 1 : 0,
           Dynamic ? &offset : nullptr);
    };
  }

  MaterialSets materials_;
  std::uint32_t stride_;
  std::optional<Buffers> objects_;
  std::optional<Sets> object_sets_;
  std::optional<Pipeline> pipeline_;
};

/// One command binds the object's offset, and with it the material's set if that changed. The
/// objects are written once for all passes.
template <bool Switches, bool Dynamic>
class OffsetPerObject final : public MaterialSetsRow {
 public:
  using MaterialSetsRow::MaterialSetsRow;

  Work record(Frame frame) override {
    const std::uint64_t bytes = frame.pass == 0 ? write(frame) : 0;
    const Functions vk = pipeline_->vk;
    VkPipelineLayout layout = pipeline_->bind(frame);
    const std::uint32_t stride = stride_;
    if (frame.depth_only()) {
      pipeline_->vk.draw_at_offsets(frame, layout, object_sets_->of(frame.slot()), stride);
      return {frame.count(), bytes};
    }
    const std::uint32_t material_stride = materials_.stride;
    const VkDescriptorSet* material_sets = materials_.sets();
    std::array<VkDescriptorSet, 2> sets{*object_sets_->of(frame.slot())};
    pipeline_->walk<Switches>(frame, [&](std::uint32_t index) {
      const std::uint32_t material = frame.material_of[index];
      std::array<std::uint32_t, Dynamic ? 2 : 1> offsets{(frame.first + index) * stride};
      if constexpr (Dynamic) offsets[1] = material * material_stride;
      const std::uint32_t count = material_sets[material] == sets[1] ? 1 : 2;
      sets[1] = material_sets[material];
      vk.bind_sets(frame.cmd, graphics, layout, 1, count, sets.data(), Dynamic ? count : 1,
                   offsets.data());
      const Mesh& mesh = frame.mesh(index);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    });
    return {frame.count(), bytes};
  }
};

template <bool Switches, bool Dynamic>
class PushPerObject final : public MaterialSetsRow {
 public:
  using MaterialSetsRow::MaterialSetsRow;

  Work record(Frame frame) override {
    const Functions vk = pipeline_->vk;
    VkPipelineLayout layout = pipeline_->bind(frame);
    const VkShaderStageFlags stages = pipeline_->object_stages();
    auto bind_material = material_binder<Dynamic>(frame, 1);
    pipeline_->walk<Switches>(frame, [&](std::uint32_t index) {
      bind_material(index);
      vk.push_constants(frame.cmd, layout, stages, 0, sizeof(Object), &frame.objects[index]);
      const Mesh& mesh = frame.mesh(index);
      vk.draw(frame.cmd, mesh.index_count, 1, mesh.first_index, mesh.vertex_offset, 0);
    });
    return {frame.count()};
  }
};

/// Neighbours with one mesh and one material are instances of one draw.
template <bool Switches, bool Dynamic>
class ArrayOfObjects final : public MaterialSetsRow {
 public:
  using MaterialSetsRow::MaterialSetsRow;

  Work record(Frame frame) override {
    Work work{.bytes_written = write(frame)};
    const Functions vk = pipeline_->vk;
    vk.bind_sets(frame.cmd, graphics, pipeline_->bind(frame), 1, 1, object_sets_->of(frame.slot()),
                 0, nullptr);
    auto bind_material = material_binder<Dynamic>(frame, 2);
    pipeline_->walk<Switches>(frame, [&](std::uint32_t index) {
      bind_material(index);
      const std::uint32_t end = frame.end_of_instances(index);
      vk.draw_instances(frame, index, end);
      ++work.draw_calls;
      return end;
    });
    return work;
  }
};

template <template <bool, bool> class Loop>
std::unique_ptr<Row> make_loop(const Rig& rig, const Delivery& delivery) {
  const bool switches = rig.workload().switches();
  if (delivery.material == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC) {
    if (switches) return std::make_unique<Loop<true, true>>(rig, delivery);
    return std::make_unique<Loop<false, true>>(rig, delivery);
  }
  if (switches) return std::make_unique<Loop<true, false>>(rig, delivery);
  return std::make_unique<Loop<false, false>>(rig, delivery);
}

}  // namespace

std::unique_ptr<Row> make_material_sets(const Rig& rig, const Delivery& delivery) {
  if (delivery.object == Path::push) return make_loop<PushPerObject>(rig, delivery);
  if (delivery.object == Path::storage) return make_loop<ArrayOfObjects>(rig, delivery);
  return make_loop<OffsetPerObject>(rig, delivery);
}

}  // namespace ferry::tool::bench::hand
