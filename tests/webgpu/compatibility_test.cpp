// The limits of compatibility mode, which ferry asks for, or the host tells it where webgpu.h
// can't.
#include <gmock/gmock.h>

#include "webgpu/rig.hpp"

namespace ferry::test::compatibility_test {
namespace {

using testing::HasSubstr;

/// A program whose fragment stage reads a per-draw block and `buffers` storage arrays.
Result<webgpu::Program> program_with(const webgpu::DeviceInfo& device, std::uint32_t buffers) {
  std::string sum = "tint(draw)";
  std::vector<webgpu::ResourceDeclaration> resources;
  for (std::uint32_t i = 0; i < buffers; ++i) {
    const std::string name = "list" + std::to_string(i);
    resources.push_back(webgpu::storage_array<std::uint32_t>(name, Frequency::per_frame));
    sum += " + " + name + "[0]";
  }
  return value_of(webgpu::Context::adopt(device))
      .program(
          DrawnBy::ferry,
          "struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat, either) "
          "draw: u32 }\n"
          "@vertex fn corner(@builtin(instance_index) draw: u32) -> Corner {\n"
          "  return Corner(vec4f(), draw);\n}\n"
          "@fragment fn paint(@location(0) @interpolate(flat, either) draw: u32) -> @location(0) "
          "u32 {"
          " return " +
              sum + "; }",
          {per_draw<std::uint32_t>("tint")}, resources);
}

TEST(CompatibilityMode, IsDetectedOnADeviceThatIsInIt) {
  if (!wgpu::in_compatibility_mode()) GTEST_SKIP() << "the device is not in compatibility mode";
  const Rig rig({Route::automatic, true});
  const webgpu::DeviceInfo device{rig.device.handle()};
  const webgpu::Program full = value_of(program_with(device, 4));
  EXPECT_EQ(full.routes()[0].route, Route::batch);
  const WGPUColorTargetState target{.format = WGPUTextureFormat_R32Uint,
                                    .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{.targetCount = 1, .targets = &target};
  // The rig fails the test if WebGPU finds this pipeline past a limit.
  wgpu::own(value_of(full.create_render_pipeline(
      {.multisample = {.count = 1, .mask = ~0U}, .fragment = &fragment})));
  expect_error(program_with(device, 5), ErrorCode::limit_exceeded,
               {"'list4'", "device's 4", "fragment stage"});
}

TEST(CompatibilityMode, AllowsTheFragmentStageFourStorageBuffers) {
  if (wgpu::in_compatibility_mode()) GTEST_SKIP() << "the device can't give more than four";
  const Rig rig;
  webgpu::DeviceInfo device{.device = rig.device.handle(), .vertex_storage_buffers = false};
#ifdef WGPU_COMPATIBILITY_MODE_LIMITS_INIT
  // With this header ferry asks the device, which is a core one, and assumes nothing.
  value_of(program_with(device, 5));
  device.fragment_storage_buffers = 4;
#endif
  value_of(program_with(device, 4));
  expect_error(program_with(device, 5), ErrorCode::limit_exceeded,
               {"'list4'", "device's 4", "fragment stage"});
  device.fragment_storage_buffers = 5;
  value_of(program_with(device, 5));
  value_of(program_with({.device = rig.device.handle()}, 5));
}

TEST(CompatibilityMode, CountsTheRecordsAmongThem) {
  const Rig rig;
  webgpu::DeviceInfo device{.device = rig.device.handle()};
  if (!wgpu::in_compatibility_mode()) device.fragment_storage_buffers = 4;
  EXPECT_EQ(value_of(program_with(device, 3)).routes()[0].route, Route::batch);
  const BlockRoute crowded = value_of(program_with(device, 4)).routes()[0];
  EXPECT_EQ(crowded.route, Route::dynamic);
  EXPECT_THAT(crowded.reason, HasSubstr("all 4 of the fragment stage's storage buffers"));
}

}  // namespace
}  // namespace ferry::test::compatibility_test
