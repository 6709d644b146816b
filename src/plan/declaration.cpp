#include <ferry/plan/declaration.hpp>

#include "plan/member.hpp"

namespace ferry {

BlockDeclaration BlockDeclaration::at(Slot where) const {
  BlockDeclaration placed = *this;
  placed.slot = where;
  return placed;
}

BlockDeclaration BlockDeclaration::in_storage_at(Slot where, bool writable) const {
  BlockDeclaration placed = at(where);
  placed.is_storage = true;
  placed.is_writable = writable;
  return placed;
}

BlockDeclaration BlockDeclaration::with_default(std::string_view path, detail::Value value) const {
  const FixedValue given(value);
  BlockDeclaration more = *this;
  more.defaults.push_back(
      {std::string(path), Type(given.type), {given.data, given.data + given.type.size}});
  return more;
}

BlockDeclaration BlockDeclaration::zero_missing(std::uint32_t room) const {
  BlockDeclaration lenient = *this;
  lenient.zeroed_room = room;
  return lenient;
}

}  // namespace ferry
