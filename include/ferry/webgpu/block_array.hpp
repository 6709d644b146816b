// The classic array of uniform blocks with dynamic offsets, on its own: no program, your WGSL.
#pragma once

#include <ferry/error.hpp>
#include <ferry/webgpu/header.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace ferry::webgpu {

class BlockArrayState;

struct BlockArrayOptions {
  std::uint32_t count = 0;
  /// These two are for its bind group layout.
  std::uint32_t binding = 0;
  decltype(WGPUBindGroupLayoutEntry::visibility) visibility =
      WGPUShaderStage_Vertex | WGPUShaderStage_Fragment | WGPUShaderStage_Compute;
};

/// Where a block is: `wgpuRenderPassEncoderSetBindGroup(pass, number, at.group, 1, &at.offset)`.
/// The handles live as long as the array does.
struct BlockOffset {
  WGPUBindGroup group;
  std::uint32_t offset;
  /// For a bind group of your own, with AnyBlockArray::binding_size(). Blocks may be in several.
  WGPUBuffer buffer;
};

/// What a BlockArray does whatever its type.
///
/// A draw reads the value that its block had when you asked for the offset. All writes to a WebGPU
/// queue land before the next submit, so a block that you update after that, and before its frame
/// is reported submitted, moves to a spare slot. Otherwise its offset never changes, and a render
/// bundle can be replayed with fresh data.
///
/// A shared handle, for one thread at a time.
class AnyBlockArray {
 public:
  /// For a draw of the newest frame begun, so call Context::begin_frame() once a frame. Fails with
  /// wrong_order before the first, and with limit_exceeded if there is no such block.
  [[nodiscard]] Result<BlockOffset> offset(std::uint32_t index) const;
  /// Sends the blocks that changed, in at most 8 writes to each buffer. Call it before you submit.
  void upload();

  /// Has one uniform binding, with hasDynamicOffset and a minBindingSize of binding_size().
  [[nodiscard]] WGPUBindGroupLayout layout() const;
  /// Declares the binding at `group`, `fn name()` and its members' accessors, to append to your
  /// WGSL. Its structs are named `name_T`. If one has an f16, `enable f16;` is yours to write.
  /// Fails with invalid_argument if `name` is no identifier.
  [[nodiscard]] Result<std::string> wgsl(const std::string& name, std::uint32_t group) const;

  /// Bytes of one block, as the shader sees it.
  [[nodiscard]] std::uint32_t binding_size() const;
  /// Bytes between blocks: binding_size(), aligned as the created device requires.
  [[nodiscard]] std::uint32_t stride() const;
  [[nodiscard]] std::uint32_t size() const;

 private:
  friend class Context;
  template <class T>
  friend class BlockArray;

  explicit AnyBlockArray(std::shared_ptr<BlockArrayState> state) : state_(std::move(state)) {}
  Result<void> update_block(std::uint32_t index, const void* value);

  std::shared_ptr<BlockArrayState> state_;
};

/// A fixed number of blocks of T, all zero at first, in Packing::wgsl_uniform. Made by
/// Context::block_array().
template <class T>
class BlockArray : public AnyBlockArray {
 public:
  /// Legal at any time. Fails with limit_exceeded if `index` is past the end, and with over_budget
  /// if it needs a spare slot and there is no memory.
  Result<void> update(std::uint32_t index, const T& value) { return update_block(index, &value); }

 private:
  friend class Context;
  explicit BlockArray(AnyBlockArray array) : AnyBlockArray(std::move(array)) {}
};

}  // namespace ferry::webgpu
