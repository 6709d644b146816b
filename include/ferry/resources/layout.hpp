// What layouts and programs tell of themselves, on any graphics API.
#pragma once

#include <ferry/detail/draw_cursor.hpp>
#include <ferry/error.hpp>
#include <ferry/plan/declaration.hpp>
#include <ferry/plan/planner.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ferry {

class AnyMaterial;
class FamilyLayout;
struct ProgramPlan;
struct ProgramState;

/// A number, a vector, a matrix, or an array of those or of unknown length.
struct MemberInfo {
  /// As set() and find() take it, such as "surface.layers[2].tint".
  std::string path;
  const HostType* type = nullptr;
  /// In a value of the block's type.
  std::uint32_t offset = 0;
};

struct BlockInfo {
  std::string name;
  Slot slot;
  Frequency frequency = Frequency::per_draw;
  /// How the host gives a whole value, and how the GPU has it.
  const HostType* type = nullptr;
  const ShaderType* on_gpu = nullptr;
  /// In the order of their declaration. Structs, and arrays of them, are listed member by member.
  std::vector<MemberInfo> members = {};
  /// Whether the program reads it. A layout says true.
  bool is_read = true;
};

/// A texture, a sampler or a buffer that bind() takes.
struct ResourceInfo {
  std::string name;
  Slot slot;
  ResourceKind kind = ResourceKind::combined_image_sampler;
  std::uint32_t count = 1;
  /// As it was declared; else that of the block in its set that changes least often, if any.
  std::optional<Frequency> frequency = {};
  bool is_read = true;
};

/// The blocks and resources that some programs share. It is the base of each API's Layout, and of
/// its Program, which stands for its layout wherever a call takes one.
///
/// A shared handle: cheap to copy, immutable, and safe on any thread. It may be dropped while its
/// frames are in flight. It has its own copy of the declared types' descriptions, so it may outlive
/// the shared library that made it. The handles, pointers, references and spans that it returns
/// live as long as it does.
class AnyLayout {
 public:
  /// The route of each declared block and the reason for it, in the order of declaration. A program
  /// that can't merge its draws has other routes than its layout.
  [[nodiscard]] std::span<const BlockRoute> routes() const;

  /// These two list all that the layout has, as for an editor's panel.
  [[nodiscard]] const std::vector<BlockInfo>& blocks() const;
  [[nodiscard]] std::vector<ResourceInfo> resources() const;

  /// Looks up a block, a member or a resource once. Fails with not_found, naming the nearest name
  /// if it looks like a slip, and with invalid_argument or type_mismatch for a wrong index.
  [[nodiscard]] Result<ParameterId> find(const Address& where) const;

  /// Whether `material` has every per-material block and resource that the program reads, or that
  /// the layout has. A resource of unknown frequency counts if the material has another of its set,
  /// or has nothing.
  /// Fails with missing_value, naming the material and all that it lacks, and with
  /// invalid_argument if it is empty or another layout's.
  [[nodiscard]] Result<void> check(const AnyMaterial& material) const;

  /// For "why is my value not arriving": `value` as the shader will read it, a line for each member
  /// with its offset. Fails as a recorder's set() does.
  template <class T>
  [[nodiscard]] Result<std::string> dump(Address block, const T& value) const {
    const auto& canonical = detail::canonical(value);
    return dump_value(block, {&host_type<detail::Canonical<T>>, &canonical});
  }

 protected:
  /// Without a `state`, it is the layout itself.
  AnyLayout(std::shared_ptr<const FamilyLayout> family, std::shared_ptr<const ProgramState> state);

  std::shared_ptr<const FamilyLayout> family_;
  std::shared_ptr<const ProgramState> state_;

 private:
  friend struct detail::Access;

  [[nodiscard]] Result<std::string> dump_value(const Address& block, detail::Value value) const;

  const ProgramPlan* plan_;
};

}  // namespace ferry
