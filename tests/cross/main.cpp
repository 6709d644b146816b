// Reaches most of the library from one entry point, so that a missing symbol fails the link.
// It has no device to adopt, and prints the error that says so.
#include <ferry/ferry.hpp>

#include <cstdio>

namespace {

struct Object {
  std::array<float, 4> tint;
};
FERRY_FIELDS(Object, tint);

ferry::Result<ferry::RecordCounts> draw(const ferry::vk::DeviceInfo& device) {
  const auto context = ferry::vk::Context::adopt(device);
  if (!context) return context.error();
  const auto program =
      context->program(ferry::DrawnBy::ferry, {}, {ferry::per_draw<Object>("object")});
  if (!program) return program.error();
  auto pass = context->begin_frame(0, -1).record(VK_NULL_HANDLE);
  pass.use(*program, VK_NULL_HANDLE);
  pass.batch([](auto& batch) { batch.draw(ferry::Mesh::vertices(3), Object{}); });
  return pass.finish();
}

}  // namespace

int main() {
  const auto drawn = draw({});
  if (drawn) return 1;
  std::puts(drawn.error().message.c_str());
}
