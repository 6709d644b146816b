#include <ferry/layout/dump.hpp>
#include <ferry/resources/layout.hpp>

#include "message.hpp"
#include "resources/access.hpp"
#include "resources/material.hpp"

namespace ferry {
namespace {

bool has_structs(const HostType& type) {
  return type.kind == HostType::Kind::structure ||
         (type.kind == HostType::Kind::array && has_structs(*type.element));
}

void list_members(const MemberInfo& part, std::vector<MemberInfo>& members) {
  const HostType& type = *part.type;
  if (!has_structs(type)) return members.push_back(part);
  for (const HostField& field : type.fields)
    list_members({text(part.path, ".", field.shader_name), field.type, part.offset + field.offset},
                 members);
  for (std::uint32_t i = 0; i < type.count; ++i)
    list_members({text(part.path, "[", i, "]"), type.element, part.offset + i * type.element->size},
                 members);
}

bool is_read_by(const ProgramPlan& plan, std::uint32_t resource) {
  return !plan.use.has_shaders || plan.use.reads[resource];
}

/// Whether `material` has something in the set of `resource`, or has nothing at all.
bool is_expected_of(const MaterialVersion& material, const Resource& resource) {
  return material.targets == 0 ||
         std::ranges::any_of(material.objects, [&](const BoundObject& object) {
           return material.layout->schema.resources()[object.resource].slot.set ==
                  resource.slot.set;
         });
}

}  // namespace

AnyLayout::AnyLayout(std::shared_ptr<const FamilyLayout> family,
                     std::shared_ptr<const ProgramState> state)
    : family_(std::move(family)),
      state_(std::move(state)),
      plan_(state_ ? state_->plan : &family_->empty_plan()) {}

std::span<const BlockRoute> AnyLayout::routes() const {
  return state_ ? state_->routes : family_->routes;
}

const std::vector<BlockInfo>& AnyLayout::blocks() const {
  const std::lock_guard lock(family_->listings_mutex);
  const auto [listing, is_new] = family_->listings.try_emplace(plan_);
  std::vector<BlockInfo>& blocks = listing->second;
  if (!is_new) return blocks;
  for (const Schema::Block& block : family_->schema.blocks()) {
    blocks.push_back({block.name,
                      family_->schema.resource_of(block).slot,
                      block.frequency,
                      block.type.get(),
                      &block.block,
                      {},
                      is_read_by(*plan_, block.resource)});
    list_members({block.name, block.type.get()}, blocks.back().members);
  }
  return blocks;
}

std::vector<ResourceInfo> AnyLayout::resources() const {
  std::vector<ResourceInfo> resources;
  for (std::uint32_t id = 0; id < family_->objects.size(); ++id) {
    const Resource& resource = family_->schema.resources()[id];
    if (!family_->objects[id].is_bindable) continue;
    resources.push_back({display_name("", resource), resource.slot, resource.kind, resource.count,
                         family_->frequency_of(id), is_read_by(*plan_, id)});
  }
  return resources;
}

Result<ParameterId> AnyLayout::find(const Address& where) const {
  const Schema& schema = family_->schema;
  detail::Resolved resolved{.path = std::string(where.name), .slot = where.slot};
  if (const std::uint32_t resource = schema.resource_id(where);
      resource == no_id || schema.block_of(resource)) {
    const auto found = schema.find_member(where.slot ? Address(*where.slot) : Address(where.name));
    if (!found) return found.error();
    const Schema::Block& block = schema.blocks()[found->block];
    const Member& member = found->member;
    resolved = {member.is_whole() ? id_of(*block.type) : 0,
                found->block,
                member.type().size,
                member.offset(),
                &member.type(),
                block.key,
                block.type,
                where.slot ? block.name : resolved.path,
                where.slot};
  }
  return ParameterId(std::make_shared<const detail::Resolved>(std::move(resolved)));
}

Result<void> AnyLayout::check(const AnyMaterial& material) const {
  const MaterialVersion* given = detail::Access::ref(material).version;
  if (given == nullptr) return unusable_material();
  const auto version = given->as_read_by(*family_);
  if (!version) return version.error();
  const Schema& schema = family_->schema;
  std::string lacking;
  for (std::uint32_t id = 0; id < schema.resources().size(); ++id) {
    const Resource& resource = schema.resources()[id];
    const auto block = schema.block_of(id);
    const auto frequency = family_->frequency_of(id);
    if (!is_read_by(*plan_, id) ||
        !(frequency ? frequency == Frequency::per_material : is_expected_of(**version, resource)))
      continue;
    bool lacks = block && !(*version)->values[*block] && schema.blocks()[*block].defaults.empty();
    for (std::uint32_t element = 0; element < family_->objects[id].count; ++element)
      lacks = lacks ||
              (plan_->use.has_element(id, element) && (*version)->find(id, element) == nullptr);
    if (lacks) lacking += text(lacking.empty() ? "" : ", ", to_string(resource));
  }
  if (lacking.empty()) return {};
  return fail(ErrorCode::missing_value, given->label(), " lacks ", lacking);
}

Result<std::string> AnyLayout::dump_value(const Address& block, detail::Value value) const {
  const Schema& schema = family_->schema;
  const auto id = schema.find_block(block, *value.type);
  if (!id) return id.error();
  const Schema::Block& declared = schema.blocks()[*id];
  const Items items = declared.copy.items_in(value.data, *value.type);
  std::vector<std::byte> bytes(declared.copy.packed_size(items));
  declared.copy.pack(bytes.data(), value.data, items);
  return ferry::dump(declared.block, bytes);
}

}  // namespace ferry
