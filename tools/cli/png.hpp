#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace ferry::tool::cli {

/// Writes the colours of `rgba` (top row first) as an 8-bit RGB PNG. An earlier file is replaced in
/// one step, so it stays whole if this throws.
void write_png(const std::filesystem::path& file, std::uint32_t width, std::uint32_t height,
               std::span<const std::uint8_t> rgba);

}  // namespace ferry::tool::cli
