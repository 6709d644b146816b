#include <ferry/detail/lane.hpp>

#include <algorithm>

namespace ferry::detail {

std::size_t Lane::write_each(const std::byte* values, std::size_t size, std::size_t count) {
  const Argument& argument = arguments.front();
  if (run == nullptr || next == first || argument.plan == nullptr || writes_several) return 0;
  count = std::min<std::size_t>(count, end - next);
  std::byte* const record = next_record() + argument.offset;
  if (!argument.repacks && size == stride) {
    std::memcpy(record, values, count * size);  // streaming stores measured no faster
  } else {
    const CopyPlan& plan = *argument.plan;
    const std::size_t step = stride;
    for (std::size_t i = 0; i < count; ++i) {
      prefetch_later(values + i * size, size);
      plan.pack_padded(record + i * step, values + i * size);
    }
  }
  if (materials.rows != nullptr) {
    std::uint32_t* const rows = materials.rows + (next - first);
    std::fill_n(rows, count, rows[-1]);
  }
  next += static_cast<std::uint32_t>(count);
  return count;
}

}  // namespace ferry::detail
