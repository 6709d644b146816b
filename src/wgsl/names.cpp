#include "wgsl/names.hpp"

#include <algorithm>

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

/// The predeclared types, enumerants and functions of WGSL and its extensions, but for the families
/// that is_predeclared() knows by their form.
constexpr std::string_view predeclared =
    " array atomic bool f16 f32 f64 i32 i64 u32 u64 ptr sampler sampler_comparison "
    "acceleration_structure ray_query "
    "function immediate private push_constant storage uniform workgroup read read_write write "
    "texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array "
    "texture_depth_2d texture_depth_2d_array texture_depth_cube texture_depth_cube_array "
    "texture_depth_multisampled_2d texture_external texture_multisampled_2d texture_storage_1d "
    "texture_storage_2d texture_storage_2d_array texture_storage_3d "
    "bgra8unorm rg11b10ufloat rgb10a2uint rgb10a2unorm "
    "abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh "
    "countLeadingZeros countOneBits countTrailingZeros cross degrees determinant distance dot "
    "dot4I8Packed dot4U8Packed exp exp2 extractBits faceForward firstLeadingBit firstTrailingBit "
    "floor fma fract frexp insertBits inverseSqrt ldexp length log log2 max min mix modf normalize "
    "pow quantizeToF16 radians reflect refract reverseBits round saturate select sign sin sinh "
    "smoothstep sqrt step tan tanh transpose trunc "
    "dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine "
    "textureDimensions textureGather textureGatherCompare textureLoad textureNumLayers "
    "textureNumLevels textureNumSamples textureSample textureSampleBaseClampToEdge "
    "textureSampleBias textureSampleCompare textureSampleCompareLevel textureSampleGrad "
    "textureSampleLevel textureStore "
    "atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin "
    "atomicOr atomicStore atomicSub atomicXor "
    "pack2x16float pack2x16snorm pack2x16unorm pack4x8snorm pack4x8unorm pack4xI8 pack4xI8Clamp "
    "pack4xU8 pack4xU8Clamp unpack2x16float unpack2x16snorm unpack2x16unorm unpack4x8snorm "
    "unpack4x8unorm unpack4xI8 unpack4xU8 "
    "storageBarrier subgroupBarrier textureBarrier workgroupBarrier workgroupUniformLoad "
    "subgroupAdd subgroupAll subgroupAnd subgroupAny subgroupBallot subgroupBroadcast "
    "subgroupBroadcastFirst subgroupElect subgroupExclusiveAdd subgroupExclusiveMul "
    "subgroupInclusiveAdd subgroupInclusiveMul subgroupMax subgroupMin subgroupMul subgroupOr "
    "subgroupShuffle subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor subgroupXor "
    "quadBroadcast quadSwapDiagonal quadSwapX quadSwapY ";

bool is_among(std::string_view words, std::string_view word) {
  return words.find(text(" ", word, " ")) != std::string_view::npos;
}

/// Whether `name` is one of the first choices, followed by one of the second, and so on.
bool is_made_of(std::string_view name,
                std::initializer_list<std::initializer_list<std::string_view>> parts) {
  for (const auto& choices : parts) {
    const auto* found = std::ranges::find_if(
        choices, [&](std::string_view choice) { return name.starts_with(choice); });
    if (found == choices.end()) return false;
    name.remove_prefix(found->size());
  }
  return name.empty();
}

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
  if (is_among(reserved, word)) word += '_';
  return word;
}

bool is_predeclared(std::string_view name) {
  return is_among(predeclared, name) ||
         is_made_of(name, {{"vec"}, {"2", "3", "4"}, {"f", "h", "i", "u", ""}}) ||
         is_made_of(name, {{"mat"}, {"2x", "3x", "4x"}, {"2", "3", "4"}, {"f", "h", ""}}) ||
         is_made_of(
             name,
             {{"rgba", "rg", "r"}, {"8", "16", "32"}, {"unorm", "snorm", "uint", "sint", "float"}});
}

std::string global_identifier_for(std::string_view name) {
  std::string word = identifier_for(name);
  if (is_predeclared(word) || word.starts_with("ferry_")) word += '_';
  return word;
}

Result<void> check_name(std::string_view name) {
  const auto refuse = [&](std::string_view reason) {
    return fail(ErrorCode::invalid_argument, "'", name,
                "' can't name a block or a resource in WGSL: ", reason);
  };
  if (name.starts_with("ferry_")) return refuse("names that start with ferry_ are ferry's own");
  if (is_predeclared(name))
    return refuse("it would hide the built-in type, function or enumerant of that name");
  if (name == identifier_for(name)) return {};
  return refuse(identifier_for(name) == text(name, "_") ? "it is a reserved word"
                                                        : "it is not an identifier");
}

}  // namespace ferry::wgsl
