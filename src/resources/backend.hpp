// What a graphics API supplies to the parts that are written once: it makes buffers, writes groups
// (descriptor sets or bind groups), and records commands.
#pragma once

#include <ferry/counts.hpp>
#include <ferry/detail/draw_cursor.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>

#include "memory/device_memory.hpp"
#include "resources/descriptor.hpp"

namespace ferry {

class FamilyLayout;

/// How many workgroups one draw of a mesh program may launch.
struct WorkgroupLimits {
  /// What it takes to allow a Mesh::tasks().
  static WorkgroupLimits needed_by(const Mesh& tasks) {
    const auto z = static_cast<std::uint32_t>(tasks.vertex_offset);
    const std::uint64_t area =
        std::min<std::uint64_t>(std::uint64_t{tasks.count} * tasks.first, UINT32_MAX);
    return {static_cast<std::uint32_t>(std::min<std::uint64_t>(area * z, UINT32_MAX)),
            {tasks.count, tasks.first, z}};
  }
  [[nodiscard]] bool allow(const WorkgroupLimits& needed) const {
    return needed.total <= total && needed.each[0] <= each[0] && needed.each[1] <= each[1] &&
           needed.each[2] <= each[2];
  }
  void raise_to(const WorkgroupLimits& needed) {
    total = std::max(total, needed.total);
    for (std::size_t i = 0; i < each.size(); ++i) each[i] = std::max(each[i], needed.each[i]);
  }

  std::uint32_t total = 0;
  std::array<std::uint32_t, 3> each = {};
};

/// How one indirect call can draw several meshes, each with its own records.
enum class MultiDraw : std::uint8_t {
  none,
  /// From commands without gaps, whose count is in the buffer too. Those of a draw list have gaps.
  packed,
  strided,
};

/// What a device can do, beyond the Limits that routes are planned by.
struct DeviceTraits {
  /// Every slot of a material starts at, and takes, a multiple of this.
  std::uint32_t slot_alignment = 16;
  /// Of an offset at which any descriptor may point.
  std::uint32_t buffer_alignment = 16;
  std::uint32_t largest_page = max_page_bytes;
  /// A binding's size must be a multiple of this, and so must a table's stride.
  std::uint32_t size_multiple = 1;
  /// Whether a binding can be too short for an element of its runtime array, and to what multiple
  /// the driver then rounds its size up.
  bool binds_empty_arrays = true;
  std::uint32_t range_rounding = 1;
  /// An upload sends this many unchanged bytes rather than start another copy.
  std::uint32_t bytes_worth_a_copy = 0;
  /// From so many copies on, an upload is one CommandEncoder::scatter() instead.
  std::uint32_t copies_worth_a_scatter = UINT32_MAX;
  /// Whether the host may release an object that ferry still needs, so that ferry must retain() it.
  bool counts_references = false;

