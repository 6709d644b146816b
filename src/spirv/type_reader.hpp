#pragma once

#include <set>

#include "spirv/constants.hpp"
#include "spirv/dialect.hpp"

namespace ferry::spirv {

/// Turns one module's types into layouts, within one budget for them all.
class TypeReader {
 public:
  TypeReader(const Module& module, Dialect dialect, Constants constants);

  /// Requires an OpTypeStruct.
  Result<ShaderType> block(const Instruction& type) { return structure(type, 0); }
  /// Of an OpTypeArray; 0 for an OpTypeRuntimeArray.
  Result<std::uint32_t> length(const Instruction& array);
  /// The constants whose defaults went into the lengths that were read since the last call.
  SpecIds take_assumed();

 private:
  /// `member` is the innermost structure member that holds the type: it decorates matrices.
  Result<ShaderType> read(Id id, Target member, std::uint32_t depth);
  Result<ShaderType> structure(const Instruction& type, std::uint32_t depth);
  Result<ShaderType> array(const Instruction& type, Target member, std::uint32_t depth);
  [[nodiscard]] Result<ShaderType> matrix(const Instruction& type, Target member) const;
  [[nodiscard]] Result<ShaderType> vector(const Instruction& type) const;
  std::string name(Target target);

  const Module& module_;
  Dialect dialect_;
  Constants constants_;
  std::set<std::uint32_t> assumed_;
  std::size_t nodes_ = 0;
};

}  // namespace ferry::spirv
