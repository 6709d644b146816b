#include "bench/selection.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "host/exits.hpp"

namespace ferry::tool::bench {
namespace {

/// Why the rows `together` can't run side by side, if they can't.
std::optional<std::string> crowding(std::span<const Candidate> rows,
                                    std::span<const std::size_t> together, std::uint32_t objects,
                                    std::optional<std::uint32_t> most_sets) {
  LiveSets all;
  for (const std::size_t row : together) {
    all.kept += rows[row].live_sets.kept;
    all.shared += rows[row].live_sets.shared;
    all.passing = std::max(all.passing, rows[row].live_sets.passing);
  }
  const std::uint64_t sets = std::uint64_t{all.kept + all.passing} * objects + all.shared;
  if (!most_sets || sets <= *most_sets) return std::nullopt;
  return fmt::format(
      "with it this driver would hold {} descriptor sets at once, and it crashes not far past {}",
      sets, *most_sets);
}

}  // namespace

bool is_named(const RowName& name, std::span<const std::string> words) {
  return words.empty() || std::any_of(words.begin(), words.end(), [&](const std::string& word) {
           return word == name.by || word == name.route || word == name.text();
         });
}

void require_known(std::span<const Candidate> rows, std::span<const std::string> words) {
  for (const std::string& word : words) {
    const auto named = [&](const Candidate& row) { return is_named(row.name, {&word, 1}); };
    if (std::any_of(rows.begin(), rows.end(), named)) continue;
    std::set<std::string> names;
    for (const Candidate& row : rows) names.insert(row.name.text());
    throw UsageError(
        fmt::format("there is no row '{}'; the rows are {}", word, fmt::join(names, " ")));
  }
}

Selection select_rows(std::span<const Candidate> rows, const RowFilter& filter,
                      std::uint32_t objects, std::optional<std::uint32_t> most_sets) {
  require_known(rows, filter.words);
  std::vector<std::size_t> wanted;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if ((row == 0 && filter.with_recipe) || is_named(rows[row].name, filter.words))
      wanted.push_back(row);
  }
  Selection selection;
  // A route's rows are there to be compared, so there is room for all of them or for none.
  for (auto first = wanted.begin(); first != wanted.end();) {
    const auto of_route = [&](std::size_t row) {
      return rows[row].name.route == rows[*first].name.route;
    };
    const std::span route(first, std::find_if_not(first, wanted.end(), of_route));
    std::vector<std::size_t> together = selection.chosen;
    together.insert(together.end(), route.begin(), route.end());
    const std::optional<std::string> crowded = crowding(rows, together, objects, most_sets);
    for (const std::size_t row : route) {
      if (const auto& reason = rows[row].obstacle ? rows[row].obstacle : crowded) {
        selection.left_out.push_back({rows[row].name, *reason});
      } else {
        selection.chosen.push_back(row);
      }
    }
    first += std::ssize(route);
  }
  if (selection.chosen.empty()) {
    const LeftOut& last = selection.left_out.back();
    throw Unavailable(fmt::format("no row can run; {}: {}", last.name.text(), last.reason));
  }
  return selection;
}

}  // namespace ferry::tool::bench
