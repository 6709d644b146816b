// The commands that change what later draws see.
#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

template <class T, class Handle>
std::shared_ptr<T> use(CommandBuffer& commands, Handle handle) {
  auto object = commands.state.objects.get<T>(handle);
  commands.use(object);
  return object;
}

void bind_pipeline(CommandBuffer& commands, VkPipelineBindPoint point, VkPipeline handle) {
  const auto pipeline = use<Pipeline>(commands, handle);
  require(pipeline->point == point, "the pipeline is for another bind point (00779, 00780)");
  BoundState& bound = commands.bound(point);
  bound.pipeline = pipeline;
  if (!pipeline->has_fixed_state) return;
  bound.scissor = {};
  bound.raster = {};
}

/// Takes the set's offsets off the front of `offsets`, in the order of bindings and elements.
void take_dynamic_offsets(const VkPhysicalDeviceLimits& limits, BoundSet& bound,
                          std::span<const std::uint32_t>& offsets) {
  for (const auto& [number, binding] : bound.set->layout->bindings) {
    if (!binding.is_dynamic()) continue;
    const VkDeviceSize alignment = buffer_rules(limits, binding.type)->alignment;
    for (const Descriptor& descriptor : bound.set->descriptors.at(number)) {
      require(!offsets.empty(), "there are too few dynamic offsets (00359)");
      const std::uint32_t offset = offsets.front();
      offsets = offsets.subspan(1);
      require(offset % alignment == 0, "dynamic offset {} is not a multiple of {} (01971, 01972)",
              offset, alignment);
      require(descriptor.buffer == nullptr ||
                  descriptor.offset + offset + descriptor.range <= descriptor.buffer->size,
              "dynamic offset {} takes binding {} past its buffer's end (01979)", offset, number);
      bound.dynamic_offsets[number].push_back(offset);
    }
  }
}

void disturb_sets(std::map<std::uint32_t, BoundSet>& sets, const PipelineLayout& layout,
                  std::uint32_t number) {
  const auto previous = sets.find(number);
  const bool disturbs_higher =
      previous != sets.end() && !layout.is_compatible(*previous->second.layout, number);
  std::erase_if(sets, [&](const auto& entry) {
    return entry.first < number ? !layout.is_compatible(*entry.second.layout, entry.first)
                                : disturbs_higher;
  });
}

void bind_sets(CommandBuffer& commands, VkPipelineBindPoint point, VkPipelineLayout layout_handle,
               std::uint32_t first, std::uint32_t count, const VkDescriptorSet* sets,
               std::uint32_t offset_count, const std::uint32_t* offset_data) {
  std::span offsets(offset_data, offset_count);
  commands.command().count = count;
  commands.command().first_set = first;
  commands.command().dynamic_offsets.assign(offsets.begin(), offsets.end());

  const auto layout = use<PipelineLayout>(commands, layout_handle);
  require(count > 0 && std::uint64_t{first} + count <= layout->sets.size(),
          "there are no sets, or more than the layout has (00360)");
  for (std::uint32_t number = first; number < first + count; ++number) {
    BoundSet bound{use<DescriptorSet>(commands, sets[number - first]), layout};
    require(bound.set->layout->is_defined_as(*layout->sets[number]),
            "set {} has another layout than the pipeline layout's (00358)", number);
    take_dynamic_offsets(commands.state.config.limits, bound, offsets);
    disturb_sets(commands.bound(point).sets, *layout, number);
    commands.bound(point).sets[number] = std::move(bound);
  }
  require(offsets.empty(), "there are too many dynamic offsets (00359)");
}

void push_descriptors(CommandBuffer& commands, VkPipelineBindPoint point,
                      VkPipelineLayout layout_handle, std::uint32_t number, std::uint32_t count,
                      const VkWriteDescriptorSet* writes) {
  commands.command().count = 1;
  commands.command().first_set = number;
  const auto layout = use<PipelineLayout>(commands, layout_handle);
  require(number < layout->sets.size() && layout->sets[number]->is_pushed(),
          "set {} is not a push descriptor set (00364, 00365)", number);
  require(count > 0, "there is nothing to push");

  // Earlier pushes hold until the set is disturbed. Recorded draws keep their own copy.
  std::map<std::uint32_t, BoundSet>& sets = commands.bound(point).sets;
  const auto set = std::make_shared<DescriptorSet>();
  const auto previous = sets.find(number);
  if (previous != sets.end() && layout->is_compatible(*previous->second.layout, number)) {
    *set = *previous->second.set;
  } else {
    set->clear(layout->sets[number]);
  }
  for (const VkWriteDescriptorSet& write : std::span(writes, count)) {
    write_descriptors(commands.state, *set, write);
  }
  disturb_sets(sets, *layout, number);
  sets[number] = {set, layout};
}

