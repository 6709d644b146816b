// Checks at compile time that a type already has a block's layout, so that memcpy packs it.
// It needs no program, no device and nothing to link.
#pragma once

#include <ferry/layout/describe.hpp>
#include <ferry/layout/packing_rules.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

/// Fails to compile unless Type has the layout that lay_out() gives it under `packing`: std140,
/// std430, scalar or one of WGSL's. The error has the member's path and both numbers.
///
///     FERRY_ASSERT_LAYOUT(Object, std140);
#define FERRY_ASSERT_LAYOUT(Type, packing) \
  static_assert(::ferry::detail::assert_layout<Type, ::ferry::Packing::packing>())

namespace ferry {

/// Text that a constant expression can build, and a compiler can show. It is cut off when full.
struct LayoutMessage {
  char text[512]{};

  [[nodiscard]] constexpr std::string_view view() const { return text; }
};

/// A place where a C++ type's layout is not the block's.
struct LayoutMismatch {
  enum class Kind : std::uint8_t {
    /// Of a member, from the start of its own struct.
    offset,
    /// Of a number: bool, and integers and enums below 32 bits.
    size,
    array_stride,
    column_stride,
    /// The members of an array's struct are in place, but its tail padding is too short or long.
    element_size,
    /// No number is at fault; see `reason`.
    unsupported,
  };

  Kind kind = Kind::offset;
  /// In bytes.
  std::uint64_t in_cpp = 0;
  std::uint64_t in_shader = 0;
  std::string_view reason = "";
  Packing packing = Packing::std140;
  /// The first `depth` of these lead from the member out to the type: "on", "[0]", "lights",
  /// "Scene". A longer path loses its outer end.
  std::array<std::string_view, 32> path{};
  std::size_t depth = 0;

  /// Such as "Scene.lights[0].on: size 1 in C++, 4 in std140".
  [[nodiscard]] constexpr LayoutMessage message() const;
};

/// The first place, in the order of FERRY_FIELDS, where `host` differs from what lay_out() makes of
/// it; or nothing. What follows the last member does not count. For a std::span or std::vector, it
/// checks the elements against a runtime array.
[[nodiscard]] constexpr std::optional<LayoutMismatch> first_mismatch(const HostType& host,
                                                                     Packing packing);

namespace detail {

using MaybeMismatch = std::optional<LayoutMismatch>;

constexpr MaybeMismatch unless_equal(LayoutMismatch::Kind kind, std::uint64_t in_cpp,
                                     std::uint64_t in_shader) {
  if (in_cpp == in_shader) return std::nullopt;
  return LayoutMismatch{kind, in_cpp, in_shader};
}

constexpr LayoutMismatch unsupported(std::string_view reason) {
  return {.kind = LayoutMismatch::Kind::unsupported, .reason = reason};
}

constexpr LayoutMismatch inside(std::string_view name, LayoutMismatch found) {
  if (found.depth < found.path.size()) found.path[found.depth++] = name;
  return found;
}

constexpr MaybeMismatch mismatch_in(const HostType& host, Packing packing, bool is_block) {
  using Kind = LayoutMismatch::Kind;
  if (host.kind == HostType::Kind::sequence && !is_block) {
    return unsupported("its elements are not inside the struct");
  }
  if (const auto reason = why_unsupported(host, packing, is_block); !reason.empty()) {
    return unsupported(reason);
  }
  const Footprint room = footprint(host, packing);
  switch (host.kind) {
    case HostType::Kind::scalar:
      return unless_equal(Kind::size, size_of(host.scalar), room.size);
    case HostType::Kind::structure: {
      MemberPlacer placer(packing);
      for (std::size_t i = 0; i < host.fields.size(); ++i) {
        const HostField& field =
            as_vector(host, packing) ? *named_component(host, i) : host.fields[i];
        const auto misplaced = unless_equal(Kind::offset, field.offset, placer.place(*field.type));
        const auto found = misplaced ? misplaced : mismatch_in(*field.type, packing, false);
        if (found) return inside(field.name, *found);
      }
      return std::nullopt;
    }
    default:
      break;
  }
  if (const auto found = mismatch_in(*host.element, packing, false)) return inside("[0]", *found);
  const bool of_components =
      host.kind == HostType::Kind::vector || host.kind == HostType::Kind::matrix;
  if (of_components && host.element->size != size_of(host.element->scalar)) {
    return unsupported("its components are padded");
  }
  if (host.kind == HostType::Kind::vector) return std::nullopt;
  if (host.kind == HostType::Kind::matrix) {
    if (host.row_major) return unsupported("it is stored row after row");
    return unless_equal(Kind::column_stride, host.stride, room.stride);
  }
  const bool of_structs = host.element->kind == HostType::Kind::structure;
  return unless_equal(of_structs ? Kind::element_size : Kind::array_stride, host.element->size,
                      room.stride);
}

constexpr const char* name_of(LayoutMismatch::Kind kind) {
  constexpr std::array names{
      "offset",     "size", "array stride", "column stride", "element size with tail padding",
      "unsupported"};
  return names[static_cast<std::size_t>(kind)];
}

class MessageWriter {
 public:
  constexpr MessageWriter& operator<<(std::string_view words) {
    for (const char letter : words) {
      if (length_ + 1 < sizeof message.text) message.text[length_++] = letter;
    }
    return *this;
  }

