// The floor under every row that puts the objects in a buffer.
#include "bench/hand/rows.hpp"
#include "bench/hand/setup.hpp"

namespace ferry::tool::bench::hand {
namespace {

class Copy final : public Row {
 public:
  std::uint64_t record(Frame frame) override {
    write_objects(frame, objects_.mapped(frame.slot()), sizeof(Object));
    return 0;
  }

  explicit Copy(const Rig& rig)
      : objects_(rig.device(), size_of_objects(rig), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                 gpu::Memory::mapped_device) {}

  [[nodiscard]] Place place() const override { return objects_.place(); }
  [[nodiscard]] bool draws() const override { return false; }

 private:
  Buffers objects_;
};

}  // namespace

std::unique_ptr<Row> make_copy(const Rig& rig) { return std::make_unique<Copy>(rig); }

}  // namespace ferry::tool::bench::hand
