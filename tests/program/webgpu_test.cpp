// `--api webgpu`: every route draws the same picture, and that is Vulkan's. The renderers run in
// this process, so that each one's pipelines are made once.
#include <map>

#include <gmock/gmock.h>

#include "program/chart.hpp"
#include "program/puppet.hpp"
#include "render/renderer.hpp"
#include "render/webgpu/renderer.hpp"
#include "scene/builtin.hpp"
#include "scene/compression.hpp"
#include "scene/glb.hpp"
#include "scene/gltf.hpp"
#include "support/files.hpp"

namespace ferry::test::webgpu_test {
namespace {

using namespace tool;
namespace on_webgpu = tool::render::on_webgpu;
using testing::HasSubstr;
using Pixels = std::vector<std::uint8_t>;

constexpr std::uint32_t width = 128;
constexpr std::uint32_t height = 96;

template <class Renderer, class Assets>
Pixels draw(Renderer& renderer, const Assets& assets) {
  auto loaded = renderer.load(assets);
  const auto draw_at = [&](double seconds) {
    const scene::Pose pose(assets.scene(), seconds);
    renderer.draw(loaded, pose, scene::camera_of(pose, float{width} / height));
  };
  if (assets.scene().motion.duration > 0) draw_at(0.3);  // so that the tables change
  draw_at(puppet_moment);
  return renderer.pixels();
}

/// Over all channels of colour, from 0 to 255.
double mean_difference(const Picture& first, const Picture& second) {
  double sum = 0;
  for (std::size_t pixel = 0; pixel < first.pixels.size(); ++pixel) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      sum += std::abs(first.pixels[pixel][channel] - second.pixels.at(pixel)[channel]);
    }
  }
  return sum / static_cast<double>(3 * first.pixels.size());
}

Picture picture_of(const Pixels& rgba) {
  Picture picture{width, height, {}};
  for (auto pixel = rgba.begin(); pixel != rgba.end(); pixel += 4) {
    picture.pixels.push_back({pixel[0], pixel[1], pixel[2]});
  }
  return picture;
}

/// Each block on each route, the chunked batch included, and Vulkan's renderer beside them.
class Sweep {
 public:
  Sweep() {
    using enum Route;
    add(uniform, batch);
    add(dynamic, uniform);
    add(batch, dynamic);
    add(batch, batch, host::VertexStorage::withheld);
  }

  void expect_same_picture(const std::string& name, const scene::Scene& scene) {
    const Picture vulkan =
        picture_of(draw(vulkan_, tool::render::Assets(vulkan_host_.gpu(), scene)));
    const on_webgpu::Assets assets(device_, scene);
    std::optional<Picture> first;
    for (auto& [routes, renderer] : renderers_) {
      const Picture picture = picture_of(draw(renderer, assets));
      if (!first) first = picture;
      EXPECT_EQ(differences(picture, *first), 0U) << name << " with " << routes;
    }
    const double difference = mean_difference(*first, vulkan);
    std::cout << name << " differs from Vulkan's by " << difference << "\n";
    EXPECT_LT(difference, 2) << name;
    // A small model could vanish within that mean, so it must also be far nearer than no model.
    const Picture blank{width, height, std::vector(vulkan.pixels.size(), vulkan.pixels.front())};
    EXPECT_LT(difference, mean_difference(blank, vulkan) / 10) << name;
  }

 private:
  void add(Route object, Route surface, host::VertexStorage storage = {}) {
    const std::string name = "object=" + std::string(to_string(object)) +
                             ", surface=" + std::string(to_string(surface)) +
                             (storage == host::VertexStorage::withheld ? ", in chunks" : "");
    const on_webgpu::Settings settings{{width, height}, object, surface, samples_, storage};
    const auto routes = renderers_.try_emplace(name, device_, settings).first->second.routes();
    EXPECT_EQ(routes[1].route, surface);
    EXPECT_EQ(routes[2].route, object);
  }

  wgpu::Device device_{wgpu::DeviceOptions::most()};
  /// With several, lavapipe takes seconds for each picture of a million small triangles.
  std::uint32_t samples_ = device_.is_cpu() ? 1 : 4;
  std::map<std::string, on_webgpu::Renderer> renderers_;
  host::Device vulkan_host_;
  tool::render::Renderer vulkan_{
      vulkan_host_,
      {.size = {width, height}, .samples = static_cast<VkSampleCountFlagBits>(samples_)}};
};

class WebGpuRoutes : public testing::Test {
 protected:
  static void SetUpTestSuite() { sweep.emplace(); }
  static void TearDownTestSuite() { sweep.reset(); }

  static inline std::optional<Sweep> sweep;
};

TEST_F(WebGpuRoutes, TheChartIsVulkansOnEach) {
  sweep->expect_same_picture("the chart", load_glb(with_draco(Chart().gltf()).glb()));
}

TEST_F(WebGpuRoutes, AnAnimationIsVulkansOnEach) {
  sweep->expect_same_picture("the puppet", load_glb(with_meshopt(animated_puppet()).glb()));
}

TEST_F(WebGpuRoutes, TheBuiltinSceneIsVulkansOnEach) {
  sweep->expect_same_picture("the built-in scene", scene::builtin_scene());
}

