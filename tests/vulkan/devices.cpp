#include "vulkan/devices.hpp"

#include <gtest/gtest.h>

#include <map>

namespace ferry::test {
namespace {

class Devices : public testing::Environment {
 public:
  const SharedDevice& get(DeviceKind kind) {
    if (!made_.contains(kind)) made_.emplace(kind, create(kind));
    return made_.at(kind);
  }

  void TearDown() override {
    for (auto& [kind, shared] : made_) {
      shared.device.reset();
      for (const std::string& message : shared.log->take()) ADD_FAILURE() << message;
    }
    made_.clear();
  }

 private:
  static SharedDevice create(DeviceKind kind) {
    using tool::host::Extensions;
    const gpu::DeviceOptions options{
        .validation = std::make_shared<gpu::ValidationLog>(),
        .multi_draw_indirect = kind != DeviceKind::no_multi_draw,
        .draw_indirect_first_instance = kind != DeviceKind::no_first_instance,
        .max_api_version = kind == DeviceKind::vulkan_1_1 ? VK_API_VERSION_1_1 : VK_API_VERSION_1_3,
        .second_queue = kind == DeviceKind::full};
    const auto extensions =
        kind == DeviceKind::no_extensions ? Extensions::none : Extensions::requested;
    return {options.validation, std::make_unique<tool::host::Device>(options, extensions)};
  }

  std::map<DeviceKind, SharedDevice> made_;
};

// GoogleTest owns it.
Devices* const devices = static_cast<Devices*>(testing::AddGlobalTestEnvironment(new Devices));

}  // namespace

const SharedDevice& shared_device(DeviceKind kind) { return devices->get(kind); }

}  // namespace ferry::test
