#include "cli/png.hpp"

#include <string>
#include <vector>

#include <stb_image_write.h>

#include "shader/generator/files.hpp"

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

}  // namespace

void write_png(const fs::path& file, std::uint32_t width, std::uint32_t height,
               std::span<const std::uint8_t> rgba) {
  const shader::Output png{file, encode(static_cast<int>(width), static_cast<int>(height), rgba)};
  shader::write_files({&png, 1});
}

}  // namespace ferry::tool::cli
