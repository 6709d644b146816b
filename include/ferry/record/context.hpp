#pragma once

#include <ferry/plan/planner.hpp>
#include <ferry/resources/layout.hpp>
#include <ferry/resources/table.hpp>

#include <memory>
#include <utility>

namespace ferry {

class Family;
class Runtime;

/// ferry's state for one device of any graphics API; see vk::Context and webgpu::Context.
class AnyContext {
 public:
  /// The device's limits, as the planner sees them.
  [[nodiscard]] const Limits& limits() const;

 protected:
  explicit AnyContext(std::shared_ptr<Runtime> runtime) : runtime_(std::move(runtime)) {}

  /// Without a `type`, the rows have that of the block, or of the array's elements.
  template <class Table>
  Result<Table> make_table(const AnyLayout& program, const Address& block,
                           const HostType* type) const {
    Table table;
    if (auto made = fill_table(program, block, type, table); !made) return made.error();
    return table;
  }

  std::shared_ptr<Runtime> runtime_;

 private:
  Result<void> fill_table(const AnyLayout& program, const Address& block, const HostType* type,
                          AnyRows& table) const;
};

}  // namespace ferry
