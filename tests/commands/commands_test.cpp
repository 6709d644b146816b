// ferry reflect, header and rewrite, as users run them.
#include <algorithm>

#include <gmock/gmock.h>

#include "own.hpp"
#include "program/failures.hpp"
#include "program/program.hpp"
#include "support/files.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test::commands_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Commands : public testing::Test {
 protected:
  fs::path glsl(const char* name, const std::string& declarations, const std::string& main = "") {
    return write_file(folder / name,
                      "#version 460\n" + declarations + "\nvoid main() {" + main + "}\n");
  }

  static std::string output_of(const Arguments& arguments) {
    const Outcome outcome = run_ferry(arguments);
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_EQ(outcome.err, "");
    return outcome.out;
  }

  static void expect_failure(const Arguments& arguments, int exit_code, const std::string& file,
                             const std::string& cause) {
    const Outcome outcome = run_ferry(arguments);
    expect_one_line_failure(outcome, exit_code, cause);
    EXPECT_THAT(outcome.err, HasSubstr(file));
  }

  ScratchFolder folder;
  const fs::path vertex = write_words(folder / "split.vert.spv", own::split_vert);
  const fs::path fragment = write_words(folder / "split.frag.spv", own::split_frag);
  const fs::path out = folder / "öut put";
};

TEST_F(Commands, MapShowsOffsetsPaddingAndTighterOrders) {
  const fs::path shader = glsl("a.frag", R"(
    struct Spot { float a; vec3 b; float c; float d; };
    layout(binding = 1) uniform Loose { float x; mat3 m; float y; vec3 z; float w[2]; } loose;
    layout(binding = 2) buffer Spots { Spot spots[]; };
    layout(set = 1, binding = 0) uniform sampler2D maps[4];)",
                               "gl_FragDepth = loose.x;");
  EXPECT_EQ(output_of({"reflect", shader}), R"(fragment stage, entry point 'main'

uniform block 'loose' (set 0, binding 1)
  Loose: 128 bytes, 64 of them padding
  offset   size
       0      4  float x
       4     12  (padding)
      16     48  mat3 m                              column stride 16, 12 bytes of padding
      64      4  float y
      68     12  (padding)
      80     12  vec3 z
      92      4  (padding)
      96     32  float[2] w                          stride 16, 24 bytes of padding
  In this order, Loose takes 100 bytes instead of 128 (std140): m, w, z, x, y

storage block 'Spots' (set 0, binding 2), unused
  Spots: 0 bytes, 0 of them padding, before its runtime array
  offset   size
       0      0  Spot[] spots                        stride 48, 24 bytes of padding in each
       0      4    float a
       4     12    (padding)
      16     12    vec3 b
      28      4    float c
      32      4    float d
  In this order, Spot takes 32 bytes instead of 48 (std430): b, a, c, d

combined image sampler 'maps' (set 1, binding 0), an array of 4, unused
)");
}

TEST_F(Commands, JsonHasTheKeysThatScriptsRelyOn) {
  const fs::path shader =
      glsl("a.comp", "layout(set = 1, binding = 2) buffer B { mat3 m[2][3]; float rest[]; } b;");
  EXPECT_EQ(json::parse(output_of({"reflect", shader, "--json"})), json::parse(R"({
    "entry_points": [{"name": "main", "stage": "compute"}],
    "blocks": [{"name": "B", "variable": "b", "kind": "storage", "set": 1, "binding": 2, "size": 288,
      "members": [
        {"name": "m", "type": "mat3[2][3]", "offset": 0, "size": 288, "array_stride": 144,
         "matrix_stride": 16, "row_major": false},
        {"name": "rest", "type": "float[]", "offset": 288, "size": 0, "array_stride": 4}]}],
    "bindings": [{"variable": "b", "set": 1, "binding": 2, "type": "storage_buffer", "count": 1,
                  "used_in": []}]})"));
}

