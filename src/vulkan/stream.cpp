#include <ferry/vulkan/stream.hpp>

#include <algorithm>
#include <utility>

#include "message.hpp"
#include "vulkan/runtime.hpp"

namespace ferry::vk {

Stream::Stream(std::shared_ptr<Runtime> runtime, const Result<Recording*>& lease) {
  if (lease) {
    runtime_ = std::move(runtime);
    lease_ = *lease;
  } else {
    failure_to_start_ = lease.error();
  }
}

Stream::Stream(Stream&& other) noexcept { *this = std::move(other); }

Stream& Stream::operator=(Stream&& other) noexcept {
  if (this == &other) return *this;
  if (lease_ != nullptr) static_cast<void>(finish());
  runtime_ = std::move(other.runtime_);
  lease_ = std::exchange(other.lease_, nullptr);
  failure_to_start_ = std::move(other.failure_to_start_);
  return *this;
}

Error Stream::closed() const {
  return failure_to_start_.value_or(Error{ErrorCode::wrong_order, "the stream has finished"});
}

Stream::~Stream() {
  if (lease_ != nullptr) static_cast<void>(finish());
}

Result<Slice> Stream::allocate(std::size_t size) {
  if (lease_ == nullptr) return closed();
  if (size == 0) return fail(ErrorCode::invalid_argument, "a slice can't have 0 bytes");
  if (size > max_page_bytes) {
    return fail(ErrorCode::limit_exceeded, "a slice of ", size, " bytes exceeds the limit of ",
                max_page_bytes);
  }
  const auto place = lease_->workspace().pages().shared.allocate(
      static_cast<std::uint32_t>(size), runtime_->device()->buffer_alignment());
  if (!place) return place.error();
  return Slice{buffer_of(*place->page), place->offset, {place->bytes(), size}};
}

Result<VkDescriptorSet> Stream::allocate_set(const SetLayout& layout) {
  if (lease_ == nullptr) return closed();
  if (&layout.layout_->device() != runtime_->device().get()) {
    return fail(ErrorCode::invalid_argument, "the layout was adopted by another context");
  }
  return lease_->workspace().allocate_set(layout.layout_);
}

Result<void> Stream::finish() {
  if (lease_ == nullptr) return closed();
  Recording* lease = std::exchange(lease_, nullptr);
  auto published = lease->workspace().publish();
  auto returned = runtime_->give_back(*lease, {});
  runtime_.reset();
  return published ? returned : published;
}

}  // namespace ferry::vk
