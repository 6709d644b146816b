// Where the plain WebGPU of tools/wgpu meets the library.
#pragma once

#include <ferry/webgpu.hpp>

#include "host/failure.hpp"
#include "wgpu/device.hpp"

namespace ferry::tool::host {

enum class VertexStorage : std::uint8_t {
  allowed,
  /// As in compatibility mode, where the batch route reads uniform arrays in chunks.
  withheld,
};

/// A new context. Throws Failure.
inline webgpu::Context adopt(const wgpu::Device& device, const webgpu::Options& options = {},
                             VertexStorage storage = VertexStorage::allowed) {
  return value_or_throw(webgpu::Context::adopt(
      {device.handle(), device.adapter(), storage == VertexStorage::allowed}, options));
}

}  // namespace ferry::tool::host
