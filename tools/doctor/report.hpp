#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "doctor/facts.hpp"
#include "doctor/trial.hpp"

namespace ferry::tool::doctor {

struct Feature {
  const char* name;
  bool enabled;
};

/// All that was found out about one device.
struct Findings {
  Facts facts;
  /// Why ferry can't use it. If so, the rest is empty.
  std::optional<std::string> unusable;
  std::vector<Feature> features;
  /// As try_routes() returns them.
  std::vector<Trial> trials;
};

/// Throws if a route failed or read wrong data, or if no device could be used.
void require_healthy(std::span<const Findings> devices);

[[nodiscard]] std::string to_text(std::span<const Findings> devices);
[[nodiscard]] std::string to_json(std::span<const Findings> devices);

}  // namespace ferry::tool::doctor
