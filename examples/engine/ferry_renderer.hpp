// The game's graphics interface, carried out with ferry.
#pragma once

#include "material_file.hpp"  // first, so that volk comes before any other Vulkan header

#include <deque>
#include <mutex>
#include <optional>

#include "gfx.hpp"

struct gfx::Shader {
  ferry::vk::Program program;
  VkPipeline pipeline;
};
struct gfx::Material {
  ferry::vk::Material value;
};
struct gfx::Parameter {
  ferry::ParameterId id;
};

/// It reports bad assets on standard error, and prints each frame's counts.
class FerryRenderer final : public gfx::Renderer, private gfx::CommandList {
 public:
  /// Ends the program if the layout can't be made. The engine must outlive the renderer.
  FerryRenderer(Engine& engine, std::filesystem::path assets);
  ~FerryRenderer();

  const gfx::Shader* load_shader(const char* defines) override;
  void add_texture(const char* name, std::uint32_t side, const std::uint8_t* texels) override;
  gfx::Material& load_material(const char* file, const gfx::Shader& shader) override;
  const gfx::Parameter& find(const char* path) override;
  void edit(gfx::Material& material, const char* file) override;
  void edit(gfx::Material& material, const gfx::Parameter& member, const void* data,
            std::size_t size) override;
  gfx::CommandList& begin_frame() override;
  void end_frame() override;

 private:
  void begin_batch() override;
  void end_batch() override;
  void set(const gfx::Parameter& block, const void* data, std::size_t size) override;
  void use(const gfx::Shader& shader) override;
  void draw(const gfx::Material& material, const gfx::Parameter& block, const void* data,
            std::size_t size) override;

  [[nodiscard]] ferry::Result<std::vector<ferry::ShaderCode>> compile(const char* defines) const;
  [[nodiscard]] ferry::vk::Layout make_layout();

  Engine& engine_;
  std::filesystem::path assets_;
  Textures textures_;
  ferry::vk::Context context_;
  ferry::vk::Layout layout_;

  std::mutex shaders_mutex_;  // for the list alone, since ferry's calls need no lock
  std::deque<gfx::Shader> shaders_;
  std::deque<gfx::Material> materials_;
  std::deque<gfx::Parameter> parameters_;

  Frame frame_{};
  std::optional<ferry::vk::Recorder> pass_;
};
