// Tells what the fake GPU's shaders read member by member, from the SPIR-V that the driver got.
#pragma once

#include <gmock/gmock.h>

#include "strict/rig.hpp"

namespace ferry::test {

using Lines = std::vector<std::string>;

/// A uniform block with those members, of which the shader reads the first number of `read`. The
/// members may use the structs that `types` declares.
Part block_of(const std::string& name, Slot slot, const std::string& members,
              const std::string& read, const std::string& types = {});

/// "object", with the one member `uint id`.
Part object_id();

vk::ProgramCode code_of(const Shaders& shaders, DrawnBy drawn_by = DrawnBy::ferry);

template <class T>
std::span<const std::byte> bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

/// A rig that remembers where each pipeline's shaders have their members. It holds no program.
class Reader : public Rig {
 public:
  using Rig::Rig;

  /// Each of these makes a pipeline.
  Pipeline add(const Result<vk::Program>& program);
  Pipeline add(const vk::Layout& layout, const Shaders& shaders, DrawnBy drawn_by = DrawnBy::ferry);
  Pipeline reload(const Pipeline& pipeline, const Shaders& shaders);

  /// A line for each draw, with the members that its shaders declare in `block`, by the alphabet:
  /// "gloss=1 layers[0].tint=2,3". A matrix is given column after column.
  [[nodiscard]] Lines read(const fake::Execution& execution, const std::string& block) const;

 private:
  std::map<fake::Id, std::multimap<std::string, ShaderType>> blocks_;
};

}  // namespace ferry::test
