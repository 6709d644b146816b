// The viewer on a device, without a window.
#include <gmock/gmock.h>

#include <sstream>

#include "program/program.hpp"
#include "support/files.hpp"
#include "view/controls.hpp"
#include "view/squares.hpp"

namespace ferry::test {
namespace {

using namespace tool;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

using Sides = std::array<Rgb, 2>;

class Viewer : public testing::Test {
 protected:
  Viewer() {
    write_file(fragment, flat_fragment("surface.base_color.rgb"));
    viewer.emplace(*device, view::Options{.scene = file, .shaders = fragment.parent_path()},
                   scene::load_catalogued(file), lines, lines);
  }
  ~Viewer() override {
    viewer.reset();
    device.reset();
    EXPECT_THAT(log->messages(), IsEmpty());
  }

  /// The middles of the two squares, in a new frame.
  Sides sides(double elapsed = 0) {
    EXPECT_TRUE(viewer->draw({16, 8}, elapsed)) << lines.str();
    const std::vector<std::uint8_t> bytes = viewer->live().renderer().pixels();
    const auto at = [&](std::size_t x) {
      const std::size_t first = 4 * (4 * 16 + x);
      return Rgb{bytes[first], bytes[first + 1], bytes[first + 2]};
    };
    return {at(4), at(11)};
  }
  /// As the panel does.
  template <class T>
  void edit(std::uint32_t material, const std::string& path, const T& value) {
    view::Edit change{material, viewer->live().values_of(material)};
    const auto bytes = as_bytes(std::span(&value, 1));
    change.value.members.at(path).assign(bytes.begin(), bytes.end());
    viewer->edit(change);
    viewer->end_edit();
  }
  void save(const std::filesystem::path& shader, const std::string& text) {
    save_by_rename(shader, text);
    viewer->poll_shaders();
    viewer->poll_shaders();
  }
  Sides show(const std::string& name, view::Shown shown = {}) {
    for (const view::Member& member : viewer->members()) {
      if (member.block + "." + member.path == name) shown.member = member;
    }
    if (shown.member.root == nullptr) throw std::runtime_error("there is no " + name);
    viewer->show(shown);
    return sides();
  }

