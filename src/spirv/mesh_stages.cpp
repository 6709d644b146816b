#include "spirv/mesh_stages.hpp"

#include <algorithm>

#include "align.hpp"
#include "message.hpp"
#include "spirv/constants.hpp"
#include "spirv/dependence.hpp"
#include "spirv/locations.hpp"
#include "spirv/opcodes.hpp"

namespace ferry::spirv {
namespace {

using Class = spv::StorageClass;
constexpr Class payload_class = Class::TaskPayloadWorkgroupEXT;

/// The least that VK_EXT_mesh_shader allows a device to have, in bytes.
constexpr std::uint64_t least_payload = 16384;
constexpr std::uint64_t least_task_payload_and_shared = 32768;
constexpr std::uint64_t least_mesh_payload_and_shared = 28672;
constexpr std::uint64_t least_output = 32768;
constexpr std::uint64_t least_payload_and_output = 48128;
/// What the index may add to a payload, with the padding after it.
constexpr std::uint64_t payload_growth = 32;

const Shader* stage_in(std::span<const Shader> stages, Stage stage) {
  const auto found = std::ranges::find(stages, stage, &Shader::stage);
  return found != stages.end() ? &*found : nullptr;
}

const Variable* used_payload(const Shader& shader) {
  for (const Variable& variable : shader.parsed_entry().variables)
    if (variable.storage == payload_class && variable.used) return &variable;
  return nullptr;
}

const Variable* used_block(const Shader& shader, std::optional<Slot> slot) {
  for (const Variable& variable : shader.parsed_entry().variables)
    if (slot && variable.slot == slot && variable.used) return &variable;
  return nullptr;
}

/// Null if the entry point lacks it.
const Instruction* execution_mode(const Shader& shader, spv::ExecutionMode mode) {
  for (const Instruction& global : shader.parsed().globals()) {
    if ((global.op == Op::OpExecutionMode || global.op == Op::OpExecutionModeId) &&
        global[0] == shader.parsed_entry().functions.front() && global[1] == word(mode))
      return &global;
  }
  return nullptr;
}

const Instruction* any_32_bit_integer(const Module& module) {
  for (const Instruction& global : module.globals())
    if (global.op == Op::OpTypeInt && global[0] == 32) return &global;
  return nullptr;
}

/// The integer constants that no pipeline can give another value.
Constants settled_constants(const Shader& shader) {
  std::vector<ShaderCode::Constant> given;
  for (const Specialization& each : shader.specializations())
    given.push_back({each.id, each.value});
  auto constants = evaluate_constants(shader.parsed(), given);
  if (!constants) return {};
  std::erase_if(*constants, [](const auto& each) { return !each.second.assumed.empty(); });
  return *std::move(constants);
}

/// At most how many bytes the stage's variables of one storage class take. An array whose length
/// awaits a specialization constant counts as too large for any limit.
std::uint64_t most_bytes(const Shader& shader, Class storage) {
  struct Extent {
    std::uint64_t size = UINT32_MAX;
    std::uint64_t alignment = 1;
  };
  const Module& module = shader.parsed();
  const Constants constants = settled_constants(shader);
  std::unordered_map<Id, Extent> types;
  const auto append = [&](Extent& whole, Id type) {
    const Extent part = types[type];
    whole = {align_up(whole.size, part.alignment) + part.size,
             std::max(whole.alignment, part.alignment)};
  };
  for (const Instruction& type : module.globals()) {
    Extent own;
    if (type.op == Op::OpTypeBool || type.op == Op::OpTypeInt || type.op == Op::OpTypeFloat) {
      own.size = own.alignment = type.op == Op::OpTypeBool ? 4 : std::clamp(type[0] / 8, 1U, 8U);
    } else if (type.op == Op::OpTypeVector) {
      own.size = own.alignment = types[type[0]].alignment * (type[1] == 2 ? 2 : 4);
    } else if (type.op == Op::OpTypePointer) {
      own = {8, 8};
    } else if (type.op == Op::OpTypeMatrix) {
      own = {types[type[0]].size * type[1], types[type[0]].alignment};
    } else if (type.op == Op::OpTypeArray && constants.contains(type[1])) {
      const std::uint64_t length = std::min<std::uint64_t>(constants.at(type[1]).value, UINT32_MAX);
      own = {types[type[0]].size * length, types[type[0]].alignment};
    } else if (type.op == Op::OpTypeStruct) {
      own.size = 0;
      for (const Id member : type.operands) append(own, member);
      own.size = align_up(own.size, own.alignment);
    } else {
      continue;
    }
    types[type.result] = {std::min<std::uint64_t>(own.size, UINT32_MAX),
                          std::min<std::uint64_t>(own.alignment, 32)};
  }
  Extent all{0};
  for (const Variable& variable : shader.parsed_entry().variables)
    if (variable.storage == storage && variable.used) append(all, variable.type);
  return all.size;
}

/// Whether its first operand is a pointer that an access chain can stand in for.
bool starts_with_pointer(const Instruction& use) {
  return use.is_access_chain() || use.op == Op::OpLoad || use.op == Op::OpStore ||
         among(use.op, Op::OpAtomicLoad, Op::OpAtomicXor);
}

std::optional<std::string> payload_obstacle(const Shader& shader) {
  const Module& module = shader.parsed();
  const Variable* const payload = used_payload(shader);
  for (const Variable& variable : shader.parsed_entry().variables) {
    if (variable.storage != payload_class) continue;
    if (variable.used &&
        (&variable != payload || module.definition(variable.id).op != Op::OpVariable ||
         module.decoration(variable.type, spv::Decoration::Block)))
      return "declares its payload in a way that ferry does not rewrite";
    if (auto reason = removal_obstacle(shader, std::nullopt, variable.id)) return reason;
  }
  for (const Instruction* use : code_of(module, shader.parsed_entry())) {
    if (payload == nullptr || use->op == Op::OpEmitMeshTasksEXT) continue;
    const bool is_first = starts_with_pointer(*use) && (*use)[0] == payload->id;
    if (std::ranges::count(use->possible_ids(), payload->id) > (is_first ? 1 : 0))
      return text("uses its payload in ", describe(module, *use));
  }
  const std::uint64_t bytes = most_bytes(shader, payload_class) + payload_growth;
  const std::uint64_t with_shared =
      shader.stage() == Stage::task ? least_task_payload_and_shared : least_mesh_payload_and_shared;
  if (bytes > least_payload)
    return text(
        "may have no room for the record's index in the ", least_payload, " bytes of its payload",
        bytes > UINT32_MAX ? "; give the constants that size it with ShaderCode::specialized()"
                           : "");
  if (bytes + most_bytes(shader, Class::Workgroup) > with_shared)
    return text("may have no room for the record's index in the ", with_shared,
                " bytes of its payload and shared memory");
  return std::nullopt;
}

/// Why the outputs and the payload of a mesh stage can't grow as they must.
std::optional<std::string> output_obstacle(const Shader& mesh, bool sends_index) {
  const Instruction* const vertices = execution_mode(mesh, spv::ExecutionMode::OutputVertices);
  if (vertices == nullptr || (*vertices)[2] == 0) return "does not say how many vertices it has";
  // An output that depends on the view counts once for each. Known devices allow up to four.
  const std::uint64_t views = mesh.parsed().has_capability(spv::Capability::MultiView) ? 4 : 1;
  const std::uint64_t bytes = views * mesh_output_bytes(mesh, sends_index ? (*vertices)[2] : 0);
  if (bytes > least_output ||
      bytes + most_bytes(mesh, payload_class) + payload_growth > least_payload_and_output)
    return text("may have no room for the record's index beside its ", mesh_output_bytes(mesh, 0),
                " bytes of outputs");
  return std::nullopt;
}

/// Whether all invocations of a workgroup are sure to reach `call`, an OpSetMeshOutputsEXT, with
/// one count of vertices. It follows the entry point up to there, and gives up at a loop or a call.
bool has_uniform_count(const Shader& shader, const Instruction& call) {
  const Module& module = shader.parsed();
  if (writes_shared_memory(shader)) return false;
  std::unordered_set<Id> varying;
  for (const Variable& variable : shader.parsed_entry().variables) {
    const auto built_in = module.decoration(variable.id, spv::Decoration::BuiltIn);
    const bool is_common = built_in == word(spv::BuiltIn::WorkgroupId) ||
                           built_in == word(spv::BuiltIn::NumWorkgroups) ||
                           built_in == word(spv::BuiltIn::DrawIndex);
    if (variable.storage == Class::Workgroup || (variable.storage == Class::Input && !is_common))
      varying.insert(variable.id);
  }
  std::unordered_map<Id, Id> variable_of;
  const auto root = [&](Id id) { return variable_of.contains(id) ? variable_of[id] : id; };
  const auto varies = [&](Id id) { return varying.contains(id) || varying.contains(root(id)); };
  std::unordered_set<Id> earlier_blocks;
  bool is_uniform = false;
  for (const Instruction& each : module.function(shader.parsed_entry().functions.front())) {
    if (among(each.op, Op::OpBranch, Op::OpSwitch) &&
        std::ranges::any_of(each.operands, [&](Id id) { return earlier_blocks.contains(id); }))
      return false;
    if (&each == &call && varies(call[0])) return false;
    is_uniform |= &each == &call;
    if (is_uniform || module.is_non_semantic(each)) continue;
    if (each.op == Op::OpLabel) earlier_blocks.insert(each.result);
    const std::vector<Id> ids = each.possible_ids();
    const bool is_varying = std::ranges::any_of(ids, varies) || is_subgroup_operation(module, each);
    const bool takes_pointer =
        std::ranges::any_of(ids, [&](Id id) { return module.storage_of(id).has_value(); });
    if (each.op == Op::OpFunctionCall ||
        (takes_pointer && !starts_with_pointer(each) && each.op != Op::OpArrayLength) ||
        (is_varying && (each.op == Op::OpBranchConditional || each.op == Op::OpSwitch)))
      return false;
    if (each.is_access_chain()) variable_of[each.result] = root(each[0]);
    if (is_varying) varying.insert(each.op == Op::OpStore ? root(each[0]) : each.result);
    varying.erase(0);
  }
  return is_uniform;
}

class MeshStageEditor {
 public:
  MeshStageEditor(const Shader& shader, DrawIndex& index, StageEditor& editor)
      : shader_(shader),
        module_(shader.parsed()),
        index_(index),
        editor_(editor),
        start_(index.first_statement()),
        int_(editor.int_type()) {}

