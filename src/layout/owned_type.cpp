#include "layout/owned_type.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "layout/declared_places.hpp"

namespace ferry {
namespace {

/// The parts of one description. A type that several members have is copied once.
class TypeCopies {
 public:
  const HostType* copy(const HostType& type) {
    const auto [place, is_new] = types_.try_emplace(&type, type);
    HostType& copied = place->second;
    if (!is_new) return &copied;
    copied.items = nullptr;
    copied.name = copy(type.name);
    copied.cpp_name = copy(type.cpp_name);
    if (type.element != nullptr) copied.element = copy(*type.element);
    std::vector<HostField>& fields = fields_.emplace_back();
    for (const HostField& field : type.fields)
      fields.push_back(
          {copy(field.name), copy(field.shader_name), field.offset, copy(*field.type)});
    copied.fields = fields;
    copied.id = type.id != 0 ? type.id : id_of(copied);
    return &copied;
  }

  HostType& describe(const ShaderType& shape) {
    HostType type{.size = size_of(shape.scalar), .scalar = shape.scalar};
    if (shape.kind == ShaderType::Kind::structure) {
      type = describe_structure(shape);
    } else if (shape.kind == ShaderType::Kind::array) {
      // An array's stride is its element's size.
      HostType& element = describe(shape.element());
      element.size = shape.stride;
      type = {.kind = shape.count != 0 ? HostType::Kind::array : HostType::Kind::sequence,
              .size = shape.count * shape.stride,
              .count = shape.count,
              .element = &element};
    } else if (shape.kind != ShaderType::Kind::scalar) {
      const bool is_matrix = shape.kind == ShaderType::Kind::matrix;
      type = {.kind = is_matrix ? HostType::Kind::matrix : HostType::Kind::vector,
              .size = is_matrix ? shape.stride * (shape.row_major ? shape.rows : shape.columns)
                                : shape.size(),
              .count = is_matrix ? shape.columns : shape.rows,
              .rows = is_matrix ? shape.rows : 0,
              .stride = shape.stride,
              .row_major = shape.row_major,
              .element = &described_.emplace_back(type)};
    }
    return described_.emplace_back(type);
  }

 private:
  HostType describe_structure(const ShaderType& shape) {
    HostType type{.kind = HostType::Kind::structure,
                  .name = copy(shape.name.empty() ? "Struct" : std::string_view(shape.name))};
    const std::vector<std::uint32_t> places = declared_places(shape);
    std::vector<HostField>& fields = fields_.emplace_back(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      const ShaderMember& member = shape.members[i];
      const std::string_view name =
          copy(member.names.empty() ? std::to_string(places[i]) : member.names.front());
      const HostField& field =
          fields[places[i]] = {name, name, member.offset, &describe(member.type)};
      type.size = std::max(type.size, field.offset + field.type->size);
    }
    type.fields = fields;
    return type;
  }
  std::string_view copy(std::string_view name) { return names_.emplace_back(name); }

  std::map<const HostType*, HostType> types_;
  std::deque<std::vector<HostField>> fields_;
  std::deque<std::string> names_;
  std::deque<HostType> described_;
};

}  // namespace

OwnedType own(const HostType& type) {
  const auto copies = std::make_shared<TypeCopies>();
  return {copies, copies->copy(type)};
}

OwnedType host_type_of(const ShaderType& block) { return own(TypeCopies().describe(block)); }

bool has_sequence(const HostType& type) {
  return type.kind == HostType::Kind::sequence ||
         std::ranges::any_of(type.fields,
                             [](const HostField& field) { return has_sequence(*field.type); });
}

}  // namespace ferry
