#pragma once

#include <ferry/detail/draw_cursor.hpp>

#include <utility>

namespace ferry::detail {

/// Reaches what stands behind the public handles, which keep it private from the host.
struct Access {
  template <class Made, class State>
  static Made make(State state) {
    return Made(std::move(state));
  }

  static auto& version(auto& material) { return material.version_; }
  static auto& ref(auto& material) { return material.ref_; }
  static auto& state(auto& handle) { return handle.state_; }
  static const auto& layout(const auto& program) { return program.family_; }
  static const auto* plan(const auto& program) { return program.plan_; }
  static const auto& runtime(const auto& frame) { return frame.runtime_; }
  static auto number(const auto& frame) { return frame.number_; }
  static const auto& error(const auto& frame) { return frame.error_; }
};

}  // namespace ferry::detail
