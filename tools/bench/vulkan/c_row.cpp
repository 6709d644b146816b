#include "bench/vulkan/c_row.hpp"

#include <array>

#include "bench/c_scene.hpp"
#include "bench/shaders.hpp"
#include "bench/vulkan/c_device.hpp"
#include "bench/vulkan/ferry_support.hpp"

namespace ferry::tool::bench {
namespace {

class VulkanCalls {
 public:
  using Rig = bench::Rig;
  using Pipeline = gpu::Owned<VkPipeline>;
  /// Permutations differ in their fragment shader.
  using Shader = std::vector<std::uint32_t>;

  explicit VulkanCalls(const Rig& rig) : rig_(rig), vertex_buffers_(rig.vertex_buffers().data()) {}

  [[nodiscard]] CHandle<FerryContext> create_context() const {
    FerryVkContextInfo info = c_info_of(rig_.host().info());
    info.options.budget_bytes = memory_budget;
    return c_create(ferry_context_destroy, ferry_vk_context_create, &info);
  }

  [[nodiscard]] CHandle<FerryLayout> create_layout(const FerryContext* context,
                                                   std::span<const FerryBlock> blocks) const {
    const Shader richest = rig_.workload().spare_program ? spare_shader() : shader(0);
    const std::array stages = stages_with(richest);
    const FerryVkLayoutInfo info{.blocks = blocks.data(),
                                 .block_count = blocks.size(),
                                 .shaders = stages.data(),
                                 .shader_count = stages.size()};
    return c_create(ferry_layout_destroy, ferry_vk_layout_create, context, &info);
  }

  [[nodiscard]] Shader shader(std::uint32_t index) const {
    return fragment_shader(rig_.workload().kind, Path::uniform, index);
  }
  static Shader spare_shader() { return {surface_shader(0).begin(), surface_shader(0).end()}; }

  [[nodiscard]] CHandle<FerryProgram> add_program(const FerryLayout* layout,
                                                  const Shader& fragment) const {
    const std::array stages = stages_with(fragment);
    return c_create(ferry_program_destroy, ferry_vk_program_add, layout,
                    FerryDrawnBy{FERRY_DRAWN_BY_FERRY}, stages.data(), stages.size());
  }

  [[nodiscard]] Pipeline create_pipeline(const FerryProgram* program) const {
    return rig_.make_pipeline(ferry_vk_pipeline_layout(ferry_program_layout(program)),
                              words_of(program, VK_SHADER_STAGE_VERTEX_BIT),
                              words_of(program, VK_SHADER_STAGE_FRAGMENT_BIT));
  }

  static CHandle<FerryProgram> add_shadow_program(const FerryLayout* layout) {
    const auto words = shadow_shader(Path::uniform);
    const FerryVkShader stage{words.data(), words.size()};
    return c_create(ferry_program_destroy, ferry_vk_program_add, layout,
                    FerryDrawnBy{FERRY_DRAWN_BY_FERRY}, &stage, std::size_t{1});
  }

  [[nodiscard]] Pipeline create_shadow_pipeline(const FerryProgram* program) const {
    return rig_.make_shadow_pipeline(ferry_vk_pipeline_layout(ferry_program_layout(program)),
                                     words_of(program, VK_SHADER_STAGE_VERTEX_BIT));
  }

  void bind_texture(FerryMaterial* material, const char* name, std::uint32_t texture) const {
    const FerryVkObject object{.view = rig_.texture(texture), .sampler = rig_.sampler()};
    c_call(ferry_vk_material_bind, material, FerryAddress{name}, &object);
  }

  static void bind_for_frame(FerryRecorder* /*pass*/) {}
  static void use(FerryRecorder* pass, const FerryProgram* program, VkPipeline pipeline) {
    ferry_vk_use(pass, program, pipeline);
  }
  void vertex_buffer(FerryRecorder* pass, std::uint32_t index) const {
    ferry_vk_vertex_buffer(pass, 0, vertex_buffers_[index], 0);
  }

 private:
  static std::span<const std::uint32_t> words_of(const FerryProgram* program,
                                                 VkShaderStageFlags stage) {
    const FerryVkShader rewritten = ferry_vk_program_shader(program, stage);
    return {rewritten.words, rewritten.word_count};
  }

  [[nodiscard]] std::array<FerryVkShader, 2> stages_with(const Shader& fragment) const {
    const auto vertex = vertex_shader(rig_.workload().kind, Path::uniform);
    return {{{vertex.data(), vertex.size()}, {fragment.data(), fragment.size()}}};
  }

  const Rig& rig_;
  const VkBuffer* vertex_buffers_;
};

class CRow final : public Row {
 public:
  explicit CRow(const Rig& rig) : scene_(rig) { scene_.add_programs(); }

  void prepare(const Frame& frame) override {
    frame_ = scene_.begin_frame(frame.number, frame.number - frames_in_flight);
  }

  Work record(Frame frame) override {
    const auto pass = c_create(ferry_recorder_destroy, ferry_vk_record, frame_.get(), frame.cmd);
    const FerryCounts counts = scene_.record(pass.get(), frame);
    return {counts.draw_calls, counts.bytes_used};
  }

  [[nodiscard]] Place place() const override {
    const FerryStatistics held = scene_.held();
    return place_of_pages(held.device_local_bytes, held.page_bytes);
  }
  [[nodiscard]] std::optional<Held> held() const override {
    const FerryStatistics held = scene_.held();
    return Held{held.page_bytes, held.pages, held.descriptor_sets};
  }
  [[nodiscard]] std::string chosen_route() const override { return scene_.chosen_route(); }

 private:
  CScene<VulkanCalls> scene_;
  CHandle<FerryFrame> frame_{nullptr, ferry_frame_destroy};
};

}  // namespace

std::unique_ptr<Row> make_c_row(const Rig& rig) { return std::make_unique<CRow>(rig); }

ProgramCosts add_programs(const Rig& rig, std::uint32_t count) {
  return measure_programs<VulkanCalls>(rig, count);
}

}  // namespace ferry::tool::bench
