#pragma once

#include "resources/backend.hpp"
#include "vulkan/binding/set_writer.hpp"
#include "vulkan/program/vulkan_layout.hpp"

namespace ferry::vk {

/// Records into a command buffer. Commands and Recorder say how they pack each StateValue.
class Encoder final : public CommandEncoder {
 public:
  explicit Encoder(const Device& device) : device_(device) {}

  void begin(VkCommandBuffer commands) {
    commands_ = commands;
    index_offset_ = graphics_pipeline_ = 0;
    has_shader_objects_ = counts_viewports_ = false;
    viewport_.reset();
    scissor_.reset();
  }

  void select(const FamilyLayout& layout, PipelineKind kind) override;
  void set_state(StateSlot slot, const StateValue& value) override;
  void bind_group(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                  std::uint32_t offset_count) override;
  void bind_groups(std::uint32_t number, std::span<const Handle> groups,
                   const std::uint32_t* offsets, std::uint32_t offset_count) override;
  void push_group(const GroupLayout& group, const GroupContents& contents,
                  const GroupBinding* only) override;
  void push_constants(std::span<const std::byte> bytes) override;
  void draw(detail::PackedMesh mesh, std::uint32_t first_instance,
            std::uint32_t instances) override;
  [[nodiscard]] bool can_draw_indirect(Mesh::Source source) const override {
    return !device_.faults.ignores_index_offsets || index_offset_ == 0 ||
           source != Mesh::Source::indices;
  }
  [[nodiscard]] Handle last_graphics_pipeline() const override { return graphics_pipeline_; }
  void draw_indirect(const IndirectDraws& draws) override;
  void dispatch(const Groups& groups) override;
  void copy(const Page& from, const Page& to, std::span<const CopyRegion> regions) override;
  void fill_with_zeros(const Page& page, std::uint32_t size) override;
  void barrier(Work before, Work after) override;

 private:
  void record_viewport(const VkViewport& viewport) const;
  void record_scissor(const VkRect2D& scissor) const;
  void bind_shaders(Handle shaders) const;
  void push_first_draw(std::uint32_t instance) const;
  void draw_tasks(detail::PackedMesh mesh, std::uint32_t instance) const;

  const Device& device_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkPipelineBindPoint bind_point_ = VK_PIPELINE_BIND_POINT_GRAPHICS;
  Handle graphics_pipeline_ = 0;
  /// Whether the pipeline's handle is the address of a ShaderBindings.
  bool has_shader_objects_ = false;
  /// Whether the last graphics program had shader objects, which need the commands with a count.
  bool counts_viewports_ = false;
  VkPipelineLayout pipeline_layout_ = VK_NULL_HANDLE;
  VkShaderStageFlags push_stages_ = 0;
  std::uint32_t push_block_size_ = 0;
  VkDeviceSize index_offset_ = 0;
  const VulkanLayout* layout_ = nullptr;
  /// The last that were recorded. They are recorded again when `counts_viewports_` changes.
  std::optional<VkViewport> viewport_;
  std::optional<VkRect2D> scissor_;
  SetWriter writer_;
  std::vector<VkBufferCopy> regions_;
};

}  // namespace ferry::vk
