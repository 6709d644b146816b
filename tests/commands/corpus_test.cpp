// Holds the three shader commands against independent tools, on a whole folder of SPIR-V: on a few
// modules of our own, and on those of FERRY_SHADERS.
#include <algorithm>
#include <iostream>
#include <set>
#include <sstream>

#include <gtest/gtest.h>

#include "corpus/modules.hpp"
#include "own.hpp"
#include "program/program.hpp"
#include "support/files.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test::corpus_test {
namespace {

namespace fs = std::filesystem;

/// Direct3D's packing, which puts members in the padding of others, and members out of order.
/// `names` is for the block, its first two members and its variable.
std::vector<std::uint32_t> packed_module(const std::array<std::string, 4>& names) {
  return assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %block ")" +
                  names[0] + "\" OpMemberName %block 0 \"" + names[1] +
                  "\" OpMemberName %block 1 \"" + names[2] + "\" OpName %it \"" + names[3] + R"("
    OpMemberName %block 2 "turn" OpMemberName %block 3 "last"
    OpDecorate %block Block OpDecorate %it DescriptorSet 0 OpDecorate %it Binding 0
    OpDecorate %array ArrayStride 16
    OpMemberDecorate %block 0 Offset 20 OpMemberDecorate %block 1 Offset 0
    OpMemberDecorate %block 2 Offset 32 OpMemberDecorate %block 3 Offset 56
    OpMemberDecorate %block 2 MatrixStride 16 OpMemberDecorate %block 2 ColMajor
    %void = OpTypeVoid %function = OpTypeFunction %void %float = OpTypeFloat 32
    %uint = OpTypeInt 32 0 %two = OpConstant %uint 2 %array = OpTypeArray %float %two
    %vec2 = OpTypeVector %float 2 %mat2 = OpTypeMatrix %vec2 2
    %block = OpTypeStruct %float %array %mat2 %float
    %pointer = OpTypePointer Uniform %block %it = OpVariable %pointer Uniform
    %main = OpFunction %void None %function %start = OpLabel OpReturn OpFunctionEnd)");
}

void write_own_modules(const fs::path& folder) {
  write_words(folder / "layouts.comp.spv", own::layouts_comp);
  write_words(folder / "mesh.vert.spv", own::mesh_vert);
  write_words(folder / "mesh.frag.spv", own::mesh_frag);
  write_words(folder / "split.vert.spv", own::split_vert);
  write_words(folder / "split.frag.spv", own::split_frag);
  write_words(folder / "cut.spv", std::span(own::mesh_vert).first(8));
  write_words(folder / "packed.spv", packed_module({"type.class", "class", "2nd", "it"}));
  write_words(folder / "text.spv", packed_module({"*/ }; #error\n", R"(\"); ??/)",
                                                  "\xe2\x80\xae\xff", "\n#error \\\\"}));
  std::string many = "#version 450\nlayout(binding = 0) buffer Many {";
  for (int i = 0; i < 300; ++i) many += "float f" + std::to_string(i) + ";";
  write_words(folder / "many.spv", compile(Stage::compute, many + "}; void main() {}"));
  for (const std::string name : {"layouts.comp.spv", "packed.spv"}) {
    run_tool({"spirv-opt", "--strip-debug", "--skip-validation", folder / name, "-o",
              folder / ("stripped_" + name)});
  }
  write_words(folder / "lengths.spv", compile(Stage::compute, R"(#version 450
    layout(constant_id = 0) const int count = 5;
    layout(binding = 0) buffer Lengths { ivec2 grid[2][3]; float some[count]; }; void main() {})"));
  run_tool({"spirv-link", "--target-env", "vulkan1.1", folder / "split.vert.spv",
            folder / "split.frag.spv", "-o", folder / "linked.spv"});
}

class Corpus : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "own") {
      write_own_modules(folder);
      ASSERT_EQ(find_modules(folder).size(), 13U);
    } else if (const auto named = corpus_folder()) {
      folder = *named;
    } else {
      GTEST_SKIP() << "FERRY_SHADERS names no folder of compiled shaders";
    }
  }

  ScratchFolder scratch;
  fs::path folder = scratch / "modules";
};

INSTANTIATE_TEST_SUITE_P(, Corpus, testing::Values("own", "named"),
                         [](const auto& each) { return each.param; });

