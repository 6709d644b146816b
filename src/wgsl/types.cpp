#include "wgsl/types.hpp"

#include <ferry/layout/packing_rules.hpp>

#include <algorithm>

#include "message.hpp"
#include "wgsl/names.hpp"

namespace ferry::wgsl {
namespace {

using Kind = HostType::Kind;

/// How WGSL itself lays out the plain forms.
constexpr Packing plain_packing = Packing::wgsl_storage_vectors;

bool is_array(const HostType& type) {
  return type.kind == Kind::array || type.kind == Kind::sequence;
}

bool has_natural_stride(const HostType& array, Packing packing) {
  return footprint(array, packing).stride == footprint(array, plain_packing).stride;
}

bool is_stored_plain(const HostType& type, Packing packing) {
  if (type.kind == Kind::scalar) return type.scalar != Scalar::boolean;
  if (const auto vector = detail::as_vector(type))
    return packing == plain_packing && is_stored_plain(*vector, packing);
  if (type.kind != Kind::structure) {
    return is_stored_plain(*type.element, packing) && has_natural_stride(type, packing);
  }
  detail::MemberPlacer wanted(packing);
  detail::MemberPlacer natural(plain_packing);
  return std::ranges::all_of(type.fields, [&](const HostField& field) {
    return wanted.place(*field.type) == natural.place(*field.type) &&
           is_stored_plain(*field.type, packing);
  });
}

/// A stored struct spells out its own trailing padding. Other elements need a struct to hold it.
bool wraps_elements(const HostType& array, Packing packing) {
  const HostType& element = *array.element;
  const bool pads_itself =
      (element.kind == Kind::structure || is_array(element)) && !is_stored_plain(element, packing);
  return is_for_uniforms(packing) && !pads_itself && !has_natural_stride(array, packing);
}

/// Whether every number has the same place with named components as vectors, and as structs.
bool keeps_places_as_vectors(const HostType& type) {
  if (is_array(type))
    return has_natural_stride(type, Packing::wgsl_storage) &&
           keeps_places_as_vectors(*type.element);
  const bool is_vector = detail::as_vector(type).has_value();
  detail::MemberPlacer as_structs(Packing::wgsl_storage);
  detail::MemberPlacer as_vectors(plain_packing);
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const HostType& member = *type.fields[i].type;
    if (is_vector && detail::named_component(type, i) != &type.fields[i]) return false;
    if (as_structs.place(member) != as_vectors.place(member) || !keeps_places_as_vectors(member))
      return false;
  }
  return true;
}

std::string array_of(const std::string& element, const HostType& array) {
  return array.kind == Kind::sequence ? text("array<", element, ">")
                                      : text("array<", element, ", ", array.count, ">");
}

}  // namespace

Packing storage_array_packing(const HostType& element) {
  const bool keeps = keeps_places_as_vectors({.kind = Kind::sequence, .element = &element});
  return keeps ? plain_packing : Packing::wgsl_storage;
}

// Names that become alike are told apart by more underscores.
std::vector<std::string> member_names(const HostType& structure) {
  std::vector<std::string> names;
  for (const HostField& field : structure.fields) {
    std::string name = identifier_for(field.shader_name);
    while (std::ranges::count(names, name) != 0) name += '_';
    names.push_back(std::move(name));
  }
  return names;
}

template <class Write>
std::string Types::once(const HostType& type, Role role, const std::string& wanted, Write write) {
  for (const Declared& each : declared_) {
    if (each.role == role && same_type(*each.type, type)) return each.name;
  }
  std::string name = prefix_ + wanted;
  if (is_predeclared(name)) name += '_';
  for (std::uint32_t n = 2; !taken_.insert(name).second; ++n) name = text(prefix_, wanted, "_", n);
  declared_.push_back({&type, role, name});
  const std::string declaration = write(name);  // which may add others
  declarations_ += declaration;
  return name;
}

std::string Types::number(const HostType& type, bool keeps_bool) {
  if (type.kind == Kind::matrix)
    return text("mat", type.count, "x", type.rows, "<", number(*type.element, keeps_bool), ">");
  if (type.kind == Kind::vector) {
    std::string component = number(*type.element, keeps_bool);
    return type.count == 1 ? component : text("vec", type.count, "<", component, ">");
  }
  if (keeps_bool && type.scalar == Scalar::boolean) return "bool";
  switch (detail::widened(type.scalar)) {
    case Scalar::f16:
      needs_f16_ = true;
      return "f16";
    case Scalar::i32:
      return "i32";
    case Scalar::u32:
      return "u32";
    default:
      return "f32";
  }
}

