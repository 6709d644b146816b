#include "bench/sdl/row.hpp"

#include <array>
#include <cstddef>

#include "bench/sdl/device.hpp"
#include "bench/shaders.hpp"
#include "host/clock.hpp"

namespace ferry::tool::bench::sdl {
namespace {

constexpr SDL_GPUTextureFormat color_format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM;
constexpr SDL_GPUTextureFormat depth_format = SDL_GPU_TEXTUREFORMAT_D32_FLOAT;

/// The uniform slots of each stage, which slots.glsl has as bindings.
enum VertexSlot : std::uint32_t { vertex_frame, vertex_object, vertex_slots };
enum FragmentSlot : std::uint32_t { fragment_material, fragment_frame, fragment_object, lit_slots };

Owned<SDL_GPUShader> make_shader(const Device& device, std::span<const std::uint32_t> spirv,
                                 SDL_GPUShaderStage stage, std::uint32_t samplers,
                                 std::uint32_t uniforms) {
  const SDL_GPUShaderCreateInfo info{.code_size = spirv.size_bytes(),
                                     .code = reinterpret_cast<const Uint8*>(spirv.data()),
                                     .entrypoint = "main",
                                     .format = SDL_GPU_SHADERFORMAT_SPIRV,
                                     .stage = stage,
                                     .num_samplers = samplers,
                                     .num_uniform_buffers = uniforms};
  return device.create(device.sdl.SDL_CreateGPUShader, info, device.sdl.SDL_ReleaseGPUShader);
}

Owned<SDL_GPUGraphicsPipeline> make_pipeline(const Device& device, const Workload& workload,
                                             std::uint32_t pipeline) {
  const bool bare = workload.library.size() == 0;
  const auto samplers = static_cast<std::uint32_t>(bare ? 0 : workload.library.textures(0).size());
  const std::uint32_t uniforms =
      workload.kind == Kind::lit ? std::uint32_t{lit_slots} : (bare ? 0 : 1);
  const auto vertex = make_shader(device, vertex_shader(workload.kind, Path::sdl),
                                  SDL_GPU_SHADERSTAGE_VERTEX, 0, vertex_slots);
  const auto fragment = make_shader(device, fragment_shader(workload.kind, Path::sdl, pipeline),
                                    SDL_GPU_SHADERSTAGE_FRAGMENT, samplers, uniforms);
  const SDL_GPUVertexBufferDescription buffer{0, sizeof(Vertex), SDL_GPU_VERTEXINPUTRATE_VERTEX};
  const std::array<SDL_GPUVertexAttribute, 2> attributes{
      {{0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, offsetof(Vertex, position)},
       {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT, offsetof(Vertex, brightness)}}};
  const SDL_GPUColorTargetDescription color{color_format};
  const SDL_GPUGraphicsPipelineCreateInfo info{
      .vertex_shader = vertex.get(),
      .fragment_shader = fragment.get(),
      .vertex_input_state = {&buffer, 1, attributes.data(), attributes.size()},
      .primitive_type = SDL_GPU_PRIMITIVETYPE_TRIANGLELIST,
      .rasterizer_state = {.cull_mode =
                               workload.closed ? SDL_GPU_CULLMODE_BACK : SDL_GPU_CULLMODE_NONE,
                           .front_face = SDL_GPU_FRONTFACE_COUNTER_CLOCKWISE,
                           .enable_depth_clip = true},
      .depth_stencil_state = {.compare_op = SDL_GPU_COMPAREOP_LESS_OR_EQUAL,
                              .enable_depth_test = !workload.layered,
                              .enable_depth_write = true},
      .target_info = {&color, 1, depth_format, true}};
  return device.create(device.sdl.SDL_CreateGPUGraphicsPipeline, info,
                       device.sdl.SDL_ReleaseGPUGraphicsPipeline);
}

template <class Container>
std::vector<std::span<const std::byte>> bytes_of_each(std::span<const Container> all) {
  std::vector<std::span<const std::byte>> spans;
  for (const Container& each : all) spans.push_back(std::as_bytes(std::span(each)));
  return spans;
}

class SdlPlayer final : public Player, RowFacts {
 public:
  SdlPlayer(const Device& device, const Workload& workload)
      : device_(device),
        workload_(workload),
        color_(device.texture(picture_side, color_format, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET)),
        depth_(
            device.texture(picture_side, depth_format, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET)),
        vertices_(device.upload_buffers(SDL_GPU_BUFFERUSAGE_VERTEX,
                                        bytes_of_each(std::span(workload.vertex_buffers)))),
        indices_(device.upload_buffers(SDL_GPU_BUFFERUSAGE_INDEX,
                                       bytes_of_each(std::span(&workload.indices, 1)))),
        // All zeros mean the nearest texel, and repeating.
        sampler_(device.create(device.sdl.SDL_CreateGPUSampler, SDL_GPUSamplerCreateInfo{},
                               device.sdl.SDL_ReleaseGPUSampler)) {
    std::vector<std::array<std::uint32_t, 4>> chequers(workload.textures);
    for (std::uint32_t index = 0; index < workload.textures; ++index)
      chequers[index] = chequer_of(index);
    textures_ = device.upload_textures(2, bytes_of_each(std::span(std::as_const(chequers))));
    for (std::uint32_t pipeline = 0; pipeline < workload.pipelines; ++pipeline) {
      pipelines_.push_back(make_pipeline(device, workload, pipeline));
    }
  }

