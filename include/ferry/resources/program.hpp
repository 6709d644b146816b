#pragma once

#include <ferry/detail/draw_cursor.hpp>
#include <ferry/error.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/plan/planner.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace ferry {

class FamilyLayout;
struct ProgramPlan;

/// What a recorder needs to feed a pipeline, on any graphics API. vk::Program and webgpu::Program
/// add what it takes to create one.
///
/// A shared handle: cheap to copy, immutable, and safe on any thread. It may be dropped while its
/// frames are in flight. It has its own copy of the declared types' descriptions, so it may outlive
/// the shared library that made it. The handles and spans that it returns live as long as it does.
class AnyProgram {
 public:
  /// The route of each declared block and the reason for it, in the order of declaration.
  [[nodiscard]] std::span<const BlockRoute> routes() const;

  /// For "why is my value not arriving": `value` as the shader will read it, a line for each member
  /// with its offset. Fails as a recorder's set() does.
  template <class T>
  [[nodiscard]] Result<std::string> dump(Address block, const T& value) const {
    const auto& canonical = detail::canonical(value);
    return dump_value(block, {&host_type<detail::Canonical<T>>, &canonical});
  }

 protected:
  AnyProgram(std::shared_ptr<const FamilyLayout> family, std::uint32_t index);

  std::shared_ptr<const FamilyLayout> family_;
  /// Its place among the family's programs.
  std::uint32_t index_;

 private:
  friend struct detail::Access;

  [[nodiscard]] Result<std::string> dump_value(const Address& block, detail::Value value) const;

  const ProgramPlan* plan_;
};

}  // namespace ferry
