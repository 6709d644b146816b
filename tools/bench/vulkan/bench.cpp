#include "bench/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "bench/plan.hpp"
#include "bench/vulkan/ferry_materials.hpp"
#include "bench/vulkan/measure.hpp"
#include "host/device.hpp"

namespace ferry::tool::bench {
namespace {

bool runs_ferry_auto(const Lineup& lineup) {
  return std::any_of(lineup.entries.begin(), lineup.entries.end(), [](const Entry& row) {
    return row.name == RowName{"ferry", "auto"};
  });
}

Report measure_on(const host::Device& host, const Options& options, std::ostream& progress) {
  const gpu::Device& device = host.gpu();
  const bool on_cpu = device.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  auto [workload, report, loads] = make_plan(options, device.name(), on_cpu);
  const Rig rig(host, workload);
  Lineup lineup = choose_rows(Capacity::of(host), workload, options.rows);
  leave_out_refused(rig, lineup);
  report.left_out = lineup.left_out;
  if (options.validate) report.notes.emplace_back("The times include the validation layer's.");
  report.rows = measure(rig, lineup.entries, report.frames, report.threads, progress);
  if (workload.kind == Kind::materials && runs_ferry_auto(lineup)) {
    progress << fmt::format("loading and dropping the materials {} times\n", loads) << std::flush;
    report.reloads = reload_materials(rig, loads);
    require_flat(*report.reloads);
  }
  return report;
}

}  // namespace

void run(const Options& options, std::ostream& out, std::ostream& progress) {
  require_valid(options);
  const auto log = options.validate ? std::make_shared<gpu::ValidationLog>() : nullptr;
  const Report report = measure_on(host::Device({.validation = log}), options, progress);
  if (log) log->throw_if_any();  // The device is gone by now, so leaks count.
  out << (options.json ? to_json(report) : to_table(report));
}

}  // namespace ferry::tool::bench
