#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include <ferry/shader/contents.hpp>
#include <ferry/shader/shader.hpp>

namespace ferry::tool::shader {

inline constexpr std::size_t max_module_mebibytes = 64;

/// Whether `bytes` start as SPIR-V does, in either byte order.
[[nodiscard]] bool is_spirv(std::string_view bytes);
/// In this CPU's byte order. Throws, naming `file`, unless they are whole words of SPIR-V.
[[nodiscard]] std::vector<std::uint32_t> words_of(const std::filesystem::path& file,
                                                  std::string_view bytes);

/// Whether the work at hand needs to tell a matrix's rows from its columns.
enum class Matrices : std::uint8_t { oriented, ignored };

/// A shader that the user named. Its functions throw std::runtime_error, naming the file.
struct Module {
  std::filesystem::path file;
  std::vector<std::uint32_t> words;
  /// Whether the file is GLSL, and what it includes.
  bool compiled = false;
  std::vector<std::filesystem::path> included = {};
  Language language = Language::detect;

  [[nodiscard]] ModuleContents contents() const;
  /// One for each entry point.
  [[nodiscard]] std::vector<Shader> shaders(Matrices matrices = Matrices::oriented) const;
};

}  // namespace ferry::tool::shader
