// Carries a block from one layout of a C++ type to another, without going through a value.
#include <ferry/layout/copy_plan.hpp>

#include <algorithm>

#include "layout/piece.hpp"

namespace ferry {

void CopyPlan::add_pieces(const Steps& steps, std::uint32_t from, std::uint32_t to,
                          std::vector<Piece>& pieces) const {
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::zero) {
      pieces.push_back({from + step.from, 0, to + step.to, step.size, false});
      continue;
    }
    if (step.kind != Step::Kind::loop) {
      const std::uint32_t more = step.kind == Step::Kind::copy ? 0 : step.extended_size - step.size;
      pieces.push_back(
          {from + step.from, step.size, to + step.to, more, step.kind == Step::Kind::sign_extend});
      continue;
    }
    const Loop& loop = loops_[step.size];
    for (std::uint32_t i = 0; i < loop.count; ++i) {
      add_pieces(loop.steps, from + step.from + i * loop.from_stride,
                 to + step.to + i * loop.to_stride, pieces);
    }
  }
}

std::vector<CopyPlan::Move> CopyPlan::moves_to(const CopyPlan& other) const {
  const auto pieces_of = [](const CopyPlan& plan) {
    std::vector<Piece> pieces;
    plan.add_pieces(plan.exact_steps_, 0, 0, pieces);
    std::ranges::sort(pieces, {}, &Piece::from);
    return pieces;
  };
  const std::vector<Piece> sources = pieces_of(*this);
  const std::vector<Piece> targets = pieces_of(other);
  std::vector<Move> moves;
  auto source = sources.begin();
  auto target = targets.begin();
  while (source != sources.end() && target != targets.end()) {
    const std::uint32_t begin = std::max(source->from, target->from);
    const std::uint32_t end = std::min(source->from + source->size, target->from + target->size);
    if (begin < end) {
      moves.push_back({source->to + begin - source->from, target->to + begin - target->from,
                       end - begin + std::min(source->widened_by, target->widened_by)});
    }
    ++(source->from + source->size == end ? source : target);
  }
  return moves;
}

}  // namespace ferry
