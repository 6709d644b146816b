// Materials that many objects share.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "bench/lit.hpp"
#include "bench/materials.hpp"

namespace ferry::tool::bench {

/// It has the layout of std430, and is also an element of the baselines' material table.
template <class BlockType, std::size_t Textures>
struct alignas(16) SharedMaterial {
  using Block = BlockType;
  Block block;
  /// Indices of the workload's textures: "albedo", and then "glow".
  std::array<std::uint32_t, Textures> textures;
};

using LitMaterial = SharedMaterial<Paint, 2>;
using TexturedMaterial = SharedMaterial<Surface<4>, 1>;

/// All shared materials of a workload. The baselines see them as bytes, and so serve either kind.
class MaterialLibrary {
 public:
  MaterialLibrary() = default;
  template <class Source>
  explicit MaterialLibrary(std::vector<Source> all) : all_(std::move(all)) {}

  template <class Source>
  [[nodiscard]] std::span<const Source> as() const {
    return std::get<std::vector<Source>>(all_);
  }

  [[nodiscard]] std::uint32_t size() const {
    return static_cast<std::uint32_t>(std::visit([](const auto& all) { return all.size(); }, all_));
  }
  [[nodiscard]] std::span<const std::byte> block(std::size_t index) const {
    return std::visit(
        [=](const auto& all) { return std::as_bytes(std::span(&all[index].block, 1)); }, all_);
  }
  [[nodiscard]] std::span<const std::uint32_t> textures(std::size_t index) const {
    return std::visit(
        [=](const auto& all) { return std::span<const std::uint32_t>(all[index].textures); }, all_);
  }
  [[nodiscard]] std::span<const std::byte> table() const {
    return std::visit([](const auto& all) { return std::as_bytes(std::span(all)); }, all_);
  }

 private:
  std::variant<std::vector<LitMaterial>, std::vector<TexturedMaterial>> all_;
};

/// Each has `count` materials, over `textures` textures.
MaterialLibrary generate_lit_materials(std::uint32_t count, std::uint32_t textures);
MaterialLibrary generate_textured_materials(std::uint32_t count, std::uint32_t textures);

}  // namespace ferry::tool::bench
