#include "spirv/locations.hpp"

#include <algorithm>
#include <set>

#include "align.hpp"
#include "spirv/entry_point.hpp"

namespace ferry::spirv {
namespace {

/// The size of whatever we can't count, such as an array that specialization may lengthen.
constexpr std::uint64_t all_locations = INT32_MAX;
/// What the limit already leaves for built-in variables.
constexpr std::uint64_t reserved_locations = 2;
/// What every device has beside those, in a mesh stage.
constexpr std::uint32_t least_mesh_locations = 30;

/// How many locations each type of a module takes.
class Sizes {
 public:
  explicit Sizes(const Module& module) {
    for (const Instruction& global : module.globals())
      if (among(global.op, Op::OpTypeBool, Op::OpTypePointer))
        sizes_[global.result] = std::min(measure(module, global), all_locations);
  }

  [[nodiscard]] std::uint64_t of(Id type) const {
    const auto found = sizes_.find(type);
    return found == sizes_.end() ? all_locations : found->second;
  }

 private:
  [[nodiscard]] std::uint64_t measure(const Module& module, const Instruction& type) const {
    switch (type.op) {
      case Op::OpTypeVector:
        return module.definition(type[0])[0] == 64 && type[1] > 2 ? 2 : 1;
      case Op::OpTypeMatrix:
        return of(type[0]) * type[1];
      case Op::OpTypeArray: {
        const Instruction& length = module.definition(type[1]);
        return length.op == Op::OpConstant ? of(type[0]) * length[0] : all_locations;
      }
      case Op::OpTypeStruct: {
        std::uint64_t sum = 0;
        for (const Id member : type.operands) sum += of(member);
        return sum;
      }
      default:
        return 1;
    }
  }

  std::unordered_map<Id, std::uint64_t> sizes_;
};

/// Whether it is a mesh stage's array of indices, which no limit on outputs counts.
bool holds_indices(const Module& module, const Variable& output) {
  const std::uint32_t built_in = module.decoration(output.id, spv::Decoration::BuiltIn).value_or(0);
  return built_in >= word(spv::BuiltIn::PrimitivePointIndicesEXT) &&
         built_in <= word(spv::BuiltIn::PrimitiveTriangleIndicesEXT);
}

/// From `first` up to `second`.
using Range = std::pair<std::uint64_t, std::uint64_t>;

/// What one stage's variables take of the interface between the vertex and the fragment stage.
class Side {
 public:
  explicit Side(const Shader& shader) : module_(shader.parsed()), sizes_(module_) {
    const auto storage =
        shader.stage() == Stage::fragment ? spv::StorageClass::Input : spv::StorageClass::Output;
    std::set<std::pair<Id, bool>> blocks;
    for (const Variable& variable : shader.parsed_entry().variables) {
      if (variable.storage != storage || holds_indices(module_, variable)) continue;
      // A mesh stage's outputs have an element for each vertex or primitive.
      const Id type =
          shader.stage() == Stage::mesh ? module_.definition(variable.type)[0] : variable.type;
      add(variable.id, type, all_locations, sizes_.of(type));
      const Instruction& block = module_.without_arrays(type);
      if (block.op == Op::OpTypeStruct) blocks.emplace(block.result, block.result != type);
    }
    // A block's members may have locations of their own, and those without follow on.
    for (const auto& [block, arrayed] : blocks) {
      std::uint64_t next = all_locations;
      std::uint32_t member = 0;
      for (const Id type : module_.definition(block).operands)
        next = add({block, member++}, type, next, arrayed ? all_locations : sizes_.of(type));
    }
  }

  [[nodiscard]] const std::vector<Range>& taken() const { return taken_; }
  /// Built-in variables have no location, but count against the same limit.
  [[nodiscard]] std::uint64_t built_in_locations() const { return (built_in_components_ + 3) / 4; }

 private:
  /// Returns the location that follows it.
  std::uint64_t add(Target target, Id type, std::uint64_t otherwise, std::uint64_t size) {
    if (module_.decoration(target, spv::Decoration::BuiltIn)) {
      // Each is a scalar, a vector of up to four, or an array of scalars.
      const bool is_vector = module_.definition(type).op == Op::OpTypeVector;
      built_in_components_ += is_vector ? 4 : sizes_.of(type);
    }
    const auto own = module_.decoration(target, spv::Decoration::Location);
    const std::uint64_t first = own ? *own : otherwise;
    taken_.emplace_back(first, first + size);
    return first + size;
  }

  const Module& module_;
  Sizes sizes_;
  std::vector<Range> taken_;
  std::uint64_t built_in_components_ = 0;
};

}  // namespace

std::optional<std::uint32_t> free_location(std::span<const Shader> stages, std::uint32_t limit) {
  std::vector<Range> taken;
  std::uint64_t built_in = reserved_locations;
  for (const Shader& shader : stages) {
    if (shader.stage() == Stage::mesh) limit = std::min(limit, least_mesh_locations);
    const Side side(shader);
    taken.insert(taken.end(), side.taken().begin(), side.taken().end());
    built_in = std::max(built_in, side.built_in_locations());
  }
  std::sort(taken.begin(), taken.end());
  std::uint64_t location = 0;
  for (const auto& [first, end] : taken)
    if (first <= location) location = std::max(location, end);
  if (location + (built_in - reserved_locations) >= limit) return std::nullopt;
  return static_cast<std::uint32_t>(location);
}

std::uint64_t mesh_output_bytes(const Shader& mesh, std::uint32_t added_elements) {
  const auto bytes_for = [](std::uint64_t locations, std::uint64_t elements) {
    constexpr std::uint64_t coarsest_granularity = 32;
    constexpr std::uint64_t too_many = 1U << 16;
    return 16 * std::min(locations, too_many) *
           align_up(std::min(elements, too_many), coarsest_granularity);
  };
  const Module& module = mesh.parsed();
  const Sizes sizes(module);
  std::uint64_t bytes = bytes_for(1, added_elements);
  for (const Variable& variable : mesh.parsed_entry().variables) {
    if (variable.storage != spv::StorageClass::Output || holds_indices(module, variable)) continue;
    const Instruction& array = module.definition(variable.type);
    const Instruction& length = module.definition(array[1]);
    bytes += bytes_for(sizes.of(array[0]), length.op == Op::OpConstant ? length[0] : all_locations);
  }
  return bytes;
}

}  // namespace ferry::spirv
