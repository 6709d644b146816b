// ferry::preview() and `ferry rewrite` show what a context gives its device.
#include <ferry/plan/preview.hpp>

#include <gmock/gmock.h>

#include "host/device.hpp"
#include "host/failure.hpp"
#include "program/failures.hpp"
#include "program/program.hpp"
#include "support/files.hpp"
#include "support/shader_tools.hpp"

namespace ferry::test::preview_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using tool::host::value_or_throw;
using Modules = std::vector<std::vector<std::uint32_t>>;

const std::string vertex_source = R"(
  layout(set = 0, binding = 0) uniform Camera { mat4 view; } camera;
  layout(set = 2, binding = 0) uniform Object { mat4 model; } object;
  void main() {
    gl_Position = camera.view * object.model * vec4(gl_VertexIndex);
  #ifdef VOTES
    gl_Position.x += float(anyInvocation(true));
  #endif
  })";
const std::string fragment_source = R"(
  layout(set = 1, binding = 0) uniform Surface {
  #ifdef RICH
    vec4 glow;
  #endif
    vec4 colour;
  } surface;
  layout(set = 1, binding = 1) uniform sampler2D albedo;
  layout(location = 0) out vec4 result;
  void main() {
    result = surface.colour * texture(albedo, gl_FragCoord.xy);
  #ifdef RICH
    result += surface.glow;
  #endif
  })";

Modules permutation(const std::string& macro) {
  const std::string start = "#version 460\n#define " + macro;
  return {compile(Stage::vertex, start + vertex_source),
          compile(Stage::fragment, start + fragment_source)};
}

std::vector<ShaderCode> code_of(const Modules& modules) { return {modules.begin(), modules.end()}; }

class Rewrite : public testing::Test {
 protected:
  [[nodiscard]] Outcome rewrite(const Arguments& flags) const {
    Arguments arguments{"rewrite", vertex, fragment, "-o", out};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return run_ferry(arguments);
  }
  /// With all three blocks declared.
  [[nodiscard]] Outcome plan(Arguments flags) const {
    flags.insert(flags.end(),
                 {"--per-frame", "camera", "--per-material", "surface", "--per-draw", "object"});
    return rewrite(flags);
  }
  [[nodiscard]] Modules written() const {
    const Modules modules{read_words(out / "a.vert.spv"), read_words(out / "a.frag.spv")};
    for (const auto& words : modules) EXPECT_EQ(spirv_val(words), "");
    return modules;
  }

  const ScratchFolder folder;
  const fs::path out = folder / "out";
  fs::path vertex = write_file(folder / "a.vert", "#version 460" + vertex_source);
  fs::path fragment = write_file(folder / "a.frag", "#version 460" + fragment_source);
};

TEST_F(Rewrite, SaysWhereEverythingIsBound) {
  const auto bindings = [&] {
    const Shader shader = value_or_throw(Shader::read(written()[1]));
    std::string text;
    for (const Resource& each : shader.resources().resources) {
      text += std::to_string(each.slot.set) + "." + std::to_string(each.slot.binding) +
              (each.count == 0 ? "[] " : " ");
    }
    return text;
  };
  EXPECT_THAT(
      plan({}).out,
      AllOf(HasSubstr("block 'camera' at set 0, binding 0 takes the uniform route: "),
            HasSubstr("records: a storage buffer at set 2, binding 0; each has 64 bytes, with "
                      "'object' at offset 0\n"),
            HasSubstr("links: a storage buffer at set 2, binding 1; each has 8 bytes\n"),
            HasSubstr("material rows: a storage buffer at set 2, binding 2; each has 32 bytes"),
            HasSubstr("texture array: at set 1, binding 1; from offset 16, a row has the element "
                      "of 1.1\n")));
  EXPECT_EQ(bindings(), "1.1[] 2.2 ");
  EXPECT_THAT(plan({"--no-bindless"}).out, AllOf(HasSubstr("descriptor indexing is not enabled"),
                                                 Not(HasSubstr("texture array"))));
  EXPECT_EQ(bindings(), "1.1 2.2 ");
  EXPECT_THAT(plan({"--host-draws"}).out, Not(HasSubstr("records:")));
  EXPECT_EQ(bindings(), "1.0 1.1 ");
}

