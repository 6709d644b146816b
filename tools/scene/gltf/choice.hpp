// Which of a file's animations or cameras a user means.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::tool::scene::gltf {

struct Candidate {
  std::size_t number;  ///< In the file's list.
  std::vector<std::string> names;
};

/// The place of the first candidate that has the number `wanted`, or else that name. Refuses, with
/// a list of them, if none has. `kind` is such as "camera".
[[nodiscard]] std::size_t choose(std::span<const Candidate> candidates, const std::string& wanted,
                                 std::string_view kind);

}  // namespace ferry::tool::scene::gltf
