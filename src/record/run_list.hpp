#pragma once

#include <ferry/detail/lane.hpp>

#include <span>
#include <utility>
#include <vector>

namespace ferry {

/// A batch's draws that are held back, as runs of consecutive records with one mesh.
class RunList {
 public:
  using Run = detail::Run;

  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// Whether to take() before add(). Doing so at half keeps a lane from being lent so little room
  /// that it closes at once.
  [[nodiscard]] bool is_due() const { return count_ >= capacity / 2; }

  void add(const Mesh& mesh, std::uint32_t record) {
    runs_.resize(capacity);
    const detail::PackedMesh packed(mesh);
    if (empty() || last()->mesh != packed || last()->end_record != record) {
      runs_[count_++] = {packed, record};
    }
    last()->end_record = record + 1;
  }
  /// Empties it. The result is valid until the next call.
  std::span<const Run> take() { return {runs_.data(), std::exchange(count_, 0)}; }

  /// After add(), lends the last run to a lane, which may add more up to last_possible().
  [[nodiscard]] Run* last() { return &runs_[count_ - 1]; }
  [[nodiscard]] const Run* last_possible() const { return &runs_.back(); }
  /// Takes the runs back, before any other call. `end_record` follows the last one drawn.
  void take_back(Run* last_run, std::uint32_t end_record) {
    count_ = static_cast<std::uint32_t>(last_run - runs_.data()) + 1;
    last_run->end_record = end_record;
  }
  /// After take_back(), lends the last run again. If the runs were taken since, it starts one at
  /// `record`, to which the lane must then add a draw.
  Run* lend_again(const Mesh& mesh, std::uint32_t record) {
    if (empty()) runs_[count_++] = {detail::PackedMesh(mesh), record};
    return last();
  }

 private:
  /// Small enough to stay in the CPU's caches between being written and being recorded.
  static constexpr std::uint32_t capacity = 2048;

  std::vector<Run> runs_;
  std::uint32_t count_ = 0;
};

}  // namespace ferry
