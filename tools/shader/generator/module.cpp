#include "shader/generator/module.hpp"

#include <bit>
#include <cstring>

#include "shader/generator/files.hpp"
#include "shader/generator/text.hpp"

namespace ferry::tool::shader {
namespace {

constexpr std::string_view little_endian_magic = "\x03\x02\x23\x07";
constexpr std::string_view big_endian_magic = "\x07\x23\x02\x03";

}  // namespace

bool is_spirv(std::string_view bytes) {
  return bytes.starts_with(little_endian_magic) || bytes.starts_with(big_endian_magic);
}

std::vector<std::uint32_t> words_of(const std::filesystem::path& file, std::string_view bytes) {
  if (bytes.empty()) refuse(file, "it is empty");
  if (!is_spirv(bytes)) refuse(file, "it is not SPIR-V: the magic number is missing");
  if (bytes.size() % 4 != 0) {
    refuse(file, text("the SPIR-V is damaged: its ", bytes.size(), " bytes are not whole words"));
  }
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (bytes.starts_with(big_endian_magic) != (std::endian::native == std::endian::big)) {
    for (std::uint32_t& word : words) {
      word = word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
    }
  }
  return words;
}

std::optional<Language> language_named(std::string_view name) {
  if (name == "glsl") return Language::glsl;
  if (name == "hlsl") return Language::hlsl;
  return std::nullopt;
}

ModuleContents Module::contents() const {
  auto read = read_contents(words);
  if (!read) refuse(file, read.error().message);
  return *std::move(read);
}

std::vector<Shader> Module::shaders(Language if_ambiguous) const {
  std::vector<Shader> all;
  for (const ModuleContents::EntryPoint& entry : contents().entry_points) {
    ShaderCode code(words, entry.name, language);
    code.stage = entry.stage;
    auto read = Shader::read(code);
    if (!read && read.error().code == ErrorCode::ambiguous && language == Language::detect) {
      if (if_ambiguous == Language::detect)
        refuse(file, read.error().message + " (--language glsl|hlsl, or LANGUAGE in CMake)");
      code.language = if_ambiguous;
      read = Shader::read(code);
    }
    if (!read) refuse(file, read.error().message);
    all.push_back(*std::move(read));
  }
  return all;
}

}  // namespace ferry::tool::shader
