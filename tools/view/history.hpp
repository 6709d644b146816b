#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "view/material_values.hpp"

namespace ferry::tool::view {

/// Gives one of a scene's materials another value.
struct Edit {
  std::uint32_t material = 0;
  MaterialValues value;
};

/// The edits that can be undone and redone. It holds plain values and no object of ferry's, so
/// it outlasts any change of routes or shaders.
class History {
 public:
  /// Drops what could be redone. Until seal(), further edits of that material join this step, so
  /// that a drag is undone as a whole.
  void add(const MaterialValues& before, const Edit& edit) {
    steps_.resize(done_);
    if (open_ && steps_.back().after.material == edit.material) {
      steps_.back().after = edit;
    } else {
      steps_.push_back({{edit.material, before}, edit});
    }
    done_ = steps_.size();
    open_ = true;
  }
  void seal() { open_ = false; }

  /// These two return the edit to make, if there is a step to take.
  [[nodiscard]] std::optional<Edit> undo() {
    seal();
    return undoable() == 0 ? std::nullopt : std::optional(steps_[--done_].before);
  }
  [[nodiscard]] std::optional<Edit> redo() {
    seal();
    return redoable() == 0 ? std::nullopt : std::optional(steps_[done_++].after);
  }

  [[nodiscard]] std::size_t undoable() const { return done_; }
  [[nodiscard]] std::size_t redoable() const { return steps_.size() - done_; }

 private:
  struct Step {
    Edit before;
    Edit after;
  };

  std::vector<Step> steps_;
  std::size_t done_ = 0;
  bool open_ = false;
};

}  // namespace ferry::tool::view
