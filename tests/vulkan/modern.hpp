// What the tests of optional Vulkan extensions share.
#pragma once

#include "vulkan/objects.hpp"

#include <shaders.hpp>

#include "bench/vulkan/c_device.hpp"
#include "c/support.hpp"

/// Skips the test unless DeviceKind::modern has that extension.
#define FERRY_NEED(extension)                                            \
  if (!shared_device(DeviceKind::modern).extensions.contains(extension)) \
  GTEST_SKIP() << "the device or its validation layer lacks " << (extension)

/// The function of that name on DeviceKind::modern.
#define FERRY_VK(name) reinterpret_cast<PFN_##name>(modern_function(#name))

namespace ferry::test {

inline const gpu::Device& modern_device() {
  return shared_device(DeviceKind::modern).device->gpu();
}

inline PFN_vkVoidFunction modern_function(const char* name) {
  return vkGetDeviceProcAddr(modern_device().handle(), name);
}

inline std::vector<BlockDeclaration> surface_and_object(Route object = Route::automatic) {
  return {per_material<Surface>("surface"), per_draw<Object>("object", object)};
}

inline Pixel all(float number) { return {number, number, number, number}; }

/// A context of the C API on DeviceKind::modern, with one frame.
class CModern {
 public:
  explicit CModern(VkBufferUsageFlags extra_usage = 0) {
    FerryVkContextInfo info =
        tool::bench::c_info_of(shared_device(DeviceKind::modern).device->info());
    info.extra_usage = extra_usage;
    context_ = c_create(ferry_context_destroy, ferry_vk_context_create, &info);
  }

  /// Its blocks 'surface' and 'object' take their members from the shaders.
  [[nodiscard]] CHandle<FerryProgram> program(
      FerryDrawnBy drawn_by, std::initializer_list<std::span<const std::uint32_t>> stages,
      FerryVkLayoutInfo info = {}) const {
    std::vector<FerryVkShader> shaders;
    for (const auto words : stages) shaders.push_back({words.data(), words.size()});
    const std::array blocks{FerryBlock{"surface", FERRY_PER_MATERIAL},
                            FerryBlock{"object", FERRY_PER_DRAW}};
    info.blocks = blocks.data();
    info.block_count = blocks.size();
    info.shaders = shaders.data();
    info.shader_count = shaders.size();
    return c_create(ferry_program_destroy, ferry_vk_program_create, context_.get(), drawn_by,
                    &info);
  }

  /// Gives the blocks numbered(index) and shade(index).
  static void set(FerryRecorder* pass, std::uint32_t index) {
    const Object object = numbered(index);
    ferry_set(pass, path("object.row"), FERRY_I32, &object.row, 1);
    ferry_set(pass, path("object.value"), FERRY_F32, object.value.data(), 4);
    ferry_set(pass, path("surface.tint"), FERRY_F32, shade(index).data(), 4);
  }

  /// Records its frame, which must succeed, into the command buffer of `shot`.
  void record(const Shot& shot, const std::function<void(FerryRecorder*)>& body) const {
    const auto frame = c_create(ferry_frame_destroy, ferry_frame_begin, context_.get(), 0, -1);
    const auto pass = c_create(ferry_recorder_destroy, ferry_vk_record, frame.get(), shot.cmd());
    body(pass.get());
    c_call(ferry_finish, pass.get(), nullptr);
  }

 private:
  CHandle<FerryContext> context_{nullptr, ferry_context_destroy};
};

}  // namespace ferry::test
