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

ModuleContents Module::contents() const {
  auto read = read_contents(words);
  if (!read) refuse(file, read.error().message);
  return *std::move(read);
}

std::vector<Shader> Module::shaders(Matrices matrices) const {
  std::vector<Shader> all;
  for (const ModuleContents::EntryPoint& entry : contents().entry_points) {
    ShaderCode code(words, entry.name, language);
    code.stage = entry.stage;
    auto read = Shader::read(code);
    // Where any answer will do, the second is for a module that is known to be Slang's.
    for (const Language guess : {Language::glsl, Language::slang_column_major}) {
      if (!read && matrices == Matrices::ignored) read = Shader::read(code, guess);
    }
    // The library's remedy is for C++, so the message gets this program's in its place.
    if (const std::size_t remedy =
            read ? std::string::npos : read.error().message.rfind(", so name its language");
        remedy != std::string::npos) {
      refuse(file, read.error().message.substr(0, remedy) +
                       ", so name its language (--language "
                       "glsl|hlsl|slang-column-major|slang-row-major, or LANGUAGE in CMake)");
    }
    if (!read) refuse(file, read.error().message);
    all.push_back(*std::move(read));
  }
  return all;
}

}  // namespace ferry::tool::shader
