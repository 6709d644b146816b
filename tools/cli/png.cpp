#include "cli/png.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <stb_image_write.h>

namespace ferry::tool::cli {
namespace {

namespace fs = std::filesystem;

std::string encode(int width, int height, std::span<const std::uint8_t> rgba) {
  std::vector<std::uint8_t> rgb;
  rgb.reserve(rgba.size() / 4 * 3);
  for (std::size_t i = 0; i < rgba.size(); i += 4) rgb.insert(rgb.end(), &rgba[i], &rgba[i + 3]);

  std::string png;
  const auto append = [](void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<char*>(bytes),
                                            static_cast<std::size_t>(size));
  };
  if (stbi_write_png_to_func(append, &png, width, height, 3, rgb.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return png;
}

void write_file(const fs::path& file, const std::string& bytes) {
  std::ofstream stream(file, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) throw std::system_error(errno, std::generic_category());
}

void replace_file(const fs::path& file, const std::string& bytes) {
  const fs::path draft = file.parent_path() / fmt::format(".ferry-{:x}", std::random_device()());
  try {
    write_file(draft, bytes);
    fs::rename(draft, file);
  } catch (const std::system_error&) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

}  // namespace

void write_png(const fs::path& file, std::uint32_t width, std::uint32_t height,
               std::span<const std::uint8_t> rgba) {
  const std::string png = encode(static_cast<int>(width), static_cast<int>(height), rgba);
  try {
    // A device or a pipe, such as /dev/null, must be written to and never replaced.
    if (fs::is_other(file)) return write_file(file, png);
    replace_file(fs::weakly_canonical(file), png);
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        fmt::format("{}: it can't be written: {}", file.string(), error.code().message()));
  }
}

}  // namespace ferry::tool::cli
