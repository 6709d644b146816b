// All kinds of lasting data at once: on failing drivers, on several queues and on several threads.
#include <gmock/gmock.h>

#include <future>
#include <set>
#include <thread>

#include "strict/host_pipeline.hpp"

namespace ferry::test::editor_test {
namespace {

using testing::ElementsAre;

/// Makes whatever it still lacks in each frame, edits it, and draws it.
class Editor {
 public:
  /// "material" takes `route`.
  Editor(Rig& rig, vk::Context context, Route route)
      : rig_(rig), context_(std::move(context)), route_(route) {}

  /// A failure leaves the command buffer not to be submitted.
  Result<void> record(const vk::Frame& frame, VkCommandBuffer commands, std::uint32_t id) {
    if (auto made = create(); !made) return made;
    if (auto done = material_.set(Surface{id}); !done) return done;
    for (int i = 0; i < 30; ++i) rows_.push_back(value_of(table_->insert(Object{id})));
    value_of(array_->update(0, Camera{id}));
    if (auto done = array_->publish(frame); !done) return done;

    vk::Recorder pass = frame.record(commands);
    pass.upload(*table_);
    draw(pass, id);
    const auto finished = pass.finish();
    return finished ? Result<void>() : finished.error();
  }

  /// Checks the draws of record().
  void check(const fake::Execution& seen, std::uint32_t id) const {
    EXPECT_THAT(ids_in(seen, "object"),
                ElementsAre(value_of(table_->get(rows_[0])).id, id, id + 1));
    EXPECT_THAT(ids_in(seen, "material"), ElementsAre(id, id, id + 2));
    EXPECT_THAT(ids_in(seen, "camera"), ElementsAre(id, id, id));
  }

  /// Records and checks a frame that must succeed.
  void frame(std::uint32_t id, std::uint32_t queue_family = 0) {
    VkCommandBuffer commands = rig_.driver.begin();
    value_of(record(rig_.begin_frame(1), commands, id));
    check(rig_.submit(commands, queue_family), id);
  }

  void drop_context() { context_.reset(); }

 private:
  template <class T, class Place>
  static Result<void> keep(Result<T> made, Place& place) {
    if (!made) return made.error();
    place = *std::move(made);
    return {};
  }

  Result<void> create() {
    if (!pipeline_) {
      const auto program =
          context_->program(DrawnBy::ferry, {spirv_[0], spirv_[1]},
                            {per_material<Surface>("material", route_), per_draw<Object>("object")},
                            {.name = "editor"});
      if (!program) return program.error();
      pipeline_ = rig_.pipeline(*program);
    }
    const vk::Program& program = pipeline_->program;
    Result<void> made;
    if (!material_)
      made = keep(context_->material(program, {{"albedo", albedo_}}, Surface{0}), material_);
    if (made && !table_) made = keep(context_->table<Object>(program, "object"), table_);
    if (made && !array_)
      made = keep(context_->block_array<Camera>({.count = 1, .copies = 3}), array_);
    return made;
  }

  void draw(vk::Recorder& pass, std::uint32_t id) const {
    const VkDescriptorBufferInfo camera = array_->descriptor();
    pipeline_->use(pass);
    pass.bind("camera",
              vk::Buffer{camera.buffer, camera.offset + value_of(array_->offset(0)), camera.range});
    pass.batch([&](vk::Batch& batch) {
      batch.draw(triangle, material_, (*table_)[rows_.front()]);
      batch.draw(triangle, material_, (*table_)[rows_.back()]);
      batch.draw(triangle, material_, Object{id + 1}, Surface{id + 2});
    });
  }

