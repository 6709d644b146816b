#pragma once

#include <stdexcept>
#include <utility>

#include <ferry/error.hpp>

namespace ferry::tool::host {

/// One of the library's errors, as an exception.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const Error& error) : std::runtime_error(error.message), code_(error.code) {}

  [[nodiscard]] ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

inline void throw_if_failed(const Result<void>& result) {
  if (!result) throw Failure(result.error());
}

template <class T>
T value_or_throw(Result<T> result) {
  if (!result) throw Failure(result.error());
  return *std::move(result);
}

}  // namespace ferry::tool::host
