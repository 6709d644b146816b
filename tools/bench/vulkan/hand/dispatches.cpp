// A dispatch for each object, with its value at a dynamic offset or in push constants.
#include "bench/vulkan/hand/dispatches.hpp"

#include "bench/vulkan/hand/rows.hpp"

namespace ferry::tool::bench::hand {
namespace {

constexpr VkDescriptorType results_type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
constexpr VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;

gpu::Owned<VkPipeline> make_compute_pipeline(VkDevice device, VkPipelineLayout layout,
                                             std::span<const std::uint32_t> spirv) {
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = spirv.size_bytes(),
                                      .pCode = spirv.data()};
  const auto module = FERRY_GPU_CREATE(ShaderModule, device, code);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.get(),
                .pName = "main"},
      .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  gpu::check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
             "vkCreateComputePipelines");
  return {device, pipeline, vkDestroyPipeline};
}

class JobPipeline {
 public:
  /// A null `job_set` means push constants.
  JobPipeline(const Rig& rig, VkDescriptorSetLayout results_set, VkDescriptorSetLayout job_set)
      : vk(rig.device().handle()),
        layout_(make_layout(rig, results_set, job_set, VK_NULL_HANDLE)),
        pipeline_(make_compute_pipeline(
            rig.device().handle(), layout_.get(),
            job_shader(job_set == VK_NULL_HANDLE ? Path::push : Path::uniform))) {}

  /// Binds the pipeline and the results, and returns the layout.
  [[nodiscard]] VkPipelineLayout bind(VkCommandBuffer cmd, VkDescriptorSet results) const {
    vk.bind_pipeline(cmd, compute, pipeline_.get());
    vk.bind_sets(cmd, compute, layout_.get(), 0, 1, &results, 0, nullptr);
    return layout_.get();
  }

  const Functions vk;

 private:
  gpu::Owned<VkPipelineLayout> layout_;
  gpu::Owned<VkPipeline> pipeline_;
};

class OffsetPerJob final : public DispatchRow {
 public:
  void prepare(const Frame& frame) override {
    const std::uint32_t stride = stride_;
    std::byte* slot = jobs_.mapped(frame.slot());
    for (const Job& job : frame.jobs) {
      std::memcpy(slot, &job, sizeof job);
      slot += stride;
    }
    bytes_written_ = frame.jobs.size_bytes();
    const Functions vk = job_pipeline_.vk;
    VkCommandBuffer cmd = frame.cmd;
    VkPipelineLayout layout = job_pipeline_.bind(cmd, results_set());
    const VkDescriptorSet* set = sets_.of(frame.slot());
    for_each_job(frame, [&](std::uint32_t index) {
      const std::uint32_t offset = index * stride;
      vk.bind_sets(cmd, compute, layout, 1, 1, set, 1, &offset);
      vk.dispatch(cmd, 1, 1, 1);
    });
  }

  explicit OffsetPerJob(const Rig& rig)
      : DispatchRow(rig),
        stride_(uniform_stride(rig.device(), sizeof(Job))),
        jobs_(rig.device(), size_of_objects(rig, stride_), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
              gpu::Memory::mapped_device),
        sets_(rig, jobs_, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, sizeof(Job)}),
        job_pipeline_(rig, results_layout(), sets_.layout()) {}

  [[nodiscard]] Place place() const override { return jobs_.place(); }

 private:
  std::uint32_t stride_;
  Buffers jobs_;
  Sets sets_;
  JobPipeline job_pipeline_;
};

class PushPerJob final : public DispatchRow {
 public:
  void prepare(const Frame& frame) override {
    const Functions vk = job_pipeline_.vk;
    VkCommandBuffer cmd = frame.cmd;
    VkPipelineLayout layout = job_pipeline_.bind(cmd, results_set());
    for_each_job(frame, [&, jobs = frame.jobs.data()](std::uint32_t index) {
      vk.push_constants(cmd, layout, stages_, 0, sizeof(Job), jobs + index);
      vk.dispatch(cmd, 1, 1, 1);
    });
  }

  explicit PushPerJob(const Rig& rig)
      : DispatchRow(rig),
        stages_(readers(rig)),
        job_pipeline_(rig, results_layout(), VK_NULL_HANDLE) {}

  [[nodiscard]] Place place() const override { return Place::command_buffer; }

 private:
  VkShaderStageFlags stages_;
  JobPipeline job_pipeline_;
};

}  // namespace

DispatchRow::DispatchRow(const Rig& rig)
    : barriers_(rig.validated()),
      results_(rig.device(), size_of_objects(rig), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
               gpu::Memory::device),
      layout_(make_set_layout(rig.device().handle(), {{0, results_type, 1, readers(rig)}})),
      pool_(make_pool(rig.device().handle(), 1, {{results_type, 1}})),
      set_(allocate_sets(rig.device().handle(), pool_.get(), layout_.get(), 1).front()),
      pipeline_(rig, Path::storage, layout_.get()) {
  describe_buffer(rig, set_, 0, results_type, {results(), 0, VK_WHOLE_SIZE});
}

Work DispatchRow::record(Frame frame) {
  // The render pass's own dependencies order this draw with the dispatches before and after.
  const Functions& vk = pipeline_.vk;
  vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.bind(frame), 1, 1, &set_, 0,
               nullptr);
  const Mesh& mesh = frame.meshes.front();
  vk.draw(frame.cmd, mesh.index_count, frame.count(), mesh.first_index, mesh.vertex_offset, 0);
  return {1, bytes_written_};
}

std::unique_ptr<Row> make_dynamic_jobs(const Rig& rig) {
  return std::make_unique<OffsetPerJob>(rig);
}

std::unique_ptr<Row> make_pushed_jobs(const Rig& rig) { return std::make_unique<PushPerJob>(rig); }

}  // namespace ferry::tool::bench::hand