  void take_from_draw_index(const MeshIndexPath& path) {
    const Id base = load_base(path);
    const Id draw = load_built_in(spv::BuiltIn::DrawIndex, "ferry_draw");
    index_.take(compute(Op::OpIAdd, {base, draw}));
  }

  void take_from_payload() {
    const Id payload = wrap_payload(true);
    index_.take_sent(
        editor_.compute_before(start_, Op::OpLoad, index_.sent_type(),
                               {editor_.compute_before(start_, Op::OpAccessChain, header_pointer(),
                                                       {payload, editor_.int_constant(0)})}));
  }

  /// The two stages' payloads must match, so the shader's own is sent only if `is_read`.
  void send_in_payload(bool is_read) {
    const Id payload = wrap_payload(is_read);
    for (const Instruction* emit : code_of(module_, shader_.parsed_entry())) {
      if (emit->op == Op::OpEmitMeshTasksEXT)
        editor_.replace(
            *emit, {.op = emit->op, .operands = {(*emit)[0], (*emit)[1], (*emit)[2], payload}});
    }
    FunctionBuilder send(editor_, editor_.void_type(), {int_, index_.sent_type()}, "ferry_send");
    const Id writing = editor_.new_id();
    const Id done = editor_.new_id();
    const Id is_first = send.compute(Op::OpIEqual, editor_.bool_type(),
                                     {send.parameter(0), editor_.int_constant(0)});
    send.add(Op::OpSelectionMerge, {done, 0});
    send.add(Op::OpBranchConditional, {is_first, writing, done});
    send.begin_block(writing);
    const Id header =
        send.compute(Op::OpAccessChain, header_pointer(), {payload, editor_.int_constant(0)});
    send.add(Op::OpStore, {header, send.parameter(1)});
    send.add(Op::OpBranch, {done});
    send.begin_block(done);
    send.add(Op::OpReturn);
    const Id function = send.finish();
    const Id invocation = load_built_in(spv::BuiltIn::LocalInvocationIndex, "ferry_invocation");
    editor_.compute_before(start_, Op::OpFunctionCall, editor_.void_type(),
                           {function, invocation, index_.sent(start_)});
  }