/// The flag that a module needs to be mapped, if it does not show its language.
Arguments language_for(const fs::path& module) {
  const bool is_asked = run_ferry({"reflect", module}).err.find("--language") != std::string::npos;
  return is_asked ? Arguments{"--language=glsl"} : Arguments{};
}

Outcome map_of(const fs::path& module) {
  Arguments arguments = language_for(module);
  arguments.insert(arguments.begin(), {"reflect", module});
  return run_ferry(arguments);
}

/// In spirv-cross's report, innermost first. Each is a number, or the id of a specialization
/// constant. Null for an expression of those, which it does not compute.
std::vector<json> lengths_of(const json& array, const json& report) {
  std::vector<json> lengths;
  for (std::size_t i = 0; i < array.value("array", json()).size(); ++i) {
    const bool is_literal = array["array_size_is_literal"][i];
    json& length = lengths.emplace_back(is_literal ? array["array"][i] : json());
    for (const json& constant : report.value("specialization_constants", json())) {
      if (!is_literal && constant["variable_id"] == array["array"][i])
        length = constant["default_value"];
    }
  }
  return lengths;
}

/// A member's type and lengths from spirv-cross's report, as ferry spells them.
std::string type_of(const json& member, const json& report) {
  std::string type = member.contains("physical_pointer") ? json("uint64_t") : member.at("type");
  const std::size_t end = type.size();
  for (const json& length : lengths_of(member, report))
    type.insert(end, "[" + (length == 0 ? "" : length.dump()) + "]");
  return type;
}

/// Only the keys that both tools have. `theirs` is the report, if they are spirv-cross's.
json shared_members(const json& members, const json* theirs) {
  json shared = json::array();
  for (const json& member : members) {
    json& kept = shared.emplace_back();
    for (const char* key : {"name", "offset", "array_stride", "matrix_stride"}) {
      if (member.contains(key)) kept[key] = member[key];
    }
    kept["row_major"] = member.value("row_major", false);
    const std::string name = member.at("type");
    const std::string spelled = theirs ? type_of(member, *theirs) : name;
    const std::size_t bracket = std::min(spelled.find('['), spelled.size());
    kept["lengths"] = spelled.substr(bracket);
    const json& type = theirs ? theirs->at("types").value(name, json()) : member;
    if (type.contains("members") && !member.contains("physical_pointer")) {
      kept["members"] = shared_members(type["members"], theirs);
    } else {
      kept["type"] = spelled.substr(0, bracket);
    }
  }
  return shared;
}

/// The blocks and bindings of ferry's report.
std::multiset<json> facts_of_ferry(const json& report) {
  std::multiset<json> facts;
  for (json block : report.at("blocks")) {
    block.erase("variable");
    if (block["kind"] == "push") block.erase("size");  // spirv-cross gives none
    block["members"] = shared_members(block["members"], nullptr);
    facts.insert(block);
  }
  for (const json& each : report.at("bindings")) {
    facts.insert(json::array({each["set"], each["binding"], each["type"], each["count"]}));
  }
  return facts;
}

std::uint32_t count_of(const json& variable, const json& report) {
  std::uint32_t count = 1;
  for (const json& length : lengths_of(variable, report)) count *= length.get<std::uint32_t>();
  return count;
}

std::multiset<json> facts_of_spirv_cross(const json& report) {
  struct List {
    const char *key, *type, *texel_type, *kind;
  };
  constexpr List lists[] = {{"ubos", "uniform_buffer", nullptr, "uniform"},
                            {"ssbos", "storage_buffer", nullptr, "storage"},
                            {"push_constants", nullptr, nullptr, "push"},
                            {"textures", "combined_image_sampler", "uniform_texel_buffer"},
                            {"separate_images", "sampled_image", "uniform_texel_buffer"},
                            {"images", "storage_image", "storage_texel_buffer"},
                            {"separate_samplers", "sampler"},
                            {"subpass_inputs", "input_attachment"},
                            {"acceleration_structures", "acceleration_structure"}};
  std::multiset<json> facts;
  for (const List& list : lists) {
    for (const json& each : report.value(list.key, json())) {
      const std::string type = each.at("type");
      json block = json::object();
      if (list.type) {
        if (!each.contains("binding")) continue;
        block = {{"set", each["set"]},
                 {"binding", each["binding"]},
                 {"size", each.value("block_size", 0U)}};
        facts.insert(json::array({each["set"], each["binding"],
                                  type.ends_with("Buffer") ? list.texel_type : list.type,
                                  count_of(each, report)}));
      }
      if (!list.kind) continue;
      const json& structure = report["types"].at(type);
      block["kind"] = list.kind;
      block["name"] = structure["name"] == type ? "" : structure["name"];  // its id, if stripped
      block["members"] = shared_members(structure["members"], &report);
      facts.insert(block);
    }
  }
  return facts;
}

