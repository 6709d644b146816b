#include "bench/report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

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
};

/// Empty if that row did not run.
Times by_hand(const Report& report, const std::string& route) {
  for (const Measurement& row : report.rows) {
    if (row.name == RowName{"hand", route}) return {row.cpu_ms, row.gpu_ms};
  }
  return {};
}

template <class... Cells>
std::string line(const Cells&... cells) {
  return fmt::format("{:<15} {:>8} {:>9} {:>8} {:>7} {:>10} {:>10} {:>8}  {:<8}  {}\n", cells...);
}

std::string line_of(const Report& report, const Measurement& row) {
  const Times recipe = by_hand(report, "recipe");
  const std::string& route = row.chosen_route.empty() ? row.name.route : row.chosen_route;
  const Times twin = row.name.by == "ferry" ? by_hand(report, route) : Times{};
  return line(row.name.text(), fmt::format("{:.3f}", row.cpu_ms),
              fmt::format("{:.1f}", row.cpu_ms * 1e6 / report.objects),
              row.gpu_ms ? fmt::format("{:.3f}", *row.gpu_ms) : "-", row.draw_calls,
              ratio(row.cpu_ms, recipe.cpu_ms), ratio(row.gpu_ms, recipe.gpu_ms),
              ratio(row.cpu_ms, twin.cpu_ms), name_of(row.place),
              row.chosen_route.empty() ? row.method : row.method + "; chose " + row.chosen_route);
}

Json json_of(const Measurement& row) {
  Json json{{"by", row.name.by},
            {"route", row.name.route},
            {"cpu_ms", row.cpu_ms},
            {"gpu_ms", row.picture ? Json() : Json(0.0)},
            {"draw_calls", row.draw_calls},
            {"memory", name_of(row.place)}};
  if (row.gpu_ms) json["gpu_ms"] = *row.gpu_ms;
  if (row.picture) json["picture"] = fmt::format("{:016x}", *row.picture);
  if (!row.chosen_route.empty()) json["chosen_route"] = row.chosen_route;
  return json;
}

}  // namespace

std::string to_table(const Report& report) {
  std::string text = fmt::format(
      "{}\n{}: {} objects of {} bytes, {} {}, {}x{}, medians of {} frames\n\n", report.device,
      report.workload, report.objects, sizeof(Object), report.meshes,
      report.meshes == 1 ? "mesh" : "meshes", Rig::extent.width, Rig::extent.height, report.frames);
  text += line("row", "CPU ms", "ns/object", "GPU ms", "draws", "CPU/recipe", "GPU/recipe",
               "CPU/hand", "memory", "method");
  for (const Measurement& row : report.rows) text += line_of(report, row);
  text +=
      "\nCPU time covers writing, recording and submitting. Ratios are of times: lower is "
      "faster.\nCPU/hand compares ferry with the same route by hand.\n";
  text += "All rows that draw gave the same pixels.\n";
  for (const LeftOut& row : report.left_out) {
    text += fmt::format("{} is left out: {}.\n", row.name.text(), row.reason);
  }
  for (const std::string& note : report.notes) text += note + "\n";
  return text;
}

std::string to_json(const Report& report) {
  Json json{{"device", report.device},   {"workload", report.workload}, {"objects", report.objects},
            {"meshes", report.meshes},   {"frames", report.frames},     {"rows", Json::array()},
            {"left_out", Json::array()}, {"notes", report.notes}};
  for (const Measurement& row : report.rows) json["rows"].push_back(json_of(row));
  for (const LeftOut& row : report.left_out) {
    json["left_out"].push_back(
        {{"by", row.name.by}, {"route", row.name.route}, {"reason", row.reason}});
  }
  // A scene's file name need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace ferry::tool::bench
