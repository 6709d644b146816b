// Draws a few frames of sprites over a backdrop, with the pass as it was before ferry or after.
#include <cstdio>
#include <string_view>
#include <vector>

#include "sprites.hpp"

namespace {

constexpr std::uint32_t frames = 6;
constexpr std::uint32_t columns = 16;

/// Each frame has two more rows than the last, and other colours.
std::vector<Sprite> make_sprites(std::uint32_t frame) {
  std::vector<Sprite> sprites;
  for (std::uint32_t y = 0; y < 2 * frame; ++y) {
    for (std::uint32_t x = 0; x < columns; ++x) {
      sprites.push_back({.transform = {{0.75F, 0, 0}, {0, 0.5F, 0}, {x, y, 1}},
                         .colour = static_cast<std::uint8_t>(1 + (x + y + frame) % 3),
                         .tint = glm::vec3(255 - 8 * x, 255 - 8 * y, 255 - 16 * frame) / 255.0F});
    }
  }
  return sprites;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view version = argc == 3 ? argv[1] : "";
  if (version != "before" && version != "after") {
    std::fputs("usage: renderer before|after OUT.ppm\n", stderr);
    return 2;
  }
  Engine engine(frames);
  const auto pass = version == "before" ? make_sprites_before(engine) : make_sprites_after(engine);

  std::uint64_t calls = 0;
  for (std::uint32_t number = 1; number <= frames; ++number) {
    const Camera camera{.scroll = {0, -0.25F * static_cast<float>(number)}, .zoom = 2.0F / columns};
    const Frame frame = engine.begin_frame();
    calls += pass->draw(frame, camera, make_sprites(number));
    host_submit(&engine);
  }
  std::printf("%d draw calls\n", static_cast<int>(calls));
  return host_save(&engine, argv[2]) ? 0 : 1;
}
