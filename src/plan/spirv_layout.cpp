#include "plan/spirv_layout.hpp"

#include "message.hpp"
#include "shader/members.hpp"

namespace ferry {
namespace {

/// A pipeline that is specialized otherwise would read past what ferry gives it.
Result<void> check_lengths_are_known(const Interface& all, const SpirvTarget& target) {
  for (const Resource& resource : all.resources) {
    if (resource.used_in == 0 || resource.assumed_constants.empty() ||
        target.is_hosts(resource.slot))
      continue;
    return fail(ErrorCode::missing_value, to_string(resource),
                " has a length that depends on specialization constant ",
                resource.assumed_constants.front(),
                "; give the pipeline's value with ShaderCode::specialized(), in each stage that "
                "declares it");
  }
  return {};
}

/// Lets every stage of an open layout read all that ferry can bind.
void show_to_stages(Interface& all, StageMask stages, std::span<const BlockDeclaration> blocks,
                    std::span<const SlotDeclaration> resources) {
  all.stages |= stages;
  for (Resource& resource : all.resources) {
    const bool is_declared = std::ranges::any_of(blocks, [&](const BlockDeclaration& block) {
      return block.slot == resource.slot || std::ranges::count(resource.names, block.name) != 0 ||
             std::ranges::count(resource.type_names, block.name) != 0;
    });
    // A shared header may declare one on a device that has no acceleration structures.
    const bool is_idle_structure =
        resource.kind == ResourceKind::acceleration_structure && resource.used_in == 0 &&
        std::ranges::count(resources, resource.slot, &SlotDeclaration::slot) == 0;
    if (resource.count == 0 || is_idle_structure || (resource.slot == push_slot && !is_declared))
      continue;
    resource.declared_in = resource.used_in =
        resource.kind == ResourceKind::input_attachment ? mask_of(Stage::fragment) : all.stages;
  }
}

/// The moves of `layout` that concern one program.
Rewrite moves_of(const ProgramLayout& layout, const SpirvSource& program, const ProgramRoutes& own,
                 const ProgramUse& use) {
  Rewrite moves{.record = layout.record ? std::optional(layout.record_for(use)) : std::nullopt,
                .materials = layout.material_layout,
                .always_sends_index = layout.is_open,
                .first_draw_offset = layout.first_draw_offset};
  for (const BlockRoute& block : own.routes) {
    if (block.route == Route::push && block.slot != push_slot) moves.push = block.slot;
  }
  const auto is_absent = [&](Slot slot) { return program.declared.find(slot) == nullptr; };
  const auto drop_absent = [&](RecordLayout& record, Merging least) {
    std::erase_if(record.fields,
                  [&](const auto& field) { return own.merging < least || is_absent(field.block); });
  };
  if (moves.record) drop_absent(*moves.record, Merging::records);
  if (moves.materials) {
    drop_absent(moves.materials->rows, Merging::all);
    auto& array = moves.materials->array;
    if (array && (own.merging != Merging::all || std::ranges::all_of(array->textures, is_absent)))
      array.reset();
  }
  if (moves.instanced().empty()) {
    moves.record.reset();
    moves.materials.reset();
  }
  return moves;
}

}  // namespace

Result<std::vector<SpirvProgram>> SpirvLayout::plan_family(std::vector<SpirvSource> programs,
                                                           const ProgramLayout* previous) {
  auto all = merge_programs(programs);
  if (!all) return all.error();
  if (auto added = add_declared(*all, blocks_, {}); !added) return added.error();
  if (auto sized = give_lengths(*all, target_.array_lengths, {}, previous != nullptr); !sized)
    return sized.error();
  ShaderViews views{.are_one_program = programs.size() == 1};
  for (const SpirvSource& program : programs) {
    for (const Shader& stage : program.stages) views.stages.push_back(&stage.resources());
  }
  if (auto planned = plan(*std::move(all), views, previous); !planned) return planned.error();
  std::vector<BatchObstacles> obstacles;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    if (auto moved = programs[i].follow(layout_.schema); !moved)
      return about_program(moved.error(), i, programs.size());
    obstacles.push_back(obstacles_of(programs[i]));
  }
  if (auto chosen = choose_routes(programs, obstacles); !chosen) return chosen.error();
  std::vector<SpirvProgram> built;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    auto program = build(programs[i], obstacles[i]);
    if (!program) return about_program(program.error(), i, programs.size());
    built.push_back(*std::move(program));
  }
  return built;
}

