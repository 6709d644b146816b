#pragma once

#include <ferry/mesh.hpp>

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "vulkan/material_version.hpp"

namespace ferry::vk {

/// The draw calls that a list takes. They are kept for each stretch of places, so that an edit has
/// only its own stretch worked out again.
class DrawPieces {
 public:
  struct Draw {
    Mesh mesh;
    std::uint32_t instance;
    /// May be null.
    const MaterialVersion* material;
  };

  /// One call, for the places from `first` up to `end`. The first of them exists.
  struct Piece {
    /// The draw there. All need the same bindings as its material.
    Draw draw;
    std::uint32_t first;
    std::uint32_t end;
    /// Of one mesh, from the draw's on. If 0, the call is indirect, with a command for each place.
    std::uint32_t instances;
    /// Whether its bindings differ from those of the piece before.
    bool rebinds = true;
  };

  /// `changed` rises. `describe` gives nothing for a place that is vacant.
  void update(std::span<const std::uint32_t> changed, std::uint32_t extent, bool may_be_indirect,
              const std::function<std::optional<Draw>(std::uint32_t)>& describe);

  [[nodiscard]] std::span<const Piece> all() const { return joined_; }
  /// How many of them rebind.
  [[nodiscard]] std::size_t bindings() const { return bindings_; }
  /// Whether some draw has no row of its own in a material table.
  [[nodiscard]] bool lacks_rows() const { return lacks_rows_; }
  [[nodiscard]] bool mixes_sources() const { return mixes_sources_; }

 private:
  static constexpr std::uint32_t stretch_places = 1024;
  /// With more runs than this, a stretch is cheaper to record as indirect calls.
  static constexpr std::size_t most_direct_pieces = 8;

  void join_stretches();

  std::vector<std::vector<Piece>> stretches_;
  std::vector<Piece> runs_;
  std::vector<Piece> joined_;
  std::size_t bindings_ = 0;
  bool lacks_rows_ = false;
  bool mixes_sources_ = false;
};

}  // namespace ferry::vk
