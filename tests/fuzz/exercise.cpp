#include "fuzz/exercise.hpp"

#include <ferry/layout/dump.hpp>
#include <ferry/plan/planner.hpp>
#include <ferry/shader/contents.hpp>
#include <ferry/shader/rewrite.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "shader/arrangement.hpp"
#include "shader/generator/header.hpp"

namespace ferry::test {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t magic = 0x07230203;
constexpr std::size_t header_words = 5;
constexpr std::uint32_t locations = 16;
/// Each costs a pass over the module, and more of them would find nothing new.
constexpr std::size_t most_stages = 3;
constexpr std::size_t most_blocks = 3;

/// `void main() {}`, which lets a lone fragment shader be batched.
constexpr std::array<std::uint32_t, 29> idle_vertex{
    magic,   0x10000, 0,       5,       0,         // header
    0x20011, 1,                                    // OpCapability Shader
    0x3000e, 0,       1,                           // OpMemoryModel Logical GLSL450
    0x4000f, 0,       1,       'm',                // OpEntryPoint Vertex %1 "m"
    0x20013, 2,                                    // %2 = OpTypeVoid
    0x30021, 3,       2,                           // %3 = OpTypeFunction %2
    0x50036, 2,       1,       0,       3,         // %1 = OpFunction %2 None %3
    0x200f8, 4,       0x100fd, 0x10038, 0x1013d};  // OpLabel, OpReturn, OpFunctionEnd, OpNoLine

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void check_layout(const ShaderType& type) {
  std::uint64_t end = 0;
  for (const ShaderMember& member : type.members) {
    require(member.offset >= end, "members rise and do not overlap");
    end = std::uint64_t{member.offset} + member.type.size();
    require(end <= UINT32_MAX, "a type is below 4 GiB");
    check_layout(member.type);
  }
}

/// What `ferry header` does. A module that it can't serve gets a std::runtime_error.
bool makes_header(std::span<const std::uint32_t> words) {
  const tool::shader::Module module{"input.spv", {words.begin(), words.end()}};
  try {
    return !tool::shader::cpp_header({&module, 1}, "fuzzed").empty();
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::vector<Shader> read_stages(std::span<const std::uint32_t> words) {
  std::vector<Shader> stages;
  StageMask present = 0;
  for (std::size_t tries = 0; tries < most_stages && !words.empty(); ++tries) {
    const auto module = words.first(
        static_cast<std::size_t>(std::find(words.begin() + 1, words.end(), magic) - words.begin()));
    words = words.subspan(module.size());
    auto shader = Shader::read(module);
    if (const auto contents = read_contents(module); contents && !shader) {
      const auto& [name, stage] = contents->entry_points.back();
      shader = Shader::read(
          ShaderCode(module, name, Language::hlsl).for_stage(stage).specialized({{0, 3}}));
    }
    if (!shader || (present & mask_of(shader->stage())) != 0) continue;
    present |= mask_of(shader->stage());
    stages.push_back(*shader);
  }
  return stages;
}

/// Whether the blocks moved. They must, unless one has an obstacle.
bool moves_blocks(std::span<const Shader> stages, const Rewrite& moves, bool has_obstacle) {
  const auto modules = rewrite(stages, moves);
  if (!modules) {
    require(has_obstacle || modules.error().code != ErrorCode::route_unavailable,
            "a block without an obstacle moves");
    return false;
  }
  require(!has_obstacle, "a block with an obstacle stays");
  for (const Words& module : *modules)
    for (const Language language : {Language::glsl, Language::slang_row_major})
      static_cast<void>(Shader::read({module, "", language}));
  return true;
}

/// Moves `blocks` into a material table, with every texture that can go.
Rewrite as_material(std::span<const Shader> stages, const Interface& all,
                    std::span<const Slot> blocks) {
  MaterialTableLayout table{{7, 0}, lay_out_record(all, blocks)};
  TextureArray array{{7, 1}, {}};
  for (const Resource& resource : all.resources) {
    if (array.textures.size() < most_blocks && !resource.block &&
        !bindless_obstacle(stages, resource.slot, locations))
      array.textures.push_back(resource.slot);
  }
  add_texture_array(all, array, table);
  return {.materials = std::move(table), .loads_vectors = true};
}

void plan(const Interface& all, std::span<const Slot> blocks) {
  std::vector<RouteRequest> requests;
  for (const Slot slot : blocks) requests.push_back({slot, Frequency::per_draw});
  const auto routes = plan_routes({}, all, requests);
  require(!routes || routes->size() == blocks.size(), "each block gets a route");
}

/// Points the members of `shader`'s view of `block` at other places, as a layout does. Returns
/// whether they moved.
bool moves_members(const Shader& shader, const Resource& block) {
  const Resource* view = shader.resources().find(block.slot);
  if (view == nullptr || !view->block) return false;
  ShaderType elsewhere = unite(*block.block, *view->block);
  std::ranges::reverse(elsewhere.members);
  if (!arrange(elsewhere, block.kind == ResourceKind::uniform_block)) return false;
  const auto placed = place_in(elsewhere, *view->block);
  if (!placed) return false;
  const std::array blocks{PlacedBlock{block.slot, *placed}};
  const auto moved = move_members(shader, blocks);
  if (!moved) return false;
  const ShaderType& read = *moved->resources().find(block.slot)->block;
  check_layout(read);
  for (const ShaderMember& member : placed->members) {
    require(std::ranges::count(read.members, member.offset, &ShaderMember::offset) != 0,
            "a member that moved is at its place");
  }
  return !same_layout(read, *view->block);
}

}  // namespace

Exercised exercise(std::span<const std::uint32_t> words) {
  std::vector<Shader> stages = read_stages(words);
  Exercised done{.read = static_cast<int>(stages.size())};
  if (!stages.empty()) done.headers = makes_header(stages[0].words());
  if (stages.size() == 1 && stages[0].stage() != Stage::vertex)
    stages.push_back(*Shader::read(idle_vertex));

  Interface all;
  for (const Shader& shader : stages) {
    auto merged = merge(all, shader.resources());
    if (!merged) return done;
    all = *std::move(merged);
  }
  std::vector<Slot> blocks;
  for (const Resource& resource : all.resources) {
    if (!resource.block) continue;
    check_layout(*resource.block);
    if (blocks.size() < most_blocks) blocks.push_back(resource.slot);
  }
  plan(all, blocks);

  std::vector<Slot> batched;
  for (const Slot slot : blocks) {
    static_cast<void>(dump(*all.find(slot)->block, std::as_bytes(std::span(idle_vertex))));
    for (const Shader& shader : stages) static_cast<void>(feeds_derivative(shader, slot));
    for (const Shader& shader : stages) done.placed += moves_members(shader, *all.find(slot));
    done.pushed += moves_blocks(stages, {.push = slot}, push_obstacle(stages, slot).has_value());
    if (!batch_obstacle(stages, slot, locations, true)) batched.push_back(slot);
  }
  if (batched.empty()) return done;
  RecordLayout record = lay_out_record(all, batched);
  if (reads_instances(stages)) add_instance_start(all, record);
  done.batched += moves_blocks(
      stages, {.record = record, .marks_nonuniform = true, .loads_vectors = true}, false);
  moves_blocks(stages, as_material(stages, all, batched), false);
  return done;
}

void mutate(Words& words, std::minstd_rand& random) {
  std::vector<std::span<std::uint32_t>> instructions;
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t count = words[at] == magic ? header_words : std::max(words[at] >> 16, 1U);
    instructions.push_back(std::span(words).subspan(at, std::min(count, words.size() - at)));
    at += count;
  }
  if (words.size() < header_words) return;
  const auto below = [&](std::size_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  const auto one = instructions[below(instructions.size())];
  const auto other = instructions[below(instructions.size())];
  const auto start = words.begin() + (one.data() - words.data());
  const auto end = start + std::ssize(one);
  std::uint32_t& operand = one[one.size() == 1 ? 0 : 1 + below(one.size() - 1)];
  constexpr std::uint32_t one_word = 1 << 16;  // in an instruction's count
  constexpr std::array<std::uint32_t, 6> extremes{0, 1, 0xffff, 1 << 28, INT32_MAX, UINT32_MAX};
  switch (below(10)) {
    case 0:
      words.erase(start, end);
      break;
    case 1: {
      const Words copy(other.begin(), other.end());
      words.insert(start, copy.begin(), copy.end());
      break;
    }
    case 2:
      one[0] -= one_word;
      words.erase(end - 1);
      break;
    case 3:
      one[0] += one_word;
      words.insert(end, std::uint32_t{other.back()});
      break;
    case 4:
      one[0] = one[0] / one_word * one_word + (below(2) == 0 ? other[0] % one_word : below(404));
      break;
    case 5:
      operand = extremes[below(extremes.size())];
      break;
    case 6:
      operand = one[below(one.size())];  // such as a type that holds itself
      break;
    case 7:
      operand = below(48);  // any storage class, and most decorations and built-ins
      break;
    default:
      operand = other[below(other.size())];
  }
}

}  // namespace ferry::test