TEST_F(Commands, TighterOrdersTakeWhatTheyClaim) {
  const std::array<std::string, 7> members{"float a",    "vec3 b",  "vec2 c", "mat3 d",
                                           "float e[2]", "dvec2 f", "float g"};
  const auto block_of = [&](const char* layout, const std::string& order) {
    std::string block = "#extension GL_EXT_scalar_block_layout : require\nlayout(binding = 0, ";
    block.append(layout).append(") buffer B {");
    for (const char name : order) {
      if (name >= 'a') block += members.at(static_cast<std::size_t>(name - 'a')) + ";";
    }
    return glsl("b.comp", block + "};");
  };
  for (const auto& [layout, first] :
       {std::pair{"std140", "abcdefg"}, {"std430", "abcdefg"}, {"scalar", "gfbcdea"}}) {
    const std::string map = output_of({"reflect", block_of(layout, first)});
    ASSERT_THAT(map, HasSubstr(std::string("(") + layout));
    const fs::path reordered = block_of(layout, map.substr(map.rfind(':')));
    const json block = json::parse(output_of({"reflect", reordered, "--json"}))["blocks"][0];
    EXPECT_EQ(block["members"].size(), members.size());
    EXPECT_THAT(map, HasSubstr("takes " + block["size"].dump() + " bytes instead of"));
    EXPECT_THAT(output_of({"reflect", reordered}), Not(HasSubstr("In this order")));
  }
}

TEST_F(Commands, ShadersGiveOneResultHoweverTheyWereSaved) {
  const std::string expected = output_of({"reflect", vertex, "--json"});
  write_file(folder / "lib/scene.glsl", "\xef\xbb\xbfuniform Scene { TYPE view; } scene; // \xe9");
  write_file(folder / "sub/near.glsl", "layout(set = 0, binding = 0)\r\n#include <scene.glsl>\r\n");
  const std::string source =
      "\xef\xbb\xbf#version 450\r\n#include \"sub\\near.glsl\"\r\n"
      "layout(push_constant) uniform Place { vec4 position; } place;\r\n"
      "void main() { gl_Position = scene.view * place.position; }";
  for (const char* name : {"ä b.VERT", "a.vert.glsl", "a.txt"}) {
    Arguments arguments{
        "reflect", "-I", folder / "lib", "-DTYPE=mat4", write_file(folder / name, source),
        "--json"};
    if (fs::path(name).extension() == ".txt")
      arguments.insert(arguments.end(), {"--stage", "vert"});
    EXPECT_EQ(output_of(arguments), expected) << name;
  }
  std::string swapped = read_file(vertex);
  for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(output_of({"reflect", write_file(folder / "big-endian", swapped), "--json"}), expected);
}

TEST_F(Commands, CompilesMeshAndRayStages) {
  const auto report = [&](const char* name, const std::string& declarations) {
    return output_of(
        {"reflect", write_file(folder / name, "#version 460\n" + declarations + "void main() {}")});
  };
  EXPECT_THAT(report("a.task", "#extension GL_EXT_mesh_shader : require\n"),
              HasSubstr("task stage"));
  EXPECT_THAT(
      report("a.rgen",
             "#extension GL_EXT_ray_tracing : require\nlayout(binding = 3) uniform "
             "accelerationStructureEXT world;"),
      AllOf(HasSubstr("ray generation stage"), HasSubstr("acceleration structure 'world'")));
}

TEST_F(Commands, BadInputIsNamedAndLosesNothing) {
  const std::string bytes = read_file(vertex);
  fs::resize_file(write_file(folder / "huge.spv", bytes), std::uint64_t{1} << 34);
  write_file(folder / "self.glsl", "#include \"self.glsl\"\n");
  std::string sum = "a";
  while (sum.size() < 1'000'000) sum += "+" + sum;
  const std::pair<fs::path, const char*> cases[] = {
      {glsl("deep.vert", "layout(location = 0) in vec4 a;", "gl_Position = " + sum + ";"),
       "too complex"},
      {folder / "absent.spv", "No such file"},
      {folder / ".", "Is a directory"},
      {"/dev/zero", "limit of 64 MiB"},
      {folder / "huge.spv", "limit of 64 MiB"},
      {write_file(folder / "empty.vert", ""), "it is empty"},
      {write_file(folder / "text.spv", "#version 450"), "not SPIR-V"},
      {write_file(folder / "notes.txt", "#version 450"), "--stage"},
      {write_file(folder / "a.hlsl", "void main() {}"), "only GLSL"},
      {write_file(folder / "odd.spv", bytes.substr(0, 101)), "not whole words"},
      {write_file(folder / "cut.spv", bytes.substr(0, 32)), "ends inside"},
      {write_file(folder / "wide.vert", std::string("\xff\xfe#\0", 4)), "not UTF-8"},
      {write_file(folder / "long.vert", std::string(5 << 20, ' ')), "limit of 4 MiB"},
      {glsl("wrong.vert", "", "nonsense;"), "wrong.vert:3: 'nonsense' : undeclared"},
      {glsl("lost.vert", "#include \"gone.glsl\""), "gone.glsl"},
      {glsl("loop.vert", "#include \"self.glsl\""), "nest more than 64 deep"},
      {glsl("endless.vert", "#include \"/dev/zero\""), "not an ordinary file"}};
  write_file(out, "earlier");
  for (const auto& [file, cause] : cases) {
    expect_failure({"reflect", file, "--json"}, 1, file, cause);
  }
  expect_failure({"header", vertex, folder / "cut.spv", "-o", out}, 1, "cut.spv", "ends inside");
  EXPECT_EQ(read_file(out), "earlier");

  const fs::path included = write_file(folder / "included.glsl", "// kept");
  expect_failure({"header", glsl("a.vert", "#include \"included.glsl\""), "-o", included}, 2,
                 included, "one of the inputs");
  expect_failure({"header", vertex, "-o", vertex}, 2, vertex, "one of the inputs");
  expect_failure({"header", vertex, "-o", out, "--namespace", "a {"}, 2, "--namespace", "a {");
  expect_failure({"header", vertex, "-o", out / "a.hpp"}, 1, out, "can't be written");
}

