// What `ferry doctor` reports, on sound devices and when something is wrong.
#include "doctor/doctor.hpp"

#include <map>
#include <sstream>

#include <gmock/gmock.h>

#include "doctor/facts.hpp"
#include "doctor/vulkan_trial.hpp"
#include "program/program.hpp"
#include "program_shaders.hpp"
#include "support/files.hpp"

namespace ferry::test::doctor_test {
namespace {

using namespace tool;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::map<std::string, json> by_key(const json& list, const char* key) {
  std::map<std::string, json> entries;
  for (const json& entry : list) entries[entry.at(key).get<std::string>()] = entry;
  return entries;
}

void expect_sound_routes(const json& device) {
  const auto routes = by_key(device.at("routes"), "route");
  const json& features = device.at("features");
  const double uniform_ms = routes.at("uniform").at("cpu_ms");
  EXPECT_EQ(routes.size(), 6U);
  for (const auto& [name, route] : routes) {
    const bool lacking = (name == "inline" && features.at("inlineUniformBlock") == false) ||
                         (name == "push-descriptor" && features.at("pushDescriptor") == false);
    ASSERT_EQ(route.at("result"), lacking ? "unavailable" : "works") << route;
    if (lacking) continue;
    EXPECT_DOUBLE_EQ(route.at("cpu_ratio"), route.at("cpu_ms").get<double>() / uniform_ms);
    const bool in_a_buffer = name != "push" && name != "inline";
    EXPECT_EQ(route.at("frame_bytes") >= 64, in_a_buffer) << route;
  }
  EXPECT_GE(routes.at("uniform").at("page_bytes"), 64 * doctor::frames_in_flight);
  EXPECT_GE(routes.at("uniform").at("descriptor_sets"), 1);
}

class Doctor : public testing::Test {
 protected:
  const gpu::Instance instance{nullptr};
  const std::vector<doctor::Facts> devices = doctor::describe_devices(instance);
  const doctor::Options as_json{.json = true, .validate = true};
  std::ostringstream out;
};

TEST_F(Doctor, JsonHasEachDevicesLimitsExtensionsAndRoutesWhateverTheRulesSay) {
  const Outcome outcome =
      run_ferry({"doctor", "--json", "--validate"}, {"FERRY_ROUTES=per_draw=push,-batch"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const json reported = json::parse(outcome.out).at("devices");
  const std::vector<VkPhysicalDevice> physical = instance.physical_devices();
  ASSERT_EQ(reported.size(), physical.size());
  for (std::size_t i = 0; i < physical.size(); ++i) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical[i], &properties);
    std::uint32_t listed = 0;
    vkEnumerateDeviceExtensionProperties(physical[i], nullptr, &listed, nullptr);
    const json& device = reported[i];
    EXPECT_EQ(device.at("name"), properties.deviceName);
    EXPECT_EQ(device.at("limits").at("maxPushConstantsSize"),
              properties.limits.maxPushConstantsSize);
    const auto extensions = by_key(device.at("extensions"), "name");
    EXPECT_GE(extensions.size(), listed);
    EXPECT_EQ(extensions.at("VK_KHR_maintenance1").at("kind"), "core");
    EXPECT_EQ(extensions.at("VK_KHR_push_descriptor").at("present"),
              device.at("features").at("pushDescriptor"));
    expect_sound_routes(device);
  }
}

TEST_F(Doctor, TextPutsEachRouteBesideUniform) {
  const Outcome outcome = run_ferry({"doctor"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ContainsRegex("maxUniformBufferRange +[0-9]{5}"));
  EXPECT_THAT(outcome.out, ContainsRegex("VK_EXT_inline_uniform_block +(core|EXT) .*inline route"));
  EXPECT_THAT(outcome.out, ContainsRegex("uniform +works +[0-9.]+ +1\\.00 "));
  EXPECT_THAT(outcome.out, ContainsRegex("batch +works +[0-9.]+ +[0-9.]+ "));
}

TEST_F(Doctor, AnExtensionIsCoreFromTheVersionThatTookItIn) {
  using doctor::kind_of;
  EXPECT_EQ(kind_of("VK_KHR_maintenance1", VK_API_VERSION_1_0), "KHR");
  EXPECT_EQ(kind_of("VK_EXT_inline_uniform_block", VK_MAKE_API_VERSION(0, 1, 2, 198)), "EXT");
  EXPECT_EQ(kind_of("VK_EXT_inline_uniform_block", VK_API_VERSION_1_3), "core");
  EXPECT_EQ(kind_of("VK_KHR_push_descriptor", VK_API_VERSION_1_3), "KHR");
  EXPECT_EQ(kind_of("VK_KHR_push_descriptor", VK_MAKE_API_VERSION(0, 1, 5, 0)), "core");
  EXPECT_EQ(kind_of("VK_KHR_external_memory_fd", VK_API_VERSION_1_3), "KHR");
  EXPECT_EQ(kind_of("VK_KHR_maintenance", VK_API_VERSION_1_3), "KHR");
  EXPECT_EQ(kind_of("VK_NV_mesh_shader", VK_API_VERSION_1_3), "vendor");
}

TEST_F(Doctor, AnUnavailableRouteSaysWhy) {
  const host::Device bare({}, host::Extensions::none);
  std::map<Route, std::string> reasons;
  for (const doctor::Trial& trial : doctor::try_routes(bare, doctor::quarters_shader())) {
    if (trial.verdict == doctor::Verdict::works) continue;
    EXPECT_EQ(trial.verdict, doctor::Verdict::unavailable) << trial.reason;
    reasons[trial.route] = trial.reason;
  }
  EXPECT_EQ(reasons.size(), 2U);
  EXPECT_THAT(reasons[Route::inline_block], HasSubstr("inlineUniformBlock"));
  EXPECT_THAT(reasons[Route::push_descriptor], HasSubstr("VK_KHR_push_descriptor"));
}

TEST_F(Doctor, WrongDataFailsAfterTheReport) {
  EXPECT_THAT([&] { doctor::run(as_json, devices, program_shaders::swapped_frag, out); },
              ThrowsMessage<std::runtime_error>(HasSubstr("the uniform route read wrong data")));
  const json routes = json::parse(out.str()).at("devices").at(0).at("routes");
  EXPECT_EQ(routes.size(), 6U);
  for (const json& route : routes) {
    if (route.at("result") == "unavailable") continue;
    EXPECT_EQ(route.at("result"), "wrong");
    EXPECT_EQ(route.at("reason"),
              "pixel (4, 4) of frame 0 is (13, 14, 16, 15), not (13, 14, 15, 16)");
  }
}

TEST_F(Doctor, ARouteThatCannotRunFails) {
  EXPECT_THAT([&] { doctor::run({}, devices, doctor::quarters_shader().first(3), out); },
              ThrowsMessage<std::runtime_error>(HasSubstr("the uniform route failed: ")));
  EXPECT_THAT(out.str(), ContainsRegex("batch +failed +[A-Za-z]"));
}

TEST_F(Doctor, ADeviceThatCannotBeUsedDoesNotStopTheNext) {
  std::vector<doctor::Facts> two(2, devices.at(0));
  two[0].index = 99;
  doctor::run(as_json, two, doctor::quarters_shader(), out);
  const json reported = json::parse(out.str()).at("devices");
  EXPECT_EQ(reported.at(0).at("unusable"), "there is no device 99");
  expect_sound_routes(reported.at(1));
}

TEST_F(Doctor, NoUsableDeviceIsExit1) {
  const ScratchFolder empty;
  const Outcome outcome =
      run_ferry({"doctor", "--validate"}, {"VK_LAYER_PATH=" + (empty / ".").string()});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out, ContainsRegex("ferry can't use it: .*not installed"));
  EXPECT_THAT(outcome.err, HasSubstr("no device can be used"));
}

}  // namespace
}  // namespace ferry::test::doctor_test
