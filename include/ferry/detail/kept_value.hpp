// Not public: how a material keeps the host's values, whatever their types.
#pragma once

#include <ferry/layout/host_type.hpp>

#include <memory>

namespace ferry::detail {

struct KeptValue {
  const HostType* type = nullptr;
  std::shared_ptr<const void> value;
  std::shared_ptr<void> (*copy)(const void* value) = nullptr;
};

template <class T>
KeptValue keep(const T& value) {
  constexpr auto copy = [](const void* from) -> std::shared_ptr<void> {
    return std::make_shared<T>(*static_cast<const T*>(from));
  };
  return {&host_type<T>, copy(&value), copy};
}

}  // namespace ferry::detail
