// All that the game sees of graphics. There is no template in it, and nothing of Vulkan or ferry.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gfx {

/// The renderer owns these, and they last as long as it does.
struct Shader;
struct Material;
struct Parameter;

/// Records one frame. A block's bytes are its members one after another, without padding.
class CommandList {
 public:
  /// Draws between these two may merge. They keep their order.
  virtual void begin_batch() = 0;
  virtual void end_batch() = 0;
  /// Gives a block its value for all later draws, whatever their shaders.
  virtual void set(const Parameter& block, const void* data, std::size_t size) = 0;
  virtual void use(const Shader& shader) = 0;
  /// Draws a quad, with a value of `block` for this draw alone. It is skipped if the material lacks
  /// something that the shader reads.
  virtual void draw(const Material& material, const Parameter& block, const void* data,
                    std::size_t size) = 0;

 protected:
  ~CommandList() = default;
};

/// Files are named from the folder of assets. A bad one is reported, and the game goes on.
class Renderer {
 public:
  /// Compiles the surface shader with these `#define` lines. Null if that fails. This call alone is
  /// safe on any thread, at any time.
  virtual const Shader* load_shader(const char* defines) = 0;
  /// Makes a square texture of RGBA texels, for materials to name.
  virtual void add_texture(const char* name, std::uint32_t side, const std::uint8_t* texels) = 0;
  /// Reads a JSON file, and reports what it lacks for `shader`. If the file is wrong, the material
  /// draws nothing.
  virtual Material& load_material(const char* file, const Shader& shader) = 0;
  /// Looks up a block or a member, such as "surface.layers[1].colour", which must exist.
  virtual const Parameter& find(const char* path) = 0;

  /// These two change a material for the draws that follow. One that fails changes nothing.
  virtual void edit(Material& material, const char* file) = 0;
  virtual void edit(Material& material, const Parameter& member, const void* data,
                    std::size_t size) = 0;

  virtual CommandList& begin_frame() = 0;
  /// Submits the frame, and does not wait for it.
  virtual void end_frame() = 0;

 protected:
  ~Renderer() = default;
};

}  // namespace gfx
