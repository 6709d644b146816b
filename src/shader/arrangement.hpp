// Gives the members of a block one place for all shaders, by their names, so that permutations
// whose #ifdefs move offsets can read the same bytes.
#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/layout/shader_type.hpp>

namespace ferry {

/// The last member of a block that keeps zeros for the members of later shaders.
inline constexpr std::string_view spare_member = "ferry_spare";

/// The block that has the members of `type`, in the order of their declaration, and has yet to be
/// arranged. A struct of x, y, z and w is a vector in it.
Result<ShaderType> shape_of(const HostType& type);

/// `block` with the members of `view` that it lacks. Where both have a member, the view says what
/// it is, but the longer of two arrays wins. Offsets may then overlap, until arrange().
ShaderType unite(ShaderType block, const ShaderType& view);

/// Whether no two of its members, at any depth, share a byte or a name.
bool is_sound(const ShaderType& block);

/// Gives its members the offsets and strides of std140, or else of std430. Fails with
/// limit_exceeded past 2 GiB.
Result<void> arrange(ShaderType& block, bool is_std140);

/// `view` with the offsets and strides that its members have in `block`. Fails with missing_member
/// or type_mismatch, naming the member, and with ambiguous if only names could tell.
Result<ShaderType> place_in(const ShaderType& block, const ShaderType& view);

}  // namespace ferry
