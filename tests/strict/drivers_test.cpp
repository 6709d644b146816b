// What ferry makes of real drivers' identities, limits and faults, as the fake driver imitates
// them.
#include <gmock/gmock.h>

#include "fake/profiles.hpp"
#include "strict/rig.hpp"

namespace ferry::test::drivers_test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The faults that ferry logs for a driver. The instance has the default version, 1.1.
std::vector<std::string> faults_of(fake::DriverIdentity driver, std::uint32_t vendor) {
  std::vector<std::string> faults;
  const Rig rig({.driver = std::move(driver),
                 .vendor = vendor,
                 .extensions = {VK_EXT_INLINE_UNIFORM_BLOCK_EXTENSION_NAME,
                                VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME}},
                {.log = [&](std::string_view line) {
                  if (line.starts_with("known driver fault")) faults.emplace_back(line);
                }});
  return faults;
}

TEST(Drivers, LavapipeIsKnownByTheVersionInItsDescription) {
  const auto lavapipe = [](const char* info) {
    return faults_of({VK_DRIVER_ID_MESA_LLVMPIPE, info}, VK_VENDOR_ID_MESA);
  };
  EXPECT_THAT(lavapipe("Mesa 22.3.6 (LLVM 15.0.6)"),
              ElementsAre(HasSubstr("samplers"), HasSubstr("inline"), HasSubstr("helper"),
                          HasSubstr("offset")));
  for (const char* info :
       {"Mesa 25.0.7-2~bpo12+1 (LLVM 15.0.6)", "Mesa 26.2.0-devel", "Mesa 100.0"})
    EXPECT_THAT(lavapipe(info), ElementsAre(HasSubstr("65,000"), HasSubstr("full length"))) << info;
  for (const char* info : {"Mesa 24.2.8", "", "Mesa ", "Mesa x", "Mesa 99999999999"})
    EXPECT_EQ(lavapipe(info).size(), 6) << info;
}

TEST(Drivers, AreKnownByTheirIdAndNotTheirVendor) {
  constexpr auto asahi = static_cast<VkDriverId>(26);  // which older headers lack
  EXPECT_THAT(faults_of({asahi, "Mesa 25.0.7"}, VK_VENDOR_ID_MESA), IsEmpty());
  for (const std::uint32_t vendor : {0x106BU, 0x1002U, 0x8086U}) {
    EXPECT_THAT(faults_of({VK_DRIVER_ID_MOLTENVK, "1.4.1"}, vendor),
                ElementsAre(HasSubstr("bindless")));
  }
}

/// Draws each of `count` materials once, on one of three textures, and checks what the draws read.
/// Returns how many draw calls that took.
std::uint64_t draw_materials(Rig& rig, const Pipeline& pipeline, std::uint32_t count) {
  const std::array textures{rig.texture(), rig.texture(), rig.texture()};
  std::vector<vk::Material> materials;
  std::vector<fake::Id> views;
  for (std::uint32_t id = 0; id < count; ++id) {
    materials.push_back(value_of(
        rig.context().material(pipeline.program, {{"albedo", textures[id % 3]}}, Surface{id})));
    views.push_back(rig.driver.id_of(textures[id % 3].view));
  }
  const Outcome seen = rig.frame([&](vk::Recorder& pass) {
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      for (std::uint32_t id = 0; id < count; ++id) batch.draw(triangle, materials[id], Object{id});
    });
  });
  EXPECT_EQ(ids_in(seen, "material"), sequence(0, count));
  EXPECT_EQ(objects_in(seen, albedo_slot), views);
  return rig.driver.calls("vkCmdDraw") + rig.driver.calls("vkCmdDrawIndirect");
}

// RADV and Turnip miss a variable count past binding 0, SwiftShader reads past one, and it and
// Intel's driver guarantee sets of only 1,024 descriptors.
TEST(BindlessArrays, MergeThousandsOfTexturedMaterialsOnRealDevices) {
  for (const char* name :
       {"amd_windows", "amd_radv", "intel_windows", "intel_mesa", "adreno_turnip", "swiftshader"}) {
    SCOPED_TRACE(name);
    Rig rig(fake::profile(name));
    const Pipeline pipeline = rig.material_program(Route::automatic);
    EXPECT_THAT(pipeline.program.routes()[0].reason, HasSubstr("are in a bindless array"));
    EXPECT_EQ(draw_materials(rig, pipeline, 3000), 1);
  }
}

TEST(BindlessArrays, AreAsLongAsTheDriverSupports) {
  fake::Config config = bindless_device();
  config.max_variable_count = 1500;
  Rig rig(config);
  EXPECT_EQ(draw_materials(rig, rig.material_program(Route::automatic), 1500), 1);

  config.max_variable_count = 100;
  Rig small(config);
  const Pipeline pipeline = small.material_program(Route::automatic);
  EXPECT_THAT(pipeline.program.routes()[0].reason, HasSubstr("room for only 100"));
  EXPECT_EQ(draw_materials(small, pipeline, 6), 6);
}

