// From the flags to the printed reports, on any API.
#pragma once

#include <functional>
#include <iosfwd>

#include "bench/plan.hpp"
#include "bench/programs.hpp"

namespace ferry::tool::bench {

/// One API's device, and the rows that it has.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string device() const = 0;
  [[nodiscard]] virtual bool is_cpu() const = 0;
  /// How many descriptor sets the driver survives, if it has such a ceiling.
  [[nodiscard]] virtual std::optional<std::uint32_t> most_sets() const = 0;
  /// The first is hand/recipe. Empty if the API has no such workload.
  [[nodiscard]] virtual std::vector<Candidate> rows(const Workload& workload) const = 0;
  /// Runs the rows at the indices `chosen`, and adds what became of them to the plan's report.
  virtual void measure(Plan& plan, std::span<const std::size_t> chosen, std::ostream& progress) = 0;
  /// Adds `count` permutations of the workload's shaders to one layout.
  virtual ProgramCosts measure_programs(const Workload& workload, std::uint32_t count) = 0;
};

/// Does what bench::run() says on `backend`, for options that are valid.
void run_on(Backend& backend, const Options& options, std::ostream& out, std::ostream& progress);

/// Ends Backend::measure(). If ferry/auto has drawn Kind::materials, it adds the result of
/// `reload_all()` to the report, or a failure of that row.
void add_reloads(Plan& plan, std::ostream& progress, const std::function<Reloads()>& reload_all);

}  // namespace ferry::tool::bench
