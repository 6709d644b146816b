// Real devices under validation. They are slow to create, so all tests share them.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "host/device.hpp"

namespace ferry::test {

namespace gpu = tool::gpu;

enum class DeviceKind {
  /// All that ferry asks for, and a second queue where there is one.
  full,
  /// On an instance of Vulkan 1.1, where inline blocks are an extension.
  vulkan_1_1,
  no_extensions,
  no_multi_draw,
  no_first_instance,
  /// As `full`, with whatever it has of device addresses, ray tracing, mesh shaders, pipeline
  /// libraries and shader objects.
  modern,
};

/// The version of Vulkan that the validation layer was made for, or 0 if there is none.
std::uint32_t layer_version();

struct SharedDevice {
  std::shared_ptr<gpu::ValidationLog> log;
  std::unique_ptr<tool::host::Device> device;
  /// The extensions that DeviceKind::modern added, each with its main feature.
  std::set<std::string> extensions = {};
};

/// Created on first use and destroyed after the last test. What is in its log by then, such as an
/// object that was leaked, fails the run.
const SharedDevice& shared_device(DeviceKind kind);

}  // namespace ferry::test
