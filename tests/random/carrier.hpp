// Takes a type that was made at run time through ferry's typed API.
#pragma once

#include <ferry/layout/host_type.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "random/random_value.hpp"

namespace ferry::test {

/// Stands for whichever type with_carrier() was last given. A draw's inlined copy takes sizeof, so
/// there are several sizes.
template <std::uint32_t Size>
struct Carrier {
  explicit Carrier(const RandomValue& value) {
    std::memset(bytes, 0xA5, Size);
    std::memcpy(bytes, value.bytes.data(), value.bytes.size());
  }

  std::byte bytes[Size];
};

}  // namespace ferry::test

namespace ferry {

template <std::uint32_t Size>
inline HostType host_type<test::Carrier<Size>>{};

}  // namespace ferry

namespace ferry::test {

template <std::uint32_t... Sizes, class Body>
void with_carrier_among(const HostType& type, const Body& body) {
  const auto carries = [&]<std::uint32_t Size>(Tag<Carrier<Size>> tag) {
    if (type.size > Size) return false;
    host_type<Carrier<Size>> = type;
    host_type<Carrier<Size>>.size = Size;
    host_type<Carrier<Size>>.id = detail::layout_hash(host_type<Carrier<Size>>);
    body(tag);
    return true;
  };
  if (!(carries(Tag<Carrier<Sizes>>{}) || ...)) throw std::length_error("no carrier is that large");
}

/// Calls `body(Tag<C>)`, where C is the smallest carrier for the struct `type`, and is described as
/// that struct with more tail padding. Drop all that was made from C before the next call.
template <class Body>
void with_carrier(const HostType& type, const Body& body) {
  with_carrier_among<4, 8, 12, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 256, 4096>(
      type, body);
}

}  // namespace ferry::test
