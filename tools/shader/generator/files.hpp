// Reads and writes whole files. Each failure is a std::runtime_error that names the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace ferry::tool::shader {

/// Throws, with one line.
[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view cause);

/// Reads no further than the limit, so a pipe or a device that never ends is refused too.
[[nodiscard]] std::string read_file(const std::filesystem::path& file, std::size_t max_mebibytes);

struct Output {
  std::filesystem::path file;
  std::string bytes;
};

/// Earlier files are each replaced in one step, and none before all the new ones are on disk.
void write_files(std::span<const Output> outputs);

}  // namespace ferry::tool::shader
