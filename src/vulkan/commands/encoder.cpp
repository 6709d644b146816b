#include "vulkan/commands/encoder.hpp"

#include "vulkan/binding/host_object.hpp"

namespace ferry::vk {
namespace {

VkPipelineStageFlags stages_of(CommandEncoder::Work work) {
  if (work == CommandEncoder::Work::any) return VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  return work == CommandEncoder::Work::transfers ? VK_PIPELINE_STAGE_TRANSFER_BIT
                                                 : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
}

VkPipelineBindPoint bind_point_of(PipelineKind kind) {
  if (is_for_draws(kind)) return VK_PIPELINE_BIND_POINT_GRAPHICS;
  return kind == PipelineKind::ray_tracing ? VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR
                                           : VK_PIPELINE_BIND_POINT_COMPUTE;
}

}  // namespace

void Encoder::select(const FamilyLayout& layout, PipelineKind kind) {
  layout_ = &VulkanLayout::of(layout);
  pipeline_layout_ = layout_->pipeline_layout->handle();
  push_stages_ = layout_->pipeline_layout->push_range().stageFlags;
  push_block_size_ = layout_->pipeline_layout->push_block_size();
  bind_point_ = bind_point_of(kind);
  has_shader_objects_ = has_shader_objects(kind);
  if (bind_point_ != VK_PIPELINE_BIND_POINT_GRAPHICS || counts_viewports_ == has_shader_objects_)
    return;
  // These come before the pipeline, since one with a static viewport forbids them after its bind.
  counts_viewports_ = has_shader_objects_;
  if (viewport_) record_viewport(*viewport_);
  if (scissor_) record_scissor(*scissor_);
}

void Encoder::record_viewport(const VkViewport& viewport) const {
  if (counts_viewports_) return device_.vkCmdSetViewportWithCountEXT(commands_, 1, &viewport);
  device_.vkCmdSetViewport(commands_, 0, 1, &viewport);
}

void Encoder::record_scissor(const VkRect2D& scissor) const {
  if (counts_viewports_) return device_.vkCmdSetScissorWithCountEXT(commands_, 1, &scissor);
  device_.vkCmdSetScissor(commands_, 0, 1, &scissor);
}

void Encoder::bind_shaders(Handle shaders) const {
  const auto& [stages, handles] =
      *reinterpret_cast<const ShaderBindings*>(static_cast<std::uintptr_t>(shaders));
  device_.vkCmdBindShadersEXT(commands_, static_cast<std::uint32_t>(stages.size()), stages.data(),
                              handles.data());
}

void Encoder::set_state(StateSlot slot, const StateValue& value) {
  const auto word = static_cast<std::uint32_t>(value[0]);
  switch (slot) {
    case StateSlot::pipeline:
      if (bind_point_ == VK_PIPELINE_BIND_POINT_GRAPHICS) graphics_pipeline_ = value[0];
      if (has_shader_objects_) return bind_shaders(value[0]);
      return device_.vkCmdBindPipeline(commands_, bind_point_, handle_as<VkPipeline>(value[0]));
    case StateSlot::index_buffer:
      index_offset_ = value[1];
      return device_.vkCmdBindIndexBuffer(commands_, handle_as<VkBuffer>(value[0]), value[1],
                                          static_cast<VkIndexType>(value[2]));
    case StateSlot::scissor:
      return record_scissor(scissor_.emplace(unpack_state<VkRect2D>(value)));
    case StateSlot::viewport:
      return record_viewport(viewport_.emplace(unpack_state<VkViewport>(value)));
    case StateSlot::depth_bias: {
      const auto [constant, clamp, slope] = unpack_state<std::array<float, 3>>(value);
      return device_.vkCmdSetDepthBias(commands_, constant, clamp, slope);
    }
    case StateSlot::stencil_reference:
      if (value[0] == value[1])
        return device_.vkCmdSetStencilReference(commands_, VK_STENCIL_FACE_FRONT_AND_BACK, word);
      device_.vkCmdSetStencilReference(commands_, VK_STENCIL_FACE_FRONT_BIT, word);
      return device_.vkCmdSetStencilReference(commands_, VK_STENCIL_FACE_BACK_BIT,
                                              static_cast<std::uint32_t>(value[1]));
    case StateSlot::cull_mode:
      return device_.vkCmdSetCullMode(commands_, word);
    default:
      VkBuffer buffer = handle_as<VkBuffer>(value[0]);
      const VkDeviceSize offset = value[1];
      return device_.vkCmdBindVertexBuffers(commands_, vertex_buffer_of(slot), 1, &buffer, &offset);
  }
}

void Encoder::bind_group(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                         std::uint32_t offset_count) {
  VkDescriptorSet set = handle_as<VkDescriptorSet>(group);
  device_.vkCmdBindDescriptorSets(commands_, bind_point_, pipeline_layout_, number, 1, &set,
                                  offset_count, offsets);
}

void Encoder::bind_groups(std::uint32_t number, std::span<const Handle> groups,
                          const std::uint32_t* offsets, std::uint32_t offset_count) {
  // A set's handle has these 64 bits on every platform, and only the driver reads them.
  static_assert(sizeof(VkDescriptorSet) == sizeof(Handle));
  device_.vkCmdBindDescriptorSets(
      commands_, bind_point_, pipeline_layout_, number, static_cast<std::uint32_t>(groups.size()),
      reinterpret_cast<const VkDescriptorSet*>(groups.data()), offset_count, offsets);
}

void Encoder::push_group(const GroupLayout& group, const GroupContents& contents,
                         const GroupBinding* only) {
  const DescriptorSetLayout& set = layout_->set(group.number);
  const auto push = [&](std::span<const VkWriteDescriptorSet> writes) {
    device_.vkCmdPushDescriptorSetKHR(commands_, bind_point_, pipeline_layout_, group.number,
                                      static_cast<std::uint32_t>(writes.size()), writes.data());
  };
  if (only == nullptr) return push(writer_.writes(set, VK_NULL_HANDLE, contents));
  // The other descriptors of a pushed set stay as they were.
  const SetBinding& binding =
      *std::ranges::find(set.shape().bindings, only->first, &SetBinding::first);
  const VkDescriptorBufferInfo range = range_of(contents.descriptors()[only->first]);
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstBinding = binding.layout.binding,
                                   .descriptorCount = 1,
                                   .descriptorType = binding.layout.descriptorType,
                                   .pBufferInfo = &range};
  push({&write, 1});
}

