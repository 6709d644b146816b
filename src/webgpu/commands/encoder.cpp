#include "webgpu/commands/encoder.hpp"

#include <algorithm>
#include <cstring>

#include "webgpu/device/immediates.hpp"
#include "webgpu/device/multi_draw.hpp"

namespace ferry::webgpu {
namespace {

/// A mesh that reaches as far into the indices or vertices as any of commands that are on the CPU.
Mesh furthest_of(const IndirectDraws& draws) {
  std::uint64_t reach = 0;
  const std::byte* command = draws.page->bytes + draws.offset;
  for (std::uint32_t i = 0; i < draws.count; ++i, command += draws.stride) {
    std::array<std::uint32_t, 3> words{};
    std::memcpy(words.data(), command, sizeof words);
    const auto [count, instances, first] = words;
    reach = std::max(reach, std::uint64_t{first} + count);
  }
  const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(reach, UINT32_MAX));
  return {
      .count = count, .first = static_cast<std::uint32_t>(reach - count), .source = draws.source};
}

}  // namespace

void Encoder::set_state(StateSlot slot, const StateValue& value) {
  WGPUBuffer buffer = handle_as<WGPUBuffer>(value[0]);
  switch (slot) {
    case StateSlot::pipeline:
      if (render == nullptr)
        return wgpuComputePassEncoderSetPipeline(compute, handle_as<WGPUComputePipeline>(value[0]));
      hold(handle_as<WGPURenderPipeline>(value[0]));
      return wgpuRenderPassEncoderSetPipeline(render, handle_as<WGPURenderPipeline>(value[0]));
    case StateSlot::index_buffer:
      hold(buffer);
      return wgpuRenderPassEncoderSetIndexBuffer(
          render, buffer, static_cast<WGPUIndexFormat>(value[1] >> index_format_shift),
          value[1] & ((std::uint64_t{1} << index_format_shift) - 1), value[2]);
    case StateSlot::scissor: {
      const auto [x, y, width, height] = unpack_state<std::array<std::uint32_t, 4>>(value);
      return wgpuRenderPassEncoderSetScissorRect(render, x, y, width, height);
    }
    case StateSlot::viewport: {
      const auto [x, y, width, height, least, most] = unpack_state<std::array<float, 6>>(value);
      return wgpuRenderPassEncoderSetViewport(render, x, y, width, height, least, most);
    }
    case StateSlot::stencil_reference:
      return wgpuRenderPassEncoderSetStencilReference(render, static_cast<std::uint32_t>(value[0]));
    default:
      assert(slot >= StateSlot::first_vertex_buffer);
      hold(buffer);
      return wgpuRenderPassEncoderSetVertexBuffer(render, vertex_buffer_of(slot), buffer, value[1],
                                                  value[2]);
  }
}

void Encoder::bind_group(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                         std::uint32_t offset_count) {
  WGPUBindGroup handle = handle_as<WGPUBindGroup>(group);
  if (render != nullptr) {
    wgpuRenderPassEncoderSetBindGroup(render, number, handle, offset_count, offsets);
  } else {
    wgpuComputePassEncoderSetBindGroup(compute, number, handle, offset_count, offsets);
  }
}

void Encoder::push_constants(std::span<const std::byte> bytes) {
  set_immediates(render, compute, bytes);
}

void Encoder::draw(detail::PackedMesh mesh, std::uint32_t first_instance, std::uint32_t instances) {
  const auto [count, first, vertex_offset, source] = mesh.unpack();
  if (source == Mesh::Source::indices) {
    wgpuRenderPassEncoderDrawIndexed(render, count, instances, first, vertex_offset,
                                     first_instance);
  } else {
    wgpuRenderPassEncoderDraw(render, count, instances, first, first_instance);
  }
}

void Encoder::draw_indirect(const IndirectDraws& draws) {
  if (draws.count_offset) {
    // wgpu checks no multi-draw against the buffers, but it does check a draw of no instances.
    draw(detail::PackedMesh(furthest_of(draws)), 0, 0);
    return multi_draw(render, draws.source, buffer_of(*draws.page), draws.offset,
                      *draws.count_offset, draws.count);
  }
  assert(draws.count == 1);
  if (draws.source == Mesh::Source::indices) {
    wgpuRenderPassEncoderDrawIndexedIndirect(render, buffer_of(*draws.page), draws.offset);
  } else {
    wgpuRenderPassEncoderDrawIndirect(render, buffer_of(*draws.page), draws.offset);
  }
}

Result<void> Encoder::check_renders() const {
  if (render != nullptr) return {};
  return Error{ErrorCode::wrong_order, "a command for a render pass came in a compute pass"};
}

void Encoder::dispatch(const Groups& groups) {
  wgpuComputePassEncoderDispatchWorkgroups(compute, groups.x, groups.y, groups.z);
}

void Encoder::copy(const Page& from, const Page& to, std::span<const CopyRegion> regions) {
  for (const CopyRegion& region : regions) {
    wgpuCommandEncoderCopyBufferToBuffer(copies, buffer_of(from), region.from, buffer_of(to),
                                         region.to, region.size);
  }
}

void Encoder::end() {
  memory_.send_slots();
  render = nullptr;
  compute = nullptr;
  copies = nullptr;
  if (!held_.empty()) recently_held_ = {};
  held_.clear();
}

}  // namespace ferry::webgpu
