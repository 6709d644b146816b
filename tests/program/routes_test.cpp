// Every route draws the same picture. The renderer runs in this process, so that each scene is
// loaded once and each route's pipelines are made once.
#include <algorithm>
#include <list>
#include <set>

#include <gmock/gmock.h>

#include "fake/driver.hpp"
#include "host/failure.hpp"
#include "program/chart.hpp"
#include "program/puppet.hpp"
#include "render/renderer.hpp"
#include "scene/builtin.hpp"
#include "scene/glb.hpp"
#include "scene/gltf.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"

namespace ferry::test::routes_test {
namespace {

using namespace tool;
using testing::ElementsAre;
using testing::IsEmpty;
using tool::render::Renderer;
using tool::render::Settings;

constexpr VkExtent2D size{128, 96};

/// With several samples, lavapipe takes seconds for each picture of a million small triangles.
Settings settings_for(const host::Device& device) {
  const bool on_cpu = device.gpu().properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  return {.size = size, .samples = on_cpu ? VK_SAMPLE_COUNT_1_BIT : VK_SAMPLE_COUNT_4_BIT};
}

/// One block on a route by name, and the other left to the planner.
struct Variant {
  std::string block;
  Route route;

  [[nodiscard]] std::string name() const { return block + "=" + std::string(to_string(route)); }
  [[nodiscard]] Settings applied_to(Settings settings) const {
    (block == "object" ? settings.object_route : settings.surface_route) = route;
    return settings;
  }
};

std::vector<Variant> all_variants() {
  std::vector<Variant> variants;
  for (const char* block : {"object", "surface"}) {
    for (const Route route : {Route::uniform, Route::dynamic, Route::push, Route::batch,
                              Route::inline_block, Route::push_descriptor}) {
      variants.push_back({block, route});
    }
  }
  return variants;
}

Outcome run_program_on(const Variant& variant) {
  const ScratchFolder folder;
  return run_ferry({"render", write_file(folder / "empty.glb", Gltf{}.glb()), "-o",
                    folder / "a.png", "--size=1x1", "--json",
                    variant.block == "object" ? "--route" : "--material-route",
                    std::string(to_string(variant.route))});
}

/// A renderer for each variant that the device serves. The program must decline the others too.
class Sweep {
 public:
  explicit Sweep(const host::Device& device)
      : device_(device), automatic_(device, settings_for(device)) {
    for (const Variant& variant : all_variants()) {
      try {
        served_.emplace_back(device, variant);
      } catch (const host::Failure& error) {
        const Outcome outcome = run_program_on(variant);
        EXPECT_EQ(outcome.exit_code, 3) << variant.name();
        EXPECT_EQ(outcome.err, std::string("ferry: ") + error.what() + "\n");
        std::cout << "skipped " << variant.name() << ": " << error.what() << "\n";
        declined_.insert(variant.name());
      }
    }
  }

  [[nodiscard]] const std::set<std::string>& declined() const { return declined_; }
  [[nodiscard]] Renderer& automatic() { return automatic_; }

  void expect_same_picture(const std::string& name, const scene::Scene& scene) {
    const tool::render::Assets assets(device_.gpu(), scene);
    const std::vector<std::uint8_t> expected = draw(automatic_, assets, {puppet_moment});
    std::size_t like_corner = 0;
    for (auto pixel = expected.begin(); pixel != expected.end(); pixel += 4) {
      if (std::equal(pixel, pixel + 3, expected.begin())) ++like_corner;
    }
    if (pixels_are_drawn()) {
      EXPECT_LT(like_corner, size.width * size.height * 99 / 100) << name << " is blank";
    }
    std::vector<double> times{puppet_moment};
    if (scene.motion.duration > 0) times.insert(times.begin(), 0.3);  // so that the tables change
    for (Served& served : served_) {
      EXPECT_TRUE(draw(served.renderer, assets, times) == expected)
          << name << " with " << served.name;
    }
  }

 private:
  struct Served {
    Served(const host::Device& device, const Variant& variant)
        : name(variant.name()), renderer(device, variant.applied_to(settings_for(device))) {
      EXPECT_EQ(renderer.routes()[variant.block == "object" ? 2 : 1].route, variant.route) << name;
    }

    std::string name;
    Renderer renderer;
  };

  static std::vector<std::uint8_t> draw(Renderer& renderer, const tool::render::Assets& assets,
                                        const std::vector<double>& times) {
    auto loaded = renderer.load(assets);
    for (const double seconds : times) {
      const scene::Pose pose(assets.scene(), seconds);
      renderer.draw(loaded, pose, scene::camera_of(pose, float{size.width} / float{size.height}));
    }
    return renderer.pixels();
  }

