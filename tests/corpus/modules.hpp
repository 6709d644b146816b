// Finds other people's compiled shaders, which stay outside the project.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace ferry::test {

/// The folder that FERRY_SHADERS names, if it is set.
[[nodiscard]] std::optional<std::filesystem::path> corpus_folder();

/// Every .spv file under `folder`, sorted. Some may be malformed.
[[nodiscard]] std::vector<std::filesystem::path> find_modules(const std::filesystem::path& folder);

struct ModulePair {
  std::filesystem::path vertex;
  std::filesystem::path fragment;
};

/// Each NAME.vert.spv under `folder` that has a NAME.frag.spv beside it, sorted.
[[nodiscard]] std::vector<ModulePair> find_pairs(const std::filesystem::path& folder);

}  // namespace ferry::test
