// Values that say who they are, and shaders put together from the blocks that take them.
#pragma once

#include <ferry/layout/describe.hpp>
#include <ferry/shader/interface.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "fake/execution.hpp"
#include "support/sequence.hpp"

namespace ferry::test {

// A block starts with its value's id and ends with the complement, so a stale, torn or misplaced
// one shows. Any of these types fills a block of any size; at its own size it is copied verbatim.
struct Camera {
  std::uint32_t id;
  std::uint32_t last = ~id;
};
FERRY_FIELDS(Camera, id, last);

struct Surface {
  std::uint32_t id;
  std::uint32_t last = ~id;
};
FERRY_FIELDS(Surface, id, last);

struct Object {
  std::uint32_t id;
  std::array<std::uint32_t, 18> filler{};
  std::uint32_t last = ~id;
};
FERRY_FIELDS(Object, id, last);

/// A second per-draw block.
struct Tint {
  std::uint32_t id;
  std::uint32_t last = ~id;
};
FERRY_FIELDS(Tint, id, last);

using Ids = std::vector<std::uint32_t>;

/// The 32-bit words that a draw read for the block of that name.
Ids words_in(const fake::Draw& draw, std::string_view block);
/// The id that it read there. Throws if the block is not one whole value.
std::uint32_t id_in(const fake::Draw& draw, std::string_view block);
/// The same for each draw.
Ids ids_in(const fake::Execution& execution, std::string_view block);

/// The object that each draw found at `slot`.
std::vector<fake::Id> objects_in(const fake::Execution& execution, Slot slot);

/// One of a shader's resources.
struct Part {
  Slot slot;
  /// What follows `layout(set, binding)`, or `layout(push_constant)` at push_slot.
  std::string declaration;
  /// An expression that reads it; empty if the shader only declares it.
  std::string read = {};
  /// The structs that it needs, beside Row.
  std::string types = {};
};

Part uniform_block(const std::string& name, Slot slot, std::uint32_t size = sizeof(Object));
Part storage_block(const std::string& name, Slot slot, std::uint32_t size = sizeof(Object));
/// A storage block that holds a runtime array, and takes Ids.
Part id_list(const std::string& name, Slot slot);
/// A storage block that holds a runtime array of 8-byte rows, each of which any value fills.
Part row_list(const std::string& name, Slot slot);
Part sampled_texture(const std::string& name, Slot slot);
Part unread(Part part);
/// A block as a storage block that the shader overwrites, after it has read it.
Part overwritten(Part block);

/// A term to add to Part::read, which keeps the program's draws from merging.
inline constexpr const char* subgroup_operation = " + float(anyInvocation(true))";

/// The resources of each stage. There is no fragment stage if it has none.
struct Shaders {
  std::vector<Part> vertex;
  std::vector<Part> fragment = {};
  /// With any, it is the only stage.
  std::vector<Part> compute = {};
};

/// The SPIR-V of each stage.
std::vector<std::vector<std::uint32_t>> compile_stages(const Shaders& shaders);

}  // namespace ferry::test