  const host::Device& device_;
  Renderer automatic_;
  std::list<Served> served_;
  std::set<std::string> declined_;
};

/// The tests share one device and its renderers.
class Routes : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    device.emplace(gpu::DeviceOptions{.validation = log});
    sweep.emplace(*device);
  }
  static void TearDownTestSuite() {
    sweep.reset();
    device.reset();
    EXPECT_THAT(log->take(), IsEmpty());
  }
  void TearDown() override { EXPECT_THAT(log->take(), IsEmpty()); }

  static inline const auto log = std::make_shared<gpu::ValidationLog>();
  static inline std::optional<host::Device> device;
  static inline std::optional<Sweep> sweep;
};

TEST_F(Routes, OnlyWhatTheDeviceLacksIsDeclined) {
  const vk::Features features = device->info().enabled;
  if (device->gpu().name().starts_with("llvmpipe")) {
    EXPECT_TRUE(features.inline_uniform_block && features.push_descriptor);
  }
  std::set<std::string> lacking;
  if (device->gpu().limits().maxPushConstantsSize < 256) lacking.insert("surface=push");
  if (!features.inline_uniform_block) lacking.insert({"object=inline", "surface=inline"});
  if (!features.push_descriptor) {
    lacking.insert({"object=push-descriptor", "surface=push-descriptor"});
  }
  EXPECT_EQ(sweep->declined(), lacking);
}

TEST_F(Routes, TheProgramTakesEachRouteByName) {
  for (const Variant& variant : all_variants()) {
    if (sweep->declined().contains(variant.name())) continue;
    const Outcome outcome = run_program_on(variant);
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_EQ(json::parse(outcome.out).at("routes").at(variant.block), to_string(variant.route));
  }
}

TEST_F(Routes, TheChartIsTheSameOnEach) {
  sweep->expect_same_picture("the chart", load_glb(Chart().glb()));
}

TEST_F(Routes, AnAnimationIsTheSameOnEach) {
  sweep->expect_same_picture("the puppet", load_glb(animated_puppet().glb()));
}

TEST_F(Routes, OnlyWhatChangedIsUploaded) {
  Gltf gltf = animated_puppet();
  json& channels = gltf.document["animations"][0]["channels"];
  const json all = channels;
  const auto second_frame = [&](double from, double to) {
    const scene::Scene scene = load_glb(gltf.glb());
    const tool::render::Assets assets(device->gpu(), scene);
    auto loaded = sweep->automatic().load(assets);
    sweep->automatic().draw(loaded, scene::Pose(scene, from), {});
    const RecordCounts counts = sweep->automatic().draw(loaded, scene::Pose(scene, to), {}).counts;
    return std::array{counts.bytes_uploaded, counts.dispatches};
  };
  EXPECT_THAT(second_frame(4, 5), ElementsAre(0, 0));
  channels = json::array({all[0]});  // moves one object
  EXPECT_THAT(second_frame(0, 1), ElementsAre(testing::AllOf(testing::Gt(0), testing::Le(128)), 0));
  channels = json::array({all[7]});  // changes one weight
  EXPECT_THAT(second_frame(0, 1), ElementsAre(sizeof(float), 1));
}

TEST_F(Routes, TheBuiltinSceneIsTheSameOnEach) {
  sweep->expect_same_picture("the built-in scene", scene::builtin_scene());
}

TEST_F(Routes, EverySampleSceneIsTheSameOnEach) {
  const auto files = sample_scenes();
  if (!files) GTEST_SKIP() << "FERRY_SCENES names no folder of scenes";
  for (const std::filesystem::path& file : *files) {
    sweep->expect_same_picture(file.string(), scene::load_gltf(file));
  }
  EXPECT_GT(files->size(), 0U) << "FERRY_SCENES holds no .gltf or .glb file";
}

TEST(MinimumLimits, EachOfTheRenderersBlocksHasARoute) {
  const auto routes_with = [](const fake::Config& config) {
    fake::Driver driver(config);
    const vk::Context context = host::value_or_throw(
        vk::Context::adopt({driver.instance(),
                            driver.physical_device(),
                            driver.device(),
                            driver.get_instance_proc_addr(),
                            {.inline_uniform_block = config.inline_uniform_block}}));
    const std::vector<vk::Program> family = tool::render::make_family(context, {});
    EXPECT_THAT(driver.take_violations(), IsEmpty());
    std::vector<std::string> routes;
    for (const BlockRoute& block : family.front().routes()) {
      routes.push_back(Variant{block.name, block.route}.name());
    }
    return routes;
  };
  EXPECT_THAT(routes_with({.inline_uniform_block = false, .extensions = {}}),
              ElementsAre("camera=uniform", testing::StartsWith("surface="), "object=batch"));
  EXPECT_THAT(routes_with({.inline_uniform_block = true}),
              ElementsAre("camera=uniform", testing::StartsWith("surface="), "object=batch"));
}

}  // namespace
}  // namespace ferry::test::routes_test
