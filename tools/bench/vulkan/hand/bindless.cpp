// Shared materials in as few draws as the scene allows: arrays of objects and of their materials'
// indices, a table of materials, and an array of all textures.
#include <numeric>

#include "bench/vulkan/hand/merged.hpp"
#include "bench/vulkan/hand/rows.hpp"

namespace ferry::tool::bench::hand {
namespace {

class Bindless final : public Row {
 public:
  Work record(Frame frame) override {
    const std::size_t slot = frame.slot();
    const std::uint64_t bytes = writer_.write(frame, objects_.mapped(slot), sizeof(Object));
    std::memcpy(material_of_.mapped(slot) + frame.first * sizeof(std::uint32_t),
                frame.material_of.data(), frame.material_of.size_bytes());
    const std::array sets{draw_sets_[slot], table_set_};
    pipeline_.vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.bind(frame), 1, 2,
                           sets.data(), 0, nullptr);
    const Work drawn =
        switches_ ? draws_.record_switching(frame, pipeline_) : draws_.record(frame, pipeline_.vk);
    return {drawn.draw_calls, drawn.bytes_written + bytes + frame.material_of.size_bytes()};
  }

  Bindless(const Rig& rig, const Writer& writer)
      : writer_(writer),
        switches_(rig.workload().switches()),
        objects_(rig.device(), size_of_objects(rig), usage, gpu::Memory::mapped_device),
        material_of_(rig.device(), size_of_objects(rig, sizeof(std::uint32_t)), usage,
                     gpu::Memory::mapped_device),
        table_(gpu::Buffer::upload(rig.device(), rig.workload().library.table(), usage)),
        draw_layout_(make_set_layout(
            rig.device().handle(),
            {{0, array, 1, readers(rig)}, {1, array, 1, VK_SHADER_STAGE_VERTEX_BIT}})),
        table_layout_(
            make_set_layout(rig.device().handle(),
                            {{0, array, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
                             {1, texture, rig.workload().textures, VK_SHADER_STAGE_FRAGMENT_BIT}})),
        pipeline_(rig, Path::bindless, draw_layout_.get(), table_layout_.get()),
        draws_(rig, gpu::Memory::mapped_device) {
    write_sets(rig);
  }

  [[nodiscard]] Place place() const override { return place_of({&table_, 1}); }

 private:
  static constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  static constexpr VkDescriptorType array = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  static constexpr VkDescriptorType texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

  void write_sets(const Rig& rig) {
    VkDevice device = rig.device().handle();
    pool_ = make_pool(device, frames_in_flight + 1,
                      {{array, 2 * frames_in_flight + 1}, {texture, rig.workload().textures}});
    draw_sets_ = allocate_sets(device, pool_.get(), draw_layout_.get(), frames_in_flight);
    for (std::size_t slot = 0; slot < frames_in_flight; ++slot) {
      VkDescriptorSet set = draw_sets_[slot];
      describe_buffer(rig, set, 0, array, {objects_.handle(slot), 0, VK_WHOLE_SIZE});
      describe_buffer(rig, set, 1, array, {material_of_.handle(slot), 0, VK_WHOLE_SIZE});
    }
    table_set_ = allocate_sets(device, pool_.get(), table_layout_.get(), 1).front();
    describe_buffer(rig, table_set_, 0, array, {table_.handle(), 0, VK_WHOLE_SIZE});
    std::vector<std::uint32_t> all(rig.workload().textures);
    std::iota(all.begin(), all.end(), 0U);
    describe_textures(rig, table_set_, 1, all);
  }

  Writer writer_;
  bool switches_;
  Buffers objects_;
  Buffers material_of_;
  gpu::Buffer table_;
  gpu::Owned<VkDescriptorSetLayout> draw_layout_;
  gpu::Owned<VkDescriptorSetLayout> table_layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> draw_sets_;
  VkDescriptorSet table_set_ = VK_NULL_HANDLE;
  Pipeline pipeline_;
  MergedDraws draws_;
};

}  // namespace

std::unique_ptr<Row> make_bindless(const Rig& rig, const Writer& writer) {
  return std::make_unique<Bindless>(rig, writer);
}

}  // namespace ferry::tool::bench::hand
