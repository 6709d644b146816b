// A RandomType as a host with no C++ struct would describe it, and its values as bytes or numbers.
#pragma once

#include <ferry/layout/type.hpp>

#include <cstddef>
#include <string>
#include <vector>

#include "random/random_value.hpp"

namespace ferry::test {

/// Builds the like of `host` from spellings, names, offsets and strides alone. So its matrices lie
/// column after column with no padding, and its runtime array comes after all else. `host` has no
/// enum, since no spelling stands for one.
Type spelled_type(const HostType& host);

/// `value` as `type` lays it out, with garbage in the padding. `type` is that of the member at
/// `path`, which is a key of RandomValue::numbers or the start of some.
std::vector<std::byte> bytes_as(const HostType& type, const RandomValue& value,
                                const std::string& path = "");

/// The same member's numbers, with no padding and a matrix column after column.
std::vector<std::byte> numbers_as(const HostType& type, const RandomValue& value,
                                  const std::string& path);

}  // namespace ferry::test
