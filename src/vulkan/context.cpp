// The Vulkan back end as a whole, and the public handles that are made from it.
#include <ferry/vulkan/context.hpp>

#include <atomic>

#include "message.hpp"
#include "record/runtime.hpp"
#include "resources/access.hpp"
#include "vulkan/binding/bindless_array.hpp"
#include "vulkan/binding/host_object.hpp"
#include "vulkan/binding/set_allocator.hpp"
#include "vulkan/commands/encoder.hpp"

namespace ferry::vk {
namespace {

using ferry::detail::Access;

class VulkanBackend final : public BufferMemory {
 public:
  VulkanBackend(std::shared_ptr<const Device> device, const Options& options)
      : BufferMemory(std::move(device), options), stripped_language(options.stripped_language) {}

  static VulkanBackend& of(Backend& backend) { return static_cast<VulkanBackend&>(backend); }

  Result<Descriptor> describe(const ErasedObject& object, const Resource& resource) const override {
    return vk::describe(object, resource, limits);
  }

  std::unique_ptr<CommandEncoder> create_encoder() override {
    return std::make_unique<Encoder>(device());
  }

  std::unique_ptr<GroupAllocator> create_group_allocator(const FamilyLayout& layout,
                                                         const GroupLayout& group,
                                                         const PageAllocator& pages) override {
    return std::make_unique<FrameSetAllocator>(VulkanLayout::of(layout).set(group.number),
                                               GroupContents::size_for(group), *this, pages);
  }

  Result<std::shared_ptr<const LastingGroup>> create_group(const FamilyLayout& layout,
                                                           const GroupLayout& group,
                                                           const GroupContents& contents) override {
    const DescriptorSetLayout& set_layout = VulkanLayout::of(layout).set(group.number);
    const std::weak_ptr<const void> readers = layout.held;
    auto set = lasting_sets.allocate(set_layout, &readers);
    if (!set) return set;
    SetWriter().write(set_layout, handle_as<VkDescriptorSet>((*set)->handle), contents);
    ++material_set_writes;
    return set;
  }

  Result<std::unique_ptr<BindlessArray>> create_bindless_array(const FamilyLayout& layout,
                                                               std::uint32_t length) override {
    const DescriptorSetLayout& set =
        VulkanLayout::of(layout).set(layout.material_layout->array->slot.set);
    return create_bindless_set(*this, set.shared_from_this(), length);
  }

  void advance(Tick now) override { lasting_sets.advance(now); }
  void trim(Tick cutoff, FrameNumber newest, FrameNumber finished) override {
    lasting_sets.trim(cutoff, newest, finished);
  }

