// The row hand/sdl in a program that was built without SDL's headers.
#include "bench/sdl/row.hpp"

namespace ferry::tool::bench::sdl {

std::unique_ptr<Player> Rival::make_player(const Workload& /*workload*/) {
  throw Unavailable("this program was built without SDL 3.4 (see environment.yml)");
}

}  // namespace ferry::tool::bench::sdl
