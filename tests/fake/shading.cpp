#include "fake/shading.hpp"

#include <ferry/shader/record_layout.hpp>

#include <algorithm>
#include <cstring>
#include <map>

#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

// What ferry's rewriter adds. The instance selects a record, or a link to a record and a material.
constexpr std::string_view records_name = "ferry_records";
constexpr std::string_view links_name = "ferry_links";
constexpr std::string_view materials_name = "ferry_materials";
constexpr std::string_view textures_name = "ferry_textures";
// A row has the element of each texture that is read, under this name and its place in the row.
constexpr std::string_view element_prefix = "ferry_texture_";
// A record has these for a block's runtime array, before the block's name.
constexpr std::string_view first_prefix = "ferry_span_first_";
constexpr std::string_view length_prefix = "ferry_span_length_";
constexpr std::string_view first_instance_name = "ferry_first_instance";
// The one shader that is run: given both blocks, it picks every draw of a list.
constexpr std::string_view candidates_name = "candidates";
constexpr std::string_view picked_name = "picked";
// Each draw and dispatch overwrites a block whose type's name ends so, once it has read it.
constexpr std::string_view scratch_suffix = "_scratch";

const std::string& name_of(const std::vector<std::string>& names) {
  require(!names.empty(), "this driver needs every variable to have a name");
  return names.front();
}

void check_push_constants(const BoundState& bound, const Resource& resource) {
  require(bound.push_ranges == bound.pipeline->layout->push_ranges,
          "no push constants were given with the pipeline's ranges (08601)");
  const VkShaderStageFlags stages = stage_flags(resource.used_in);
  for (const ShaderMember& member : resource.block->members) {
    for (std::uint32_t byte = member.offset; byte < member.offset + member.type.size(); ++byte) {
      require((bound.push_stages[byte] & stages) == stages, "byte {} was never pushed", byte);
    }
  }
}

bool ends_in_runtime_array(const ShaderType& block) {
  const ShaderType& last = block.members.back().type;
  return last.kind == ShaderType::Kind::array && last.count == 0;
}

using Words = std::map<std::string, std::uint32_t, std::less<>>;

class Invocation {
 public:
  Invocation(CommandBuffer& commands, const BoundState& bound, Draw& draw)
      : commands_(commands), bound_(bound), draw_(draw), link_{draw.instance, 0} {
    const auto records =
        std::ranges::find(bound.pipeline->resources, records_name,
                          [](const Resource& each) { return name_of(each.names); });
    const bool has_records = records != bound.pipeline->resources.end();
    const bool is_flagged = has_records && draw.instance >= InstanceStart::flag;
    if (is_flagged) link_.record = (draw.instance - InstanceStart::flag) / InstanceStart::chunk;
    for (const Resource& resource : bound.pipeline->resources) {
      if (name_of(resource.names) != links_name) continue;
      const Bytes bytes =
          read_bytes("a link", resolve(resource, 0), link_.record * sizeof link_, sizeof link_);
      std::memcpy(&link_, bytes.data(), sizeof link_);
    }
    for (const Resource& resource : bound.pipeline->resources) {
      if (name_of(resource.names) == materials_name) read_elements(resource);
    }
    if (has_records) words_ = words_of(*records, link_.record);
    if (const auto first = words_.find(first_instance_name); first != words_.end()) {
      draw.instance = is_flagged ? first->second + draw.instance % InstanceStart::chunk : 0;
    } else {
      require(!is_flagged, "the shader can't take instance {} apart", draw.instance);
    }
  }