  FrameCost play(const FrameData& frame, Take take) override {
    const Clock::time_point start = Clock::now();
    SDL_GPUCommandBuffer* commands = device_.begin();
    run_recording(take, [&] { record(commands, frame); });
    if (!take.submitted) {
      device_.sdl.SDL_CancelGPUCommandBuffer(commands);
      return {frame.count(), ms_since(start)};
    }
    const auto fence = device_.submit(commands);
    const double cpu_ms = ms_since(start);
    device_.wait(fence);
    return {frame.count(), cpu_ms, ms_since(start) - cpu_ms};
  }

  [[nodiscard]] std::vector<std::uint8_t> read_pixels() const override {
    return device_.read(color_.get(), picture_side);
  }
  [[nodiscard]] const RowFacts& row() const override { return *this; }
  [[nodiscard]] Place place() const override { return Place::unknown; }

 private:
  void record(SDL_GPUCommandBuffer* commands, const FrameData& frame) const {
    const Functions& sdl = device_.sdl;
    const SDL_GPUColorTargetInfo color{.texture = color_.get(),
                                       .clear_color = {0, 0, 0, 1},
                                       .load_op = SDL_GPU_LOADOP_CLEAR,
                                       .store_op = SDL_GPU_STOREOP_STORE};
    const SDL_GPUDepthStencilTargetInfo depth{.texture = depth_.get(),
                                              .clear_depth = 1,
                                              .load_op = SDL_GPU_LOADOP_CLEAR,
                                              .store_op = SDL_GPU_STOREOP_DONT_CARE,
                                              .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE,
                                              .stencil_store_op = SDL_GPU_STOREOP_DONT_CARE};
    SDL_GPURenderPass* pass = sdl.SDL_BeginGPURenderPass(commands, &color, 1, &depth);
    // SDL flips the viewport. Undoing that in the shader would round edges otherwise than the other
    // rows do, on a rasterizer with few subpixel bits.
    const SDL_GPUViewport unflipped{0, picture_side, picture_side, -float{picture_side}, 0, 1};
    sdl.SDL_SetGPUViewport(pass, &unflipped);
    const SDL_GPUBufferBinding indices{indices_.front().get()};
    sdl.SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPU_INDEXELEMENTSIZE_32BIT);
    if (workload_.kind == Kind::lit) {
      draw_objects<LitMaterial>(commands, pass, frame);
    } else if (workload_.kind == Kind::textured) {
      draw_objects<TexturedMaterial>(commands, pass, frame);
    } else {
      draw_objects<void>(commands, pass, frame);
    }
    sdl.SDL_EndGPURenderPass(pass);
  }