Result<void> SpirvLayout::plan_open(const OpenLayout& declared) {
  layout_.is_open = true;
  Interface all;
  std::vector<Shader> shaders;
  ShaderViews views{.are_one_program = false, .is_open = true};
  for (std::size_t i = 0; i < declared.shaders.size(); ++i) {
    auto shader = Shader::read(declared.shaders[i], target_.stripped_language);
    auto merged = shader ? merge_views(all, shader->resources()) : shader.error();
    if (!merged) return within(merged.error(), "shader ", i);
    all = *std::move(merged);
    views.stages.push_back(&shaders.emplace_back(*std::move(shader)).resources());
  }
  if (auto added = add_declared(all, blocks_, declared.resources); !added) return added;
  if (auto sized = give_lengths(all, target_.array_lengths, declared.resources, false); !sized)
    return sized;
  show_to_stages(all, declared.stages, blocks_, declared.resources);
  for (const SlotDeclaration& resource : declared.resources)
    layout_.frequencies[resource.slot] = resource.frequency;
  if (auto planned = plan(std::move(all), views, nullptr); !planned) return planned;
  return choose_routes({}, {});
}

Result<void> SpirvLayout::plan_grown(const ProgramLayout& previous, const SpirvSource& program) {
  layout_.is_open = true;
  layout_.frequencies = previous.frequencies;
  ShaderViews views{.are_one_program = false, .is_open = true};
  for (const Shader& stage : program.stages) views.stages.push_back(&stage.resources());
  if (auto planned = plan(previous.schema.all(), views, &previous); !planned) return planned;
  return choose_routes({}, {});
}

Result<void> SpirvLayout::plan(Interface all, const ShaderViews& views,
                               const ProgramLayout* previous) {
  if (auto known = check_lengths_are_known(all, target_); !known) return known;
  auto schema = Schema::make(std::move(all), blocks_, views,
                             previous != nullptr ? &previous->schema : nullptr);
  if (!schema) return schema.error();
  layout_.schema = *std::move(schema);
  for (const Schema::Block& block : layout_.schema.blocks()) {
    const Resource& resource = layout_.schema.resource_of(block);
    if (!target_.is_hosts(resource.slot)) continue;
    return fail(ErrorCode::invalid_argument, to_string(resource),
                " is declared to ferry, but FamilyOptions keeps it for the host",
                resource.slot == push_slot ? "" : "; a set is wholly ferry's or wholly the host's");
  }
  // A set must have a dirty bit before anything is placed in it.
  for (std::uint32_t id = 0; id < layout_.schema.resources().size(); ++id) {
    const Resource& resource = layout_.schema.resources()[id];
    if (resource.slot == push_slot || resource.slot.set < max_groups ||
        (resource.used_in == 0 && !layout_.schema.block_of(id)))
      continue;
    return fail(ErrorCode::limit_exceeded, to_string(resource), ": the device has only ",
                std::min(target_.limits.max_sets, max_groups), " descriptor sets");
  }
  return {};
}

