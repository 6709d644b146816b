// The host's textures, samplers and buffers, and several blocks in one set.
#include <cstring>

#include "vulkan/objects.hpp"

namespace ferry::test::resources_test {
namespace {

class Resources : public RouteTest {
 protected:
  Rig rig;
  Textures textures{rig.device()};
};

INSTANTIATE_TEST_SUITE_P(On, Resources, testing::ValuesIn(every_route), route_name);

TEST_P(Resources, TexturesAndSamplersAreBoundByNameInTheBlocksOwnSet) {
  const Probe probe{object_block + R"(
    layout(set = 1, binding = 1) uniform sampler2D albedo;
    layout(set = 1, binding = 2) uniform texture2D layers[2];
    layout(set = 1, binding = 3) uniform sampler wrap;
    layout(set = 1, binding = 4) uniform sampler2D never_read;
    layout(set = 1, binding = 5) uniform sampler nor_this;
    layout(set = 1, binding = 6) uniform texture2D nor_that;
    layout(set = 1, binding = 7) readonly buffer Unread { float x; } unread;)",
                    "object.row",
                    {"object.value", "textureLod(albedo, vec2(0.25), 0)",
                     "textureLod(sampler2D(layers[1], wrap), vec2(1.25), 0)"}};
  const Pipeline pipeline =
      rig.pipeline(rig.program(probe, {per_draw<Object>("object", GetParam())}));
  for (int frame = 0; frame < 2; ++frame) {
    const Picture picture = rig.batch(pipeline, [&](auto& batch) {
      batch.bind("layers", vk::Texture{textures.red_image.view()}, 0);
      batch.bind(Slot{1, 2}, vk::Texture{textures.green_image.view()}, 1);
      for (std::uint32_t i = 0; i < 8; ++i) {
        batch.bind("albedo", vk::Texture{(i < 4 ? textures.red_image : textures.green_image).view(),
                                         textures.repeat.get()});
        batch.bind("wrap", vk::Sampler{(i < 6 ? textures.repeat : textures.clamp).get()});
        batch.draw(triangle, numbered(i));
      }
    });
    for (std::uint32_t i = 0; i < 8; ++i) {
      EXPECT_EQ(picture.row(i, 3),
                (Row{numbered(i).value, i < 4 ? red : green, i < 6 ? green : white}));
    }
    EXPECT_EQ(picture.counts().draw_calls, GetParam() == Route::batch ? 3 : 8);
  }
}

TEST_P(Resources, TheHostsBuffersAreBoundByName) {
  std::array<Pixel, 32> numbers{};
  for (std::uint32_t i = 0; i < numbers.size(); ++i) numbers[i] = numbered(i).value;
  const gpu::Buffer buffer = gpu::Buffer::host_copy(rig.device(), std::as_bytes(std::span(numbers)),
                                                    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                                        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                                        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT);
  const VkBufferViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                         .buffer = buffer.handle(),
                                         .format = VK_FORMAT_R32G32B32A32_SFLOAT,
                                         .range = VK_WHOLE_SIZE};
  const auto view = FERRY_GPU_CREATE(BufferView, rig.device().handle(), view_info);

  const Probe probe{
      object_block + surface_block + R"(
    layout(set = 2, binding = 0) readonly buffer Table { vec4 entries[]; } table;
    layout(set = 2, binding = 1) uniform textureBuffer texels;)",
      "object.row",
      {"table.entries[object.row]", "surface.tint", "texelFetch(texels, object.row)"}};
  const Pipeline pipeline =
      rig.pipeline(rig.program(probe, {per_draw<Object>("object", GetParam())}));
  const Picture picture = rig.batch(pipeline, [&](auto& batch) {
    batch.bind("table", vk::Buffer{buffer.handle(), 256, 256});
    batch.bind("surface", vk::Buffer{buffer.handle(), 256});
    batch.bind("texels", vk::TexelBuffer{view.get()});
    batch.draw(triangle, numbered(1));
    batch.draw(triangle, numbered(2));
  });
  EXPECT_EQ(picture.row(1, 3), (Row{numbers[17], numbers[16], numbers[1]}));
  EXPECT_EQ(picture.row(2, 3), (Row{numbers[18], numbers[16], numbers[2]}));
}

TEST_P(Resources, EachElementOfAnArrayInTheBlocksOwnSetIsBound) {
  std::array<Pixel, 32> numbers{red};
  numbers[16] = green;
  const gpu::Buffer buffer = gpu::Buffer::host_copy(rig.device(), std::as_bytes(std::span(numbers)),
                                                    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  const Probe probe{object_block + R"(
    layout(set = 1, binding = 1) uniform sampler2D maps[2];
    layout(set = 1, binding = 2) readonly buffer Part { vec4 colour; } parts[2];)",
                    "object.row",
                    {"parts[0].colour", "parts[1].colour", "textureLod(maps[0], vec2(0.25), 0)",
                     "textureLod(maps[1], vec2(0.25), 0)"}};
  const Pipeline pipeline =
      rig.pipeline(rig.program(probe, {per_draw<Object>("object", GetParam())}));
  const Picture picture = rig.batch(pipeline, [&](auto& batch) {
    for (const std::uint32_t i : {1U, 0U}) {
      batch.bind("maps", textures.alternate(i), i);
      batch.bind("parts", vk::Buffer{buffer.handle(), i * 256, 16}, i);
    }
    batch.draw(triangle, numbered(0));
    batch.bind("maps", textures.alternate(0), 1);
    batch.draw(triangle, numbered(1));
  });
  EXPECT_EQ(picture.row(0, 4), (Row{red, green, red, green}));
  EXPECT_EQ(picture.row(1, 4), (Row{red, green, red, red}));
}

