// The WebGPU back end as a whole, and the public handles that are made from it.
#include <ferry/webgpu/context.hpp>

#include "message.hpp"
#include "record/runtime.hpp"
#include "resources/access.hpp"
#include "webgpu/commands/encoder.hpp"
#include "webgpu/program/webgpu_layout.hpp"

namespace ferry::webgpu {
namespace {

class WebGpuBackend final : public BufferMemory {
 public:
  using BufferMemory::BufferMemory;

  Result<Descriptor> describe(const ErasedObject& object, const Resource& resource) const override {
    return webgpu::describe(object, resource, device());
  }
  void retain(const ErasedObject& object) const override { count_reference(object, true); }
  void release(const ErasedObject& object) const override { count_reference(object, false); }

  std::unique_ptr<CommandEncoder> create_encoder() override {
    return std::make_unique<Encoder>(*this, scatter_);
  }

  std::unique_ptr<GroupAllocator> create_group_allocator(const FamilyLayout& layout,
                                                         const GroupLayout& group,
                                                         const PageAllocator& /*pages*/) override {
    return std::make_unique<BindGroupCache>(device(),
                                            WebGpuLayout::of(layout).group_layouts[group.index]);
  }

  Result<std::shared_ptr<const LastingGroup>> create_group(const FamilyLayout& layout,
                                                           const GroupLayout& group,
                                                           const GroupContents& contents) override {
    return WebGpuLayout::of(layout).group_layouts[group.index].share_group(device(), contents);
  }

  // On the heap, a material's parts would lie between WebGPU's own bind groups. Those would then
  // span twice as many pages, and a loop that binds thousands would wait for the TLB.
  [[nodiscard]] SlabAllocator<std::byte> material_memory() const override { return slabs_; }

 private:
  mutable SlabPool slabs_;
  Scatter scatter_;
};

std::vector<ObjectBinding> erase_all(const std::vector<Binding>& objects) {
  std::vector<ObjectBinding> erased;
  erased.reserve(objects.size());
  for (const auto& [where, object] : objects) erased.push_back({where, erase(object)});
  return erased;
}

/// Publishes the layout of `programs`, which `members` then has.
Result<std::shared_ptr<const FamilyLayout>> make_layout(
    const Runtime& runtime, const std::shared_ptr<Family>& family,
    std::span<const ProgramCode> programs, const std::vector<Binding>& defaults,
    std::vector<std::shared_ptr<const ProgramState>>& members) {
  const auto draft = WebGpuLayout::create(family, runtime.rules(), programs);
  if (!draft) return draft.error();
  members = std::move((*draft)->programs);
  auto layout = family->publish(*draft, erase_all(defaults));
  if (layout) runtime.log_routes(WebGpuFamily::of(*family).name, (*layout)->routes);
  return layout;
}

}  // namespace

Result<Context> Context::adopt(const DeviceInfo& device, const Options& options) {
  auto checked = RuntimeOptions::read(options.memory, options.route_rules, options.log);
  if (!checked) return checked.error();
  auto adopted = Device::adopt(device);
  if (!adopted) return adopted.error();
  const auto backend =
      std::make_shared<WebGpuBackend>(*std::move(adopted), options.memory.budget_bytes);
  return Context(Runtime::create(backend, *std::move(checked)));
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
  const auto family =
      WebGpuFamily::create(runtime_->shared_backend(), {blocks, resources}, options);
  if (!family) return family.error();
  return make_programs(programs, *family, options.defaults);
}

Result<Program> Context::reload(const Program& program, std::string wgsl,
                                std::vector<std::string> entry_points) const {
  const auto& layout = detail::Access::layout(program);
  if (auto own = check_reloads_alone(layout, runtime_->backend()); !own) return own.error();
  const WebGpuProgram& old = WebGpuProgram::of(*program.state_);
  if (entry_points.empty()) entry_points = old.named_entry_points;
  const ProgramCode code(old.plan->use.drawn_by, std::move(wgsl), std::move(entry_points));
  if (layout->is_open) return this->program(program, code);
  const auto programs = reload_family(program, {code});
  if (!programs) return programs.error();
  return programs->front();
}

Result<std::vector<Program>> Context::reload_family(
    const Program& member, const std::vector<ProgramCode>& programs) const {
  const auto& layout = detail::Access::layout(member);
  if (auto own = check_reloads_together(layout, runtime_->backend()); !own) return own.error();
  return make_programs(programs, layout->family, {});
}

Result<std::vector<Program>> Context::make_programs(const std::vector<ProgramCode>& programs,
                                                    const std::shared_ptr<Family>& family,
                                                    const std::vector<Binding>& defaults) const {
  if (programs.empty()) return fail(ErrorCode::invalid_argument, "a family needs a program");
  std::vector<std::shared_ptr<const ProgramState>> states;
  const auto layout = make_layout(*runtime_, family, programs, defaults, states);
  if (!layout) return layout.error();
  std::vector<Program> members;
  members.reserve(states.size());
  for (const auto& state : states) members.push_back({*layout, state});
  return members;
}

Result<Layout> Context::layout(const LayoutInfo& info, const FamilyOptions& options) const {
  std::vector<std::shared_ptr<const ProgramState>> none;
  const auto family = WebGpuFamily::create(runtime_->shared_backend(), info, options);
  if (!family) return family.error();
  const auto layout = make_layout(*runtime_, *family, {}, options.defaults, none);
  if (!layout) return layout.error();
  return Layout(*layout, nullptr);
}

Result<Program> Context::program(const Layout& layout, const ProgramCode& code) const {
  const auto& shared = detail::Access::layout(layout);
  if (auto open = check_open(shared, runtime_->backend()); !open) return open.error();
  const auto state = WebGpuLayout::of(*shared).admit(code);
  if (!state) return state.error();
  return Program(shared, *state);
}

Result<void> Context::make_material(const Layout& program, const std::vector<Binding>& objects,
                                    std::span<const detail::Value> values,
                                    Material& material) const {
  return MaterialVersion::create(detail::Access::layout(program), *runtime_->store(),
                                 erase_all(objects), values, material);
}

Frame Context::begin_frame(FrameNumber number, FrameNumber last_submitted) const {
  static_cast<BufferMemory&>(runtime_->backend()).release_abandoned_writes();
  return {runtime_, number, last_submitted};
}

Statistics Context::statistics() const {
  Statistics statistics = static_cast<BufferMemory&>(runtime_->backend()).statistics();
  statistics.recorded = runtime_->recorded();
  return statistics;
}

Result<void> Material::bind(Address where, const HostObject& object) {
  return MaterialVersion::bind(*this, where, erase(object), 0);
}

Result<HostObject> Material::bound(Address where) const {
  const auto object = MaterialVersion::bound(*this, where, 0);
  if (!object) return object.error();
  return restore(*object);
}

// The host's commands hold their own references to the buffer, so no frame need keep it.
Result<Buffer> AnyTable::buffer(HostUse use) const {
  const TableState& table = *detail::Access::state(*this);
  const auto rows = table.all_rows(INT64_MIN);
  if (!rows) return rows.error();
  if (use == HostUse::may_write) table.written_on_gpu = true;
  return Buffer{buffer_of(*rows->page), 0, rows->size};
}

}  // namespace ferry::webgpu
