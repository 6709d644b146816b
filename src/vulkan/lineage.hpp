#pragma once

#include <ferry/vulkan/program.hpp>

#include <memory>
#include <mutex>
#include <vector>

#include "record/table_format.hpp"

namespace ferry::vk {

class Family;

/// A family and all that reloads made of it, which share their materials and tables. Safe on any
/// thread.
class Lineage {
 public:
  Lineage(std::vector<BlockDeclaration> declared, FamilyOptions chosen)
      : blocks(std::move(declared)), options(std::move(chosen)) {}

  /// Makes `family` the newest. It counts as held while a copy of the result lives, which only
  /// programs and open recorders may keep.
  std::shared_ptr<const Family> publish(const std::shared_ptr<Family>& family);
  /// Of those that are held; null if none is.
  [[nodiscard]] std::shared_ptr<const Family> newest() const;
  [[nodiscard]] bool is_held(std::uint64_t generation) const;

  /// Has check_tables() cover `table` for as long as it lives.
  void add_table(std::weak_ptr<const TableSource> table);
  /// Fails if `family` has a table's block, and the table's type does not fill it.
  [[nodiscard]] Result<void> check_tables(const Family& family) const;

  const std::vector<BlockDeclaration> blocks;
  const FamilyOptions options;
  /// Is taken before any other lock, while a material is converted.
  std::mutex converting;

 private:
  struct Generation {
    std::uint64_t number;
    std::weak_ptr<const Family> held;
  };

  mutable std::mutex mutex_;
  std::vector<Generation> generations_;
  std::uint64_t last_generation_ = 0;
  std::vector<std::weak_ptr<const TableSource>> tables_;
};

}  // namespace ferry::vk
