#include "support/files.hpp"

#include <fstream>
#include <random>
#include <stdexcept>

namespace ferry::test {

namespace fs = std::filesystem;

namespace {

template <class Container>
Container read_as(const fs::path& file) {
  constexpr std::size_t item_size = sizeof(typename Container::value_type);
  Container items(fs::file_size(file) / item_size, 0);
  std::ifstream stream(file, std::ios::binary);
  stream.read(reinterpret_cast<char*>(items.data()),
              static_cast<std::streamsize>(items.size() * item_size));
  if (!stream) throw std::runtime_error("can't read " + file.string());
  return items;
}

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::random_device random;
  do {
    path_ = parent / ("ferry-test-" + std::to_string(random()));
  } while (!fs::create_directories(path_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path write_file(const fs::path& file, std::string_view bytes) {
  fs::create_directories(file.parent_path());
  std::ofstream stream(file, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) throw std::runtime_error("can't write " + file.string());
  return file;
}

fs::path write_words(const fs::path& file, std::span<const std::uint32_t> words) {
  return write_file(file, {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

std::string read_file(const fs::path& file) { return read_as<std::string>(file); }

std::vector<std::uint32_t> read_words(const fs::path& file) {
  return read_as<std::vector<std::uint32_t>>(file);
}

}  // namespace ferry::test
