// The floor under every row that puts the objects in a buffer.
#include "bench/vulkan/hand/rows.hpp"
#include "bench/vulkan/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

class Copy final : public Row {
 public:
  Work record(Frame frame) override {
    return {.bytes_written = writer_.write(frame, objects_.mapped(frame.slot()), sizeof(Object))};
  }

  Copy(const Rig& rig, const Writer& writer)
      : writer_(writer),
        objects_(rig.device(), size_of_objects(rig), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                 gpu::Memory::mapped_device) {}

  [[nodiscard]] Place place() const override { return objects_.place(); }
  [[nodiscard]] bool draws() const override { return false; }

 private:
  Writer writer_;
  Buffers objects_;
};

}  // namespace

std::unique_ptr<Row> make_copy(const Rig& rig, const Writer& writer) {
  return std::make_unique<Copy>(rig, writer);
}

}  // namespace ferry::tool::bench::hand
