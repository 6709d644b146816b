#pragma once

#include <ferry/plan/planner.hpp>
#include <ferry/resources/program.hpp>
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

  template <class Table, class T>
  Result<Table> make_table(const AnyProgram& program, const Address& block) const {
    Table table;
    if (auto made = fill_table(program, block, host_type<T>, table); !made) return made.error();
    return table;
  }

  std::shared_ptr<Runtime> runtime_;

 private:
  Result<void> fill_table(const AnyProgram& program, const Address& block, const HostType& type,
                          AnyRows& table) const;
};

}  // namespace ferry
