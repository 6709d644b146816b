// A context on the fake driver, with the frame loop of a host.
#pragma once

#include <ferry/ferry.hpp>

#include <functional>
#include <iosfwd>
#include <map>
#include <mutex>
#include <optional>

#include "fake/driver.hpp"
#include "strict/blocks.hpp"
#include "support/results.hpp"
#include "support/routes.hpp"

namespace ferry {

std::ostream& operator<<(std::ostream& out, Route route);
std::ostream& operator<<(std::ostream& out, ErrorCode code);

}  // namespace ferry

namespace ferry::test {

/// Those that need pages and descriptors.
inline constexpr std::array memory_routes{Route::uniform, Route::dynamic, Route::batch};

inline constexpr VkShaderStageFlags vertex_stage = VK_SHADER_STAGE_VERTEX_BIT;
inline constexpr Mesh triangle = Mesh::vertices(3);
inline constexpr Slot object_slot{1, 0};
inline constexpr Slot material_slot{2, 0};
inline constexpr Slot albedo_slot{2, 1};
inline constexpr VkMemoryPropertyFlags mapped_video = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                                      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                      VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
inline constexpr VkPhysicalDeviceFeatures indirect_features{.multiDrawIndirect = VK_TRUE,
                                                            .drawIndirectFirstInstance = VK_TRUE};

/// One without inline blocks and push descriptors.
fake::Config plain_device();
/// One whose own memory can't be mapped.
fake::Config unmappable_device();
/// One with descriptor indexing and multi-draw indirect.
fake::Config bindless_device();
fake::Config vulkan_1_3_device();
vk::DeviceInfo device_info(const fake::Driver& driver);
/// Options for pages that are all of one size.
vk::Options pages_of(std::uint32_t bytes);

struct Pipeline {
  vk::Program program;
  VkPipeline handle;

  void use(vk::Commands& commands) const { commands.use(program, handle); }
  /// Of each block, in the order of declaration.
  [[nodiscard]] std::vector<Route> routes() const;
};

/// What became of one recorder and its command buffer.
struct Outcome : fake::Execution {
  Result<RecordCounts> result;

  /// The sum of the counts of the commands of that name.
  [[nodiscard]] std::uint32_t total(std::string_view command) const;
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
  Result<vk::Program> try_program(const Shaders& shaders,
                                  const std::vector<BlockDeclaration>& blocks,
                                  const vk::FamilyOptions& options = {},
                                  DrawnBy drawn_by = DrawnBy::ferry) const;
  Pipeline program(const Shaders& shaders, const std::vector<BlockDeclaration>& blocks,
                   const vk::FamilyOptions& options = {}, DrawnBy drawn_by = DrawnBy::ferry);
  std::vector<Pipeline> family(const std::vector<Shaders>& programs,
                               const std::vector<BlockDeclaration>& blocks);
  /// Reads only "object", a per-draw block of `size` bytes that takes an Object.
  Pipeline object_program(Route route, std::uint32_t size = sizeof(Object));
  /// Reads "object" too, and "material", which takes a Surface, beside the texture "albedo".
  Pipeline material_program(Route route, std::uint32_t size = 64);
  vk::Texture texture();
  /// A buffer of the host's that holds `value`.
  template <class T>
  VkBuffer buffer_of(const T& value) {
    return driver.create_buffer(std::as_bytes(std::span(&value, 1)));
  }
  /// Creates and adopts a layout, which lives as long as the rig. `info` needs no bindings.
  vk::SetLayout host_layout(const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                            VkDescriptorSetLayoutCreateInfo info = {});
  /// By either means.
  [[nodiscard]] std::uint64_t set_writes() const;

  /// Lets the GPU finish all but the last `in_flight` frames, and begins the next, from 0.
  vk::Frame begin_frame(FrameNumber in_flight = 2);
  /// These three submit for the frame begun last, and are safe on several threads.
  fake::Execution submit(VkCommandBuffer commands, std::uint32_t queue_family = 0);
  Outcome submit(vk::Recorder& pass, VkCommandBuffer commands);
  Outcome record(const vk::Frame& frame, const Body& body);
  /// A frame of one recorder, which must succeed.
  Outcome frame(const Body& body, FrameNumber in_flight = 2);
  /// A frame of draw_objects(), whose draws must read those ids.
  Outcome object_frame(const Pipeline& pipeline, const Ids& ids, FrameNumber in_flight = 2);
  /// Records a command buffer that is never submitted.
  Result<RecordCounts> discard(const vk::Frame& frame, const Body& body);
  /// Lets the GPU finish every frame.
  void wait_idle();

  fake::Driver driver;

 private:
  void finish_up_to(FrameNumber last);

  std::optional<vk::Context> context_;
  std::vector<VkDescriptorSetLayout> host_layouts_;
  FrameNumber number_ = -1;
  FrameNumber finished_ = -1;
  std::mutex mutex_;
  std::multimap<FrameNumber, VkCommandBuffer> pending_;
};

}  // namespace ferry::test
