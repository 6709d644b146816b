#pragma once

#include <ferry/webgpu/context.hpp>

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "memory/spans.hpp"
#include "resources/backend.hpp"
#include "webgpu/device/device.hpp"

namespace ferry::webgpu {

inline Handle erase_handle(const void* handle) { return reinterpret_cast<std::uintptr_t>(handle); }
template <class WgpuHandle>
WgpuHandle handle_as(Handle handle) {
  return reinterpret_cast<WgpuHandle>(static_cast<std::uintptr_t>(handle));
}

inline WGPUBuffer buffer_of(const Page& page) { return handle_as<WGPUBuffer>(page.buffer); }

/// The part of the back end that makes a context's buffers, within its budget, and writes to them.
/// The `bytes` of a page that the host writes are a copy on the CPU.
class BufferMemory : public Backend {
 public:
  BufferMemory(Device device, std::uint64_t budget_bytes);

  [[nodiscard]] const Device& device() const { return device_; }

  Result<const Page*> create_page(std::uint32_t size, PageUse use, std::string_view name) final;
  void destroy_page(const Page& page) final;
  Result<std::uint32_t> publish(const Page& page, std::uint32_t begin, std::uint32_t end) final;
  std::uint32_t send(const Page& page, std::uint32_t offset,
                     std::span<const std::byte> bytes) final;
  Result<void> write(const Placement& slot, const std::byte* bytes) final;
  void note_abandoned() final { has_abandoned_ = true; }
  /// WebGPU may keep the bytes of every write until the next submit, which a minimised window never
  /// makes. A submit of no commands lets them go. It waits for the next frame, since a host also
  /// abandons one when its device is lost, and wgpu-native then aborts in any submit.
  void release_abandoned_writes() {
    if (has_abandoned_.exchange(false)) wgpuQueueSubmit(device_.queue.get(), 0, nullptr);
  }

  /// Queues the parts of a page that changed in a few writes, with what lies between them. Empties
  /// `changed`.
  void send(const Page& page, std::vector<Span>& changed);
  /// Queues zeros for the start of a page.
  void send_zeros(const Page& page, std::uint32_t size);
  /// Queues the slots that are new.
  void send_slots();

  [[nodiscard]] Statistics statistics();

 private:
  std::uint32_t send(const Page& page, Span bytes);

  Device device_;
  std::atomic<bool> has_abandoned_ = false;
  /// Is taken before the other.
  std::mutex slots_mutex_;
  std::map<const Page*, std::vector<Span>> new_slots_;
  std::mutex mutex_;
  Statistics held_;
  std::uint64_t last_page_id_ = 0;
};

}  // namespace ferry::webgpu
