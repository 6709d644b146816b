// What ferry reads of SPIR-V, far above any real shader. Shader::read states them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ferry::spirv {

inline constexpr std::size_t max_words = std::size_t{16} << 20;
/// These three are SPIR-V's own universal limits.
inline constexpr std::uint32_t max_bound = 4'194'303;
inline constexpr std::uint32_t max_nesting = 255;
inline constexpr std::size_t max_members = 16'383;
/// Types share their parts in SPIR-V, so a small module can stand for an enormous tree.
inline constexpr std::size_t max_type_nodes = 100'000;
inline constexpr std::size_t max_decorations = std::size_t{1} << 20;
inline constexpr std::size_t max_variables_in_slot = 1024;
inline constexpr std::size_t max_entry_points = 256;
/// Leaves the rewriter room to add to the list within one instruction.
inline constexpr std::size_t max_entry_point_words = 65'000;
/// In the expression for one length. Past it, the length counts as one that can't be computed.
inline constexpr std::size_t max_assumed_constants = 32;

}  // namespace ferry::spirv
