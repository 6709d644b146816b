#include "strict/reader.hpp"

#include <fmt/format.h>

#include <cstring>
#include <set>

namespace ferry::test {
namespace {

template <class T>
std::string number_as(const fake::Bytes& bytes, std::size_t offset) {
  T number{};
  if (offset + sizeof number > bytes.size()) return "past the end";
  std::memcpy(&number, &bytes[offset], sizeof number);
  return fmt::format("{}", number);
}

void list_members(const ShaderType& type, const std::string& path, const fake::Bytes& bytes,
                  std::size_t offset, std::set<std::string>& members) {
  if (type.kind == ShaderType::Kind::structure) {
    for (const ShaderMember& member : type.members) {
      list_members(member.type, path + (path.empty() ? "" : ".") + member.names.at(0), bytes,
                   offset + member.offset, members);
    }
  } else if (type.kind == ShaderType::Kind::array) {
    const std::size_t count = type.count != 0 ? type.count : (bytes.size() - offset) / type.stride;
    for (std::size_t i = 0; i < count; ++i) {
      list_members(type.element(), fmt::format("{}[{}]", path, i), bytes, offset + i * type.stride,
                   members);
    }
  } else {
    Lines numbers;
    for (std::size_t column = 0; column < type.columns; ++column) {
      for (std::size_t row = 0; row < type.rows; ++row) {
        const std::size_t at = offset + (type.row_major ? row * type.stride + column * 4
                                                        : column * type.stride + row * 4);
        numbers.push_back(type.scalar == Scalar::f32 ? number_as<float>(bytes, at)
                                                     : number_as<std::int32_t>(bytes, at));
      }
    }
    members.insert(fmt::format("{}={}", path, fmt::join(numbers, ",")));
  }
}

}  // namespace

Part block_of(const std::string& name, Slot slot, const std::string& members,
              const std::string& read, const std::string& types) {
  return {slot, fmt::format("uniform {0}_block {{ {1} }} {0}", name, members), name + "." + read,
          types};
}

Part object_id() { return block_of("object", object_slot, "uint id;", "id"); }

vk::ProgramCode code_of(const Shaders& shaders, DrawnBy drawn_by) {
  const auto stages = compile_stages(shaders);
  return {drawn_by, {stages.begin(), stages.end()}};
}

Pipeline Reader::add(const Result<vk::Program>& program) {
  const Pipeline made = pipeline(value_of(program));
  auto& blocks = blocks_[driver.id_of(made.handle)];
  for (const Stage stage : {Stage::vertex, Stage::fragment, Stage::compute}) {
    if (made.program.spirv(stage).empty()) continue;
    const Shader shader = value_of(Shader::read(made.program.spirv(stage)));
    for (const Resource& resource : shader.resources().resources) {
      if (!resource.block || resource.used_in == 0) continue;
      const std::string& name = resource.names.at(0);
      if (name != "ferry_records" && name != "ferry_materials") {
        blocks.emplace(name, *resource.block);
        continue;
      }
      for (const ShaderMember& field : resource.block->members.back().type.element().members)
        blocks.emplace(field.names.at(0), field.type);
    }
  }
  return made;
}

Pipeline Reader::add(const vk::Layout& layout, const Shaders& shaders, DrawnBy drawn_by) {
  return add(context().program(layout, code_of(shaders, drawn_by)));
}

Pipeline Reader::reload(const Pipeline& pipeline, const Shaders& shaders) {
  return add(context().reload(pipeline.program, code_of(shaders).stages));
}

Lines Reader::read(const fake::Execution& execution, const std::string& block) const {
  Lines lines;
  for (const fake::Draw& draw : execution.draws) {
    std::set<std::string> members;
    for (const auto& [name, type] : blocks_.at(draw.pipeline)) {
      if (name == block) list_members(type, "", draw.blocks.at(block), 0, members);
    }
    lines.push_back(fmt::format("{}", fmt::join(members, " ")));
  }
  return lines;
}

}  // namespace ferry::test
