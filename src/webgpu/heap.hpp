#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "memory/budget.hpp"
#include "memory/page.hpp"
#include "memory/spans.hpp"
#include "webgpu/device.hpp"

namespace ferry::webgpu {

/// A buffer. Its `bytes` are a copy on the CPU, or null if it has none.
struct BufferPage : Page {
  Ref<WGPUBuffer> buffer;
  std::vector<std::byte> copy;
};

inline WGPUBuffer buffer_of(const Page& page) {
  return static_cast<const BufferPage&>(page).buffer.get();
}

/// What `make` returns; but if that is past the budget, it calls any `release` and tries once more.
template <class Make>
auto retry_after(const std::function<void()>& release, const Make& make) {
  auto made = make();
  if (made || made.error().code != ErrorCode::over_budget || !release) return made;
  release();
  return make();
}

/// Makes a context's buffers, within its budget, and writes to them. Safe on any thread.
class Heap : public std::enable_shared_from_this<Heap> {
 public:
  enum class CpuCopy : bool { no, yes };

  Heap(Device device, std::uint64_t budget_bytes)
      : device_(std::move(device)), budget_(budget_bytes) {}

  [[nodiscard]] const Device& device() const { return device_; }
  /// For a page, a table or a material's version: never 0, and never the same twice.
  std::uint64_t next_id() { return ++last_id_; }

  /// Commands that use the buffer keep it alive, so it may be dropped at any time.
  Result<std::shared_ptr<const Page>> create(std::uint32_t size, CpuCopy copy,
                                             const std::string& name);
  /// Queues bytes of the CPU's copy. Returns where the write ended, which is a multiple of 4.
  std::uint32_t write(const Page& page, Span bytes);
  /// The same for many, in a few writes; those between them are written too. Empties `changed`.
  void write(const Page& page, std::vector<Span>& changed);

  /// `release_spare` gives back all memory that is merely kept for reuse. Set it before any use.
  void on_shortage(std::function<void()> release_spare) {
    release_spare_ = std::move(release_spare);
  }
  /// What `make` returns, after a second try if spare memory may have stood in its way. The caller
  /// holds no lock.
  template <class Make>
  auto making_room(const Make& make) const {
    return retry_after(release_spare_, make);
  }

  [[nodiscard]] Statistics statistics();

 private:
  Device device_;
  std::function<void()> release_spare_;
  std::atomic<std::uint64_t> last_id_ = 0;
  std::mutex mutex_;
  Budget budget_;
  Statistics held_;
};

/// One owner's pages. Before it gives up on one, it has all memory that is merely kept for reuse
/// given back, and tries once more.
class Supply final : public PageSource {
 public:
  Supply(Heap& heap, std::string name, std::function<void()> release_spare)
      : heap_(heap), name_(std::move(name)), release_spare_(std::move(release_spare)) {}

  /// A buffer that is the caller's to keep.
  Result<std::shared_ptr<const Page>> create(std::uint32_t size, Heap::CpuCopy copy,
                                             const std::string& name) const {
    return retry_after(release_spare_, [&] { return heap_.create(size, copy, name); });
  }

  Result<const Page*> acquire(std::uint32_t size) override;
  void release(const Page& page) override;
  Result<std::uint32_t> publish(const Page& page, std::uint32_t begin, std::uint32_t end) override {
    return heap_.write(page, {begin, end});
  }

 private:
  Heap& heap_;
  std::string name_;
  std::function<void()> release_spare_;
  std::vector<std::shared_ptr<const Page>> pages_;
};

}  // namespace ferry::webgpu
