#include "webgpu/heap.hpp"

#include "align.hpp"

namespace ferry::webgpu {

Result<std::shared_ptr<const Page>> Heap::create(std::uint32_t size, CpuCopy copy,
                                                 const std::string& name) {
  if (size > device_.largest_page) {
    return fail(ErrorCode::limit_exceeded, size, " bytes in one piece exceed the device's ",
                device_.largest_page);
  }
  size = align_up(size, 4);
  const std::uint64_t bytes = std::uint64_t{size} + device_.chunk_bytes;
  {
    const std::lock_guard lock(mutex_);
    if (auto charged = budget_.charge(bytes, "a buffer"); !charged) return charged.error();
    ++held_.buffers;
    held_.buffer_bytes += bytes;
  }
  const auto drop = [heap = shared_from_this(), bytes](const BufferPage* page) {
    const std::unique_ptr<const BufferPage> owned(page);
    const std::lock_guard lock(heap->mutex_);
    heap->budget_.refund(bytes);
    --heap->held_.buffers;
    heap->held_.buffer_bytes -= bytes;
  };
  const std::shared_ptr<BufferPage> page(new BufferPage{{next_id(), nullptr, size}}, drop);

  const std::string label = "ferry: " + name;
  const WGPUBufferDescriptor descriptor{.label = string_of(label.c_str()),
                                        .usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage |
                                                 WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst |
                                                 WGPUBufferUsage_Vertex | WGPUBufferUsage_Indirect,
                                        .size = bytes};
  page->buffer = Ref(wgpuDeviceCreateBuffer(device_.handle.get(), &descriptor));
  if (!page->buffer)
    return fail(ErrorCode::driver_failure, "wgpuDeviceCreateBuffer failed for ", bytes, " bytes");
  if (copy == CpuCopy::yes) {
    page->copy.resize(size);
    page->bytes = page->copy.data();
  }
  return std::shared_ptr<const Page>(page);
}

std::uint32_t Heap::write(const Page& page, Span bytes) {
  const std::uint32_t begin = bytes.begin / 4 * 4;
  const std::uint32_t end = align_up(bytes.end, 4);
  wgpuQueueWriteBuffer(device_.queue.get(), buffer_of(page), begin, page.bytes + begin,
                       end - begin);
  const std::lock_guard lock(mutex_);
  ++held_.writes;
  held_.bytes_written += end - begin;
  return end;
}

// A write costs about as much as copying some kilobytes more.
void Heap::write(const Page& page, std::vector<Span>& changed) {
  coalesce(changed, 4096, 8);
  for (const Span& span : changed) write(page, span);
  changed.clear();
}

Statistics Heap::statistics() {
  const std::lock_guard lock(mutex_);
  return held_;
}

Result<const Page*> Supply::acquire(std::uint32_t size) {
  auto page = create(size, Heap::CpuCopy::yes, name_);
  if (!page) return page.error();
  return pages_.emplace_back(*std::move(page)).get();
}

void Supply::release(const Page& page) {
  std::erase_if(pages_, [&](const auto& each) { return each.get() == &page; });
}

}  // namespace ferry::webgpu
