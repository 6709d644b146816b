#include "shader/helpers.hpp"

namespace ferry::test {

Shader shader(Stage stage, const std::string& source, const CompileOptions& options) {
  const Words words = compile(stage, options.hlsl ? source : "#version 460\n" + source, options);
  const bool is_stripped_glsl = !options.hlsl && options.debug == DebugInfo::stripped;
  return value_of(Shader::read({words, "", is_stripped_glsl ? Language::glsl : Language::detect}));
}

Shader vertex(const std::string& source, const CompileOptions& options) {
  return shader(Stage::vertex, source, options);
}

Shader fragment(const std::string& source, const CompileOptions& options) {
  return shader(Stage::fragment, source, options);
}

Words Assembly::words() const {
  return assemble(R"(
    OpCapability Shader
    OpExtension "SPV_KHR_non_semantic_info"
    %notes = OpExtInstImport "NonSemantic.Notes"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %position
    )" + entry_points +
                  R"(
    OpName %block "block"
    )" + decorations +
                  R"(
    OpDecorate %position BuiltIn Position
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpMemberDecorate %Block 1 Offset 16
    OpDecorate %block DescriptorSet 0
    OpDecorate %block Binding 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %float = OpTypeFloat 32
    %int = OpTypeInt 32 1
    %vec4 = OpTypeVector %float 4
    %zero = OpConstant %int 0
    %one = OpConstant %int 1
    %Block = OpTypeStruct %vec4 %vec4
    %to_block = OpTypePointer Uniform %Block
    %to_vec4 = OpTypePointer Uniform %vec4
    %to_float = OpTypePointer Uniform %float
    %to_copy = OpTypePointer Function %Block
    %to_output = OpTypePointer Output %vec4
    %block = OpVariable %to_block Uniform
    %position = OpVariable %to_output Output
    )" + declarations +
                  R"(
    %main = OpFunction %void None %action
    %start = OpLabel
    %copy = OpVariable %to_copy Function
    )" + code + R"(
    OpReturn
    OpFunctionEnd
    )" + functions);
}

Interface merged(std::span<const Shader> stages) {
  Interface all;
  for (const Shader& stage : stages) all = value_of(merge(all, stage.resources()));
  return all;
}

std::string spell(const ShaderType& type) {
  const std::string stride = "/" + std::to_string(type.stride);
  if (type.kind == ShaderType::Kind::matrix)
    return to_string(type) + stride + (type.row_major ? "r" : "");
  if (type.kind == ShaderType::Kind::array)
    return "[" + std::to_string(type.count) + stride + "]" + spell(type.element());
  if (type.kind != ShaderType::Kind::structure) return to_string(type);
  std::string members;
  for (const ShaderMember& member : type.members) {
    std::string names;
    for (const std::string& name : member.names) names += (names.empty() ? "" : "|") + name;
    if (!members.empty()) members += ", ";
    members += names + "@" + std::to_string(member.offset) + " " + spell(member.type);
  }
  return "{" + members + "}";
}

std::string block_at(const Interface& all, Slot slot) {
  const Resource* resource = all.find(slot);
  return resource && resource->block ? spell(*resource->block) : "no block";
}

}  // namespace ferry::test
