// In GLSL's terms, the second of three textures becomes
// `ferry_textures[nonuniformEXT(material * 3 + 1)]`.
#include "spirv/move_to_array.hpp"

#include <algorithm>
#include <map>

#include "spirv/texture_uses.hpp"

namespace ferry::spirv {
namespace {

class TextureMover {
 public:
  TextureMover(const TextureArray& array, DrawIndex& index, StageEditor& editor)
      : array_(array), index_(index), editor_(editor) {}

  /// A pointer to the element that stands for `texture` in this draw.
  Id select(const Instruction& at, const Variable& texture) {
    const auto count = static_cast<std::uint32_t>(array_.textures.size());
    const auto place = static_cast<std::uint32_t>(
        std::ranges::find(array_.textures, *texture.slot) - array_.textures.begin());
    const Id integer = editor_.int_type();
    const Id first = editor_.compute_before(at, Op::OpIMul, integer,
                                            {index_.material(at), editor_.int_constant(count)});
    const Id element =
        editor_.compute_before(at, Op::OpIAdd, integer, {first, editor_.int_constant(place)});
    const Id pointer =
        editor_.compute_before(at, Op::OpAccessChain, editor_.pointer_type(storage, texture.type),
                               {array_of(texture.type), element});
    editor_.decorate(element, spv::Decoration::NonUniform);
    editor_.decorate(pointer, spv::Decoration::NonUniform);
    return pointer;
  }

 private:
  static constexpr auto storage = spv::StorageClass::UniformConstant;

  /// Each type of texture sees the one binding through a variable of its own.
  Id array_of(Id type) {
    Id& variable = arrays_[type];
    if (variable == 0) {
      variable = editor_.resource(storage, editor_.declare(Op::OpTypeRuntimeArray, 0, {type}),
                                  array_.slot, "ferry_textures");
    }
    return variable;
  }

  const TextureArray& array_;
  DrawIndex& index_;
  StageEditor& editor_;
  std::map<Id, Id> arrays_;
};

}  // namespace

void move_to_array(const Shader& shader, const TextureArray& array, DrawIndex& index,
                   StageEditor& editor) {
  constexpr std::uint32_t spirv_1_5 = 0x10500;
  for (const Slot slot : array.textures) editor.remove_variables(slot);
  const TextureUses uses = find_texture_uses(shader, array.textures);
  if (uses.variables.empty()) return;

  const Module& module = shader.parsed();
  if (module.version() < spirv_1_5) editor.require_extension("SPV_EXT_descriptor_indexing");
  for (const spv::Capability capability :
       {spv::Capability::ShaderNonUniform, spv::Capability::RuntimeDescriptorArray,
        spv::Capability::SampledImageArrayDynamicIndexing,
        spv::Capability::SampledImageArrayNonUniformIndexing}) {
    editor.require_capability(capability);
  }

  TextureMover mover(array, index, editor);
  for (const Instruction* use : uses.instructions) {
    Instruction changed = *use;
    // A call takes the pointer to an element, as it does when a compiler indexes such an array.
    const std::size_t ids = use->op == Op::OpFunctionCall ? changed.operands.size() : 1;
    for (Id& operand : std::span(changed.operands).first(ids)) {
      const auto texture = std::ranges::find(uses.variables, operand, &Variable::id);
      if (texture != uses.variables.end()) operand = mover.select(*use, **texture);
    }
    editor.replace(*use, std::move(changed));
  }
  for (const Id id : uses.derived) {
    if (!module.decoration(id, spv::Decoration::NonUniform))
      editor.decorate(id, spv::Decoration::NonUniform);
  }
}

}  // namespace ferry::spirv
