#pragma once

#include <ferry/detail/lane.hpp>
#include <ferry/vulkan/table.hpp>

#include <memory>
#include <span>
#include <vector>

#include "memory/block_value.hpp"
#include "memory/page_chain.hpp"
#include "vulkan/material_version.hpp"

namespace ferry::vk {

/// The values that a recorder was given for one family's blocks, and which of them a draw reads.
class GivenValues {
 public:
  using Value = ferry::detail::Value;

  /// What one argument of a draw stood for.
  struct Argument {
    /// Nothing for a material.
    std::optional<std::uint32_t> block;
    /// If it is a row that the shader reads where it lies.
    const TableState* table = nullptr;
    std::uint32_t row = 0;
  };

  /// Values with runtime arrays go straight into `pages`.
  GivenValues(const Family& family, PageChain& pages)
      : family_(family), pages_(pages), blocks_(family.deliveries.size()) {}

  /// Empties it for a new recorder, of `frame`.
  void begin(FrameNumber frame);
  /// Lets go of the material.
  void end() { standing_material_.reset(); }

  /// These two return whether anything changed.
  Result<bool> set(std::uint32_t block, const void* value);
  Result<bool> set(const Material& material);

  /// Says that bind() gave one of the host's objects since the material. Returns whether that hides
  /// another of the material's.
  bool override_object(const ResourceElement& part);
  /// What set() gave a block, itself or in a material.
  [[nodiscard]] const BlockValue& standing(std::uint32_t block) const;

  /// Chooses the values for one draw of `program`; the calls below then describe that draw.
  Result<void> choose(const Family::Member& program, std::span<const Value> arguments);
  [[nodiscard]] std::span<const Argument> arguments() const { return arguments_; }
  [[nodiscard]] const MaterialVersion* material() const { return material_; }
  /// The parts of material() that the draw does not take.
  [[nodiscard]] std::span<const ResourceElement> overridden() const {
    return material_stands_ ? overridden_ : std::span<const ResourceElement>();
  }
  [[nodiscard]] const BlockValue& chosen(std::uint32_t block) const {
    return *blocks_[block].chosen;
  }
  [[nodiscard]] bool is_argument(std::uint32_t block) const { return blocks_[block].is_argument; }
  /// Whether an argument gives the same again as long as its own bytes are the same. A span or a
  /// row can stay the same while what it names changes.
  [[nodiscard]] bool can_repeat(std::size_t argument, const HostType& type) const {
    const auto& block = arguments_[argument].block;
    return type.kind != HostType::Kind::row &&
           !(block && family_.schema.blocks()[*block].copy.has_runtime_array());
  }
  /// Notes where a chosen value that had no place was put.
  void place(std::uint32_t block, const Placement& place);

 private:
  struct BlockState {
    BlockValue standing;
    BlockValue argument;
    /// Has a place in a table, and no bytes.
    BlockValue row;
    const BlockValue* chosen = nullptr;
    bool is_argument = false;
  };

  bool override_part(const ResourceElement& part);
  /// `material` may be null.
  [[nodiscard]] const BlockValue& value_with(std::uint32_t block, const MaterialVersion* material,
                                             std::span<const ResourceElement> overridden) const;
  Result<bool> assign(std::uint32_t block, BlockValue& held, const void* value);
  Result<const MaterialVersion*> accept(const Material& material) const;
  Result<void> take(const Family::Member& program, const HostType& type, const void* value,
                    const TableRow* row);
  Result<void> take_row(std::uint32_t block, const TableRow& row);

  const Family& family_;
  PageChain& pages_;
  FrameNumber frame_ = 0;
  std::vector<BlockState> blocks_;
  std::shared_ptr<const MaterialVersion> standing_material_;
  /// Its parts that set() or bind() gave since.
  std::vector<ResourceElement> overridden_;

  std::vector<Argument> arguments_;
  const MaterialVersion* material_ = nullptr;
  bool material_stands_ = false;
};

}  // namespace ferry::vk
