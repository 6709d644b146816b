#include "ferry_renderer.hpp"

#include <cstdio>
#include <cstdlib>

#include "glsl.hpp"

namespace {

/// Returns whether `result` is a success, and reports it if not.
template <class T>
bool succeeded(const ferry::Result<T>& result) {
  if (!result) std::fprintf(stderr, "error: %s\n", result.error().message.c_str());
  return static_cast<bool>(result);
}

/// For what the game can't go on without.
template <class T>
T required(ferry::Result<T> result) {
  if (!succeeded(result)) std::exit(1);
  return *std::move(result);
}

std::span<const std::byte> bytes_of(const void* data, std::size_t size) {
  return {static_cast<const std::byte*>(data), size};
}

}  // namespace

FerryRenderer::FerryRenderer(Engine& engine, std::filesystem::path assets)
    : engine_(engine),
      assets_(std::move(assets)),
      textures_(engine),
      context_(required(ferry::vk::Context::adopt(
          {engine.instance, engine.gpu, engine.device, vkGetInstanceProcAddr}))),
      layout_(make_layout()) {}

FerryRenderer::~FerryRenderer() {
  vkDeviceWaitIdle(engine_.device);
  for (const gfx::Shader& shader : shaders_)
    vkDestroyPipeline(engine_.device, shader.pipeline, nullptr);
}

// One layout serves every permutation, those that come later too, and so do its materials.
ferry::vk::Layout FerryRenderer::make_layout() {
  // These two describe the bytes that the game gives. ferry repacks them for the shaders.
  const ferry::Type camera("Camera", {{"pixel_size", "float"}});
  const ferry::Type object("Object", {{"corner", "vec2"}, {"size", "float"}});
  // The surface has no type here. It takes its members from the permutation that has them all.
  const ferry::vk::LayoutInfo info{
      .blocks = {ferry::per_frame("camera", camera).at({0, 0}),
                 ferry::per_material("surface").with_default("surface.tint",
                                                             std::array{1.F, 1.F, 1.F}),
                 ferry::per_draw("object", object).at({2, 0})},
      .resources = {{"albedo", ferry::Frequency::per_material, {1, 1}},
                    {"detail", ferry::Frequency::per_material, {1, 2}}},
      .shaders = required(compile("#define GLOW\n#define TINT\n#define STRIPES\n"
                                  "#define LAYERS\n#define ROUND\n#define SHADE\n"))};
  // A material may leave out its detail. The albedo has no default, so it must have one.
  constexpr std::array<std::uint8_t, 4> texel{255, 255, 255, 255};
  const ferry::vk::Texture white{textures_.add("white", 1, texel.data()), textures_.sampler()};
  return required(context_.layout(info, {.name = "surfaces", .defaults = {{"detail", white}}}));
}

ferry::Result<std::vector<ferry::ShaderCode>> FerryRenderer::compile(const char* defines) const {
  std::vector<ferry::ShaderCode> stages;
  for (const char* file : {"surface.vert", "surface.frag"}) {
    const auto words = compile_glsl(assets_ / file, defines);
    if (!words) return words.error();
    stages.emplace_back(*words);
  }
  return stages;
}

const gfx::Shader* FerryRenderer::load_shader(const char* defines) {
  const auto stages = compile(defines);
  if (!succeeded(stages)) return nullptr;
  const auto program = context_.program(layout_, {ferry::DrawnBy::ferry, *stages});
  if (!succeeded(program)) return nullptr;
  const auto pipeline = program->create_graphics_pipeline(host_pipeline_info(&engine_));
  if (!succeeded(pipeline)) return nullptr;
  const std::scoped_lock lock(shaders_mutex_);
  return &shaders_.emplace_back(gfx::Shader{*program, *pipeline});
}

void FerryRenderer::add_texture(const char* name, std::uint32_t side, const std::uint8_t* texels) {
  textures_.add(name, side, texels);
}

gfx::Material& FerryRenderer::load_material(const char* file, const gfx::Shader& shader) {
  gfx::Material& material = materials_.emplace_back();  // ferry skips the draws of an empty one
  auto fresh = context_.material(layout_, {});
  if (!succeeded(fresh) || !succeeded(fresh->set_name(file))) return material;
  const auto loaded = apply_material_file(assets_ / file, *fresh, layout_, textures_);
  if (!succeeded(loaded)) return material;
  material.value = *loaded;
  // One that lacks a texture is kept, as it still serves the permutations that do not read it.
  succeeded(shader.program.check(material.value));
  return material;
}

const gfx::Parameter& FerryRenderer::find(const char* path) {
  return parameters_.emplace_back(gfx::Parameter{required(layout_.find(path))});
}

// The file is applied to a copy, so a mistake halfway through it leaves no trace.
void FerryRenderer::edit(gfx::Material& material, const char* file) {
  const auto edited = apply_material_file(assets_ / file, material.value, layout_, textures_);
  if (succeeded(edited)) material.value = *edited;
}

void FerryRenderer::edit(gfx::Material& material, const gfx::Parameter& member, const void* data,
                         std::size_t size) {
  succeeded(material.value.set(member.id, bytes_of(data, size)));
}

gfx::CommandList& FerryRenderer::begin_frame() {
  frame_ = engine_.begin_frame();
  const auto number = static_cast<ferry::FrameNumber>(frame_.number);
  const auto finished = static_cast<ferry::FrameNumber>(host_finished(&engine_));
  pass_ = context_.begin_frame(number, finished).record(frame_.cmd);
  pass_->use(layout_);  // so that set() may come before the first shader
  return *this;
}

void FerryRenderer::begin_batch() { pass_->begin_batch(); }

void FerryRenderer::end_batch() { pass_->end_batch(); }

void FerryRenderer::set(const gfx::Parameter& block, const void* data, std::size_t size) {
  pass_->set(ferry::Bytes{block.id, bytes_of(data, size)});
}

void FerryRenderer::use(const gfx::Shader& shader) { pass_->use(shader.program, shader.pipeline); }

void FerryRenderer::draw(const gfx::Material& material, const gfx::Parameter& block,
                         const void* data, std::size_t size) {
  pass_->draw(ferry::Mesh::vertices(4), material.value,
              ferry::Bytes{block.id, bytes_of(data, size)});
}

// After an error the commands still hold every draw that was not skipped, so they are submitted.
void FerryRenderer::end_frame() {
  succeeded(pass_->finish());
  host_submit(&engine_);
  const ferry::RecordCounts counts = pass_->counts();
  std::printf("frame %d: %d draws in %d calls, %d skipped\n", static_cast<int>(frame_.number),
              static_cast<int>(counts.draws), static_cast<int>(counts.draw_calls),
              static_cast<int>(counts.draws_skipped));
}
