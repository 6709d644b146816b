#include "strict/rig.hpp"

#include <algorithm>

#include "fake/lock.hpp"

namespace ferry {

std::ostream& operator<<(std::ostream& out, Route route) { return out << to_string(route); }
std::ostream& operator<<(std::ostream& out, ErrorCode code) { return out << to_string(code); }

}  // namespace ferry

namespace ferry::test {

fake::Config plain_device() { return {.inline_uniform_block = false, .extensions = {}}; }

fake::Config unmappable_device() {
  return {.heaps = {{}, {}},
          .memory_types = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                           {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, 1}}};
}

fake::Config bindless_device() { return {.features = indirect_features, .max_bindless = 500'000}; }

fake::Config vulkan_1_3_device() {
  return {.api_version = VK_API_VERSION_1_3,
          .instance_version = VK_API_VERSION_1_3,
          .extensions = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME}};
}

vk::DeviceInfo device_info(const fake::Driver& driver) {
  const fake::Config& config = driver.config();
  const vk::Features enabled{
      .multi_draw_indirect = config.features.multiDrawIndirect == VK_TRUE,
      .draw_indirect_first_instance = config.features.drawIndirectFirstInstance == VK_TRUE,
      .inline_uniform_block = config.inline_uniform_block,
      .push_descriptor = config.has_extension(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME),
      .descriptor_indexing = config.max_bindless != 0};
  return {driver.instance(), driver.physical_device(),
          driver.device(),   driver.get_instance_proc_addr(),
          enabled,           config.instance_version};
}

vk::Options pages_of(std::uint32_t bytes) {
  return {.memory = {.first_page_bytes = bytes, .largest_page_bytes = bytes}};
}

std::vector<Route> Pipeline::routes() const {
  std::vector<Route> routes;
  for (const BlockRoute& block : program.routes()) routes.push_back(block.route);
  return routes;
}

std::uint32_t Outcome::total(std::string_view command) const {
  std::uint32_t sum = 0;
  for (const fake::Command& each : commands) sum += each.name == command ? each.count : 0;
  return sum;
}

void draw_objects(vk::Recorder& pass, const Pipeline& pipeline, const Ids& ids) {
  pipeline.use(pass);
  pass.batch([&](vk::Batch& batch) {
    for (const std::uint32_t id : ids) batch.draw(triangle, Object{id});
  });
}

Rig::Rig(fake::Config config, const vk::Options& options)
    : driver(std::move(config)),
      context_(value_of(vk::Context::adopt(device_info(driver), options))) {}

Rig::~Rig() {
  wait_idle();
  context_.reset();
  for (VkDescriptorSetLayout layout : host_layouts_) {
    FERRY_FAKE(driver, vkDestroyDescriptorSetLayout)(driver.device(), layout, nullptr);
  }
  for (const std::string& violation : driver.take_violations()) ADD_FAILURE() << violation;
  for (const std::string& leak : driver.leaks()) ADD_FAILURE() << "leaked " << leak;
}

Pipeline Rig::pipeline(const vk::Program& program) {
  fake::PipelineInfo info{program.layout()};
  for (const Stage stage : {Stage::vertex, Stage::fragment, Stage::compute}) {
    if (!program.spirv(stage).empty()) info.stages.push_back(program.spirv(stage));
  }
  return {program, driver.create_pipeline(info)};
}

Result<vk::Program> Rig::try_program(const Shaders& shaders,
                                     const std::vector<BlockDeclaration>& blocks,
                                     const vk::FamilyOptions& options, DrawnBy drawn_by) const {
  const auto stages = compile_stages(shaders);
  return context().program(drawn_by, {stages.begin(), stages.end()}, blocks, options);
}

Pipeline Rig::program(const Shaders& shaders, const std::vector<BlockDeclaration>& blocks,
                      const vk::FamilyOptions& options, DrawnBy drawn_by) {
  return pipeline(value_of(try_program(shaders, blocks, options, drawn_by)));
}

std::vector<Pipeline> Rig::family(const std::vector<Shaders>& programs,
                                  const std::vector<BlockDeclaration>& blocks) {
  std::vector<std::vector<std::vector<std::uint32_t>>> spirv;
  std::vector<vk::ProgramCode> code;
  for (const Shaders& shaders : programs) {
    const auto& stages = spirv.emplace_back(compile_stages(shaders));
    code.push_back({DrawnBy::ferry, {stages.begin(), stages.end()}});
  }
  std::vector<Pipeline> pipelines;
  for (const vk::Program& made : value_of(context().family(code, blocks))) {
    pipelines.push_back(pipeline(made));
  }
  return pipelines;
}

Pipeline Rig::object_program(Route route, std::uint32_t size) {
  return program({{uniform_block("object", object_slot, size)}},
                 {per_draw<Object>("object", route)});
}

Pipeline Rig::material_program(Route route, std::uint32_t size) {
  return program(
      {{uniform_block("object", object_slot)},
       {uniform_block("material", material_slot, size), sampled_texture("albedo", albedo_slot)}},
      {per_material<Surface>("material", route), per_draw<Object>("object")});
}

vk::SetLayout Rig::host_layout(const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                               VkDescriptorSetLayoutCreateInfo info) {
  info.bindingCount = static_cast<std::uint32_t>(bindings.size());
  info.pBindings = bindings.data();
  VkDescriptorSetLayout& layout = host_layouts_.emplace_back();
  FERRY_FAKE(driver, vkCreateDescriptorSetLayout)(driver.device(), &info, nullptr, &layout);
  return value_of(context().adopt_layout(layout, info));
}

std::uint64_t Rig::set_writes() const {
  return driver.calls("vkUpdateDescriptorSets") + driver.calls("vkUpdateDescriptorSetWithTemplate");
}

vk::Texture Rig::texture() { return {driver.create_image_view(), driver.create_sampler()}; }

vk::Frame Rig::begin_frame(FrameNumber in_flight) {
  finish_up_to(number_ - in_flight);
  return context().begin_frame(++number_, finished_);
}

fake::Execution Rig::submit(VkCommandBuffer commands, std::uint32_t queue_family) {
  const fake::Lock lock(mutex_);
  pending_.emplace(number_, commands);
  return driver.submit(commands, queue_family);
}

Outcome Rig::submit(vk::Recorder& pass, VkCommandBuffer commands) {
  auto result = pass.finish();
  return {submit(commands), std::move(result)};
}

Outcome Rig::record(const vk::Frame& frame, const Body& body) {
  VkCommandBuffer commands = driver.begin();
  vk::Recorder pass = frame.record(commands);
  body(pass);
  return submit(pass, commands);
}

Outcome Rig::frame(const Body& body, FrameNumber in_flight) {
  Outcome outcome = record(begin_frame(in_flight), body);
  value_of(outcome.result);
  return outcome;
}

Outcome Rig::object_frame(const Pipeline& pipeline, const Ids& ids, FrameNumber in_flight) {
  Outcome outcome =
      frame([&](vk::Recorder& pass) { draw_objects(pass, pipeline, ids); }, in_flight);
  EXPECT_EQ(ids_in(outcome, "object"), ids) << "in frame " << number_;
  return outcome;
}

Result<RecordCounts> Rig::discard(const vk::Frame& frame, const Body& body) {
  VkCommandBuffer commands = driver.begin();
  vk::Recorder pass = frame.record(commands);
  body(pass);
  auto result = pass.finish();
  driver.retire(commands);
  return result;
}

void Rig::wait_idle() { finish_up_to(number_); }

void Rig::finish_up_to(FrameNumber last) {
  finished_ = std::max(finished_, last);
  while (!pending_.empty() && pending_.begin()->first <= finished_) {
    driver.retire(pending_.extract(pending_.begin()).mapped());
  }
}

}  // namespace ferry::test
