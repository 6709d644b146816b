#include "bench/report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>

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
    case Place::command_buffer:
      break;
  }
  return "commands";
}

std::string ratio(std::optional<double> value, std::optional<double> base) {
  return value && base && *base > 0 ? fmt::format("{:.3f}", *value / *base) : "-";
}

struct Times {
  std::optional<double> cpu_ms;
  std::optional<double> gpu_ms;
  std::optional<double> create_ms;
};

/// Empty if that row did not run.
Times by_hand(const Report& report, const std::string& route) {
  for (const Measurement& row : report.rows) {
    if (row.name != RowName{"hand", route}) continue;
    return {row.cpu_ms, row.gpu_ms, row.creation ? std::optional(row.creation->ms) : std::nullopt};
  }
  return {};
}

template <class... Cells>
std::string line(const Cells&... cells) {
  return fmt::format("{:<25} {:>8} {:>9} {:>8} {:>7} {:>10} {:>10} {:>8}  {:<8}  {}\n", cells...);
}

std::string line_of(const Report& report, const Measurement& row) {
  const Times recipe = by_hand(report, "recipe");
  const std::string& route = row.name.route == "auto" ? row.chosen_route : row.name.route;
  const Times twin = row.name.by == "ferry" ? by_hand(report, route) : Times{};
  return line(row.name.text(), fmt::format("{:.3f}", row.cpu_ms),
              fmt::format("{:.1f}", row.cpu_ms * 1e6 / report.objects),
              row.gpu_ms ? fmt::format("{:.3f}", *row.gpu_ms) : "-", row.draw_calls,
              ratio(row.cpu_ms, recipe.cpu_ms), ratio(row.gpu_ms, recipe.gpu_ms),
              ratio(row.cpu_ms, twin.cpu_ms), name_of(row.place),
              row.chosen_route.empty() ? row.method : row.method + "; chose " + row.chosen_route);
}

/// A sentence on ferry/auto and the fastest rows by hand that draw; empty if either is missing.
std::string against_the_best(const Report& report) {
  const Measurement* automatic = nullptr;
  const Measurement* cpu = nullptr;
  const Measurement* gpu = nullptr;
  for (const Measurement& row : report.rows) {
    if (row.name == RowName{"ferry", "auto"}) automatic = &row;
    // hand/exact is spared the repacking.
    if (row.name.by != "hand" || row.name.route == "exact" || !row.picture) continue;
    if (cpu == nullptr || row.cpu_ms < cpu->cpu_ms) cpu = &row;
    if (gpu == nullptr || row.gpu_ms < gpu->gpu_ms) gpu = &row;
  }
  if (automatic == nullptr || cpu == nullptr || gpu == nullptr) return {};
  return fmt::format("ferry/auto over the best by hand: CPU {} ({}), GPU {} ({}).\n",
                     ratio(automatic->cpu_ms, cpu->cpu_ms), cpu->name.text(),
                     ratio(automatic->gpu_ms, gpu->gpu_ms), gpu->name.text());
}

/// A row's time to create its materials over the recipe's; empty if that did not run.
std::optional<double> create_ratio(const Report& report, const Creation& creation) {
  const std::optional<double> recipe = by_hand(report, "recipe").create_ms;
  return recipe && *recipe > 0 ? std::optional(creation.ms / *recipe) : std::nullopt;
}

std::string creation_table(const Report& report) {
  constexpr auto columns = "{:<21} {:>10} {:>14} {:>12}\n";
  std::string text = fmt::format(columns, "row", "create ms", "create/recipe", "allocations");
  for (const Measurement& row : report.rows) {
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

std::string reload_table(const Reloads& reloads) {
  constexpr auto columns = "{:<21} {:>14} {:>18} {:>12}\n";
  std::string text =
      fmt::format(columns, "ferry/auto holds", fmt::format("after {} loads", settling_loads),
                  fmt::format("after {} loads", reloads.loads), "at peak");
  for (const Count& count : held_counts) {
    text += fmt::format(columns, count.name, reloads.settled.*count.member,
                        reloads.last.*count.member, reloads.peak.*count.member);
  }
  return text + "\nEach load is drawn, and dropped without waiting for its frame.\n";
}

Json json_of(const Reloads& reloads) {
  Json json{{"loads", reloads.loads}, {"settling_loads", settling_loads}};
  for (const Count& count : held_counts) {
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
            {"memory", name_of(row.place)}};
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

}  // namespace

void require_flat(const Reloads& reloads) {
  std::string grown;
  for (const Count& count : held_counts) {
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
      report.workload, report.objects, report.object_bytes, report.meshes,
      report.meshes == 1 ? "mesh" : "meshes", picture_side, picture_side,
      report.threads == 1 ? "" : fmt::format("{} threads, ", report.threads), report.frames);
  if (!report.details.empty()) text += report.details + "\n";
  text += "\n" + line("row", "CPU ms", "ns/object", "GPU ms", "draws", "CPU/recipe", "GPU/recipe",
                      "CPU/hand", "memory", "method");
  for (const Measurement& row : report.rows) text += line_of(report, row);
  text +=
      "\nCPU time covers writing, recording and submitting. Ratios are of times: lower is "
      "faster.\nCPU/hand compares ferry with the same route by hand.\n";
  const auto drew = [](const Measurement& row) { return row.picture.has_value(); };
  if (std::ranges::count_if(report.rows, drew) > 1)
    text += "All rows that draw gave the same pixels.\n";
  text += against_the_best(report);
  const auto created = [](const Measurement& row) { return row.creation.has_value(); };
  if (std::ranges::any_of(report.rows, created)) text += "\n" + creation_table(report);
  if (report.reloads) text += "\n" + reload_table(*report.reloads);
  for (const LeftOut& row : report.left_out) {
    text += fmt::format("{} is left out: {}.\n", row.name.text(), row.reason);
  }
  for (const std::string& note : report.notes) text += note + "\n";
  return text;
}

std::string to_json(const Report& report) {
  Json json{{"device", report.device}, {"workload", report.workload}, {"objects", report.objects},
            {"meshes", report.meshes}, {"frames", report.frames},     {"threads", report.threads},
            {"rows", Json::array()},   {"left_out", Json::array()},   {"notes", report.notes}};
  for (const Measurement& row : report.rows) json["rows"].push_back(json_of(report, row));
  if (report.reloads) json["reloads"] = json_of(*report.reloads);
  for (const LeftOut& row : report.left_out) {
    json["left_out"].push_back(
        {{"by", row.name.by}, {"route", row.name.route}, {"reason", row.reason}});
  }
  // A scene's file name need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace ferry::tool::bench