std::string Types::plain(const HostType& type) {
  if (is_array(type)) return array_of(plain(*type.element), type);
  if (type.kind != Kind::structure) return number(type, true);
  return once(type, Role::plain, global_identifier_for(type.name), [&](const std::string& name) {
    if (const auto vector = detail::as_vector(type))
      return text("alias ", name, " = ", number(*vector, true), ";\n");
    const std::vector<std::string> names = member_names(type);
    std::string members;
    for (std::size_t i = 0; i < names.size(); ++i)
      members += text("  ", names[i], ": ", plain(*type.fields[i].type), ",\n");
    return text("struct ", name, " {\n", members, "}\n");
  });
}

std::string Types::stored(const HostType& type, Packing packing) {
  if (is_stored_plain(type, packing)) return plain(type);
  if (is_array(type)) return array_of(stored_element(type, packing), type);
  if (const auto vector = detail::as_vector(type, packing)) return number(*vector, false);
  if (type.kind != Kind::structure) return number(type, false);
  const bool uniform = packing == Packing::wgsl_uniform;
  const Role storage = packing == plain_packing ? Role::storage_vectors : Role::storage;
  return once(type, uniform ? Role::uniform : storage,
              text(uniform ? "ferry_uniform_" : "Stored", identifier_for(type.name)),
              [&](const std::string& name) {
                return text("struct ", name, " {\n", stored_members(type, packing), "}\n");
              });
}

std::string Types::stored_element(const HostType& array, Packing packing) {
  if (!wraps_elements(array, packing)) return stored(*array.element, packing);
  return once(array, Role::uniform, "ferry_padded", [&](const std::string& name) {
    return text("struct ", name, " { @size(", footprint(array, packing).stride,
                ") value: ", stored(*array.element, packing), " }\n");
  });
}

// Each member's size reaches to the next, so every offset is as lay_out() has it.
std::string Types::stored_members(const HostType& structure, Packing packing) {
  detail::MemberPlacer placer(packing);
  std::vector<std::uint64_t> offsets;
  offsets.reserve(structure.fields.size() + 1);
  for (const HostField& field : structure.fields) offsets.push_back(placer.place(*field.type));
  offsets.push_back(placer.whole().size);

  const std::vector<std::string> names = member_names(structure);
  std::string members;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool sized = packing == Packing::wgsl_uniform;
    members += text("  ", sized ? text("@size(", offsets[i + 1] - offsets[i], ") ") : "", names[i],
                    ": ", stored(*structure.fields[i].type, packing), ",\n");
  }
  return members;
}

std::string Types::load(const HostType& type, const std::string& value) {
  if (is_stored_plain(type, Packing::wgsl_uniform)) return value;
  if (!is_array(type) && type.kind != Kind::structure) return text(plain(type), "(", value, ")");
  const std::string loader = once(type, Role::loader, "ferry_load", [&](const std::string& name) {
    return text("fn ", name, "(ferry_value: ", stored(type, Packing::wgsl_uniform), ") -> ",
                plain(type), " {\n", loader_body(type), "}\n");
  });
  return text(loader, "(", value, ")");
}

std::string Types::load_element(const HostType& array, const std::string& value,
                                std::string_view index) {
  return load(*array.element, text(value, "[", index, "]",
                                   wraps_elements(array, Packing::wgsl_uniform) ? ".value" : ""));
}

std::string Types::loader_body(const HostType& type) {
  if (is_array(type)) {
    return text("  var ferry_in = ferry_value;\n  var ferry_out: ", plain(type),
                ";\n  for (var ferry_i = 0u; ferry_i < ", type.count,
                "u; ferry_i++) { ferry_out[ferry_i] = ", load_element(type, "ferry_in", "ferry_i"),
                "; }\n  return ferry_out;\n");
  }
  const std::vector<std::string> names = member_names(type);
  std::string members;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const HostField* field =
        detail::as_vector(type) ? detail::named_component(type, i) : &type.fields[i];
    const std::string& name = names[static_cast<std::size_t>(field - type.fields.data())];
    members += text("    ", load(*field->type, "ferry_value." + name), ",\n");
  }
  return text("  return ", plain(type), "(\n", members, "  );\n");
}

}  // namespace ferry::wgsl