  void read(const Resource& resource) {
    if (resource.slot == push_slot) {
      const std::byte* bytes = bound_.push_bytes.data();
      draw_.blocks[name_of(resource.names)].assign(bytes, bytes + resource.block->size());
      return;
    }
    const std::string& name = name_of(resource.names);
    if (name == links_name || read_inline_block(resource)) return;
    if (name == textures_name) return read_textures(resource);
    for (std::uint32_t element = 0; element < resource.count; ++element) {
      const Descriptor descriptor = resolve(resource, element);
      note(resource.slot, element, descriptor);
      if (name == records_name || name == materials_name) {
        read_record(*resource.block, descriptor,
                    name == records_name ? link_.record : link_.material);
      } else if (words_.contains(std::string(first_prefix) + name)) {
        read_pooled(name, *resource.block, descriptor);
      } else if (resource.block) {
        const ShaderType& block = *resource.block;
        const VkDeviceSize tail = ends_in_runtime_array(block) ? descriptor.range : 0;
        const VkDeviceSize size = std::max<VkDeviceSize>(block.size(), tail);
        read_block(name, descriptor, 0, size);
        if (!resource.type_names.empty() && resource.type_names.front().ends_with(scratch_suffix))
          commands_.write(descriptor.buffer, descriptor.offset, Bytes(size, poison));
      }
    }
  }

  void pick_draws(const Resource& picked) {
    const auto candidates = draw_.blocks.find(candidates_name);
    require(candidates != draw_.blocks.end(), "there are no candidates to pick from");
    constexpr std::size_t draw_bytes = 24;
    const auto count = static_cast<std::uint32_t>(candidates->second.size() / draw_bytes);
    Bytes bytes(sizeof count);
    std::memcpy(bytes.data(), &count, sizeof count);
    bytes.insert(bytes.end(), candidates->second.begin(), candidates->second.end());
    const Descriptor target = resolve(picked, 0);
    require(bytes.size() <= target.range, "there is no room for {} draws", count);
    commands_.write(target.buffer, target.offset, bytes);
  }

 private:
  void note(Slot slot, std::uint32_t element, const Descriptor& descriptor) {
    const Object* object = descriptor.buffer ? descriptor.buffer.get() : descriptor.view.get();
    draw_.descriptors[{slot, element}] = {id_of(object), id_of(descriptor.sampler.get()),
                                          descriptor.layout, descriptor.offset, descriptor.range};
  }

  void read_elements(const Resource& rows) {
    for (const auto& [name, element] : words_of(rows, link_.material))
      elements_[static_cast<std::uint32_t>(std::stoul(name.substr(element_prefix.size())))] =
          element;
  }

  /// The numbers of ferry's own in one record or row.
  Words words_of(const Resource& records, std::uint32_t index) {
    const ShaderType& array = records.block->members.back().type;
    Words words;
    for (const ShaderMember& field : array.element().members) {
      if (field.type.kind != ShaderType::Kind::scalar) continue;
      const std::string& name = name_of(field.names);
      const Bytes bytes = read_bytes(name, resolve(records, 0),
                                     VkDeviceSize{index} * array.stride + field.offset, 4);
      std::memcpy(&words[name], bytes.data(), bytes.size());
    }
    return words;
  }

  /// Puts the draw's own elements after the block's other members, which read_record() finds.
  void read_pooled(const std::string& name, const ShaderType& block, const Descriptor& descriptor) {
    const ShaderMember& array = block.members.back();
    const VkDeviceSize stride = array.type.stride;
    const Bytes elements = read_bytes(
        name, descriptor, array.offset + words_.at(std::string(first_prefix) + name) * stride,
        words_.at(std::string(length_prefix) + name) * stride);
    Bytes& bytes = draw_.blocks[name];
    bytes.resize(array.offset);
    bytes.insert(bytes.end(), elements.begin(), elements.end());
  }

  /// The draw keeps each under its place among the material's.
  void read_textures(const Resource& array) {
    for (const auto& [place, element] : elements_) {
      note(array.slot, place, resolve(array, element));
      auto& reads =
          bound_.sets.at(array.slot.set).set->descriptors.at(array.slot.binding)[element].reads;
      if (!reads) reads = std::make_shared<Object>();
      commands_.use(reads);
    }
  }

  /// Returns false if it is not one.
  bool read_inline_block(const Resource& resource) {
    const auto& blocks = bound_.sets.at(resource.slot.set).set->inline_blocks;
    const auto found = blocks.find(resource.slot.binding);
    if (found == blocks.end()) return false;
    const std::byte* bytes = found->second.data();
    draw_.blocks[name_of(resource.names)].assign(bytes, bytes + resource.block->size());
    return true;
  }