  // No output may be written before OpSetMeshOutputsEXT, nor past the count that this takes from
  // the first invocation. Where the others may not know that count, the first writes every vertex.
  void send_to_vertices(std::uint32_t location) {
    const Id function = add_vertex_loop(location);
    const Id invocation = editor_.global(Class::Private, int_, "ferry_invocation_copy");
    const Id own = load_built_in(spv::BuiltIn::LocalInvocationIndex, "ferry_invocation");
    editor_.insert_before(start_, {.op = Op::OpStore, .operands = {invocation, own}});
    for (const Instruction* call : code_of(module_, shader_.parsed_entry())) {
      if (call->op != Op::OpSetMeshOutputsEXT) continue;
      const Instruction& next = call[1];
      const auto after = [&](Op op, Id type, Words operands) {
        return editor_.compute_before(next, op, type, std::move(operands));
      };
      Id count = (*call)[0];
      if (module_.definition(count).type != int_) count = after(Op::OpBitcast, int_, {count});
      Id first = after(Op::OpLoad, int_, {invocation});
      Id step = has_uniform_count(shader_, *call) ? workgroup_size(next) : 0;
      if (step == 0) {
        const Id is_first =
            after(Op::OpIEqual, editor_.bool_type(), {first, editor_.int_constant(0)});
        first = after(Op::OpSelect, int_, {is_first, first, count});
        step = editor_.int_constant(1);
      }
      after(Op::OpFunctionCall, editor_.void_type(),
            {function, first, count, step, index_.sent(next)});
    }
  }

