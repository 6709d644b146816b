// The same pass with ferry. No other file of the renderer knows of it.
#include "sprites.hpp"  // first, so that volk comes before any other Vulkan header

#include <ferry/ferry.hpp>
#include <ferry/vulkan/vma.hpp>

#include <cstdio>
#include <cstdlib>

#include "shaders.hpp"

FERRY_FIELDS(Camera, scroll, zoom);
FERRY_FIELDS(Sprite, transform, colour, tint);

namespace {

/// This engine ends the program on any failure.
template <class T>
T checked(ferry::Result<T> result) {
  if (result) return *std::move(result);
  std::fprintf(stderr, "%s\n", result.error().message.c_str());
  std::exit(1);
}

ferry::vk::Context adopt(const Engine& engine, ferry::vk::VmaAdapter& memory) {
  return checked(ferry::vk::Context::adopt(
      {engine.instance, engine.gpu, engine.device, vkGetInstanceProcAddr}, {.allocator = &memory}));
}

ferry::vk::Program make_program(const Engine& engine, const ferry::vk::Context& context) {
  auto global = checked(context.adopt_layout(engine.global_layout, Engine::global_layout_info));
  return checked(
      context.program(ferry::DrawnBy::ferry, {shaders::sprite_vert, shaders::colour_frag},
                      {ferry::per_frame<Camera>("camera"), ferry::per_draw<Sprite>("sprite")},
                      {.name = "sprites", .host_sets = {{0, global}}}));
}

class WithFerry final : public SpritePass {
 public:
  explicit WithFerry(Engine& engine)
      : engine_(engine),
        memory_(engine.vma),
        context_(adopt(engine, memory_)),
        program_(make_program(engine, context_)) {
    pipeline_ = checked(program_.create_graphics_pipeline(host_pipeline_info(&engine)));
    host_own(&engine, pipeline_);
  }

  std::uint64_t draw(const Frame& frame, const Camera& camera,
                     std::span<const Sprite> sprites) override {
    const auto number = static_cast<ferry::FrameNumber>(frame.number);
    const auto finished = static_cast<ferry::FrameNumber>(host_finished(&engine_));
    auto pass = context_.begin_frame(number, finished).record(frame.cmd);
    vkCmdBindDescriptorSets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, program_.layout(), 0, 1,
                            &engine_.global_set, 0, nullptr);
    pass.use(program_, pipeline_);
    pass.set(camera);
    pass.batch([&](auto& batch) {
      for (const Sprite& sprite : sprites) batch.draw(ferry::Mesh::vertices(4), sprite);
    });
    return checked(pass.finish()).draw_calls;
  }

 private:
  Engine& engine_;
  ferry::vk::VmaAdapter memory_;  // before the context, which it must outlive
  ferry::vk::Context context_;
  ferry::vk::Program program_;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace

std::unique_ptr<SpritePass> make_sprites_after(Engine& engine) {
  return std::make_unique<WithFerry>(engine);
}
