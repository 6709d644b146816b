// Sets and gets one member of a block's value, for materials, table rows and recorders alike.
#pragma once

#include <ferry/error.hpp>
#include <ferry/plan/address.hpp>

namespace ferry {

/// Whether it is an array or a sequence of std::byte, which stands for the bytes of whatever it is
/// given to.
inline bool is_bytes(const HostType& type) {
  return type.element != nullptr && type.element->id == host_type<std::byte>.id;
}

/// A value of the host's, in which a span or a vector counts as an array of its present length.
struct FixedValue {
  explicit FixedValue(const detail::Value& value);

  HostType type;
  const std::byte* data;
};

/// A member within a value of its block's type, or that whole value. Its calls allocate only for an
/// error. It views the Address that it was found by.
class Member {
 public:
  /// `where` is the path of a member of `block`, whose name takes its first `root_length` letters.
  /// Fails with not_found, naming the nearest member, or with invalid_argument for a bad index.
  static Result<Member> find(const HostType& block, const Address& where, std::size_t root_length);

  Member(const Address& where, const HostType& type, std::uint32_t offset, bool is_whole)
      : where_(&where), type_(&type), offset_(offset), is_whole_(is_whole) {}

  [[nodiscard]] const HostType& type() const { return *type_; }
  [[nodiscard]] std::uint32_t offset() const { return offset_; }
  [[nodiscard]] bool is_whole() const { return is_whole_; }

  /// Whether bytes that are given to it are laid out as type() says, and not as the id of another
  /// reload does.
  [[nodiscard]] bool takes_own_bytes() const {
    const HostType* own = where_->id != nullptr ? where_->id->type() : nullptr;
    return own == nullptr || same_type(*own, *type_);
  }

  /// Whether `given` may have members that this lacks, as when it is meant for a later reload.
  [[nodiscard]] bool leaves_out(const detail::Value& given) const;

  /// Fails as write() would.
  [[nodiscard]] Result<void> check(const detail::Value& given) const;

  /// Puts `given` into the block's `value`. Fails with type_mismatch, and then changes nothing.
  [[nodiscard]] Result<void> write(std::byte* value, const detail::Value& given) const;

  /// The reverse. `wanted` points at what is to be filled.
  [[nodiscard]] Result<void> read(const std::byte* value, const detail::Value& wanted) const;

 private:
  /// How the host lays out `given`, once that is known to suit the member.
  [[nodiscard]] Result<const HostType*> layout_of(const FixedValue& given) const;

  const Address* where_;
  const HostType* type_;
  std::uint32_t offset_;
  bool is_whole_;
};

}  // namespace ferry