TEST_F(Commands, AskForTheLanguageOnlyWhereItMatters) {
  const fs::path hlsl =
      write_words(folder / "hlsl.spv", compile(Stage::vertex, R"(
    cbuffer B : register(b0) { float4x4 m; }
    float4 main(float4 v : P) : SV_Position { return mul(m, v); })",
                                               {.hlsl = true, .debug = DebugInfo::stripped}));
  expect_failure({"reflect", hlsl}, 1, hlsl, "--language");
  expect_failure({"header", hlsl, "-o", out}, 1, hlsl, "--language");
  expect_failure({"reflect", hlsl, "--language", "wgsl"}, 2, "--language", "wgsl");
  EXPECT_THAT(output_of({"reflect", hlsl, "--language", "hlsl"}), HasSubstr("column stride"));
  EXPECT_THAT(output_of({"reflect", hlsl, "--language", "glsl"}), HasSubstr("row stride"));
  EXPECT_THAT(output_of({"reflect", hlsl, "--json"}), HasSubstr(R"("row_major": true)"));

  // GLSL source stays GLSL.
  const fs::path source = glsl("a.frag", "layout(binding = 1) uniform U { mat2x3 n; };");
  output_of({"header", hlsl, source, "--language", "hlsl", "-o", folder / "a.hpp"});
  EXPECT_THAT(read_file(folder / "a.hpp"),
              AllOf(HasSubstr("<float, 4, 4, 16> m0"), HasSubstr("<float, 2, 3, 16> n")));

  Arguments rewrite{"rewrite", hlsl, "--block", "0.0", "--route", "batch", "-o", out};
  output_of(rewrite);
  const std::string unnamed = read_file(out / "hlsl.spv");
  fs::remove_all(out);
  rewrite.emplace_back("--language=hlsl");
  output_of(rewrite);
  EXPECT_EQ(read_file(out / "hlsl.spv"), unnamed);
}

TEST_F(Commands, AskForTheOrderOfSlangsStrippedMatrices) {
  auto words = compile(Stage::vertex, R"(#version 450
    struct Stored { vec4 data[3]; }; layout(binding = 0) uniform U { Stored m; };
    void main() { gl_Position = m.data[1]; })",
                       {.debug = DebugInfo::stripped});
  words[2] = 40 << 16;  // Slang's generator number
  const fs::path slang = write_words(folder / "slang.spv", words);
  expect_failure({"reflect", slang, "--language", "hlsl"}, 1, slang, "slang-row-major");
  output_of({"header", slang, "--language", "slang-row-major", "-o", folder / "a.hpp"});
  EXPECT_THAT(read_file(folder / "a.hpp"), HasSubstr("<float, 4, 3, 16, true> m0"));
  output_of({"rewrite", slang, "--block", "0.0", "--route", "batch", "-o", out});
}

TEST_F(Commands, NumberStrippedMembersAsTheyWereDeclared) {
  const fs::path module = write_words(folder / "a.spv", compile(Stage::vertex, R"(#version 450
    layout(binding = 0) uniform U { layout(offset = 16) vec4 a; layout(offset = 0) ivec4 b; };
    void main() {})",
                                                                {.debug = DebugInfo::stripped}));
  EXPECT_THAT(output_of({"reflect", module}), HasSubstr("0     16  ivec4 #1"));
  output_of({"header", module, "-o", out});
  EXPECT_THAT(read_file(out), AllOf(HasSubstr("offsetof(Block0_0, m0) == 16"),
                                    HasSubstr("FERRY_FIELDS(Block0_0, m0, m1)")));
}

