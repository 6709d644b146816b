// Adopts the host's device. ferry never submits and never waits.
#pragma once

#include <ferry/error.hpp>
#include <ferry/memory/options.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/record/context.hpp>
#include <ferry/vulkan/allocator.hpp>
#include <ferry/vulkan/block_array.hpp>
#include <ferry/vulkan/descriptors.hpp>
#include <ferry/vulkan/draw_list.hpp>
#include <ferry/vulkan/features.hpp>
#include <ferry/vulkan/material.hpp>
#include <ferry/vulkan/program.hpp>
#include <ferry/vulkan/recorder.hpp>
#include <ferry/vulkan/statistics.hpp>
#include <ferry/vulkan/stream.hpp>
#include <ferry/vulkan/table.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::vk {

/// The host's device, of Vulkan 1.1 or later.
struct DeviceInfo {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  /// ferry finds every function through this, and links to no Vulkan library.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  /// What the device was created with, not what it supports.
  Features enabled = {};
  /// VkApplicationInfo::apiVersion of the instance. Below 1.3, ferry can't ask a 1.3 device how
  /// many inline bytes a pipeline layout may have, and assumes the guaranteed 256.
  std::uint32_t api_version = VK_API_VERSION_1_1;
};

struct Options {
  MemoryOptions memory = {};
  /// Must outlive the context and all that was made from it. If null, ferry allocates its own
  /// VkDeviceMemory, which small buffers share once there are many.
  Allocator* allocator = nullptr;
  /// The families of all queues that use ferry's data. With more than one, its buffers are shared
  /// concurrently, so that none needs an ownership transfer.
  std::vector<std::uint32_t> queue_families = {};
  /// Is told the device's limits, and each program's plan, a line at a time. It is also told an
  /// error that a dropped recorder or stream had and nobody read. It is called by the thread that
  /// adopts the device, makes the program or drops the recorder.
  std::function<void(std::string_view)> log = {};
  /// If given, these stand in for the environment variable FERRY_ROUTES; see RouteRules.
  std::optional<std::string> route_rules = {};
  /// What your stripped SPIR-V was compiled from. It applies where neither a module nor its
  /// ShaderCode tells, and without it such a module is refused if a block has a matrix.
  Language stripped_language = Language::detect;
  /// Is added to the usage of all of ferry's buffers, and the device must have what it needs
  /// enabled. With VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, each Slice has its address. That
  /// needs the feature bufferDeviceAddress, and an `allocator` of yours must then allocate with
  /// VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT.
  VkBufferUsageFlags extra_usage = 0;
};

/// Starts a frame's recorders. AnyFrame has the rest of its contract.
class Frame : public AnyFrame {
 public:
  /// Starts to record into `commands`, which is in the recording state. A recorder starts with no
  /// program and no values, and is cheap: its pages and pools pass to the next when it finishes.
  [[nodiscard]] Recorder record(VkCommandBuffer commands) const { return {*this, commands}; }
  /// Starts to hand out this frame's memory and descriptor sets. It is as cheap as a recorder.
  [[nodiscard]] Stream stream() const { return Stream(*this); }

 private:
  friend class Context;

  Frame(std::shared_ptr<Runtime> runtime, FrameNumber number, FrameNumber last_finished)
      : AnyFrame(std::move(runtime), number, last_finished) {}
};

/// ferry's state for one device. Every call is safe on any thread.
///
/// If the instance has VK_EXT_debug_utils enabled, every object that ferry creates gets a name.
///
/// A call that the driver refuses fails with driver_failure, and may be made again. But once the
/// driver has said VK_ERROR_DEVICE_LOST to ferry, every recorder and stream fails so, for good.
/// Your own submit or wait will usually hear it first. Either way all calls stay safe, and none
/// waits: drop the context and all that was made from it, and adopt a new device.
///
/// A shared handle. Its memory is freed when the last copy of it, and of all that was made from it,
/// is gone: let that be after the GPU has finished, and before the VkDevice is destroyed.
class Context : public AnyContext {
 public:
  /// Fails with invalid_argument on a null handle or senseless options, and with unsupported if
  /// the device is older than Vulkan 1.1 or a function is missing.
  static Result<Context> adopt(const DeviceInfo& device, const Options& options = {});

  /// Makes a program from the SPIR-V of its stages and the blocks that ferry is to fill. Anything
  /// else that the shaders declare is given with Commands::bind().
  /// The error names the block or member that does not match, or the route that can't serve.
  Result<Program> program(DrawnBy drawn_by, std::vector<ShaderCode> stages,
                          const std::vector<BlockDeclaration>& blocks,
                          const FamilyOptions& options = {}) const;

  /// Makes programs that share one pipeline layout, so that a recorder changes between them without
  /// binding anything again. Each may declare and read any part of the
  /// blocks and resources. They are returned in the order given. Fails as program() does, and with
  /// stage_conflict if two of them declare one binding in ways that can't both hold.
  Result<std::vector<Program>> family(const std::vector<ProgramCode>& programs,
                                      const std::vector<BlockDeclaration>& blocks,
                                      const FamilyOptions& options = {}) const;

