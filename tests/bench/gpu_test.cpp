// Every device test trusts the validation log, so it must be seen to catch something.
#include <gmock/gmock.h>

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"

namespace ferry::test::gpu_test {
namespace {

using namespace tool::gpu;
using testing::Contains;
using testing::HasSubstr;

TEST(ValidationLog, HearsOfAMissingBarrier) {
  const auto log = std::make_shared<ValidationLog>();
  const Device device({.validation = log});
  const Buffer buffer(device, 16, VK_BUFFER_USAGE_TRANSFER_DST_BIT, Memory::device);
  const auto fill_twice = [&](bool with_barrier) {
    submit_and_wait(device, [&](VkCommandBuffer cmd) {
      full_barrier(cmd);
      vkCmdFillBuffer(cmd, buffer.handle(), 0, 16, 1);
      if (with_barrier) full_barrier(cmd);
      vkCmdFillBuffer(cmd, buffer.handle(), 0, 16, 2);
    });
    return log->take();
  };
  EXPECT_THAT(fill_twice(true), testing::IsEmpty());
  EXPECT_THAT(fill_twice(false), Contains(HasSubstr("SYNC-HAZARD-WRITE-AFTER-WRITE")));
}

TEST(ValidationLog, HearsOfALeakAsTheDeviceGoes) {
  const auto log = std::make_shared<ValidationLog>();
  {
    const Device device({.validation = log});
    const VkFenceCreateInfo info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence leaked = VK_NULL_HANDLE;
    check(vkCreateFence(device.handle(), &info, nullptr, &leaked), "vkCreateFence");
    EXPECT_NO_THROW(log->throw_if_any());
  }
  EXPECT_THAT([&] { log->throw_if_any(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("VUID-vkDestroyDevice")));
}

}  // namespace
}  // namespace ferry::test::gpu_test
