// The snippets of docs/lists.md on lists of any order. To stay short, `*` stops at an error.
// The functions' arguments stand for what the reader's renderer has.
// clang-format off
#include <ferry/ferry.hpp>

namespace manual_lists {

using namespace ferry;
using namespace ferry::vk;

void whole_scene(const Context& context, const Layout& layout, const Program& program,
                 VkPipeline pipeline, VkBuffer vertices, VkBuffer indices, AnyTable& objects,
                 Mesh mesh, RowHandle crate, const Material& wood, Recorder& pass,
                 const Bytes& camera) {
  auto scene = context.draw_list(layout, objects, Order::any);

  DrawPipeline opaque(program, pipeline);
  DrawGeometry props;
  props.vertex_buffer(0, vertices).index_buffer(indices, VK_INDEX_TYPE_UINT32);
  DrawHandle drawn = *scene->insert(opaque, props, mesh, crate, wood);

  pass.upload(*scene);
  pass.use(layout);
  pass.set(camera);
  pass.draw(*scene);
}

void shadows(Recorder& pass, const DrawList& scene, VkPipeline sky, VkPipeline foliage,
             const DrawPipeline& shadow, const DrawPipeline& masked_shadow) {
  pass.draw(scene, [&](VkPipeline own) {
    if (own == sky) return DrawPipeline();   // leaves its draws out
    return own == foliage ? masked_shadow : shadow;
  });
}

void reload(DrawList& scene, const DrawPipeline& opaque, const Program& next, VkPipeline recreated) {
  std::uint32_t changed = *scene.replace(opaque, DrawPipeline(next, recreated));
}

}  // namespace manual_lists
