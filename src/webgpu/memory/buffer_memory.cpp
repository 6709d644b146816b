#include "webgpu/memory/buffer_memory.hpp"

#include <cstring>
#include <memory>

#include "align.hpp"

namespace ferry::webgpu {
namespace {

/// A write or a copy command costs about as much as sending this many bytes more.
constexpr std::uint32_t bytes_worth_a_call = 4096;

/// Few blocks that are bound with a dynamic offset are larger.
constexpr std::uint32_t usual_block_bytes = 4096;

struct BufferPage : Page {
  Ref<WGPUBuffer> owner;
  std::vector<std::byte> copy;
};

DeviceTraits traits_of(const Device& device) {
  const std::uint32_t groups = device.created.maxComputeWorkgroupsPerDimension;
  const std::uint32_t alignment = std::max({device.limits.uniform.alignment, 16U});
  return {.slot_alignment = alignment,
          .buffer_alignment = std::max(alignment, device.limits.storage.alignment),
          .largest_page = device.largest_page,
          .size_multiple = 4,
          .binds_empty_arrays = false,
          .bytes_worth_a_copy = bytes_worth_a_call,
          .copies_worth_a_scatter = 64,
          .counts_references = true,
          .uses_whole_groups = true,
          .most_groups = {groups, groups, groups},
          .multi_draw = device.has_multi_draw ? MultiDraw::packed : MultiDraw::none,
          .fewest_indirect_draws = 4,
          // Vulkan allows this many on every device that has multi-draw.
          .most_indirect_draws = device.has_multi_draw ? 65535U : 1U,
          .lacks_first_instance =
              wgpuDeviceHasFeature(device.handle.get(), WGPUFeatureName_IndirectFirstInstance)
                  ? nullptr
                  : "indirect-first-instance",
          .fills_before_commands = true};
}

}  // namespace

BufferMemory::BufferMemory(Device device, std::uint64_t budget_bytes)
    : Backend(budget_bytes, device.limits, traits_of(device)), device_(std::move(device)) {}

Result<const Page*> BufferMemory::create_page(std::uint32_t size, PageUse use,
                                              std::string_view name) {
  if (size > device_.largest_page) {
    return fail(ErrorCode::limit_exceeded, size, " bytes in one piece exceed the device's ",
                device_.largest_page);
  }
  auto page = std::make_unique<BufferPage>();
  page->size = align_up(size, 4);
  const std::uint64_t bytes = std::uint64_t{page->size} + device_.chunk_bytes;
  {
    const std::lock_guard lock(mutex_);
    if (auto charged = charge(bytes, "a buffer"); !charged) return charged.error();
    page->id = ++last_page_id_;
    ++held_.buffers;
    held_.buffer_bytes += bytes;
  }
  const std::string label = text("ferry: ", name);
  const WGPUBufferDescriptor descriptor{.label = string_of(label.c_str()),
                                        .usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage |
                                                 WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst |
                                                 WGPUBufferUsage_Vertex | WGPUBufferUsage_Indirect,
                                        .size = bytes};
  page->owner = Ref(wgpuDeviceCreateBuffer(device_.handle.get(), &descriptor));
  if (!page->owner) {
    destroy_page(*page.release());
    return fail(ErrorCode::driver_failure, "wgpuDeviceCreateBuffer failed for ", bytes, " bytes");
  }
  page->buffer = erase_handle(page->owner.get());
  if (use != PageUse::device) {
    page->copy.resize(page->size);
    page->bytes = page->copy.data();
    page->is_copy = true;
    // wgpu looks again, with every bind, at bytes that were unwritten when their group was made. A
    // group with a dynamic offset spans the first ones.
    wgpuQueueWriteBuffer(device_.queue.get(), page->owner.get(), 0, page->bytes,
                         std::min(page->size, usual_block_bytes));
  }
  return page.release();
}

void BufferMemory::destroy_page(const Page& page) {
  const std::unique_ptr<const BufferPage> owned(static_cast<const BufferPage*>(&page));
  const std::uint64_t bytes = std::uint64_t{page.size} + device_.chunk_bytes;
  const std::lock_guard slots(slots_mutex_);
  new_slots_.erase(&page);
  const std::lock_guard lock(mutex_);
  refund(bytes);
  --held_.buffers;
  held_.buffer_bytes -= bytes;
}

Result<std::uint32_t> BufferMemory::publish(const Page& page, std::uint32_t begin,
                                            std::uint32_t end) {
  return send(page, Span{begin, end});
}

Result<void> BufferMemory::write(const Placement& slot, const std::byte* bytes) {
  const std::lock_guard lock(slots_mutex_);
  std::memcpy(slot.bytes(), bytes, slot.size);
  std::vector<Span>& spans = new_slots_[slot.page];
  // Edits that no recorder ever follows must not pile up.
  if (spans.size() == spans.capacity()) coalesce(spans, bytes_worth_a_call, SIZE_MAX);
  spans.push_back({slot.offset, slot.offset + slot.size});
  return {};
}

std::uint32_t BufferMemory::send(const Page& page, Span bytes) {
  const std::uint32_t begin = bytes.begin / 4 * 4;
  return send(page, begin, {page.bytes + begin, bytes.end - begin});
}

std::uint32_t BufferMemory::send(const Page& page, std::uint32_t offset,
                                 std::span<const std::byte> bytes) {
  const std::uint32_t size = align_up(static_cast<std::uint32_t>(bytes.size()), 4);
  wgpuQueueWriteBuffer(device_.queue.get(), buffer_of(page), offset, bytes.data(), size);
  const std::lock_guard lock(mutex_);
  ++held_.writes;
  held_.bytes_written += size;
  return offset + size;
}

void BufferMemory::send_zeros(const Page& page, std::uint32_t size) {
  constexpr std::uint32_t piece = 256U << 10;
  static const std::vector<std::byte> zeros(piece);
  for (std::uint32_t offset = 0; offset < size; offset += piece)
    send(page, offset, std::span(zeros).first(std::min(piece, size - offset)));
}

void BufferMemory::send(const Page& page, std::vector<Span>& changed) {
  constexpr std::size_t most_writes = 8;
  coalesce(changed, bytes_worth_a_call, most_writes);
  for (const Span& span : changed) send(page, span);
  changed.clear();
}

void BufferMemory::send_slots() {
  const std::lock_guard lock(slots_mutex_);
  for (auto& [page, spans] : new_slots_) send(*page, spans);
}

Statistics BufferMemory::statistics() {
  const std::lock_guard lock(mutex_);
  return held_;
}

}  // namespace ferry::webgpu
