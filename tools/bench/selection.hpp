// Which of an API's rows run: those that were asked for, as far as the device allows.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ferry::tool::bench {

struct RowName {
  std::string by;  ///< "ferry", or "hand" for any row without ferry's code.
  std::string route;

  [[nodiscard]] std::string text() const { return by + "/" + route; }
  friend bool operator==(const RowName&, const RowName&) = default;
};

/// How many descriptor sets a row costs lavapipe for each object.
struct LiveSets {
  /// For as long as the row exists, and so side by side with the other rows'.
  std::uint32_t kept = 0;
  /// Until a submit ends: a push, and a bind with a dynamic offset, each make a set.
  std::uint32_t passing = 0;
  /// Kept too, but not for each object: those of materials that objects share.
  std::uint32_t shared = 0;
};

/// Since it gained descriptor indexing, lavapipe maps memory for each descriptor set, and so meets
/// Linux's default limit of 65,530 mappings in a process.
inline constexpr std::uint32_t lavapipe_live_sets = 60'000;

struct Candidate {
  RowName name;
  LiveSets live_sets;
  /// Why the device can't run it, if it can't.
  std::optional<std::string> obstacle;
  bool in_matrix = false;
};

struct LeftOut {
  RowName name;
  std::string reason;
};

struct Selection {
  /// Indices of candidates, in their order.
  std::vector<std::size_t> chosen;
  std::vector<LeftOut> left_out;
};

struct RowFilter {
  /// See Options::rows.
  std::span<const std::string> words;
  /// Whether the first row, which is the recipe, runs even if no word names it.
  bool with_recipe = true;
};

/// Whether one of `words` names the row, or there are none.
bool is_named(const RowName& name, std::span<const std::string> words);
/// Throws UsageError, with the names that there are, if one of `words` names none of `rows`.
void require_known(std::span<const Candidate> rows, std::span<const std::string> words);

/// The rows that pass `filter`. Throws on an unknown name. `most_sets` is how many descriptor sets
/// the driver survives, if it has such a ceiling.
Selection select_rows(std::span<const Candidate> rows, const RowFilter& filter,
                      std::uint32_t objects, std::optional<std::uint32_t> most_sets);

}  // namespace ferry::tool::bench
