// A real device under validation, with ferry on it.
#pragma once

#include <ferry/ferry.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <vector>

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"
#include "gpu/device.hpp"
#include "gpu/target.hpp"
#include "support/results.hpp"
#include "support/shader_tools.hpp"
#include "vulkan/probe.hpp"

namespace ferry::test {

namespace gpu = tool::gpu;

using Pixel = std::array<float, 4>;
using Row = std::vector<Pixel>;

/// What a row that no draw kept holds.
inline constexpr Pixel undrawn{-1, -1, -1, -1};
inline constexpr Mesh triangle = Mesh::vertices(3);

inline constexpr std::array every_route{Route::uniform, Route::dynamic, Route::push, Route::batch};

struct Pipeline {
  vk::Program program;
  gpu::Owned<VkPipeline> handle;

  void use_in(vk::Commands& pass) const { pass.use(program, handle.get()); }
};

struct Picture {
  static constexpr std::uint32_t width = 16;
  static constexpr std::uint32_t height = 64;

  std::vector<Pixel> pixels;
  Result<vk::RecordCounts> finished;

  /// The first `count` pixels of row `y`.
  [[nodiscard]] Row row(std::size_t y, std::size_t count = 1) const;
  /// Fails the test if the recorder failed.
  [[nodiscard]] vk::RecordCounts counts() const { return value_of(finished); }
};

/// Any validation message, up to the end of the device's destruction, fails the test.
class Rig {
 public:
  explicit Rig(const vk::Options& options = {}, gpu::DeviceOptions device_options = {});

  [[nodiscard]] const gpu::Device& device() const { return device_; }
  [[nodiscard]] const vk::Context& context() const { return context_; }

  [[nodiscard]] Result<vk::Program> program(const Probe& probe,
                                            const std::vector<BlockDeclaration>& blocks,
                                            DrawnBy drawn_by = DrawnBy::ferry,
                                            const CompileOptions& options = {}) const;
  [[nodiscard]] Pipeline pipeline(const Result<vk::Program>& program) const;

  using Body = std::function<void(vk::Recorder&, VkCommandBuffer)>;
  /// Records one frame in a render pass, with indices 0, 1, 2... bound; submits it and waits.
  Picture frame(const Body& body);
  /// The same with `pipeline` in use and all of `body` in one batch. The recorder must succeed.
  Picture batch(const Pipeline& pipeline, const std::function<void(vk::Batch&)>& body);

 private:
  struct CheckedLog {
    std::shared_ptr<gpu::ValidationLog> log = std::make_shared<gpu::ValidationLog>();
    ~CheckedLog();
  };

  CheckedLog validation_;
  gpu::Device device_;
  vk::Context context_;
  gpu::Target target_;
  gpu::Buffer indices_;
  gpu::Commands commands_;
  FrameNumber frame_ = 0;
};

/// For INSTANTIATE_TEST_SUITE_P.
std::string route_name(const testing::TestParamInfo<Route>& info);

}  // namespace ferry::test
