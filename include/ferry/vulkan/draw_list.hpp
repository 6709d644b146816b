// Draws that last across frames, so that an object which does not change costs nothing.
#pragma once

#include <ferry/resources/draw_list.hpp>
#include <ferry/vulkan/program.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>

namespace ferry::vk {

using ferry::DrawHandle;
using ferry::DrawList;
using ferry::GpuDrawList;

/// The pipeline of a draw in an order-free list, with the program that it was created from.
class DrawPipeline : public AnyDrawPipeline {
 public:
  /// An empty one, which no draw can have.
  DrawPipeline() = default;
  DrawPipeline(const Program& program, VkPipeline pipeline);
};

/// A program with its shader objects. Made by Program::shader_objects(), for Commands::use() and
/// wherever a list takes a DrawPipeline. A value, which owns no VkShaderEXT.
///
/// A list chooses the order of its pipelines. So if it has both kinds, its pipelines must leave
/// dynamic all the state that its shader objects need.
class ShaderObjects : public DrawPipeline {
 public:
  /// An empty one, which no draw can have.
  ShaderObjects() = default;

  /// What Commands::draw(list, choose) passes for these. It is only to be compared.
  [[nodiscard]] VkPipeline id() const;

 private:
  friend class Program;
  friend class Commands;
};

/// The buffers of a draw in an order-free list. An empty one suits shaders without vertex input.
class DrawGeometry : public AnyDrawGeometry {
 public:
  /// These take what the recorder's calls of the same names do.
  DrawGeometry& vertex_buffer(std::uint32_t binding, VkBuffer buffer, VkDeviceSize offset = 0);
  DrawGeometry& index_buffer(VkBuffer buffer, VkIndexType type, VkDeviceSize offset = 0);
};

}  // namespace ferry::vk