  /// Makes a layout whose programs come later. Its pipeline layout depends only on the arguments
  /// and the device. Each block that it leaves to the planner has a second route beside batch, for
  /// the programs that can't merge. Fails as program() does.
  Result<Layout> layout(const LayoutInfo& info, const FamilyOptions& options = {}) const;

  /// Adds a program to a layout(), or to that of a program which was added so, at a cost that does
  /// not grow with how many it has. Its SPIR-V depends only on the layout and on `code`.
  ///
  /// Its shaders may leave out any block, member or resource, and may have members at any offsets.
  /// Fails, naming the cause, with missing_member or type_mismatch for a member that the layout
  /// lacks or has as another type, and with not_found for a slot that it does not declare.
  Result<Program> program(const Layout& layout, const ProgramCode& code) const;

  /// Makes `program` again from other shaders, with the same declarations and options, at any time.
  /// Create a pipeline from the result, as its layout and routes may differ. `program` and its
  /// frames in flight go on working, and an error changes nothing.
  ///
  /// The materials and tables of either serve both, and keep their values wherever members and
  /// bindings moved. Edits and uploads follow the newest program that you still hold, so drop one
  /// that you will not use. If a table's layout moved, then from its next upload on only the new
  /// program can bind it as a storage buffer. Until its next edit, a material costs the new program
  /// a little more to draw.
  ///
  /// A program of a layout() stays in it, unless it adds members to a block without a type. The
  /// result is then the first program of a larger layout, to which you add from now on.
  ///
  /// Fails as program() does, also if the type of a table no longer fills its block; and with
  /// invalid_argument if the program's family has others.
  Result<Program> reload(const Program& program, std::vector<ShaderCode> stages) const;
  /// The same for the whole family() of `member`. It may gain or lose programs.
  Result<std::vector<Program>> reload_family(const Program& member,
                                             const std::vector<ProgramCode>& programs) const;

  /// Makes a material for all programs of `program`'s family, from any objects and any values:
  /// `context.material(program, {{"albedo", Texture{view, sampler}}}, surface)`.
  /// Fails as Material::bind() and Material::set() do.
  template <class... Values>
  Result<Material> material(const Layout& program, const std::vector<Binding>& objects,
                            const Values&... values) const {
    Material made;
    const std::array<detail::Value, sizeof...(Values)> erased{
        detail::Value{&host_type<Values>, &values}...};
    if (auto done = make_material(program, objects, erased, made); !done) return done.error();
    return made;
  }

  /// Makes an empty table, whose rows are laid out for one of `program`'s blocks:
  /// - a block that was declared with T, which rows then fill as arguments of draw(). The routes
  ///   batch, dynamic, uniform and push-descriptor read a row where it lies; on the others, for a
  ///   block in the material table, or when the record holds several blocks, the draw copies it
  ///   from the CPU;
  /// - or a storage block that is one runtime array of what T fills, for Commands::bind().
  ///
  /// It serves any program that lays the rows out alike. Fails as Context::program() does.
  template <class T>
  Result<Table<T>> table(const Layout& program, Address block) const {
    return make_table<Table<T>>(program, block, &host_type<T>);
  }

  /// The same without a C++ type. Rows have that of the block, or of the array's elements.
  Result<AnyTable> table(const Layout& program, Address block) const {
    return make_table<AnyTable>(program, block, nullptr);
  }

  /// Fails with invalid_argument on a count of 0, and with limit_exceeded if a block is past the
  /// device's range or all copies together are past 2 GiB.
  template <class T>
  Result<BlockArray<T>> block_array(const BlockArrayOptions& options) const {
    auto made = make_block_array(host_type<T>, options);
    if (!made) return made.error();
    return BlockArray<T>(*std::move(made));
  }

  /// Tells ferry of a layout that you created from `info`, to allocate sets of it or to name it in
  /// FamilyOptions. It stays yours, and must live for as long as you allocate from it.
  /// Fails with unsupported for mutable descriptors. A variable-sized binding gets its full count.
  Result<SetLayout> adopt_layout(VkDescriptorSetLayout layout,
                                 const VkDescriptorSetLayoutCreateInfo& info) const;

  /// Begins frame `number`, and says that every submit of every frame up to and including
  /// `last_finished` has finished, or was abandoned. Their memory is then used again.
  /// The frame holds an error, and nothing changes, unless `number` is greater than
  /// `last_finished` (invalid_argument) and not less than that of the previous call (wrong_order).
  [[nodiscard]] Frame begin_frame(FrameNumber number, FrameNumber last_finished) const {
    return {runtime_, number, last_finished};
  }

  [[nodiscard]] Statistics statistics() const;

 private:
  explicit Context(std::shared_ptr<Runtime> runtime) : AnyContext(std::move(runtime)) {}

  [[nodiscard]] Result<std::vector<Program>> make_programs(
      const std::vector<ProgramCode>& programs, const std::shared_ptr<Family>& family,
      const FamilyLayout* previous, const std::vector<Binding>& defaults) const;
  Result<void> make_material(const Layout& program, const std::vector<Binding>& objects,
                             std::span<const detail::Value> values, Material& material) const;
  [[nodiscard]] Result<AnyBlockArray> make_block_array(const HostType& type,
                                                       const BlockArrayOptions& options) const;
};

}  // namespace ferry::vk
