// Compiles GLSL with glslang, on any thread.
#pragma once

#include <ferry/error.hpp>

#include <cstdint>
#include <filesystem>
#include <vector>

/// `file` ends in .vert or .frag. `defines` are lines that go before its first.
ferry::Result<std::vector<std::uint32_t>> compile_glsl(const std::filesystem::path& file,
                                                       const char* defines);
