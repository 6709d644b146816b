#include "webgpu/given_values.hpp"

#include "record/given_values_impl.hpp"

namespace ferry::webgpu {

Result<const MaterialVersion*> LastingData::accept(const MaterialVersion& version,
                                                   const Family& family) {
  if (version.family.get() == &family) return &version;
  return fail(ErrorCode::invalid_argument,
              "the material was made for another family than that of the program in use");
}

Result<std::optional<Placement>> LastingData::place_of(const TableRow& row, const Family& family,
                                                       std::uint32_t block, FrameNumber) {
  const TableState& table = *row.table;
  if (auto usable = table.check_usable_by(*family.heap); !usable) return usable.error();
  if (auto current = table.rows.check_unchanged(row.handle); !current) return current.error();
  if (!table.format().serves_in_place(family, block)) return std::optional<Placement>();
  Placement place = table.place_of(row.handle.index);
  place.size = family.deliveries[block].size;
  return std::optional(place);
}

}  // namespace ferry::webgpu

template class ferry::GivenValues<ferry::webgpu::LastingData>;
