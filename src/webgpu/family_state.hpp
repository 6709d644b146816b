#pragma once

#include <span>
#include <vector>

#include "webgpu/given_values.hpp"
#include "webgpu/group_cache.hpp"
#include "webgpu/pass_writer.hpp"

namespace ferry::webgpu {

/// What a recorder was given for one family, and its way to the GPU. A workspace keeps it from
/// recorder to recorder, for its bind groups.
class FamilyState {
 public:
  FamilyState(std::shared_ptr<const Family> family, FramePages& pages);

  [[nodiscard]] const Family& family() const { return *family_; }
  [[nodiscard]] GivenValues& values() { return values_; }

  /// Forgets what the recorder was given.
  void end_recorder();
  void end_frame();

  /// These two return whether anything changed.
  Result<bool> bind(const Address& where, const HostObject& object);
  Result<bool> bind(const Address& where, const std::shared_ptr<TableState>& table);

  /// Sets all that one draw of `program` reads. Returns the index of its record, or 0 if it has
  /// none.
  Result<std::uint32_t> deliver(const Family::Member& program,
                                std::span<const detail::Value> arguments, PassWriter& writer);

 private:
  /// What bind() gave a resource: one of the two, or nothing.
  struct Given {
    Bound object = {};
    std::shared_ptr<const TableState> table = {};

    friend bool operator==(const Given&, const Given&) = default;
  };

  bool give(std::uint32_t resource, Given given);
  [[nodiscard]] bool is_overridden(std::uint32_t resource) const;
  /// Null unless the material's own group is just what the draw reads.
  [[nodiscard]] const MaterialVersion::Group* materials_group(const GroupShape& shape) const;
  Result<void> add(const GroupShape::Entry& entry, const Family::Member& program,
                   const Placement& record);
  Result<void> add_host_object(const GroupShape::Entry& entry);

  std::shared_ptr<const Family> family_;
  GivenValues values_;
  /// For each of the family's resources, and for each of its shapes.
  std::vector<Given> given_;
  std::vector<GroupCache> caches_;
  GroupContents contents_;
};

}  // namespace ferry::webgpu
