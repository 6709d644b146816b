#pragma once

#include <ferry/layout/host_type.hpp>

#include <memory>

namespace ferry {

using OwnedType = std::shared_ptr<const HostType>;

/// A copy of `type` with the same id, that points to nothing of the host's: the shared library that
/// described it may be unloaded. So its sequences have no `items`.
OwnedType own(const HostType& type);

}  // namespace ferry
