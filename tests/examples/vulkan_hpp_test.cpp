// Vulkan-Hpp's handles go in as they are, and ferry's come out as Vulkan-Hpp's.
#include <vulkan/vulkan_raii.hpp>

#include "vulkan/tables.hpp"

namespace game {
namespace {

// Without the alias, `vk` would be ambiguous.
using namespace ferry;
namespace vk = ::vk;

using test::Object;
using test::value_of;

TEST(VulkanHpp, PlainUniqueAndRaiiHandlesReachTheShader) {
  test::Rig rig;
  const vk::raii::Context loader;
  vk::raii::Instance instance(loader, rig.device().instance());
  const vk::raii::PhysicalDevice gpu(instance, rig.device().physical());
  vk::raii::Device owner(gpu, rig.device().handle());
  {
    const vk::Device device = *owner;
    const auto context =
        value_of(ferry::vk::Context::adopt({*instance, *gpu, device, vkGetInstanceProcAddr}));

    const vk::DescriptorSetLayoutCreateInfo no_bindings;
    const vk::raii::DescriptorSetLayout own_layout(owner, no_bindings);
    const auto adopted = value_of(context.adopt_layout(*own_layout, no_bindings));
    EXPECT_EQ(vk::DescriptorSetLayout(adopted.handle()), *own_layout);

    const test::Probe probe{
        test::object_block +
            "layout(set = 0, binding = 0) uniform sampler2D first;"
            "layout(set = 0, binding = 1) uniform sampler2D second;"
            "layout(set = 2, binding = 0) readonly buffer Extra { vec4 value; } extra;",
        "object.row",
        {"object.value", "textureLod(first, vec2(1.25), 0)", "textureLod(second, vec2(1.25), 0)",
         "extra.value"}};
    const auto made =
        rig.pipeline(context.program(DrawnBy::ferry,
                                     {test::compile(Stage::vertex, probe.vertex_source()),
                                      test::compile(Stage::fragment, probe.fragment_source())},
                                     {per_draw<Object>("object")}));
    const vk::PipelineLayout layout = made.program.layout();
    EXPECT_TRUE(layout);

    const test::Textures textures(rig.device());
    const vk::ImageView view = textures.red_image.view();
    const vk::UniqueSampler repeat = device.createSamplerUnique({});
    const vk::raii::Sampler clamp(
        owner, vk::SamplerCreateInfo().setAddressModeU(vk::SamplerAddressMode::eClampToEdge));
    const auto extra = tool::gpu::Buffer::host_copy(
        rig.device(), std::as_bytes(std::span(test::green)), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    const vk::Buffer buffer = extra.handle();
    const vk::Pipeline pipeline = made.handle.get();
    const auto material =
        value_of(context.material(made.program, {{"first", ferry::vk::Texture{view, *repeat}}}));

    const test::Picture picture = rig.frame([&](auto&, vk::CommandBuffer commands) {
      auto pass = context.begin_frame(0, -1).record(commands);
      pass.use(made.program, pipeline);
      pass.set(material);
      pass.bind("second", ferry::vk::Texture{view, *clamp});
      pass.bind("extra", ferry::vk::Buffer{buffer});
      pass.scissor(vk::Rect2D({0, 0}, {4, 1}));
      pass.draw(test::triangle, test::numbered(0));
      pass.draw(test::triangle, test::numbered(1));
      EXPECT_TRUE(pass.finish());
    });
    EXPECT_EQ(picture.row(0, 4),
              (test::Row{test::numbered(0).value, test::red, test::white, test::green}));
    EXPECT_EQ(picture.row(1), test::Row{test::undrawn}) << "it is outside the scissor";
  }
  // These are the rig's.
  owner.release();
  instance.release();
}

}  // namespace
}  // namespace game
