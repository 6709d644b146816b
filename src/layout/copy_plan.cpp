#include <ferry/layout/copy_plan.hpp>

#include <ferry/detail/mapped_copy.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace ferry {
namespace {

static_assert(std::endian::native == std::endian::little, "extensions below keep the low bytes");

template <std::size_t Size>
void copy(std::byte* to, const std::byte* from) {
  std::memcpy(to, from, Size);
}

// Up to 128 bytes, a call of memcpy costs more than the copy. The last piece may overlap.
void copy_in_pieces(std::byte* to, const std::byte* from, std::uint32_t size) {
  const std::uint32_t last = size - 16;
  for (std::uint32_t at = 0; at < 112 && at < last; at += 16) copy<16>(to + at, from + at);
  copy<16>(to + last, from + last);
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

inline void CopyPlan::run(const Steps& steps, std::byte* to, const std::byte* from) const {
  for (const Step& step : steps) {
    std::byte* const target = to + step.to;
    const std::byte* const source = from + step.from;
    switch (step.kind) {
      case Step::Kind::copy_4:
        copy<4>(target, source);
        break;
      case Step::Kind::copy_8:
        copy<8>(target, source);
        break;
      case Step::Kind::copy_12:
        copy<12>(target, source);
        break;
      case Step::Kind::copy_16_to_128:
        copy_in_pieces(target, source, step.size);
        break;
      case Step::Kind::mat3:  // the first two columns spill into their padding
        copy<16>(target, source);
        copy<16>(target + 16, source + 12);
        copy<12>(target + 32, source + 24);
        break;
      case Step::Kind::byte_to_32: {
        const auto number = std::to_integer<std::uint32_t>(*source);
        std::memcpy(target, &number, sizeof number);
        break;
      }
      default:
        run_rare(step, target, source);
    }
  }
}

void CopyPlan::run_rare(const Step& step, std::byte* to, const std::byte* from) const {
  if (step.kind == Step::Kind::copy) {
    std::memcpy(to, from, step.size);
  } else if (step.kind == Step::Kind::zero) {
    std::memset(to, 0, step.size);
  } else if (step.kind == Step::Kind::loop) {
    run_loop(loops_[step.size], loops_[step.size].count, to, from);
  } else {
    extend(to, step.extended_size, from, step.size, step.kind == Step::Kind::sign_extend);
  }
}

void CopyPlan::run_loop(const Loop& loop, std::size_t count, std::byte* to,
                        const std::byte* from) const {
  for (std::size_t i = 0; i < count; ++i) {
    run(loop.steps, to + i * loop.to_stride, from + i * loop.from_stride);
  }
}

void CopyPlan::run_backwards(const Steps& steps, const std::byte* block, std::byte* value) const {
  for (const Step& step : steps) {
    const std::byte* const packed = block + step.to;
    std::byte* const host = value + step.from;
    if (step.kind == Step::Kind::loop) {
      const Loop& loop = loops_[step.size];
      for (std::size_t i = 0; i < loop.count; ++i) {
        run_backwards(loop.steps, packed + i * loop.to_stride, host + i * loop.from_stride);
      }
    } else if (step.kind == Step::Kind::boolean) {
      const bool truth = std::any_of(packed, packed + step.extended_size,
                                     [](std::byte each) { return each != std::byte{0}; });
      std::memcpy(host, &truth, 1);
    } else if (step.kind != Step::Kind::zero) {
      std::memcpy(host, packed, step.size);
    }
  }
}

std::size_t CopyPlan::packed_size(const void* value) const {
  if (!tail_) return fixed_size_;
  return packed_size(tail_->sequence->items(static_cast<const std::byte*>(value) + tail_->from));
}

void CopyPlan::pack(std::byte* block, const void* value) const {
  const auto* source = static_cast<const std::byte*>(value);
  pack(block, value, tail_ ? tail_->sequence->items(source + tail_->from) : Items{});
}

std::optional<Items> CopyPlan::items_in(std::span<const std::byte> bytes) const {
  const std::uint32_t stride = tail_->loop.from_stride;
  if (bytes.size() < tail_->from || (bytes.size() - tail_->from) % stride != 0) return std::nullopt;
  return Items{bytes.data() + tail_->from, (bytes.size() - tail_->from) / stride};
}

Items CopyPlan::items_in(const void* value, const HostType& type) const {
  if (!tail_) return {};

  const HostType* part = &type;
  for (std::uint32_t offset = tail_->from; part->kind != HostType::Kind::sequence;) {
    const HostField& field = *std::ranges::find_if(part->fields, [&](const HostField& each) {
      return offset >= each.offset && offset - each.offset < each.type->size;
    });
    offset -= field.offset;
    part = field.type;
  }
  return part->items(static_cast<const std::byte*>(value) + tail_->from);
}

void CopyPlan::pack(std::byte* block, const void* value, Items items) const {
  run(steps_, block, static_cast<const std::byte*>(value));
  if (!tail_) return;
  const auto* elements = static_cast<const std::byte*>(items.data);
  if (tail_->verbatim && items.count != 0) {
    detail::copy_array(block + tail_->to, elements, items.count * tail_->loop.to_stride);
  } else {
    run_loop(tail_->loop, items.count, block + tail_->to, elements);
  }
}

void CopyPlan::unpack(const std::byte* block, void* value) const {
  run_backwards(exact_steps_, block, static_cast<std::byte*>(value));
}

}  // namespace ferry
