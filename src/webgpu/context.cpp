#include <ferry/webgpu/context.hpp>

#include "message.hpp"
#include "record/options.hpp"
#include "webgpu/runtime.hpp"

namespace ferry::webgpu {
namespace {

Result<void> check_owner(const std::shared_ptr<const Family>& family, const Runtime& runtime) {
  if (family && family->heap == runtime.heap) return {};
  return fail(ErrorCode::invalid_argument, "the program is another context's, or was moved from");
}

}  // namespace

Result<Context> Context::adopt(const DeviceInfo& device, const Options& options) {
  if (auto sane = check(options.memory); !sane) return sane.error();
  auto rules = read_rules(options.route_rules);
  if (!rules) return rules.error();
  auto adopted = Device::adopt(device);
  if (!adopted) return adopted.error();
  return Context(Runtime::create(*std::move(adopted), options, *std::move(rules)));
}

Result<Program> Context::program(DrawnBy drawn_by, std::string wgsl,
                                 const std::vector<BlockDeclaration>& blocks,
                                 const std::vector<ResourceDeclaration>& resources,
                                 const FamilyOptions& options) const {
  const auto programs = family({{drawn_by, std::move(wgsl)}}, blocks, resources, options);
  if (!programs) return programs.error();
  return programs->front();
}

Result<std::vector<Program>> Context::family(const std::vector<ProgramCode>& programs,
                                             const std::vector<BlockDeclaration>& blocks,
                                             const std::vector<ResourceDeclaration>& resources,
                                             const FamilyOptions& options) const {
  auto source = FamilySource::read(runtime_->heap->device(), programs, blocks, resources, options);
  if (!source) return source.error();
  const auto family =
      Family::create(runtime_->heap, runtime_->rules, *std::move(source), blocks, options);
  if (!family) return family.error();
  for (const BlockRoute& block : (*family)->routes) {
    if (runtime_->log) runtime_->log(text(options.name, ": ", to_string(block)));
  }
  std::vector<Program> members;
  members.reserve(programs.size());
  for (std::uint32_t i = 0; i < programs.size(); ++i) members.push_back({*family, i});
  return members;
}

Result<Material> Context::make_material(const Program& program, const std::vector<Binding>& objects,
                                        std::initializer_list<detail::KeptValue> values) const {
  if (auto own = check_owner(program.family_, *runtime_); !own) return own.error();
  auto version = std::make_shared<MaterialVersion>(program.family_, runtime_->slots);
  for (const auto& [where, object] : objects) {
    if (auto bound = version->bind(where, object); !bound) return bound.error();
  }
  for (const detail::KeptValue& value : values) {
    if (auto assigned = version->assign(nullptr, value); !assigned) return assigned.error();
  }
  Material material;
  material.adopt(std::move(version));
  return material;
}

Result<AnyTable> Context::make_table(const Program& program, const Address& block,
                                     const HostType& type) const {
  if (auto own = check_owner(program.family_, *runtime_); !own) return own.error();
  auto state = TableState::create(*program.family_, block, type);
  if (!state) return state.error();
  return AnyTable(*std::move(state));
}

Frame Context::begin_frame(FrameNumber number, FrameNumber last_submitted) const {
  return {runtime_, number, runtime_->begin_frame(number, last_submitted)};
}

const Limits& Context::limits() const { return runtime_->heap->device().limits; }

Statistics Context::statistics() const { return runtime_->statistics(); }

}  // namespace ferry::webgpu
