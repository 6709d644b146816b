#include "vulkan/family.hpp"

#include <ferry/shader/rewrite.hpp>

#include <algorithm>

#include "message.hpp"
#include "vulkan/descriptor_limits.hpp"

namespace ferry::vk {
namespace {

struct ReadProgram {
  DrawnBy drawn_by;
  std::vector<Shader> stages = {};
  Interface declared = {};

  [[nodiscard]] bool reads(Slot slot) const {
    const Resource* resource = declared.find(slot);
    return resource != nullptr && resource->used_in != 0;
  }
};

Result<ReadProgram> read_program(const ProgramCode& code) {
  ReadProgram program{code.drawn_by};
  for (std::size_t i = 0; i < code.stages.size(); ++i) {
    auto shader = Shader::read(code.stages[i]);
    if (!shader) return within(shader.error(), "shader ", i);
    const StageMask stage = mask_of(shader->stage());
    if (stage_flags(stage) == 0) {
      return fail(ErrorCode::unsupported, "shader ", i, " is a ", to_string(shader->stage()),
                  " shader, and ferry feeds only graphics pipelines");
    }
    if ((program.declared.stages & stage) != 0) {
      return fail(ErrorCode::invalid_argument, "there are two ", to_string(shader->stage()),
                  " shaders");
    }
    auto merged = merge(program.declared, shader->resources());
    if (!merged) return merged.error();
    program.declared = *std::move(merged);
    program.stages.push_back(*std::move(shader));
  }
  const StageMask first_stages =
      mask_of(Stage::vertex) | (code.drawn_by == DrawnBy::host ? mask_of(Stage::mesh) : 0);
  if ((program.declared.stages & first_stages) == 0) {
    return fail(ErrorCode::invalid_argument,
                "there is no vertex shader (a mesh shader needs DrawnBy::host)");
  }
  return program;
}

std::optional<std::string> batch_obstacle(const ReadProgram& program, Slot slot,
                                          const Device& device) {
  if (program.drawn_by == DrawnBy::host && program.reads(slot)) {
    return "the host draws a program that reads it, and so owns the instances";
  }
  const auto differentiates = [&](const Shader& shader) { return feeds_derivative(shader, slot); };
  if (device.faults.helpers_skip_storage_reads &&
      std::ranges::any_of(program.stages, differentiates)) {
    return "the fragment stage may take a derivative or a mip level from it, which this driver "
           "gets wrong for storage buffers";
  }
  return ferry::batch_obstacle(program.stages, slot, device.limits.varying_locations);
}

/// A route serves a block only if it does in every program that declares the block.
RouteRequest request_route(Slot slot, const BlockDeclaration& declaration,
                           std::span<const ReadProgram> programs, const Device& device) {
  RouteRequest request{slot, declaration.frequency, declaration.route};
  for (const ReadProgram& program : programs) {
    if (program.declared.find(slot) == nullptr) continue;
    if (!request.push_obstacle) request.push_obstacle = push_obstacle(program.stages, slot);
    if (!request.batch_obstacle) request.batch_obstacle = batch_obstacle(program, slot, device);
  }
  return request;
}

Result<Rewrite> choose_routes(Family& family, std::span<const BlockDeclaration> declarations,
                              std::span<const ReadProgram> programs, const Device& device) {
  const Limits& limits = device.limits;
  const Schema& schema = family.schema;
  std::vector<RouteRequest> requests;
  for (std::size_t i = 0; i < declarations.size(); ++i) {
    const Slot slot = schema.resource_of(schema.blocks()[i]).slot;
    requests.push_back(request_route(slot, declarations[i], programs, device));
  }
  const auto choices = plan_routes(limits, schema.all(), requests);
  if (!choices) return choices.error();

  Rewrite moves{.varying_locations = limits.varying_locations};
  std::vector<Slot> batched;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const auto& [route, reason] = (*choices)[i];
    const Slot slot = requests[i].slot;
    family.routes.push_back({schema.blocks()[i].name, slot, route, reason});
    if (route == Route::batch) batched.push_back(slot);
    if (route == Route::push && slot != push_slot) moves.push = slot;
  }
  if (!batched.empty()) moves.record = lay_out_record(schema.all(), batched);
  return moves;
}

void locate_resources(Family& family, const Limits& limits) {
  const Schema& schema = family.schema;
  for (std::size_t i = 0; i < family.routes.size(); ++i) {
    const Resource& resource = schema.resource_of(schema.blocks()[i]);
    Family::Delivery delivery{family.routes[i].route};
    if (delivery.route == Route::batch) {
      delivery.record_offset =
          std::ranges::find(family.record->fields, resource.slot, &RecordLayout::Field::block)
              ->offset;
    } else if (delivery.route != Route::push) {
      const bool storage = resource.kind == ResourceKind::storage_block;
      const BufferLimits& buffers = storage ? limits.storage : limits.uniform;
      delivery.location = *family.layout->locate(resource.slot);
      delivery.alignment = std::max(buffers.alignment, 16U);
      delivery.max_range = buffers.max_range;
    }
    family.deliveries.push_back(delivery);
  }
  for (std::uint32_t i = 0; i < schema.resources().size(); ++i) {
    family.host_locations.push_back(
        schema.block_of(i) ? std::nullopt : family.layout->locate(schema.resources()[i].slot));
  }
  if (family.record) {
    family.record_location = family.layout->locate(family.record->slot).value_or(Location{});
  }
}

Result<Family::Member> make_member(const Family& family, const ReadProgram& program,
                                   Rewrite moves) {
  if (moves.record) {
    std::erase_if(moves.record->fields, [&](const RecordLayout::Field& field) {
      return program.declared.find(field.block) == nullptr;
    });
    if (moves.record->fields.empty()) moves.record.reset();
  }
  Family::Member member{program.drawn_by};
  auto modules = rewrite(program.stages, moves);
  if (!modules) return modules.error();
  for (std::size_t i = 0; i < program.stages.size(); ++i) {
    const Shader& shader = program.stages[i];
    member.stages.push_back({shader.stage(), shader.entry_point(), std::move((*modules)[i])});
  }

  for (std::uint32_t i = 0; i < family.schema.resources().size(); ++i) {
    const Slot slot = family.schema.resources()[i].slot;
    if (!program.reads(slot)) continue;
    const auto block = family.schema.block_of(i);
    (block ? member.blocks : member.host_resources).push_back(block.value_or(i));
    const Route route = block ? family.routes[*block].route : Route::uniform;
    if (route == Route::push) continue;
    if (route == Route::batch) member.reads_record = true;
    const std::uint32_t set = route == Route::batch ? family.record_location.set : slot.set;
    if (std::ranges::count(member.sets, set) == 0) member.sets.push_back(set);
  }
  return member;
}

}  // namespace

