// In GLSL's terms, the second texture becomes
// `ferry_textures[nonuniformEXT(ferry_materials.at[material].ferry_texture_1)]`.
#include "spirv/move_to_array.hpp"

#include <algorithm>
#include <map>

#include "message.hpp"
#include "spirv/debug_variables.hpp"
#include "spirv/texture_uses.hpp"

namespace ferry::spirv {
namespace {

class TextureMover {
 public:
  TextureMover(const TextureArray& array, StageEditor& editor) : array_(array), editor_(editor) {}

  /// A pointer to the element that stands for `texture` in this draw.
  Id select(const Instruction& at, const Variable& texture, Id element_variable) {
    const Id element =
        editor_.compute_before(at, Op::OpLoad, editor_.int_type(), {element_variable});
    const Id pointer =
        editor_.compute_before(at, Op::OpAccessChain, editor_.pointer_type(storage, texture.type),
                               {array_of(texture.type), element});
    editor_.mark_nonuniform(element);
    editor_.mark_nonuniform(pointer);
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

  StageEditor& editor_;
  std::map<Id, Id> arrays_;
};

}  // namespace

std::vector<RecordWord> texture_elements(const Shader& shader, const TextureArray& array) {
  std::vector<RecordWord> words;
  for (const Variable* texture : find_texture_uses(shader, array.textures).variables) {
    const auto place = static_cast<std::uint32_t>(
        std::ranges::find(array.textures, *texture->slot) - array.textures.begin());

    words.push_back({text("ferry_texture_", place), array.elements_offset + 4 * place});
  }
  std::ranges::sort(words, {}, &RecordWord::offset);
  const auto are_one = [](const RecordWord& a, const RecordWord& b) {
    return a.offset == b.offset;
  };
  words.erase(std::unique(words.begin(), words.end(), are_one), words.end());
  return words;
}

void move_to_array(const Shader& shader, const TextureArray& array, std::span<const Id> elements,
                   const Instruction& start, StageEditor& editor) {
  for (const Slot slot : array.textures) editor.remove_variables(slot);
  const TextureUses uses = find_texture_uses(shader, array.textures);
  if (uses.variables.empty()) return;

  editor.require_capability(spv::Capability::RuntimeDescriptorArray);
  editor.require_capability(spv::Capability::SampledImageArrayDynamicIndexing);

  std::map<Slot, Id> element_of;
  for (const Slot slot : array.textures) {
    const auto is_there = [&](const Variable* texture) { return texture->slot == slot; };
    if (std::ranges::any_of(uses.variables, is_there))
      element_of.emplace(slot, elements[element_of.size()]);
  }
  // No private variable can hold a texture, so a debugger is shown its element of the array.
  for (const Variable* texture : uses.variables)
    show_number(shader.parsed(), *texture, element_of[*texture->slot], start, editor);
  TextureMover mover(array, editor);
  for (const Instruction* use : uses.instructions) {
    Instruction changed = *use;
    // A call takes the pointer to an element, as it does when a compiler indexes such an array.
    const std::size_t ids = use->op == Op::OpFunctionCall ? changed.operands.size() : 1;
    for (Id& operand : std::span(changed.operands).first(ids)) {
      const auto texture = std::ranges::find(uses.variables, operand, &Variable::id);
      if (texture != uses.variables.end())
        operand = mover.select(*use, **texture, element_of[*(*texture)->slot]);
    }
    editor.replace(*use, std::move(changed));
  }
  for (const Id id : uses.derived) editor.mark_nonuniform(id);
}

}  // namespace ferry::spirv
