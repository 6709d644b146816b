// Where a context's pages come from, and the budget that they count against.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

#include "memory/page.hpp"
#include "message.hpp"

namespace ferry {

enum class PageUse : std::uint8_t {
  /// The host writes it front to back, and publishes what it wrote.
  stream,
  /// The host writes scattered slots of it, each with DeviceMemory::write().
  slots,
  /// It is in the GPU's own memory, where the host may not be able to write it.
  device,
};

/// Makes a graphics API's buffers. Safe on any thread.
class DeviceMemory : public Publisher {
 public:
  explicit DeviceMemory(std::uint64_t budget_bytes) : budget_(budget_bytes) {}
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  virtual ~DeviceMemory() = default;

  virtual Result<const Page*> create_page(std::uint32_t size, PageUse use,
                                          std::string_view name) = 0;
  virtual void destroy_page(const Page& page) = 0;
  /// Fills a slot, which the GPU sees from the end of the next recorder on.
  virtual Result<void> write(const Placement& slot, const std::byte* bytes) = 0;

  [[nodiscard]] std::uint64_t budget() const { return budget_; }
  [[nodiscard]] std::uint64_t budget_left() const { return budget_ - held_; }

 protected:
  /// Counts `bytes` against the budget, or fails with over_budget. The caller locks.
  Result<void> charge(std::uint64_t bytes, std::string_view what) {
    if (bytes > budget_left()) {
      return fail(
          ErrorCode::over_budget, what, " of ", bytes, " bytes, on top of the ", held_.load(),
          " in use, would exceed the budget of ", budget_,
          "; report finished frames to begin_frame(), or raise MemoryOptions::budget_bytes");
    }
    held_ += bytes;
    return {};
  }
  void refund(std::uint64_t bytes) { held_ -= bytes; }

 private:
  std::uint64_t budget_;
  std::atomic<std::uint64_t> held_ = 0;
};

/// One owner's pages. Before it gives up on memory, it has all that is merely kept for reuse given
/// back, and tries once more.
class PageAllocator final : public PageSource {
 public:
  /// `name` is a literal. Without `release_spare`, it tries once.
  PageAllocator(DeviceMemory& memory, PageUse use, std::string_view name,
                std::function<void()> release_spare)
      : memory_(memory), use_(use), name_(name), release_spare_(std::move(release_spare)) {}

  /// The result of `create`, which makes anything that the budget counts.
  template <class Create>
  auto with_retry(const Create& create) const {
    if (auto made = create(); made || !release_spare_) return made;
    release_spare_();
    return create();
  }

  Result<const Page*> acquire(std::uint32_t size) override {
    return with_retry([&] { return memory_.create_page(size, use_, name_); });
  }
  void release(const Page& page) override { memory_.destroy_page(page); }
  Result<std::uint32_t> publish(const Page& page, std::uint32_t begin, std::uint32_t end) override {
    return memory_.publish(page, begin, end);
  }
  std::uint32_t send(const Page& page, std::uint32_t offset,
                     std::span<const std::byte> bytes) override {
    return memory_.send(page, offset, bytes);
  }

 private:
  DeviceMemory& memory_;
  PageUse use_;
  std::string_view name_;
  std::function<void()> release_spare_;
};

}  // namespace ferry
