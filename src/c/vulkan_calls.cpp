// The calls of the C API that take Vulkan's objects.
#include <ferry/vulkan/context.hpp>

#include <ferry/ferry.h>

#include <bit>

#include "c/api_handles.hpp"

using namespace ferry;
using namespace ferry::c;

struct FerryVkShaderObjects {
  vk::ShaderObjects shaders;
};

namespace {

struct Vulkan {
  using Context = vk::Context;
  using Layout = vk::Layout;
  using Program = vk::Program;
  using Material = vk::Material;
  using Table = vk::AnyTable;
  using Frame = vk::Frame;
  using Recorder = vk::Recorder;
  using DrawPipeline = vk::DrawPipeline;
  static constexpr Api api = Api::vulkan;
  static constexpr const char* name = "Vulkan";

  static FerryStatistics statistics(const Context& context) {
    const vk::Statistics held = context.statistics();
    return {held.pages, held.page_bytes, held.device_local_bytes, held.descriptor_pools,
            held.descriptor_sets};
  }

  static vk::DrawGeometry geometry_of(const FerryVkDrawGeometry& given) {
    vk::DrawGeometry geometry;
    for (const auto& [binding, buffer, offset] :
         std::span(given.vertex_buffers, given.vertex_buffer_count))
      geometry.vertex_buffer(binding, buffer, offset);
    if (given.index_buffer != VK_NULL_HANDLE)
      geometry.index_buffer(given.index_buffer, given.index_type, given.index_offset);
    return geometry;
  }
};
using Vk = Handles<Vulkan>;

struct VulkanRecorder final : RecorderOf<Vulkan> {
  using RecorderOf::RecorderOf;

  void scissor(std::uint32_t x, std::uint32_t y, std::uint32_t width,
               std::uint32_t height) override {
    pass.scissor({{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)}, {width, height}});
  }
  void viewport(float x, float y, float width, float height, float min_depth,
                float max_depth) override {
    pass.viewport({x, y, width, height, min_depth, max_depth});
  }
};

/// Indexed by the bits of FerryVkFeatures.
constexpr std::array feature_bits{
    &vk::Features::multi_draw_indirect,  &vk::Features::draw_indirect_first_instance,
    &vk::Features::inline_uniform_block, &vk::Features::push_descriptor,
    &vk::Features::storage_8_bit,        &vk::Features::storage_16_bit,
    &vk::Features::descriptor_indexing,  &vk::Features::draw_indirect_count};
static_assert(feature_bits.size() == sizeof(vk::Features));

// A Stage is the number of its bit in VkShaderStageFlags.
static_assert(mask_of(Stage::compute) == VK_SHADER_STAGE_COMPUTE_BIT &&
              mask_of(Stage::callable) == VK_SHADER_STAGE_CALLABLE_BIT_KHR);
constexpr StageMask every_stage = 2 * mask_of(Stage::callable) - 1;
static_assert(static_cast<int>(Language::slang_row_major) == FERRY_LANGUAGE_SLANG_ROW_MAJOR);

std::optional<Stage> stage_of(VkShaderStageFlags bit) {
  if (!std::has_single_bit(bit) || bit > every_stage) return std::nullopt;
  return static_cast<Stage>(std::countr_zero(bit));
}

vk::HostObject object_of(const FerryVkObject& object) {
  if (object.buffer != VK_NULL_HANDLE)
    return vk::Buffer{object.buffer, object.offset, object.size != 0 ? object.size : VK_WHOLE_SIZE};
  if (object.acceleration_structure != VK_NULL_HANDLE)
    return vk::AccelerationStructure{object.acceleration_structure};
  if (object.texels != VK_NULL_HANDLE) return vk::TexelBuffer{object.texels};
  if (object.view == VK_NULL_HANDLE && object.sampler != VK_NULL_HANDLE)
    return vk::Sampler{object.sampler};
  return vk::Texture{object.view, object.sampler, object.layout};
}

