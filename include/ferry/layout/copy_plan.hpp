// Matches a C++ type to a shader's block, and packs values of the one into the other.
#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/layout/shader_type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace ferry {

/// The copies that turn a C++ value into a block's bytes: one memcpy where the layouts agree.
class CopyPlan {
 public:
  /// What becomes of a named member of the block that the host's type lacks.
  enum class Missing : std::uint8_t { error, zero };

  /// Matches members by name, or by order where the block has no names. A type that is not a
  /// struct fills a block with one member, and so does a struct if that member is one too.
  /// Numbers must be of the same type, but bool, enums and narrower integers are widened.
  /// Fails with missing_member or type_mismatch, naming the member on both sides.
  /// Its time and the plan's size do not grow with the lengths of arrays.
  static Result<CopyPlan> match(const HostType& host, const ShaderType& block,
                                Missing missing = Missing::error);

  /// The block's size, without its runtime array.
  [[nodiscard]] std::uint32_t fixed_size() const { return fixed_size_; }
  /// fixed_size() rounded up to 16 bytes, since shaders load whole vectors.
  [[nodiscard]] std::uint32_t padded_size() const { return (fixed_size_ + 15) & ~15U; }
  [[nodiscard]] bool has_runtime_array() const { return tail_.has_value(); }
  /// Whether a memcpy of the whole value packs it, given padded_size() bytes.
  [[nodiscard]] bool is_verbatim() const { return verbatim_; }

  /// The bytes that `value`, of the matched type, needs.
  [[nodiscard]] std::size_t packed_size(const void* value) const;
  /// Writes `value` into the packed_size() bytes at `block`, and never reads them. What padding
  /// holds afterwards is unspecified.
  void pack(std::byte* block, const void* value) const;

  /// The same two, given the elements of its runtime array. They call none of the code that the
  /// plan was matched in, which may have been unloaded since.
  [[nodiscard]] std::size_t packed_size(Items items) const {
    return tail_ ? tail_->to + items.count * tail_->loop.to_stride : fixed_size_;
  }
  void pack(std::byte* block, const void* value, Items items) const;
  /// Whether the block is just a runtime array, whose elements are packed as they lie.
  [[nodiscard]] bool is_verbatim_array() const {
    return tail_ && tail_->verbatim && tail_->to == 0;
  }

  /// Those elements, where `type` is the caller's own description of the matched type.
  [[nodiscard]] Items items_in(const void* value, const HostType& type) const;

  /// Those of a value whose elements follow from the array's offset on; nothing unless `bytes` end
  /// with a whole one. Requires a runtime array.
  [[nodiscard]] std::optional<Items> items_in(std::span<const std::byte> bytes) const;
  /// The same without a runtime array, given padded_size() bytes. It fills the
  /// padding of a block of up to 4 KiB too, which is several times faster in write-combined memory.
  void pack_padded(std::byte* block, const void* value) const;

  /// The inverse of pack(), without a runtime array. Members that the block lacks are left alone.
  void unpack(const std::byte* block, void* value) const;

  struct Move {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t size;
  };
  /// The copies that carry each member that both have from this plan's block into that of `other`,
  /// a plan for the same C++ type. Runtime arrays are left out.
  [[nodiscard]] std::vector<Move> moves_to(const CopyPlan& other) const;

 private:
  friend class Matcher;
  friend class StepList;

  struct Step {
    /// The matcher notes the first six. The rest are their commonest cases, which it picks last.
    enum class Kind : std::uint8_t {
      copy,
      zero_extend,
      sign_extend,
      boolean,
      loop,
      zero,
      copy_4,
      copy_8,
      copy_12,
      copy_16_to_128,
      mat3,
      byte_to_32,
    };
    Kind kind;
    /// Of the integer that an extension writes.
    std::uint8_t extended_size;
    std::uint32_t from;
    std::uint32_t to;
    /// The bytes to read; for a loop, its index in loops_.
    std::uint32_t size;
  };
  using Steps = std::vector<Step>;

  /// The same steps for each element of an array, so that a plan's size is not the array's.
  struct Loop {
    std::uint32_t count;
    std::uint32_t from_stride;
    std::uint32_t to_stride;
    Steps steps;
  };

  /// A sequence and the runtime array that it fills. The sequence gives the loop's count.
  struct Tail {
    const HostType* sequence;
    std::uint32_t from;
    std::uint32_t to;
    Loop loop;
    /// Whether one memcpy packs all its elements.
    bool verbatim;
  };

  /// Sixteen bytes of the block, as four words that each come from one load within the value.
  struct Gather {
    /// Returns false if that word has several sources.
    bool plan(std::size_t word, std::span<const std::int64_t> origins, std::uint32_t value_size);
    void write(std::byte* to, const std::byte* value) const;

    using Words = std::array<std::uint32_t, 4>;
    Words from = {};
    Words shift = {};
    Words mask = {};
    /// The bit to extend, if any.
    Words sign = {};
  };

  /// Among `vectors_`, these stand for the next of `gathers_`, and for the end.
  static constexpr std::uint32_t gathered = UINT32_MAX - 1;
  static constexpr std::uint32_t no_vector = UINT32_MAX;

  void plan_vectors(std::uint32_t value_size);
  void run(const Steps& steps, std::byte* to, const std::byte* from) const;
  void run_rare(const Step& step, std::byte* to, const std::byte* from) const;
  void run_loop(const Loop& loop, std::size_t count, std::byte* to, const std::byte* from) const;
  void run_backwards(const Steps& steps, const std::byte* block, std::byte* value) const;
  struct Piece;
  void add_pieces(const Steps& steps, std::uint32_t from, std::uint32_t to,
                  std::vector<Piece>& pieces) const;

  Steps steps_;
  /// For unpacking: the same copies, not joined across gaps, since in C++ a gap may be a member.
  Steps exact_steps_;
  /// For pack_padded(): where in the value each 16 bytes of the block are. It is empty if the block
  /// is too large, or some word has two sources.
  std::vector<std::uint32_t> vectors_;
  std::vector<Gather> gathers_;
  std::vector<Loop> loops_;
  std::optional<Tail> tail_;
  std::uint32_t fixed_size_ = 0;
  bool verbatim_ = false;
};

}  // namespace ferry
