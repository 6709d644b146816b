#include "linked/game.hpp"

namespace game {

namespace vk = ferry::vk;

template <int Kind>
struct Own {
#if FERRY_GAME_VERSION == 1
  std::uint32_t id;
  std::uint32_t last;
#else
  std::uint32_t last;
  std::uint32_t id;
#endif

  static Own of(std::uint32_t number) {
    Own made{};
    made.id = number;
    made.last = ~number;
    return made;
  }
};
template <int Kind>
FERRY_FIELDS(Own<Kind>, id, last);
using Surface = Own<0>;
using Object = Own<1>;

extern "C" [[gnu::visibility("default")]] const Calls game_calls;
const Calls game_calls{
    [](const vk::Context& context, std::vector<ferry::ShaderCode> stages) {
      return context.program(
          ferry::DrawnBy::ferry, std::move(stages),
          {ferry::per_frame<Camera>("camera"), ferry::per_frame<std::vector<std::uint32_t>>("list"),
           ferry::per_material<Surface>("material"), ferry::per_draw<Object>("object")});
    },
    [](const vk::Context& context, const vk::Program& program, std::uint32_t id) {
      return context.material(program, {}, Surface::of(id));
    },
    [](vk::Material& material, std::uint32_t id) { return material.set(Surface::of(id)); },
    [](const vk::Context& context, const vk::Program& program, std::uint32_t id,
       ferry::RowHandle& row) -> ferry::Result<vk::AnyTable> {
      auto table = context.table<Object>(program, "object");
      if (!table) return table.error();
      row = *table->insert(Object::of(id));
      return vk::AnyTable(*table);
    },
    [](vk::Commands& pass, std::uint32_t id) {
      pass.draw(ferry::Mesh::vertices(3), Object::of(id));
    },
    [](vk::Commands& pass, std::uint32_t id) { pass.set(Camera{id}); }};

}  // namespace game