 private:
  Id compute(Op op, Words operands) {
    return editor_.compute_before(start_, op, int_, std::move(operands));
  }

  Id load_integer(Id pointer, Id type) {
    const Id value = editor_.compute_before(start_, Op::OpLoad, type, {pointer});
    return type == int_ ? value : compute(Op::OpBitcast, {value});
  }

  // An entry point may list a built-in only once, so one that is listed is put to use.
  Id load_built_in(spv::BuiltIn built_in, std::string_view name) {
    for (const Id listed : shader_.parsed_entry().listed) {
      if (module_.decoration(listed, spv::Decoration::BuiltIn) == word(built_in))
        return load_integer(listed, module_.pointee_of(listed));
    }
    const Id variable = editor_.global(Class::Input, editor_.uint_type(), name);
    editor_.decorate(variable, spv::Decoration::BuiltIn, {word(built_in)});
    return load_integer(variable, editor_.uint_type());
  }

  // An entry point may use only one push block, so one that it has is lengthened.
  Id load_base(const MeshIndexPath& path) {
    Id variable = 0;
    Id type = int_;
    Target member{0, 0};
    if (const Variable* block = used_block(shader_, path.pushed)) {
      const Instruction& structure = module_.definition(block->type);
      const Instruction& integer = *any_32_bit_integer(module_);
      if (&integer > &structure) {
        editor_.remove(integer);
        editor_.insert_before(structure, integer);
      }
      Instruction longer = structure;
      longer.operands.push_back(type = integer.result);
      editor_.replace(structure, std::move(longer));
      variable = block->id;
      member = {block->type, static_cast<std::uint32_t>(structure.operands.size())};
    } else {
      editor_.remove_variables(push_slot);
      member.id = editor_.declare(Op::OpTypeStruct, 0, {int_});
      editor_.decorate(member.id, spv::Decoration::Block);
      variable = editor_.global(Class::PushConstant, member.id, "ferry_call");
    }
    editor_.decorate(member, spv::Decoration::Offset, {path.base_offset});
    editor_.name_member(member.id, member.member, "ferry_first_draw");
    return load_integer(editor_.compute_before(start_, Op::OpAccessChain,
                                               editor_.pointer_type(Class::PushConstant, type),
                                               {variable, editor_.int_constant(member.member)}),
                        type);
  }

  /// It is always a new type, since the module's own may have become pointers to shared memory.
  Id header_pointer() {
    return editor_.declare(Op::OpTypePointer, 0, {word(payload_class), index_.sent_type()});
  }

