// Objects that last in a storage array, to which a frame sends only what changed.
#include "bench/vulkan/hand/merged.hpp"
#include "bench/vulkan/hand/rows.hpp"

namespace ferry::tool::bench::hand {
namespace {

/// A mapped array for each frame slot, which must catch up with the other's changes too.
class MappedChanges final : public BufferRow {
 public:
  Work record(Frame frame) override {
    static_assert(frames_in_flight == 2);
    std::byte* array = objects_.mapped(frame.slot());
    scatter_into(array, missed_, missed_values_);
    scatter_into(array, frame.changed, frame.changes);
    const std::uint64_t bytes = (missed_.size() + frame.changed.size()) * sizeof(Object);
    missed_.assign(frame.changed.begin(), frame.changed.end());
    missed_values_.assign(frame.changes.begin(), frame.changes.end());

    pipeline_.vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.bind(frame), 1, 1,
                           sets_.of(frame.slot()), 0, nullptr);
    return {draws_.record(frame, pipeline_.vk).draw_calls, bytes};
  }

  explicit MappedChanges(const Rig& rig)
      : BufferRow(rig, copied, gpu::Memory::mapped_device,
                  {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                   .range = size_of_objects(rig),
                   .stride = sizeof(Object)}),
        draws_(rig, gpu::Memory::mapped_device) {
    for (std::size_t slot = 0; slot < frames_in_flight; ++slot) {
      std::memcpy(objects_.mapped(slot), rig.workload().at_rest.data(), size_of_objects(rig));
    }
  }

 private:
  static void scatter_into(std::byte* array, std::span<const std::uint32_t> indices,
                           std::span<const Object> values) {
    for (std::size_t change = 0; change < indices.size(); ++change) {
      std::memcpy(array + indices[change] * sizeof(Object), &values[change], sizeof(Object));
    }
  }

  MergedDraws draws_;
  std::vector<std::uint32_t> missed_;
  std::vector<Object> missed_values_;
};

/// One array in the GPU's memory, and a copy command with a region for each change.
class StagedChanges final : public Row {
 public:
  void prepare(const Frame& frame) override {
    std::memcpy(staging_.mapped(frame.slot()), frame.changes.data(), frame.changes.size_bytes());
    const auto count = static_cast<std::uint32_t>(frame.changed.size());
    for (std::size_t change = 0; change < count; ++change) {
      regions_[change] = {change * sizeof(Object), frame.changed[change] * sizeof(Object),
                          sizeof(Object)};
    }
    // The render pass's own dependencies order this with the draws before and after.
    vkCmdCopyBuffer(frame.cmd, staging_.handle(frame.slot()), objects_.handle(), count,
                    regions_.data());
  }

  Work record(Frame frame) override {
    pipeline_.vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.bind(frame), 1, 1,
                           &set_, 0, nullptr);
    return {draws_.record(frame, pipeline_.vk).draw_calls, frame.changes.size_bytes()};
  }

  explicit StagedChanges(const Rig& rig)
      : regions_(changes_per_frame(rig.workload().count())),
        staging_(rig.device(), regions_.size() * sizeof(Object), VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                 gpu::Memory::host),
        objects_(gpu::Buffer::upload(rig.device(), std::as_bytes(std::span(rig.workload().at_rest)),
                                     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)),
        layout_(make_set_layout(rig.device().handle(), {{0, type, 1, readers(rig)}})),
        pool_(make_pool(rig.device().handle(), 1, {{type, 1}})),
        set_(allocate_sets(rig.device().handle(), pool_.get(), layout_.get(), 1).front()),
        pipeline_(rig, Path::storage, layout_.get()),
        draws_(rig, gpu::Memory::mapped_device) {
    describe_buffer(rig, set_, 0, type, {objects_.handle(), 0, VK_WHOLE_SIZE});
  }

  [[nodiscard]] Place place() const override { return place_of({&objects_, 1}); }

 private:
  static constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

  std::vector<VkBufferCopy> regions_;
  Buffers staging_;
  gpu::Buffer objects_;
  gpu::Owned<VkDescriptorSetLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_;
  Pipeline pipeline_;
  MergedDraws draws_;
};

}  // namespace

std::unique_ptr<Row> make_mapped_changes(const Rig& rig) {
  return std::make_unique<MappedChanges>(rig);
}

std::unique_ptr<Row> make_staged_changes(const Rig& rig) {
  return std::make_unique<StagedChanges>(rig);
}

}  // namespace ferry::tool::bench::hand
