// Pipelines: what their shaders use, and whether their layout provides it.
#include <ferry/shader/shader.hpp>

#include "fake/state.hpp"

namespace ferry::test::fake {
namespace {

bool serves(VkDescriptorType type, ResourceKind kind) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return kind == ResourceKind::uniform_block;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return kind == ResourceKind::storage_block;
    case VK_DESCRIPTOR_TYPE_SAMPLER:
      return kind == ResourceKind::sampler;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
      return kind == ResourceKind::sampled_image;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
      return kind == ResourceKind::combined_image_sampler || kind == ResourceKind::sampler ||
             kind == ResourceKind::sampled_image;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
      return kind == ResourceKind::storage_image;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
      return kind == ResourceKind::uniform_texel_buffer;
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return kind == ResourceKind::storage_texel_buffer;
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
      return kind == ResourceKind::input_attachment;
    default:
      return false;
  }
}

void check_push_block(const PipelineLayout& layout, const Resource& resource) {
  VkShaderStageFlags covered = 0;
  for (const PushRange& range : layout.push_ranges) {
    if (range.begin <= resource.block->members.front().offset &&
        resource.block->size() <= range.end) {
      covered |= range.stages;
    }
  }
  require((stage_flags(resource.used_in) & ~covered) == 0, "no push range covers {} (07987)",
          to_string(resource));
}

void check_binding(const PipelineLayout& layout, const Resource& resource) {
  const Slot slot = resource.slot;
  const std::string name = to_string(resource);
  require(slot.set < layout.sets.size() && layout.sets[slot.set]->bindings.contains(slot.binding),
          "the layout lacks {} (07988)", name);
  const Binding& binding = layout.sets[slot.set]->bindings.at(slot.binding);
  require((stage_flags(resource.used_in) & ~binding.stages) == 0,
          "the layout hides {} from a stage that uses it (07988)", name);
  require(serves(binding.type, resource.kind), "the layout has another type for {} (07990)", name);
  require(binding.count >= resource.count, "the layout has too few of {} (07991)", name);
  require(binding.type != inline_block ||
              (resource.count == 1 && binding.count >= resource.block->size()),
          "{} is an array, or larger than its inline block", name);
}

template <class T>
T value_of(Result<T> result) {
  if (!result) throw Violation(result.error().message);
  return *std::move(result);
}

}  // namespace

VkShaderStageFlags stage_flags(StageMask stages) {
  // Stage lists those up to compute in the order of Vulkan's bits.
  static_assert(mask_of(Stage::vertex) == VK_SHADER_STAGE_VERTEX_BIT &&
                mask_of(Stage::fragment) == VK_SHADER_STAGE_FRAGMENT_BIT);
  require(stages < 2 * mask_of(Stage::compute), "this driver has no mesh or ray tracing stages");
  return stages;
}

std::shared_ptr<Pipeline> create_pipeline(State& state, const PipelineInfo& info) {
  const auto layout = state.objects.get<PipelineLayout>(info.layout);
  Interface all;
  bool computes = false;
  for (const std::span<const std::uint32_t> words : info.stages) {
    const Shader shader = value_of(Shader::read(words));
    all = value_of(merge(all, shader.resources()));
    computes = computes || shader.stage() == Stage::compute;
  }
  std::erase_if(all.resources, [](const Resource& resource) { return resource.used_in == 0; });
  for (const Resource& resource : all.resources) {
    (resource.slot == push_slot ? check_push_block : check_binding)(*layout, resource);
  }

  auto pipeline = state.objects.create<Pipeline>();
  if (computes) pipeline->point = VK_PIPELINE_BIND_POINT_COMPUTE;
  pipeline->layout = layout;
  pipeline->has_fixed_state = info.has_fixed_state;
  pipeline->resources = std::move(all.resources);
  return pipeline;
}

}  // namespace ferry::test::fake
