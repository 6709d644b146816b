// ferry_draw(), which a host calls for every object.
//
// In C++, a draw is inlined where the size of its struct is a constant. Here an id chooses, once, a
// function that was compiled for the size of its block. That function calls nothing and keeps all
// its values in registers, since stores to the stack wait behind those to mapped memory.
#include <utility>

#include "c/arguments.hpp"
#include "layout/owned_type.hpp"
#include "resources/access.hpp"

namespace ferry::c {
namespace {

constexpr std::uint32_t size_step = 4;
constexpr std::uint32_t largest_fixed_size = 256;

/// Takes any arguments of ferry_draw().
FERRY_DETAIL_NOINLINE void draw_checked(FerryRecorder* recorder, FerryMesh mesh,
                                        const FerryMaterial* material, const FerryId* block,
                                        const void* bytes, std::size_t size) {
  if (recorder == nullptr) return;
  if (block == nullptr && bytes == nullptr) {
    if (material == nullptr) return recorder->draw(mesh_of(mesh));
    return recorder->draw(mesh_of(mesh), material->material);
  }
  const FerryArgument argument{.block = block, .bytes = bytes, .size = size, .material = material};
  if (recorder->gather("ferry_draw", &argument, 1))
    detail::Access::draw_values(*recorder, mesh_of(mesh), recorder->values);
}

/// The DrawCall for a block of any size, and for any state of the recorder.
FERRY_DETAIL_NOINLINE void draw_unsized(FerryRecorder& recorder, detail::PackedMesh mesh,
                                        const FerryMaterial* material, const FerryId& block,
                                        const void* bytes) {
  const Bytes value = bytes_of(block, bytes, block.id.resolved().size);
  if (material == nullptr) return recorder.draw(mesh.unpack(), value);
  recorder.draw(mesh.unpack(), material->material, value);
}

template <std::uint32_t Size, bool HasMaterial>
void draw_sized(FerryRecorder& recorder, detail::PackedMesh mesh, const FerryMaterial* material,
                const FerryId& block, const void* bytes) {
  const Bytes value = bytes_of(block, bytes, Size);
  // The size always matches. After this comparison, the compiler knows it too.
  if (block.id.resolved().size == Size) [[likely]] {
    if constexpr (HasMaterial) {
      if (detail::Access::try_draw(recorder, mesh, material->material, value)) return;
    } else {
      if (detail::Access::try_draw(recorder, mesh, value)) return;
    }
  }
  draw_unsized(recorder, mesh, HasMaterial ? material : nullptr, block, bytes);
}

template <std::uint32_t... Steps>
constexpr auto sized_draws(std::integer_sequence<std::uint32_t, Steps...> /*steps*/) {
  return std::array{DrawCalls{draw_sized<size_step*(Steps + 1), false>,
                              draw_sized<size_step*(Steps + 1), true>, size_step * (Steps + 1)}...};
}

}  // namespace

DrawCalls draw_calls_for(const ParameterId& block) {
  static constexpr auto sized =
      sized_draws(std::make_integer_sequence<std::uint32_t, largest_fixed_size / size_step>());
  const detail::Resolved& found = block.resolved();
  // A member and a resource take no draw, and the bytes of a runtime array have no one size.
  if (found.whole_type == 0 || found.size == 0 || has_sequence(*found.type))
    return {draw_unsized, draw_unsized};
  if (found.size > largest_fixed_size || found.size % size_step != 0)
    return {draw_unsized, draw_unsized, found.size};
  return sized[found.size / size_step - 1];
}

}  // namespace ferry::c

void ferry_draw(FerryRecorder* recorder, FerryMesh mesh, const FerryMaterial* material,
                const FerryId* block, const void* bytes, size_t size) {
  // A mesh with a known source is a PackedMesh as it lies in its two registers.
  static_assert(static_cast<int>(ferry::Mesh::Source::vertices) == FERRY_VERTICES);
  static_assert(static_cast<int>(ferry::Mesh::Source::tasks) == FERRY_TASKS);
  const std::uint64_t range = mesh.count | std::uint64_t{mesh.first} << 32;
  const std::uint64_t base =
      static_cast<std::uint32_t>(mesh.vertex_offset) | std::uint64_t{mesh.source} << 32;
  const ferry::detail::PackedMesh packed(range, base);
  if (block != nullptr && std::uint64_t{size} - block->draws.size < 16 && recorder != nullptr &&
      base >> 32 <= FERRY_TASKS && bytes != nullptr) [[likely]] {
    const ferry::c::DrawCalls& draws = block->draws;
    if (material == nullptr)
      return draws.without_material(*recorder, packed, material, *block, bytes);
    return draws.with_material(*recorder, packed, material, *block, bytes);
  }
  ferry::c::draw_checked(recorder, mesh, material, block, bytes, size);
}