Result<ShaderCode> shader_of(const FerryVkShader& shader) {
  if (shader.words == nullptr && shader.word_count != 0)
    return null_array("words", shader.word_count);
  if (shader.language > FERRY_LANGUAGE_SLANG_ROW_MAJOR)
    return unknown("FerryLanguage", shader.language);
  ShaderCode code(std::span(shader.words, shader.word_count), text_of(shader.entry_point),
                  static_cast<Language>(shader.language));
  code.stage = stage_of(shader.stage);
  if (shader.stage != 0 && !code.stage) return unknown("single shader stage", shader.stage);
  const auto read = append_each(code.constants, "constants", shader.constants,
                                shader.constant_count, [](FerryVkConstant constant) {
                                  return ShaderCode::Constant{constant.id, constant.value};
                                });
  if (!read) return read.error();
  return code;
}

Result<SlotDeclaration> slot_of(const FerryVkResource& resource) {
  const std::string name(text_of(resource.name));
  const auto frequency = frequency_of(resource.frequency);
  const auto kind = kind_of(resource.kind);
  if (!frequency || !kind)
    return within(frequency ? kind.error() : frequency.error(), "resource '", name, "'");
  return SlotDeclaration{name,
                         *frequency,
                         {resource.set, resource.binding},
                         *kind,
                         std::max(resource.count, 1U),
                         type_of(resource.type)};
}

/// A FerryVkLayoutInfo as the core takes it.
struct VulkanDeclarations {
  vk::LayoutInfo layout;
  vk::FamilyOptions options;

  Result<void> read(const vk::Context& context, const FerryVkLayoutInfo& info) {
    if (info.name != nullptr) options.name = info.name;
    if (info.stages != 0) layout.stages = info.stages & every_stage;
    const auto binding_of = [](const FerryVkBinding& given) {
      return vk::Binding{text_of(given.name), object_of(given.object), given.object.element};
    };
    const auto host_set_of = [&](const FerryVkHostSet& given) -> Result<vk::HostSet> {
      if (given.info == nullptr)
        return fail(ErrorCode::invalid_argument, "host set ", given.set, " has no create info");
      const auto adopted = context.adopt_layout(given.layout, *given.info);
      if (!adopted) return adopted.error();
      return vk::HostSet{given.set, *adopted};
    };
    const auto length_of = [](const FerryVkArrayLength& given) {
      return given.name != nullptr ? ArrayLength(given.name, given.length)
                                   : ArrayLength(Slot{given.set, given.binding}, given.length);
    };
    return first_failure(
        {append_each(layout.blocks, "blocks", info.blocks, info.block_count, block_of),
         append_each(layout.shaders, "shaders", info.shaders, info.shader_count, shader_of),
         append_each(layout.resources, "resources", info.resources, info.resource_count, slot_of),
         append_each(options.defaults, "defaults", info.defaults, info.default_count, binding_of),
         append_each(options.host_sets, "host_sets", info.host_sets, info.host_set_count,
                     host_set_of),
         append_each(options.host_push_ranges, "host_push_ranges", info.host_push_ranges,
                     info.host_push_range_count, std::identity()),
         append_each(options.array_lengths, "array_lengths", info.array_lengths,
                     info.array_length_count, length_of)});
  }
};

/// Calls `create(program, options)`, and writes the pipeline that it returns.
template <class Create>
Result<void> create_pipeline(const char* call, const FerryProgram* program,
                             const FerryVkPipelineOptions* options, VkPipeline* pipeline,
                             Create create) {
  if (pipeline == nullptr) return lacks(call, "place for the pipeline");
  *pipeline = VK_NULL_HANDLE;
  const auto* own = Vk::as<ProgramOf>(program);
  if (own == nullptr) return Vk::lacks_own(call, "program");
  const FerryVkPipelineOptions given = options != nullptr ? *options : FerryVkPipelineOptions{};
  const Result<VkPipeline> made =
      create(own->program,
             vk::PipelineOptions{given.cache, given.allocator, given.all_attributes_per_vertex});
  if (!made) return made.error();
  *pipeline = *made;
  return {};
}

}  // namespace

FerryVkFeatures ferry_vk_features(const VkDeviceCreateInfo* info) {
  const vk::Features features = info != nullptr ? vk::Features::of(*info) : vk::Features{};
  FerryVkFeatures bits = 0;
  for (std::size_t bit = 0; bit < feature_bits.size(); ++bit)
    bits |= features.*feature_bits[bit] ? 1U << bit : 0;
  return bits;
}

