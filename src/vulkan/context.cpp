#include <ferry/vulkan/context.hpp>

#include "message.hpp"
#include "record/options.hpp"
#include "vulkan/block_array_state.hpp"
#include "vulkan/family.hpp"
#include "vulkan/gpu_draw_list_state.hpp"
#include "vulkan/lineage.hpp"
#include "vulkan/runtime.hpp"

namespace ferry::vk {
namespace {

Result<void> check_owner(const std::shared_ptr<const Family>& family, const Runtime& runtime) {
  if (family && &family->layout->device() == runtime.device().get()) return {};
  return fail(ErrorCode::invalid_argument, "the program is another context's, or was moved from");
}

}  // namespace

Result<Context> Context::adopt(const DeviceInfo& device, const Options& options) {
  if (auto sane = check(options.memory); !sane) return sane.error();
  auto rules = read_rules(options.route_rules);
  if (!rules) return rules.error();
  const auto adopted = Device::adopt(device);
  if (!adopted) return adopted.error();
  Context context(Runtime::create(*adopted, options, *std::move(rules)));
  for (const std::string& line : adopted->report()) context.runtime_->log(line);
  return context;
}

Result<Program> Context::program(DrawnBy drawn_by, std::vector<ShaderCode> stages,
                                 const std::vector<BlockDeclaration>& blocks,
                                 const FamilyOptions& options) const {
  const auto programs = family({ProgramCode(drawn_by, std::move(stages))}, blocks, options);
  if (!programs) return programs.error();
  return programs->front();
}

Result<std::vector<Program>> Context::family(const std::vector<ProgramCode>& programs,
                                             const std::vector<BlockDeclaration>& blocks,
                                             const FamilyOptions& options) const {
  return make_family(programs, std::make_shared<Lineage>(blocks, options));
}

Result<Program> Context::reload(const Program& program, std::vector<ShaderCode> stages) const {
  if (auto own = check_owner(program.family_, *runtime_); !own) return own.error();
  const std::vector<Family::Member>& members = program.family_->members;
  if (members.size() != 1) {
    return fail(ErrorCode::invalid_argument, "the program is one of ", members.size(),
                " that share a layout; give all of them to reload_family()");
  }
  const auto programs =
      make_family({ProgramCode(members[0].drawn_by, std::move(stages))}, program.family_->lineage);
  if (!programs) return programs.error();
  return programs->front();
}

Result<std::vector<Program>> Context::reload_family(
    const Program& member, const std::vector<ProgramCode>& programs) const {
  if (auto own = check_owner(member.family_, *runtime_); !own) return own.error();
  return make_family(programs, member.family_->lineage);
}

Result<std::vector<Program>> Context::make_family(const std::vector<ProgramCode>& programs,
                                                  const std::shared_ptr<Lineage>& lineage) const {
  const auto shared = Family::create(runtime_->device(), runtime_->rules(), programs,
                                     runtime_->stripped_language(), lineage);
  if (!shared) return shared.error();
  for (const BlockRoute& block : (*shared)->routes) {
    runtime_->log(text(lineage->options.name, ": ", to_string(block)));
  }
  std::vector<Program> members;
  members.reserve(programs.size());
  for (std::uint32_t i = 0; i < programs.size(); ++i) members.push_back(Program(*shared, i));
  return members;
}

Result<Material> Context::make_material(const Program& program, const std::vector<Binding>& objects,
                                        std::span<const Material::Kept> values) const {
  if (auto own = check_owner(program.family_, *runtime_); !own) return own.error();
  auto version =
      std::make_shared<MaterialVersion>(program.family_->shared_from_this(), runtime_->store());
  for (const auto& [where, object, element] : objects) {
    if (auto bound = version->bind(where, object, element); !bound) return bound.error();
  }
  for (const Material::Kept& value : values) {
    if (auto assigned = version->assign(nullptr, value); !assigned) return assigned.error();
  }
  Material material;
  if (auto adopted = material.adopt(std::move(version)); !adopted) return adopted.error();
  return material;
}

Result<AnyTable> Context::make_table(const Program& program, const Address& block,
                                     const HostType& type) const {
  if (auto own = check_owner(program.family_, *runtime_); !own) return own.error();
  auto state = TableState::create(*program.family_, block, type, runtime_->store());
  if (!state) return state.error();
  return AnyTable(*std::move(state));
}

Result<DrawList> Context::draw_list(const Program& program, const AnyTable& table) const {
  if (auto own = check_owner(program.family_, *runtime_); !own) return own.error();
  if (auto own = table.state_->check_usable_by(*runtime_->device()); !own) return own.error();
  const auto block =
      program.family_->schema.find_block(*table.state_->format().host, Schema::Use::draw_argument);
  if (!block) return block.error();
  return DrawList(
      std::make_shared<DrawListState>(*program.family_, table.state_, runtime_->store()));
}

Result<GpuDrawList> Context::gpu_draw_list(const DrawList& list) const {
  const Device& device = *runtime_->device();
  if (auto own = list.state_->table->check_usable_by(device); !own) return own.error();
  if (!device.enabled.draw_indirect_first_instance)
    return fail(ErrorCode::unsupported,
                "a GpuDrawList needs drawIndirectFirstInstance, which is not enabled");
  return GpuDrawList(std::make_shared<GpuDrawListState>(list.state_, runtime_->store()));
}

Result<AnyBlockArray> Context::make_block_array(const HostType& type,
                                                const BlockArrayOptions& options) const {
  auto state = BlockArrayState::create(type, options, runtime_->store());
  if (!state) return state.error();
  return AnyBlockArray(*std::move(state));
}

Result<SetLayout> Context::adopt_layout(VkDescriptorSetLayout layout,
                                        const VkDescriptorSetLayoutCreateInfo& info) const {
  auto adopted = Layout::adopt(runtime_->device(), layout, info);
  if (!adopted) return adopted.error();
  return SetLayout(*std::move(adopted), runtime_->store());
}

Frame Context::begin_frame(FrameNumber number, FrameNumber last_finished) const {
  const auto begun = runtime_->begin_frame(number, last_finished);
  return {runtime_, number, begun ? std::nullopt : std::optional(begun.error())};
}

const Limits& Context::limits() const { return runtime_->device()->limits; }

Statistics Context::statistics() const { return runtime_->statistics(); }

}  // namespace ferry::vk
