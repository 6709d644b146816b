#include "bench/bench.hpp"

#include <ostream>

#include "bench/run.hpp"
#include "bench/sdl/row.hpp"
#include "bench/vulkan/c_row.hpp"
#include "bench/vulkan/ferry_materials.hpp"
#include "bench/vulkan/measure.hpp"
#include "host/device.hpp"

namespace ferry::tool::bench {
namespace {

/// Vulkan's rows, and after them SDL's, which makes a Vulkan device of its own.
class VulkanBackend final : public Backend {
 public:
  explicit VulkanBackend(const std::shared_ptr<gpu::ValidationLog>& log)
      : host_({.validation = log}),
        capacity_(Capacity::of(host_)),
        fixtures_(std::make_shared<Fixtures>(host_.gpu(), log != nullptr)),
        sdl_(device()) {}

  [[nodiscard]] std::string device() const override { return host_.gpu().name(); }
  [[nodiscard]] bool is_cpu() const override {
    return host_.gpu().properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  }
  [[nodiscard]] std::optional<std::uint32_t> most_sets() const override {
    return capacity_.live_sets;
  }

  [[nodiscard]] std::vector<Candidate> rows(const Workload& workload) const override {
    std::vector<Candidate> rows = candidates_of(capacity_, workload);
    if (const auto row = sdl::candidate_for(workload)) rows.push_back(*row);
    return rows;
  }

  void measure(Plan& plan, std::span<const std::size_t> chosen, std::ostream& progress) override {
    Report& report = plan.report;
    const Rig rig(host_, plan.workload, fixtures_);
    const std::vector<Entry> entries = entries_of(plan.workload);
    const auto crew = report.threads > 1 ? std::make_unique<Crew>(report.threads) : nullptr;
    std::vector<Contender> contenders;
    for (const std::size_t row : chosen) {
      contenders.push_back(row < entries.size() ? contender_of(rig, entries[row], crew.get())
                                                : sdl_.contender(plan.workload, report.threads));
    }
    if (rig.validated()) report.notes.emplace_back("The times include the validation layer's.");
    take_turns(venue_of(rig), plan.workload, contenders, plan.schedule, report.results, progress);
    // SDL's device keeps its descriptor sets, which the next run has not counted.
    if (most_sets()) sdl_ = sdl::Rival(device());

    add_reloads(plan, progress, [&] { return reload_materials(rig, plan.reloads); });
  }

  ProgramCosts measure_programs(const Workload& workload, std::uint32_t count) override {
    return add_programs(Rig(host_, workload, fixtures_), count);
  }

 private:
  host::Device host_;
  Capacity capacity_;
  std::shared_ptr<Fixtures> fixtures_;
  sdl::Rival sdl_;
};

}  // namespace

void run(const Options& options, std::ostream& out, std::ostream& progress) {
  require_valid(options);
  if (options.no_multi_draw) throw UsageError("--no-multi-draw is for --api webgpu");
  const auto log = options.validate ? std::make_shared<gpu::ValidationLog>() : nullptr;
  {
    VulkanBackend backend(log);
    run_on(backend, options, out, progress);
  }
  if (log) log->throw_if_any();  // The device is gone by now, so leaks count.
}

}  // namespace ferry::tool::bench
