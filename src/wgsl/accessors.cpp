#include "wgsl/accessors.hpp"

#include "message.hpp"

namespace ferry::wgsl {

std::vector<Accessor> Accessor::all_of(const std::string& block, const HostType& type) {
  std::vector<Accessor> all{{block, &type}};
  if (type.kind == HostType::Kind::array) all.push_back({block + "_at", &type, "", true});
  const std::vector<std::string> names = member_names(type);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const HostType* member = type.fields[i].type;
    all.push_back({text(block, "_", names[i]), member, "." + names[i],
                   member->kind == HostType::Kind::array});
  }
  return all;
}

// The parameters are named so that they hide no type of the host's.
std::string Accessor::wgsl(Types& types, bool takes_draw, const std::string& stored) const {
  return text("fn ", name, "(", takes_draw ? "ferry_draw: u32" : "",
              takes_draw && indexes ? ", " : "", indexes ? "ferry_index: u32" : "", ") -> ",
              types.plain(indexes ? *type->element : *type), " { return ",
              indexes ? types.load_element(*type, stored + path, "ferry_index")
                      : types.load(*type, stored + path),
              "; }\n");
}

}  // namespace ferry::wgsl