Result<void> SpirvLayout::choose_routes(std::span<const SpirvSource> programs,
                                        std::span<BatchObstacles> obstacles) {
  layout_.has_instance_readers =
      layout_.is_open || std::ranges::any_of(programs, [](const SpirvSource& program) {
        return program.drawn_by == DrawnBy::ferry && reads_instances(program.stages);
      });
  std::vector<RouteRequest> requests;
  for (const Schema::Block& block : layout_.schema.blocks())
    requests.push_back(request_for(block, programs));
  Interface ours = layout_.schema.all();
  std::erase_if(ours.resources, [&](const Resource& each) { return target_.is_hosts(each.slot); });
  const bool draws_tasks =
      (ours.stages & mesh_stages) != 0 && !first_draw_obstacle() &&
      (layout_.is_open || std::ranges::any_of(programs, [](const SpirvSource& program) {
         return program.drawn_by == DrawnBy::ferry && program.first_stage() != FirstStage::vertex;
       }));
  Limits limits = target_.limits;
  // A block that the planner is free to push must leave room for the first draw's index.
  if (draws_tasks && block_that_must_push() == nullptr)
    limits.max_push_bytes -= std::min(limits.max_push_bytes, 32U);
  auto chosen = FamilyRoutes(layout_, limits, ours, target_.rules, std::move(requests))
                    .plan(obstacles, [&](bool may_fall_back) {
                      choose_array(programs, obstacles, may_fall_back);
                    });
  if (!chosen) return chosen;
  if (draws_tasks && !batched(false).empty()) place_first_draw();
  place_batch_buffers();
  std::vector<bool> is_kept;
  for (const Resource& resource : layout_.schema.resources())
    is_kept.push_back(target_.is_hosts(resource.slot));
  layout_.place_resources(target_.limits, is_kept);
  return {};
}

const Resource* SpirvLayout::block_that_must_push() const {
  for (const Schema::Block& block : layout_.schema.blocks()) {
    const Resource& resource = layout_.schema.resource_of(block);
    if (resource.slot == push_slot ||
        layout_.schema.request(block, target_.rules).route == Route::push)
      return &resource;
  }
  return nullptr;
}

std::optional<std::string> SpirvLayout::first_draw_obstacle() const {
  if (target_.host_pushes)
    return "merged mesh draws need a push constant, and the host keeps the push constants";
  const Resource* const pushed = block_that_must_push();
  if (pushed == nullptr ||
      std::uint64_t{first_draw_offset_after(*pushed->block)} + 4 <= target_.limits.max_push_bytes)
    return std::nullopt;
  return text("merged mesh draws need a push constant, and ", to_string(*pushed),
              " leaves no room in the device's ", target_.limits.max_push_bytes, " bytes");
}

std::optional<std::string> SpirvLayout::mesh_obstacle(const SpirvSource& program, Slot slot) const {
  if (program.first_stage() == FirstStage::vertex || !program.reads(slot)) return std::nullopt;
  if ((program.declared.stages & mesh_stages & ~layout_.schema.all().stages) != 0)
    return "its task or mesh stage is not among the layout's LayoutInfo::stages";
  return first_draw_obstacle();
}

void SpirvLayout::place_first_draw() {
  layout_.first_draw_offset = 0;
  for (std::size_t id = 0; id < layout_.routes.size(); ++id) {
    if (layout_.fallbacks[id].value_or(layout_.routes[id]).route == Route::push)
      layout_.first_draw_offset =
          first_draw_offset_after(*layout_.schema.resource_of(layout_.schema.blocks()[id]).block);
  }
}

RouteRequest SpirvLayout::request_for(const Schema::Block& block,
                                      std::span<const SpirvSource> programs) const {
  const Resource& resource = layout_.schema.resource_of(block);
  RouteRequest request = layout_.schema.request(block, target_.rules);
  if (target_.host_pushes) {
    request.push_obstacle = "the host keeps the push constants";
  } else if (layout_.is_open && resource.slot != push_slot && request.route != Route::push) {
    request.push_obstacle = "a program that comes later may not allow it";
  }
  for (const SpirvSource& program : programs) {
    if (program.declared.find(request.slot) == nullptr) continue;
    request.is_drawn_by_host |= program.drawn_by == DrawnBy::host;
    if (!request.push_obstacle) request.push_obstacle = push_obstacle(program.stages, request.slot);
  }
  if (!request.batch_obstacle && target_.is_hosts(lay_out_beside_host({&resource.slot, 1}).slot))
    request.batch_obstacle = "the host's sets leave no place for the records";
  return request;
}

