#include "strict/blocks.hpp"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

#include "support/shader_tools.hpp"

namespace ferry::test {
namespace {

Part tagged_block(std::string_view storage, const std::string& name, Slot slot,
                  std::uint32_t size) {
  return {slot,
          fmt::format("{0} {1}_block {{ uint id; layout(offset = {2}) uint last; }} {1}", storage,
                      name, size - 4),
          fmt::format("{0}.id + {0}.last", name)};
}

std::vector<std::uint32_t> compile_stage(Stage stage, const std::vector<Part>& parts) {
  std::string source = "#version 460\nstruct Row { uint id; uint last; };\n";
  if (stage == Stage::compute)
    source += "struct Draw { uint count, instances, first, base, first_instance, row; };\n";
  if (stage == Stage::fragment) source += "layout(location = 0) out vec4 result;\n";
  if (stage == Stage::compute) source += "shared vec4 result;\n";
  std::string sum = "0.0";
  for (const Part& part : parts) {
    const std::string where =
        part.slot == push_slot
            ? "push_constant"
            : fmt::format("set = {}, binding = {}", part.slot.set, part.slot.binding);
    source += fmt::format("{}layout({}) {};\n", part.types, where, part.declaration);
    if (!part.read.empty()) sum += fmt::format(" + float({})", part.read);
  }
  source += fmt::format("void main() {{ {} = vec4({}); }}",
                        stage == Stage::vertex ? "gl_Position" : "result", sum);
  return compile(stage, source);
}

}  // namespace

Ids words_in(const fake::Draw& draw, std::string_view block) {
  const auto found = draw.blocks.find(block);
  if (found == draw.blocks.end()) throw std::runtime_error(fmt::format("{} was not read", block));
  Ids words(found->second.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), found->second.data(), 4 * words.size());
  return words;
}

std::uint32_t id_in(const fake::Draw& draw, std::string_view block) {
  const Ids words = words_in(draw, block);
  if (words.back() != ~words.front()) {
    throw std::runtime_error(fmt::format("{} starts with {:#x} but ends with {:#x}", block,
                                         words.front(), words.back()));
  }
  return words.front();
}

Ids ids_in(const fake::Execution& execution, std::string_view block) {
  Ids ids;
  for (const fake::Draw& draw : execution.draws) ids.push_back(id_in(draw, block));
  return ids;
}

std::vector<fake::Id> objects_in(const fake::Execution& execution, Slot slot) {
  std::vector<fake::Id> objects;
  for (const fake::Draw& draw : execution.draws)
    objects.push_back(draw.descriptors.at({slot, 0}).object);
  return objects;
}

Part uniform_block(const std::string& name, Slot slot, std::uint32_t size) {
  return tagged_block("uniform", name, slot, size);
}

Part storage_block(const std::string& name, Slot slot, std::uint32_t size) {
  return tagged_block("readonly buffer", name, slot, size);
}

Part id_list(const std::string& name, Slot slot) {
  return {slot, fmt::format("readonly buffer {0}_block {{ uint ids[]; }} {0}", name),
          fmt::format("{0}.ids.length() + {0}.ids[0]", name)};
}

Part row_list(const std::string& name, Slot slot) {
  return {slot, fmt::format("readonly buffer {0}_block {{ Row rows[]; }} {0}", name),
          name + ".rows[0].id"};
}

Part sampled_texture(const std::string& name, Slot slot) {
  return {slot, "uniform sampler2D " + name, fmt::format("textureLod({}, vec2(0), 0).x", name)};
}

Part unread(Part part) {
  part.read.clear();
  return part;
}

Part overwritten(Part block) {
  std::string& text = block.declaration;
  const std::size_t suffix = text.find("_block");
  const std::size_t name = text.rfind(' ', suffix) + 1;
  const std::string variable = text.substr(name, suffix - name);
  block.read += fmt::format(" + {}.{}++", variable,
                            text.find("ids[]") != std::string::npos ? "ids[0]" : "id");
  text = fmt::format("buffer {}_scratch{}", variable, text.substr(text.find(' ', suffix)));
  return block;
}

std::vector<std::vector<std::uint32_t>> compile_stages(const Shaders& shaders) {
  if (!shaders.compute.empty()) return {compile_stage(Stage::compute, shaders.compute)};
  std::vector<std::vector<std::uint32_t>> stages{compile_stage(Stage::vertex, shaders.vertex)};
  if (!shaders.fragment.empty()) stages.push_back(compile_stage(Stage::fragment, shaders.fragment));
  return stages;
}

}  // namespace ferry::test
