#include <ferry/layout/dump.hpp>
#include <ferry/vulkan/program.hpp>

#include <algorithm>

#include "vulkan/family.hpp"

namespace ferry::vk {
namespace {

const Family::StageCode* find_stage(const Family::Member& member, Stage stage) {
  const auto found = std::ranges::find(member.stages, stage, &Family::StageCode::stage);
  return found == member.stages.end() ? nullptr : &*found;
}

}  // namespace

VkPipelineLayout Program::layout() const { return family_->layout->handle(); }

std::span<const VkDescriptorSetLayout> Program::set_layouts() const {
  return family_->layout->set_handles();
}

std::span<const std::uint32_t> Program::spirv(Stage stage) const {
  const Family::StageCode* code = find_stage(family_->members[index_], stage);
  return code != nullptr ? code->words : std::span<const std::uint32_t>();
}

const char* Program::entry_point(Stage stage) const {
  const Family::StageCode* code = find_stage(family_->members[index_], stage);
  return code != nullptr ? code->entry_point.c_str() : nullptr;
}

Result<std::string> Program::dump_value(const Address& block, const HostType& type,
                                        const void* value) const {
  const auto index = family_->schema.find_block(block, type);
  if (!index) return index.error();
  const Schema::Block& declared = family_->schema.blocks()[*index];
  std::vector<std::byte> bytes(declared.copy.packed_size(value));
  declared.copy.pack(bytes.data(), value);
  return ferry::dump(*family_->schema.resource_of(declared).block, bytes);
}

std::span<const BlockRoute> Program::routes() const { return family_->routes; }

}  // namespace ferry::vk
