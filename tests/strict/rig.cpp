#include "strict/rig.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace ferry {

std::ostream& operator<<(std::ostream& out, Route route) { return out << to_string(route); }
std::ostream& operator<<(std::ostream& out, ErrorCode code) { return out << to_string(code); }

}  // namespace ferry

namespace ferry::test {

void expect_error(const Error* error, ErrorCode code, const std::vector<std::string>& words) {
  ASSERT_NE(error, nullptr) << "expected " << code;
  EXPECT_EQ(error->code, code) << error->message;
  for (const std::string& word : words) {
    EXPECT_NE(error->message.find(word), std::string::npos) << word << " in: " << error->message;
  }
}

vk::DeviceInfo device_info(const fake::Driver& driver) {
  return {driver.instance(), driver.physical_device(), driver.device(),
          driver.get_instance_proc_addr(), vk::Features::of(driver.config().features)};
}

vk::Options pages_of(std::uint32_t bytes) {
  return {.memory = {.first_page_bytes = bytes, .largest_page_bytes = bytes}};
}

void draw_objects(vk::Recorder& pass, const Pipeline& pipeline, const Ids& ids) {
  pipeline.use(pass);
  pass.batch([&](vk::Batch& batch) {
    for (const std::uint32_t id : ids) batch.draw(triangle, Object{id});
  });
}

Rig::Rig(fake::Config config, const vk::Options& options)
    : driver(std::move(config)), context_(must(vk::Context::adopt(device_info(driver), options))) {}

Rig::~Rig() {
  wait_idle();
  context_.reset();
  for (const std::string& violation : driver.take_violations()) ADD_FAILURE() << violation;
  for (const std::string& leak : driver.leaks()) ADD_FAILURE() << "leaked " << leak;
}

Pipeline Rig::pipeline(const vk::Program& program) {
  fake::PipelineInfo info{program.layout()};
  for (const Stage stage : {Stage::vertex, Stage::fragment}) {
    if (!program.spirv(stage).empty()) info.stages.push_back(program.spirv(stage));
  }
  return {program, driver.create_pipeline(info)};
}

Pipeline Rig::program(const Shaders& shaders, const std::vector<BlockDeclaration>& blocks,
                      DrawnBy drawn_by) {
  const auto stages = compile_stages(shaders);
  return pipeline(must(context().program(drawn_by, {stages.begin(), stages.end()}, blocks)));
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
  for (const vk::Program& made : must(context().family(code, blocks))) {
    pipelines.push_back(pipeline(made));
  }
  return pipelines;
}

Pipeline Rig::object_program(Route route, std::uint32_t size) {
  return program({{uniform_block("object", object_slot, size)}},
                 {per_draw<Object>("object", route)});
}

vk::Texture Rig::texture() { return {driver.create_image_view(), driver.create_sampler()}; }

vk::Frame Rig::begin_frame(FrameNumber in_flight) {
  finish_up_to(number_ - in_flight);
  return context().begin_frame(++number_, finished_);
}

Outcome Rig::submit(vk::Recorder& pass, VkCommandBuffer commands) {
  auto result = pass.finish();
  const std::lock_guard lock(mutex_);
  pending_.emplace(number_, commands);
  return {driver.submit(commands), std::move(result)};
}

Outcome Rig::record(const vk::Frame& frame, const Body& body) {
  VkCommandBuffer commands = driver.begin();
  vk::Recorder pass = frame.record(commands);
  body(pass);
  return submit(pass, commands);
}

Outcome Rig::frame(const Body& body, FrameNumber in_flight) {
  Outcome outcome = record(begin_frame(in_flight), body);
  must(outcome.result);
  return outcome;
}

Outcome Rig::object_frame(const Pipeline& pipeline, const Ids& ids, FrameNumber in_flight) {
  Outcome outcome =
      frame([&](vk::Recorder& pass) { draw_objects(pass, pipeline, ids); }, in_flight);
  EXPECT_EQ(ids_in(outcome, "object"), ids) << "in frame " << number_;
  return outcome;
}

void Rig::wait_idle() { finish_up_to(number_); }

void Rig::finish_up_to(FrameNumber last) {
  finished_ = std::max(finished_, last);
  while (!pending_.empty() && pending_.begin()->first <= finished_) {
    driver.retire(pending_.extract(pending_.begin()).mapped());
  }
}

}  // namespace ferry::test