  const Language stripped_language;
  LastingSetAllocator lasting_sets{*this};
  std::atomic<std::uint64_t> material_set_writes = 0;
};

std::vector<ObjectBinding> erase_all(const std::vector<Binding>& objects) {
  std::vector<ObjectBinding> erased;
  erased.reserve(objects.size());
  for (const auto& [where, object, element] : objects)
    erased.push_back({where, erase(object), element});
  return erased;
}

Result<std::shared_ptr<VulkanFamily>> make_family(const Runtime& runtime,
                                                  const std::vector<BlockDeclaration>& blocks,
                                                  const FamilyOptions& options) {
  return VulkanFamily::create(runtime.shared_backend(), blocks, options, runtime.rules(),
                              VulkanBackend::of(runtime.backend()).stripped_language);
}

Result<SpirvSource> read_source(const VulkanLayout& layout, const ProgramCode& code) {
  return SpirvSource::read(code.drawn_by, code.stages, layout.spirv.target().stripped_language);
}

}  // namespace

Result<Context> Context::adopt(const DeviceInfo& device, const Options& options) {
  auto checked = RuntimeOptions::read(options.memory, options.route_rules, options.log);
  if (!checked) return checked.error();
  auto adopted = Device::adopt(device);
  if (!adopted) return adopted.error();
  if ((options.extra_usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0 &&
      adopted->vkGetBufferDeviceAddress == nullptr) {
    return fail(ErrorCode::unsupported,
                "Options::extra_usage asks for device addresses, which need Vulkan 1.2 or "
                "VK_KHR_buffer_device_address");
  }
  const auto backend =
      std::make_shared<VulkanBackend>(std::make_shared<Device>(*std::move(adopted)), options);
  Context context(Runtime::create(backend, *std::move(checked)));
  for (const std::string& line : backend->device().report()) context.runtime_->log(line);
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
  const auto family = make_family(*runtime_, blocks, options);
  if (!family) return family.error();
  return make_programs(programs, *family, nullptr, options.defaults);
}

Result<Layout> Context::layout(const LayoutInfo& info, const FamilyOptions& options) const {
  const auto family = make_family(*runtime_, info.blocks, options);
  if (!family) return family.error();
  const auto draft = std::make_shared<VulkanLayout>(*family);
  if (auto planned = draft->spirv.plan_open({info.resources, info.shaders, info.stages}); !planned)
    return planned.error();
  const auto layout = draft->finish(erase_all(options.defaults));
  if (!layout) return layout.error();
  runtime_->log_routes(options.name, draft->routes);
  return Layout(*layout, nullptr);
}

Result<Program> Context::program(const Layout& layout, const ProgramCode& code) const {
  const auto& shared = Access::layout(layout);
  if (auto open = check_open(shared, runtime_->backend()); !open) return open.error();
  const VulkanLayout& vulkan = VulkanLayout::of(*shared);
  auto source = read_source(vulkan, code);
  auto program = source ? vulkan.spirv.admit(*std::move(source)) : source.error();
  if (!program) return program.error();
  if (program->use.merging != Merging::all)
    runtime_->log_routes(vulkan.options().name, program->routes);
  return Program(shared, vulkan.add(*std::move(program)));
}

Result<Program> Context::reload(const Program& program, std::vector<ShaderCode> stages) const {
  const auto& layout = Access::layout(program);
  if (auto own = check_reloads_alone(layout, runtime_->backend()); !own) return own.error();
  const ProgramCode code(Access::plan(program)->use.drawn_by, std::move(stages));
  if (!layout->is_open) {
    const auto programs = reload_family(program, {code});
    if (!programs) return programs.error();
    return programs->front();
  }
  const std::lock_guard lock(layout->family->reloading);
  // Each layout has all the members of those before it, so the newest takes the most shaders.
  const auto newest = layout->family->newest();
  for (const auto& known : {layout, newest}) {
    auto added = this->program(Layout(known, nullptr), code);
    if (added) return added;
  }
  const auto draft = std::make_shared<VulkanLayout>(layout->family);
  const auto source = read_source(*draft, code);
  if (!source) return source.error();
  if (auto planned = draft->spirv.plan_grown(*newest, *source); !planned) return planned.error();
  auto rewritten = draft->spirv.admit(*source);
  const auto grown = rewritten ? draft->finish({}) : rewritten.error();
  if (!grown) return grown.error();
  runtime_->log_routes(draft->options().name, rewritten->routes);
  return Program(*grown, draft->add(*std::move(rewritten)));
}

Result<std::vector<Program>> Context::reload_family(
    const Program& member, const std::vector<ProgramCode>& programs) const {
  const auto& layout = Access::layout(member);
  if (auto own = check_reloads_together(layout, runtime_->backend()); !own) return own.error();
  const std::lock_guard lock(layout->family->reloading);
  return make_programs(programs, layout->family, layout->family->newest().get(), {});
}

Result<std::vector<Program>> Context::make_programs(const std::vector<ProgramCode>& programs,
                                                    const std::shared_ptr<Family>& family,
                                                    const FamilyLayout* previous,
                                                    const std::vector<Binding>& defaults) const {
  if (programs.empty()) return fail(ErrorCode::invalid_argument, "a family needs a program");
  const auto draft = std::make_shared<VulkanLayout>(family);
  draft->program_count = programs.size();
  std::vector<SpirvSource> sources;
  for (const ProgramCode& code : programs) {
    auto source = read_source(*draft, code);
    if (!source) return about_program(source.error(), sources.size(), programs.size());
    sources.push_back(*std::move(source));
  }
  auto rewritten = draft->spirv.plan_family(std::move(sources), previous);
  const auto layout = rewritten ? draft->finish(erase_all(defaults)) : rewritten.error();
  if (!layout) return layout.error();
  runtime_->log_routes(draft->options().name, draft->routes);
  std::vector<Program> members;
  members.reserve(programs.size());
  for (SpirvProgram& program : *rewritten)
    members.push_back(Program(*layout, draft->add(std::move(program))));
  return members;
}

Result<void> Context::make_material(const Layout& program, const std::vector<Binding>& objects,
                                    std::span<const detail::Value> values,
                                    Material& material) const {
  return MaterialVersion::create(Access::layout(program), *runtime_->store(), erase_all(objects),
                                 values, material);
}

Result<SetLayout> Context::adopt_layout(VkDescriptorSetLayout layout,
                                        const VkDescriptorSetLayoutCreateInfo& info) const {
  auto adopted = DescriptorSetLayout::adopt(VulkanBackend::of(runtime_->backend()).shared_device(),
                                            layout, info);
  if (!adopted) return adopted.error();
  return SetLayout(*std::move(adopted), runtime_->store());
}

Statistics Context::statistics() const {
  const VulkanBackend& backend = VulkanBackend::of(runtime_->backend());
  Statistics statistics;
  backend.report(statistics);
  statistics.material_set_writes = backend.material_set_writes;
  statistics.recorded = runtime_->recorded();
  return statistics;
}

Result<void> Material::bind(Address where, const HostObject& object, std::uint32_t element) {
  return MaterialVersion::bind(*this, where, erase(object), element);
}

Result<HostObject> Material::bound(Address where, std::uint32_t element) const {
  const auto object = MaterialVersion::bound(*this, where, element);
  if (!object) return object.error();
  return restore(*object);
}

Result<VkDescriptorBufferInfo> AnyTable::buffer(const Frame& frame, HostUse use) const {
  const TableState& table = *Access::state(*this);
  if (auto open = Runtime::use_in(frame, table.backend()); !open) return open.error();
  const auto rows = table.all_rows(Access::number(frame));
  if (!rows) return rows.error();
  if (use == HostUse::may_write) table.written_on_gpu = true;
  // No range can be empty.
  return VkDescriptorBufferInfo{buffer_of(*rows->page), 0, std::max(rows->size, 1U)};
}

VkDescriptorSet LastingSet::handle() const { return handle_as<VkDescriptorSet>(set_->handle); }

VkDescriptorSetLayout SetLayout::handle() const { return layout_->handle(); }

Result<LastingSet> SetLayout::allocate() const {
  auto set = store_->pages().with_retry([&] {
    return VulkanBackend::of(store_->backend()).lasting_sets.allocate(*layout_, nullptr);
  });
  if (!set) return set.error();
  return LastingSet(store_->share(*std::move(set), true));
}

}  // namespace ferry::vk