std::optional<std::string> SpirvLayout::block_obstacle(const SpirvSource& program,
                                                       Slot slot) const {
  const Resource* block = program.declared.find(slot);
  if (block == nullptr) return std::nullopt;
  if (program.drawn_by == DrawnBy::host && program.reads(slot))
    return "the host draws a program that reads it, and so owns the instances";
  if (auto reason = mesh_obstacle(program, slot)) return reason;
  if (block->kind == ResourceKind::uniform_block && block->used_in != 0) {
    if (!target_.has_8_bit_storage && any_part(*block->block, has_width<8>))
      return "it has 8-bit members, and storageBuffer8BitAccess is not enabled";
    if (!target_.has_16_bit_storage && any_part(*block->block, has_width<16>))
      return "it has 16-bit members, and storageBuffer16BitAccess is not enabled";
  }
  if (block->used_in != 0 && reads_instances(program.stages) &&
      vertex_storage_buffers() >= target_.limits.storage.max_per_stage)
    return "the vertex stage reads its instance, and has no storage buffer to spare for that";
  const auto differentiates = [&](const Shader& shader) { return feeds_derivative(shader, slot); };
  if (target_.helpers_skip_storage_reads && std::ranges::any_of(program.stages, differentiates)) {
    return "the fragment stage may take a derivative or a mip level from it, which this driver "
           "gets wrong for storage buffers";
  }
  return batch_obstacle(program.stages, slot, target_.limits.varying_locations,
                        !target_.bindless_obstacle);
}

BatchObstacles SpirvLayout::obstacles_of(const SpirvSource& program) const {
  BatchObstacles obstacles;
  for (std::size_t id = 0; id < layout_.schema.blocks().size(); ++id) {
    const Slot slot = layout_.schema.resource_of(layout_.schema.blocks()[id]).slot;
    const bool is_asked = layout_.routes.empty() || layout_.routes[id].route == Route::batch;
    obstacles.reads.push_back(program.reads(slot));
    obstacles.blocks.push_back(is_asked ? block_obstacle(program, slot) : std::nullopt);
  }
  if (array_) obstacles.textures = texture_obstacle(program, array_->textures);
  return obstacles;
}

Result<SpirvProgram> SpirvLayout::admit(SpirvSource program) const {
  if (auto known = check_lengths_are_known(program.declared, target_); !known) return known.error();
  std::vector<std::uint32_t> other_views;
  for (const Resource& read : program.declared.resources) {
    if (read.used_in == 0 || target_.is_hosts(read.slot)) continue;
    if (auto belongs = check_belongs(layout_, read); !belongs) return belongs.error();
    const std::uint32_t own = layout_.schema.resource_id(read.slot);
    if (read.block && !layout_.schema.block_of(own) &&
        !is_same_view(layout_.schema.resources()[own], read))
      other_views.push_back(own);
  }
  if (auto moved = program.follow(layout_.schema); !moved) return moved.error();
  auto built = build(program, obstacles_of(program));
  if (built) built->use.other_views = std::move(other_views);
  return built;
}

