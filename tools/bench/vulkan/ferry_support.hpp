// What ferry's rows share.
#pragma once

#include <ferry/ferry.hpp>

#include "bench/ferry_loop.hpp"
#include "bench/vulkan/rig.hpp"
#include "bench/vulkan/row.hpp"
#include "host/device.hpp"
#include "host/failure.hpp"

namespace ferry::tool::bench {

inline vk::Context new_context(const Rig& rig, bool without_indexing = false) {
  vk::DeviceInfo device = rig.host().info();
  if (without_indexing) device.enabled.descriptor_indexing = false;
  return host::value_or_throw(
      vk::Context::adopt(device, {.memory = {.budget_bytes = memory_budget}}));
}

/// The route of the block that was declared last, which is the one that a row measures.
inline Route measured_route(const vk::Program& program) { return program.routes().back().route; }

/// Staged rows are among the bytes used, and those that are written in place are not.
inline Work finish(vk::Recorder& pass) {
  const RecordCounts counts = host::value_or_throw(pass.finish());
  return {counts.draw_calls, std::max(counts.bytes_used, counts.bytes_uploaded)};
}

inline Held held_by(const vk::Context& context) {
  const vk::Statistics held = context.statistics();
  return {held.page_bytes, held.pages, held.descriptor_sets};
}

inline Place place_of_pages(std::uint64_t device_local_bytes, std::uint64_t all_bytes) {
  if (device_local_bytes == 0) return Place::host;
  return device_local_bytes == all_bytes ? Place::device : Place::mixed;
}

inline Place place_of(const vk::Context& context, Route route) {
  if (route == Route::push) return Place::command_buffer;
  if (route == Route::inline_block) return Place::descriptor_sets;
  const vk::Statistics held = context.statistics();
  return place_of_pages(held.device_local_bytes, held.page_bytes);
}

}  // namespace ferry::tool::bench
