#include <ferry/webgpu/context.hpp>

#include "message.hpp"
#include "webgpu/runtime.hpp"

namespace ferry::webgpu {

Result<Recording*> Frame::lease(const void* encoder) const {
  if (!begun_) return begun_.error();
  if (encoder == nullptr) return fail(ErrorCode::invalid_argument, "the encoder is null");
  return runtime_->lease(number_);
}

Recorder Frame::record(WGPURenderPassEncoder pass) const {
  const auto recording = lease(pass);
  if (recording) (*recording)->begin(pass, nullptr);
  return {runtime_, recording};
}

Recorder Frame::record(WGPUComputePassEncoder pass) const {
  const auto recording = lease(pass);
  if (recording) (*recording)->begin(nullptr, pass);
  return {runtime_, recording};
}

Result<void> Frame::upload(WGPUCommandEncoder encoder, AnyTable& table) const {
  const auto recording = lease(encoder);
  if (!recording) return recording.error();
  (*recording)->begin(nullptr, nullptr);
  (*recording)->upload(encoder, table.state_, runtime_->memory.largest_page_bytes);
  const auto finished = runtime_->finish(**recording);
  return finished ? Result<void>() : finished.error();
}

Result<void> Frame::abandon() const { return begun_ ? runtime_->abandon(number_) : begun_; }

}  // namespace ferry::webgpu
