#include "spirv/draw_index.hpp"

#include <ferry/shader/record_layout.hpp>

#include "spirv/block_uses.hpp"
#include "spirv/draw_parameters.hpp"
#include "spirv/limits.hpp"

namespace ferry::spirv {

void DrawIndex::take_from_instance(std::optional<std::uint32_t> location, bool has_start) {
  find_instance_index();
  if (has_start) decode_instance_index();
  if (links_) follow_link();
  if (!location) return;
  const Id type = sent_type();
  const Id output = editor_.global(spv::StorageClass::Output, type, "ferry_record_out");
  make_flat(output, *location);
  const Instruction& start = first_statement();
  Id value = load(start);
  if (type_ != type) value = editor_.compute_before(start, Op::OpBitcast, type, {value});
  editor_.insert_before(start, {.op = Op::OpStore, .operands = {output, value}});
}

void DrawIndex::receive(std::uint32_t location) {
  add_input(sent_type());
  make_flat(variable_, location);
}

void DrawIndex::take(Id instance) {
  keep(editor_.int_type(), instance, "ferry_selected");
  if (links_) follow_link();
}

void DrawIndex::take_sent(Id value) { keep(sent_type(), value, "ferry_selected"); }

void DrawIndex::keep(Id type, Id value, std::string_view name) {
  type_ = type;
  variable_ = editor_.global(spv::StorageClass::Private, type, name);
  editor_.insert_before(first_statement(), {.op = Op::OpStore, .operands = {variable_, value}});
}

// An entry point may list a built-in only once, so one that is listed is put to use.
void DrawIndex::find_instance_index() {
  constexpr std::uint32_t instance_index = word(spv::BuiltIn::InstanceIndex);
  for (const Id listed : entry_.listed) {
    if (module_.decoration(listed, spv::Decoration::BuiltIn) != instance_index) continue;
    variable_ = listed;
    type_ = module_.pointee_of(listed);
    return;
  }
  add_input(editor_.int_type());
  editor_.decorate(variable_, spv::Decoration::BuiltIn, {instance_index});
}

Id DrawIndex::compute(Op op, Words operands) {
  return editor_.compute_before(first_statement(), op, editor_.int_type(), std::move(operands));
}

void DrawIndex::decode_instance_index() {
  const Instruction& start = first_statement();
  encoded_ = load(start);
  if (type_ != editor_.int_type()) encoded_ = compute(Op::OpBitcast, {encoded_});
  const Id flag = editor_.int_constant(InstanceStart::flag);
  is_flagged_ =
      editor_.compute_before(start, Op::OpUGreaterThanEqual, editor_.bool_type(), {encoded_, flag});
  const Id middle = compute(
      Op::OpShiftRightLogical,
      {compute(Op::OpISub, {encoded_, flag}), editor_.int_constant(InstanceStart::chunk_bits)});
  const Id selected = compute(Op::OpSelect, {is_flagged_, middle, encoded_});
  keep(editor_.int_type(), selected, "ferry_selected");
}

void DrawIndex::restore_draw_parameters(std::span<const Id> start) {
  for (const auto& [variable, built_in, reads] : find_draw_parameters(shader_).read) {
    const Id zero = editor_.int_constant(0);
    Id value = zero;
    if (!start.empty() && built_in != spv::BuiltIn::DrawIndex) {
      const bool is_base = built_in == spv::BuiltIn::BaseInstance;
      value = compute(Op::OpLoad, {start[is_base ? 1 : 0]});
      if (!is_base) {
        const Id low = editor_.int_constant(InstanceStart::chunk - 1);
        value = compute(Op::OpIAdd, {value, compute(Op::OpBitwiseAnd, {encoded_, low})});
      }
      value = compute(Op::OpSelect, {is_flagged_, value, zero});
    }
    const Instruction& at = first_statement();
    if (variable->type != editor_.int_type())
      value = editor_.compute_before(at, Op::OpBitcast, variable->type, {value});
    const Id own = editor_.global(spv::StorageClass::Private, variable->type,
                                  "ferry_" + module_.name(variable->id).substr(0, longest_name));
    editor_.insert_before(at, {.op = Op::OpStore, .operands = {own, value}});
    for (const Instruction* read : reads) {
      Instruction changed = *read;
      changed.operands[pointer_operand(*read)] = own;
      editor_.replace(*read, std::move(changed));
    }
  }
}

void DrawIndex::follow_link() {
  const Id pair = sent_type();
  const Id links = editor_.storage_array(pair, sizeof(DrawLink), *links_, "ferry_links");
  const Instruction& start = first_statement();
  const Id pointer = editor_.compute_before(
      start, Op::OpAccessChain, editor_.pointer_type(spv::StorageClass::StorageBuffer, pair),
      {links, editor_.int_constant(0), load(start)});
  const Id link = editor_.compute_before(start, Op::OpLoad, pair, {pointer});
  keep(pair, link, "ferry_link");
}

void DrawIndex::add_input(Id type) {
  type_ = type;
  variable_ = editor_.global(spv::StorageClass::Input, type, "ferry_record");
}

void DrawIndex::make_flat(Id variable, std::uint32_t location) {
  editor_.decorate(variable, spv::Decoration::Location, {location});
  editor_.decorate(variable, spv::Decoration::Flat);
}

Id DrawIndex::sent_type() { return links_ ? editor_.int_vector_type(2) : editor_.int_type(); }

Id DrawIndex::load(const Instruction& at) {
  return editor_.compute_before(at, Op::OpLoad, type_, {variable_});
}

Id DrawIndex::component(const Instruction& at, std::uint32_t which) {
  if (!links_) return load(at);
  return editor_.compute_before(at, Op::OpCompositeExtract, editor_.int_type(), {load(at), which});
}

// A function's variables must come first in its first block.
const Instruction& DrawIndex::first_statement() const {
  const auto body = module_.function(entry_.functions.front());
  const Instruction* start = &body.back();
  for (const Instruction& instruction : body) {
    const bool opens = instruction.op == Op::OpLabel && start == &body.back();
    if (opens || instruction.op == Op::OpVariable) start = &instruction + 1;
  }
  return *start;
}

}  // namespace ferry::spirv
