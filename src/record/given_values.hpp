#pragma once

#include <ferry/detail/lane.hpp>

#include <memory>
#include <span>
#include <vector>

#include "memory/block_value.hpp"
#include "memory/frame_pages.hpp"
#include "plan/schema.hpp"
#include "record/table_watch.hpp"

namespace ferry {

/// The values that a recorder was given for one family's blocks, and which of them a draw reads.
///
/// `Lasting` names an API's Family, Material, MaterialVersion, Table and TableRow, and has:
/// - `accept(version, family)`: the version that `family` reads, which a draw then uses;
/// - `place_of(row, family, block, frame)`: where the shader reads a row, which `frame` then uses;
///   or nothing if a draw must copy it from the CPU.
template <class Lasting>
class GivenValues {
  using Family = typename Lasting::Family;
  using Member = typename Family::Member;
  using Material = typename Lasting::Material;
  using MaterialVersion = typename Lasting::MaterialVersion;
  using Table = typename Lasting::Table;
  using TableRow = typename Lasting::TableRow;

 public:
  using Value = detail::Value;

  /// What one argument of a draw stood for.
  struct Argument {
    /// Nothing for a material.
    std::optional<std::uint32_t> block;
    /// If it is a row that the shader reads where it lies.
    const Table* table = nullptr;
    std::uint32_t row = 0;
  };

  GivenValues(const Family& family, FramePages& pages)
      : family_(family), pages_(pages), blocks_(family.deliveries.size()) {}

  [[nodiscard]] const Family& family() const { return family_; }

  /// Empties it for a new recorder, of `frame`.
  void begin(FrameNumber frame);
  /// Lets go of the material.
  void end() { standing_material_.reset(); }

  /// Takes a value or a material. Returns whether anything changed. It leaves `pages.per_draw` be.
  Result<bool> set(const Address* block, const Value& value);

  /// Says that bind() gave one of the host's objects since the material. Returns whether that hides
  /// another of the material's.
  bool override_object(const ResourceElement& part);
  /// What set() gave a block, itself or in a material.
  [[nodiscard]] Result<std::string> dump(const Address& block) const;

  /// Chooses the values for one draw of `program`; the calls below then describe that draw.
  Result<void> choose(const Member& program, std::span<const Value> arguments);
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
  /// For the API to note the bound tables that the draw reads.
  [[nodiscard]] TableWatch& tables() { return tables_; }
  [[nodiscard]] const TableWatch& tables() const { return tables_; }
  /// Whether an argument gives the same again as long as its own bytes are the same. A span or a
  /// row can stay the same while what it names changes.
  [[nodiscard]] bool can_repeat(std::size_t argument, const HostType& type) const {
    const auto& block = arguments_[argument].block;
    return type.kind != HostType::Kind::row &&
           !(block && family_.schema.blocks()[*block].copy.has_runtime_array());
  }
  /// Whether a lane may take a block's values. Those in buffers go into `pages.per_draw`.
  [[nodiscard]] bool is_streamed(std::uint32_t block) const {
    const Schema::Block& declared = family_.schema.blocks()[block];
    return declared.frequency == Frequency::per_draw && !declared.copy.has_runtime_array() &&
           declared.copy.fixed_size() <= largest_streamed_block;
  }

  /// Where the chosen value of a block that takes a buffer is. One that is nowhere yet is copied
  /// into a page.
  Result<Placement> place(std::uint32_t block, const Member& program);
  /// The same for the draw's record. Records lie at multiples of their stride from the start of a
  /// page or table, so an index is all that a draw needs.
  Result<Placement> place_record(const Member& program);

 private:
  /// Larger values would get pages larger than the records' descriptor may span.
  static constexpr std::uint32_t largest_streamed_block = 64U << 10;

  struct BlockState {
    BlockValue standing;
    BlockValue argument;
    /// Has a place in a table, and no bytes.
    BlockValue row;
    const BlockValue* chosen = nullptr;
    bool is_argument = false;
  };

  Result<bool> set(std::uint32_t block, const void* value);
  Result<bool> set(const Material& material);
  bool override_part(const ResourceElement& part);
  /// `material` may be null.
  [[nodiscard]] const BlockValue& value_with(std::uint32_t block, const MaterialVersion* material,
                                             std::span<const ResourceElement> overridden) const;
  Result<bool> assign(std::uint32_t block, BlockValue& held, const void* value);
  Result<const MaterialVersion*> accept(const Material& material) const;
  Result<void> take(const Member& program, const HostType& type, const void* value,
                    const TableRow* row);
  Result<void> take_row(std::uint32_t block, const TableRow& row);

  const Family& family_;
  FramePages& pages_;
  FrameNumber frame_ = 0;
  std::vector<BlockState> blocks_;
  std::shared_ptr<const MaterialVersion> standing_material_;
  /// Its parts that set() or bind() gave since.
  std::vector<ResourceElement> overridden_;

  std::vector<Argument> arguments_;
  TableWatch tables_;
  const MaterialVersion* material_ = nullptr;
  bool material_stands_ = false;
};

}  // namespace ferry
