#include "vulkan/draw_pieces.hpp"

#include <algorithm>

namespace ferry::vk {
namespace {

using Piece = DrawPieces::Piece;

bool bind_alike(const Piece& one, const Piece& other) {
  const MaterialVersion* first = one.draw.material;
  const MaterialVersion* second = other.draw.material;
  return first == second || (first != nullptr && second != nullptr && first->binds_like(*second));
}

/// Adds `next` to the last piece if one call can draw both.
void append(std::vector<Piece>& pieces, const Piece& next) {
  if (!pieces.empty() && bind_alike(pieces.back(), next)) {
    Piece& last = pieces.back();
    const bool joins = last.instances == 0
                           ? next.instances == 0 && last.draw.mesh.source == next.draw.mesh.source
                           : next.instances != 0 && last.draw.mesh == next.draw.mesh &&
                                 last.draw.instance + last.instances == next.draw.instance;
    if (joins) {
      last.end = next.end;
      last.instances += next.instances;
      return;
    }
  }
  pieces.push_back(next);
}

}  // namespace

void DrawPieces::update(std::span<const std::uint32_t> changed, std::uint32_t extent,
                        bool may_be_indirect,
                        const std::function<std::optional<Draw>(std::uint32_t)>& describe) {
  if (changed.empty()) return;
  stretches_.resize((extent + stretch_places - 1) / stretch_places);
  std::uint32_t end = 0;
  for (const std::uint32_t edited : changed) {
    if (edited < end) continue;
    const std::uint32_t first = edited - edited % stretch_places;
    end = std::min(first + stretch_places, extent);
    runs_.clear();
    for (std::uint32_t place = first; place < end; ++place) {
      if (const auto draw = describe(place)) append(runs_, {*draw, place, place + 1, 1});
    }
    const bool indirect = may_be_indirect && runs_.size() > most_direct_pieces;
    std::vector<Piece>& pieces = stretches_[first / stretch_places];
    pieces.clear();
    for (Piece& run : runs_) {
      if (indirect) run.instances = 0;
      append(pieces, run);
    }
  }
  join_stretches();
}

void DrawPieces::join_stretches() {
  joined_.clear();
  for (const std::vector<Piece>& pieces : stretches_) {
    for (const Piece& piece : pieces) append(joined_, piece);
  }
  bindings_ = 0;
  lacks_rows_ = mixes_sources_ = false;
  for (std::size_t i = 0; i < joined_.size(); ++i) {
    Piece& piece = joined_[i];
    piece.rebinds = i == 0 || !bind_alike(joined_[i - 1], piece);
    bindings_ += piece.rebinds ? 1 : 0;
    lacks_rows_ |= piece.draw.material == nullptr || !piece.draw.material->row;
    mixes_sources_ |= piece.draw.mesh.source != joined_.front().draw.mesh.source;
  }
}

}  // namespace ferry::vk
