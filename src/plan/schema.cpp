#include "plan/schema.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "layout/nearest_name.hpp"
#include "message.hpp"
#include "shader/members.hpp"

namespace ferry {
namespace {

std::string to_string(const Address& address) {
  if (!address.slot) return text("named '", address.name, "'");
  if (*address.slot == push_slot) return "in push constants";
  return text("at set ", address.slot->set, ", binding ", address.slot->binding);
}

/// Tells two types apart where a message would otherwise give them one name.
std::string difference(const HostType& declared, const HostType& given) {
  if (to_string(declared) != to_string(given)) return "";
  if (declared.cpp_name != given.cpp_name)
    return text(" (in C++, ", declared.cpp_name, " and not ", given.cpp_name, ")");
  return " (another type of that name: it is another source file's, or has changed since the "
         "program was made)";
}

/// Explains an error about a push block of which the stages declare different parts.
Error with_push_advice(Error error, const Resource& merged, const ShaderViews& views) {
  const auto has_a_part = [&](const Interface* stage) {
    const Resource* view = stage->find(push_slot);
    return view != nullptr && view->block->members.size() < merged.block->members.size();
  };
  if (merged.slot != push_slot || merged.conflict || std::ranges::none_of(views.stages, has_a_part))
    return error;
  error.message +=
      ". The push blocks of all stages are one block: declare it once, by any of its names or by "
      "push_slot, with one struct that has ";
  for (const ShaderMember& member : merged.block->members)
    error.message += text(&member == merged.block->members.data() ? "" : ", ", describe(member));
  return error;
}

}  // namespace

std::string display_name(const Address& address, const Resource& resource) {
  if (!address.name.empty()) return text(address.name);
  if (!resource.names.empty()) return resource.names.front();
  if (!resource.type_names.empty()) return resource.type_names.front();
  if (resource.slot == push_slot) return "push";
  return text(resource.slot.set, ".", resource.slot.binding);
}

std::string to_string(const BlockRoute& block) {
  return text("block '", block.name, "' takes the ", to_string(block.route),
              " route: ", block.reason);
}

std::vector<BlockDeclaration> own(std::vector<BlockDeclaration> blocks) {
  for (BlockDeclaration& block : blocks) {
    if (block.type != nullptr) block.built_type = Type(*block.type);
    const auto description = block.built_type.description();
    block.type = description ? *description : nullptr;
  }
  return blocks;
}

void Schema::Block::start(std::byte* value) const {
  if (defaults.empty()) return static_cast<void>(std::fill_n(value, type->size, std::byte{0}));
  std::memcpy(value, defaults.data(), defaults.size());
}

Result<Schema> Schema::make(Interface all, std::span<const BlockDeclaration> declared,
                            const ShaderViews& views, const Schema* previous) {
  Schema schema;
  schema.all_ = std::move(all);
  schema.block_ids_.resize(schema.all_.resources.size());
  for (std::size_t i = 0; i < declared.size(); ++i) {
    const Block* before = previous != nullptr ? &previous->blocks_[i] : nullptr;
    if (auto done = schema.declare(declared[i], views, before); !done) return done.error();
  }
  schema.index_names();
  schema.index_types();
  for (std::uint32_t block = 0; block < declared.size(); ++block) {
    if (auto done = schema.add_defaults(declared[block], block); !done)
      return within(done.error(), "a default of block '", schema.blocks_[block].name, "'");
  }
  return schema;
}

Result<void> Schema::add_defaults(const BlockDeclaration& declaration, std::uint32_t block) {
  for (const auto& [path, type, bytes] : declaration.defaults) {
    const Address where(path);
    const auto found = find_fixed_member(where);
    if (!found) return found.error();
    if (found->block != block)
      return fail(ErrorCode::invalid_argument, "'", path, "' is in another block");
    const auto description = type.description();
    if (!description) return description.error();
    std::vector<std::byte>& defaults = blocks_[block].defaults;
    defaults.resize(blocks_[block].type->size);
    if (auto done = found->member.write(defaults.data(), {*description, bytes.data()}); !done)
      return done;
  }
  return {};
}

std::uint32_t Schema::search(const Address& address) const {
  if (address.slot) return resource_at(*address.slot);
  for (std::size_t at = detail::NameKey(address.name).hash();; ++at) {
    const NamedResource& entry = by_name_[at & (by_name_.size() - 1)];
    if (entry.resource == no_id || entry.text == address.name) return entry.resource;
  }
}

void Schema::index_names() {
  std::set<std::string_view> names;
  for (const Resource& resource : all_.resources) {
    names.insert(resource.names.begin(), resource.names.end());
    names.insert(resource.type_names.begin(), resource.type_names.end());
  }
  by_name_.resize(std::bit_ceil(8 * names.size() + 1));
  for (const std::string_view name : names) {
    const auto resource = find_resource(name);
    if (!resource) continue;
    std::size_t at = detail::NameKey(name).hash();
    while (by_name_[at & (by_name_.size() - 1)].resource != no_id) ++at;
    by_name_[at & (by_name_.size() - 1)] = {detail::NameKey(name), *resource, std::string(name)};
  }
}

void Schema::index_types() {
  by_type_.resize(std::bit_ceil(4 * blocks_.size() + 1));
  for (const Block& block : blocks_) {
    const std::uint64_t id = id_of(*block.type);
    auto at = static_cast<std::size_t>(id);
    const auto entry = [&]() -> TypedBlocks& { return by_type_[at & (by_type_.size() - 1)]; };
    while (entry().type != 0 && entry().type != id) ++at;
    entry().type = id;
    for (const Use use : {Use::set, Use::draw_argument, Use::material}) {
      const auto found = find_block(*block.type, use);
      entry().blocks[static_cast<std::size_t>(use)] = found ? *found : no_id;
    }
  }
}

std::uint32_t Schema::resource_at(Slot slot) const {
  const Resource* found = all_.find(slot);
  return found != nullptr ? static_cast<std::uint32_t>(found - all_.resources.data()) : no_id;
}

Result<void> Schema::declare(const BlockDeclaration& declaration, const ShaderViews& views,
                             const Block* previous) {
  const Address address = declaration.slot ? Address(*declaration.slot) : declaration.name;

  const auto index = find_resource(address);
  if (!index) {
    Error error = index.error();
    if (views.is_open && error.code == ErrorCode::not_found) {
      error.message += text(
          ". A block that none of a layout's shaders declares needs a name and a slot, as in "
          "per_draw<T>(\"name\").at(",
          address.slot == push_slot ? "push_slot" : "{set, binding}", ")");
    }
    return error;
  }
  Resource& resource = all_.resources[*index];
  if (!resource.block) {
    return fail(ErrorCode::type_mismatch, to_string(resource),
                " is not a block; leave it undeclared and give it with bind()");
  }
  if (resource.count != 1) {
    return fail(ErrorCode::unsupported, to_string(resource),
                " is an array of blocks; leave it undeclared and give each with bind()");
  }
  if (block_of(*index)) {
    return with_push_advice(
        fail(ErrorCode::invalid_argument, to_string(resource), " is declared twice"), resource,
        views);
  }
  auto shape = BlockShape::make(declaration, resource, views, previous);
  if (!shape) {
    const bool is_conflict = resource.conflict && shape.error().code == ErrorCode::stage_conflict;
    return is_conflict
               ? *resource.conflict
               : with_push_advice(within(shape.error(), to_string(resource)), resource, views);
  }
  if (shape->copy.has_runtime_array() && resource.kind != ResourceKind::storage_block) {
    return fail(ErrorCode::unsupported, to_string(resource),
                " has a runtime array, which only a storage block may");
  }
  resource.block = shape->block;
  resource.conflict.reset();
  const std::uint64_t type = id_of(*shape->type);
  block_ids_[*index] = {type, static_cast<std::uint32_t>(blocks_.size())};
  const std::string name = display_name(declaration.name, resource);
  blocks_.push_back({*std::move(shape),
                     name,
                     *index,
                     declaration.frequency,
                     declaration.route,
                     {},
                     detail::mix(type, name)});
  return {};
}

std::optional<std::uint32_t> Schema::block_of(std::uint32_t resource) const {
  const std::uint32_t block = block_ids_[resource].block;
  return block != no_id ? std::optional(block) : std::nullopt;
}

Result<std::uint32_t> Schema::find_resource(const Address& address) const {
  const std::vector<Resource>& resources = all_.resources;
  if (address.slot) {
    if (const std::uint32_t found = resource_at(*address.slot); found != no_id) return found;
  } else {
    // A variable's name wins over a type's, which several variables may share.
    for (const auto names : {&Resource::names, &Resource::type_names}) {
      const auto has_name = [&](const Resource& resource) {
        return std::ranges::find(resource.*names, address.name) != (resource.*names).end();
      };
      const auto found = std::ranges::find_if(resources, has_name);
      if (found == resources.end()) continue;
      if (const auto other = std::find_if(found + 1, resources.end(), has_name);
          other != resources.end()) {
        return fail(ErrorCode::ambiguous, "both ", to_string(*found), " and ", to_string(*other),
                    " are ", to_string(address), "; address one by its ferry::Slot");
      }
      return static_cast<std::uint32_t>(found - resources.begin());
    }
  }
  std::vector<std::string_view> names;
  for (const Resource& resource : resources)
    names.insert(names.end(), resource.names.begin(), resource.names.end());
  return fail(ErrorCode::not_found, "the shaders have nothing ", to_string(address), "; they have ",
              list_resources(), nearest_name(address.name, names));
}

Result<std::uint32_t> Schema::find_block(const Address& address) const {
  auto resource = find_resource(address);
  if (!resource) return resource;
  if (const auto block = block_of(*resource)) return *block;
  return fail(ErrorCode::not_found, to_string(all_.resources[*resource]),
              " was not declared with per_frame(), per_material() or per_draw()");
}

Result<std::uint32_t> Schema::find_block(const Address& address, const HostType& type) const {
  auto index = find_block(address);
  if (!index || same_type(type, *blocks_[*index].type)) return index;
  const Block& block = blocks_[*index];
  return fail(ErrorCode::type_mismatch, to_string(resource_of(block)), " was declared with ",
              to_string(*block.type), ", but was given ", to_string(type),
              difference(*block.type, type));
}

Result<std::uint32_t> Schema::find_block(const HostType& type, Use use) const {
  const auto rank = [&](const Block& block) {
    if (use == Use::draw_argument) return static_cast<int>(block.frequency);
    return use == Use::material && block.frequency == Frequency::per_material ? 1 : 0;
  };
  const Block* best = nullptr;
  const Block* rival = nullptr;
  for (const Block& block : blocks_) {
    if (!same_type(*block.type, type)) continue;
    if (best == nullptr || rank(block) > rank(*best)) {
      best = &block;
      rival = nullptr;
    } else if (rank(block) == rank(*best)) {
      rival = &block;
    }
  }
  if (best == nullptr) {
    std::string declared;
    for (const Block& block : blocks_) {
      declared += text("; '", block.name, "' takes ", to_string(*block.type),
                       difference(*block.type, type));
    }
    return fail(ErrorCode::not_found, "no block of this program was declared with ",
                to_string(type), declared);
  }
  if (rival != nullptr) {
    return fail(ErrorCode::ambiguous, "both '", best->name, "' and '", rival->name, "' take ",
                to_string(type), "; give the value with set(name, value)");
  }
  return static_cast<std::uint32_t>(best - blocks_.data());
}

Result<std::uint32_t> Schema::find_material_block(const Address* address,
                                                  const HostType& type) const {
  auto index = address != nullptr ? find_block(*address, type) : find_block(type, Use::material);
  if (!index || !blocks_[*index].copy.has_runtime_array()) return index;
  return fail(ErrorCode::unsupported, to_string(resource_of(blocks_[*index])),
              " has a runtime array, which a material can't hold; use a table");
}

// A block's own name may have a dot, as that of a stripped one does.
std::size_t Schema::root_length(std::string_view path) const {
  if (resource_id(path) != no_id) return path.size();
  const std::size_t first = std::min(path.find_first_of(".["), path.size());
  for (const Block& block : blocks_) {
    const std::size_t length = block.name.size();
    if (length > first && path.starts_with(block.name) &&
        (path.size() == length || path[length] == '.' || path[length] == '['))
      return length;
  }
  return first;
}

Result<Schema::BlockMember> Schema::find_member(const Address& where) const {
  if (const detail::Resolved* id = where.id != nullptr ? &where.id->resolved() : nullptr;
      id != nullptr && id->block < blocks_.size() && blocks_[id->block].key == id->block_key)
    return BlockMember{id->block, {where, *id->type, id->offset, id->whole_type != 0}};
  const std::size_t length = where.slot ? where.name.size() : root_length(where.name);
  const Address root = where.slot ? Address(*where.slot) : Address(where.name.substr(0, length));
  const std::uint32_t resource = resource_id(root);
  std::uint32_t block = resource != no_id ? block_ids_[resource].block : no_id;
  if (resource == no_id) {
    const auto named = std::ranges::find(blocks_, root.name, &Block::name);
    if (named != blocks_.end()) block = static_cast<std::uint32_t>(named - blocks_.begin());
  }
  if (block == no_id) return find_block(root).error();
  auto member = Member::find(*blocks_[block].type, where, length);
  if (!member) return member.error();
  return BlockMember{block, *member};
}

bool Schema::takes_as_member(const Address& where, const HostType& type) const {
  const std::uint32_t resource = resource_id(where);
  if (resource == no_id) return true;
  const std::uint32_t block = block_ids_[resource].block;
  return block != no_id && !same_type(*blocks_[block].type, type) &&
         (is_built(*blocks_[block].type) || is_built(type) || is_bytes(type));
}

Result<Schema::BlockMember> Schema::find_fixed_member(const Address& where) const {
  auto found = find_member(where);
  if (!found || !blocks_[found->block].copy.has_runtime_array()) return found;
  return fail(ErrorCode::unsupported, to_string(resource_of(blocks_[found->block])),
              " has a runtime array, so it takes only its whole value, and only from a recorder");
}

Result<std::uint32_t> Schema::find_undeclared(const Address& address) const {
  auto index = find_resource(address);
  if (!index || !block_of(*index)) return index;
  return fail(ErrorCode::type_mismatch, to_string(all_.resources[*index]),
              " was declared to ferry, so it takes its value from set() or draw(), not bind()");
}

namespace {

/// Of storage blocks, the batch route takes only a runtime array that each draw has its own of.
std::optional<std::string> storage_obstacle(const Schema::Block& block, const Resource& resource) {
  constexpr std::uint32_t largest_part = 64U << 10;
  if (resource.kind != ResourceKind::storage_block) return std::nullopt;
  if (!block.copy.has_runtime_array()) return "it is a storage block without a runtime array";
  if (block.frequency != Frequency::per_draw) return "it is a storage block that is not per draw";
  if (resource.writable_in != 0) return "it is a storage block that is not readonly";
  const ShaderMember& array = block.block.members.back();
  if (array.type.stride == 0 || std::max(array.offset, array.type.stride) > largest_part)
    return text("its runtime array has an offset or a stride of more than ", largest_part,
                " bytes");
  return std::nullopt;
}

}  // namespace

RouteRequest Schema::request(const Block& block, const RouteRules& rules) const {
  return {.slot = resource_of(block).slot,
          .frequency = block.frequency,
          .route = rules.forced(block.name, block.frequency).value_or(block.route),
          .batch_obstacle = storage_obstacle(block, resource_of(block)),
          .forbidden = rules.forbidden()};
}

std::vector<BlockRoute> Schema::routes(std::span<const RouteChoice> choices,
                                       const RouteRules& rules) const {
  std::vector<BlockRoute> routes;
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const Block& block = blocks_[i];
    const auto& [route, reason, in_table] = choices[i];
    const bool by_rule = rules.forced(block.name, block.frequency) == route;
    routes.push_back(
        {block.name, resource_of(block).slot, route, by_rule ? "a route rule forces it" : reason});
  }
  return routes;
}

std::string Schema::list_resources() const {
  std::string list;
  for (const Resource& resource : all_.resources) {
    list += text(list.empty() ? "" : ", ", to_string(resource));
  }
  return list.empty() ? "no blocks or resources" : list;
}

}  // namespace ferry
