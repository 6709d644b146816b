// An engine that has adopted ferry. Its materials are JSON files, its shader permutations arrive on
// a loading thread while frames are in flight, and its game sees only an interface.
//
//   gfx.hpp             the interface, and game.cpp its user
//   ferry_renderer.cpp  ferry behind the interface; start reading there
//   material_file.cpp   from JSON to a material
//
// assets/broken.json lacks a texture on purpose. Its draws are skipped, and the others go on.
#include "ferry_renderer.hpp"

#include <cstdio>
#include <cstdlib>

#include "game.hpp"

int main(int argc, char** argv) {
  const auto permutations = argc == 4 ? std::strtoul(argv[2], nullptr, 10) : 0;
  if (permutations == 0 || permutations > most_permutations) {
    std::fprintf(stderr, "usage: engine ASSETS PERMUTATIONS OUT.ppm (with 1 to %u permutations)\n",
                 most_permutations);
    return 2;
  }
  Engine engine(game_frames);
  FerryRenderer renderer(engine, argv[1]);
  return play(renderer, static_cast<std::uint32_t>(permutations)) && host_save(&engine, argv[3])
             ? 0
             : 1;
}
