// Carries numbers from one of the host's types to another: into a member and out of it, or from a
// block's type to what a reload made of it. None of this allocates.
#pragma once

#include <ferry/layout/host_type.hpp>

namespace ferry {

constexpr bool is_signed_integer(Scalar scalar) {
  return scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 ||
         scalar == Scalar::i64;
}

/// Whether `host` is one number that can become a `target` without loss.
bool can_fill(const HostType& host, Scalar target);

/// Whether `given` has every number of `member`. Structs are matched by their members' names, a
/// vector or a matrix by its shape, and a plain array of numbers stands for anything with as many.
bool can_fill(const HostType& given, const HostType& member);

/// Copies the numbers that both types have, and leaves the rest of `target` alone.
void convert(const HostType& to, std::byte* target, const HostType& from, const std::byte* source);

/// The end of its last number, which is its size without the padding that follows.
std::uint32_t data_size(const HostType& type);

}  // namespace ferry
