#pragma once

#include <ferry/plan/declaration.hpp>

namespace ferry {

/// An Address that owns its name.
class KeptAddress {
 public:
  explicit KeptAddress(const Address& address) : name_(address.name), slot_(address.slot) {}

  [[nodiscard]] Address view() const { return slot_ ? Address(*slot_) : Address(name_); }

 private:
  std::string name_;
  std::optional<Slot> slot_;
};

}  // namespace ferry
