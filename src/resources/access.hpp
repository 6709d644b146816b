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

  // The C API's values have no C++ type, so it makes the calls that stand behind the templates.
  static auto* recording(const auto& commands) { return commands.recording_; }
  static auto assign(auto& material, const Address& where, Value value) {
    return material.assign(&where, value);
  }
  static auto read_value(const auto& material, const Address& where, const HostType& type,
                         void* value) {
    return material.read_value(&where, type, value, true);
  }
  static auto set_member(auto& table, auto row, const Address& where, Value value) {
    return table.set_member(row, where, value);
  }
  static auto read_member(const auto& table, auto row, const Address& where, Value value) {
    return table.read_member(row, where, value);
  }
  static void set_value(auto& commands, const Address& where, Value value) {
    commands.set_value(&where, value);
  }
  FERRY_DETAIL_INLINE static bool try_draw(auto& commands, PackedMesh mesh, const auto&... values) {
    return commands.template try_draw<true>(mesh, values...);
  }
  static void draw_values(auto& commands, const Mesh& mesh, std::span<const Value> values) {
    commands.draw_values(PackedMesh(mesh), values);
  }
  static void draw_values(auto& commands, const InstancedMesh& mesh,
                          std::span<const Value> values) {
    commands.draw_values(mesh, values);
  }
  static bool bind_values(auto& commands, const Groups* groups, std::span<const Value> values) {
    return commands.bind_values(groups, values);
  }
};

}  // namespace ferry::detail