  /// Whether a draw counts as using all that its groups hold, so that an object which its program
  /// does not read must be left out.
  bool uses_whole_groups = false;
  /// Whether one command can bind neighbouring groups, for about the cost of one.
  bool joins_binds = false;
  std::array<std::uint32_t, 3> most_groups = {};
  /// For a program that starts with a task stage, and with a mesh stage. They are 0 if the device
  /// has no such draws.
  WorkgroupLimits task_groups = {};
  WorkgroupLimits mesh_groups = {};
  MultiDraw multi_draw = MultiDraw::none;
  /// Fewer plain draws than this cost less than one multi-draw.
  std::uint32_t fewest_indirect_draws = 2;
  std::uint32_t most_indirect_draws = 1;
  bool counts_indirect_draws = false;
  /// The name of the feature, if it is off, without which an indirect command has no first
  /// instance.
  const char* lacks_first_instance = nullptr;
  /// Whether fill_with_zeros() takes effect before all commands that are yet to be submitted.
  bool fills_before_commands = false;
};

/// A piece of the state that a draw needs, besides its bindings.
enum class StateSlot : std::uint32_t {
  pipeline,
  index_buffer,
  scissor,
  viewport,
  depth_bias,
  stencil_reference,
  cull_mode,
  /// The other vertex buffers follow.
  first_vertex_buffer,
};

/// A bit for each slot that is dynamic state.
inline constexpr std::uint64_t dynamic_state_slots =
    (1U << static_cast<int>(StateSlot::first_vertex_buffer)) -
    (1U << static_cast<int>(StateSlot::scissor));

/// A command's arguments, which only the back end can read.
using StateValue = std::array<std::uint64_t, 3>;

constexpr StateSlot vertex_buffer_slot(std::uint32_t binding) {
  constexpr auto first = static_cast<std::uint32_t>(StateSlot::first_vertex_buffer);
  return static_cast<StateSlot>(first + std::min(binding, UINT32_MAX - first));
}
constexpr std::uint32_t vertex_buffer_of(StateSlot slot) {
  return static_cast<std::uint32_t>(slot) -
         static_cast<std::uint32_t>(StateSlot::first_vertex_buffer);
}

/// These two take arguments that have no padding.
template <class Arguments>
StateValue pack_state(const Arguments& arguments) {
  static_assert(sizeof(Arguments) <= sizeof(StateValue));
  StateValue value{};
  std::memcpy(value.data(), &arguments, sizeof arguments);
  return value;
}
template <class Arguments>
Arguments unpack_state(const StateValue& value) {
  Arguments arguments{};
  std::memcpy(&arguments, value.data(), sizeof arguments);
  return arguments;
}

struct CopyRegion {
  std::uint64_t from;
  std::uint64_t to;
  std::uint64_t size;
};

/// It starts the bytes that CommandEncoder::scatter() reads. An index follows for each row, and
/// then the rows.
struct ScatteredRows {
  /// The rows and their indices take no more than this.
  static constexpr std::uint32_t most_bytes = 8U << 20;

  std::uint32_t count;
  std::uint32_t words_per_row;
};

/// Commands in a buffer, each of which starts as Vulkan's and WebGPU's indirect commands do.
struct IndirectDraws {
  Mesh::Source source;
  const Page* page;
  std::uint32_t offset;
  std::uint32_t count;
  std::uint32_t stride;
  /// Where in the page a shader wrote how many of them to draw, if one did.
  std::optional<std::uint32_t> count_offset = {};
  /// Commands for Mesh::tasks() name no instance. The first has this one, and the others follow on.
  std::uint32_t first_instance = 0;
};

/// Records into one command buffer or pass. It skips nothing.
class CommandEncoder {
 public:
  enum class Work : std::uint8_t { any, transfers, dispatches };

  virtual ~CommandEncoder() = default;

  /// Says which family the calls below bind for, and for which kind of pipeline.
  virtual void select(const FamilyLayout& layout, PipelineKind kind) = 0;
  virtual void set_state(StateSlot slot, const StateValue& value) = 0;
  virtual void bind_group(std::uint32_t number, Handle group, const std::uint32_t* offsets,
                          std::uint32_t offset_count) = 0;
  /// Binds the groups from `number` on, where DeviceTraits::joins_binds.
  virtual void bind_groups(std::uint32_t /*number*/, std::span<const Handle> /*groups*/,
                           const std::uint32_t* /*offsets*/, std::uint32_t /*offset_count*/) {
    assert(false);
  }
  virtual void draw(detail::PackedMesh mesh, std::uint32_t first_instance,
                    std::uint32_t instances) = 0;
  virtual void dispatch(const Groups& groups) = 0;
  virtual void copy(const Page& from, const Page& to, std::span<const CopyRegion> regions) = 0;
  /// Orders all accesses of the work `before` with all of that `after`, if the API does not.
  virtual void barrier(Work /*before*/, Work /*after*/) {}
  /// The graphics pipeline that it bound last, where a pipeline can overwrite dynamic state; else
  /// 0.
  [[nodiscard]] virtual Handle last_graphics_pipeline() const { return 0; }
  /// Fails with wrong_order if it is known to be outside a render pass.
  [[nodiscard]] virtual Result<void> check_renders() const { return {}; }
  /// Called when the recorder ends, after its pages were published.
  virtual void end() {}