  /// Returns a new payload that starts with the index. The shader's own follows that if
  /// `keeps_own`, and else becomes shared memory.
  Id wrap_payload(bool keeps_own) {
    const Variable* const own = used_payload(shader_);
    for (const Variable& variable : shader_.parsed_entry().variables) {
      if (variable.storage == payload_class && (keeps_own || &variable != own))
        editor_.remove(module_.definition(variable.id));
    }
    Words members{index_.sent_type()};
    if (own != nullptr && keeps_own) members.push_back(own->type);
    const Id wrapper = editor_.declare(Op::OpTypeStruct, 0, members);
    editor_.name_member(wrapper, 0, "ferry_record");
    const Id payload = editor_.global(payload_class, wrapper, "ferry_payload");
    if (own == nullptr) return payload;
    if (!keeps_own) {
      move_to_shared_memory(*own);
      return payload;
    }
    editor_.name_member(wrapper, 1, module_.name(own->id));
    for (const Instruction* use : code_of(module_, shader_.parsed_entry())) {
      if (!starts_with_pointer(*use) || (*use)[0] != own->id) continue;
      Instruction changed = *use;
      changed.operands[0] =
          editor_.compute_before(*use, Op::OpAccessChain, module_.definition(own->id).type,
                                 {payload, editor_.int_constant(1)});
      editor_.replace(*use, std::move(changed));
    }
    return payload;
  }

  void move_to_shared_memory(const Variable& payload) {
    for (const Instruction& global : module_.globals()) {
      if ((global.op != Op::OpTypePointer && global.op != Op::OpVariable) ||
          global[0] != word(payload_class) ||
          (global.result != payload.id && editor_.is_removed(global.result)))
        continue;
      Instruction changed = global;
      changed.operands[0] = word(Class::Workgroup);
      editor_.replace(global, std::move(changed));
    }
  }

  /// Computes how many invocations a workgroup has, before `at`. It is 0 if the module does not
  /// say.
  Id workgroup_size(const Instruction& at) {
    Words sides;
    for (const Instruction& global : module_.globals()) {
      if (global.result != 0 && module_.decoration(global.result, spv::Decoration::BuiltIn) ==
                                    word(spv::BuiltIn::WorkgroupSize)) {
        if (global.op != Op::OpConstantComposite && global.op != Op::OpSpecConstantComposite)
          return 0;
        sides = global.operands;
      }
    }
    const Instruction* const ids = execution_mode(shader_, spv::ExecutionMode::LocalSizeId);
    const Instruction* const literals = execution_mode(shader_, spv::ExecutionMode::LocalSize);
    if (sides.empty() && ids != nullptr) sides = {(*ids)[2], (*ids)[3], (*ids)[4]};
    if (sides.size() == 3) {
      const Id area = editor_.compute_before(at, Op::OpIMul, int_, {sides[0], sides[1]});
      return editor_.compute_before(at, Op::OpIMul, int_, {area, sides[2]});
    }
    if (literals == nullptr) return 0;
    return editor_.int_constant((*literals)[2] * (*literals)[3] * (*literals)[4]);
  }

  /// Adds a function of `first`, `count`, `step` and the index. It writes the index for the
  /// vertices from `first` up to `count`, which are `step` apart.
  Id add_vertex_loop(std::uint32_t location) {
    const Id type = index_.sent_type();
    const std::uint32_t vertices =
        (*execution_mode(shader_, spv::ExecutionMode::OutputVertices))[2];
    const Id array = editor_.declare(Op::OpTypeArray, 0, {type, editor_.int_constant(vertices)});
    const Id output = editor_.global(Class::Output, array, "ferry_record_out");
    editor_.decorate(output, spv::Decoration::Location, {location});
    editor_.decorate(output, spv::Decoration::Flat);

    FunctionBuilder loop(editor_, editor_.void_type(), {int_, int_, int_, type}, "ferry_send");
    const Id entry = loop.block();
    const Id header = editor_.new_id();
    const Id body = editor_.new_id();
    const Id done = editor_.new_id();
    const Id next = editor_.new_id();
    loop.add(Op::OpBranch, {header});
    loop.begin_block(header);
    const Id vertex = loop.compute(Op::OpPhi, int_, {loop.parameter(0), entry, next, body});
    const Id is_left =
        loop.compute(Op::OpULessThan, editor_.bool_type(), {vertex, loop.parameter(1)});
    loop.add(Op::OpLoopMerge, {done, body, 0});
    loop.add(Op::OpBranchConditional, {is_left, body, done});
    loop.begin_block(body);
    const Id element = loop.compute(Op::OpAccessChain, editor_.pointer_type(Class::Output, type),
                                    {output, vertex});
    loop.add(Op::OpStore, {element, loop.parameter(3)});
    loop.compute(Op::OpIAdd, int_, {vertex, loop.parameter(2)}, next);
    loop.add(Op::OpBranch, {header});
    loop.begin_block(done);
    loop.add(Op::OpReturn);
    return loop.finish();
  }

