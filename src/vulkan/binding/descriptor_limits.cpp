#include "vulkan/binding/descriptor_limits.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "message.hpp"

namespace ferry::vk {
namespace {

// The NV names of the task and mesh bits are the EXT ones' values, and are in older headers.
constexpr std::array<std::pair<Stage, VkShaderStageFlags>, 14> known_stages{{
    {Stage::vertex, VK_SHADER_STAGE_VERTEX_BIT},
    {Stage::tessellation_control, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
    {Stage::tessellation_evaluation, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
    {Stage::geometry, VK_SHADER_STAGE_GEOMETRY_BIT},
    {Stage::fragment, VK_SHADER_STAGE_FRAGMENT_BIT},
    {Stage::compute, VK_SHADER_STAGE_COMPUTE_BIT},
    {Stage::task, VK_SHADER_STAGE_TASK_BIT_NV},
    {Stage::mesh, VK_SHADER_STAGE_MESH_BIT_NV},
    {Stage::ray_generation, VK_SHADER_STAGE_RAYGEN_BIT_KHR},
    {Stage::any_hit, VK_SHADER_STAGE_ANY_HIT_BIT_KHR},
    {Stage::closest_hit, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR},
    {Stage::miss, VK_SHADER_STAGE_MISS_BIT_KHR},
    {Stage::intersection, VK_SHADER_STAGE_INTERSECTION_BIT_KHR},
    {Stage::callable, VK_SHADER_STAGE_CALLABLE_BIT_KHR},
}};

struct Quota {
  std::string_view what = {};
  std::vector<VkDescriptorType> types;
  std::uint32_t per_stage = 0;
  std::uint32_t in_all = 0;
};

std::vector<Quota> quotas(const Device& device) {
  const VkPhysicalDeviceLimits& limits = device.vk_limits;
  std::vector<Quota> all{
      {"uniform buffers",
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
       limits.maxPerStageDescriptorUniformBuffers,
       limits.maxDescriptorSetUniformBuffers},
      {"storage buffers",
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
       limits.maxPerStageDescriptorStorageBuffers,
       limits.maxDescriptorSetStorageBuffers},
      {"sampled images",
       {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
       limits.maxPerStageDescriptorSampledImages,
       limits.maxDescriptorSetSampledImages},
      {"storage images",
       {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER},
       limits.maxPerStageDescriptorStorageImages,
       limits.maxDescriptorSetStorageImages},
      {"input attachments",
       {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
       limits.maxPerStageDescriptorInputAttachments,
       limits.maxDescriptorSetInputAttachments},
  };
  // All of the above count as resources. Separate samplers don't.
  Quota resources{"resources", {}, limits.maxPerStageResources, UINT32_MAX};
  for (const Quota& quota : all) {
    resources.types.insert(resources.types.end(), quota.types.begin(), quota.types.end());
  }
  all.push_back({"samplers",
                 {VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
                 limits.maxPerStageDescriptorSamplers,
                 limits.maxDescriptorSetSamplers});
  all.push_back(std::move(resources));
  if (const auto& structures = device.acceleration_structures) {
    all.push_back({"acceleration structures",
                   {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR},
                   structures->per_stage,
                   structures->in_all});
  }
  return all;
}

std::uint64_t count(std::span<const SetShape> sets, const Quota& quota, VkShaderStageFlags stages) {
  std::uint64_t total = 0;
  for (const SetShape& set : sets) {
    // Such a set counts against other, far higher limits.
    if ((set.flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0) continue;
    for (const SetBinding& binding : set.bindings) {
      const bool counts = (binding.layout.stageFlags & stages) != 0 &&
                          std::ranges::count(quota.types, binding.layout.descriptorType) != 0;
      if (counts) total += binding.layout.descriptorCount;
    }
  }
  return total;
}

}  // namespace

VkShaderStageFlags stage_flags(StageMask stages) {
  VkShaderStageFlags flags = 0;
  for (const auto& [stage, flag] : known_stages) {
    if ((stages & mask_of(stage)) != 0) flags |= flag;
  }
  return flags;
}

Limits beside(const SetShape& hosts, Limits limits) {
  const auto spend = [](std::uint32_t& budget, std::uint64_t amount) {
    budget -= static_cast<std::uint32_t>(std::min<std::uint64_t>(budget, amount));
  };
  // The planner has one figure for all stages, so each is charged what the fullest has.
  const auto in_fullest_stage = [&](std::vector<VkDescriptorType> types) {
    const Quota quota{.types = std::move(types)};
    std::uint64_t most = 0;
    for (const auto& [stage, flag] : known_stages)
      most = std::max(most, count({&hosts, 1}, quota, flag));
    return most;
  };
  const auto charge = [&](BufferLimits& buffers, VkDescriptorType plain, VkDescriptorType dynamic) {
    spend(buffers.max_per_stage, in_fullest_stage({plain, dynamic}));
    spend(buffers.max_dynamic, count({&hosts, 1}, {.types = {dynamic}}, VK_SHADER_STAGE_ALL));
  };
  charge(limits.uniform, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
         VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC);
  charge(limits.storage, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC);
  spend(limits.inline_blocks.max_blocks, hosts.inline_count);
  spend(limits.inline_blocks.max_per_stage, hosts.inline_count);
  spend(limits.inline_blocks.max_total_bytes, hosts.inline_bytes);
  if (hosts.is_pushed()) limits.max_push_descriptors = 0;
  return limits;
}

Result<void> check_descriptor_limits(std::span<const SetShape> sets, const Device& device) {
  for (const Quota& quota : quotas(device)) {
    for (const auto& [stage, flag] : known_stages) {
      if (const std::uint64_t used = count(sets, quota, flag); used > quota.per_stage) {
        return fail(ErrorCode::limit_exceeded, "the ", to_string(stage), " stage has ", used, " ",
                    quota.what, ", and the device allows ", quota.per_stage);
      }
    }
    if (const std::uint64_t used = count(sets, quota, VK_SHADER_STAGE_ALL); used > quota.in_all) {
      return fail(ErrorCode::limit_exceeded, "the shaders have ", used, " ", quota.what,
                  " in all, and the device allows ", quota.in_all);
    }
  }
  return {};
}

}  // namespace ferry::vk
