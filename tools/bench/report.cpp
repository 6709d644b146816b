#include "bench/report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "bench/styles.hpp"
#include "bench/timing.hpp"

namespace ferry::tool::bench {
namespace {

using Json = nlohmann::ordered_json;

const char* name_of(Place place) {
  switch (place) {
    case Place::host:
      return "host";
    case Place::device:
      return "device";
    case Place::mixed:
      return "mixed";
    case Place::descriptor_sets:
      return "sets";
    case Place::unknown:
      return "unknown";
    case Place::command_buffer:
      break;
  }
  return "commands";
}

std::string ratio(std::optional<double> value, std::optional<double> base) {
  return value && base && *base > 0 ? fmt::format("{:.3f}", *value / *base) : "-";
}

/// Null if that row did not run.
const Measurement* find_row(const Report& report, const RowName& name) {
  const auto found = std::ranges::find(report.results.rows, name, &Measurement::name);
  return found == report.results.rows.end() ? nullptr : &*found;
}

/// Whether a row draws the objects in the order given, or may choose its own.
enum class Ordering { given, any };

Ordering ordering_of(const RowName& name) {
  const bool any = name.route.starts_with("grouped") || name.route.ends_with("any-order");
  return any ? Ordering::any : Ordering::given;
}

/// The row by hand with the least `time` among those that draw the picture from the same data, and
/// take no more freedom than `ordering` gives.
template <class Time>
const Measurement* best_by_hand(const Report& report, Time Measurement::*time, Ordering ordering) {
  const Measurement* best = nullptr;
  for (const Measurement& row : report.results.rows) {
    // hand/exact is spared the repacking, and SDL has no timestamps.
    const bool rival = row.name.by == "hand" && row.picture && row.name.route != "exact" &&
                       row.name.route != "sdl" && ordering_of(row.name) <= ordering;
    if (rival && (best == nullptr || row.*time < best->*time)) best = &row;
  }
  return best;
}

/// A row's CPU time over that of others. Each is empty if the other did not run.
struct Ratios {
  std::optional<double> recipe;
  std::optional<double> best;
  /// For ferry's rows: over the same routes by hand, and over ferry/auto.
  std::optional<double> same;
  std::optional<double> automatic;
};

Ratios ratios_of(const Report& report, const Measurement& row) {
  const auto over = [&](const Measurement* base) {
    return base != nullptr && base->cpu_ms > 0 ? std::optional(row.cpu_ms / base->cpu_ms)
                                               : std::nullopt;
  };
  const Ordering ordering = ordering_of(row.name);
  Ratios ratios{over(find_row(report, {"hand", "recipe"})),
                over(best_by_hand(report, &Measurement::cpu_ms, ordering))};
  if (row.name.by != "ferry") return ratios;
  if (ordering == Ordering::any) {
    ratios.same = over(find_row(report, {"hand", "grouped"}));
  } else {
    const Measurement* same = find_row(report, {"hand", row.name.route});
    ratios.same = over(same != nullptr ? same : find_row(report, {"hand", row.chosen_route}));
  }
  ratios.automatic = over(find_row(report, {"ferry", "auto"}));
  return ratios;
}

std::string figure(std::optional<double> value) {
  return value ? fmt::format("{:.3f}", *value) : "-";
}

template <class... Cells>
std::string line(const Cells&... cells) {
  return fmt::format("{:<25} {:>8} {:>9} {:>8} {:>7} {:>10} {:>10} {:>8} {:>8}  {:<8}  {}\n",
                     cells...);
}

std::string line_of(const Report& report, const Measurement& row) {
  const Measurement* recipe = find_row(report, {"hand", "recipe"});
  const Ratios ratios = ratios_of(report, row);
  return line(row.name.text(), figure(row.cpu_ms),
              fmt::format("{:.1f}", row.cpu_ms * 1e6 / report.objects), figure(row.gpu_ms),
              row.draw_calls, figure(ratios.recipe),
              ratio(row.gpu_ms, recipe != nullptr ? recipe->gpu_ms : std::nullopt),
              figure(ratios.same), figure(ratios.best), name_of(row.place),
              row.chosen_route.empty() ? row.method : row.method + "; chose " + row.chosen_route);
}

std::string title_of(const Report& report) {
  return report.workload + (report.sorted ? " --sorted" : "");
}

/// A line for each row that has no result or a wrong one, and for each note.
std::string remarks_on(const Report& report) {
  std::string text;
  for (const LeftOut& row : report.results.left_out) {
    text += fmt::format("{} is left out: {}.\n", row.name.text(), row.reason);
  }
  for (const LeftOut& row : report.results.failed) {
    text += fmt::format("{} FAILED: {}.\n", row.name.text(), row.reason);
  }
  for (const std::string& note : report.notes) text += note + "\n";
  return text;
}

template <class... Cells>
std::string matrix_line(const Cells&... cells) {
  return fmt::format("{:<44} {:>8} {:>8} {:>7} {:>8} {:>8} {:>8} {:>8}\n", cells...);
}

std::string matrix_heading(const std::string& title) {
  return matrix_line(title, "CPU ms", "GPU ms", "draws", "/recipe", "/best", "/hand", "/auto");
}

std::string matrix_line_of(const std::string& label, const Report& report, const Measurement& row) {
  const Ratios ratios = ratios_of(report, row);
  return matrix_line("  " + label, figure(row.cpu_ms), figure(row.gpu_ms), row.draw_calls,
                     figure(ratios.recipe), figure(ratios.best), figure(ratios.same),
                     figure(ratios.automatic));
}

/// A list of ferry's worst rows by one ratio.
struct Ranking {
  const char* key;
  const char* title;
  std::optional<double> Ratios::*ratio;
  /// A row that names its routes, or lacks a feature, is ranked against the same by hand alone.
  bool of_styles;
};
constexpr std::array<Ranking, 3> rankings{{
    {"over_recipe", "Worst against the recipe", &Ratios::recipe, true},
    {"over_best", "Worst against the best by hand", &Ratios::best, true},
    {"over_hand", "Worst named routes against the same by hand", &Ratios::same, false},
}};
constexpr std::size_t ranking_length = 6;

struct Ranked {
  double ratio;
  const Report* report;
  const Measurement* row;
};

std::vector<Ranked> rank(std::span<const Report> reports, const Ranking& ranking) {
  std::vector<Ranked> ranked;
  for (const Report& report : reports) {
    for (const Measurement& row : report.results.rows) {
      const auto names = [&](const StyleSpec& style) { return row.name.route == style.row; };
      const bool is_style = names(c_style) || std::ranges::any_of(styles, names) ||
                            std::ranges::any_of(stored_styles, names);
      if (row.name.by != "ferry" || is_style != ranking.of_styles) continue;
      if (const auto value = ratios_of(report, row).*ranking.ratio)
        ranked.push_back({*value, &report, &row});
    }
  }
  std::ranges::sort(ranked, std::greater(), &Ranked::ratio);
  ranked.resize(std::min(ranked.size(), ranking_length));
  return ranked;
}

/// A sentence on a row of ferry's and its fastest rivals by hand; empty if either is missing.
std::string against_the_best(const Report& report, const RowName& name) {
  const Measurement* row = find_row(report, name);
  const Measurement* cpu = best_by_hand(report, &Measurement::cpu_ms, ordering_of(name));
  const Measurement* gpu = best_by_hand(report, &Measurement::gpu_ms, ordering_of(name));
  if (row == nullptr || cpu == nullptr || gpu == nullptr) return {};
  return fmt::format("{} over the best by hand: CPU {} ({}), GPU {} ({}).\n", name.text(),
                     ratio(row->cpu_ms, cpu->cpu_ms), cpu->name.text(),
                     ratio(row->gpu_ms, gpu->gpu_ms), gpu->name.text());
}

constexpr const char* on_ordering =
    "A row that keeps the order of the draws is compared only with rows by hand that keep it too.\n"
    "For an any-order row, the best by hand is the fastest of all, and the same is hand/grouped.\n";

/// A row's time to create its materials over the recipe's; empty if that did not run.
std::optional<double> create_ratio(const Report& report, const Creation& creation) {
  const Measurement* recipe = find_row(report, {"hand", "recipe"});
  if (recipe == nullptr || !recipe->creation || recipe->creation->ms <= 0) return std::nullopt;
  return creation.ms / recipe->creation->ms;
}

std::string creation_table(const Report& report) {
  constexpr auto columns = "{:<21} {:>10} {:>14} {:>12}\n";
  std::string text = fmt::format(columns, "row", "create ms", "create/recipe", "allocations");
  for (const Measurement& row : report.results.rows) {
    if (!row.creation) continue;
    const std::optional<double> share = create_ratio(report, *row.creation);
    text += fmt::format(columns, row.name.text(), fmt::format("{:.3f}", row.creation->ms),
                        share ? fmt::format("{:.4f}", *share) : "-", row.creation->allocations);
  }
  return text + fmt::format(
                    "\nCreation is the median of {}, and covers all but pipelines and textures: "
                    "for ferry, a new\ncontext and its programs too. Allocations are of device "
                    "memory, descriptor pools aside.\n",
                    timed_creations);
}

struct Count {
  const char* name;
  std::uint64_t vk::Holdings::*member;
};
constexpr std::array<Count, 4> held_counts{{{"pages", &vk::Holdings::pages},
                                            {"page_bytes", &vk::Holdings::page_bytes},
                                            {"descriptor_pools", &vk::Holdings::descriptor_pools},
                                            {"descriptor_sets", &vk::Holdings::descriptor_sets}}};

std::span<const Count> counts_of(const Reloads& reloads) {
  return std::span(held_counts).first(reloads.has_descriptors ? held_counts.size() : 2);
}

std::string reload_table(const Reloads& reloads) {
  constexpr auto columns = "{:<21} {:>14} {:>18} {:>12}\n";
  std::string text =
      fmt::format(columns, "ferry/auto holds", fmt::format("after {} loads", settling_loads),
                  fmt::format("after {} loads", reloads.loads), "at peak");
  for (const Count& count : counts_of(reloads)) {
    text += fmt::format(columns, count.name, reloads.settled.*count.member,
                        reloads.last.*count.member, reloads.peak.*count.member);
  }
  return text + "\nEach load is drawn, and dropped without waiting for its frame.\n";
}

Json json_of(const Reloads& reloads) {
  Json json{{"loads", reloads.loads}, {"settling_loads", settling_loads}};
  for (const Count& count : counts_of(reloads)) {
    json["settled"][count.name] = reloads.settled.*count.member;
    json["last"][count.name] = reloads.last.*count.member;
    json["peak"][count.name] = reloads.peak.*count.member;
  }
  return json;
}

Json json_of(const Report& report, const Measurement& row) {
  Json json{{"by", row.name.by},
            {"route", row.name.route},
            {"cpu_ms", row.cpu_ms},
            {"gpu_ms", row.picture ? Json() : Json(0.0)},
            {"draw_calls", row.draw_calls},
            {"frames", row.frames},
            {"memory", name_of(row.place)}};
  const Ratios ratios = ratios_of(report, row);
  if (ratios.recipe) json["over_recipe"] = *ratios.recipe;
  if (ratios.best) json["over_best"] = *ratios.best;
  if (ratios.same) json["over_hand"] = *ratios.same;
  if (ratios.automatic) json["over_auto"] = *ratios.automatic;
  if (row.gpu_ms) json["gpu_ms"] = *row.gpu_ms;
  if (row.picture) json["picture"] = fmt::format("{:016x}", *row.picture);
  if (!row.chosen_route.empty()) json["chosen_route"] = row.chosen_route;
  if (row.record_ms) json["record_ms"] = *row.record_ms;
  if (row.bytes_written) json["bytes_written"] = *row.bytes_written;
  if (row.held) {
    json["held"] = {{"page_bytes", row.held->bytes},
                    {"pages", row.held->pages},
                    {"descriptor_sets", row.held->descriptor_sets}};
  }
  if (row.creation) {
    json["create_ms"] = row.creation->ms;
    if (const auto share = create_ratio(report, *row.creation)) json["create_ratio"] = *share;
    json["allocations"] = row.creation->allocations;
  }
  return json;
}

Json json_of(const std::vector<LeftOut>& rows) {
  Json json = Json::array();
  for (const LeftOut& row : rows) {
    json.push_back({{"by", row.name.by}, {"route", row.name.route}, {"reason", row.reason}});
  }
  return json;
}

Json json_of(const Report& report) {
  Json json{{"device", report.device},
            {"api", report.api == host::Api::webgpu ? "webgpu" : "vulkan"},
            {"workload", report.workload},
            {"sorted", report.sorted},
            {"objects", report.objects},
            {"meshes", report.meshes},
            {"frames", report.frames},
            {"threads", report.threads},
            {"rows", Json::array()},
            {"left_out", json_of(report.results.left_out)},
            {"failed", json_of(report.results.failed)},
            {"notes", report.notes}};
  for (const Measurement& row : report.results.rows) json["rows"].push_back(json_of(report, row));
  if (const Measurement* best = best_by_hand(report, &Measurement::cpu_ms, Ordering::given))
    json["best_by_hand"] = best->name.route;
  if (const Measurement* best = best_by_hand(report, &Measurement::cpu_ms, Ordering::any))
    json["best_in_any_order"] = best->name.route;
  if (report.reloads) json["reloads"] = json_of(*report.reloads);
  return json;
}

std::string text_of(const Json& json) {
  // A scene's file name need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

void require_flat(const Reloads& reloads) {
  std::string grown;
  for (const Count& count : counts_of(reloads)) {
    const std::uint64_t settled = reloads.settled.*count.member;
    const std::uint64_t last = reloads.last.*count.member;
    if (last <= settled) continue;
    grown +=
        fmt::format("{}{} from {} to {}", grown.empty() ? "" : ", ", count.name, settled, last);
  }
  if (grown.empty()) return;
  throw std::runtime_error(fmt::format("ferry/auto kept growing between load {} and load {}: {}",
                                       settling_loads, reloads.loads, grown));
}

std::string to_table(const Report& report) {
  std::string text = fmt::format(
      "{}\n{}: {} objects of {} bytes, {} {}, {}x{}, {}medians of {} frames\n", report.device,
      title_of(report), report.objects, report.object_bytes, report.meshes,
      report.meshes == 1 ? "mesh" : "meshes", picture_side, picture_side,
      report.threads == 1 ? "" : fmt::format("{} threads, ", report.threads), report.frames);
  if (!report.details.empty()) text += report.details + "\n";
  text += "\n" + line("row", "CPU ms", "ns/object", "GPU ms", "draws", "CPU/recipe", "GPU/recipe",
                      "CPU/hand", "CPU/best", "memory", "method");
  for (const Measurement& row : report.results.rows) text += line_of(report, row);
  text +=
      "\nCPU time covers writing, recording and submitting. Ratios are of times: lower is "
      "faster.\nCPU/hand compares ferry with the same route by hand, and CPU/best with the fastest "
      "row by hand.\n";
  text += on_ordering;
  const auto drew = [](const Measurement& row) { return row.picture.has_value(); };
  if (std::ranges::count_if(report.results.rows, drew) > 1 && report.results.failed.empty())
    text += "All rows that draw gave the same pixels.\n";
  text += against_the_best(report, {"ferry", "auto"});
  text += against_the_best(report, {"ferry", "any-order"});
  const auto created = [](const Measurement& row) { return row.creation.has_value(); };
  if (std::ranges::any_of(report.results.rows, created)) text += "\n" + creation_table(report);
  if (report.reloads) text += "\n" + reload_table(*report.reloads);
  return text + remarks_on(report);
}

std::string to_json(const Report& report) { return text_of(json_of(report)); }

std::string to_matrix_table(const Report& report) {
  std::string text =
      matrix_heading(fmt::format("{}, {} objects", title_of(report), report.objects));
  for (const Measurement& row : report.results.rows)
    text += matrix_line_of(row.name.text(), report, row);
  return text + remarks_on(report);
}

std::string worst_rows(std::span<const Report> reports) {
  std::string text =
      "\nThe ratios are of CPU times, over the recipe, the fastest row by hand, the same routes by "
      "hand and ferry/auto.\n";
  text += on_ordering;
  for (const Ranking& ranking : rankings) {
    const std::vector<Ranked> ranked = rank(reports, ranking);
    if (!ranked.empty()) text += "\n" + matrix_heading(ranking.title);
    for (const Ranked& each : ranked) {
      const Report& report = *each.report;
      text += matrix_line_of(
          fmt::format("{}, {}: {}", title_of(report), report.objects, each.row->name.text()),
          report, *each.row);
    }
  }
  return text;
}

std::string to_json(std::span<const Report> reports) {
  Json json{{"device", reports.empty() ? "" : reports.front().device}, {"runs", Json::array()}};
  for (const Report& report : reports) json["runs"].push_back(json_of(report));
  for (const Ranking& ranking : rankings) {
    Json& list = json["worst"][ranking.key] = Json::array();
    for (const Ranked& each : rank(reports, ranking)) {
      list.push_back({{"workload", each.report->workload},
                      {"sorted", each.report->sorted},
                      {"objects", each.report->objects},
                      {"route", each.row->name.route},
                      {"ratio", each.ratio}});
    }
  }
  return text_of(json);
}

std::string to_table(const std::string& device, const ProgramCosts& costs) {
  constexpr auto columns = "{:<21} {:>12} {:>12}\n";
  return fmt::format("{}\nprograms: {} permutations added to one layout, {} times over\n\n", device,
                     costs.programs, program_rounds) +
         fmt::format(columns, "adding", "median ms", "over early") +
         fmt::format(
             columns,
             fmt::format("{} to {}", early_program - program_reach, early_program + program_reach),
             figure(costs.early_ms), "") +
         fmt::format(columns,
                     fmt::format("{} to {}", costs.programs - 2 * program_reach, costs.programs),
                     figure(costs.late_ms), ratio(costs.late_ms, costs.early_ms)) +
         "\n" + fmt::format(columns, "the context holds", "before", "after") +
         fmt::format(columns, "pages", costs.before.pages, costs.after.pages) +
         fmt::format(columns, "descriptor_pools", costs.before.descriptor_pools,
                     costs.after.descriptor_pools) +
         "\nThe times leave out pipelines. Before the first program, the layout has a material.\n";
}

std::string to_json(const std::string& device, const ProgramCosts& costs) {
  const auto held = [](const ProgramCosts::Holdings& holdings) {
    return Json{{"pages", holdings.pages}, {"descriptor_pools", holdings.descriptor_pools}};
  };
  return text_of({{"device", device},
                  {"workload", "programs"},
                  {"rows", Json::array()},
                  {"programs", costs.programs},
                  {"early_ms", costs.early_ms},
                  {"late_ms", costs.late_ms},
                  {"late_over_early", costs.late_ms / costs.early_ms},
                  {"before", held(costs.before)},
                  {"after", held(costs.after)}});
}

void require_no_failure(std::span<const Report> reports) {
  std::string first;
  std::size_t count = 0;
  for (const Report& report : reports) {
    for (const LeftOut& row : report.results.failed) {
      if (count++ != 0) continue;
      first = fmt::format("{} failed in {}: {}", row.name.text(), title_of(report), row.reason);
    }
  }
  if (count == 0) return;
  throw std::runtime_error(count == 1 ? first : fmt::format("{} (and {} more)", first, count - 1));
}

}  // namespace ferry::tool::bench
