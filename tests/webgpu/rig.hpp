// A WebGPU device with ferry on it, and shaders that draw the values they receive.
#pragma once

#include <ferry/webgpu.hpp>

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "support/results.hpp"
#include "support/sequence.hpp"
#include "wgpu/device.hpp"

namespace ferry::test {

namespace wgpu = tool::wgpu;

using Words = std::vector<std::uint32_t>;

/// Each has WebGPU's default limits, but for what it names.
enum class DeviceKind : std::uint8_t {
  plain,
  /// The adapter's own alignments.
  tight,
  /// Buffers of 1 MiB, and bindings of 32 KiB for storage and 16 KiB for uniforms.
  small,
};

/// A way to deliver the per-draw block.
struct Way {
  Route route;
  /// As in compatibility mode, where the vertex stage has no storage buffers. In that mode
  /// itself, the device of every other way has asked for four.
  bool chunks = false;
  /// With wgpu-native's multi-draw, where the adapter has it.
  bool multi_draw = false;
};
inline constexpr std::array every_way{Way{Route::uniform}, Way{Route::dynamic}, Way{Route::batch},
                                      Way{Route::batch, true}, Way{Route::batch, false, true}};
std::string way_name(const testing::TestParamInfo<Way>& way);

/// WGSL whose draws each cover one row of the target. Texel i of it gets `values[i]`, a u32
/// expression, as each stage computes it. Expressions may use `draw`, the draw's index, and `x`.
struct Probe {
  std::string row;
  std::vector<std::string> values;
  std::string functions = {};

  [[nodiscard]] std::string wgsl() const;
};

/// Draws the probe's row: a point for each value.
constexpr Mesh points(std::size_t values) {
  return Mesh::vertices(static_cast<std::uint32_t>(values));
}

struct Pipeline {
  webgpu::Program program;
  wgpu::Owned<WGPURenderPipeline> render;
  wgpu::Owned<WGPUComputePipeline> compute;

  void use_in(webgpu::Commands& pass) const {
    render ? pass.use(program, render.get()) : pass.use(program, compute.get());
  }
};

class Rig;

struct Picture {
  static constexpr std::uint32_t width = 64;
  static constexpr std::uint32_t height = 2048;

  /// The first `count` values of a row; 0 where nothing was drawn. Fails the test where the two
  /// stages disagree.
  [[nodiscard]] Words row(std::size_t y, std::size_t count = 1) const;
  /// The first value of each of the first `count` rows.
  [[nodiscard]] Words column(std::size_t count) const;

  std::vector<std::array<std::uint32_t, 2>> texels;
};

/// One frame, which is one submit.
class Shot {
 public:
  explicit Shot(Rig& rig);

  [[nodiscard]] const webgpu::Frame& frame() const { return frame_; }
  [[nodiscard]] WGPUCommandEncoder encoder() const { return encoder_.get(); }

  /// Each of these is one pass. The first render pass clears the target.
  void raw_pass(const std::function<void(WGPURenderPassEncoder)>& body);
  Result<RecordCounts> pass(const std::function<void(webgpu::Recorder&)>& body);
  RecordCounts batch(const Pipeline& pipeline, const std::function<void(webgpu::Batch&)>& body);
  RecordCounts compute(const Pipeline& pipeline,
                       const std::function<void(webgpu::Recorder&)>& body);
  void upload(webgpu::AnyTable& table) { value_of(frame_.upload(encoder(), table)); }
  void upload(DrawList& list) { value_of(frame_.upload(encoder(), list)); }

  /// Throws if WebGPU reports an error.
  Picture submit();
  /// The rig's next frame then has this one's number.
  void abandon();

 private:
  Rig& rig_;
  webgpu::Frame frame_;
  wgpu::Owned<WGPUCommandEncoder> encoder_;
  bool cleared_ = false;
};

/// A new context on a shared device.
class Rig {
 public:
  explicit Rig(Way way = {Route::automatic}, DeviceKind kind = DeviceKind::plain,
               const webgpu::Options& options = {});
  ~Rig();

  [[nodiscard]] Pipeline pipeline(const Result<webgpu::Program>& made) const;
  [[nodiscard]] Pipeline pipeline(
      const Probe& probe, const std::vector<BlockDeclaration>& blocks,
      const std::vector<webgpu::ResourceDeclaration>& resources = {}) const {
    return pipeline(context.program(DrawnBy::ferry, probe.wgsl(), blocks, resources));
  }
  [[nodiscard]] wgpu::Owned<WGPURenderPipeline> render_pipeline(const std::string& wgsl,
                                                                WGPUPipelineLayout layout) const;
  /// One texel of R32Uint.
  [[nodiscard]] wgpu::Owned<WGPUTextureView> texture(std::uint32_t texel) const;
  /// A render attachment of a Picture's size, which has `usage` too.
  [[nodiscard]] wgpu::Owned<WGPUTexture> attachment(WGPUTextureFormat format,
                                                    WGPUTextureUsage usage) const;

  const wgpu::Device& device;
  /// Only then does the context get the adapter, for which it would take chunks on old lavapipe.
  const bool has_multi_draw;
  const webgpu::Context context;

 private:
  friend class Shot;

  wgpu::Owned<WGPUTexture> target_;
  FrameNumber next_frame_ = 0;
};

struct Object {
  std::uint32_t row;
  std::uint32_t id;
};
FERRY_FIELDS(Object, row, id);

inline const Probe object_probe{"object(draw).row", {"object(draw).id"}};

}  // namespace ferry::test
