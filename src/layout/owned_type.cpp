#include "layout/owned_type.hpp"

#include <deque>
#include <map>
#include <string>
#include <vector>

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
    return &copied;
  }

 private:
  std::string_view copy(std::string_view name) { return names_.emplace_back(name); }

  std::map<const HostType*, HostType> types_;
  std::deque<std::vector<HostField>> fields_;
  std::deque<std::string> names_;
};

}  // namespace

OwnedType own(const HostType& type) {
  const auto copies = std::make_shared<TypeCopies>();
  return {copies, copies->copy(type)};
}

}  // namespace ferry