  /// With its dynamic offset added.
  Descriptor resolve(const Resource& resource, std::uint32_t element) {
    const BoundSet& set = bound_.sets.at(resource.slot.set);
    const std::vector<Descriptor>& array = set.set->descriptors.at(resource.slot.binding);
    require(element < array.size(), "the set was allocated with {} descriptors", array.size());
    Descriptor descriptor = array[element];
    if (!descriptor.buffer && !descriptor.view && !descriptor.sampler) {
      throw Violation(fmt::format("{} was never written (08114)", to_string(resource)));
    }
    if (descriptor.view) commands_.use(descriptor.view);
    if (descriptor.sampler) commands_.use(descriptor.sampler);
    if (const auto offsets = set.dynamic_offsets.find(resource.slot.binding);
        offsets != set.dynamic_offsets.end()) {
      descriptor.offset += offsets->second[element];
    }
    return descriptor;
  }

  void read_record(const ShaderType& records, const Descriptor& descriptor, std::uint32_t index) {
    const ShaderMember& array = records.members.back();
    const VkDeviceSize start = array.offset + VkDeviceSize{index} * array.type.stride;
    for (const ShaderMember& field : array.type.element().members) {
      if (field.type.kind == ShaderType::Kind::scalar) continue;
      const std::string& name = name_of(field.names);
      const Bytes members = read_bytes(name, descriptor, start + field.offset, field.type.size());
      Bytes& bytes = draw_.blocks[name];
      bytes.resize(std::max(bytes.size(), members.size()));
      std::ranges::copy(members, bytes.begin());
    }
  }

  /// Of an array of blocks, the draw keeps the first.
  void read_block(const std::string& name, const Descriptor& descriptor, VkDeviceSize offset,
                  VkDeviceSize size) {
    draw_.blocks.emplace(name, read_bytes(name, descriptor, offset, size));
  }

  Bytes read_bytes(std::string_view name, const Descriptor& descriptor, VkDeviceSize offset,
                   VkDeviceSize size) {
    require(offset + size <= descriptor.range, "{} ends at byte {} of a descriptor range of {}",
            name, offset + size, descriptor.range);
    return commands_.read(descriptor.buffer, descriptor.offset + offset, size);
  }

  CommandBuffer& commands_;
  const BoundState& bound_;
  Draw& draw_;
  DrawLink link_;
  Words words_;
  /// The element of each texture, by its place in the row.
  std::map<std::uint32_t, std::uint32_t> elements_;
};

}  // namespace

void check_bindings(const BoundState& bound) {
  require(bound.pipeline != nullptr, "no pipeline is bound (08606)");
  for (const Resource& resource : bound.pipeline->resources) {
    if (resource.slot == push_slot) {
      check_push_constants(bound, resource);
      continue;
    }
    const std::uint32_t number = resource.slot.set;
    const auto set = bound.sets.find(number);
    require(set != bound.sets.end(), "set {} was never bound, or was disturbed (08600)", number);
    require(set->second.layout->is_compatible(*bound.pipeline->layout, number),
            "set {} was bound with a layout that is incompatible with the pipeline's (08600)",
            number);
  }
}

Draw shade(CommandBuffer& commands, const BoundState& bound, const Mesh& mesh,
           std::uint32_t instance) {
  Draw draw{.pipeline = bound.pipeline->id,
            .mesh = mesh,
            .instance = instance,
            .scissor = bound.scissor,
            .raster = bound.raster,
            .index_buffer = bound.index_buffer,
            .vertex_buffers = bound.vertex_buffers};
  Invocation invocation(commands, bound, draw);
  for (const Resource& resource : bound.pipeline->resources) invocation.read(resource);
  for (const Resource& resource : bound.pipeline->resources) {
    if (name_of(resource.names) == picked_name) invocation.pick_draws(resource);
  }
  return draw;
}

}  // namespace ferry::test::fake
