#include <ferry/vulkan/context.hpp>

#include "message.hpp"
#include "vulkan/runtime.hpp"

namespace ferry::vk {

Result<void> Frame::check_open(const Device& owner) const {
  if (error_) return *error_;
  if (&owner != runtime_->device().get())
    return fail(ErrorCode::invalid_argument, "the frame is another context's");
  return runtime_->check_open(number_);
}

Result<void> Frame::abandon() const { return error_ ? *error_ : runtime_->abandon(number_); }

Result<Recording*> Frame::lease() const {
  if (error_) return *error_;
  return runtime_->lease(number_);
}

Recorder Frame::record(VkCommandBuffer commands) const {
  if (commands == VK_NULL_HANDLE) {
    return Recorder(fail(ErrorCode::invalid_argument, "record() was given a null command buffer"));
  }
  const auto recording = lease();
  if (!recording) return Recorder(recording.error());
  (*recording)->begin(commands, number_);
  return {runtime_, **recording};
}

Stream Frame::stream() const { return {runtime_, lease()}; }

}  // namespace ferry::vk