  const ScratchFolder folder;
  const std::filesystem::path file = write_file(folder / "squares.glb", two_squares().glb());
  const std::filesystem::path fragment = folder / "shaders/mesh.frag";
  const std::shared_ptr<gpu::ValidationLog> log = std::make_shared<gpu::ValidationLog>();
  std::optional<host::Device> device{gpu::DeviceOptions{.validation = log}};
  std::ostringstream lines;
  std::optional<view::Viewer> viewer;
};

TEST_F(Viewer, EditsOutlastRoutesReloadsAndEveryRefusal) {
  EXPECT_EQ(sides(), (Sides{red, blue}));
  edit(1, "surface.base_color", glm::vec4(0, 1, 0, 1));
  EXPECT_EQ(sides(), (Sides{red, green}));
  viewer->set_routes(Route::push, Route::uniform);
  EXPECT_THAT(lines.str(), HasSubstr("surface=uniform object=push"));
  EXPECT_EQ(sides(), (Sides{red, green}));

  // The members move, in a file that every stage includes.
  const auto blocks = fragment.parent_path() / "blocks.glsl";
  std::string moved = read_file(blocks);
  const std::string color = "  vec4 base_color;\n";
  moved.erase(moved.find(color), color.size());
  moved.insert(moved.find("  float metallic;"), color);
  save_by_rename(fragment, flat_fragment("surface.base_color.gbr"));
  save(blocks, moved);
  const Sides turned{blue, red};
  EXPECT_EQ(sides(), turned);
  EXPECT_THAT(viewer->problems(), IsEmpty());

  const auto expect_refusal = [&](view::Topic topic, const std::string& cause) {
    EXPECT_THAT(viewer->problems(), ElementsAre(Pair(topic, HasSubstr(cause))));
    EXPECT_THAT(lines.str(), HasSubstr(cause));
    EXPECT_EQ(sides(), turned);
    viewer->dismiss(topic);
  };
  viewer->set_routes(Route::push, Route::push);
  expect_refusal(view::Topic::route, "push");
  viewer->open(write_file(folder / "cut.glb", two_squares().glb().substr(0, 99)));
  expect_refusal(view::Topic::scene, "cut.glb");
  save(fragment, flat_fragment("oops"));
  expect_refusal(view::Topic::shaders, "mesh.frag:6: 'oops'");
  save(fragment, flat_fragment("texture(extra, vec2(0)).rgb",
                               "layout(set = 0, binding = 9) uniform sampler2D extra;\n"));
  expect_refusal(view::Topic::shaders, "extra");
  save_by_rename(fragment, flat_fragment("surface.base_color.rgb"));
  save(blocks, std::string(moved).insert(moved.find(color), "float sheen;"));
  expect_refusal(view::Topic::shaders, "sheen");

  viewer->undo();
  EXPECT_EQ(sides(), (Sides{blue, green}));
  save(blocks, moved);
  EXPECT_EQ(sides(), (Sides{red, blue}));
  viewer->redo();
  EXPECT_EQ(sides(), (Sides{red, green}));
  viewer->open(file);
  EXPECT_EQ(sides(), (Sides{red, blue}));
  EXPECT_EQ(viewer->history().undoable(), 0);
}

TEST_F(Viewer, EditsAnyListedMemberByItsPath) {
  const std::string shown = "surface.emissive_lookup.to_v";
  save(fragment, flat_fragment(shown));
  edit(0, shown, glm::vec3(0, 0, 1));
  EXPECT_EQ(sides(), (Sides{blue, green}));
  edit(0, shown, glm::vec2(1));
  EXPECT_THAT(viewer->problems(), ElementsAre(Pair(view::Topic::material, HasSubstr(shown))));
  EXPECT_EQ(sides(), (Sides{blue, green}));

  // A member that the shaders drop keeps its value, and takes edits, until they have it again.
  edit(0, "surface.emissive", glm::vec3(0, 1, 0));
  const auto blocks = fragment.parent_path() / "blocks.glsl";
  const std::string original = read_file(blocks);
  const std::string emissive = "  vec3 emissive;\n";
  save_by_rename(fragment, flat_fragment("surface.base_color.rgb"));
  save(blocks, std::string(original).erase(original.find(emissive), emissive.size()));
  edit(0, "surface.alpha_mode", scene::AlphaMode::mask);
  edit(1, "surface.emissive", glm::vec3(1, 0, 0));
  EXPECT_THAT(viewer->problems(), IsEmpty());
  EXPECT_EQ(sides(), (Sides{red, blue}));
  EXPECT_EQ(viewer->live().scene().materials[0].alpha_mode, scene::AlphaMode::mask);
  save_by_rename(fragment, flat_fragment("surface.emissive"));
  save(blocks, original);
  EXPECT_EQ(sides(), (Sides{green, red}));
  viewer->undo();
  viewer->undo();
  EXPECT_EQ(sides(), (Sides{green, black}));
  EXPECT_EQ(viewer->live().scene().materials[0].alpha_mode, scene::AlphaMode::opaque);
  EXPECT_THAT(viewer->problems(), IsEmpty());
}

TEST_F(Viewer, ShowsMembersAsEachDrawReceivedThem) {
  using view::Mapping;
  const auto half = testing::AnyOf(187, 188);  // the one row of a scene without lights faces -Z
  EXPECT_THAT(show("Lights.lights[].direction", {.indices = {0}, .mapping = Mapping::centred})[0],
              ElementsAre(half, half, 0));
  EXPECT_EQ(show("Lights.lights[].direction", {.indices = {1}})[0], (Rgb{255, 0, 255}));
  EXPECT_EQ(show("surface.base_color", {.component = 2}), (Sides{black, white}));
  EXPECT_EQ(show("surface.normal_lookup.to_v"), (Sides{green, green}));
  const Sides distinct = show("object.model[]", {.indices = {3}, .mapping = Mapping::distinct});
  EXPECT_NE(distinct[0], distinct[1]);
  EXPECT_EQ(show("object.model[]", {.indices = {3}, .component = 0, .mapping = Mapping::centred}),
            (Sides{black, white}));
  for (const Route route : {Route::push, Route::dynamic}) {
    viewer->set_routes(route, Route::automatic);
    EXPECT_EQ(sides(), (Sides{black, white})) << to_string(route);
  }
  save(fragment, flat_fragment("vec3(0, 1, 0)"));
  EXPECT_EQ(sides(), (Sides{black, white}));
  viewer->show(std::nullopt);
  EXPECT_EQ(sides(), (Sides{green, green}));
  EXPECT_THAT(viewer->problems(), IsEmpty());
}

TEST_F(Viewer, PlaysTheAnimationAndLooksThroughTheCameraThatIsChosen) {
  viewer->open(write_file(folder / "moving.glb", moving_squares().glb()));
  using scene::Listed;
  EXPECT_THAT(viewer->catalogue().animations, ElementsAre(Listed{0, "swap"}, Listed{1, "morph"}));
  EXPECT_THAT(viewer->catalogue().cameras,
              ElementsAre(Listed{0, "upright"}, Listed{1, "inverted"}));
  view::Controls controls(*viewer);
  edit(1, "surface.base_color", glm::vec4(0, 1, 0, 1));
  viewer->select({.animation = "swap"});
  EXPECT_EQ(sides(1), (Sides{red, green}));
  EXPECT_EQ(sides(2), (Sides{green, red}));
  controls.handle(view::Key{' '}, {});
  EXPECT_EQ(sides(2), (Sides{green, red}));
  controls.handle(view::Key{' '}, {});
  EXPECT_EQ(sides(2), (Sides{red, green}));  // it has looped

  viewer->select({.animation = "morph", .camera = "1"});
  viewer->undo();
  EXPECT_EQ(sides(), (Sides{blue, red}));
  controls.handle(view::Scroll{{1, 1}, 0.1F}, {});  // an orbit is upright
  EXPECT_EQ(sides(), (Sides{red, blue}));
  viewer->playback().seconds = 3;
  EXPECT_EQ(sides(), (Sides{blue, red}));

  const auto deform = fragment.parent_path() / "deform.comp";
  std::string still = read_file(deform);
  save(deform, still.insert(still.find("weights[first_weight"), "0 * "));
  EXPECT_THAT(viewer->problems(), IsEmpty());
  EXPECT_EQ(sides(), (Sides{red, blue}));
}

}  // namespace
}  // namespace ferry::test
