#include <ferry/shader/shader.hpp>

#include "message.hpp"
#include "spirv/constants.hpp"
#include "spirv/reflect.hpp"

namespace ferry {

struct Shader::Data {
  ShaderCode code;
  Language if_stripped;
  spirv::Module module;
  spirv::EntryPoint entry;
  Interface resources;
  std::vector<Specialization> specializations;
};

Result<Shader> Shader::read(const ShaderCode& code, Language if_stripped) {
  auto module = spirv::Module::parse(code.words);
  if (!module) return module.error();
  auto entry = spirv::find_entry_point(*module, code.entry_point, code.stage);
  if (!entry) return entry.error();
  auto resources = spirv::reflect(*module, *entry, code, if_stripped);
  if (!resources) return within(resources.error(), to_string(entry->stage), " stage");
  auto specializations = spirv::specializations_of(*module, code.constants);
  return Shader(
      std::make_shared<const Data>(Data{code, if_stripped, std::move(*module), std::move(*entry),
                                        std::move(*resources), std::move(specializations)}));
}

Stage Shader::stage() const { return data_->entry.stage; }
const std::string& Shader::entry_point() const { return data_->entry.name; }
const Interface& Shader::resources() const { return data_->resources; }
std::span<const Specialization> Shader::specializations() const { return data_->specializations; }
std::span<const std::uint32_t> Shader::words() const { return data_->code.words; }

Result<Shader> Shader::with_words(std::vector<std::uint32_t> words) const {
  ShaderCode code = data_->code;
  code.words = std::move(words);
  return read(code, data_->if_stripped);
}
const spirv::Module& Shader::parsed() const { return data_->module; }
const spirv::EntryPoint& Shader::parsed_entry() const { return data_->entry; }

}  // namespace ferry
