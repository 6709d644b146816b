// ferry's rows of Kind::sparse, on any API.
#pragma once

#include <ferry/resources/draw_list.hpp>

#include <algorithm>
#include <optional>

#include "bench/ferry_loop.hpp"

namespace ferry::tool::bench {

/// How a row draws a table.
enum class TableDraws { each_row, draw_list };

/// The objects as rows of a `Table`, which is the API's table of Object.
template <class Table>
class TableLoop {
 public:
  /// `program` has the blocks of SceneTypes<Object>.
  template <class Context, class Program>
  TableLoop(const Context& context, const Program& program, const Workload& workload,
            TableDraws draws)
      : table_(host::value_or_throw(context.template table<Object>(program, "object"))) {
    for (const Object& object : workload.at_rest) {
      handles_.push_back(host::value_or_throw(table_.insert(object)));
    }
    if (draws == TableDraws::each_row) return;
    list_ = host::value_or_throw(context.draw_list(program, table_));
    for (std::uint32_t index = 0; index < workload.count(); ++index) {
      host::value_or_throw(
          list_->insert(range_of(workload.meshes[workload.mesh_of[index]]), handles_[index]));
    }
  }

  /// Sets the rows that changed, and then calls `upload` with the draw list or else the table.
  template <class Upload>
  void update(const FrameData& frame, Upload upload) {
    if (list_) {
      changed_.resize(frame.changed.size());
      std::ranges::transform(frame.changed, changed_.begin(),
                             [&](std::uint32_t index) { return handles_[index]; });
      host::throw_if_failed(table_.set_each(changed_, frame.changes));
      return upload(*list_);
    }
    for (std::size_t change = 0; change < frame.changed.size(); ++change)
      host::throw_if_failed(table_.set(handles_[frame.changed[change]], frame.changes[change]));
    upload(table_);
  }

  /// Requires that `pass` uses the program.
  template <class Recorder>
  void record(Recorder& pass, const FrameData& frame) {
    pass.set(frame.camera);
    if (list_) return pass.draw(*list_);
    pass.batch([frame, &table = table_, handles = handles_.data()](auto& batch) {
      for (std::uint32_t index = 0; index < frame.count(); ++index) {
        batch.draw(range_of(frame.mesh(index)), table[handles[index]]);
      }
    });
  }

 private:
  Table table_;
  std::vector<RowHandle> handles_;
  std::vector<RowHandle> changed_;
  std::optional<DrawList> list_;
};

}  // namespace ferry::tool::bench
