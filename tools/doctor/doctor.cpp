#include "doctor/doctor.hpp"

#include <algorithm>
#include <ostream>
#include <stdexcept>

#include <fmt/core.h>

#include "doctor/report.hpp"

namespace ferry::tool::doctor {
namespace {

Findings examine(const Facts& facts, std::span<const std::uint32_t> fragment_shader,
                 const std::shared_ptr<gpu::ValidationLog>& log) {
  try {
    const host::Device device({.validation = log, .physical_device = facts.index});
    return {facts, std::nullopt, device.info().enabled, try_routes(device, fragment_shader)};
  } catch (const std::runtime_error& error) {
    return {facts, error.what(), {}, {}};
  }
}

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

}  // namespace

void run(const Options& options, std::ostream& out) {
  const gpu::Instance instance(nullptr);  // also keeps the drivers loaded between devices
  run(options, describe_devices(instance), quarters_shader(), out);
}

void run(const Options& options, std::span<const Facts> devices,
         std::span<const std::uint32_t> fragment_shader, std::ostream& out) {
  const auto log = options.validate ? std::make_shared<gpu::ValidationLog>() : nullptr;
  std::vector<Findings> findings;
  for (const Facts& facts : devices) findings.push_back(examine(facts, fragment_shader, log));
  out << (options.json ? to_json(findings) : to_text(findings)) << std::flush;
  require_healthy(findings);
  if (log) log->throw_if_any();
}

}  // namespace ferry::tool::doctor
