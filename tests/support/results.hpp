// Assertions on ferry::Result.
#pragma once

#include <ferry/error.hpp>

#include <gtest/gtest.h>

#include <initializer_list>
#include <stdexcept>
#include <string_view>

namespace ferry::test {

/// The value. An error ends the test, with its message.
template <class T>
T value_of(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}
inline void value_of(const Result<void>& result) {
  if (!result) throw std::runtime_error(result.error().message);
}

/// Expects an error with that code, whose message has each of `words`.
template <class T>
void expect_error(const Result<T>& result, ErrorCode code,
                  std::initializer_list<std::string_view> words = {}) {
  ASSERT_FALSE(result) << "expected " << to_string(code);
  const Error& error = result.error();
  EXPECT_EQ(to_string(error.code), to_string(code)) << error.message;
  for (const std::string_view word : words) {
    EXPECT_NE(error.message.find(word), std::string::npos)
        << word << " is not in: " << error.message;
  }
}

}  // namespace ferry::test
