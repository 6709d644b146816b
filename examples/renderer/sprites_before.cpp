// The pass by hand: a ring of dynamic uniform blocks, and a bind and a draw for each sprite.
#include <glm/mat3x4.hpp>

#include <cstring>

#include "shaders.hpp"
#include "sprites.hpp"

namespace {

struct CameraBlock {
  glm::vec2 scroll;
  float zoom;
  float padding;
};
struct SpriteBlock {
  glm::mat3x4 transform;  // std140 pads each column
  std::uint32_t colour;
  alignas(16) glm::vec3 tint;
};
constexpr std::uint32_t most_sprites = 4096;

class ByHand final : public SpritePass {
 public:
  explicit ByHand(Engine& engine) : engine_(engine) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(engine.gpu, &properties);
    const VkDeviceSize alignment = properties.limits.minUniformBufferOffsetAlignment;
    stride_ = (sizeof(SpriteBlock) + alignment - 1) / alignment * alignment;
    frame_bytes_ = (1 + most_sprites) * stride_;
    ring_ = engine.create_buffer(HOST_FRAMES_IN_FLIGHT * frame_bytes_,
                                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);

    constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    const VkDescriptorSetLayoutBinding binding{0, type, 1, VK_SHADER_STAGE_VERTEX_BIT};
    VkDescriptorSetLayout block = engine.create_set_layout(
        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
    camera_set_ = engine.create_set(block, type, {ring_.handle, 0, sizeof(CameraBlock)});
    sprite_set_ = engine.create_set(block, type, {ring_.handle, 0, sizeof(SpriteBlock)});
    layout_ = engine.create_pipeline_layout(std::array{engine.global_layout, block, block});
    pipeline_ = engine.create_pipeline(layout_, shaders::sprite_vert, shaders::colour_frag);
  }

  std::uint64_t draw(const Frame& frame, const Camera& camera,
                     std::span<const Sprite> sprites) override {
    constexpr VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;

    if (sprites.size() > most_sprites) host_check(VK_ERROR_TOO_MANY_OBJECTS, "drawing sprites");
    const VkDeviceSize start = frame.number % HOST_FRAMES_IN_FLIGHT * frame_bytes_;
    VkDeviceSize end = start;
    const auto write_and_bind = [&](std::uint32_t index, VkDescriptorSet set, const auto& block) {
      const auto offset = static_cast<std::uint32_t>(end);
      std::memcpy(ring_.bytes + offset, &block, sizeof block);
      vkCmdBindDescriptorSets(frame.cmd, graphics, layout_, index, 1, &set, 1, &offset);
      end += stride_;
    };
    vkCmdBindPipeline(frame.cmd, graphics, pipeline_);
    vkCmdBindDescriptorSets(frame.cmd, graphics, layout_, 0, 1, &engine_.global_set, 0, nullptr);
    write_and_bind(1, camera_set_, CameraBlock{camera.scroll, camera.zoom});
    for (const Sprite& sprite : sprites) {
      const SpriteBlock block{glm::mat3x4(sprite.transform), sprite.colour, sprite.tint};
      write_and_bind(2, sprite_set_, block);
      vkCmdDraw(frame.cmd, 4, 1, 0, 0);
    }
    host_check(vmaFlushAllocation(engine_.vma, ring_.allocation, start, end - start), "flushing");

    return sprites.size();
  }

 private:
  Engine& engine_;
  VkDeviceSize stride_ = 0;
  VkDeviceSize frame_bytes_ = 0;
  Buffer ring_;
  VkDescriptorSet camera_set_ = VK_NULL_HANDLE;
  VkDescriptorSet sprite_set_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace

std::unique_ptr<SpritePass> make_sprites_before(Engine& engine) {
  return std::make_unique<ByHand>(engine);
}