void push_constants(CommandBuffer& commands, VkPipelineLayout layout_handle,
                    VkShaderStageFlags stages, std::uint32_t offset, std::uint32_t size,
                    const void* values) {
  const auto layout = use<PipelineLayout>(commands, layout_handle);
  const std::uint32_t limit = commands.state.config.limits.maxPushConstantsSize;
  require(offset % 4 == 0 && size % 4 == 0 && size > 0,
          "the bytes are none, or not in multiples of 4 (00368, 00369)");
  require(std::uint64_t{offset} + size <= limit, "the bytes pass the limit of {} (00371)", limit);
  for (std::uint32_t byte = offset; byte < offset + size; ++byte) {
    VkShaderStageFlags covering = 0;
    for (const PushRange& range : layout->push_ranges) {
      if (range.begin <= byte && byte < range.end) covering |= range.stages;
    }
    require(stages != 0 && stages == covering,
            "byte {} is pushed to stages {:#x}, but its ranges have {:#x} (01795, 01796)", byte,
            stages, covering);
  }

  for (BoundState* bound : {&commands.graphics, &commands.compute}) {
    if (bound->push_ranges != layout->push_ranges) {
      bound->push_ranges = layout->push_ranges;
      bound->push_stages.assign(limit, 0);
      bound->push_bytes.assign(limit, std::byte{0});
    }
    std::fill_n(bound->push_stages.data() + offset, size, stages);
    std::copy_n(static_cast<const std::byte*>(values), size, bound->push_bytes.data() + offset);
  }
}

Bound geometry(CommandBuffer& commands, VkBuffer handle, VkDeviceSize offset,
               VkBufferUsageFlags usage) {
  const auto buffer = use<Buffer>(commands, handle);
  buffer->require_usable_as(usage);
  require(offset < buffer->size, "offset {} is past the buffer's end", offset);
  return {.object = buffer->id, .offset = offset};
}

void bind_vertex_buffers(CommandBuffer& commands, std::uint32_t first, std::uint32_t count,
                         const VkBuffer* buffers, const VkDeviceSize* offsets) {
  require(std::uint64_t{first} + count <= commands.state.config.limits.maxVertexInputBindings,
          "the bindings pass maxVertexInputBindings (00625)");
  for (std::uint32_t i = 0; i < count; ++i) {
    commands.graphics.vertex_buffers[first + i] =
        geometry(commands, buffers[i], offsets[i], VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  }
}

void bind_index_buffer(CommandBuffer& commands, VkBuffer buffer, VkDeviceSize offset, VkIndexType) {
  commands.graphics.index_buffer =
      geometry(commands, buffer, offset, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
}

void set_scissor(CommandBuffer& commands, std::uint32_t first, std::uint32_t count,
                 const VkRect2D* scissors) {
  require(first == 0 && count == 1, "there is only one scissor (00593, 00594)");
  commands.graphics.scissor = *scissors;
}

void set_viewport(CommandBuffer& commands, std::uint32_t first, std::uint32_t count,
                  const VkViewport* viewports) {
  require(first == 0 && count == 1, "there is only one viewport (01224, 01225)");
  commands.graphics.raster.viewport = *viewports;
}

void set_depth_bias(CommandBuffer& commands, float constant, float clamp, float slope) {
  commands.graphics.raster.depth_bias = {constant, clamp, slope};
}

void set_stencil_reference(CommandBuffer& commands, VkStencilFaceFlags faces,
                           std::uint32_t reference) {
  require(faces != 0, "no face is named");
  auto& [front, back] = commands.graphics.raster.stencil_reference;
  if ((faces & VK_STENCIL_FACE_FRONT_BIT) != 0) front = reference;
  if ((faces & VK_STENCIL_FACE_BACK_BIT) != 0) back = reference;
}

void set_cull_mode(CommandBuffer& commands, VkCullModeFlags mode) {
  commands.graphics.raster.cull_mode = mode;
}

}  // namespace

void add_binding_functions(FunctionTable& table) {
  table.insert({
      FERRY_FAKE_ENTRY(vkCmdBindPipeline, bind_pipeline),
      FERRY_FAKE_ENTRY(vkCmdBindDescriptorSets, bind_sets),
      FERRY_FAKE_ENTRY(vkCmdPushDescriptorSetKHR, push_descriptors),
      FERRY_FAKE_ENTRY(vkCmdPushConstants, push_constants),
      FERRY_FAKE_ENTRY(vkCmdBindVertexBuffers, bind_vertex_buffers),
      FERRY_FAKE_ENTRY(vkCmdBindIndexBuffer, bind_index_buffer),
      FERRY_FAKE_ENTRY(vkCmdSetScissor, set_scissor),
      FERRY_FAKE_ENTRY(vkCmdSetViewport, set_viewport),
      FERRY_FAKE_ENTRY(vkCmdSetDepthBias, set_depth_bias),
      FERRY_FAKE_ENTRY(vkCmdSetStencilReference, set_stencil_reference),
      FERRY_FAKE_ENTRY(vkCmdSetCullMode, set_cull_mode),
      FERRY_FAKE_ENTRY(vkCmdSetCullModeEXT, set_cull_mode),
  });
}

}  // namespace ferry::test::fake
