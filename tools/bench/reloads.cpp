#include "bench/reloads.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "bench/script.hpp"

namespace ferry::tool::bench {

Reloads reload(const Workload& workload, std::uint32_t loads, const ReloadSteps& steps) {
  std::vector<Object> objects(workload.count());
  const Camera camera = animate(workload, 0, objects);
  Reloads held{.loads = loads};
  std::vector<std::uint8_t> first_picture;
  for (std::uint32_t load = 1; load <= loads; ++load) {
    held.last = steps.draw_and_drop({load, camera, objects, workload.mesh_of, workload.meshes});
    if (load == 1) first_picture = steps.read_pixels();
    if (load == settling_loads) held.settled = held.last;
  }
  if (steps.read_pixels() != first_picture) {
    throw std::runtime_error(
        fmt::format("pictures differ: load {} did not draw what the first load drew", loads));
  }
  return held;
}

}  // namespace ferry::tool::bench
