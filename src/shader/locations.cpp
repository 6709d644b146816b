#include "shader/locations.hpp"

#include <algorithm>

#include "shader/entry_point.hpp"

namespace ferry::spirv {
namespace {

/// The size of whatever we can't count, such as an array that specialization may lengthen.
constexpr std::uint64_t all_locations = INT32_MAX;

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

/// From `first` up to `second`.
using Range = std::pair<std::uint64_t, std::uint64_t>;

void add_ranges(const Module& module, const Sizes& sizes, const Variable& variable,
                std::vector<Range>& taken) {
  const auto location_of = [&](Target target, std::uint64_t otherwise) {
    const auto own = module.decoration(target, spv::Decoration::Location);
    return own ? *own : otherwise;
  };
  // What has no location, such as a built-in, is put past all the others.
  std::uint64_t next = location_of(variable.id, all_locations);
  taken.emplace_back(next, next + sizes.of(variable.type));
  const Instruction& block = module.without_arrays(variable.type);
  if (block.op != Op::OpTypeStruct) return;

  // A block's members may have locations of their own, and those without follow on.
  const bool arrayed = block.result != variable.type;
  next = all_locations;
  for (std::uint32_t member = 0; member < block.operands.size(); ++member) {
    const std::uint64_t first = location_of({block.result, member}, next);
    next = first + (arrayed ? all_locations : sizes.of(block[member]));
    taken.emplace_back(first, next);
  }
}

}  // namespace

std::optional<std::uint32_t> free_location(std::span<const Shader> stages, std::uint32_t limit) {
  std::vector<Range> taken;
  for (const Shader& shader : stages) {
    const Sizes sizes(shader.parsed());
    const auto side =
        shader.stage() == Stage::fragment ? spv::StorageClass::Input : spv::StorageClass::Output;
    for (const Variable& variable : shader.parsed_entry().variables)
      if (variable.storage == side) add_ranges(shader.parsed(), sizes, variable, taken);
  }
  std::sort(taken.begin(), taken.end());
  std::uint64_t location = 0;
  for (const auto& [first, end] : taken)
    if (first <= location) location = std::max(location, end);
  if (location >= limit) return std::nullopt;
  return static_cast<std::uint32_t>(location);
}

}  // namespace ferry::spirv