Result<SpirvProgram> SpirvLayout::build(const SpirvSource& program,
                                        const BatchObstacles& obstacles) const {
  for (const Resource& resource : layout_.schema.resources()) {
    const std::uint32_t needed = program.fixed_length(resource.slot);
    if (resource.count == 0 || needed <= resource.count || target_.is_hosts(resource.slot))
      continue;
    return fail(ErrorCode::type_mismatch, "a shader reads ", needed, " of ", to_string(resource),
                ", which was given the length ", resource.count);
  }
  auto own = ProgramRoutes::make(layout_, obstacles);
  if (!own) return own.error();
  const auto reads = [&](Slot slot) { return program.reads(slot); };
  if (array_ && own->merging != Merging::all && !layout_.binds_array_textures &&
      std::ranges::any_of(array_->textures, reads)) {
    return fail(ErrorCode::route_unavailable,
                "the textures are only in the material table's array, which this program can't "
                "read: ",
                find_merging(layout_, obstacles).second);
  }
  ProgramUse use = use_of(program, own->merging);
  Rewrite moves = moves_of(layout_, program, *own, use);
  moves.varying_locations = target_.limits.varying_locations;
  moves.marks_nonuniform = !target_.bindless_obstacle;
  // A bindless array aliases its binding too, so a driver that is trusted with one takes these.
  moves.loads_vectors = !target_.bindless_obstacle;
  auto modules = rewrite(program.stages, moves);
  if (!modules) return modules.error();
  SpirvProgram built{{}, std::move(own->routes), std::move(use)};
  for (std::size_t i = 0; i < program.stages.size(); ++i) {
    const Shader& shader = program.stages[i];
    built.stages.push_back({shader.stage(),
                            shader.entry_point(),
                            std::move((*modules)[i]),
                            {shader.specializations().begin(), shader.specializations().end()},
                            reads_attributes(shader)});
  }
  return built;
}

ProgramUse SpirvLayout::use_of(const SpirvSource& program, Merging merging) const {
  ProgramUse use{.drawn_by = program.drawn_by,
                 .computes = program.declared.stages == mask_of(Stage::compute),
                 .traces = (program.declared.stages & ray_tracing_stages) != 0,
                 .merging = merging,
                 .reads_instances = layout_.record && merging != Merging::none &&
                                    program.drawn_by == DrawnBy::ferry &&
                                    reads_instances(program.stages),
                 .first_stage = program.first_stage()};
  for (const Resource& resource : layout_.schema.resources()) {
    const bool is_read = program.reads(resource.slot) && !target_.is_hosts(resource.slot);
    if (is_read) {
      const std::uint32_t own = program.declared.find(resource.slot)->count;
      const std::uint32_t length = own != 0 ? own : program.fixed_length(resource.slot);
      if (length < resource.count)
        use.short_arrays[static_cast<std::uint32_t>(use.reads.size())] = length;
    }
    use.reads.push_back(is_read);
    use.writes.push_back(is_read && program.declared.find(resource.slot)->writable_in != 0);
  }
  return use;
}

std::uint64_t SpirvLayout::vertex_storage_buffers() const {
  std::uint64_t buffers = 0;
  for (const Resource& resource : layout_.schema.resources()) {
    if (resource.kind == ResourceKind::storage_block &&
        (resource.declared_in & (mask_of(Stage::vertex) | mesh_stages)) != 0)
      buffers += resource.count;
  }
  return buffers;
}

/// A record without a uniform block needs a slot, which it must not find in a set of the host's.
RecordLayout SpirvLayout::lay_out_beside_host(std::span<const Slot> blocks) const {
  Interface all = layout_.schema.all();
  for (const std::uint32_t set : target_.host_sets) {
    if (all.find({set, 0}) != nullptr) continue;
    all.resources.insert(std::ranges::upper_bound(all.resources, Slot{set, 0}, {}, &Resource::slot),
                         {.slot = {set, 0}});
  }
  return lay_out_record(all, blocks);
}

std::vector<Slot> SpirvLayout::batched(bool in_table) const {
  std::vector<Slot> slots;
  for (std::size_t id = 0; id < layout_.routes.size(); ++id) {
    if (layout_.routes[id].route == Route::batch && layout_.is_in_table[id] == in_table)
      slots.push_back(layout_.routes[id].slot);
  }
  return slots;
}

}  // namespace ferry
