// The parts of the viewer that need neither a window nor a device.
#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "host/failure.hpp"
#include "scene/camera.hpp"
#include "shader/glsl.hpp"
#include "support/files.hpp"
#include "view/history.hpp"
#include "view/member_shader.hpp"
#include "view/orbit.hpp"
#include "view/playback.hpp"
#include "view/shader_folder.hpp"
#include "view/squares.hpp"

namespace ferry::test {
namespace {

using namespace tool;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Orbit, KeepsItsDistanceAndNeverPassesThePole) {
  const scene::Viewpoint start{{1, 2, 7}, {1, 2, 3}, 1};
  // The scene turns with the pointer, so a drag to the right takes the eye to the left.
  EXPECT_LT(distance(view::orbited(start, {0.5F, 0}).eye, {-3, 2, 3}), 1e-5F);
  for (const float down : {-9.0F, 9.0F}) {
    const scene::Viewpoint steep = view::orbited(start, {0, down});
    EXPECT_NEAR(steep.eye.y - 2, std::copysign(4, down), 0.01);
    EXPECT_GT(steep.eye.z, 3);
    EXPECT_EQ(steep.target, start.target);
  }
}

TEST(Orbit, PansWithThePointerAndZoomsWithinReach) {
  const scene::Viewpoint start{{4, 3, 2}, {0, 1, 0}, 0.8F};
  const scene::Scene empty;
  const glm::vec4 clip =
      scene::look_from(view::panned(start, {0.25F, 0.1F}), scene::Pose(empty), 1).view_projection *
      glm::vec4(start.target, 1);
  EXPECT_LT(distance(glm::vec2(clip) / clip.w, {0.5F, -0.2F}), 1e-5F);

  const auto reach = [&](float notches) {
    return distance(view::zoomed(start, notches, {{0, 0, 0}, {6, 8, 0}}).eye, start.target);
  };
  EXPECT_LT(reach(1), reach(0));
  EXPECT_NEAR(reach(1e6F), 0.1, 1e-4);
  EXPECT_NEAR(reach(-1e6F), 200, 1e-2);
}

TEST(History, UndoesADragAsOneStepAndForgetsWhatAnEditReplaces) {
  const auto rough = [](std::uint8_t roughness) {
    return view::MaterialValues{{{"roughness", {std::byte{roughness}}}}};
  };
  const auto step = [](const std::optional<view::Edit>& edit) {
    return std::pair(edit.value().material,
                     std::to_integer<int>(edit->value.members.at("roughness").at(0)));
  };
  view::History history;
  EXPECT_FALSE(history.undo());
  history.add(rough(1), {0, rough(2)});
  history.add(rough(2), {0, rough(3)});
  history.add(rough(7), {1, rough(8)});
  history.seal();
  history.add(rough(8), {1, rough(9)});
  EXPECT_EQ(step(history.undo()), std::pair(1U, 8));
  EXPECT_EQ(step(history.undo()), std::pair(1U, 7));
  EXPECT_EQ(step(history.undo()), std::pair(0U, 1));
  EXPECT_EQ(step(history.redo()), std::pair(0U, 3));
  history.add(rough(3), {0, rough(4)});
  EXPECT_FALSE(history.redo());
  EXPECT_EQ(step(history.undo()), std::pair(0U, 3));
}

TEST(Playback, LoopsAndPauses) {
  view::Playback playback{.seconds = 1.5};
  playback.advance(1, 2);
  EXPECT_EQ(playback.seconds, 0.5);
  playback.advance(1, 0);
  playback.playing = false;
  playback.advance(1, 2);
  EXPECT_EQ(playback.seconds, 0.5);
}

TEST(FileWatch, SeesEachKindOfSaveOnceItHasSettled) {
  const ScratchFolder folder;
  const auto file = write_file(folder / "a", "one");
  const auto written = last_write_time(file);
  view::FileWatch watch;
  watch.add(file);
  watch.add(folder / "absent");
  const auto twice = [&watch] { return std::array{watch.changed(), watch.changed()}; };
  save_by_rename(file, "one");
  EXPECT_THAT(twice(), ElementsAre(false, false));

  remove(file);
  EXPECT_FALSE(watch.changed());
  write_file(file, "");
  EXPECT_FALSE(watch.changed());
  last_write_time(write_file(file, "two"), written);  // with the same size and time
  EXPECT_THAT(twice(), ElementsAre(false, true));

  write_file(file, "one");
  EXPECT_THAT(twice(), ElementsAre(false, false));
  write_file(folder / "absent", "");
  EXPECT_THAT(twice(), ElementsAre(false, true));
}

TEST(ShaderFolder, FillsInWhatIsMissingAndFollowsIncludes) {
  const ScratchFolder scratch;
  const auto folder = scratch / "my shäders";
  const std::string mine = flat_fragment("tint", "#include \"../lib/tint.glsl\"\n");
  write_file(folder / "mesh.frag", mine);
  view::ShaderFolder shaders(folder);
  EXPECT_EQ(read_file(folder / "mesh.frag"), mine);
  const auto compile = [&] { return shaders.compile(); };
  const auto saved = [&] { return shaders.saved() || shaders.saved(); };

  EXPECT_THAT(compile, ThrowsMessage<std::runtime_error>(HasSubstr("tint.glsl")));
  EXPECT_FALSE(saved());
  const auto tint = write_file(scratch / "lib/tint.glsl", "\nconst vec3 tint = oops;\n");
  EXPECT_TRUE(saved());
  EXPECT_THAT(compile, ThrowsMessage<std::runtime_error>(HasSubstr("tint.glsl:2: 'oops'")));
  write_file(tint, "const vec3 tint =\nvec3(1);\n");
  EXPECT_TRUE(saved());
  const view::Modules clean = compile();
  EXPECT_FALSE(saved());
  save_by_rename(tint,
                 "\xef\xbb\xbf"
                 "const vec3 tint =\r\nvec3(1);");
  save_by_rename(folder / "mesh.frag", "\xef\xbb\xbf" + mine + "\r\n");
  EXPECT_TRUE(saved());
  EXPECT_EQ(compile(), clean);

  std::string sum = "a";
  while (sum.size() < 1'000'000) sum += "+" + sum;
  write_file(folder / "mesh.frag",
             flat_fragment("vec3(" + sum + ")", "layout(location = 0) in float a;\n"));
  EXPECT_THAT(compile,
              ThrowsMessage<std::runtime_error>(HasSubstr("mesh.frag: it is too complex")));

  EXPECT_THAT([&] { view::ShaderFolder{tint}; },
              ThrowsMessage<std::runtime_error>(HasSubstr("tint.glsl: no folder can be made")));
}

TEST(Members, AreFoundAtAnyDepthAndShownInAnyPacking) {
  const std::string source = R"(#version 450
    #extension GL_EXT_scalar_block_layout : require
    struct Inner { float weights[3]; mat2x3 turn; };
    struct Outer { bool on; Inner inner[2]; };
    layout(set = 0, binding = 0, row_major) uniform Deep { ivec2 size; Outer outer; } deep;
    layout(set = 0, binding = 1) buffer Open { uint count; Inner items[]; };
    layout(set = 0, binding = 2, scalar) uniform Tight { float first; vec3 grid[2][4]; } tight;
    layout(set = 0, binding = 3) uniform sampler2D image;
    layout(push_constant) uniform Pushed { dvec4 far; } pushed;
    void main() {})";
  const auto reflect = [](const std::vector<std::uint32_t>& words) {
    return host::value_or_throw(Shader::read(words)).resources();
  };
  const Interface all = reflect(shader::compile_glsl("a.frag", source, Stage::fragment, {}).words);
  std::vector<std::string> found;
  for (const view::Member& member : view::members_of(all)) {
    found.push_back(member.block + "." + member.path + " " + to_string(member.type));
    view::Shown shown{member};
    for (const std::uint32_t extent : member.extents) {
      found.back() += " " + std::to_string(extent);
      shown.indices.push_back(extent == 0 ? 5 : extent - 1);
    }
    const Interface own = reflect(view::member_shader(shown));
    EXPECT_EQ(own.resources.at(0).block->members.at(0).offset, member.root->offset);
    EXPECT_EQ(host::value_or_throw(merge(all, own)).resources.size(), all.resources.size());
  }
  EXPECT_THAT(
      found,
      ElementsAre("deep.size ivec2", "deep.outer.on uint", "deep.outer.inner[].weights[] float 2 3",
                  "deep.outer.inner[].turn[] vec3 2 2", "Open.count uint",
                  "Open.items[].weights[] float 0 3", "Open.items[].turn[] vec3 0 2",
                  "tight.first float", "tight.grid[][] vec3 2 4", "pushed.far dvec4"));
}

}  // namespace
}  // namespace ferry::test
