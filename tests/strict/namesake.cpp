#include "strict/namesake.hpp"

namespace ferry::test::types_test {
namespace {

struct Local {
  std::uint32_t id;
  std::uint32_t last = ~id;
};
FERRY_FIELDS(Local, id, last);

}  // namespace

BlockDeclaration declare_namesake(Address block) { return per_draw<Local>(block); }
void set_namesake(vk::Commands& pass, std::uint32_t id) { pass.set(Local{id}); }
void draw_namesake(vk::Commands& pass, std::uint32_t id) { pass.draw(triangle, Local{id}); }
Result<void> set_namesake(vk::Material& material, std::uint32_t id) {
  return material.set(Local{id});
}

}  // namespace ferry::test::types_test
