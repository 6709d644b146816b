// The calls of the C API that take WebGPU's objects.
#include <ferry/webgpu/context.hpp>

#include <ferry/ferry.h>

#include "c/api_handles.hpp"

using namespace ferry;
using namespace ferry::c;

namespace {

struct WebGpu {
  using Context = webgpu::Context;
  using Layout = webgpu::Layout;
  using Program = webgpu::Program;
  using Material = webgpu::Material;
  using Table = webgpu::AnyTable;
  using Frame = webgpu::Frame;
  using Recorder = webgpu::Recorder;
  using DrawPipeline = webgpu::DrawPipeline;
  static constexpr Api api = Api::webgpu;
  static constexpr const char* name = "WebGPU";

  static FerryStatistics statistics(const Context& context) {
    const webgpu::Statistics held = context.statistics();
    return {held.buffers, held.buffer_bytes};
  }

  static webgpu::DrawGeometry geometry_of(const FerryWgpuDrawGeometry& given) {
    webgpu::DrawGeometry geometry;
    for (const auto& [slot, buffer, offset, size] :
         std::span(given.vertex_buffers, given.vertex_buffer_count))
      geometry.vertex_buffer(slot, {buffer, offset, size != 0 ? size : WGPU_WHOLE_SIZE});
    if (given.index_buffer != nullptr)
      geometry.index_buffer({given.index_buffer, given.index_offset}, given.index_format);
    return geometry;
  }
};
using Wgpu = Handles<WebGpu>;

struct WebGpuRecorder final : RecorderOf<WebGpu> {
  using RecorderOf::RecorderOf;

  void scissor(std::uint32_t x, std::uint32_t y, std::uint32_t width,
               std::uint32_t height) override {
    pass.scissor(x, y, width, height);
  }
  void viewport(float x, float y, float width, float height, float min_depth,
                float max_depth) override {
    pass.viewport(x, y, width, height, min_depth, max_depth);
  }
};

webgpu::HostObject object_of(const FerryWgpuObject& object) {
  if (object.buffer != nullptr) {
    return webgpu::Buffer{object.buffer, object.offset,
                          object.size != 0 ? object.size : WGPU_WHOLE_SIZE};
  }
  if (object.view == nullptr && object.sampler != nullptr) return object.sampler;
  return object.view;
}

Result<webgpu::ResourceDeclaration> resource_of(const FerryWgpuResource& resource) {
  const std::string name(text_of(resource.name));
  const auto frequency = frequency_of(resource.frequency);
  if (!frequency) return within(frequency.error(), "resource '", name, "'");
  return webgpu::ResourceDeclaration{name, *frequency, resource.layout, type_of(resource.element),
                                     std::string(text_of(resource.wgsl_type))};
}

Result<webgpu::ProgramCode> code_of(const char* call, FerryDrawnBy drawn_by,
                                    const FerryWgpuShader* shader) {
  if (shader == nullptr || shader->wgsl == nullptr) return lacks(call, "WGSL");
  const auto drawer = drawn_by_of(drawn_by);
  if (!drawer) return drawer.error();
  webgpu::ProgramCode code(*drawer, shader->wgsl);
  const auto read = append_each(code.entry_points, "entry_points", shader->entry_points,
                                shader->entry_point_count,
                                [](const char* name) { return std::string(text_of(name)); });
  if (!read) return read.error();
  return code;
}

/// A FerryWgpuLayoutInfo as the core takes it.
struct WebGpuDeclarations {
  webgpu::LayoutInfo layout;
  webgpu::FamilyOptions options;

  Result<void> read(const char* call, const FerryWgpuLayoutInfo* info) {
    if (info == nullptr) return lacks(call, "info");
    if (info->name != nullptr) options.name = info->name;
    const auto binding_of = [](const FerryWgpuBinding& given) {
      return webgpu::Binding{text_of(given.name), object_of(given.object)};
    };
    const auto group_of = [](FerryWgpuHostGroup given) {
      return webgpu::HostGroup{given.group, given.layout};
    };
    return first_failure(
        {append_each(layout.blocks, "blocks", info->blocks, info->block_count, block_of),
         append_each(layout.resources, "resources", info->resources, info->resource_count,
                     resource_of),
         append_each(options.defaults, "defaults", info->defaults, info->default_count, binding_of),
         append_each(options.host_groups, "host_groups", info->host_groups, info->host_group_count,
                     group_of)});
  }
};

}  // namespace