TEST_F(Rewrite, MovesOneBlockAsThePlannerDoes) {
  for (const std::string route : {"push", "batch"}) {
    EXPECT_EQ(rewrite({"--block", "2.0", "--route", route}).exit_code, 0);
    const Modules moved = written();
    EXPECT_THAT(rewrite({"--per-draw", "2.0=" + route}).out, HasSubstr("takes the " + route));
    EXPECT_EQ(written(), moved);
    EXPECT_THAT(rewrite({"--block", "2.0", "--route", route, "--per-frame", "0.0"}).out,
                HasSubstr("takes the " + route));
    EXPECT_EQ(written(), moved);
  }
}

TEST_F(Rewrite, NamesWhatIsWrongAndWritesNothing) {
  expect_one_line_failure(rewrite({}), 2, "--per-draw");
  expect_one_line_failure(rewrite({"--block", "2.0"}), 2, "--route");
  expect_one_line_failure(plan({"--route", "push"}), 2, "--block");
  expect_one_line_failure(rewrite({"--per-draw", "object=fast"}), 2, "object=fast");
  expect_one_line_failure(rewrite({"--per-draw", "objekt"}), 1, "objekt");
  expect_one_line_failure(rewrite({"--per-draw", "object=batch", "-DVOTES"}), 3, "subgroup");
  expect_one_line_failure(
      plan({"-DRICH", "--layout", vertex, "--layout", fragment, "--layout-define", "PLAIN"}), 1,
      "glow");
  EXPECT_FALSE(fs::exists(out));
  const fs::path input = write_words(out / "a.frag.spv", permutation("RICH")[1]);
  expect_one_line_failure(plan({"--layout", vertex, "--layout", input}), 2, "one of the inputs");
}

TEST_F(Rewrite, GivesTheWordsThatTheDeviceGets) {
  const auto log = std::make_shared<tool::gpu::ValidationLog>();
  const tool::host::Device device({.validation = log});
  const std::vector blocks{per_frame("camera"), per_material("surface"), per_draw("object")};
  const Modules rich = permutation("RICH");
  for (const int variant : {0, 1, 2, 3}) {
    vk::DeviceInfo info = device.info();
    const bool is_bindless = info.enabled.descriptor_indexing &= variant % 2 == 0;
    const vk::Context context = value_or_throw(vk::Context::adopt(info, {.route_rules = ""}));
    PreviewOptions options{context.limits(), is_bindless};
    Arguments flags(is_bindless ? 0 : 1, "--no-bindless");
    std::optional<vk::Layout> layout;
    if (variant >= 2) {
      options.layout_shaders = code_of(rich);
      layout = value_or_throw(context.layout({.blocks = blocks, .shaders = code_of(rich)}));
      flags.insert(flags.end(), {"--layout", write_words(folder / "rich.vert.spv", rich[0]),
                                 "--layout", write_words(folder / "rich.frag.spv", rich[1])});
    }
    for (const char* macro : {"PLAIN", "RICH", "VOTES"}) {
      SCOPED_TRACE(macro + testing::PrintToString(flags));
      const Modules source = permutation(macro);
      const vk::Program program =
          value_or_throw(layout ? context.program(*layout, {DrawnBy::ferry, code_of(source)})
                                : context.program(DrawnBy::ferry, code_of(source), blocks));
      Modules given;
      for (const Stage stage : {Stage::vertex, Stage::fragment})
        given.emplace_back(program.spirv(stage).begin(), program.spirv(stage).end());

      const Preview shown =
          value_or_throw(preview(DrawnBy::ferry, code_of(source), blocks, options));
      EXPECT_EQ(shown.stages, given);
      for (std::size_t i = 0; i < blocks.size(); ++i) {
        EXPECT_EQ(shown.routes.at(i).route, program.routes()[i].route);
        EXPECT_EQ(shown.routes.at(i).reason, program.routes()[i].reason);
      }
      // These shaders are far within the limits that the command assumes.
      vertex = write_words(folder / "a.vert.spv", source[0]);
      fragment = write_words(folder / "a.frag.spv", source[1]);
      EXPECT_EQ(plan(flags).err, "");
      EXPECT_EQ(written(), given);
    }
  }
  EXPECT_THAT(log->messages(), testing::IsEmpty());
}

}  // namespace
}  // namespace ferry::test::preview_test
