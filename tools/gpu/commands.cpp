#include "gpu/commands.hpp"

#include <array>
#include <cstdint>

namespace ferry::tool::gpu {
namespace {

void barrier(VkCommandBuffer cmd, VkPipelineStageFlags before_stage, VkAccessFlags before_access) {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = before_access};
  vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, before_stage, 0, 1, &memory, 0,
                       nullptr, 0, nullptr);
}

}  // namespace

Commands::Commands(const Device& device)
    : Commands(device, {device.queue(), device.queue_family(), device.timestamp_bits()}) {}

Commands::Commands(const Device& device, const Queue& queue) : device_(device), queue_(queue) {
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = queue.family};
  pool_ = FERRY_GPU_CREATE(CommandPool, device.handle(), pool);
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  fence_ = FERRY_GPU_CREATE(Fence, device.handle(), fence);
  if (queue.timestamp_bits != 0) {
    const VkQueryPoolCreateInfo queries{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                        .queryCount = 2};
    timestamps_ = FERRY_GPU_CREATE(QueryPool, device.handle(), queries);
  }
  const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device.handle(), &buffer, &buffer_), "vkAllocateCommandBuffers");
}

Commands::~Commands() {
  VkFence fence = fence_.get();
  if (pending_) vkWaitForFences(device_.handle(), 1, &fence, VK_TRUE, UINT64_MAX);
}

VkCommandBuffer Commands::begin() {
  wait();
  check(vkResetCommandPool(device_.handle(), pool_.get(), 0), "vkResetCommandPool");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(buffer_, &info), "vkBeginCommandBuffer");
  if (timestamps_.get() != VK_NULL_HANDLE) {
    vkCmdResetQueryPool(buffer_, timestamps_.get(), 0, 2);
    // Written once earlier submits have drained, so that their tail is not counted.
    vkCmdWriteTimestamp(buffer_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 0);
  }
  return buffer_;
}

void Commands::submit(VkSemaphore before, VkSemaphore after) {
  if (timestamps_.get() != VK_NULL_HANDLE) {
    vkCmdWriteTimestamp(buffer_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 1);
  }
  barrier(buffer_, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  check(vkEndCommandBuffer(buffer_), "vkEndCommandBuffer");
  const VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = before == VK_NULL_HANDLE ? 0U : 1U,
                          .pWaitSemaphores = &before,
                          .pWaitDstStageMask = &waiting,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &buffer_,
                          .signalSemaphoreCount = after == VK_NULL_HANDLE ? 0U : 1U,
                          .pSignalSemaphores = &after};
  check(vkQueueSubmit(queue_.handle, 1, &info, fence_.get()), "vkQueueSubmit");
  pending_ = true;
}

void Commands::wait() {
  if (!pending_) return;
  VkFence fence = fence_.get();
  check(vkWaitForFences(device_.handle(), 1, &fence, VK_TRUE, UINT64_MAX), "vkWaitForFences");
  pending_ = false;
  check(vkResetFences(device_.handle(), 1, &fence), "vkResetFences");
}

std::optional<double> Commands::gpu_ms() {
  wait();
  if (timestamps_.get() == VK_NULL_HANDLE) return std::nullopt;
  std::array<std::uint64_t, 2> ticks{};
  check(vkGetQueryPoolResults(device_.handle(), timestamps_.get(), 0, 2, sizeof ticks, ticks.data(),
                              sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "vkGetQueryPoolResults");
  const std::uint64_t elapsed = (ticks[1] - ticks[0]) & UINT64_MAX >> (64 - queue_.timestamp_bits);
  return static_cast<double>(elapsed) * device_.limits().timestampPeriod / 1e6;
}

void submit_and_wait(const Device& device, const std::function<void(VkCommandBuffer)>& record) {
  Commands commands(device);
  record(commands.begin());
  commands.submit();
  commands.wait();
}

void full_barrier(VkCommandBuffer cmd) {
  barrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

}  // namespace ferry::tool::gpu
