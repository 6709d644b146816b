// Values and textures that last, and that many draws share.
#pragma once

#include <ferry/resources/material.hpp>
#include <ferry/vulkan/resources.hpp>

#include <cstdint>

namespace ferry::vk {

/// One of the host's objects, and where a material binds it.
struct Binding {
  Address where;
  HostObject object;
  /// Indexes an array of descriptors.
  std::uint32_t element = 0;
};

/// AnyMaterial has the rest of its contract. Its objects must live while it is edited or drawn, and
/// until those frames have finished. It must be dropped before the VkDevice is destroyed.
class Material : public AnyMaterial {
 public:
  /// Always takes effect: an equal handle may be a new object. Fails as Commands::bind() does.
  Result<void> bind(Address where, const HostObject& object, std::uint32_t element = 0);
  /// The object that was bound. Fails with missing_value if there is none.
  [[nodiscard]] Result<HostObject> bound(Address where, std::uint32_t element = 0) const;
};

}  // namespace ferry::vk
