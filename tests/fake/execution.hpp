// What the fake GPU saw when it ran a command buffer.
#pragma once

#include <ferry/mesh.hpp>
#include <ferry/shader/interface.hpp>

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ferry::test::fake {

/// Tells one object from every other that a driver ever had, which its handle does not. 0 is none.
using Id = std::uint64_t;
using Bytes = std::vector<std::byte>;

/// What one descriptor, or a vertex or index buffer binding, refers to.
struct Bound {
  /// A buffer, an image view or a buffer view.
  Id object = 0;
  Id sampler = 0;
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  /// The dynamic offset is included.
  VkDeviceSize offset = 0;
  VkDeviceSize range = 0;
};

/// The dynamic state beside the scissor. What no command has set is 0.
struct RasterState {
  VkViewport viewport{};
  /// The constant factor, the clamp and the slope factor.
  std::array<float, 3> depth_bias{};
  /// Of the front face and the back face.
  std::array<std::uint32_t, 2> stencil_reference{};
  VkCullModeFlags cull_mode = 0;
};

/// One instance of one mesh, however it was recorded, or one dispatch.
struct Draw {
  Id pipeline = 0;
  Mesh mesh;
  std::uint32_t instance = 0;
  /// All 0 unless it is a dispatch.
  std::array<std::uint32_t, 3> groups{};
  VkRect2D scissor{};
  RasterState raster;
  Bound index_buffer;
  std::map<std::uint32_t, Bound> vertex_buffers;
  /// What the shaders read for each block that they use, by its variable's name, wherever their
  /// SPIR-V has it: in or behind a descriptor, in push constants or in this instance's record. A
  /// block ends with its last member, and a runtime array with its descriptor's range.
  std::map<std::string, Bytes, std::less<>> blocks;
  /// Each descriptor that the shaders use, by slot and array element.
  std::map<std::pair<Slot, std::uint32_t>, Bound> descriptors;
};

struct Command {
  /// Such as "vkCmdDraw".
  std::string_view name;
  /// The instances of a direct draw, the draws of an indirect one, the sets of a bind, or the
  /// bytes of a copy.
  std::uint32_t count = 0;
  std::uint32_t first_set = 0;
  std::vector<std::uint32_t> dynamic_offsets = {};
};

struct Execution {
  std::vector<Command> commands;
  std::vector<Draw> draws;
};

}  // namespace ferry::test::fake
