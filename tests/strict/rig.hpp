// A context on the fake driver, with the frame loop of a host.
#pragma once

#include <ferry/ferry.hpp>

#include <functional>
#include <iosfwd>
#include <map>
#include <mutex>
#include <stdexcept>

#include "fake/driver.hpp"
#include "strict/blocks.hpp"

namespace ferry {

std::ostream& operator<<(std::ostream& out, Route route);
std::ostream& operator<<(std::ostream& out, ErrorCode code);

}  // namespace ferry

namespace ferry::test {

inline constexpr std::array all_routes{Route::uniform, Route::dynamic, Route::push, Route::batch};
/// Those that need pages and descriptors.
inline constexpr std::array memory_routes{Route::uniform, Route::dynamic, Route::batch};

inline constexpr Mesh triangle = Mesh::vertices(3);
inline constexpr Slot object_slot{1, 0};
inline constexpr VkPhysicalDeviceFeatures indirect_features{.multiDrawIndirect = VK_TRUE,
                                                            .drawIndirectFirstInstance = VK_TRUE};

/// Throws the error's message.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

/// Fails the test unless there is an error, with that code and each of `words` in its message.
void expect_error(const Error* error, ErrorCode code, const std::vector<std::string>& words);

template <class T>
void expect_error(const Result<T>& result, ErrorCode code, const std::vector<std::string>& words) {
  expect_error(result ? nullptr : &result.error(), code, words);
}

vk::DeviceInfo device_info(const fake::Driver& driver);
/// Options for pages that are all of one size.
vk::Options pages_of(std::uint32_t bytes);

struct Pipeline {
  vk::Program program;
  VkPipeline handle;

  void use(vk::Commands& commands) const { commands.use(program, handle); }
};

/// What became of one recorder and its command buffer.
struct Outcome : fake::Execution {
  Result<vk::RecordCounts> result;
};

/// One batch with a triangle for each id.
void draw_objects(vk::Recorder& pass, const Pipeline& pipeline, const Ids& ids);

/// Fails the test, when it ends, for each violation and each leak. Declare it before all that comes
/// from its context.
class Rig {
 public:
  using Body = std::function<void(vk::Recorder&)>;

  explicit Rig(fake::Config config = {}, const vk::Options& options = {});
  ~Rig();

  [[nodiscard]] const vk::Context& context() const { return *context_; }

  Pipeline pipeline(const vk::Program& program);
  Pipeline program(const Shaders& shaders, const std::vector<BlockDeclaration>& blocks,
                   DrawnBy drawn_by = DrawnBy::ferry);
  std::vector<Pipeline> family(const std::vector<Shaders>& programs,
                               const std::vector<BlockDeclaration>& blocks);
  /// Reads only "object", a per-draw block of `size` bytes that takes an Object.
  Pipeline object_program(Route route, std::uint32_t size = sizeof(Object));
  vk::Texture texture();

  /// Lets the GPU finish all but the last `in_flight` frames, and begins the next, from 0.
  vk::Frame begin_frame(FrameNumber in_flight = 2);
  /// These two submit for the frame begun last, and are safe on several threads.
  Outcome submit(vk::Recorder& pass, VkCommandBuffer commands);
  Outcome record(const vk::Frame& frame, const Body& body);
  /// A frame of one recorder, which must succeed.
  Outcome frame(const Body& body, FrameNumber in_flight = 2);
  /// A frame of draw_objects(), whose draws must read those ids.
  Outcome object_frame(const Pipeline& pipeline, const Ids& ids, FrameNumber in_flight = 2);
  /// Lets the GPU finish every frame.
  void wait_idle();

  fake::Driver driver;

 private:
  void finish_up_to(FrameNumber last);

  std::optional<vk::Context> context_;
  FrameNumber number_ = -1;
  FrameNumber finished_ = -1;
  std::mutex mutex_;
  std::multimap<FrameNumber, VkCommandBuffer> pending_;
};

}  // namespace ferry::test
