// What ferry reads of SPIR-V, far above any real shader. Shader::read states them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ferry::spirv {

inline constexpr std::size_t max_words = std::size_t{16} << 20;
/// An instruction of one word takes ten times that once it is decoded.
inline constexpr std::size_t max_instructions = std::size_t{1} << 21;
/// These four are SPIR-V's own universal limits.
inline constexpr std::uint32_t max_bound = 4'194'303;
inline constexpr std::uint32_t max_nesting = 255;
inline constexpr std::size_t max_members = 16'383;
inline constexpr std::size_t max_global_variables = 65'535;
/// Types share their parts in SPIR-V, so a small module can stand for an enormous tree.
inline constexpr std::size_t max_type_nodes = 100'000;
inline constexpr std::size_t max_decorations = std::size_t{1} << 20;
inline constexpr std::size_t max_variables_in_slot = 1024;
/// Each variable that joins a slot copies all that the slot has so far.
inline constexpr std::size_t max_merged_nodes = 2'000'000;
inline constexpr std::size_t max_entry_points = 256;
/// Leaves the rewriter room to add to the list within one instruction.
inline constexpr std::size_t max_entry_point_words = 65'000;
/// In the expression for one length. Past it, the length counts as one that can't be computed.
inline constexpr std::size_t max_assumed_constants = 32;
/// For moving one block. A load of a whole block becomes a load of each of its members.
inline constexpr std::size_t max_added_ids = std::size_t{1} << 18;

/// Of a shader's name that the rewriter puts into one of its own, which keeps that instruction
/// within its 65,535 words.
inline constexpr std::size_t longest_name = 512;

}  // namespace ferry::spirv
