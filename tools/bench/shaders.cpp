#include "bench/shaders.hpp"

#include <algorithm>
#include <array>

#include "bench_shaders.hpp"
#include "bindless_shaders.hpp"
#include "linked_shaders.hpp"
#include "push_shaders.hpp"
#include "sdl_shaders.hpp"
#include "storage_shaders.hpp"
#include "uniform_shaders.hpp"

namespace ferry::tool::bench {
namespace {

using Words = std::span<const std::uint32_t>;

struct PathShaders {
  Words plain_vert;
  Words lit_vert;
  Words lit_frag;
  Words textured_frag;
  Words skinned_vert;
  Words shadow_vert;
};

#define FERRY_BENCH_SHADERS(path)                                                              \
  PathShaders {                                                                                \
    path::plain_vert, path::lit_vert, path::lit_frag, path::textured_frag, path::skinned_vert, \
        path::shadow_vert                                                                      \
  }

const PathShaders& shaders_for(Path path) {
  static constexpr std::array all{
      FERRY_BENCH_SHADERS(uniform_shaders), FERRY_BENCH_SHADERS(push_shaders),
      FERRY_BENCH_SHADERS(storage_shaders), FERRY_BENCH_SHADERS(bindless_shaders),
      FERRY_BENCH_SHADERS(linked_shaders),  FERRY_BENCH_SHADERS(sdl_shaders)};
  return all.at(static_cast<std::size_t>(path));
}

/// textured.frag has this word where the number of its pipeline belongs.
constexpr std::uint32_t pipeline_placeholder = 0x5eed5eed;

}  // namespace

Words vertex_shader(Kind kind, Path path) {
  if (kind == Kind::skinned) return shaders_for(path).skinned_vert;
  return kind == Kind::lit ? shaders_for(path).lit_vert : shaders_for(path).plain_vert;
}

std::vector<std::uint32_t> fragment_shader(Kind kind, Path path, std::uint32_t pipeline) {
  Words source = bench_shaders::color_frag;
  if (kind == Kind::lit) source = shaders_for(path).lit_frag;
  if (kind == Kind::textured) source = shaders_for(path).textured_frag;
  std::vector words(source.begin(), source.end());
  std::ranges::replace(words, pipeline_placeholder, pipeline);
  return words;
}

Words shadow_shader(Path path) { return shaders_for(path).shadow_vert; }

Words surface_shader(std::size_t size) {
  constexpr std::array<Words, surface_sizes> shaders{
      bench_shaders::surface64_frag, bench_shaders::surface128_frag, bench_shaders::surface192_frag,
      bench_shaders::surface256_frag};
  return shaders.at(size);
}

Words job_shader(Path path) {
  return path == Path::push ? Words(push_shaders::job_comp) : Words(uniform_shaders::job_comp);
}

}  // namespace ferry::tool::bench
