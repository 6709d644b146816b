#pragma once

#include <ferry/plan/route_rules.hpp>
#include <ferry/shader/record_layout.hpp>

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "plan/schema.hpp"
#include "webgpu/family_source.hpp"
#include "webgpu/heap.hpp"

namespace ferry::webgpu {

/// What some of a family's programs read of one bind group.
///
/// Each program's layout has only what it reads. WebGPU wants every entry of a group filled, and
/// counts each as used, so a shadow pass could otherwise not draw into the map that another reads.
struct GroupShape {
  struct Entry {
    enum class Source : std::uint8_t { block, records, host };
    Source source;
    /// Into the schema's blocks for a block, and else into its resources.
    std::uint32_t index;
    WGPUBindGroupLayoutEntry layout;
  };

  /// Its place among the family's shapes.
  std::uint32_t index = 0;
  std::uint32_t number = 0;
  /// By rising binding, which is the order of dynamic offsets too.
  std::vector<Entry> entries = {};
  Ref<WGPUBindGroupLayout> layout = {};

  /// The place of that binding's dynamic offset.
  [[nodiscard]] std::uint32_t offset_index(std::uint32_t binding) const {
    return static_cast<std::uint32_t>(std::ranges::count_if(entries, [&](const Entry& entry) {
      return entry.layout.buffer.hasDynamicOffset && entry.layout.binding < binding;
    }));
  }
};

/// Programs that share their routes, with all that a recorder needs worked out. Immutable.
class Family {
 public:
  /// How a declared block travels.
  struct Delivery {
    Route route = Route::uniform;
    /// If it has a buffer. `size` is the least that its binding may span.
    std::uint32_t size = 0;
    std::uint32_t alignment = 0;
    std::uint32_t max_range = 0;
    /// On the batch route.
    std::uint32_t record_offset = 0;

    [[nodiscard]] bool in_record() const { return route == Route::batch; }
    [[nodiscard]] bool has_buffer() const { return route != Route::batch; }
  };

  struct Member {
    DrawnBy drawn_by;
    std::vector<wgsl::Source::EntryPoint> entry_points;
    std::string wgsl = {};
    Ref<WGPUPipelineLayout> layout = {};
    /// Indices of the schema's blocks that it reads.
    std::vector<std::uint32_t> blocks = {};
    std::vector<const GroupShape*> groups = {};
    bool reads_record = false;

    [[nodiscard]] bool computes() const { return entry_points.front().stage == Stage::compute; }
    [[nodiscard]] bool reads(std::uint32_t block) const {
      return std::ranges::find(blocks, block) != blocks.end();
    }
    /// Null if it reads nothing there.
    [[nodiscard]] const GroupShape* group(std::uint32_t number) const {
      const auto found = std::ranges::find(groups, number, &GroupShape::number);
      return found == groups.end() ? nullptr : *found;
    }
  };

  static Result<std::shared_ptr<const Family>> create(std::shared_ptr<Heap> heap,
                                                      const RouteRules& rules, FamilySource source,
                                                      std::span<const BlockDeclaration> blocks,
                                                      const FamilyOptions& options);

  [[nodiscard]] const Device& device() const { return heap->device(); }

  std::shared_ptr<Heap> heap;
  /// For its WebGPU objects.
  std::string label;
  Schema schema;
  /// For each of the schema's resources.
  std::vector<Declared> declared;
  /// These two have an entry for each of the schema's blocks.
  std::vector<BlockRoute> routes;
  std::vector<Delivery> deliveries;
  std::optional<RecordLayout> record;
  /// The records in one uniform array; 0 if they are in a storage buffer.
  std::uint32_t chunk_records = 0;
  std::deque<GroupShape> shapes;
  std::vector<Member> members;

 private:
  Result<void> plan(const RouteRules& rules, std::span<const ProgramSource> programs);
  void lay_out_records(std::span<const Slot> batched);
  Result<void> add_member(const ProgramSource& program, const FamilyOptions& options);
  const GroupShape& shape_like(GroupShape wanted);
};

/// Whether `program` may write the resource at `index`.
bool writes(const Family& family, const ProgramSource& program, std::size_t index);

}  // namespace ferry::webgpu
