// `ferry doctor`.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>

#include "host/api.hpp"

namespace ferry::tool::doctor {

struct Facts;

struct Options {
  bool json = false;
  /// Runs under the validation layer, and fails on any message. The times then mean little.
  bool validate = false;
  /// Says which run() to call; neither reads it.
  host::Api api = host::Api::vulkan;
};

/// Tries each route on each Vulkan device, and writes the report to `out`. After that, it throws
/// std::runtime_error if a route failed or read wrong data, or if no device could be used.
void run(const Options& options, std::ostream& out);

/// The same for the given devices, and with another shader in place of quarters_shader().
void run(const Options& options, std::span<const Facts> devices,
         std::span<const std::uint32_t> fragment_shader, std::ostream& out);

}  // namespace ferry::tool::doctor