// Merging would make the index differ within one draw, which a descriptor array does not allow.
TEST_P(Resources, ABlockThatIndexesADescriptorArrayIsBatchedOnlyWithDescriptorIndexing) {
  const Probe probe{object_block + "layout(set = 0, binding = 0) uniform sampler2D pair[2];",
                    "object.row",
                    {"textureLod(pair[object.row % 2], vec2(0.25), 0)"},
                    ReadIn::fragment};
  const auto program = rig.program(probe, {per_draw<Object>("object", GetParam())});
  if (GetParam() == Route::batch && !rig.features().descriptor_indexing) {
    expect_error(program, ErrorCode::route_unavailable, {"'object'"});
  } else {
    EXPECT_EQ(value_of(program).routes()[0].route, GetParam());
  }
}

TEST(PushDescriptor, CarriesABlockAndATextureThatChangeWithEveryDraw) {
  Rig rig;
  if (!rig.has(Route::push_descriptor)) GTEST_SKIP() << "the device has no push descriptors";
  const Textures textures(rig.device());
  // An index that is not a constant rules out push, and the host's drawing rules out batch.
  const Probe probe{
      object_block + surface_block + "layout(set = 1, binding = 1) uniform sampler2D albedo;",
      "object.row",
      {"vec4(object.value[object.row % 4])", "surface.tint", sample_albedo}};
  const Pipeline pipeline = rig.pipeline(rig.program(
      probe, {per_draw<Object>("object"), per_material<Surface>("surface")}, DrawnBy::host));
  EXPECT_EQ(pipeline.program.routes()[0].route, Route::push_descriptor);
  const vk::Material material =
      value_of(rig.context().material(pipeline.program, {}, Surface{red}));

  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer cmd) {
    pipeline.use_in(pass);
    pass.set(material);
    for (std::uint32_t i = 0; i < Picture::height; ++i) {
      pass.bind("albedo", textures.alternate(i));
      if (pass.prepare(numbered(i))) vkCmdDraw(cmd, 3, 1, 0, 0);
    }
  });
  for (std::uint32_t i = 0; i < Picture::height; ++i) {
    const float part = numbered(i).value[i % 4];
    EXPECT_EQ(picture.row(i, 3), (Row{{part, part, part, part}, red, alternate_colour(i)}));
  }
}

TEST(OneSet, DynamicUniformAndStorageOffsetsGoInBindingOrder) {
  Rig rig;
  const Probe probe{R"(
    layout(set = 0, binding = 5) uniform Five { vec4 tint; } five;
    layout(set = 0, binding = 7) readonly buffer Seven { vec4 tint; } seven;
    layout(set = 0, binding = 0) uniform Object { int row; vec4 value; } object;
    layout(set = 0, binding = 2) uniform Two { vec4 tint; } unread;
    layout(set = 0, binding = 3) readonly buffer Three { vec4 tint; } three;)",
                    "object.row",
                    {"object.value", "three.tint", "five.tint", "seven.tint"}};
  const Pipeline pipeline =
      rig.pipeline(rig.program(probe, {per_material<Surface>("five", Route::dynamic),
                                       per_material<Surface>("seven", Route::dynamic),
                                       per_draw<Object>("object", Route::dynamic),
                                       per_material<Surface>("unread", Route::dynamic),
                                       per_draw<Surface>("three", Route::dynamic)}));
  const Picture picture = rig.batch(pipeline, [](auto& batch) {
    batch.set("seven", Surface{numbered(700).value});
    for (std::uint32_t i = 0; i < 6; ++i) {
      batch.set("five", Surface{numbered(500 + i / 3).value});
      batch.draw(triangle, numbered(i), Surface{numbered(300 + i / 2).value});
    }
  });
  for (std::uint32_t i = 0; i < 6; ++i) {
    EXPECT_EQ(picture.row(i, 4), (Row{numbered(i).value, numbered(300 + i / 2).value,
                                      numbered(500 + i / 3).value, numbered(700).value}));
  }
  EXPECT_EQ(picture.counts().set_writes, 1);
}

TEST(Stream, ItsSlicesCanBeBoundLikeAnyBuffer) {
  Rig rig;
  const Probe probe{object_block, "object.row", {"object.value"}};
  const Pipeline pipeline = rig.pipeline(rig.program(probe, {}));
  const Picture picture = rig.frame([&](vk::Recorder& pass, VkCommandBuffer) {
    vk::Stream stream = rig.context().begin_frame(0, -1).stream();
    pipeline.use_in(pass);
    for (std::uint32_t i = 0; i < 3; ++i) {
      const vk::Slice slice = value_of(stream.allocate(32));
      const Object object = numbered(i);
      std::memcpy(slice.bytes.data(), &object.row, sizeof object.row);
      std::memcpy(&slice.bytes[16], object.value.data(), sizeof object.value);
      pass.bind("object", vk::Buffer{slice.buffer, slice.offset, slice.bytes.size()});
      pass.draw(triangle);
    }
    EXPECT_TRUE(stream.finish());
  });
  expect_numbered(picture, 3);
}

}  // namespace
}  // namespace ferry::test::resources_test
