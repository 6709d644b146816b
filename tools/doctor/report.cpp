#include "doctor/report.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace ferry::tool::doctor {
namespace {

using Json = nlohmann::ordered_json;

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> names{"works", "unavailable", "wrong", "failed"};
  return names[static_cast<std::size_t>(verdict)];
}

std::string version_of(const Facts& facts) {
  const std::uint32_t version = facts.api_version;
  return fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                     VK_API_VERSION_PATCH(version));
}

std::optional<double> ratio(std::optional<double> value, std::optional<double> base) {
  return value && base && *base > 0 ? std::optional(*value / *base) : std::nullopt;
}

/// Times over those of the uniform route; empty where either is unknown.
struct Ratios {
  std::optional<double> cpu;
  std::optional<double> gpu;
};

Ratios ratios_of(const Cost& cost, const Findings& device) {
  const std::optional<Cost>& uniform = device.trials.front().cost;
  if (!uniform) return {};
  return {ratio(cost.cpu_ms, uniform->cpu_ms), ratio(cost.gpu_ms, uniform->gpu_ms)};
}

std::string cell(std::optional<double> value, double scale = 1) {
  return value ? fmt::format("{:.2f}", *value * scale) : "-";
}

std::string route_table(const Findings& device) {
  constexpr auto columns = "  {:16} {:11} {:>7} {:>8} {:>8} {:>8} {:>11} {:>10} {:>5} {:>4}\n";
  std::string text = fmt::format(columns, "route", "result", "CPU us", "/uniform", "GPU us",
                                 "/uniform", "bytes/frame", "buffer KiB", "pools", "sets");
  for (const Trial& trial : device.trials) {
    const std::string_view route = to_string(trial.route);
    if (!trial.cost) {
      text += fmt::format("  {:16} {:11} {}\n", route, name_of(trial.verdict), trial.reason);
      continue;
    }
    const Cost& cost = *trial.cost;
    const Ratios ratios = ratios_of(cost, device);
    text += fmt::format(columns, route, name_of(trial.verdict), cell(cost.cpu_ms, 1000),
                        cell(ratios.cpu), cell(cost.gpu_ms, 1000), cell(ratios.gpu),
                        cost.frame_bytes, cost.peak.page_bytes / 1024, cost.peak.descriptor_pools,
                        cost.peak.descriptor_sets);
  }
  return text;
}

std::string text_of(const Facts& facts) {
  const bool on_vulkan = facts.backend.empty();
  const std::string api =
      on_vulkan ? "Vulkan " + version_of(facts) : fmt::format("WebGPU on {}", facts.backend);
  std::string text = fmt::format("device {}: {}\n  {}, {}{}{}\n\n", facts.index, facts.name, api,
                                 facts.type, facts.driver.empty() ? "" : ", ", facts.driver);
  for (const Limit& limit : facts.limits) {
    text += fmt::format("  {:42}{}\n", limit.name, limit.value);
  }
  text += "\n";
  if (!on_vulkan) return text;
  for (const Extension& extension : facts.extensions) {
    if (extension.use.empty()) continue;
    text += fmt::format("  {:42}{:8}{:8}for {}\n", extension.name, extension.kind,
                        extension.present ? "present" : "absent", extension.use);
  }
  const auto count = [&](std::string_view kind) {
    return std::count_if(facts.extensions.begin(), facts.extensions.end(),
                         [&](const Extension& e) { return e.present && e.kind == kind; });
  };
  return text +
         fmt::format("  in all, {} core, {} KHR, {} EXT and {} vendor; --json lists them\n\n",
                     count("core"), count("KHR"), count("EXT"), count("vendor"));
}

std::string text_of(const Findings& device) {
  std::string text = text_of(device.facts);
  if (device.unusable) return text + fmt::format("  ferry can't use it: {}\n\n", *device.unusable);
  for (const auto& [name, enabled] : device.features) {
    text += fmt::format("  {:42}{}\n", name, enabled ? "enabled" : "absent");
  }
  return text + "\n" + route_table(device) + "\n";
}

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json json_of(const Trial& trial, const Findings& device) {
  Json json{{"route", to_string(trial.route)}, {"result", name_of(trial.verdict)}};
  if (!trial.cost) {
    json["reason"] = trial.reason;
    return json;
  }
  const Cost& cost = *trial.cost;
  const Ratios ratios = ratios_of(cost, device);
  json.update({{"cpu_ms", cost.cpu_ms},
               {"cpu_ratio", or_null(ratios.cpu)},
               {"gpu_ms", or_null(cost.gpu_ms)},
               {"gpu_ratio", or_null(ratios.gpu)},
               {"frame_bytes", cost.frame_bytes},
               {"page_bytes", cost.peak.page_bytes},
               {"descriptor_pools", cost.peak.descriptor_pools},
               {"descriptor_sets", cost.peak.descriptor_sets}});
  return json;
}

Json json_of(const Findings& device) {
  const Facts& facts = device.facts;
  Json json{{"name", facts.name}, {"type", facts.type}, {"driver", facts.driver}};
  if (facts.backend.empty()) {
    json["api_version"] = version_of(facts);
  } else {
    json["backend"] = facts.backend;
  }
  for (const Limit& limit : facts.limits) json["limits"][std::string(limit.name)] = limit.value;
  for (const Extension& extension : facts.extensions) {
    Json entry{{"name", extension.name}, {"kind", extension.kind}, {"present", extension.present}};
    if (!extension.use.empty()) entry["use"] = extension.use;
    json["extensions"].push_back(entry);
  }
  json["routes"] = Json::array();
  for (const Trial& trial : device.trials) json["routes"].push_back(json_of(trial, device));
  if (device.unusable) {
    json["unusable"] = *device.unusable;
    return json;
  }
  for (const auto& [name, enabled] : device.features) json["features"][name] = enabled;
  return json;
}

}  // namespace

void require_healthy(std::span<const Findings> devices) {
  if (devices.empty()) throw std::runtime_error("Vulkan has no device");
  if (std::all_of(devices.begin(), devices.end(), [](const Findings& d) { return d.unusable; })) {
    throw std::runtime_error(
        fmt::format("no device can be used; {}: {}", devices[0].facts.name, *devices[0].unusable));
  }
  for (const Findings& device : devices) {
    for (const Trial& trial : device.trials) {
      if (trial.verdict == Verdict::works || trial.verdict == Verdict::unavailable) continue;
      throw std::runtime_error(fmt::format(
          "{}: the {} route {}: {}", device.facts.name, to_string(trial.route),
          trial.verdict == Verdict::wrong ? "read wrong data" : "failed", trial.reason));
    }
  }
}

std::string to_text(std::span<const Findings> devices) {
  std::string text;
  for (const Findings& device : devices) text += text_of(device);
  return text + fmt::format(
                    "A route works if a 64-byte block arrives whole in each of {} frames, {} in "
                    "flight. Times are\nmedians for a frame of one draw; `ferry bench` measures "
                    "many. Buffers, pools and sets are at peak.\n",
                    trial_frames, frames_in_flight);
}

std::string to_json(std::span<const Findings> devices) {
  Json json{{"frames", trial_frames}, {"devices", Json::array()}};
  for (const Findings& device : devices) json["devices"].push_back(json_of(device));
  return json.dump(2) + "\n";
}

}  // namespace ferry::tool::doctor
