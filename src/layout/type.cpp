#include <ferry/layout/shader_type.hpp>
#include <ferry/layout/type.hpp>

#include <algorithm>
#include <charconv>
#include <set>

#include "align.hpp"
#include "layout/owned_type.hpp"
#include "message.hpp"

namespace ferry {
namespace {

constexpr std::uint64_t largest_type = std::uint64_t{1} << 31;
constexpr std::uint32_t deepest_type = 64;

/// Counts down `parts_left`, so that a type that repeats its parts is refused quickly.
bool is_within_limits(const HostType& type, std::uint32_t depth, std::uint32_t& parts_left) {
  if (depth > deepest_type || parts_left < type.fields.size()) return false;
  parts_left -= static_cast<std::uint32_t>(type.fields.size());
  return (type.element == nullptr || is_within_limits(*type.element, depth + 1, parts_left)) &&
         std::ranges::all_of(type.fields, [&](const HostField& field) {
           return is_within_limits(*field.type, depth + 1, parts_left);
         });
}

std::uint32_t natural_alignment(const HostType& type) {
  if (type.element != nullptr) return natural_alignment(*type.element);
  std::uint32_t widest = type.kind == HostType::Kind::scalar ? size_of(type.scalar) : 1;
  for (const HostField& field : type.fields)
    widest = std::max(widest, natural_alignment(*field.type));
  return widest;
}

/// The scalar, vector or matrix that has that name.
std::optional<ShaderType> number_named(std::string_view name) {
  using enum ShaderType::Kind;
  for (std::uint8_t code = 0; code <= static_cast<std::uint8_t>(Scalar::f64); ++code) {
    for (std::uint32_t rows = 1; rows <= 4; ++rows) {
      for (std::uint32_t columns = 1; columns <= (rows == 1 ? 1U : 4U); ++columns) {
        ShaderType type{.kind = columns > 1 ? matrix : (rows > 1 ? vector : scalar),
                        .scalar = static_cast<Scalar>(code),
                        .rows = rows,
                        .columns = columns,
                        .stride = columns > 1 ? rows * size_of(static_cast<Scalar>(code)) : 0};
        const std::string spelled = to_string(type);
        if (name == spelled || (columns > 1 && rows == columns && name == text(spelled, "x", rows)))
          return type;
      }
    }
  }
  return std::nullopt;
}

Error too_large(std::string_view what, std::uint64_t size) {
  return fail(ErrorCode::limit_exceeded, what, " would take ", size, " bytes, and the limit is ",
              largest_type);
}

/// Requires that the fields are by rising offset.
Result<void> check_fields(std::span<const HostField> fields) {
  std::set<std::string_view> names;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const HostField& field = fields[i];
    if (field.name.empty() || field.name.find_first_of(".[]") != std::string_view::npos) {
      return fail(ErrorCode::invalid_argument, "'", field.name,
                  "' can't be a member's name, which is not empty and has no '.', '[' or ']'");
    }
    if (!names.insert(field.name).second)
      return fail(ErrorCode::invalid_argument, "two members are named '", field.name, "'");
    if (i + 1 == fields.size()) break;
    if (has_sequence(*field.type)) {
      return fail(ErrorCode::invalid_argument, "'", field.name,
                  "' has a runtime array, and is not the last member");
    }
    if (fields[i + 1].offset - field.offset < field.type->size) {
      return fail(ErrorCode::invalid_argument, "'", field.name, "' takes ", field.type->size,
                  " bytes from offset ", field.offset, ", and '", fields[i + 1].name,
                  "' starts at ", fields[i + 1].offset);
    }
  }
  return {};
}

}  // namespace

Type::Type(const HostType& description) {
  std::uint32_t parts_left = most_members;
  if (is_within_limits(description, 0, parts_left)) {
    description_ = own(description);
  } else {
    error_ = fail(ErrorCode::limit_exceeded, "a type may nest ", deepest_type, " deep and have ",
                  most_members, " members in all");
  }
}