  /// `Source` is the workload's SharedMaterial, or void.
  template <class Source>
  void draw_objects(SDL_GPUCommandBuffer* commands, SDL_GPURenderPass* pass,
                    FrameData frame) const {
    constexpr bool lit = std::is_same_v<Source, LitMaterial>;
    const Functions& sdl = device_.sdl;
    const auto use = [&](std::uint32_t pipeline) {
      sdl.SDL_BindGPUGraphicsPipeline(pass, pipelines_[pipeline].get());
    };
    const auto bind = [&](std::uint32_t buffer) {
      const SDL_GPUBufferBinding vertices{vertices_[buffer].get()};
      sdl.SDL_BindGPUVertexBuffers(pass, 0, &vertices, 1);
    };
    use(0);
    bind(0);
    if constexpr (lit) {
      sdl.SDL_PushGPUVertexUniformData(commands, vertex_frame, frame.lighting, sizeof(Lighting));
      sdl.SDL_PushGPUFragmentUniformData(commands, fragment_frame, frame.lighting,
                                         sizeof(Lighting));
    } else {
      sdl.SDL_PushGPUVertexUniformData(commands, vertex_frame, &frame.camera, sizeof(Camera));
    }
    [[maybe_unused]] std::uint32_t material = UINT32_MAX;
    walk<std::is_same_v<Source, TexturedMaterial>>(frame, use, bind, [&](std::uint32_t index) {
      if constexpr (!std::is_void_v<Source>) {
        if (frame.material_of[index] != material) {
          material = frame.material_of[index];
          give_material(commands, pass, workload_.library.as<Source>()[material]);
        }
      }
      const Object* object = &frame.objects[index];
      sdl.SDL_PushGPUVertexUniformData(commands, vertex_object, object, sizeof *object);
      if constexpr (lit) {
        sdl.SDL_PushGPUFragmentUniformData(commands, fragment_object, object, sizeof *object);
      }
      const Mesh& mesh = frame.mesh(index);
      sdl.SDL_DrawGPUIndexedPrimitives(pass, mesh.index_count, 1, mesh.first_index,
                                       mesh.vertex_offset, 0);
    });
  }

  template <class Block, std::size_t Count>
  void give_material(SDL_GPUCommandBuffer* commands, SDL_GPURenderPass* pass,
                     const SharedMaterial<Block, Count>& material) const {
    std::array<SDL_GPUTextureSamplerBinding, Count> bindings{};
    for (std::size_t slot = 0; slot < Count; ++slot) {
      bindings[slot] = {textures_[material.textures[slot]].get(), sampler_.get()};
    }
    device_.sdl.SDL_BindGPUFragmentSamplers(pass, 0, bindings.data(), Count);
    device_.sdl.SDL_PushGPUFragmentUniformData(commands, fragment_material, &material.block,
                                               sizeof(Block));
  }

  const Device& device_;
  const Workload& workload_;
  Owned<SDL_GPUTexture> color_;
  Owned<SDL_GPUTexture> depth_;
  std::vector<Owned<SDL_GPUBuffer>> vertices_;
  std::vector<Owned<SDL_GPUBuffer>> indices_;
  Owned<SDL_GPUSampler> sampler_;
  std::vector<Owned<SDL_GPUTexture>> textures_;
  std::vector<Owned<SDL_GPUGraphicsPipeline>> pipelines_;
};

}  // namespace

std::unique_ptr<Player> Rival::make_player(const Workload& workload) {
  if (!device_) device_ = std::make_shared<Device>(device_name_);
  return std::make_unique<SdlPlayer>(*device_, workload);
}

}  // namespace ferry::tool::bench::sdl
