#include "resources/material_object.hpp"

#include "message.hpp"

namespace ferry {

Result<BoundObject> BoundObject::make(const ProgramLayout& layout, const Backend& backend,
                                      const ObjectBinding& binding) {
  const auto resource = layout.find_bindable(binding.where);
  if (!resource) return resource.error();
  const auto descriptor =
      describe(backend, binding.object, layout.schema.resources()[*resource], binding.element);
  if (!descriptor) return descriptor.error();
  return BoundObject{*resource, binding.element, *descriptor,
                     make_shared_in<MaterialObject>(backend.material_memory(), backend, binding)};
}

Result<Descriptor> describe(const Backend& backend, const ErasedObject& object,
                            const Resource& resource, std::uint32_t element) {
  if (resource.count != 0 && element >= resource.count) {
    return fail(ErrorCode::invalid_argument, to_string(resource), " has ", resource.count,
                " elements, but was given element ", element);
  }
  return backend.describe(object, resource);
}

}  // namespace ferry
