// A game that shows a tile for each permutation of its shader, as they arrive.
#pragma once

#include <cstdint>

#include "gfx.hpp"

inline constexpr std::uint32_t game_frames = 8;
inline constexpr std::uint32_t most_permutations = 200;

/// Draws `game_frames` frames. Returns false if the first shader does not load.
bool play(gfx::Renderer& renderer, std::uint32_t permutations);
