#include "random/random_type.hpp"

#include <ferry/layout/packing_rules.hpp>

#include <algorithm>
#include <cstring>

namespace ferry::test {
namespace {

using Kind = HostType::Kind;

constexpr std::uint32_t deepest = 3;

std::uint32_t round_up(std::uint64_t bytes, std::uint32_t alignment) {
  return static_cast<std::uint32_t>((bytes + alignment - 1) / alignment * alignment);
}

/// alignof.
std::uint32_t alignment_of(const HostType& type) {
  if (type.kind == Kind::scalar) return size_of(type.scalar);
  if (type.kind == Kind::sequence) return alignof(Items);
  if (type.element != nullptr) return alignment_of(*type.element);
  std::uint32_t alignment = 1;
  for (const HostField& field : type.fields) {
    alignment = std::max(alignment, alignment_of(*field.type));
  }
  return alignment;
}

Items stored_items(const void* sequence) {
  Items items;
  std::memcpy(static_cast<void*>(&items), sequence, sizeof items);
  return items;
}

std::string describe(const HostType& type, const std::string& indent) {
  if (type.element != nullptr) return describe(*type.element, indent);
  std::string lines;
  for (const HostField& field : type.fields) {
    lines += indent + to_string(*field.type) + " " + std::string(field.name) + ": " +
             std::to_string(field.type->size) + " bytes at " + std::to_string(field.offset) +
             (field.type->row_major ? ", row-major\n" : "\n") +
             describe(*field.type, indent + "  ");
  }
  return lines;
}

}  // namespace

RandomType::RandomType(Dice& dice, const TypeOptions& options) : dice_(dice), options_(options) {
  std::uint32_t budget = options.numbers;
  root_ = structure(budget, 0);
}

const HostType* RandomType::any(std::uint32_t& budget, std::uint32_t depth) {
  const std::uint32_t choice = dice_.between(0, depth < deepest ? 10 : 6);
  if (choice >= 9) return structure(budget, depth + 1);
  if (choice >= 7) return array(budget, depth + 1);
  if (choice >= 5 && budget >= 4) return matrix(budget);
  if (choice >= 2 && budget >= 2) return vector(budget);
  --budget;
  return scalar();
}

const HostType* RandomType::floating() {
  Scalar kind = Scalar::f32;
  if (options_.wide && dice_.one_in(4)) kind = Scalar::f64;
  if (options_.halves && dice_.one_in(4)) kind = Scalar::f16;
  return keep({.size = size_of(kind), .scalar = kind});
}

const HostType* RandomType::scalar() {
  using enum Scalar;
  if (dice_.one_in(3)) return floating();
  Scalar kind = options_.padded_for ? dice_.pick({i32, u32})
                                    : dice_.pick({boolean, boolean, i8, u8, i16, u16, i32, u32});
  if (options_.wide && dice_.one_in(5)) kind = dice_.pick({i64, u64});
  const bool is_enum = options_.enums && kind != boolean && dice_.one_in(4);
  return keep({.size = size_of(kind), .scalar = kind, .is_enum = is_enum});
}

const HostType* RandomType::vector(std::uint32_t& budget) {
  const HostType* element = scalar();
  const std::uint32_t count = dice_.between(2, std::min(budget, 4U));
  budget -= count;
  const std::uint32_t stored = !options_.padded_for && dice_.one_in(5) ? 4 : count;
  return keep(
      {.kind = Kind::vector, .size = stored * element->size, .count = count, .element = element});
}

const HostType* RandomType::matrix(std::uint32_t& budget) {
  HostType type{.kind = Kind::matrix, .element = floating()};
  type.count = dice_.between(2, std::min(budget / 2, 4U));
  type.rows = dice_.between(2, std::min(budget / type.count, 4U));
  if (budget >= 9 && dice_.one_in(3)) type.count = type.rows = 3;  // the one most often repacked
  budget -= type.count * type.rows;
  if (options_.padded_for) {
    type.stride = static_cast<std::uint32_t>(footprint(type, *options_.padded_for).stride);
  } else {
    type.row_major = dice_.one_in(3);
    const std::uint32_t minors = type.row_major ? type.count : type.rows;
    type.stride = (dice_.one_in(5) ? 4 : minors) * type.element->size;
  }
  type.size = type.stride * (type.row_major ? type.rows : type.count);
  return keep(type);
}

/// Pads it to an array's stride where C++ can.
const HostType* RandomType::as_element(const HostType* type) {
  if (!options_.padded_for || type->kind == Kind::matrix || type->kind == Kind::array) {
    return type;
  }
  const HostType array{.kind = Kind::array, .count = 1, .element = type};
  HostType padded = *type;
  const auto stride = static_cast<std::uint32_t>(footprint(array, *options_.padded_for).stride);
  padded.size = std::max(padded.size, stride);
  return keep(padded);
}

const HostType* RandomType::array(std::uint32_t& budget, std::uint32_t depth) {
  const std::uint32_t count = dice_.between(1, std::min(budget, dice_.pick({3U, 5U, 12U})));
  const std::uint32_t share = budget / count;
  std::uint32_t left = share;
  const HostType* element = as_element(any(left, depth));
  budget -= (share - left) * count;
  return keep(
      {.kind = Kind::array, .size = count * element->size, .count = count, .element = element});
}

const HostType* RandomType::sequence(std::uint32_t& budget) {
  const std::uint32_t share = std::max(budget / 2 / longest_sequence, 1U);
  std::uint32_t left = share;
  const HostType* element = as_element(dice_.one_in(2) ? structure(left, 1) : any(left, 1));
  budget -= (share - left) * longest_sequence;
  return keep(
      {.kind = Kind::sequence, .size = sizeof(Items), .element = element, .items = stored_items});
}

const HostType* RandomType::structure(std::uint32_t& budget, std::uint32_t depth) {
  const HostType* last = depth == 0 && options_.sequence ? sequence(budget) : nullptr;
  std::vector<HostField>& fields = fields_.emplace_back();
  const auto add = [&](const HostType* type) {
    const std::string_view member = name('m');
    fields.push_back({member, member, 0, type});
  };
  const std::uint32_t most = depth == 0 ? dice_.pick({1U, 3U, 6U, 12U, 12U}) : dice_.between(1, 4);
  while (fields.size() < most && budget > 0) add(any(budget, depth));
  if (last != nullptr) add(last);

  HostType type{.kind = Kind::structure, .name = name('S'), .fields = fields};
  type.size = round_up(place(fields), alignment_of(type));
  return keep(type);
}

/// Gives each its offset, and returns where the last one ends.
std::uint32_t RandomType::place(std::vector<HostField>& fields) {
  std::vector<HostField*> in_memory;
  in_memory.reserve(fields.size());
  for (HostField& field : fields) in_memory.push_back(&field);
  if (!options_.padded_for && dice_.one_in(3)) dice_.shuffle(in_memory);

  detail::MemberPlacer wanted(options_.padded_for.value_or(Packing::scalar));
  std::uint64_t end = 0;
  for (HostField* field : in_memory) {
    if (options_.padded_for) {
      end = std::max(end, wanted.place(*field->type));
    } else if (dice_.one_in(6)) {
      end += dice_.between(1, 12);  // a member that FERRY_FIELDS does not list
    }
    field->offset = round_up(end, alignment_of(*field->type));
    end = field->offset + field->type->size;
  }
  return static_cast<std::uint32_t>(end);
}

std::string_view RandomType::name(char initial) {
  return names_.emplace_back(initial + std::to_string(names_.size()));
}

std::string describe(const HostType& type) {
  return to_string(type) + ": " + std::to_string(type.size) + " bytes\n" + describe(type, "  ");
}

}  // namespace ferry::test
