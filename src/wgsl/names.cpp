#include "wgsl/names.hpp"

#include "message.hpp"

namespace ferry::wgsl {
namespace {

/// The keywords and the reserved words of the WGSL specification, each between spaces.
constexpr std::string_view reserved =
    " alias break case const const_assert continue continuing default diagnostic discard else "
    "enable false fn for if let loop override requires return struct switch true var while NULL "
    "Self abstract active alignas alignof as asm asm_fragment async attribute auto await become "
    "binding_array cast catch class co_await co_return co_yield coherent column_major common "
    "compile compile_fragment concept const_cast consteval constexpr constinit crate debugger "
    "decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends extern "
    "external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl "
    "implements import inline instanceof interface layout lowp macro macro_rules match mediump "
    "meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation "
    "non_coherent noncoherent noperspective null nullptr of operator package packoffset partition "
    "pass patch pixelfragment precise precision premerge priv protected pub public readonly ref "
    "regardless register reinterpret_cast require resource restrict self set shared sizeof smooth "
    "snorm static static_assert static_cast std subroutine super target template this thread_local "
    "throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized use "
    "using varying virtual volatile wgsl where with writeonly yield ";

/// What ferry's own code may name, beside matrices, textures and their formats.
constexpr std::string_view predeclared =
    " array bool f16 f32 i32 u32 vec2 vec3 vec4 sampler sampler_comparison uniform storage read "
    "read_write write ";

}  // namespace

std::string identifier_for(std::string_view name) {
  std::string word;
  bool gap = false;
  for (const char letter : name) {
    if (is_word_letter(letter)) {
      if (gap && !word.empty()) word += '_';
      word += letter;
    }
    gap = !is_word_letter(letter);
  }
  if (word.empty() || word == "_" || word.starts_with("__") || (word[0] >= '0' && word[0] <= '9'))
    word = text("x", word);
  if (reserved.find(text(" ", word, " ")) != std::string_view::npos) word += '_';
  return word;
}

std::string global_identifier_for(std::string_view name) {
  std::string word = identifier_for(name);
  const bool is_matrix = word.size() == 6 && word.starts_with("mat") && word[4] == 'x';
  if (is_matrix || predeclared.find(text(" ", word, " ")) != std::string_view::npos) word += '_';
  return word;
}

Result<void> check_name(std::string_view name) {
  if (name == global_identifier_for(name) && !name.starts_with("ferry_")) return {};
  return fail(ErrorCode::invalid_argument, "'", name,
              "' can't name a block or a resource in WGSL: it takes an identifier that is not "
              "reserved, hides no built-in type and does not start with ferry_");
}

}  // namespace ferry::wgsl