void erase_lengths(json& facts) {
  if (facts.is_object()) facts.erase("lengths");
  if (!facts.is_structured()) return;
  for (json& part : facts) erase_lengths(part);
}

TEST_P(Corpus, ReflectionAgreesWithSpirvCross) {
  const std::vector<fs::path> modules = find_modules(folder);
  std::size_t compared = 0;
  for (const fs::path& module : modules) {
    SCOPED_TRACE(module);
    const Outcome ours = run_ferry({"reflect", module, "--json"});
    const json theirs =
        json::parse(run_process({"spirv-cross", module, "--reflect"}).out, nullptr, false);
    if (ours.exit_code != 0) {
      EXPECT_EQ(ours.exit_code, 1);
      EXPECT_NE(ours.err.find(module.string()), std::string::npos) << ours.err;
      EXPECT_TRUE(theirs.is_discarded()) << ours.err;
      continue;
    }
    const json report = json::parse(ours.out);
    EXPECT_EQ(map_of(module).err, "");
    if (theirs.is_discarded()) continue;
    json found = facts_of_ferry(report);
    json expected = facts_of_spirv_cross(theirs);
    if (expected.dump().find("[null]") != std::string::npos) {
      erase_lengths(found);
      erase_lengths(expected);
    }
    EXPECT_EQ(found.dump(1), expected.dump(1));
    ++compared;
  }
  std::cout << "compared " << compared << " of " << modules.size() << " modules\n";
  EXPECT_GT(compared, modules.size() / 2);
}

/// A program that includes generated headers, and has ferry match their structs.
class HeaderProgram {
 public:
  explicit HeaderProgram(const ScratchFolder& scratch) : scratch_(scratch) {}

  void add(const std::vector<fs::path>& modules, const Arguments& flags = {}) {
    const std::string space = "header" + std::to_string(count_++);
    Arguments arguments{"header", "--namespace", space, "-o", scratch_ / (space + ".hpp")};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    arguments.insert(arguments.end(), modules.begin(), modules.end());
    const Outcome outcome = run_ferry(arguments);
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    includes_ << "#include \"" << space << ".hpp\"\n";
    checks_ << "  unfilled += ferry::test::unfilled_blocks({";
    for (const fs::path& module : modules) checks_ << module << ", ";
    checks_ << "}, {";
    std::istringstream header(read_file(scratch_ / (space + ".hpp")));
    std::string line;
    while (std::getline(header, line) && line != "namespace " + space + " {") continue;
    while (std::getline(header, line)) {
      if (!line.starts_with("struct ")) continue;
      checks_ << "&ferry::host_type<" << space << "::" << line.substr(7, line.size() - 9) << ">, ";
    }
    checks_ << "});\n";
  }

