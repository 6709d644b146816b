// Matches a C++ type to a shader's block, and packs values of the one into the other.
#pragma once

#include <ferry/error.hpp>
#include <ferry/layout/host_type.hpp>
#include <ferry/layout/shader_type.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace ferry {

/// The copies that turn a C++ value into a block's bytes: one memcpy where the layouts agree.
class CopyPlan {
 public:
  /// Matches members by name, or by order where the block has no names. A type that is not a
  /// struct fills a block with one member, and so does a struct if that member is one too.
  /// Numbers must be of the same type, but bool, enums and narrower integers are widened.
  /// Fails with missing_member or type_mismatch, naming the member on both sides.
  static Result<CopyPlan> match(const HostType& host, const ShaderType& block);

  /// The block's size, without its runtime array.
  [[nodiscard]] std::uint32_t fixed_size() const { return fixed_size_; }
  [[nodiscard]] bool has_runtime_array() const { return tail_.has_value(); }
  /// Whether a memcpy of the whole value packs it, given fixed_size() rounded up to 16 bytes.
  [[nodiscard]] bool is_verbatim() const { return verbatim_; }

  /// The bytes that `value`, of the matched type, needs.
  [[nodiscard]] std::size_t packed_size(const void* value) const;
  /// Writes `value` into the packed_size() bytes at `block`, and never reads them. What padding
  /// holds afterwards is unspecified.
  void pack(std::byte* block, const void* value) const;

  /// The inverse of pack(), without a runtime array. Members that the block lacks are left alone.
  void unpack(const std::byte* block, void* value) const;

 private:
  friend class Matcher;

  struct Step {
    enum class Kind : std::uint8_t { copy, zero_extend, sign_extend };
    Kind kind;
    /// Of the integer that an extension writes.
    std::uint8_t extended_size;
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t size;
    bool is_bool = false;
  };

  /// A sequence and the runtime array that it fills.
  struct Tail {
    const HostType* sequence;
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t stride;
    std::vector<Step> element_steps;
  };

  static void run(const std::vector<Step>& steps, std::byte* to, const std::byte* from);
  static bool is_one_copy(const std::vector<Step>& steps);

  std::vector<Step> steps_;
  /// For unpacking: the same copies, not joined across gaps, since in C++ a gap may be a member.
  std::vector<Step> exact_steps_;
  std::optional<Tail> tail_;
  std::uint32_t fixed_size_ = 0;
  bool verbatim_ = false;
};

}  // namespace ferry
