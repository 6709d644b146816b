#pragma once

#include <ferry/vulkan/program.hpp>

#include <memory>
#include <optional>
#include <vector>

#include "plan/schema.hpp"
#include "vulkan/pipeline_layout.hpp"

namespace ferry::vk {

/// Programs that share a pipeline layout, with all that a recorder needs worked out. Immutable.
class Family {
 public:
  /// How a declared block travels.
  struct Delivery {
    Route route = Route::uniform;
    /// These three are for the routes that put it in a buffer of its own.
    Location location = {};
    std::uint32_t alignment = 0;
    std::uint32_t max_range = 0;
    /// On the batch route.
    std::uint32_t record_offset = 0;
  };

  struct StageCode {
    Stage stage;
    std::string entry_point;
    std::vector<std::uint32_t> words;
  };

  /// One program, and the part of the family's resources that it reads.
  struct Member {
    DrawnBy drawn_by;
    std::vector<StageCode> stages = {};
    /// Indices of the schema's blocks, of the schema's resources that the host binds, and of sets.
    std::vector<std::uint32_t> blocks = {};
    std::vector<std::uint32_t> host_resources = {};
    std::vector<std::uint32_t> sets = {};
    bool reads_record = false;
  };

  static Result<std::shared_ptr<const Family>> create(std::shared_ptr<const Device> device,
                                                      std::span<const ProgramCode> programs,
                                                      std::span<const BlockDeclaration> blocks);

  Schema schema;
  /// These two have an entry for each of the schema's blocks.
  std::vector<BlockRoute> routes;
  std::vector<Delivery> deliveries;
  /// For each of the schema's resources; nothing for one that the host can't bind.
  std::vector<std::optional<Location>> host_locations;
  std::optional<RecordLayout> record;
  Location record_location;
  std::unique_ptr<PipelineLayout> layout;
  std::vector<Member> members;
};

}  // namespace ferry::vk
