// The C API's contexts, types, layouts and ids, on any graphics API.
#include <algorithm>

#include "c/arguments.hpp"

using namespace ferry;
using namespace ferry::c;

namespace {

FerryType* type_or_report(Type type, FerryError* error) {
  if (const auto described = type.description(); !described) {
    report(described.error(), error);
    return nullptr;
  }
  return new FerryType{std::move(type)};
}

TypeMember member_of(const FerryMember& member) {
  return {std::string(text_of(member.name)),
          member.type != nullptr ? member.type->type : Type(text_of(member.spelling)),
          member.offset != FERRY_NEXT_OFFSET ? std::optional(member.offset) : std::nullopt};
}

/// Fills in what numbers a member takes. It leaves those of a runtime array at zero.
void count_numbers(const HostType& member, FerryMemberInfo& info) {
  std::uint32_t count = 1;
  const HostType* type = &member;
  for (; type->kind != HostType::Kind::scalar; type = type->element) {
    if (type->kind == HostType::Kind::sequence) return;
    count *= type->count * std::max(type->rows, 1U);
  }
  info.scalar = static_cast<FerryScalar>(type->scalar) + 1;
  info.count = count;
}

void fill(Listing& listing, const AnyLayout& layout) {
  const auto keep = [&](std::string text) {
    return listing.strings.emplace_back(std::move(text)).c_str();
  };
  for (const BlockInfo& block : layout.blocks()) {
    std::vector<FerryMemberInfo>& members = listing.members.emplace_back();
    for (const auto& [path, type, offset] : block.members) {
      members.push_back({keep(path), keep(to_string(*type)), offset, type->size});
      count_numbers(*type, members.back());
    }
    const BlockRoute& route = layout.routes()[listing.blocks.size()];
    listing.blocks.push_back({keep(block.name), static_cast<FerryFrequency>(block.frequency),
                              block.slot.set, block.slot.binding, block.type->size,
                              static_cast<FerryRoute>(route.route), route.reason.c_str(),
                              block.is_read, members.data(), members.size()});
  }
  for (const ResourceInfo& resource : layout.resources()) {
    listing.resources.push_back({keep(resource.name), c_kind_of(resource.kind), resource.slot.set,
                                 resource.slot.binding, resource.count,
                                 resource.frequency == Frequency::per_material, resource.is_read});
  }
}

template <class Info>
const Info* listed(const FerryLayout* layout, std::vector<Info> Listing::*list,
                   std::size_t* count) {
  if (count != nullptr) *count = 0;
  if (layout == nullptr || count == nullptr) return nullptr;
  std::call_once(layout->is_listed, [&] { fill(layout->listing, layout->any()); });
  *count = (layout->listing.*list).size();
  return (layout->listing.*list).data();
}

FerryId* find_id(const FerryLayout& layout, const Address& where, FerryError* error) {
  const auto found = layout.any().find(where);
  if (found) return new FerryId{*found};
  report(found.error(), error);
  return nullptr;
}

}  // namespace

void ferry_context_destroy(FerryContext* context) { delete context; }
void ferry_type_destroy(FerryType* type) { delete type; }
void ferry_layout_destroy(FerryLayout* layout) { delete layout; }
void ferry_program_destroy(FerryProgram* program) { delete program; }
void ferry_id_destroy(FerryId* id) { delete id; }

FerryStatistics ferry_context_statistics(const FerryContext* context) {
  return context != nullptr ? context->statistics() : FerryStatistics{};
}

FerryType* ferry_type_create(const char* spelling, FerryError* error) {
  return type_or_report(Type(text_of(spelling)), error);
}

FerryType* ferry_type_create_struct(const char* name, const FerryMember* members,
                                    size_t member_count, uint32_t size, FerryError* error) {
  std::vector<TypeMember> all;
  if (report(append_each(all, "members", members, member_count, member_of), error)) return nullptr;
  return type_or_report(Type(text_of(name), all, size), error);
}

FerryType* ferry_type_create_array(const FerryType* element, uint32_t count, uint32_t stride,
                                   FerryError* error) {
  if (element == nullptr) return no_handle(__func__, "element", error);
  return type_or_report(element->type.array(count, stride), error);
}

const FerryLayout* ferry_program_layout(const FerryProgram* program) {
  return program != nullptr ? &program->layout() : nullptr;
}

const FerryBlockInfo* ferry_layout_blocks(const FerryLayout* layout, size_t* count) {
  return listed(layout, &Listing::blocks, count);
}

const FerryResourceInfo* ferry_layout_resources(const FerryLayout* layout, size_t* count) {
  return listed(layout, &Listing::resources, count);
}

FerryId* ferry_id_create(const FerryLayout* layout, const char* path, FerryError* error) {
  if (layout == nullptr) return no_handle(__func__, "layout", error);
  if (path == nullptr) return no_handle(__func__, "path", error);
  return find_id(*layout, path, error);
}

FerryId* ferry_id_create_at(const FerryLayout* layout, uint32_t set, uint32_t binding,
                            FerryError* error) {
  if (layout == nullptr) return no_handle(__func__, "layout", error);
  return find_id(*layout, Slot{set, binding}, error);
}