Result<std::shared_ptr<const Family>> Family::create(std::shared_ptr<const Device> device,
                                                     std::span<const ProgramCode> programs,
                                                     std::span<const BlockDeclaration> blocks) {
  if (programs.empty()) return fail(ErrorCode::invalid_argument, "a family needs a program");
  const auto in_program = [&](const Error& error, std::size_t index) {
    return programs.size() == 1 ? error : within(error, "program ", index);
  };

  std::vector<ReadProgram> read;
  Interface all;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    auto program = read_program(programs[i]);
    if (!program) return in_program(program.error(), i);
    auto merged = merge(all, program->declared);
    if (!merged) return in_program(merged.error(), i);
    all = *std::move(merged);
    read.push_back(*std::move(program));
  }

  auto family = std::make_shared<Family>();
  auto schema = Schema::make(std::move(all), blocks);
  if (!schema) return schema.error();
  family->schema = *std::move(schema);

  const Limits limits = device->limits;
  const auto moves = choose_routes(*family, blocks, read, *device);
  if (!moves) return moves.error();
  family->record = moves->record;

  auto layout =
      PipelineLayout::create(std::move(device), family->schema, family->routes, family->record);
  if (!layout) return layout.error();
  family->layout = *std::move(layout);
  locate_resources(*family, limits);

  for (std::size_t i = 0; i < read.size(); ++i) {
    auto member = make_member(*family, read[i], *moves);
    if (!member) return in_program(member.error(), i);
    family->members.push_back(*std::move(member));
  }
  return std::shared_ptr<const Family>(std::move(family));
}

}  // namespace ferry::vk
