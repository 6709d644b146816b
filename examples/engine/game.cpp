#include "game.hpp"

#include <array>
#include <future>
#include <string>
#include <vector>

namespace {

struct Camera {
  float pixel_size;
};

struct Object {
  float x, y;
  float size;
};

using Arrivals = std::vector<std::promise<const gfx::Shader*>>;

/// Each bit of `features` turns on one feature of assets/surface.frag.
std::string defines_of(std::uint32_t features) {
  constexpr std::array names{"ALBEDO", "TINT",  "GLOW",   "STRIPES",
                             "DETAIL", "ROUND", "LAYERS", "SHADE"};
  std::string defines = features % 25 == 24 ? "#define INSTANCED\n" : "";
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if ((features >> bit & 1U) != 0) defines += std::string("#define ") + names[bit] + "\n";
  }
  return defines;
}

void load_shaders(gfx::Renderer* renderer, Arrivals* arrivals) {
  for (std::uint32_t i = 0; i < arrivals->size(); ++i) {
    (*arrivals)[i].set_value(renderer->load_shader(defines_of(i).c_str()));
  }
}

/// A texture of 4 by 4 texels, which are white where `bits` has a one, and else grey.
void add_pattern(gfx::Renderer& renderer, const char* name, std::uint32_t bits) {
  std::array<std::uint8_t, 4 * 4 * 4> texels{};
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = (bits >> i / 4 & 1U) != 0 ? 255 : 150;
  renderer.add_texture(name, 4, texels.data());
}

}  // namespace

bool play(gfx::Renderer& renderer, std::uint32_t permutations) {
  const gfx::Shader* richest = renderer.load_shader(defines_of(0xFF).c_str());
  if (richest == nullptr) return false;

  Arrivals arrivals(permutations);
  std::vector<std::shared_future<const gfx::Shader*>> shaders;
  for (auto& arrival : arrivals) shaders.emplace_back(arrival.get_future());
  const auto loading = std::async(std::launch::async, load_shaders, &renderer, &arrivals);

  add_pattern(renderer, "bricks", 0x0D07);
  add_pattern(renderer, "checks", 0x33CC);
  gfx::Material& brick = renderer.load_material("brick.json", *richest);
  gfx::Material& moss = renderer.load_material("moss.json", *richest);
  gfx::Material& ember = renderer.load_material("ember.json", *richest);
  gfx::Material& ice = renderer.load_material("ice.json", *richest);
  gfx::Material& broken = renderer.load_material("broken.json", *richest);
  const gfx::Parameter& camera_block = renderer.find("camera");
  const gfx::Parameter& object_block = renderer.find("object");
  const gfx::Parameter& glow = renderer.find("surface.glow");

  for (std::uint32_t frame = 1; frame <= game_frames; ++frame) {
    // The frames that are still in flight keep the values that they were recorded with.
    const float heat = 0.08F * static_cast<float>(frame);
    renderer.edit(ember, glow, &heat, sizeof heat);
    if (frame == game_frames / 2) renderer.edit(moss, "autumn.json");

    gfx::CommandList& commands = renderer.begin_frame();
    const Camera camera{2.0F / 256};
    commands.set(camera_block, &camera, sizeof camera);
    commands.begin_batch();
    for (std::uint32_t tile = 0; tile < permutations * frame / game_frames; ++tile) {
      // A real game would draw without a late shader. This one waits, so that its film repeats.
      const gfx::Shader* shader = shaders[tile].get();
      if (shader == nullptr) continue;
      commands.use(*shader);
      const std::array materials{&brick, &moss, tile % 7 == 3 ? &broken : &ice, &ember};
      for (std::uint32_t i = 0; i < materials.size(); ++i) {
        const std::uint32_t x = 1 + tile % 15 * 17 + i % 2 * 8;
        const std::uint32_t y = 1 + tile / 15 * 17 + i / 2 * 8;
        const Object object{static_cast<float>(x), static_cast<float>(y), 8};
        commands.draw(*materials[i], object_block, &object, sizeof object);
      }
    }
    commands.end_batch();
    renderer.end_frame();
  }
  loading.wait();
  return true;
}
