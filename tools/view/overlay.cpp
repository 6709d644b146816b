#include "view/overlay.hpp"

#include <vector>

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "host/failure.hpp"
#include "host/pipeline.hpp"
#include "overlay_shaders.hpp"

namespace ferry::tool::view {

struct Corner {
  glm::vec2 position;
  glm::vec2 uv;
  std::uint32_t color;
};
FERRY_FIELDS(Corner, position, uv, color);

namespace {

/// Triangles that share a texture and a clipping rectangle.
struct Patch {
  Mesh mesh;
  VkRect2D scissor;
  const vk::Texture* texture;
};

struct Triangles {
  std::vector<Corner> corners;
  std::vector<Patch> patches;
};

Triangles triangles_of(const ImDrawData& lists, VkExtent2D extent) {
  const glm::vec2 size(extent.width, extent.height);
  const glm::vec2 scale(lists.FramebufferScale.x, lists.FramebufferScale.y);
  const auto pixel = [&](float x, float y) {
    return glm::uvec2(glm::clamp(glm::vec2(x, y) * scale, glm::vec2(0), size));
  };
  Triangles all;
  all.corners.reserve(static_cast<std::size_t>(lists.TotalIdxCount));
  for (int i = 0; i < lists.CmdListsCount; ++i) {
    const ImDrawList& list = *lists.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const glm::uvec2 low = pixel(command.ClipRect.x, command.ClipRect.y);
      const glm::uvec2 high = pixel(command.ClipRect.z, command.ClipRect.w);
      if (command.ElemCount == 0 || high.x <= low.x || high.y <= low.y) continue;
      all.patches.push_back(
          {Mesh::vertices(command.ElemCount, static_cast<std::uint32_t>(all.corners.size())),
           {{static_cast<int>(low.x), static_cast<int>(low.y)}, {high.x - low.x, high.y - low.y}},
           reinterpret_cast<const vk::Texture*>(command.GetTexID())});
      for (const ImDrawIdx index :
           std::span(list.IdxBuffer.Data + command.IdxOffset, command.ElemCount)) {
        const ImDrawVert& vertex = list.VtxBuffer.Data[command.VtxOffset + index];
        all.corners.push_back({glm::vec2(vertex.pos.x, vertex.pos.y) * scale * 2.0F / size - 1.0F,
                               {vertex.uv.x, vertex.uv.y},
                               vertex.col});
      }
    }
  }
  return all;
}

gpu::Image make_atlas(const gpu::Device& device) {
  unsigned char* texels = nullptr;
  int width = 0;
  int height = 0;
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&texels, &width, &height);
  const VkExtent2D extent{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  const std::span bytes(texels, std::size_t{4} * extent.width * extent.height);
  return gpu::make_texture(device, extent, VK_FORMAT_R8G8B8A8_UNORM, std::as_bytes(bytes),
                           gpu::Mipmaps::none);
}

}  // namespace

Overlay::Overlay(const host::Device& device)
    : device_(device.gpu()),
      context_(device.adopt({.route_rules = ""})),  // FERRY_ROUTES is meant for the scene
      program_(host::value_or_throw(context_.program(
          DrawnBy::ferry, {overlay_shaders::overlay_vert, overlay_shaders::overlay_frag},
          {per_frame<std::vector<Corner>>("Corners")}, {.name = "overlay"}))),
      // The picture and the font are drawn texel for pixel.
      sampler_(gpu::make_sampler(
          device_,
          {.mag_filter = VK_FILTER_NEAREST, .min_filter = VK_FILTER_NEAREST, .mipmaps = false})),
      atlas_(make_atlas(device_)),
      font_{atlas_.view(), sampler()} {
  ImGui::GetIO().Fonts->SetTexID(id_of(font_));
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

ImTextureID Overlay::id_of(vk::Texture& texture) { return reinterpret_cast<ImTextureID>(&texture); }

void Overlay::record(VkCommandBuffer cmd, FrameNumber frame, FrameNumber last_finished,
                     const gpu::Target& target, const ImDrawData& lists) {
  if (pipeline_.get() == VK_NULL_HANDLE) {
    pipeline_ = host::make_pipeline(device_, target, program_, {.blend = gpu::Blend::alpha});
  }
  const Triangles triangles = triangles_of(lists, target.options().extent);
  vk::Recorder recorder = context_.begin_frame(frame, last_finished).record(cmd);
  target.begin(cmd, {{0, 0, 0, 1}});
  recorder.use(program_, pipeline_.get());
  if (!triangles.corners.empty()) recorder.set(triangles.corners);
  for (const Patch& patch : triangles.patches) {
    recorder.scissor(patch.scissor);
    recorder.bind("image", *patch.texture);
    recorder.draw(patch.mesh);
  }
  gpu::Target::end(cmd);
  host::value_or_throw(recorder.finish());
}

}  // namespace ferry::tool::view
