// The structs and the loop of ferry's rows, which are the same on every API.
#pragma once

#include <ferry/layout/describe.hpp>
#include <ferry/mesh.hpp>

#include "bench/frame.hpp"

namespace ferry::tool::bench {

FERRY_FIELDS(Camera, view_projection);
FERRY_FIELDS(Object, model, color);

/// The default budget is a guard against runaway hosts, which millions of objects would trip.
inline constexpr std::uint64_t memory_budget = std::uint64_t{16} << 30;

inline ferry::Mesh range_of(const Mesh& mesh) {
  return ferry::Mesh::indexed(mesh.index_count, mesh.first_index, mesh.vertex_offset);
}

template <class T = Object, class Recorder>
void draw_objects(Recorder& pass, const FrameData& frame) {
  pass.set(frame.camera);
  pass.batch([frame, objects = frame.as<T>()](auto& batch) {
    for (std::uint32_t index = 0; index < frame.count(); ++index) {
      batch.draw(range_of(frame.mesh(index)), objects[index]);
    }
  });
}

}  // namespace ferry::tool::bench
