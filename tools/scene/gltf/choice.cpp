#include "scene/gltf/choice.hpp"

#include <algorithm>

#include "scene/gltf/limits.hpp"

namespace ferry::tool::scene::gltf {

std::size_t choose(std::span<const Candidate> candidates, const std::string& wanted,
                   std::string_view kind) {
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (std::to_string(candidates[i].number) == wanted) return i;
  }
  for (std::size_t i = 0; i < candidates.size() && !wanted.empty(); ++i) {
    if (std::ranges::count(candidates[i].names, wanted) != 0) return i;
  }

  constexpr std::size_t most_listed = 30;
  std::string list;
  for (const Candidate& candidate : candidates.first(std::min(candidates.size(), most_listed))) {
    list += fmt::format("{}{}", list.empty() ? "" : ", ", candidate.number);
    for (const std::string& name : candidate.names) {
      if (!name.empty()) list += fmt::format(" \"{:.100}\"", name);
    }
  }
  if (candidates.size() > most_listed) list += " and more";
  refuse("it has no {} \"{}\" (it has {})", kind, wanted, list.empty() ? "none" : list);
}

}  // namespace ferry::tool::scene::gltf