void Encoder::push_constants(std::span<const std::byte> bytes) {
  device_.vkCmdPushConstants(commands_, pipeline_layout_, push_stages_, 0, push_block_size_,
                             bytes.data());
}

void Encoder::push_first_draw(std::uint32_t instance) const {
  if (const auto offset = layout_->first_draw_offset) {
    device_.vkCmdPushConstants(commands_, pipeline_layout_, push_stages_, *offset, sizeof instance,
                               &instance);
  }
}

// Inlined, its two calls would make every other draw save registers.
FERRY_DETAIL_NOINLINE void Encoder::draw_tasks(detail::PackedMesh mesh,
                                               std::uint32_t instance) const {
  const Mesh groups = mesh.unpack();
  push_first_draw(instance);
  device_.vkCmdDrawMeshTasksEXT(commands_, groups.count, groups.first,
                                static_cast<std::uint32_t>(groups.vertex_offset));
}

void Encoder::draw(detail::PackedMesh mesh, std::uint32_t first_instance, std::uint32_t instances) {
  const auto [count, first, vertex_offset, source] = mesh.unpack();
  if (source == Mesh::Source::indices) {
    device_.vkCmdDrawIndexed(commands_, count, instances, first, vertex_offset, first_instance);
  } else if (source == Mesh::Source::vertices) {
    device_.vkCmdDraw(commands_, count, instances, first, first_instance);
  } else {
    assert(instances == 1);
    draw_tasks(mesh, first_instance);
  }
}

void Encoder::draw_indirect(const IndirectDraws& draws) {
  const bool is_indexed = draws.source == Mesh::Source::indices;
  VkBuffer buffer = buffer_of(*draws.page);
  if (draws.source == Mesh::Source::tasks) {
    push_first_draw(draws.first_instance);
    return device_.vkCmdDrawMeshTasksIndirectEXT(commands_, buffer, draws.offset, draws.count,
                                                 draws.stride);
  }
  if (draws.count_offset) {
    const auto record =
        is_indexed ? device_.vkCmdDrawIndexedIndirectCount : device_.vkCmdDrawIndirectCount;
    return record(commands_, buffer, draws.offset, buffer, *draws.count_offset, draws.count,
                  draws.stride);
  }
  const auto record = is_indexed ? device_.vkCmdDrawIndexedIndirect : device_.vkCmdDrawIndirect;
  record(commands_, buffer, draws.offset, draws.count, draws.stride);
}

void Encoder::dispatch(const Groups& groups) {
  device_.vkCmdDispatch(commands_, groups.x, groups.y, groups.z);
}

void Encoder::copy(const Page& from, const Page& to, std::span<const CopyRegion> regions) {
  regions_.clear();
  for (const CopyRegion& region : regions)
    regions_.push_back({region.from, region.to, region.size});
  device_.vkCmdCopyBuffer(commands_, buffer_of(from), buffer_of(to),
                          static_cast<std::uint32_t>(regions_.size()), regions_.data());
}

void Encoder::fill_with_zeros(const Page& page, std::uint32_t size) {
  device_.vkCmdFillBuffer(commands_, buffer_of(page), 0, size, 0);
}

void Encoder::barrier(Work before, Work after) {
  const VkMemoryBarrier memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  device_.vkCmdPipelineBarrier(commands_, stages_of(before), stages_of(after), 0, 1, &memory, 0,
                               nullptr, 0, nullptr);
}

}  // namespace ferry::vk
