#include "corpus/stand_ins.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include "gpu/commands.hpp"
#include "spirv/entry_point.hpp"

namespace ferry::test {
namespace {

using spirv::Op;

/// Of the image type that a stage declares at `slot`.
VkImageViewType view_type(std::span<const Shader> stages, Slot slot) {
  for (const Shader& shader : stages) {
    const spirv::Module& module = shader.parsed();
    for (const spirv::Variable& variable : shader.parsed_entry().variables) {
      const auto& type = module.without_arrays(variable.type);
      const auto& image = type.op == Op::OpTypeSampledImage ? module.definition(type[0]) : type;
      if (variable.slot != slot || !variable.used || image.op != Op::OpTypeImage) continue;
      const bool arrayed = image[3] != 0;
      if (module.definition(image[0]).op != Op::OpTypeFloat || image[4] != 0) break;
      if (image[1] == spirv::word(spv::Dim::Dim3D)) return VK_IMAGE_VIEW_TYPE_3D;
      if (image[1] == spirv::word(spv::Dim::Dim2D))
        return arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
      if (image[1] == spirv::word(spv::Dim::Cube))
        return arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    }
  }
  throw Undrawable("it needs an integer, multisampled or 1D texture");
}

bool discards(const Shader& shader) {
  return std::ranges::any_of(shader.parsed().instructions(), [](const spirv::Instruction& each) {
    return each.op == Op::OpKill || each.op == Op::OpTerminateInvocation;
  });
}

/// Every attribute has four components, of which a shader takes those that it wants.
VkFormat attribute_format(const spirv::Module& module, spirv::Id type) {
  const auto& whole = module.definition(type);
  const auto& scalar = whole.op == Op::OpTypeVector ? module.definition(whole[0]) : whole;
  if (scalar.op == Op::OpTypeFloat && scalar[0] == 32) return VK_FORMAT_R32G32B32A32_SFLOAT;
  if (scalar.op != Op::OpTypeInt || scalar[0] != 32)
    throw Undrawable("it has a vertex input that is no 32-bit scalar or vector");
  return scalar[1] != 0 ? VK_FORMAT_R32G32B32A32_SINT : VK_FORMAT_R32G32B32A32_UINT;
}

}  // namespace

StandIns::StandIns()
    : device_(device_options()),
      sampler_(gpu::make_sampler(device_)),
      first_level_sampler_(gpu::make_sampler(device_, {.mipmaps = false})) {}

gpu::DeviceOptions StandIns::device_options() {
  const auto with_all_features = [this](const gpu::Device& device, VkDeviceCreateInfo info) {
    if (device.api_version() >= VK_API_VERSION_1_3) multiview_.pNext = &demote_;
    auto* features = static_cast<VkPhysicalDeviceFeatures2*>(const_cast<void*>(info.pNext));
    auto* last = reinterpret_cast<VkBaseOutStructure*>(features);
    while (last->pNext != nullptr) last = last->pNext;
    last->pNext = reinterpret_cast<VkBaseOutStructure*>(&multiview_);
    vkGetPhysicalDeviceFeatures2(device.physical(), features);
    for (auto* link = reinterpret_cast<VkBaseOutStructure*>(features); link; link = link->pNext) {
      if (link->sType != indexing_.sType) continue;
      // Not every device allows these beside robust buffer access.
      auto& indexing = *reinterpret_cast<decltype(indexing_)*>(link);
      indexing.descriptorBindingUniformBufferUpdateAfterBind = VK_FALSE;
      indexing.descriptorBindingStorageBufferUpdateAfterBind = VK_FALSE;
      indexing.descriptorBindingUniformTexelBufferUpdateAfterBind = VK_FALSE;
      indexing.descriptorBindingStorageTexelBufferUpdateAfterBind = VK_FALSE;
      indexing_ = indexing;
    }
    return info;
  };
  return {.validation = log_, .extend = with_all_features};
}

vk::Context StandIns::adopt() const {
  const VkPhysicalDeviceFeatures& features = device_.features();
  vk::Features enabled{features.multiDrawIndirect != 0, features.drawIndirectFirstInstance != 0};
  enabled.descriptor_indexing = has_nonuniform_textures();
  auto context = vk::Context::adopt({device_.instance(), device_.physical(), device_.handle(),
                                     vkGetInstanceProcAddr, enabled, device_.instance_version()});
  if (!context) throw std::runtime_error(context.error().message);
  return *context;
}

std::string StandIns::complaints() const {
  std::string all;
  for (const std::string& message : log_->take())
    if (message.find("OutputNotConsumed") == std::string::npos) all += message + "\n";
  return all;
}

// A driver may crash on a capability that it lacks, so the validation layer can't be left to tell.
void StandIns::require_features_for(const Shader& shader) const {
  using C = spv::Capability;
  const VkPhysicalDeviceFeatures& has = device_.features();
  const std::map<C, VkBool32> enabled{
      {C::Matrix, VK_TRUE},
      {C::Shader, VK_TRUE},
      {C::ImageQuery, VK_TRUE},
      {C::DerivativeControl, VK_TRUE},
      {C::DrawParameters, device_.shader_draw_parameters()},
      {C::Geometry, has.geometryShader},
      {C::Float64, has.shaderFloat64},
      {C::Int64, has.shaderInt64},
      {C::ClipDistance, has.shaderClipDistance},
      {C::CullDistance, has.shaderCullDistance},
      {C::SampleRateShading, has.sampleRateShading},
      {C::SampledCubeArray, has.imageCubeArray},
      {C::DemoteToHelperInvocation, demote_.shaderDemoteToHelperInvocation},
      {C::MultiView, multiview_.multiview},
      {C::ShaderNonUniform, has_nonuniform_textures()},
      {C::SampledImageArrayNonUniformIndexing, has_nonuniform_textures()}};
  for (const spirv::Instruction& global : shader.parsed().globals()) {
    if (global.op != Op::OpCapability) continue;
    const auto found = enabled.find(static_cast<C>(global[0]));
    if (found == enabled.end() || found->second == VK_FALSE)
      throw Undrawable("it needs capability " + std::to_string(global[0]));
  }
}

Geometry StandIns::geometry_for(const Shader& vertex) const {
  constexpr std::uint32_t attribute_size = 16;
  Geometry geometry;
  std::vector<std::uint32_t> numbers;
  std::minstd_rand random(1);
  for (const spirv::Variable& variable : vertex.parsed_entry().variables) {
    const auto location = vertex.parsed().decoration(variable.id, spv::Decoration::Location);
    if (variable.storage != spv::StorageClass::Input || !location) continue;
    const VkFormat format = attribute_format(vertex.parsed(), variable.type);
    geometry.attributes.push_back(
        {*location, 0, format, static_cast<std::uint32_t>(std::span(numbers).size_bytes())});
    for (std::uint32_t i = 0; i < Geometry::vertices * 4; ++i) {
      // Any attribute may be the position, so each lies in the view volume.
      const float share = static_cast<float>(random() % 1024) / 1024;
      const float number = i % 4 < 2 ? 1.8F * share - 0.9F : i % 4 == 2 ? 0.2F + 0.5F * share : 1;
      numbers.push_back(format == VK_FORMAT_R32G32B32A32_SFLOAT
                            ? std::bit_cast<std::uint32_t>(number)
                            : i / 12 % 2);
    }
  }
  if (numbers.empty()) return geometry;
  geometry.bindings = {{0, attribute_size, VK_VERTEX_INPUT_RATE_VERTEX}};
  geometry.buffer = gpu::Buffer::host_copy(device_, std::as_bytes(std::span(numbers)),
                                           VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  return geometry;
}

vk::HostObject StandIns::object_for(std::span<const Shader> stages, const Resource& resource,
                                    std::uint32_t variant) {
  // Beside a discarded fragment the mip level is undefined, and so may differ for no fault of ours.
  VkSampler sampler =
      (std::ranges::any_of(stages, discards) ? first_level_sampler_ : sampler_).get();
  if (resource.kind == ResourceKind::sampler) return vk::Sampler{sampler};
  if (resource.kind != ResourceKind::sampled_image &&
      resource.kind != ResourceKind::combined_image_sampler)
    throw Undrawable("it needs a resource of kind " + std::string(to_string(resource.kind)));
  const std::pair key(view_type(stages, resource.slot), variant % 4);
  if (!textures_.contains(key)) textures_.emplace(key, make_texture(key.first, key.second + 1));
  return vk::Texture{textures_.at(key).view.get(), sampler, VK_IMAGE_LAYOUT_GENERAL};
}

StandIns::Texture StandIns::make_texture(VkImageViewType type, std::uint32_t seed) const {
  constexpr std::uint32_t side = 32;
  constexpr std::uint32_t levels = 6;
  const bool solid = type == VK_IMAGE_VIEW_TYPE_3D;
  const std::uint32_t layers = solid || type == VK_IMAGE_VIEW_TYPE_2D ? 1 : 6;
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = layers == 1 ? 0 : VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT},
      .imageType = solid ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
      .format = VK_FORMAT_R8G8B8A8_UNORM,
      .extent = {side, side, solid ? side : 1},
      .mipLevels = levels,
      .arrayLayers = layers,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  Texture texture{.image = FERRY_GPU_CREATE(Image, device_.handle(), info)};
  VkImage image = texture.image.get();
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device_.handle(), image, &needs);
  texture.memory = device_.allocate(needs, 0);
  gpu::check(vkBindImageMemory(device_.handle(), image, texture.memory.memory.get(), 0),
             "vkBindImageMemory");
  const VkImageViewCreateInfo view{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = image,
      .viewType = type,
      .format = info.format,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, levels, 0, layers}};
  texture.view = FERRY_GPU_CREATE(ImageView, device_.handle(), view);

  std::vector<std::uint8_t> noise(std::size_t{4} * side * side * side);
  std::minstd_rand random(seed);
  for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random() >> 8);
  const gpu::Buffer source = gpu::Buffer::host_copy(device_, std::as_bytes(std::span(noise)),
                                                    VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
  gpu::submit_and_wait(device_, [&](VkCommandBuffer cmd) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = image,
                                       .subresourceRange = view.subresourceRange};
    vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
    for (std::uint32_t level = 0; level < levels; ++level) {
      const std::uint32_t size = side >> level;
      const VkBufferImageCopy region{
          .bufferOffset = VkDeviceSize{level} * 256,
          .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, layers},
          .imageExtent = {size, size, solid ? size : 1}};
      vkCmdCopyBufferToImage(cmd, source.handle(), image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    }
    gpu::full_barrier(cmd);
  });
  return texture;
}

}  // namespace ferry::test
