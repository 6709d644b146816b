// A context of the C API on the device of a Rig, whose render pass and pictures it borrows.
#pragma once

#include "vulkan/rig.hpp"

#include "bench/vulkan/c_device.hpp"
#include "c/support.hpp"
#include "gpu/pipeline.hpp"

namespace ferry::test {

inline constexpr FerryMesh c_triangle{.count = 3, .source = FERRY_VERTICES};

/// The SPIR-V of a program, and the same as the C API takes it.
struct CStages {
  explicit CStages(std::vector<std::vector<std::uint32_t>> modules) : words(std::move(modules)) {
    for (const auto& each : words) shaders.push_back({each.data(), each.size()});
  }
  explicit CStages(const Probe& probe)
      : CStages({compile(Stage::vertex, probe.vertex_source()),
                 compile(Stage::fragment, probe.fragment_source())}) {}
  CStages(const CStages&) = delete;

  /// It points to `blocks` and to this object.
  [[nodiscard]] FerryVkLayoutInfo info(std::span<const FerryBlock> blocks) const {
    return {.blocks = blocks.data(),
            .block_count = blocks.size(),
            .shaders = shaders.data(),
            .shader_count = shaders.size()};
  }

  std::vector<std::vector<std::uint32_t>> words;
  std::vector<FerryVkShader> shaders;
};

struct CPipeline {
  CHandle<FerryProgram> program;
  gpu::Owned<VkPipeline> handle;

  [[nodiscard]] const FerryLayout* layout() const { return ferry_program_layout(program.get()); }
  void use_in(FerryRecorder* pass) const { ferry_vk_use(pass, program.get(), handle.get()); }
};

class CRig {
 public:
  explicit CRig(const FerryContextOptions& options = {}) {
    FerryVkContextInfo info =
        tool::bench::c_info_of(shared_device(DeviceKind::full).device->info());
    info.options = options;
    context = c_create(ferry_context_destroy, ferry_vk_context_create, &info);
  }

  [[nodiscard]] CHandle<FerryProgram> program(const FerryVkLayoutInfo& info,
                                              FerryDrawnBy drawn_by = FERRY_DRAWN_BY_FERRY) const {
    return c_create(ferry_program_destroy, ferry_vk_program_create, context.get(), drawn_by, &info);
  }

  [[nodiscard]] CPipeline pipeline(CHandle<FerryProgram> program) const {
    const auto create = [&](const VkGraphicsPipelineCreateInfo& info) {
      VkPipeline made = VK_NULL_HANDLE;
      c_call(ferry_vk_create_graphics_pipeline, program.get(), &info, nullptr, &made);
      return made;
    };
    auto handle = gpu::make_pipeline(rig.device(), rig.target(), {.create = create});
    return {std::move(program), std::move(handle)};
  }

  /// Runs one frame and waits for it. `body` starts outside a render pass.
  std::vector<Picture> shoot(const std::function<void(Shot&, FerryRecorder*)>& body) {
    return rig.shoot([&](Shot& shot) {
      const auto frame = c_create(ferry_frame_destroy, ferry_frame_begin, context.get(), next_frame,
                                  next_frame - 1);
      ++next_frame;
      const auto pass = c_create(ferry_recorder_destroy, ferry_vk_record, frame.get(), shot.cmd());
      body(shot, pass.get());
      finished = Finished(pass.get());
    });
  }

  /// The same with `pipeline` in use and all of `body` in one batch, in a render pass.
  Picture batch(const CPipeline& pipeline, const std::function<void(FerryRecorder*)>& body) {
    return shoot([&](Shot& shot, FerryRecorder* pass) {
             shot.render([&] {
               pipeline.use_in(pass);
               ferry_begin_batch(pass, FERRY_ORDER_AS_GIVEN);
               body(pass);
               ferry_end_batch(pass);
             });
           })
        .front();
  }

  /// Of the last frame, whose recorder must have succeeded.
  [[nodiscard]] FerryCounts counts() const {
    EXPECT_EQ(finished.result, FERRY_SUCCESS) << finished.error.message;
    return finished.counts;
  }

  Rig rig;
  CHandle<FerryContext> context{nullptr, ferry_context_destroy};
  std::int64_t next_frame = 0;
  Finished finished;
};

}  // namespace ferry::test