TEST_F(Commands, RewriteKeepsFileNamesAndMovesTheBlock) {
  const auto kinds_in = [](const fs::path& module) {
    EXPECT_EQ(spirv_val(read_words(module)), "");
    const json report = json::parse(output_of({"reflect", module, "--json"}));
    std::string kinds;
    for (const json& block : report["blocks"]) kinds += block["kind"].get<std::string>() + " ";
    return kinds;
  };
  output_of({"rewrite", vertex, fragment, "--block", "0.0", "--route", "batch", "-o", out});
  EXPECT_EQ(kinds_in(out / "split.vert.spv"), "storage push ");
  EXPECT_EQ(read_file(out / "split.frag.spv"), read_file(fragment));

  const fs::path source = glsl("a.vert", "layout(set = 2, binding = 1) uniform U { vec4 v[16]; };",
                               "gl_Position = v[15];");
  output_of({"rewrite", source, "--block", "2.1", "--route", "push", "-o", out});
  EXPECT_EQ(kinds_in(out / "a.vert.spv"), "push ");

  // Both entry points are named main.
  const fs::path both = folder / "both.spv";
  run_tool({"spirv-link", "--target-env", "vulkan1.1", vertex, fragment, "-o", both});
  EXPECT_THAT(output_of({"reflect", both}),
              AllOf(HasSubstr("vertex stage"), HasSubstr("fragment stage")));
  output_of({"rewrite", both, "--block", "push", "--route", "batch", "-o", out});
  EXPECT_EQ(kinds_in(out / "both.frag.spv"), "storage storage ");  // The second is its vectors.
  output_of({"rewrite", both, "--block", "push", "--route", "batch", "--no-bindless", "-o", out});
  EXPECT_EQ(kinds_in(out / "both.frag.spv"), "storage ");
  expect_failure(
      {"rewrite", both, "--entry", "other", "--block", "push", "--route", "batch", "-o", out}, 1,
      both, "--entry");
}

TEST_F(Commands, RewriteThatFailsSaysWhyAndWritesNothing) {
  const auto rewrite = [&](const fs::path& first, const char* block, const char* route) {
    return Arguments{"rewrite", first, "--block", block, "--route", route, "-o", out};
  };
  const std::string block = "layout(binding = 0) uniform U { vec4 v[16]; float more; };";
  const fs::path large =
      glsl("large.vert", block, "gl_Position = v[0] * float(anyInvocation(true));");
  expect_failure(rewrite(large, "0.0", "push"), 3, large, "260 bytes, and the limit is 256");
  expect_failure(rewrite(large, "0.0", "batch"), 3, large, "subgroup");
  expect_failure(rewrite(vertex, "0.7", "batch"), 1, vertex, "no block at set 0, binding 7");
  expect_failure(rewrite(vertex, "0.0", "inline"), 2, "--route", "inline");
  for (const char* wrong : {"0", "0.", "0.0.0", "-1.0", "0.4294967296"}) {
    expect_failure(rewrite(vertex, wrong, "batch"), 2, "--block", wrong);
  }
  Arguments more = rewrite(vertex, "0.0", "batch");
  more.push_back(large);
  expect_failure(more, 1, large, "second vertex stage");
  more.back() = write_words(folder / "other/split.vert.spv", own::split_frag);
  expect_failure(more, 1, more.back(), "another stage would be written");
  EXPECT_FALSE(fs::exists(out));

  // The second file can't be written, so the first must stay as it was.
  more.back() = fragment;
  write_file(out / "split.vert.spv", "earlier");
  fs::create_directory(out / "split.frag.spv");
  expect_failure(more, 1, out / "split.frag.spv", "Is a directory");
  EXPECT_EQ(read_file(out / "split.vert.spv"), "earlier");
  EXPECT_EQ(std::distance(fs::directory_iterator(out), {}), 2);

  fs::remove_all(out);
  fs::create_directory_symlink(folder / ".", out);
  expect_failure(more, 2, "split.vert.spv", "one of the inputs");
  EXPECT_THAT(read_words(vertex), testing::ElementsAreArray(own::split_vert));
}

}  // namespace
}  // namespace ferry::test::commands_test
