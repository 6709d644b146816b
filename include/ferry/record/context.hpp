#pragma once

#include <ferry/plan/planner.hpp>
#include <ferry/resources/draw_list.hpp>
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

  /// Makes an empty list of draws of the rows of `table`, with materials of `program`'s family.
  /// With Order::any, it groups its draws, and they may have pipelines and buffers of their own.
  /// Fails with not_found unless the family has a block that was declared with the table's type.
  Result<DrawList> draw_list(const AnyLayout& program, const AnyRows& table,
                             Order order = Order::as_given) const;
  /// Makes a list for a compute shader to fill with draws of `list`. Fails with unsupported for a
  /// list of Order::any, and unless Vulkan's drawIndirectFirstInstance or WebGPU's
  /// indirect-first-instance is enabled.
  Result<GpuDrawList> gpu_draw_list(const DrawList& list) const;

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
