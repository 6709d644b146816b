// The host's objects, as materials and a layout's defaults hold them.
#pragma once

#include <memory>

#include "resources/backend.hpp"

namespace ferry {

/// An API's Binding.
struct ObjectBinding {
  Address where;
  ErasedObject object;
  std::uint32_t element = 0;
};

/// One of the host's objects that a material has, with a reference where the API counts them.
class MaterialObject {
 public:
  MaterialObject(const Backend& backend, const ObjectBinding& binding)
      : where(binding.where), element(binding.element), given(binding.object), backend_(backend) {
    backend_.retain(given);
  }
  MaterialObject(const MaterialObject&) = delete;
  MaterialObject& operator=(const MaterialObject&) = delete;
  ~MaterialObject() { backend_.release(given); }

  [[nodiscard]] ObjectBinding binding() const { return {where.view(), given, element}; }

  const OwnedAddress where;
  const std::uint32_t element;
  const ErasedObject given;

 private:
  const Backend& backend_;
};

/// Such an object at its place in one layout.
struct BoundObject {
  /// Fails unless the layout has a resource there that takes the object.
  static Result<BoundObject> make(const ProgramLayout& layout, const Backend& backend,
                                  const ObjectBinding& binding);

  /// In the schema.
  std::uint32_t resource = 0;
  std::uint32_t element = 0;
  Descriptor descriptor;
  std::shared_ptr<const MaterialObject> given;
};

/// The descriptor for one element of a resource, or why `object` can't be that.
Result<Descriptor> describe(const Backend& backend, const ErasedObject& object,
                            const Resource& resource, std::uint32_t element);

}  // namespace ferry
