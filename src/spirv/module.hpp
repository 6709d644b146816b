#pragma once

#include <ferry/error.hpp>

#include <map>
#include <optional>
#include <span>
#include <unordered_map>

#include "spirv/instruction.hpp"

namespace ferry::spirv {

/// An id, or one member of the structure that it names.
struct Target {
  static constexpr std::uint32_t whole = UINT32_MAX;

  Target(Id target, std::uint32_t index = whole) : id(target), member(index) {}
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a pointer in any defaulted <=>
  friend auto operator<=>(const Target&, const Target&) = default;

  Id id;
  std::uint32_t member;
};

/// A module's instructions, indexed. Only their framing has been checked, so every query has an
/// answer for any id. An Editor makes changed copies.
class Module {
 public:
  static constexpr std::size_t header_words = 5;

  static Result<Module> parse(std::span<const std::uint32_t> words);

  [[nodiscard]] std::uint32_t version() const { return version_; }
  /// The tool in the upper half, and its version in the lower.
  [[nodiscard]] std::uint32_t generator() const { return generator_; }
  [[nodiscard]] Id bound() const { return bound_; }

  [[nodiscard]] std::span<const Instruction> instructions() const { return instructions_; }
  /// Everything before the first function.
  [[nodiscard]] std::span<const Instruction> globals() const;
  /// From OpFunction to OpFunctionEnd; empty if `id` is no function.
  [[nodiscard]] std::span<const Instruction> function(Id id) const;

  /// An OpNop if nothing defines it.
  [[nodiscard]] const Instruction& definition(Id id) const;
  [[nodiscard]] const Instruction& type_of(Id value) const;
  /// Nothing unless `value` is a pointer.
  [[nodiscard]] std::optional<spv::StorageClass> storage_of(Id value) const;
  /// The type that `pointer` points to, or 0.
  [[nodiscard]] Id pointee_of(Id pointer) const;
  /// The innermost element of an array type; any other type itself.
  [[nodiscard]] const Instruction& without_arrays(Id type) const;

  [[nodiscard]] bool has_capability(spv::Capability capability) const;
  /// Empty if it has none.
  [[nodiscard]] std::string name(Target target) const;
  /// The decoration's first literal (0 if it takes none), or nothing if `target` lacks it.
  [[nodiscard]] std::optional<std::uint32_t> decoration(Target target, spv::Decoration kind) const;

  /// The name of the set that an extended instruction is from; empty for other instructions.
  [[nodiscard]] std::string extended_set(const Instruction& instruction) const;
  /// Whether it only describes the program, as debug information does.
  [[nodiscard]] bool is_non_semantic(const Instruction& instruction) const;

 private:
  using DecorationKey = std::pair<Target, spv::Decoration>;

  Result<void> index();
  Result<void> index_functions();
  void apply_group(Id group, Target target);
  Result<void> index_annotation(const Instruction& instruction, std::size_t position);

  std::uint32_t version_ = 0;
  std::uint32_t generator_ = 0;
  Id bound_ = 0;
  std::vector<Instruction> instructions_;
  std::size_t global_count_ = 0;
  Instruction nothing_;
  // The values of these are positions in instructions_.
  std::unordered_map<Id, std::size_t> definitions_;
  std::unordered_map<Id, std::size_t> function_ends_;
  std::map<Target, std::size_t> names_;
  std::map<DecorationKey, std::uint32_t> decorations_;
};

}  // namespace ferry::spirv