  const Shader& shader_;
  const Module& module_;
  DrawIndex& index_;
  StageEditor& editor_;
  const Instruction& start_;
  Id int_;
};

}  // namespace

std::optional<std::string> base_obstacle(const Shader& shader, Slot slot) {
  const Module& module = shader.parsed();
  const Variable* const block = used_block(shader, slot);
  if (block == nullptr) return removal_obstacle(shader, push_slot);
  const auto shares_type = [&](const Instruction& each) {
    if (each.op == Op::OpVariable)
      return each.result != block->id && module.pointee_of(each.result) == block->type;
    if (each.op == Op::OpCopyLogical && module.definition(each[0]).type == block->type) return true;
    if (among(each.op, Op::OpTypeArray, Op::OpTypeStruct))
      return std::ranges::count(each.operands, block->type) != 0;
    return each.type == block->type && each.op != Op::OpLoad;
  };
  if (module.definition(block->id).op != Op::OpVariable ||
      module.definition(block->type).op != Op::OpTypeStruct ||
      any_32_bit_integer(module) == nullptr ||
      std::ranges::any_of(module.instructions(), shares_type))
    return "uses the type of its push constants elsewhere too, so ferry can't add the first "
           "draw's index to them";
  return std::nullopt;
}

std::optional<std::string> mesh_index_obstacle(std::span<const Shader> stages, Slot slot,
                                               StageMask readers) {
  const Shader* const task = stage_in(stages, Stage::task);
  const Shader* const mesh = stage_in(stages, Stage::mesh);
  if (mesh == nullptr) return "there is no mesh stage";
  const auto about = [](const Shader& shader, const std::string& reason) {
    return text("the ", to_string(shader.stage()), " stage ", reason);
  };
  const Shader& first = task != nullptr ? *task : *mesh;
  if (slot != push_slot)
    if (const auto reason = base_obstacle(first, push_slot)) return about(first, *reason);
  // Both stages are edited, whichever of them reads the block.
  for (const Shader* shader : {&first, mesh})
    if (const auto reason = removal_obstacle(*shader, std::nullopt)) return about(*shader, *reason);
  if (readers == mask_of(first.stage())) return std::nullopt;
  if (task != nullptr) {
    if (used_payload(*mesh) != nullptr && used_payload(*task) == nullptr)
      return about(*mesh, "reads a payload that the task stage does not write");
    if (used_payload(*mesh) == nullptr && used_payload(*task) != nullptr &&
        task->parsed().has_capability(spv::Capability::WorkgroupMemoryExplicitLayoutKHR))
      return about(*task,
                   "has blocks of shared memory, beside which its unread payload has no place");
    for (const Shader* shader : {task, mesh})
      if (const auto reason = payload_obstacle(*shader)) return about(*shader, *reason);
  }
  if (const auto reason = output_obstacle(*mesh, (readers & mask_of(Stage::fragment)) != 0))
    return about(*mesh, *reason);
  return std::nullopt;
}

void pass_mesh_index(std::span<const Shader> stages, const Shader& shader,
                     const MeshIndexPath& path, DrawIndex& index, StageEditor& editor) {
  MeshStageEditor stage(shader, index, editor);
  const bool is_task = shader.stage() == Stage::task;
  if (is_task || stage_in(stages, Stage::task) == nullptr) {
    stage.take_from_draw_index(path);
  } else if (path.reaches_mesh) {
    stage.take_from_payload();
  }
  if (is_task && path.reaches_mesh)
    stage.send_in_payload(used_payload(*stage_in(stages, Stage::mesh)) != nullptr);
  if (!is_task && path.location) stage.send_to_vertices(*path.location);
  index.restore_draw_parameters({});
}

}  // namespace ferry::spirv