  Rig& rig_;
  std::optional<vk::Context> context_;
  Route route_;
  std::vector<std::vector<std::uint32_t>> spirv_ = compile_stages(
      {{uniform_block("camera", {0, 0}, 8), uniform_block("object", object_slot)},
       {uniform_block("material", material_slot), sampled_texture("albedo", albedo_slot)}});
  vk::Texture albedo_ = rig_.texture();
  std::optional<Pipeline> pipeline_;
  vk::Material material_;
  std::optional<vk::Table<Object>> table_;
  std::vector<RowHandle> rows_;
  std::optional<vk::BlockArray<Camera>> array_;
};

using Editing = testing::TestWithParam<Route>;
INSTANTIATE_TEST_SUITE_P(Each, Editing, testing::ValuesIn(every_route), route_name);

/// Abandons each frame that fails. Returns the calls that did.
std::vector<std::string> edit_with(const fake::Failure& failure, fake::Config config, Route route) {
  config.features = indirect_features;
  config.debug_utils = true;
  Rig rig(config, pages_of(512));
  const vk::SetLayout layout = rig.host_layout({{0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, vertex_stage}});
  Editor editor(rig, rig.context(), route);
  const auto failed = [](const auto& result) {
    if (!result) expect_error(result, ErrorCode::driver_failure, {"VK_ERROR_OUT_OF_DEVICE_MEMORY"});
    return !result;
  };
  rig.driver.fail(failure);
  for (const std::uint32_t id : {10U, 20U, 30U}) {
    const vk::Frame frame = rig.begin_frame(1);
    VkCommandBuffer commands = rig.driver.begin();
    if (failed(layout.allocate()) || failed(frame.stream().allocate_set(layout)) ||
        failed(editor.record(frame, commands, id))) {
      rig.driver.retire(commands);
      value_of(frame.abandon());
    } else {
      editor.check(rig.submit(commands), id);
    }
  }
  rig.driver.fail({.times = 0});
  editor.frame(40);
  return rig.driver.failed_calls();
}

TEST_P(Editing, SurvivesTheFailureOfEachDriverCall) {
  std::set<std::string> functions;
  for (const auto& [config, times] :
       {std::pair(fake::Config{}, std::uint64_t{1}), {unmappable_device(), 3}}) {
    for (std::uint64_t after = 0; !HasFailure(); ++after) {
      SCOPED_TRACE(testing::Message() << times << " failures after " << after << " calls");
      const auto failed = edit_with({.after = after, .times = times}, config, GetParam());
      if (failed.empty()) break;
      functions.insert(failed.front());
    }
  }
  EXPECT_THAT(
      functions,
      ElementsAre("vkAllocateDescriptorSets", "vkAllocateMemory", "vkBindBufferMemory",
                  "vkCreateBuffer", "vkCreateDescriptorPool", "vkCreateDescriptorSetLayout",
                  "vkCreateDescriptorUpdateTemplate", "vkCreatePipelineLayout",
                  "vkFlushMappedMemoryRanges", "vkMapMemory", "vkSetDebugUtilsObjectNameEXT"));
}

TEST_P(Editing, NamesEveryObject) {
  Rig rig({.debug_utils = true});
  Editor editor(rig, rig.context(), GetParam());
  for (const std::uint32_t id : {1U, 2U, 3U}) editor.frame(id);
  std::set<VkObjectType> types;
  for (const fake::ObjectInfo& object : rig.driver.objects()) {
    types.insert(object.type);
    EXPECT_THAT(object.name, testing::HasSubstr("ferry")) << "of type " << object.type;
  }
  EXPECT_EQ(types.size(), 7U);
}

TEST_P(Editing, KeepsStatisticsThatAgreeWithTheDriver) {
  Rig rig(unmappable_device(), {.memory = {.first_page_bytes = 1024, .idle_frames = 2}});
  const fake::Driver& driver = rig.driver;
  const auto expect_holdings = [&] {
    const vk::Statistics held = rig.context().statistics();
    EXPECT_EQ(held.pages, driver.count(VK_OBJECT_TYPE_DEVICE_MEMORY));
    EXPECT_THAT(driver.memory_in_use(),
                ElementsAre(held.device_local_bytes, held.page_bytes - held.device_local_bytes));
    EXPECT_EQ(held.descriptor_pools, driver.count(VK_OBJECT_TYPE_DESCRIPTOR_POOL));
    EXPECT_EQ(held.descriptor_sets, driver.count(VK_OBJECT_TYPE_DESCRIPTOR_SET));
    return held;
  };
  std::optional<Editor> editor(std::in_place, rig, rig.context(), GetParam());
  for (std::uint32_t id = 0; id < 8; ++id) editor->frame(id);
  const vk::Statistics busy = expect_holdings();
  EXPECT_EQ(busy.recorded.draws, 8 * 3U);
  EXPECT_EQ(busy.recorded.draw_calls, driver.calls("vkCmdDraw"));
  EXPECT_EQ(busy.recorded.set_binds,
            driver.calls("vkCmdBindDescriptorSets") + driver.calls("vkCmdPushDescriptorSetKHR"));
  EXPECT_EQ(busy.recorded.set_writes + busy.material_set_writes, rig.set_writes());

  editor.reset();
  for (int i = 0; i < 12; ++i) rig.begin_frame();
  const vk::Statistics idle = expect_holdings();
  EXPECT_THAT(driver.leaks(), testing::IsEmpty());
  EXPECT_GE(idle.peak.page_bytes, busy.page_bytes);
  EXPECT_GE(idle.peak.descriptor_sets, busy.descriptor_sets);
}

TEST_P(Editing, SharesItsBuffersWithTheQueueFamiliesNamed) {
  Rig rig(unmappable_device(), {.queue_families = {2, 0, 2}});
  Editor editor(rig, rig.context(), GetParam());
  for (std::uint32_t id = 0; id < 6; ++id) editor.frame(id, id % 2 == 0 ? 0 : 2);

  Rig single({}, {.queue_families = {1, 1}});
  Editor alone(single, single.context(), GetParam());
  alone.frame(1, 1);
}

TEST_P(Editing, GoesOnAfterTheLastContextHandleIsGone) {
  Rig rig;
  std::optional context = value_of(vk::Context::adopt(device_info(rig.driver)));
  Editor editor(rig, *context, GetParam());
  const std::array frames{context->begin_frame(0, -1), context->begin_frame(1, -1)};
  context.reset();
  for (const std::uint32_t id : {0U, 1U}) {
    VkCommandBuffer commands = rig.driver.begin();
    value_of(editor.record(frames[id], commands, id));
    editor.drop_context();
    editor.check(rig.submit(commands), id);
  }
  rig.begin_frame();
  rig.wait_idle();
}

/// Creates, edits and drops materials and lasting sets of its own.
void churn(const Rig& rig, const Pipeline& pipeline, const vk::Material& shared,
           const vk::SetLayout& layout, const vk::Texture& albedo) {
  for (std::uint32_t id = 0; id < 200; ++id) {
    vk::Material own =
        id % 2 == 0 ? shared : value_of(rig.context().material(pipeline.program, {}));
    value_of(own.set(Surface{id}));
    value_of(own.bind("albedo", albedo));
    const vk::LastingSet set = value_of(layout.allocate());
    const VkDescriptorImageInfo sampler{albedo.sampler};
    write_set(rig, {.dstSet = set.handle(),
                    .descriptorCount = 1,
                    .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLER,
                    .pImageInfo = &sampler});
    EXPECT_EQ(value_of(own.get<Surface>()).id, id);
    EXPECT_GT(rig.context().statistics().descriptor_sets, 0U);
    std::this_thread::yield();
  }
}

// Only the main thread submits, so that nothing but ferry orders the others.
TEST_P(Editing, GoesOnWhileOtherThreadsDraw) {
  Rig rig({.features = indirect_features},
          {.memory = {.first_page_bytes = 1024, .idle_frames = 1}});
  const Pipeline pipeline = rig.material_program(GetParam());
  const vk::SetLayout layout = rig.host_layout({{0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, vertex_stage}});
  const vk::Texture albedo = rig.texture();
  auto table = value_of(rig.context().table<Object>(pipeline.program, "object"));
  std::vector<std::pair<vk::Material, RowHandle>> things;
  for (std::uint32_t id = 0; id < 20; ++id) {
    things.emplace_back(
        value_of(rig.context().material(pipeline.program, {{"albedo", albedo}}, Surface{id})),
        value_of(table.insert(Object{id})));
  }
  const auto edit = [&] { churn(rig, pipeline, things[0].first, layout, albedo); };
  const auto record = [&](const vk::Frame& frame) {
    VkCommandBuffer commands = rig.driver.begin();
    vk::Recorder pass = frame.record(commands);
    pipeline.use(pass);
    pass.batch([&](vk::Batch& batch) {
      for (const auto& [material, row] : things) {
        batch.draw(triangle, material, table[row]);
        std::this_thread::yield();  // so that threads overlap even on one core
      }
    });
    value_of(pass.finish());
    return commands;
  };

  std::array editors{std::async(std::launch::async, edit), std::async(std::launch::async, edit)};
  for (std::uint32_t round = 0; round < 12; ++round) {
    const vk::Frame frame = rig.begin_frame();
    for (std::uint32_t i = 0; i < 20; ++i) value_of(table.set(things[i].second, Object{round + i}));
    value_of(rig.record(frame, [&](vk::Recorder& pass) { pass.upload(table); }).result);
    const auto start = [&] { return std::async(std::launch::async, record, frame); };
    for (auto& thread : std::array{start(), start(), start()}) {
      const fake::Execution seen = rig.submit(thread.get());
      EXPECT_EQ(ids_in(seen, "material"), sequence(0, 20));
      EXPECT_EQ(ids_in(seen, "object"), sequence(round, 20));
    }
  }
  for (std::future<void>& thread : editors) thread.get();
}

}  // namespace
}  // namespace ferry::test::editor_test
