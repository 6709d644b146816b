#include "corpus/modules.hpp"

#include <algorithm>
#include <cstdlib>

namespace ferry::test {

namespace fs = std::filesystem;

std::optional<fs::path> corpus_folder() {
  const char* named = std::getenv("FERRY_SHADERS");
  if (named == nullptr || *named == '\0') return std::nullopt;
  return named;
}

std::vector<fs::path> find_modules(const fs::path& folder) {
  std::vector<fs::path> modules;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().extension() == ".spv") modules.push_back(entry);
  }
  std::sort(modules.begin(), modules.end());
  return modules;
}

std::vector<ModulePair> find_pairs(const fs::path& folder) {
  std::vector<ModulePair> pairs;
  for (const fs::path& module : find_modules(folder)) {
    if (module.stem().extension() != ".vert") continue;
    const fs::path fragment = module.parent_path() / module.stem().replace_extension(".frag.spv");
    if (fs::exists(fragment)) pairs.push_back({module, fragment});
  }
  return pairs;
}

}  // namespace ferry::test