FerryContext* ferry_vk_context_create(const FerryVkContextInfo* info, FerryError* error) {
  if (info == nullptr) return no_handle(__func__, "info", error);
  vk::DeviceInfo device{info->instance, info->physical_device, info->device,
                        info->get_instance_proc_addr};
  for (std::size_t bit = 0; bit < feature_bits.size(); ++bit)
    device.enabled.*feature_bits[bit] = (info->features >> bit & 1U) != 0;
  if (info->api_version != 0) device.api_version = info->api_version;
  auto options = options_of<vk::Options>(info->options);
  options.extra_usage = info->extra_usage;
  if (report(append_each(options.queue_families, "queue_families", info->queue_families,
                         info->queue_family_count, std::identity()),
             error))
    return nullptr;
  return Vk::wrap<ContextOf<Vulkan>>(vk::Context::adopt(device, options), error);
}

FerryLayout* ferry_vk_layout_create(const FerryContext* context, const FerryVkLayoutInfo* info,
                                    FerryError* error) {
  const auto* own = Vk::as<ContextOf>(context);
  if (own == nullptr) return Vk::no_own(__func__, "context", error);
  if (info == nullptr) return no_handle(__func__, "info", error);
  VulkanDeclarations declared;
  if (report(declared.read(own->context, *info), error)) return nullptr;
  return Vk::wrap<LayoutOf<Vulkan>>(own->context.layout(declared.layout, declared.options), error,
                                    own->context);
}

FerryProgram* ferry_vk_program_add(const FerryLayout* layout, FerryDrawnBy drawn_by,
                                   const FerryVkShader* stages, size_t stage_count,
                                   FerryError* error) {
  const auto* own = Vk::as<LayoutOf>(layout);
  if (own == nullptr) return Vk::no_own(__func__, "layout", error);
  const auto drawer = drawn_by_of(drawn_by);
  std::vector<ShaderCode> code;
  if (report(drawer, error) ||
      report(append_each(code, "stages", stages, stage_count, shader_of), error))
    return nullptr;
  return Vk::wrap<ProgramOf<Vulkan>>(own->context.program(own->layout, {*drawer, std::move(code)}),
                                     error, own->context);
}

FerryProgram* ferry_vk_program_create(const FerryContext* context, FerryDrawnBy drawn_by,
                                      const FerryVkLayoutInfo* info, FerryError* error) {
  const auto* own = Vk::as<ContextOf>(context);
  if (own == nullptr) return Vk::no_own(__func__, "context", error);
  if (info == nullptr) return no_handle(__func__, "info", error);
  if (info->resource_count != 0 || info->stages != 0) {
    report(fail(ErrorCode::invalid_argument, __func__,
                "() takes no 'resources' and no 'stages'; they are for ferry_vk_layout_create()"),
           error);
    return nullptr;
  }
  const auto drawer = drawn_by_of(drawn_by);
  VulkanDeclarations declared;
  if (report(drawer, error) || report(declared.read(own->context, *info), error)) return nullptr;
  return Vk::wrap<ProgramOf<Vulkan>>(
      own->context.program(*drawer, std::move(declared.layout.shaders), declared.layout.blocks,
                           declared.options),
      error, own->context);
}

FerryProgram* ferry_vk_program_reload(const FerryProgram* program, const FerryVkShader* stages,
                                      size_t stage_count, FerryError* error) {
  const auto* own = Vk::as<ProgramOf>(program);
  if (own == nullptr) return Vk::no_own(__func__, "program", error);
  std::vector<ShaderCode> code;
  if (report(append_each(code, "stages", stages, stage_count, shader_of), error)) return nullptr;
  const vk::Context& context = own->own_layout.context;
  return Vk::wrap<ProgramOf<Vulkan>>(context.reload(own->program, std::move(code)), error, context);
}

FerryResult ferry_vk_create_graphics_pipeline(const FerryProgram* program,
                                              const VkGraphicsPipelineCreateInfo* info,
                                              const FerryVkPipelineOptions* options,
                                              VkPipeline* pipeline, FerryError* error) {
  const auto create = [info, call = __func__](const vk::Program& own,
                                              const vk::PipelineOptions& chosen) {
    return info != nullptr ? own.create_graphics_pipeline(*info, chosen) : lacks(call, "info");
  };
  return report(create_pipeline(__func__, program, options, pipeline, create), error);
}

