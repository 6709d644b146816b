#include "glsl.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <fstream>
#include <sstream>
#include <string>

ferry::Result<std::vector<std::uint32_t>> compile_glsl(const std::filesystem::path& file,
                                                       const char* defines) {
  const auto failure = [&](const std::string& cause) {
    return ferry::Error{ferry::ErrorCode::invalid_shader, file.string() + ": " + cause};
  };
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) return failure("it can't be read");
  const std::string source = (std::ostringstream() << stream.rdbuf()).str();
  const char* const text = source.c_str() + (source.starts_with("\xEF\xBB\xBF") ? 3 : 0);

  [[maybe_unused]] static const bool is_initialized = glslang::InitializeProcess();
  const EShLanguage stage = file.extension() == ".vert" ? EShLangVertex : EShLangFragment;
  glslang::TShader shader(stage);
  shader.setStrings(&text, 1);
  shader.setPreamble(defines);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  if (!shader.parse(GetDefaultResources(), 450, false, rules)) return failure(shader.getInfoLog());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules)) return failure(program.getInfoLog());
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words);
  return words;
}
