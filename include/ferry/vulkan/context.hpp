// Adopts the host's device. ferry never submits and never waits.
#pragma once

#include <ferry/error.hpp>
#include <ferry/memory/options.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/vulkan/allocator.hpp>
#include <ferry/vulkan/features.hpp>
#include <ferry/vulkan/program.hpp>
#include <ferry/vulkan/recorder.hpp>
#include <ferry/vulkan/stream.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace ferry::vk {

/// The host's device, of Vulkan 1.1 or later.
struct DeviceInfo {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  /// ferry finds every function through this, and links to no Vulkan library.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  /// What the device was created with, not what it supports.
  Features enabled = {};
};

struct Options {
  MemoryOptions memory = {};
  /// Must outlive the context. If null, ferry allocates a VkDeviceMemory for each page.
  Allocator* allocator = nullptr;
};

/// What a context holds at one moment.
struct Statistics {
  std::uint64_t pages = 0;
  std::uint64_t page_bytes = 0;
  /// The part of page_bytes that is in the GPU's own memory.
  std::uint64_t device_local_bytes = 0;
  std::uint64_t descriptor_pools = 0;
};

/// One frame's right to memory. Cheap to copy, and safe to share between threads.
/// If the frame could not begin, its recorders and streams return the reason.
class Frame {
 public:
  /// Starts to record into `commands`, which is in the recording state. A recorder starts with no
  /// program and no values, and is cheap: its pages and pools pass to the next when it finishes.
  [[nodiscard]] Recorder record(VkCommandBuffer commands) const;
  [[nodiscard]] Stream stream() const;

 private:
  friend class Context;
  Frame(std::shared_ptr<Runtime> runtime, FrameNumber number, std::optional<Error> error)
      : runtime_(std::move(runtime)), number_(number), error_(std::move(error)) {}

  [[nodiscard]] Result<Recording*> lease() const;

  std::shared_ptr<Runtime> runtime_;
  FrameNumber number_;
  std::optional<Error> error_;
};

/// ferry's state for one device. Every call is safe on any thread.
///
/// A shared handle. Its memory is freed when the last copy of it, and of its frames, recorders and
/// streams, is gone: let that be after the GPU has finished, and before the VkDevice is destroyed.
class Context {
 public:
  /// Fails with invalid_argument on a null handle or senseless options, and with unsupported if
  /// the device is older than Vulkan 1.1 or a function is missing.
  static Result<Context> adopt(const DeviceInfo& device, const Options& options = {});

  /// Makes a program from the SPIR-V of its stages and the blocks that ferry is to fill. Anything
  /// else that the shaders declare is given with Commands::bind().
  /// The error names the block or member that does not match, or the route that can't serve.
  Result<Program> program(DrawnBy drawn_by, std::vector<ShaderCode> stages,
                          const std::vector<BlockDeclaration>& blocks) const;

  /// Makes programs that share one pipeline layout and one route for each block, so that a recorder
  /// changes between them without binding anything again. Each may declare and read any part of the
  /// blocks and resources. They are returned in the order given.
  Result<std::vector<Program>> family(const std::vector<ProgramCode>& programs,
                                      const std::vector<BlockDeclaration>& blocks) const;

  /// Begins frame `number`, and says that every submit of every frame up to and including
  /// `last_finished` has finished or will never be made. Their memory is then used again.
  /// `number` is greater than `last_finished`, and not less than that of the previous call.
  [[nodiscard]] Frame begin_frame(FrameNumber number, FrameNumber last_finished) const;

  /// The device's limits, as the planner sees them.
  [[nodiscard]] const Limits& limits() const;
  [[nodiscard]] Statistics statistics() const;

 private:
  explicit Context(std::shared_ptr<Runtime> runtime) : runtime_(std::move(runtime)) {}

  std::shared_ptr<Runtime> runtime_;
};

}  // namespace ferry::vk
