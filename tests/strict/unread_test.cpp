// An error that nobody read is reported once, and fails nothing later.
#include "strict/rig.hpp"
#include "support/unread_errors.hpp"

namespace ferry::test::unread_test {
namespace {

/// By whether the context has a log.
class UnreadErrors : public testing::TestWithParam<bool> {
 protected:
  void TearDown() override {
    rig.driver.retire(commands);
    reports.expect("", [&] { rig.object_frame(pipeline, {1, 2}); });
  }

  [[nodiscard]] vk::Recorder drawing() const {
    vk::Recorder pass = frame.record(commands);
    draw_objects(pass, pipeline, {1});
    return pass;
  }

  Reports reports{GetParam()};
  Rig rig{{}, {.log = reports.log()}};
  Pipeline pipeline = rig.object_program(Route::automatic);
  vk::Frame frame = rig.begin_frame();
  vk::Frame refused = rig.context().begin_frame(3, 3);
  VkCommandBuffer commands = rig.driver.begin();
};
INSTANTIATE_TEST_SUITE_P(HasLog, UnreadErrors, testing::Bool());

TEST_P(UnreadErrors, OfARecorder) {
  const auto broken = [&] {
    vk::Recorder pass = drawing();
    pass.set("nowhere", Object{1});
    pass.set("elsewhere", Object{1});
    return pass;
  };
  expect_reported_once(
      reports, "'nowhere'", [&] { return drawing(); }, broken);
}

TEST_P(UnreadErrors, OfARecorderThatCouldNotStart) {
  const auto good = [&] { return drawing(); };
  expect_reported_once(reports, "frame 3", good, [&] { return refused.record(commands); });
  expect_reported_once(reports, "null command", good, [&] { return frame.record(VK_NULL_HANDLE); });
}

TEST_P(UnreadErrors, OfARecorderThatIsReplacedInsideItsOwnBatch) {
  reports.expect("'nowhere'", [&] {
    vk::Recorder pass = drawing();
    pass.batch([&](vk::Batch& batch) {
      pass = frame.record(commands);
      batch.set("nowhere", Object{1});
    });
  });
  EXPECT_TRUE(frame.abandon()) << "no recorder is left open";
}

TEST_P(UnreadErrors, OfAStream) {
  const auto good = [&] { return frame.stream(); };
  expect_reported_once(reports, "frame 3", good, [&] { return refused.stream(); });
  reports.expect("", [&] { EXPECT_FALSE(refused.stream().allocate(4)); });
  reports.expect("", [&] { EXPECT_FALSE(frame.stream().allocate(SIZE_MAX)); });
  reports.expect("vkFlushMappedMemoryRanges", [&] {
    vk::Stream stream = frame.stream();
    value_of(stream.allocate(4));
    rig.driver.fail({.function = "vkFlushMappedMemoryRanges"});
  });
}

}  // namespace
}  // namespace ferry::test::unread_test