TEST_F(WebGpuRoutes, EverySampleSceneIsVulkansOnEach) {
  const auto files = sample_scenes();
  if (!files) GTEST_SKIP() << "FERRY_SCENES names no folder of scenes";
  for (const std::filesystem::path& file : *files) {
    sweep->expect_same_picture(file.filename().string(), scene::load_gltf(file));
  }
  EXPECT_GT(files->size(), 0U) << "FERRY_SCENES holds no .gltf or .glb file";
}

TEST(WebGpuProgram, RendersVulkansMultisampledPicture) {
  const ScratchFolder folder;
  const std::string chart = write_file(folder / "chart.glb", Chart().glb());
  const Rendering vulkan = test::render({chart, "--size=128x128"});
  const Rendering webgpu = test::render({chart, "--size=128x128", "--api=webgpu"});
  // The chart with one sample differs from this by several times as much.
  EXPECT_LT(mean_difference(webgpu.picture, vulkan.picture), 0.25);
  EXPECT_EQ(webgpu.report.at("draws"), vulkan.report.at("draws"));
  EXPECT_EQ(webgpu.report.at("routes").at("object"), "batch");
}

TEST(WebGpuProgram, TakesThreeRoutesAndDeclinesTheOthers) {
  const ScratchFolder folder;
  const std::string empty = write_file(folder / "empty.glb", Gltf{}.glb());
  const json routes = test::render({empty, "--size=1x1", "--api=webgpu", "--route=uniform",
                                    "--material-route=batch"})
                          .report.at("routes");
  EXPECT_EQ(routes.at("object"), "uniform");
  EXPECT_EQ(routes.at("surface"), "batch");
  for (const std::string route : {"push", "inline", "push-descriptor"}) {
    const Outcome outcome = run_ferry(
        {"render", empty, "-o", folder / "a.png", "--api=webgpu", "--material-route", route});
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_THAT(outcome.err, HasSubstr(route));
  }
}

TEST(WebGpuProgram, AnErrorOfWebGpusIsThrownWithItsMessage) {
  const wgpu::Device device;
  const on_webgpu::Settings too_wide{{device.limits().maxTextureDimension2D + 1, 1}};
  EXPECT_THAT([&] { const on_webgpu::Renderer renderer(device, too_wide); },
              testing::ThrowsMessage<std::runtime_error>(
                  testing::AllOf(HasSubstr("WebGPU reported"), HasSubstr("8193"))));
}

json report_of(const Arguments& arguments, const Arguments& environment = {}) {
  const Outcome outcome = run_ferry(arguments, environment);
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  return json::parse(outcome.out);
}

TEST(WebGpuProgram, BenchRowsDrawOnePicture) {
  // More objects than a chunk of 64 KiB holds.
  const json report = report_of({"bench", "--api=webgpu", "--objects=900", "--frames=1", "--json"});
  std::map<std::string, int> draw_calls;
  for (const json& row : report.at("rows")) {
    draw_calls[row.at("by").get<std::string>() + "/" + row.at("route").get<std::string>()] =
        row.at("draw_calls");
    EXPECT_EQ(row.at("picture"), report.at("rows").at(0).at("picture"));
    EXPECT_GT(row.at("cpu_ms"), 0);
  }
  EXPECT_EQ(draw_calls.size(), 17U);
  EXPECT_EQ(draw_calls.at("hand/recipe"), 900);
  EXPECT_EQ(draw_calls.at("hand/batch"), 1);
  EXPECT_LE(draw_calls.at("ferry/auto"), 2);
  EXPECT_EQ(draw_calls.at("ferry/batch-chunks"), 2);

  const json meshes = report_of({"bench", "--api=webgpu", "--workload=meshes", "--objects=70",
                                 "--frames=1", "--rows=batch", "--no-multi-draw", "--json"});
  for (const json& row : meshes.at("rows")) EXPECT_EQ(row.at("draw_calls"), 70);
  EXPECT_EQ(meshes.at("rows").size(), 3U);
}

TEST(WebGpuProgram, BenchDrawsSharedMaterialsAlikeInEveryStyle) {
  for (const char* workload : {"--workload=game", "--workload=partial", "--workload=mixed"}) {
    const json rows =
        report_of({"bench", "--api=webgpu", workload, "--objects=2", "--frames=1", "--json",
                   "--rows=auto,set,by-name,unbatched,host-draws,any-order,c"})
            .at("rows");
    EXPECT_EQ(rows.size(), 8U) << workload;
    for (const json& row : rows) EXPECT_EQ(row.at("picture"), rows.at(0).at("picture")) << workload;
  }
}

TEST(WebGpuProgram, DoctorTriesEachRouteWhateverTheRulesSay) {
  const json device =
      report_of({"doctor", "--api=webgpu", "--json"}, {"FERRY_ROUTES=per_draw=uniform,-batch"})
          .at("devices")
          .at(0);
  const wgpu::Device created(wgpu::DeviceOptions::most());
  EXPECT_EQ(device.at("name"), created.name());
  EXPECT_EQ(device.at("limits").at("maxBufferSize"), created.limits().maxBufferSize);
  std::vector<std::string> results;
  for (const json& route : device.at("routes")) {
    results.push_back(route.at("route").get<std::string>() + " " +
                      route.at("result").get<std::string>());
  }
  EXPECT_THAT(results, testing::ElementsAre("uniform works", "dynamic works", "push unavailable",
                                            "batch works", "inline unavailable",
                                            "push-descriptor unavailable"));
}

}  // namespace
}  // namespace ferry::test::webgpu_test