  constexpr MessageWriter& operator<<(std::uint64_t number) {
    if (number >= 10) *this << number / 10;
    return *this << std::string_view("0123456789").substr(number % 10, 1);
  }

  LayoutMessage message;

 private:
  std::size_t length_ = 0;
};

// A static_assert takes only a literal, so the particulars go where a compiler prints them.
#if defined(__clang__)
// Clang prints a template's text as numbers, or cuts it short, but does print a failed call whole.
void the_layout_is_not_exact();

template <class... Words>
constexpr bool mismatch_at(Words...) {
  the_layout_is_not_exact();
  return false;
}

template <class T, Packing Rules, std::size_t... Index>
constexpr void report(std::index_sequence<Index...>) {
  constexpr LayoutMismatch found = *first_mismatch(host_type<T>, Rules);
  if constexpr (found.kind == LayoutMismatch::Kind::unsupported) {
    static_assert(mismatch_at(found.path[found.depth - 1 - Index].data()..., found.reason.data()));
  } else {
    static_assert(mismatch_at(found.path[found.depth - 1 - Index].data()..., name_of(found.kind),
                              found.in_cpp, to_string(Rules).data(), found.in_shader));
  }
}

template <class T, Packing Rules>
constexpr void refuse() {
  report<T, Rules>(std::make_index_sequence<first_mismatch(host_type<T>, Rules)->depth>());
}
#else
template <LayoutMessage Message>
constexpr void report() {
  static_assert(Message.view().empty(), "ferry: the layout is not exact; see the message above");
}

template <class T, Packing Rules>
constexpr void refuse() {
  report<first_mismatch(host_type<T>, Rules)->message()>();
}
#endif

template <class T, Packing Rules>
constexpr bool assert_layout() {
  if constexpr (first_mismatch(host_type<T>, Rules).has_value()) refuse<T, Rules>();
  return true;
}

}  // namespace detail

constexpr LayoutMessage LayoutMismatch::message() const {
  detail::MessageWriter writer;
  for (std::size_t i = depth; i-- > 0;) {
    writer << (i + 1 == depth || path[i].starts_with('[') ? "" : ".") << path[i];
  }
  if (kind == Kind::unsupported) {
    return (writer << " is not " << to_string(packing) << ": " << reason).message;
  }
  writer << ": " << detail::name_of(kind) << " " << in_cpp << " in C++, " << in_shader << " in "
         << to_string(packing);
  return writer.message;
}

constexpr std::optional<LayoutMismatch> first_mismatch(const HostType& host, Packing packing) {
  const auto found = detail::mismatch_in(host, packing, true);
  if (!found) return std::nullopt;
  LayoutMismatch named = detail::inside(host.name.empty() ? "value" : host.name, *found);
  named.packing = packing;
  return named;
}

}  // namespace ferry