FerryContext* ferry_wgpu_context_create(const FerryWgpuContextInfo* info, FerryError* error) {
  if (info == nullptr) return no_handle(__func__, "info", error);
  webgpu::DeviceInfo device{info->device, info->adapter, !info->lacks_vertex_storage_buffers};
  if (info->fragment_storage_buffers != nullptr)
    device.fragment_storage_buffers = *info->fragment_storage_buffers;
  return Wgpu::wrap<ContextOf<WebGpu>>(
      webgpu::Context::adopt(device, options_of<webgpu::Options>(info->options)), error);
}

FerryLayout* ferry_wgpu_layout_create(const FerryContext* context, const FerryWgpuLayoutInfo* info,
                                      FerryError* error) {
  const auto* own = Wgpu::as<ContextOf>(context);
  if (own == nullptr) return Wgpu::no_own(__func__, "context", error);
  WebGpuDeclarations declared;
  if (report(declared.read(__func__, info), error)) return nullptr;
  return Wgpu::wrap<LayoutOf<WebGpu>>(own->context.layout(declared.layout, declared.options), error,
                                      own->context);
}

FerryProgram* ferry_wgpu_program_add(const FerryLayout* layout, FerryDrawnBy drawn_by,
                                     const FerryWgpuShader* shader, FerryError* error) {
  const auto* own = Wgpu::as<LayoutOf>(layout);
  if (own == nullptr) return Wgpu::no_own(__func__, "layout", error);
  const auto code = code_of(__func__, drawn_by, shader);
  if (report(code, error)) return nullptr;
  return Wgpu::wrap<ProgramOf<WebGpu>>(own->context.program(own->layout, *code), error,
                                       own->context);
}

FerryProgram* ferry_wgpu_program_create(const FerryContext* context, FerryDrawnBy drawn_by,
                                        const FerryWgpuShader* shader,
                                        const FerryWgpuLayoutInfo* info, FerryError* error) {
  const auto* own = Wgpu::as<ContextOf>(context);
  if (own == nullptr) return Wgpu::no_own(__func__, "context", error);
  const auto code = code_of(__func__, drawn_by, shader);
  WebGpuDeclarations declared;
  if (report(code, error) || report(declared.read(__func__, info), error)) return nullptr;
  const auto family = own->context.family({*code}, declared.layout.blocks,
                                          declared.layout.resources, declared.options);
  return report(family, error) ? nullptr : new ProgramOf<WebGpu>(own->context, family->front());
}

FerryProgram* ferry_wgpu_program_reload(const FerryProgram* program, const FerryWgpuShader* shader,
                                        FerryError* error) {
  const auto* own = Wgpu::as<ProgramOf>(program);
  if (own == nullptr) return Wgpu::no_own(__func__, "program", error);
  const auto code = code_of(__func__, FERRY_DRAWN_BY_FERRY, shader);
  if (report(code, error)) return nullptr;
  const webgpu::Context& context = own->own_layout.context;
  return Wgpu::wrap<ProgramOf<WebGpu>>(context.reload(own->program, code->wgsl, code->entry_points),
                                       error, context);
}

WGPURenderPipeline ferry_wgpu_create_render_pipeline(const FerryProgram* program,
                                                     const WGPURenderPipelineDescriptor* descriptor,
                                                     FerryError* error) {
  const auto* own = Wgpu::as<ProgramOf>(program);
  if (own == nullptr) return Wgpu::no_own(__func__, "program", error);
  if (descriptor == nullptr) return no_handle(__func__, "descriptor", error);
  return handle_or_report(own->program.create_render_pipeline(*descriptor), error);
}

WGPUComputePipeline ferry_wgpu_create_compute_pipeline(
    const FerryProgram* program, const WGPUComputePipelineDescriptor* descriptor,
    FerryError* error) {
  const auto* own = Wgpu::as<ProgramOf>(program);
  if (own == nullptr) return Wgpu::no_own(__func__, "program", error);
  return handle_or_report(
      own->program.create_compute_pipeline(descriptor != nullptr ? *descriptor
                                                                 : WGPUComputePipelineDescriptor{}),
      error);
}

WGPUPipelineLayout ferry_wgpu_pipeline_layout(const FerryLayout* layout) {
  const auto* own = Wgpu::as<LayoutOf>(layout);
  return own != nullptr ? own->layout.layout() : nullptr;
}

const char* ferry_wgpu_program_wgsl(const FerryProgram* program) {
  const auto* own = Wgpu::as<ProgramOf>(program);
  return own != nullptr ? own->program.wgsl().c_str() : nullptr;
}

FerryResult ferry_wgpu_material_bind(FerryMaterial* material, FerryAddress where,
                                     const FerryWgpuObject* object, FerryError* error) {
  const auto bind = [object](webgpu::Material& own, const Address& resource) {
    return own.bind(resource, object_of(*object));
  };
  return report(Wgpu::bind_in(__func__, material, where, object, bind), error);
}

