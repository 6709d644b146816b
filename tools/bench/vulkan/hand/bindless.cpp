// Shared materials in as few draws as the scene allows: arrays of objects and of their materials'
// indices, a table of materials, and an array of all textures.
#include <map>
#include <numeric>

#include "bench/vulkan/hand/merged.hpp"
#include "bench/vulkan/hand/rows.hpp"

namespace ferry::tool::bench::hand {
namespace {

/// With Path::linked, an instance has this in place of its material's index.
struct Link {
  std::uint32_t object;
  std::uint32_t material;
};

class BindlessRow : public Row {
 public:
  BindlessRow(const Rig& rig, const Writer& writer, Path path)
      : writer_(writer),
        objects_(rig.device(), size_of_objects(rig), usage, gpu::Memory::mapped_device),
        indices_(rig.device(),
                 size_of_objects(rig, path == Path::linked ? sizeof(Link) : sizeof(std::uint32_t)),
                 usage, gpu::Memory::mapped_device),
        table_(gpu::Buffer::upload(rig.device(), rig.workload().library.table(), usage)),
        draw_layout_(make_set_layout(
            rig.device().handle(),
            {{0, array, 1, readers(rig)}, {1, array, 1, VK_SHADER_STAGE_VERTEX_BIT}})),
        table_layout_(
            make_set_layout(rig.device().handle(),
                            {{0, array, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
                             {1, texture, rig.workload().textures, VK_SHADER_STAGE_FRAGMENT_BIT}})),
        pipeline_(rig, path, draw_layout_.get(), table_layout_.get()),
        draws_(rig, gpu::Memory::mapped_device) {
    write_sets(rig);
  }

  [[nodiscard]] Place place() const final { return place_of({&table_, 1}); }

 protected:
  /// Writes the objects, and the material's index or the link of each. Returns how many bytes.
  template <class Index>
  [[nodiscard]] std::uint64_t write(const Frame& frame, std::span<const Index> indices) const {
    const std::uint64_t bytes = writer_.write(frame, objects_.mapped(frame.slot()), sizeof(Object));
    const std::size_t offset = frame.first * sizeof(Index);
    std::byte* const to = indices_.mapped(frame.slot()) + offset;
    const std::span all = std::as_bytes(indices);
    const std::size_t streams = writer_.streams && offset % 16 == 0 ? all.size() / 16 * 16 : 0;
    if (streams != 0) stream_bytes(to, all.first(streams));
    std::memcpy(to + streams, all.data() + streams, all.size() - streams);
    return bytes + indices.size_bytes();
  }

  void bind(const Frame& frame) const {
    const std::array sets{draw_sets_[frame.slot()], table_set_};
    pipeline_.vk.bind_sets(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.bind(frame), 1, 2,
                           sets.data(), 0, nullptr);
  }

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
      describe_buffer(rig, set, 1, array, {indices_.handle(slot), 0, VK_WHOLE_SIZE});
    }
    table_set_ = allocate_sets(device, pool_.get(), table_layout_.get(), 1).front();
    describe_buffer(rig, table_set_, 0, array, {table_.handle(), 0, VK_WHOLE_SIZE});
    std::vector<std::uint32_t> all(rig.workload().textures);
    std::iota(all.begin(), all.end(), 0U);
    describe_textures(rig, table_set_, 1, all);
  }

  Writer writer_;
  Buffers objects_;
  Buffers indices_;
  gpu::Buffer table_;
  gpu::Owned<VkDescriptorSetLayout> draw_layout_;
  gpu::Owned<VkDescriptorSetLayout> table_layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> draw_sets_;
  VkDescriptorSet table_set_ = VK_NULL_HANDLE;
  Pipeline pipeline_;
  MergedDraws draws_;
};

class Bindless final : public BindlessRow {
 public:
  Work record(Frame frame) override {
    const std::uint64_t bytes = write(frame, frame.material_of);
    bind(frame);
    const Work drawn =
        switches_ ? draws_.record_switching(frame, pipeline_) : draws_.record(frame, pipeline_.vk);
    return {drawn.draw_calls, drawn.bytes_written + bytes};
  }

  Bindless(const Rig& rig, const Writer& writer)
      : BindlessRow(rig, writer, Path::bindless), switches_(rig.workload().switches()) {}