FerryResult ferry_vk_create_compute_pipeline(const FerryProgram* program,
                                             const VkComputePipelineCreateInfo* info,
                                             const FerryVkPipelineOptions* options,
                                             VkPipeline* pipeline, FerryError* error) {
  const auto create = [info](const vk::Program& own, const vk::PipelineOptions& chosen) {
    return own.create_compute_pipeline(info != nullptr ? *info : VkComputePipelineCreateInfo{},
                                       chosen);
  };
  return report(create_pipeline(__func__, program, options, pipeline, create), error);
}

FerryResult ferry_vk_create_ray_tracing_pipeline(const FerryProgram* program,
                                                 const VkRayTracingPipelineCreateInfoKHR* info,
                                                 const FerryVkPipelineOptions* options,
                                                 VkPipeline* pipeline, FerryError* error) {
  const auto create = [info, call = __func__](const vk::Program& own,
                                              const vk::PipelineOptions& chosen) {
    return info != nullptr ? own.create_ray_tracing_pipeline(*info, chosen) : lacks(call, "info");
  };
  return report(create_pipeline(__func__, program, options, pipeline, create), error);
}

VkPipelineLayout ferry_vk_pipeline_layout(const FerryLayout* layout) {
  const auto* own = Vk::as<LayoutOf>(layout);
  return own != nullptr ? own->layout.layout() : VK_NULL_HANDLE;
}

FerryVkShader ferry_vk_program_shader(const FerryProgram* program, VkShaderStageFlags stage) {
  const auto* own = Vk::as<ProgramOf>(program);
  const std::optional<Stage> wanted = stage_of(stage);
  if (own == nullptr || !wanted || own->program.spirv(*wanted).empty()) return {};
  const std::span<const std::uint32_t> words = own->program.spirv(*wanted);
  return {words.data(), words.size(), own->program.entry_point(*wanted), stage};
}

FerryVkShader ferry_vk_program_shader_at(const FerryProgram* program, size_t index) {
  const auto* own = Vk::as<ProgramOf>(program);
  if (own == nullptr) return {};
  const std::vector<vk::ProgramShader> shaders = own->program.shaders();
  if (index >= shaders.size()) return {};
  const auto& [stage, words, entry_point] = shaders[index];
  return {words.data(), words.size(), entry_point, static_cast<VkShaderStageFlags>(stage)};
}

FerryVkLayoutParts ferry_vk_layout_parts(const FerryLayout* layout) {
  const auto* own = Vk::as<LayoutOf>(layout);
  if (own == nullptr) return {};
  const auto sets = own->layout.set_layouts();
  const auto ranges = own->layout.push_ranges();
  return {sets.data(), static_cast<uint32_t>(sets.size()), ranges.data(),
          static_cast<uint32_t>(ranges.size())};
}

FerryVkShaderObjects* ferry_vk_shader_objects_create(const FerryProgram* program,
                                                     const VkShaderEXT* shaders, size_t count,
                                                     bool all_attributes_per_vertex,
                                                     FerryError* error) {
  const auto* own = Vk::as<ProgramOf>(program);
  if (own == nullptr) return Vk::no_own(__func__, "program", error);
  if (shaders == nullptr) return no_handle(__func__, "shader objects", error);
  const auto made = own->program.shader_objects({shaders, count}, {all_attributes_per_vertex});
  return report(made, error) ? nullptr : new FerryVkShaderObjects{*made};
}

void ferry_vk_shader_objects_destroy(FerryVkShaderObjects* shaders) { delete shaders; }

FerryResult ferry_vk_material_bind(FerryMaterial* material, FerryAddress where,
                                   const FerryVkObject* object, FerryError* error) {
  const auto bind = [object](vk::Material& own, const Address& resource) {
    return own.bind(resource, object_of(*object), object->element);
  };
  return report(Vk::bind_in(__func__, material, where, object, bind), error);
}

FerryResult ferry_vk_list_insert(FerryList* list, const FerryVkDrawPipeline* pipeline,
                                 const FerryVkDrawGeometry* geometry, FerryMesh mesh,
                                 const FerryMaterial* material, FerryRow row, FerryListDraw* draw,
                                 FerryError* error) {
  return report(Vk::insert(__func__, list, pipeline, geometry, mesh, material, row), draw, error);
}

FerryResult ferry_vk_list_set(FerryList* list, FerryListDraw draw,
                              const FerryVkDrawPipeline* pipeline,
                              const FerryVkDrawGeometry* geometry, FerryMesh mesh,
                              const FerryMaterial* material, FerryRow row, FerryError* error) {
  return report(Vk::set(__func__, list, draw, pipeline, geometry, mesh, material, row), error);
}

