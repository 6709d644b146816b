#include "view/file_watch.hpp"

#include <stdexcept>

#include "shader/generator/files.hpp"
#include "shader/glsl.hpp"

namespace ferry::tool::view {
namespace {

std::optional<std::string> bytes_of(const std::filesystem::path& file) {
  try {
    if (!is_regular_file(file)) return std::nullopt;
    return shader::read_file(file, shader::max_source_mebibytes);
  } catch (const std::runtime_error&) {
    return std::nullopt;  // whoever reads it will say why
  }
}

}  // namespace

void FileWatch::add(const std::filesystem::path& file) {
  if (!added_.contains(file)) latest_[file] = added_[file] = bytes_of(file);
}

bool FileWatch::changed() {
  bool settled = true;
  for (auto& [file, before] : latest_) {
    std::optional<std::string> now = bytes_of(file);
    if (now != before) settled = false;
    before = std::move(now);
  }
  return settled && latest_ != added_;
}

}  // namespace ferry::tool::view
