#include "examples/hand_renderer.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>

#include "engine/game.hpp"
#include "engine/glsl.hpp"
#include "gpu/buffer.hpp"
#include "gpu/commands.hpp"
#include "gpu/pipeline.hpp"
#include "support/files.hpp"

struct gfx::Shader {
  [[nodiscard]] bool has(const std::string& feature) const {
    return defines.find(feature) != std::string::npos;
  }

  std::string defines;
  ferry::tool::gpu::Owned<VkPipeline> pipeline;
};
/// Each number and each texture's name, by its JSON pointer.
struct gfx::Material {
  nlohmann::json values;
};
struct gfx::Parameter {
  std::string path;
};

namespace ferry::test {
namespace {

namespace gpu = tool::gpu;
using nlohmann::json;

/// From "surface.layers[1].height" to "/surface/layers/1/height".
std::string pointer_of(std::string path) {
  std::erase(path, ']');
  std::ranges::replace(path, '.', '/');
  std::ranges::replace(path, '[', '/');
  return path.starts_with('/') ? path : "/" + path;
}

/// The block Surface of one permutation, by the rules of std140.
std::vector<std::uint32_t> pack_surface(const gfx::Shader& shader, const json& values) {
  struct Member {
    const char* feature;
    std::string name;
    std::size_t numbers;
    bool is_float = true;
  };
  const Member members[] = {{"GLOW", "glow", 1},
                            {"TINT", "tint", 3},
                            {"STRIPES", "stripes", 1, false},
                            {"LAYERS", "layers/0/colour", 3},
                            {"LAYERS", "layers/0/height", 1},
                            {"LAYERS", "layers/1/colour", 3},
                            {"LAYERS", "layers/1/height", 1},
                            {"ROUND", "is_round", 1, false},
                            {"SHADE", "shade", 2},
                            {"", "colour", 3}};
  std::vector<std::uint32_t> words;
  for (const auto& [feature, name, numbers, is_float] : members) {
    if (!shader.has(feature)) continue;
    while (words.size() % std::bit_ceil(numbers) != 0) words.push_back(0);
    for (std::size_t i = 0; i < numbers; ++i) {
      const std::string pointer = "/surface/" + name + (numbers > 1 ? "/" + std::to_string(i) : "");
      const auto value = values.value(pointer, name == "tint" ? 1.0F : 0.0F);
      words.push_back(is_float ? std::bit_cast<std::uint32_t>(value)
                               : static_cast<std::uint32_t>(value));
    }
  }
  return words;
}

class HandRenderer final : public gfx::Renderer, private gfx::CommandList {
 public:
  HandRenderer(const gpu::Device& device, std::filesystem::path assets)
      : device_(device), assets_(std::move(assets)) {
    const std::array<VkDescriptorSetLayoutBinding, 3> bindings{
        {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL_GRAPHICS},
         {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
         {2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}};
    const VkDescriptorSetLayoutCreateInfo set{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = bindings.size(),
        .pBindings = bindings.data()};
    set_layout_ = FERRY_GPU_CREATE(DescriptorSetLayout, device.handle(), set);
    const std::array sets{set_layout_.get(), set_layout_.get(), set_layout_.get()};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = sets.size(),
                                            .pSetLayouts = sets.data()};
    layout_ = FERRY_GPU_CREATE(PipelineLayout, device.handle(), layout);
    const std::array<VkDescriptorPoolSize, 2> sizes{
        {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, most_sets},
         {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2 * most_sets}}};
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = most_sets,
                                          .poolSizeCount = sizes.size(),
                                          .pPoolSizes = sizes.data()};
    pool_ = FERRY_GPU_CREATE(DescriptorPool, device.handle(), pool);
    const std::array<std::uint8_t, 4> texel{255, 255, 255, 255};
    add_texture("white", 1, texel.data());
  }

  const gfx::Shader* load_shader(const char* defines) override {
    const auto vertex = *compile_glsl(assets_ / "surface.vert", defines);
    const auto fragment = *compile_glsl(assets_ / "surface.frag", defines);
    auto pipeline = gpu::make_pipeline(
        device_, target_,
        {.stages = {{VK_SHADER_STAGE_VERTEX_BIT, vertex}, {VK_SHADER_STAGE_FRAGMENT_BIT, fragment}},
         .layout = layout_.get(),
         .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP});
    const std::scoped_lock lock(mutex_);
    return &shaders_.emplace_back(gfx::Shader{defines, std::move(pipeline)});
  }
  void add_texture(const char* name, std::uint32_t side, const std::uint8_t* texels) override {
    textures_[name] =
        gpu::make_texture(device_, {side, side}, VK_FORMAT_R8G8B8A8_UNORM,
                          as_bytes(std::span(texels, 4 * side * side)), gpu::Mipmaps::none);
  }
  gfx::Material& load_material(const char* file, const gfx::Shader& /*shader*/) override {
    edit(materials_.emplace_back(), file);
    return materials_.back();
  }
  const gfx::Parameter& find(const char* path) override {
    return parameters_.emplace_back(gfx::Parameter{path});
  }
  void edit(gfx::Material& material, const char* file) override {
    const json flat = json::parse(read_file(assets_ / file)).flatten();
    for (const auto& [path, value] : flat.items()) material.values[pointer_of(path)] = value;
  }
  void edit(gfx::Material& material, const gfx::Parameter& member, const void* data,
            std::size_t /*size*/) override {
    material.values[pointer_of(member.path)] = *static_cast<const float*>(data);
  }

