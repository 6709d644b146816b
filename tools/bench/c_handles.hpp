// Owns the handles of the C API, and throws its errors.
#pragma once

#include <ferry/ferry.h>

#include <memory>
#include <stdexcept>

namespace ferry::tool::bench {

template <class Handle>
using CHandle = std::unique_ptr<Handle, void (*)(Handle*)>;

/// Calls `create(arguments..., &error)`, and owns the handle. Throws if there is none.
template <class Handle, class Create, class... Arguments>
CHandle<Handle> c_create(void (*destroy)(Handle*), Create create, const Arguments&... arguments) {
  FerryError error;
  CHandle<Handle> handle(create(arguments..., &error), destroy);
  if (!handle) throw std::runtime_error(error.message);
  return handle;
}

/// The same for a call that returns a FerryResult.
template <class Call, class... Arguments>
void c_call(Call call, const Arguments&... arguments) {
  FerryError error;
  if (call(arguments..., &error) != FERRY_SUCCESS) throw std::runtime_error(error.message);
}

}  // namespace ferry::tool::bench
