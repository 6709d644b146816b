#include "bench/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "host/clock.hpp"
#include "host/exits.hpp"

namespace ferry::tool::bench {
namespace {

using Sizes = std::array<std::uint32_t, 2>;
constexpr Sizes matrix_sizes_on_gpu{5'000, 100'000};
constexpr Sizes matrix_sizes_on_cpu{200, 2'000};

Report measure_one(Backend& backend, const Options& options, std::ostream& progress) {
  Plan plan = make_plan(options, backend.device(), backend.is_cpu());
  const std::vector<Candidate> rows = backend.rows(plan.workload);
  if (rows.empty()) {
    throw Unavailable(fmt::format("--api {} has no workload '{}'",
                                  options.api == host::Api::webgpu ? "webgpu" : "vulkan",
                                  plan.workload.name));
  }
  const Selection selection = select_rows(rows, {options.rows, !options.record_only},
                                          plan.workload.count(), backend.most_sets());
  plan.report.results.left_out = selection.left_out;
  backend.measure(plan, selection.chosen, progress);
  return plan.report;
}

/// Adds a run of the workload at each size and in each order that the matrix has.
void add_runs(std::vector<Options>& runs, Options run, const WorkloadSpec& spec, bool on_cpu) {
  const Sizes& usual = on_cpu ? matrix_sizes_on_cpu : matrix_sizes_on_gpu;
  std::vector sizes(usual.begin(), usual.end());
  if (spec.secondaries) sizes = {spec.objects_on_gpu};
  if (run.objects) sizes = {*run.objects};
  if (spec.kind == Kind::skinned) {
    // Each object has about 30 times the data of the other workloads' objects.
    sizes.back() = std::min(sizes.back(), run.objects ? max_skinned_objects : spec.objects_on_gpu);
  }
  const bool both_orders = spec.in_matrix == InMatrix::also_sorted && !run.sorted;
  run.workload = spec.name;
  for (const std::uint32_t objects : sizes) {
    run.objects = objects;
    runs.push_back(run);
    if (both_orders) runs.emplace_back(run).sorted = true;
  }
}

/// The runs that make up the matrix, as far as the options leave them in.
std::vector<Options> matrix_runs(const Backend& backend, const Options& options) {
  std::vector<Options> runs;
  std::vector<Candidate> all_rows;
  for (const WorkloadSpec& spec : catalog) {
    if (options.workload ? spec.name != *options.workload : spec.in_matrix == InMatrix::no)
      continue;
    Options run = options;
    run.rows.clear();
    for (const Candidate& row : backend.rows(generate_workload(std::string(spec.name), 1))) {
      if (!row.in_matrix) continue;
      all_rows.push_back(row);
      if (is_named(row.name, options.rows)) run.rows.push_back(row.name.text());
    }
    if (!run.rows.empty()) add_runs(runs, run, spec, backend.is_cpu());
  }
  if (all_rows.empty()) throw Unavailable("the matrix has no rows for that workload on that API");
  require_known(all_rows, options.rows);
  return runs;
}

/// Each table is written as soon as it is known, so that not even a crash loses it.
std::vector<Report> measure_matrix(Backend& backend, const Options& options, std::ostream& tables) {
  std::vector<Report> reports;
  std::ostream unheard(nullptr);
  tables << backend.device() << "\n";
  for (const Options& run : matrix_runs(backend, options)) {
    Report report{.device = backend.device(),
                  .api = run.api,
                  .workload = *run.workload,
                  .sorted = run.sorted,
                  .objects = *run.objects};
    const Clock::time_point start = Clock::now();
    try {
      report = measure_one(backend, run, unheard);
    } catch (const Unavailable& error) {
      report.notes.emplace_back(error.what());
    } catch (const std::exception& error) {
      for (const std::string& row : run.rows) {
        const std::size_t slash = row.find('/');
        report.results.failed.push_back(
            {{row.substr(0, slash), row.substr(slash + 1)}, error.what()});
      }
    }
    tables << "\n"
           << to_matrix_table(report)
           << fmt::format("That took {:.1f} s, of which {:.1f} s prepared the rows.\n",
                          ms_since(start) / 1000, report.results.preparation_ms / 1000)
           << std::flush;
    reports.push_back(std::move(report));
  }
  return reports;
}

}  // namespace

void add_reloads(Plan& plan, std::ostream& progress, const std::function<Reloads()>& reload_all) {
  Report& report = plan.report;
  const bool ran_auto =
      std::ranges::count(report.results.rows, RowName{"ferry", "auto"}, &Measurement::name) != 0;
  if (plan.workload.kind != Kind::materials || !ran_auto || plan.schedule.record_only) return;
  progress << fmt::format("loading and dropping the materials {} times\n", plan.reloads)
           << std::flush;
  try {
    report.reloads = reload_all();
    require_flat(*report.reloads);
  } catch (const std::runtime_error& error) {
    report.results.failed.push_back({{"ferry", "auto"}, error.what()});
  }
}

void run_on(Backend& backend, const Options& options, std::ostream& out, std::ostream& progress) {
  if (const WorkloadSpec& spec = spec_of(options); spec.programs != 0) {
    const ProgramCosts costs = backend.measure_programs(
        generate_workload(std::string(spec.name), 1), options.objects.value_or(spec.programs));
    out << (options.json ? to_json(backend.device(), costs) : to_table(backend.device(), costs))
        << std::flush;
    return;
  }
  std::vector<Report> reports;
  if (options.matrix) {
    std::ostream& tables = options.json ? progress : out;
    reports = measure_matrix(backend, options, tables);
    tables << worst_rows(reports) << std::flush;
    if (options.json) out << to_json(reports);
  } else {
    const Report& report = reports.emplace_back(measure_one(backend, options, progress));
    out << (options.json ? to_json(report) : to_table(report));
  }
  out.flush();
  require_no_failure(reports);
}

}  // namespace ferry::tool::bench
