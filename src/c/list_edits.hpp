// What the C API's edits of a list share, whether or not they take a graphics API's objects.
#pragma once

#include "c/arguments.hpp"

namespace ferry::c {

inline FerryRow c_row_of(RowHandle row) { return {row.index, row.generation, row.table}; }

inline AnyMaterial material_or_none(const FerryMaterial* material) {
  return material != nullptr ? material->material : AnyMaterial();
}

/// These two write the value, or else zeros, unless its place is null.
inline FerryResult report(const Result<DrawHandle>& inserted, FerryListDraw* draw,
                          FerryError* error) {
  if (draw != nullptr) draw->place = inserted ? c_row_of(inserted->place) : FerryRow{};
  return report(inserted, error);
}
inline FerryResult report(const Result<std::uint32_t>& replaced, std::uint32_t* count,
                          FerryError* error) {
  if (count != nullptr) *count = replaced ? *replaced : 0;
  return report(replaced, error);
}

}  // namespace ferry::c