  gfx::CommandList& begin_frame() override {
    cmd_ = commands_.begin();
    gpu::check(vkResetDescriptorPool(device_.handle(), pool_.get(), 0), "vkResetDescriptorPool");
    sets_used_ = 0;
    target_.begin(cmd_, {{0.2F, 0.2F, 0.2F, 1}});
    return *this;
  }
  void end_frame() override {
    gpu::Target::end(cmd_);
    commands_.submit();
    const std::vector<std::uint8_t> rgba = target_.read_pixels();
    for (std::size_t i = 0; i < rgba.size(); i += 4) film.append(&rgba[i], &rgba[i + 3]);
  }

  std::string film;

 private:
  static constexpr std::uint32_t most_sets = 1 + 2 * 4 * most_permutations;
  static constexpr std::uint32_t block_stride = 256;

  void begin_batch() override {}
  void end_batch() override {}
  void set(const gfx::Parameter& block, const void* data, std::size_t size) override {
    bind(block.path == "camera" ? 0 : 2, data, size);
  }
  void use(const gfx::Shader& shader) override {
    shader_ = &shader;
    vkCmdBindPipeline(cmd_, VK_PIPELINE_BIND_POINT_GRAPHICS, shader.pipeline.get());
  }
  void draw(const gfx::Material& material, const gfx::Parameter& block, const void* data,
            std::size_t size) override {
    const json& values = material.values;
    if (shader_->has("ALBEDO") && !values.contains("/textures/albedo")) return;
    const std::vector<std::uint32_t> surface = pack_surface(*shader_, values);
    bind(1, surface.data(), 4 * surface.size(),
         {values.value("/textures/albedo", "white"), values.value("/textures/detail", "white")});
    set(block, data, size);
    vkCmdDraw(cmd_, 4, 1, 0, 0);
  }

  /// Every set gets textures, since the lavapipe of Mesa 22 crashes on unwritten samplers.
  void bind(std::uint32_t index, const void* data, std::size_t size,
            const std::vector<std::string>& textures = {"white", "white"}) {
    VkDescriptorSetLayout layout = set_layout_.get();
    const VkDescriptorSetAllocateInfo one{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorPool = pool_.get(),
                                          .descriptorSetCount = 1,
                                          .pSetLayouts = &layout};
    VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .descriptorCount = 1,
                               .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER};
    gpu::check(vkAllocateDescriptorSets(device_.handle(), &one, &write.dstSet),
               "vkAllocateDescriptorSets");
    const std::size_t offset = block_stride * sets_used_++;
    std::memcpy(&blocks_.bytes()[offset], data, size);
    const VkDescriptorBufferInfo buffer{blocks_.handle(), offset, block_stride};
    write.pBufferInfo = &buffer;
    vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
    for (const std::string& name : textures) {
      const VkDescriptorImageInfo image{sampler_.get(), textures_.at(name).view(),
                                        VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
      ++write.dstBinding;
      write.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
      write.pImageInfo = &image;
      vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
    }
    vkCmdBindDescriptorSets(cmd_, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), index, 1,
                            &write.dstSet, 0, nullptr);
  }

  const gpu::Device& device_;
  std::filesystem::path assets_;
  gpu::Target target_{device_, {.extent = {256, 256}}};
  gpu::Buffer blocks_{device_, most_sets* block_stride, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                      gpu::Memory::host};
  gpu::Owned<VkSampler> sampler_ = gpu::make_sampler(
      device_, {VK_FILTER_NEAREST, VK_FILTER_NEAREST, VK_SAMPLER_MIPMAP_MODE_NEAREST});
  gpu::Owned<VkDescriptorSetLayout> set_layout_;
  gpu::Owned<VkPipelineLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  std::map<std::string, gpu::Image> textures_;
  std::mutex mutex_;
  std::deque<gfx::Shader> shaders_;
  std::deque<gfx::Material> materials_;
  std::deque<gfx::Parameter> parameters_;
  const gfx::Shader* shader_ = nullptr;
  std::size_t sets_used_ = 0;
  VkCommandBuffer cmd_ = VK_NULL_HANDLE;
  gpu::Commands commands_{device_};
};

}  // namespace

std::string play_by_hand(const std::filesystem::path& assets, std::uint32_t permutations,
                         const std::shared_ptr<gpu::ValidationLog>& log) {
  const gpu::Device device({.validation = log});
  HandRenderer renderer(device, assets);
  play(renderer, permutations);
  return renderer.film;
}

}  // namespace ferry::test
