#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/layout/shader_type.hpp>

#include <cstdint>

namespace ferry {

/// The rules for laying out a block.
enum class Packing : std::uint8_t {
  std140,
  std430,
  /// GL_EXT_scalar_block_layout. As in glslang, a member may lie in the tail padding of the struct
  /// or array before it.
  scalar,
  /// WGSL's uniform address space: std140, except that matrix columns are not padded to 16 bytes.
  /// WGSL does not pad arrays and structs to 16 bytes itself, but refuses those that are not, so
  /// the shader may need `@align` and `@size` to reach this layout.
  wgsl_uniform,
  /// WGSL's storage address space, and its uniform one with `uniform_buffer_standard_layout`.
  wgsl_storage,
  /// The same, but a struct of x, y, z, w or r, g, b, a is a vector, as in the storage blocks that
  /// ferry fills on WebGPU.
  wgsl_storage_vectors,
};

/// The block that a shader makes of `host` written out member for member, in the order of
/// FERRY_FIELDS: arrays stay arrays and structs stay structs (so describe vectors with
/// FERRY_VECTOR), matrices are column-major, and bool, enums and narrower integers take 32 bits.
/// A std::span or std::vector that is the whole block, or its last member, is a runtime array.
/// footprint(), in <ferry/layout/packing_rules.hpp>, gives the block's alignment and padded size.
///
/// Fails with unsupported for a sequence anywhere else or in wgsl_uniform, and for a type that the
/// language lacks, such as a double in WGSL; and with limit_exceeded past 2 GiB.
Result<ShaderType> lay_out(const HostType& host, Packing packing);

}  // namespace ferry