  /// These are called only where the device's Limits and DeviceTraits offer them.
  virtual void push_constants(std::span<const std::byte> /*bytes*/) { assert(false); }
  /// Pushes all that is given, or `only` one buffer of a group that was pushed before.
  virtual void push_group(const GroupLayout& /*group*/, const GroupContents& /*contents*/,
                          const GroupBinding* /*only*/) {
    assert(false);
  }
  /// Moves each of the ScatteredRows in `from` to its index in `to`.
  virtual Result<void> scatter(const Placement& /*from*/, const Page& /*to*/) {
    return Error{ErrorCode::unsupported, "this graphics API scatters no rows"};
  }
  /// Whether the driver would get an indirect draw right, in the state that was recorded.
  [[nodiscard]] virtual bool can_draw_indirect(Mesh::Source /*source*/) const { return true; }
  virtual void draw_indirect(const IndirectDraws& /*draws*/) { assert(false); }
  virtual void fill_with_zeros(const Page& /*page*/, std::uint32_t /*size*/) { assert(false); }
};

/// Something that a FrameContext keeps from frame to frame.
class FrameResource {
 public:
  virtual ~FrameResource() = default;
  /// Starts over, once the GPU has finished the frame. Gives back what is unused since `cutoff`.
  virtual void rewind(Tick now, Tick cutoff) = 0;
};

/// One FrameContext's groups of one layout.
class GroupAllocator : public FrameResource {
 public:
  /// A group that holds `contents` until the frame has finished, or 0 with the `error`. It counts
  /// the groups that it writes. `may_repeat` is false if they differ from all others of the frame.
  virtual Handle find(const GroupContents& contents, bool may_repeat, RecordCounts& counts,
                      std::optional<Error>& error) = 0;
};

/// A group that lasts until it is destroyed, which must be after the GPU has finished with it.
struct LastingGroup {
  Handle handle = 0;
};

/// Bindless textures, in a group of their own. Elements that no unfinished frame reads may be
/// written while it is bound.
class BindlessArray {
 public:
  virtual ~BindlessArray() = default;

  [[nodiscard]] virtual Handle handle() const = 0;
  /// Writes `textures`, which are some of one `row`'s, from the element `first` on. Those that are
  /// not given must not be read.
  virtual void write(std::uint32_t first, std::span<const Descriptor> textures,
                     std::span<const Descriptor> row) = 0;
  /// Sends what was written.
  virtual void publish() = 0;
  /// Takes over all the elements of a smaller one.
  virtual void copy(const BindlessArray& smaller) = 0;
};

/// One adopted device. Safe on any thread.
class Backend : public DeviceMemory {
 public:
  Backend(std::uint64_t budget_bytes, Limits planned_by, const DeviceTraits& abilities)
      : DeviceMemory(budget_bytes), limits(std::move(planned_by)), traits(abilities) {}

  /// Fails once the device is known to be lost.
  [[nodiscard]] virtual Result<void> check_present() const { return {}; }

  /// Checks that the host's object suits `resource`, and says what its descriptor holds.
  virtual Result<Descriptor> describe(const ErasedObject& object,
                                      const Resource& resource) const = 0;
  /// For an object that describe() took, where the device counts_references.
  virtual void retain(const ErasedObject& /*object*/) const {}
  virtual void release(const ErasedObject& /*object*/) const {}

  virtual std::unique_ptr<CommandEncoder> create_encoder() = 0;
  /// `pages` outlives the result, and gives way when memory is short.
  virtual std::unique_ptr<GroupAllocator> create_group_allocator(const FamilyLayout& layout,
                                                                 const GroupLayout& group,
                                                                 const PageAllocator& pages) = 0;
  virtual Result<std::shared_ptr<const LastingGroup>> create_group(
      const FamilyLayout& layout, const GroupLayout& group, const GroupContents& contents) = 0;
  /// Called only for a family whose material table has an array.
  virtual Result<std::unique_ptr<BindlessArray>> create_bindless_array(
      const FamilyLayout& /*layout*/, std::uint32_t /*length*/) {
    return Error{ErrorCode::unsupported, "this graphics API has no bindless textures"};
  }

  /// Where the small parts of materials go on the CPU. It is the heap, unless they would get in the
  /// API's way there.
  [[nodiscard]] virtual SlabAllocator<std::byte> material_memory() const { return {}; }

  /// Follows the abandoning of a frame. No lock is held.
  virtual void note_abandoned() {}

  /// These are ResourceStore's calls, for the pools of lasting groups.
  virtual void advance(Tick /*now*/) {}
  virtual void trim(Tick /*cutoff*/, FrameNumber /*newest*/, FrameNumber /*finished*/) {}

  const Limits limits;
  const DeviceTraits traits;
};

}  // namespace ferry
