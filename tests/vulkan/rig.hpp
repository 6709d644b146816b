// A real device under validation, with ferry on it.
#pragma once

#include <ferry/ferry.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"
#include "gpu/target.hpp"
#include "support/pixels.hpp"
#include "support/results.hpp"
#include "support/routes.hpp"
#include "support/shader_tools.hpp"
#include "vulkan/devices.hpp"
#include "vulkan/probe.hpp"

namespace ferry::test {

using Pixel = std::array<float, 4>;

/// Pixels that were read back, or are expected. On a driver that draws none, all rows are equal.
struct Row : std::vector<Pixel> {
  using vector::vector;

  friend bool operator==(const Row& first, const Row& second) {
    return !pixels_are_drawn() || std::ranges::equal(first, second);
  }
};

/// What a row that no draw kept holds.
inline constexpr Pixel undrawn{-1, -1, -1, -1};
inline constexpr Mesh triangle = Mesh::vertices(3);

struct Pipeline {
  vk::Program program;
  gpu::Owned<VkPipeline> handle;

  void use_in(vk::Commands& pass) const { pass.use(program, handle.get()); }
};

struct Picture {
  static constexpr std::uint32_t width = 16;
  static constexpr std::uint32_t height = 64;

  std::vector<Pixel> pixels;
  Result<RecordCounts> finished;

  /// The first `count` pixels of row `y`.
  [[nodiscard]] Row row(std::size_t y, std::size_t count = 1) const;
  /// Fails the test if the recorder failed.
  [[nodiscard]] RecordCounts counts() const { return value_of(finished); }
};

class Shot;

/// A new context on a shared device. Any validation message during its life fails the test.
class Rig {
 public:
  /// How many frames frames() keeps unfinished, the one being recorded included.
  static constexpr std::uint32_t frames_in_flight = 3;

  explicit Rig(const vk::Options& options = {}, DeviceKind kind = DeviceKind::full);

  [[nodiscard]] const gpu::Device& device() const { return shared_.device.device->gpu(); }
  [[nodiscard]] const vk::Context& context() const { return context_; }
  [[nodiscard]] const gpu::Target& target() const { return target_; }
  [[nodiscard]] vk::Features features() const { return shared_.device.device->info().enabled; }
  /// It has 0, 1, 2 and so on.
  [[nodiscard]] VkBuffer indices() const { return indices_.handle(); }
  [[nodiscard]] bool has(Route route) const;

  [[nodiscard]] Result<vk::Program> program(const Probe& probe,
                                            const std::vector<BlockDeclaration>& blocks,
                                            DrawnBy drawn_by = DrawnBy::ferry,
                                            const CompileOptions& options = {}) const;
  [[nodiscard]] Result<std::vector<vk::Program>> family(
      const std::vector<Probe>& probes, const std::vector<BlockDeclaration>& blocks,
      const vk::FamilyOptions& options = {}) const;
  /// A compute program, which gives its picture through Shot::canvas().
  [[nodiscard]] Result<vk::Program> kernel(const Probe& probe,
                                           const std::vector<BlockDeclaration>& blocks) const;
  /// For a graphics or a compute program.
  [[nodiscard]] Pipeline pipeline(const Result<vk::Program>& program) const;

  using Body = std::function<void(vk::Recorder&, VkCommandBuffer)>;
  /// Records one frame in a render pass, with indices 0, 1, 2... bound; submits it and waits.
  Picture frame(const Body& body);
  /// The same with `pipeline` in use and all of `body` in one batch. The recorder must succeed.
  Picture batch(const Pipeline& pipeline, const std::function<void(vk::Batch&)>& body);

  /// Calls `body(shot, index)` for `count` frames, whose recorders must succeed, and returns all
  /// their pictures in order. While it records one frame, the one before has not been submitted, so
  /// an overwrite is sure to show; and the one before that is on the queue, where the validation
  /// layer guards what it uses.
  std::vector<Picture> frames(std::uint32_t count,
                              const std::function<void(Shot&, std::uint32_t)>& body);
  /// The same for a single frame.
  std::vector<Picture> shoot(const std::function<void(Shot&)>& body);

 private:
  friend class Shot;

  struct Checked {
    const SharedDevice& device;
    ~Checked();
  };

  Checked shared_;
  vk::Context context_;
  /// Lends its render pass. It can't run secondaries or give several pictures a frame.
  gpu::Target target_;
  gpu::Image image_;
  gpu::Owned<VkFramebuffer> framebuffer_;
  gpu::Buffer indices_;
  FrameNumber next_frame_ = 0;
  FrameNumber last_finished_ = -1;
};

/// The rig's next frame: a command buffer outside a render pass, and a recorder on it.
class Shot {
 public:
  explicit Shot(Rig& rig);

  [[nodiscard]] const vk::Frame& frame() const { return frame_; }
  [[nodiscard]] VkCommandBuffer cmd() const { return cmd_; }
  [[nodiscard]] vk::Recorder& pass() { return pass_; }

  /// Each of these adds a picture. A render pass is ordered with all around it, so only a compute
  /// shader that reads into a canvas can show that a barrier is missing.
  void render(const std::function<void()>& body,
              VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE);
  void batch(const Pipeline& pipeline, const std::function<void(vk::Batch&)>& body);
  void execute(std::span<const VkCommandBuffer> secondaries);
  [[nodiscard]] vk::Buffer canvas();

  void finish() { finished_ = pass_.finish(); }
  /// After finish().
  void submit() { commands_.submit(); }
  /// After submit(). The next frame reports this one finished.
  std::vector<Picture> wait();

 private:
  Rig& rig_;
  FrameNumber number_;
  vk::Frame frame_;
  std::vector<gpu::Buffer> pictures_;
  gpu::Commands commands_;
  VkCommandBuffer cmd_;
  vk::Recorder pass_;
  Result<RecordCounts> finished_ = RecordCounts{};
};

/// Secondary command buffers for the rig's render pass, for one thread. They live as long as it
/// does.
class Secondaries {
 public:
  explicit Secondaries(const Rig& rig);
  VkCommandBuffer record(const std::function<void(VkCommandBuffer)>& body);

 private:
  const Rig& rig_;
  gpu::Owned<VkCommandPool> pool_;
};

/// Skips a route that the device lacks.
class RouteTest : public testing::TestWithParam<Route> {
 protected:
  void SetUp() override;
};

}  // namespace ferry::test
