#pragma once

#include <ferry/layout/host_type.hpp>
#include <ferry/layout/shader_type.hpp>

#include <memory>

namespace ferry {

using OwnedType = std::shared_ptr<const HostType>;

/// A copy of `type` with the same id, that points to nothing of the host's: the shared library that
/// described it may be unloaded. So its sequences have no `items`.
OwnedType own(const HostType& type);

/// The type whose bytes are those of `block`. A member has the first of its names, or else its
/// place in the declaration: "0", "1" and so on.
OwnedType host_type_of(const ShaderType& block);

/// Whether it was described at run time, and so is no C++ type.
inline bool is_built(const HostType& type) { return type.cpp_name.empty(); }

/// Whether it is a sequence, or a struct with one anywhere in it.
bool has_sequence(const HostType& type);

}  // namespace ferry