FerryResult ferry_wgpu_upload_table(const FerryFrame* frame, WGPUCommandEncoder encoder,
                                    FerryTable* table, FerryError* error) {
  const auto* own = Wgpu::as<FrameOf>(frame);
  auto* const rows = Wgpu::as<TableOf>(table);
  if (own == nullptr) return report(Wgpu::lacks_own(__func__, "frame"), error);
  if (rows == nullptr) return report(Wgpu::lacks_own(__func__, "table"), error);
  return report(own->frame.upload(encoder, rows->table), error);
}

FerryResult ferry_wgpu_upload_list(const FerryFrame* frame, WGPUCommandEncoder encoder,
                                   FerryList* list, FerryError* error) {
  const auto* own = Wgpu::as<FrameOf>(frame);
  if (own == nullptr) return report(Wgpu::lacks_own(__func__, "frame"), error);
  if (list == nullptr) return report(Wgpu::lacks_own(__func__, "list"), error);
  return report(own->frame.upload(encoder, list->list), error);
}

FerryResult ferry_wgpu_list_insert(FerryList* list, const FerryWgpuDrawPipeline* pipeline,
                                   const FerryWgpuDrawGeometry* geometry, FerryMesh mesh,
                                   const FerryMaterial* material, FerryRow row, FerryListDraw* draw,
                                   FerryError* error) {
  return report(Wgpu::insert(__func__, list, pipeline, geometry, mesh, material, row), draw, error);
}

FerryResult ferry_wgpu_list_set(FerryList* list, FerryListDraw draw,
                                const FerryWgpuDrawPipeline* pipeline,
                                const FerryWgpuDrawGeometry* geometry, FerryMesh mesh,
                                const FerryMaterial* material, FerryRow row, FerryError* error) {
  return report(Wgpu::set(__func__, list, draw, pipeline, geometry, mesh, material, row), error);
}

FerryResult ferry_wgpu_list_replace_pipeline(FerryList* list, const FerryWgpuDrawPipeline* before,
                                             const FerryWgpuDrawPipeline* after, uint32_t* count,
                                             FerryError* error) {
  return report(Wgpu::replace(__func__, list, before, after), count, error);
}

FerryResult ferry_wgpu_list_replace_geometry(FerryList* list, const FerryWgpuDrawGeometry* before,
                                             const FerryWgpuDrawGeometry* after, uint32_t* count,
                                             FerryError* error) {
  return report(Wgpu::replace(__func__, list, before, after), count, error);
}

FerryRecorder* ferry_wgpu_record_render(const FerryFrame* frame, WGPURenderPassEncoder pass,
                                        FerryError* error) {
  return Wgpu::record<WebGpuRecorder>(__func__, frame, pass, error);
}

FerryRecorder* ferry_wgpu_record_compute(const FerryFrame* frame, WGPUComputePassEncoder pass,
                                         FerryError* error) {
  return Wgpu::record<WebGpuRecorder>(__func__, frame, pass, error);
}

void ferry_wgpu_use_render(FerryRecorder* recorder, const FerryProgram* program,
                           WGPURenderPipeline pipeline) {
  Wgpu::use(__func__, recorder, program, pipeline);
}

void ferry_wgpu_use_compute(FerryRecorder* recorder, const FerryProgram* program,
                            WGPUComputePipeline pipeline) {
  Wgpu::use(__func__, recorder, program, pipeline);
}

void ferry_wgpu_bind(FerryRecorder* recorder, FerryAddress where, const FerryWgpuObject* object) {
  Wgpu::bind_in(
      __func__, recorder, where, object,
      [object](webgpu::Recorder& pass, const Address& at) { pass.bind(at, object_of(*object)); });
}

void ferry_wgpu_vertex_buffer(FerryRecorder* recorder, uint32_t slot, WGPUBuffer buffer,
                              uint64_t offset, uint64_t size) {
  if (auto* pass = Wgpu::pass_of(recorder, __func__))
    pass->vertex_buffer(slot, {buffer, offset, size});
}

void ferry_wgpu_index_buffer(FerryRecorder* recorder, WGPUBuffer buffer, WGPUIndexFormat format,
                             uint64_t offset, uint64_t size) {
  if (auto* pass = Wgpu::pass_of(recorder, __func__))
    pass->index_buffer({buffer, offset, size}, format);
}

void ferry_wgpu_draw_list_with(FerryRecorder* recorder, const FerryList* list,
                               void (*choose)(void* user, WGPURenderPipeline own,
                                              FerryWgpuDrawPipeline* chosen),
                               void* user) {
  Wgpu::draw_with(__func__, recorder, list, choose, user);
}
