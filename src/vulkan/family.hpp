#pragma once

#include <ferry/plan/route_rules.hpp>
#include <ferry/vulkan/program.hpp>

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "plan/schema.hpp"
#include "vulkan/pipeline_layout.hpp"

namespace ferry::vk {

class Lineage;
class MaterialTable;

/// Programs that share a pipeline layout, with all that a recorder needs worked out. Immutable.
class Family : public std::enable_shared_from_this<Family> {
 public:
  /// How a declared block travels.
  struct Delivery {
    Route route = Route::uniform;
    /// If it has a binding: where, and the bytes that its descriptor or inline block spans (without
    /// a runtime array).
    Location location = {};
    std::uint32_t size = 0;
    /// If it has a buffer.
    std::uint32_t alignment = 0;
    std::uint32_t max_range = 0;
    /// On the batch route: in the record, or else in a row of the material table.
    std::uint32_t record_offset = 0;
    bool in_table = false;

    [[nodiscard]] bool in_record() const { return route == Route::batch && !in_table; }
    [[nodiscard]] bool has_binding() const { return route != Route::push && route != Route::batch; }
    [[nodiscard]] bool has_buffer() const { return has_binding() && route != Route::inline_block; }
  };

  struct StageCode {
    Stage stage;
    std::string entry_point;
    std::vector<std::uint32_t> words;
    std::vector<Specialization> specializations;
  };

  /// What a program reads of one of ferry's sets.
  struct SetUse {
    std::uint32_t number;
    /// Indices of the schema's blocks, and of its resources that the host binds.
    std::vector<std::uint32_t> blocks = {};
    std::vector<std::uint32_t> host_resources = {};
  };

  /// One program, and the part of the family's resources that it reads.
  struct Member {
    DrawnBy drawn_by;
    VkPipelineBindPoint bind_point;
    std::vector<StageCode> stages = {};
    /// Indices of the schema's blocks, on any route.
    std::vector<std::uint32_t> blocks = {};
    std::vector<SetUse> sets = {};
    bool reads_record = false;
    /// Whether it reads a block or a texture of the material table, and which of the latter.
    bool reads_table = false;
    std::vector<std::uint32_t> array_textures = {};

    [[nodiscard]] bool is_instanced() const { return reads_record || reads_table; }
    [[nodiscard]] bool reads(std::uint32_t block) const {
      return std::ranges::find(blocks, block) != blocks.end();
    }
  };

  /// Makes the lineage's newest, or fails and changes nothing. See Lineage::publish().
  static Result<std::shared_ptr<const Family>> create(std::shared_ptr<const Device> device,
                                                      const RouteRules& rules,
                                                      std::span<const ProgramCode> programs,
                                                      Language if_stripped,
                                                      const std::shared_ptr<Lineage>& lineage);

  Family();
  ~Family();

  /// Whether a resource is one of the textures of the material table's array.
  [[nodiscard]] bool is_in_array(std::uint32_t resource) const {
    return is_array_set(schema.resources()[resource].slot.set) &&
           !schema.resources()[resource].block;
  }
  [[nodiscard]] bool is_array_set(std::uint32_t set) const {
    return table_layout && table_layout->array && table_layout->array->slot.set == set;
  }

  /// The index of a resource that takes one of the host's objects.
  [[nodiscard]] Result<std::uint32_t> find_bindable(const Address& where) const;

  std::shared_ptr<Lineage> lineage;
  /// Its number in the lineage, from 1.
  std::uint64_t generation = 0;
  /// Expires when no program and no recorder is left to draw with it.
  std::weak_ptr<const Family> held;
  Schema schema;
  HostPart host;
  /// These two have an entry for each of the schema's blocks.
  std::vector<BlockRoute> routes;
  std::vector<Delivery> deliveries;
  /// For each of the schema's resources; nothing unless the host binds it and a program reads it.
  /// For a texture in the array, `first` is its place among a row's.
  std::vector<std::optional<Location>> host_locations;
  std::optional<RecordLayout> record;
  Location record_location;
  /// These four are there if it has a material table; the third, if a program reads its blocks.
  std::optional<MaterialTableLayout> table_layout;
  Location links_location;
  std::optional<Location> rows_location;
  std::unique_ptr<MaterialTable> table;
  std::unique_ptr<PipelineLayout> layout;
  std::vector<Member> members;

 private:
  Result<void> keep_for_host(const FamilyOptions& options, const Device& device);
  void locate_resources();
  void add_table(std::uint32_t array_length);
};

}  // namespace ferry::vk
