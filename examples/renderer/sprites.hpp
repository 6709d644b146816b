// The pass that moves to ferry. Both versions take the game's own structs and the same shaders.
#pragma once

#include <glm/mat3x3.hpp>

#include <memory>
#include <span>

#include "engine.hpp"

struct Camera {
  glm::vec2 scroll;
  float zoom;
};

struct Sprite {
  glm::mat3 transform;
  std::uint8_t colour;
  glm::vec3 tint;
};

/// Drop it after its frames have finished, and before the engine.
class SpritePass {
 public:
  virtual ~SpritePass() = default;
  /// Returns the number of draw calls.
  virtual std::uint64_t draw(const Frame& frame, const Camera& camera,
                             std::span<const Sprite> sprites) = 0;
};

std::unique_ptr<SpritePass> make_sprites_before(Engine& engine);
std::unique_ptr<SpritePass> make_sprites_after(Engine& engine);
