#include "vulkan/given_values.hpp"

#include "message.hpp"
#include "record/given_values_impl.hpp"

namespace ferry::vk {

Result<const MaterialVersion*> LastingData::accept(const MaterialVersion& version,
                                                   const Family& family) {
  if (version.family->lineage != family.lineage) {
    return fail(ErrorCode::invalid_argument,
                "the material was made for another family than that of the program in use");
  }
  auto converted = version.as_read_by(family);
  if (converted) (*converted)->mark_drawn();
  return converted;
}

Result<std::optional<Placement>> LastingData::place_of(const TableRow& row, const Family& family,
                                                       std::uint32_t block, FrameNumber frame) {
  const TableState& table = *row.table;
  if (auto usable = table.check_usable_by(family.layout->device()); !usable) return usable.error();
  if (auto current = table.rows.check_unchanged(row.handle); !current) return current.error();
  if (!table.serves_in_place(family, block)) return std::optional<Placement>();
  return std::optional(Placement{&table.use_in(frame), row.handle.index * table.format().stride,
                                 family.deliveries[block].size});
}

}  // namespace ferry::vk

template class ferry::GivenValues<ferry::vk::LastingData>;
