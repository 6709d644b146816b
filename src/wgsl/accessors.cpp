#include "wgsl/accessors.hpp"

#include "message.hpp"
#include "wgsl/names.hpp"

namespace ferry::wgsl {

std::vector<Accessor> Accessor::all_of(const std::string& block, const HostType& type) {
  if (type.kind == HostType::Kind::sequence)
    return {{block + "_at", &type, "", true}, {block + "_length", &type}};
  std::vector<Accessor> all{{block, &type}};
  if (type.kind == HostType::Kind::array) all.push_back({block + "_at", &type, "", true});
  const std::vector<std::string> names = member_names(type);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const HostType* member = type.fields[i].type;
    all.push_back({global_identifier_for(text(block, "_", names[i])), member, "." + names[i],
                   member->kind == HostType::Kind::array});
  }
  return all;
}

// The parameters are named so that they hide no type of the host's.
std::string Accessor::wgsl(Types& types, bool takes_draw, const std::string& stored) const {
  // WGSL lets an index past the end read anywhere in the variable, and so another draw's record.
  // The clamp does not call min(), which the host's WGSL may hide.
  const std::string clamp = indexes
                                ? text("var ferry_i = ferry_index; if (ferry_i >= ", type->count,
                                       "u) { ferry_i = ", type->count - 1, "u; } ")
                                : "";
  return text("fn ", name, "(", takes_draw ? "ferry_draw: u32" : "",
              takes_draw && indexes ? ", " : "", indexes ? "ferry_index: u32" : "", ") -> ",
              types.plain(indexes ? *type->element : *type), " { ", clamp, "return ",
              indexes ? types.load_element(*type, stored + path, "ferry_i")
                      : types.load(*type, stored + path),
              "; }\n");
}

std::string Accessor::sequence_wgsl(Types& types, const std::string& array,
                                    const std::optional<std::string>& span) const {
  const std::string start = text("let ferry_span = ",
                                 span.value_or(text("vec3<u32>(0u, arrayLength(&", array,
                                                    "), arrayLength(&", array, ") - 1u)")),
                                 "; ");
  if (!indexes)
    return text("fn ", name, "(ferry_draw: u32) -> u32 { ", start, "return ferry_span.y; }\n");
  return text("fn ", name, "(ferry_draw: u32, ferry_index: u32) -> ",
              types.stored(*type->element, Packing::wgsl_storage_vectors), " { ", start,
              "var ferry_i = ferry_span.x + ferry_index; "
              "if (ferry_index >= ferry_span.y) { ferry_i = ferry_span.z; } return ",
              array, "[ferry_i]; }\n");
}

}  // namespace ferry::wgsl