  void check() const {
    const fs::path alone = write_file(scratch_ / "alone.cpp", includes_.str());
    compile({"-fsyntax-only", alone});
    const fs::path matched = write_file(
        scratch_ / "matched.cpp", includes_.str() + "#include \"commands/header_check.hpp\"\n" +
                                      "int main() {\n  int unfilled = 0;\n" + checks_.str() +
                                      "  return unfilled != 0;\n}\n");
    const fs::path root = FERRY_ROOT;
    compile({"-I", root / "include", "-I", root / "tests", matched, FERRY_CHECK_LIBRARIES, "-o",
             scratch_ / "matched"});
    const Outcome outcome = run_process({scratch_ / "matched"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.out;
  }

 private:
  static void compile(Arguments arguments) {
    std::istringstream flags(
        "-std=c++20 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion "
        "-Wold-style-cast -Werror " FERRY_COMPILER_FLAGS);
    arguments.insert(arguments.begin(), FERRY_COMPILER);
    for (std::string flag; flags >> flag;) arguments.push_back(flag);
    const Outcome outcome = run_process(arguments);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err.substr(0, 4000);
  }

  const ScratchFolder& scratch_;
  int count_ = 0;
  std::ostringstream includes_;
  std::ostringstream checks_;
};

TEST_P(Corpus, HeadersCompileAndTheirStructsAreCopiedVerbatim) {
  std::vector<fs::path> modules = find_modules(folder);
  std::erase_if(modules, [](const fs::path& module) { return map_of(module).exit_code != 0; });
  ASSERT_FALSE(modules.empty());
  HeaderProgram program(scratch);
  std::vector<fs::path> together;
  for (const fs::path& module : modules) {
    const Arguments language = language_for(module);
    program.add({module}, language);
    if (language.empty()) together.push_back(module);
  }
  program.add(together);
  program.check();
  std::cout << "compiled the headers of " << modules.size() << " modules\n";
}

/// Each block as --block names it, by rising slot, and its kind.
using Blocks = std::map<Slot, std::pair<std::string, std::string>>;

/// None unless all the stages are valid.
std::optional<Blocks> blocks_of(const std::vector<fs::path>& stages,
                                const std::set<fs::path>& valid) {
  Blocks blocks;
  for (const fs::path& stage : stages) {
    const Outcome outcome = run_ferry({"reflect", stage, "--json"});
    if (!valid.contains(stage) || outcome.exit_code != 0) return std::nullopt;
    const json report = json::parse(outcome.out);
    for (const json& block : report.at("blocks")) {
      if (block["kind"] == "push") {
        blocks[push_slot] = {"push", "push"};
      } else {
        blocks[{block["set"], block["binding"]}] = {
            block["set"].dump() + "." + block["binding"].dump(), block["kind"]};
      }
    }
  }
  return blocks;
}

/// Whether the route was accepted.
bool expect_valid_rewrite(const std::vector<fs::path>& stages, const std::string& block,
                          const char* route) {
  const ScratchFolder output;
  Arguments arguments{"rewrite", "--block", block, "--route", route, "-o", output / "out"};
  arguments.insert(arguments.end(), stages.begin(), stages.end());
  const Outcome outcome = run_ferry(arguments);
  if (outcome.exit_code != 0) {
    // Files that are named alike may still not be one pipeline's.
    const bool conflict = outcome.err.find(" conflicts with ") != std::string::npos;
    EXPECT_EQ(outcome.exit_code, conflict ? 1 : 3) << outcome.err;
    EXPECT_FALSE(fs::exists(output / "out"));
    return false;
  }
  const std::vector<fs::path> written = find_modules(output / "out");
  EXPECT_GE(written.size(), stages.size());
  for (const fs::path& module : written) {
    EXPECT_EQ(spirv_val(read_words(module)), "") << stages[0] << " " << block << " " << route;
  }
  return true;
}

TEST_P(Corpus, RewritesAreValidAndMostPairsCanBeBatched) {
  std::set<fs::path> valid;
  for (const fs::path& module : find_modules(folder)) {
    if (spirv_val(read_words(module)).empty()) valid.insert(module);
  }
  std::vector<std::vector<fs::path>> pipelines;
  std::set<fs::path> alone = valid;
  for (const auto& [vertex, fragment] : find_pairs(folder)) {
    pipelines.push_back({vertex, fragment});
    if (valid.contains(vertex) && valid.contains(fragment))
      alone.erase(vertex), alone.erase(fragment);
  }
  for (const fs::path& module : alone) pipelines.push_back({module});

  int rewrites = 0;
  int pairs = 0;
  int batched = 0;
  for (const std::vector<fs::path>& stages : pipelines) {
    bool counted = stages.size() != 2;
    for (const auto& [slot, block] : blocks_of(stages, valid).value_or(Blocks())) {
      const bool accepted = expect_valid_rewrite(stages, block.first, "batch");
      rewrites += accepted + expect_valid_rewrite(stages, block.first, "push");
      if (block.second != "uniform" || std::exchange(counted, true)) continue;
      ++pairs;
      batched += accepted;
    }
  }
  std::cout << rewrites << " valid rewrites; " << batched << " of " << pairs << " pairs batched\n";
  EXPECT_GT(pairs, 0);
  EXPECT_GE(batched * 10, pairs * 9);
}

}  // namespace
}  // namespace ferry::test::corpus_test