FerryResult ferry_vk_list_replace_pipeline(FerryList* list, const FerryVkDrawPipeline* before,
                                           const FerryVkDrawPipeline* after, uint32_t* count,
                                           FerryError* error) {
  return report(Vk::replace(__func__, list, before, after), count, error);
}

FerryResult ferry_vk_list_replace_geometry(FerryList* list, const FerryVkDrawGeometry* before,
                                           const FerryVkDrawGeometry* after, uint32_t* count,
                                           FerryError* error) {
  return report(Vk::replace(__func__, list, before, after), count, error);
}

FerryRecorder* ferry_vk_record(const FerryFrame* frame, VkCommandBuffer commands,
                               FerryError* error) {
  return Vk::record<VulkanRecorder>(__func__, frame, commands, error);
}

void ferry_vk_use(FerryRecorder* recorder, const FerryProgram* program, VkPipeline pipeline) {
  Vk::use(__func__, recorder, program, pipeline);
}

void ferry_vk_use_shader_objects(FerryRecorder* recorder, const FerryVkShaderObjects* shaders) {
  auto* const pass = Vk::pass_of(recorder, __func__);
  if (pass == nullptr) return;
  if (shaders == nullptr) return Vk::stop(*recorder, __func__, "shader objects");
  pass->use(shaders->shaders);
}

void ferry_vk_bind(FerryRecorder* recorder, FerryAddress where, const FerryVkObject* object) {
  Vk::bind_in(__func__, recorder, where, object, [object](vk::Recorder& pass, const Address& at) {
    pass.bind(at, object_of(*object), object->element);
  });
}

void ferry_vk_vertex_buffer(FerryRecorder* recorder, uint32_t binding, VkBuffer buffer,
                            VkDeviceSize offset) {
  if (auto* pass = Vk::pass_of(recorder, __func__)) pass->vertex_buffer(binding, buffer, offset);
}

void ferry_vk_index_buffer(FerryRecorder* recorder, VkBuffer buffer, VkIndexType type,
                           VkDeviceSize offset) {
  if (auto* pass = Vk::pass_of(recorder, __func__)) pass->index_buffer(buffer, type, offset);
}

void ferry_vk_depth_bias(FerryRecorder* recorder, float constant_factor, float clamp,
                         float slope_factor) {
  if (auto* pass = Vk::pass_of(recorder, __func__))
    pass->depth_bias(constant_factor, clamp, slope_factor);
}

void ferry_vk_cull_mode(FerryRecorder* recorder, VkCullModeFlags mode) {
  if (auto* pass = Vk::pass_of(recorder, __func__)) pass->cull_mode(mode);
}

FerryResult ferry_vk_allocate(FerryRecorder* recorder, size_t size, FerryVkSlice* slice,
                              FerryError* error) {
  const auto allocate = [&, call = __func__]() -> Result<void> {
    if (slice == nullptr) return lacks(call, "place for the slice");
    *slice = {};
    auto* const own = Vk::as<RecorderOf>(recorder);
    if (own == nullptr) return Vk::lacks_own(call, "recorder");
    const auto made = own->pass.allocate(size);
    if (!made) return made.error();
    *slice = {made->buffer, made->offset, made->bytes.data(), made->address};
    return {};
  };
  return report(allocate(), error);
}

void ferry_vk_upload_table(FerryRecorder* recorder, FerryTable* table) {
  auto* const pass = Vk::pass_of(recorder, __func__);
  if (pass == nullptr) return;
  auto* const own = Vk::as<TableOf>(table);
  if (own == nullptr) return Vk::stop(*recorder, __func__, "table");
  pass->upload(own->table);
}

void ferry_vk_upload_list(FerryRecorder* recorder, FerryList* list) {
  auto* const pass = Vk::pass_of(recorder, __func__);
  if (pass == nullptr) return;
  if (list == nullptr) return Vk::stop(*recorder, __func__, "list");
  pass->upload(list->list);
}

void ferry_vk_draw_list_with(FerryRecorder* recorder, const FerryList* list,
                             void (*choose)(void* user, VkPipeline own,
                                            FerryVkDrawPipeline* chosen),
                             void* user) {
  Vk::draw_with(__func__, recorder, list, choose, user);
}
