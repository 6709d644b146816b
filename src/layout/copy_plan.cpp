#include <ferry/layout/copy_plan.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace ferry {
namespace {

static_assert(std::endian::native == std::endian::little, "extensions below keep the low bytes");

// Most steps are a scalar or a vector, for which a call of memcpy costs more than the copy.
void copy(std::byte* to, const std::byte* from, std::uint32_t size) {
  switch (size) {
    case 4:
      std::memcpy(to, from, 4);
      break;
    case 8:
      std::memcpy(to, from, 8);
      break;
    case 12:
      std::memcpy(to, from, 12);
      break;
    case 16:
      std::memcpy(to, from, 16);
      break;
    default:
      std::memcpy(to, from, size);
  }
}

void extend(std::byte* to, std::uint32_t to_size, const std::byte* from, std::uint32_t from_size,
            bool is_signed) {
  const bool negative = is_signed && (from[from_size - 1] & std::byte{0x80}) != std::byte{0};
  std::uint64_t value = negative ? ~std::uint64_t{0} : 0;
  for (std::uint32_t i = from_size; i-- > 0;) {
    value = value << 8 | std::to_integer<std::uint64_t>(from[i]);
  }
  std::memcpy(to, &value, to_size);
}

}  // namespace

void CopyPlan::run(const std::vector<Step>& steps, std::byte* to, const std::byte* from) {
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::copy) {
      copy(to + step.to, from + step.from, step.size);
    } else {
      extend(to + step.to, step.extended_size, from + step.from, step.size,
             step.kind == Step::Kind::sign_extend);
    }
  }
}

std::size_t CopyPlan::packed_size(const void* value) const {
  if (!tail_) return fixed_size_;
  const Items items = tail_->sequence->items(static_cast<const std::byte*>(value) + tail_->from);
  return tail_->to + items.count * tail_->stride;
}

void CopyPlan::pack(std::byte* block, const void* value) const {
  const auto* source = static_cast<const std::byte*>(value);
  run(steps_, block, source);
  if (!tail_) return;

  const Items items = tail_->sequence->items(source + tail_->from);
  if (items.count == 0) return;
  const auto* from = static_cast<const std::byte*>(items.data);
  std::byte* to = block + tail_->to;
  const std::uint32_t host_stride = tail_->sequence->element->size;
  if (host_stride == tail_->stride && is_one_copy(tail_->element_steps)) {
    std::memcpy(to, from, items.count * host_stride);
    return;
  }
  for (std::size_t i = 0; i < items.count; ++i) {
    run(tail_->element_steps, to + i * tail_->stride, from + i * host_stride);
  }
}

void CopyPlan::unpack(const std::byte* block, void* value) const {
  auto* const host = static_cast<std::byte*>(value);
  for (const Step& step : exact_steps_) {
    const std::byte* const packed = block + step.to;
    if (step.is_bool) {
      const bool truth = std::any_of(packed, packed + step.extended_size,
                                     [](std::byte each) { return each != std::byte{0}; });
      std::memcpy(host + step.from, &truth, 1);
    } else {
      std::memcpy(host + step.from, packed, step.size);
    }
  }
}

bool CopyPlan::is_one_copy(const std::vector<Step>& steps) {
  return steps.size() == 1 && steps[0].kind == Step::Kind::copy && steps[0].from == steps[0].to;
}

}  // namespace ferry
