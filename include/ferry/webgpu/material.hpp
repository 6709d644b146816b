// Values and textures that last, and that many draws share.
#pragma once

#include <ferry/resources/material.hpp>
#include <ferry/webgpu/resources.hpp>

namespace ferry::webgpu {

/// One of the host's objects, and the resource that a material binds it to.
struct Binding {
  Address where;
  HostObject object;
};

/// AnyMaterial has the rest of its contract. Its values are in a shared buffer, and the next
/// recorder to finish uploads those that are new. Materials with the same objects share a bind
/// group.
class Material : public AnyMaterial {
 public:
  /// Fails with not_found if no resource has that address, with type_mismatch if it takes another
  /// kind of object, and with invalid_argument on a null handle. The material holds a reference.
  Result<void> bind(Address where, const HostObject& object);
  /// The object that was bound. Fails with missing_value if there is none.
  [[nodiscard]] Result<HostObject> bound(Address where) const;
};

}  // namespace ferry::webgpu
