#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/layout/shader_type.hpp>

#include <cstdint>

namespace ferry {

/// GLSL's rules for laying out a block.
enum class Packing : std::uint8_t { std140, std430 };

/// The block that GLSL makes of `host` written out member for member, in the order of FERRY_FIELDS:
/// arrays stay arrays and structs stay structs (so describe vectors with FERRY_VECTOR), matrices
/// are column-major, and bool, enums and narrower integers take 32 bits. Fails with unsupported for
/// a std::span or std::vector, and with limit_exceeded past 2 GiB.
Result<ShaderType> lay_out(const HostType& host, Packing packing);

}  // namespace ferry
