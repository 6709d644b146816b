#include "c/arguments.hpp"

#include <algorithm>
#include <array>

#include "message.hpp"

namespace ferry::c {
namespace {

#define FERRY_NAME(name) #name,
constexpr std::array result_names{"success", FERRY_ERROR_CODES(FERRY_NAME)};
#undef FERRY_NAME

// These enumerations are converted by their numbers.
static_assert(result_names.size() == FERRY_DRIVER_FAILURE + 1);
static_assert(static_cast<int>(Scalar::f64) + 1 == FERRY_F64);
static_assert(static_cast<int>(Route::push_descriptor) == FERRY_ROUTE_PUSH_DESCRIPTOR);
static_assert(static_cast<int>(Frequency::per_draw) == FERRY_PER_DRAW);

/// Indexed by FerryScalar.
constexpr auto element_types = [] {
  std::array<HostType, FERRY_F64 + 1> types{host_type<std::byte>};
  for (std::size_t index = 1; index < types.size(); ++index) {
    const auto scalar = static_cast<Scalar>(index - 1);
    types[index] = {.size = size_of(scalar), .scalar = scalar};
  }
  return types;
}();

/// Indexed by FerryResourceKind.
constexpr std::array resource_kinds{ResourceKind::combined_image_sampler,
                                    ResourceKind::sampled_image,
                                    ResourceKind::sampler,
                                    ResourceKind::storage_image,
                                    ResourceKind::uniform_block,
                                    ResourceKind::storage_block,
                                    ResourceKind::uniform_texel_buffer,
                                    ResourceKind::storage_texel_buffer,
                                    ResourceKind::input_attachment,
                                    ResourceKind::acceleration_structure};

bool continues_a_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

/// A message often ends with its advice, so it is the middle that goes. UTF-8 stays whole.
std::string shortened(std::string_view message, std::size_t most) {
  if (message.size() <= most) return std::string(message);
  constexpr std::string_view gap = " ... ";
  std::size_t head = (most - gap.size()) / 2;
  std::size_t tail = message.size() - head;
  while (head != 0 && continues_a_letter(message[head])) --head;
  while (tail != message.size() && continues_a_letter(message[tail])) ++tail;
  return text(message.substr(0, head), gap, message.substr(tail));
}

Result<BlockDeclaration> placed(const BlockDeclaration& declared, const FerryBlock& block) {
  const Slot slot{block.set, block.binding};
  switch (block.place) {
    case FERRY_PLACE_BY_NAME:
      return declared;
    case FERRY_PLACE_UNIFORM:
      return declared.at(slot);
    case FERRY_PLACE_STORAGE:
    case FERRY_PLACE_WRITABLE_STORAGE:
      return declared.in_storage_at(slot, block.place == FERRY_PLACE_WRITABLE_STORAGE);
    case FERRY_PLACE_PUSH:
      return declared.at(push_slot);
    default:
      return unknown("FerryPlace", block.place);
  }
}

Result<BlockDeclaration> declare(const FerryBlock& block) {
  const auto frequency = frequency_of(block.frequency);
  if (!frequency) return frequency.error();
  if (block.route > FERRY_ROUTE_PUSH_DESCRIPTOR) return unknown("FerryRoute", block.route);
  auto declared = placed(detail::declare(text_of(block.name), nullptr, *frequency,
                                         static_cast<Route>(block.route), type_of(block.type)),
                         block);
  if (!declared) return declared;
  if (block.zero_missing)
    *declared = block.zeroed_room != 0 ? declared->zero_missing(block.zeroed_room)
                                       : declared->zero_missing();
  if (block.defaults == nullptr && block.default_count != 0)
    return null_array("defaults", block.default_count);
  for (const FerryDefault& given : std::span(block.defaults, block.default_count)) {
    const auto type = value_type(given.scalar, given.data, given.count);
    if (!type) return within(type.error(), "the default of '", text_of(given.path), "'");
    *declared = declared->with_default(text_of(given.path), detail::Value{&*type, given.data});
  }
  return declared;
}

}  // namespace

FerryResult report(const Error& error, FerryError* out) {
  const FerryResult code = static_cast<FerryResult>(error.code) + 1;
  if (out == nullptr) return code;
  out->code = code;
  const std::string message = shortened(error.message, sizeof out->message - 1);
  std::copy_n(message.c_str(), message.size() + 1, out->message);
  return code;
}

Error lacks(const char* call, std::string_view what) {
  return fail(ErrorCode::invalid_argument, call, "() was given no ", what);
}

Error unknown(const char* type, std::uint32_t value) {
  return fail(ErrorCode::invalid_argument, value, " is no ", type);
}

Error null_array(const char* what, std::size_t count) {
  return fail(ErrorCode::invalid_argument, "'", what, "' is null, and its count is ", count);
}

Result<HostType> value_type(FerryScalar scalar, const void* data, std::size_t count) {
  if (scalar >= element_types.size()) return unknown("FerryScalar", scalar);
  if (data == nullptr && count != 0) return null_array("data", count);
  const HostType& element = element_types[scalar];
  if (count > UINT32_MAX / element.size) {
    return fail(ErrorCode::limit_exceeded, "a value of ", count, " elements of ", element.size,
                " bytes is past the limit of 4 GiB");
  }
  return HostType{.kind = HostType::Kind::array,
                  .size = static_cast<std::uint32_t>(count) * element.size,
                  .count = static_cast<std::uint32_t>(count),
                  .element = &element};
}

Result<Frequency> frequency_of(FerryFrequency frequency) {
  if (frequency > FERRY_PER_DRAW) return unknown("FerryFrequency", frequency);
  return static_cast<Frequency>(frequency);
}

Result<DrawnBy> drawn_by_of(FerryDrawnBy drawn_by) {
  if (drawn_by > FERRY_DRAWN_BY_HOST) return unknown("FerryDrawnBy", drawn_by);
  return drawn_by == FERRY_DRAWN_BY_HOST ? DrawnBy::host : DrawnBy::ferry;
}

Result<BlockDeclaration> block_of(const FerryBlock& block) {
  auto declared = declare(block);
  if (!declared) return within(declared.error(), "block '", text_of(block.name), "'");
  return declared;
}

Result<ResourceKind> kind_of(FerryResourceKind kind) {
  if (kind >= resource_kinds.size()) return unknown("FerryResourceKind", kind);
  return resource_kinds[kind];
}

FerryResourceKind c_kind_of(ResourceKind kind) {
  return static_cast<FerryResourceKind>(std::ranges::find(resource_kinds, kind) -
                                        resource_kinds.begin());
}

}  // namespace ferry::c

const char* ferry_result_name(FerryResult result) {
  return result < ferry::c::result_names.size() ? ferry::c::result_names[result] : "unknown";
}