TEST(BindlessArrays, ThatTheDriverRefusesGiveWayToBoundTextures) {
  for (const auto& [refusal, cause] :
       {std::pair(fake::Refusal::support, "vkGetDescriptorSetLayoutSupport"),
        {fake::Refusal::layout, "vkCreateDescriptorSetLayout failed with VK_ERROR_OUT_OF_DEVICE"},
        {fake::Refusal::pool, "vkCreateDescriptorPool failed with VK_ERROR_FRAGMENTATION"},
        {fake::Refusal::set, "vkAllocateDescriptorSets failed with VK_ERROR_OUT_OF_POOL"}}) {
    fake::Config config = bindless_device();
    config.refuses_bindless = refusal;
    Rig rig(config);
    const Pipeline pipeline = rig.material_program(Route::automatic);
    EXPECT_THAT(pipeline.program.routes()[0].reason,
                AllOf(HasSubstr("the driver refuses a bindless array"), HasSubstr(cause)));
    EXPECT_EQ(draw_materials(rig, pipeline, 6), 6);
  }
}

TEST(InlineBlocks, SuitDriversThatMisplaceThemOrWhatFollows) {
  for (const std::uint32_t size : {8U, 20U, 44U, 252U}) {
    Rig rig({.faults = {.packs_inline_blocks = true, .misplaces_inline_after_gaps = true}});
    const Pipeline pipeline = rig.program(
        {{uniform_block("object", object_slot)},
         {sampled_texture("albedo", albedo_slot),
          uniform_block("material", {albedo_slot.set, 5}, size)}},
        {per_material<Surface>("material", Route::inline_block), per_draw<Object>("object")});
    draw_materials(rig, pipeline, 3);
  }
}

TEST(InlineBlocks, CountAgainstTheTotalAtTheirRoundedSize) {
  Rig rig(vulkan_1_3_device());
  const Pipeline pipeline =
      rig.program({{uniform_block("a", {0, 0}, 84), uniform_block("b", {0, 1}, 84),
                    uniform_block("c", {0, 2}, 84)}},
                  {per_material<Camera>("a"), per_material<Surface>("b"), per_material<Tint>("c")});
  EXPECT_THAT(pipeline.routes(),
              ElementsAre(Route::inline_block, Route::inline_block, Route::dynamic));
}

using RequestOn = testing::TestWithParam<fake::Profile>;

// The driver refuses a promoted extension without its flag, and a missing portability subset.
TEST_P(RequestOn, IsValidBesideTheFeaturesOfEachVersion) {
  const fake::Config& config = GetParam().config;
  for (const std::uint32_t told : {VK_API_VERSION_1_1, config.instance_version}) {
    for (const unsigned chained : {0U, 1U, 2U, 3U}) {
      SCOPED_TRACE(testing::Message() << "version " << told << ", structs " << chained);
      VkPhysicalDeviceVulkan12Features of_1_2{
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
      VkPhysicalDeviceVulkan13Features of_1_3{
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
      void* chain = nullptr;
      if ((chained & 1) != 0 && config.has_vulkan_1_2()) chain = &of_1_2;
      if ((chained & 2) != 0 && config.has_vulkan_1_3())
        of_1_3.pNext = std::exchange(chain, &of_1_3);

      fake::Driver driver(config);
      const auto request = value_of(vk::DeviceRequest::extend(
          {driver.instance(), driver.physical_device(), driver.get_instance_proc_addr(), told},
          {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = chain}));
      VkDevice device = VK_NULL_HANDLE;
      EXPECT_EQ(FERRY_FAKE(driver, vkCreateDevice)(driver.physical_device(), &request.create_info(),
                                                   nullptr, &device),
                VK_SUCCESS);
      EXPECT_THAT(driver.take_violations(), IsEmpty());
      EXPECT_EQ(request.features().descriptor_indexing, config.max_bindless != 0);
      EXPECT_EQ(request.features().inline_uniform_block, config.inline_uniform_block);
      EXPECT_EQ(request.features().draw_indirect_count,
                config.has_extension(VK_KHR_DRAW_INDIRECT_COUNT_EXTENSION_NAME));
    }
  }
}
INSTANTIATE_TEST_SUITE_P(Profiles, RequestOn, testing::ValuesIn(fake::profiles()),
                         testing::PrintToStringParamName());

TEST(Drivers, TheFakeOneHoldsToItsCountOfAllocations) {
  fake::Config config;
  config.limits.maxMemoryAllocationCount = 2;
  fake::Driver driver(config);
  const VkMemoryAllocateInfo info{.allocationSize = 256};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  const auto allocate = [&] {
    FERRY_FAKE(driver, vkAllocateMemory)(driver.device(), &info, nullptr, &memory);
    return driver.take_violations();
  };
  EXPECT_THAT(allocate(), IsEmpty());
  EXPECT_THAT(allocate(), IsEmpty());
  EXPECT_THAT(allocate(), ElementsAre(HasSubstr("maxMemoryAllocationCount")));
  FERRY_FAKE(driver, vkFreeMemory)(driver.device(), memory, nullptr);
  EXPECT_THAT(allocate(), IsEmpty());
}

}  // namespace
}  // namespace ferry::test::drivers_test