Type::Type(std::string_view spelling) {
  const Error unknown = fail(ErrorCode::invalid_argument, "'", spelling,
                             "' is no type; they are spelled as in GLSL, like \"float\", "
                             "\"uvec2\", \"mat3x2\" or \"vec4[8]\"");
  const std::size_t bracket = std::min(spelling.find('['), spelling.size());
  const auto number = number_named(spelling.substr(0, bracket));
  *this = number ? Type(*host_type_of(*number)) : Type(unknown);
  // The last length is the innermost array's.
  for (std::string_view lengths = spelling.substr(bracket); !lengths.empty() && !error_;) {
    const std::size_t open = lengths.rfind('[');
    const char* const close = &lengths.back();
    std::uint32_t count = 0;
    const bool is_length =
        *close == ']' &&
        (&lengths[open + 1] == close ||
         (std::from_chars(&lengths[open + 1], close, count).ptr == close && count != 0));
    *this = is_length ? array(count) : Type(unknown);
    lengths = lengths.substr(0, open);
  }
}

Type::Type(std::string_view name, const std::vector<TypeMember>& members, std::uint32_t size) {
  const auto build = [&]() -> Result<Type> {
    if (members.empty()) return fail(ErrorCode::invalid_argument, "a struct needs a member");
    std::vector<HostField> fields;
    std::uint64_t next = 0;
    std::uint64_t end = 0;
    for (const auto& [member, type, offset] : members) {
      const auto part = type.description();
      if (!part) return within(part.error(), "member '", member, "'");
      const std::uint64_t start = offset ? *offset : align_up(next, natural_alignment(**part));
      next = start + (*part)->size;
      if (next > largest_type) return too_large("it", next);
      end = std::max(end, next);
      fields.push_back({member, member, static_cast<std::uint32_t>(start), *part});
    }
    std::vector<HostField> sorted = fields;
    std::ranges::stable_sort(sorted, {}, &HostField::offset);
    if (auto apart = check_fields(sorted); !apart) return apart.error();
    HostType made{.kind = HostType::Kind::structure, .size = size, .name = name, .fields = fields};
    if (size > largest_type) return too_large("it", size);
    if (size != 0 && size < end)
      return fail(ErrorCode::invalid_argument, "its members take ", end, " bytes of its ", size);
    if (has_sequence(made)) {
      made.size = static_cast<std::uint32_t>(end);
    } else if (size == 0) {
      made.size = static_cast<std::uint32_t>(align_up(end, natural_alignment(made)));
    }
    return Type(made);
  };
  auto built = build();
  *this = built ? *std::move(built) : Type(within(built.error(), "type '", name, "'"));
}

Type Type::array(std::uint32_t count, std::uint32_t stride) const {
  const auto described = description();
  if (!described) return Type(described.error());
  HostType element = **described;
  if (has_sequence(element))
    return Type(
        fail(ErrorCode::invalid_argument, "an array's elements can't have a runtime array"));
  if (stride != 0 && stride < element.size) {
    return Type(fail(ErrorCode::invalid_argument, "a stride of ", stride, " is less than the ",
                     element.size, " bytes of ", to_string(element)));
  }
  // An array's stride is its element's size, so the padding becomes part of the element.
  if (stride > element.size) element.id = 0;
  element.size = std::max(stride, element.size);
  const std::uint64_t size = std::uint64_t{element.size} * count;
  if (size > largest_type) return Type(too_large(text(to_string(element), "[", count, "]"), size));
  return Type(HostType{.kind = count != 0 ? HostType::Kind::array : HostType::Kind::sequence,
                       .size = static_cast<std::uint32_t>(size),
                       .count = count,
                       .element = &element});
}

Result<const HostType*> Type::description() const {
  if (description_) return description_.get();
  return error_.value_or(Error{ErrorCode::invalid_argument, "the type is empty"});
}

}  // namespace ferry