 private:
  bool switches_;
};

/// The first pass writes the objects and the indirect commands, which all passes draw.
class BindlessPasses final : public BindlessRow {
 public:
  Work record(Frame frame) override {
    const std::uint64_t bytes = frame.pass == 0 ? write_all(frame) : 0;
    bind(frame);
    return {draws_.draw(frame, pipeline_.vk, 0, command_bytes_), bytes};
  }

  BindlessPasses(const Rig& rig, const Writer& writer) : BindlessRow(rig, writer, Path::bindless) {}

 private:
  std::uint64_t write_all(const Frame& frame) {
    command_bytes_ = draws_.write(frame);
    return command_bytes_ + write(frame, frame.material_of);
  }

  std::uint64_t command_bytes_ = 0;
};

/// The states that a workload's objects can have, numbered in the order of pipeline and then mesh.
/// It holds only what a game knows once its assets are loaded.
struct States {
  explicit States(const Workload& workload) {
    if (!workload.mesh_per_material) {
      for (std::uint32_t pipeline = 0; pipeline < workload.pipelines; ++pipeline) {
        for (std::uint32_t mesh = 0; mesh < workload.meshes.size(); ++mesh)
          all.push_back({pipeline, mesh});
      }
      return;
    }
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> users;
    for (std::uint32_t index = 0; index < workload.count(); ++index) {
      users[{workload.pipeline_of[index], workload.mesh_of[index]}].push_back(
          workload.material_of[index]);
    }
    of_material.resize(workload.library.size());
    for (const auto& [state, materials] : users) {
      for (const std::uint32_t material : materials)
        of_material[material] = static_cast<std::uint32_t>(all.size());
      all.push_back({state.first, state.second});
    }
  }

  std::vector<DrawState> all;
  /// Empty unless a material decides the mesh too, which leaves far fewer states to count.
  std::vector<std::uint32_t> of_material;
};

/// The objects stay in their order, and only their links are sorted. The first pass does that, and
/// any others draw its commands again.
class Grouped final : public BindlessRow {
 public:
  Grouped(const Rig& rig, const Writer& writer)
      : BindlessRow(rig, writer, Path::linked),
        states_(rig.workload()),
        links_(rig.workload().count()) {}

  Work record(Frame frame) override {
    bind(frame);
    if (frame.pass != 0) return {draws_.draw(frame, pipeline_.vk, 0, command_bytes_)};
    const std::span links = std::span(links_).subspan(frame.first, frame.count());
    const Grouping groups = sort(frame, links.data());
    const std::uint64_t bytes = write<Link>(frame, links);
    const Work drawn = draws_.record_groups(frame, pipeline_, groups, states_.all);
    if (frame.depth_only()) command_bytes_ = drawn.bytes_written;
    return {drawn.draw_calls, drawn.bytes_written + bytes};
  }

 private:
  /// Each share has a Grouping of its own, since threads sort at the same time.
  [[nodiscard]] Grouping sort(const Frame& frame, Link* links) const {
    Grouping groups(states_.all.size());
    const std::uint32_t* const material_of = frame.material_of.data();
    const std::uint32_t* const mesh_of = frame.mesh_of.data();
    const auto sort_by = [&](auto key_of) {
      groups.sort(frame.count(), key_of,
                  [=, first = frame.first](std::uint32_t place, std::uint32_t index) {
                    links[place] = {first + index, material_of[index]};
                  });
    };
    const auto meshes = static_cast<std::uint32_t>(frame.meshes.size());
    if (!states_.of_material.empty()) {
      sort_by([=, state_of = states_.of_material.data()](std::uint32_t index) {
        return state_of[material_of[index]];
      });
    } else if (states_.all.size() == meshes) {
      sort_by([=](std::uint32_t index) { return mesh_of[index]; });
    } else {
      sort_by([=, pipeline_of = frame.pipeline_of.data()](std::uint32_t index) {
        return pipeline_of[index] * meshes + mesh_of[index];
      });
    }
    return groups;
  }

  States states_;
  /// They are sorted here, since scattered stores to mapped memory are slow.
  std::vector<Link> links_;
  std::uint64_t command_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Row> make_bindless(const Rig& rig, const Writer& writer) {
  if (rig.workload().shadow_passes != 0) return std::make_unique<BindlessPasses>(rig, writer);
  return std::make_unique<Bindless>(rig, writer);
}

std::unique_ptr<Row> make_grouped(const Rig& rig, const Writer& writer) {
  return std::make_unique<Grouped>(rig, writer);
}

}  // namespace ferry::tool::bench::hand
