#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "gpu/instance.hpp"

namespace ferry::test {

/// Plays the game of examples/engine with no code of ferry's: the shaders as they were compiled,
/// and a uniform buffer for each block of each draw, packed by hand. Returns the RGB bytes of all
/// frames.
std::string play_by_hand(const std::filesystem::path& assets, std::uint32_t permutations,
                         const std::shared_ptr<tool::gpu::ValidationLog>& log);

}  // namespace ferry::test
