// Errors are values: nothing in ferry throws, logs or aborts on bad input.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ferry {

// One table yields both the enum and its text.
#define FERRY_ERROR_CODES(X)                                                                   \
  X(invalid_argument)  /* a null handle, a zero size, an index out of range */                 \
  X(invalid_shader)    /* the SPIR-V is truncated or malformed */                              \
  X(unsupported)       /* valid, but uses something that ferry does not handle */              \
  X(stage_conflict)    /* two stages declare one binding in ways that can't both hold */       \
  X(not_found)         /* no block or resource has that name, slot or C++ type */              \
  X(ambiguous)         /* more than one has */                                                 \
  X(missing_member)    /* the shader's block has a member that the C++ struct lacks */         \
  X(type_mismatch)     /* a C++ member or a resource is not of the type that the shader has */ \
  X(route_unavailable) /* a route forced by name can't serve this block on this device */      \
  X(limit_exceeded)    /* past a limit of the device or a stated limit of ferry */             \
  X(missing_value)     /* a draw reads a block or resource that was never given */             \
  X(wrong_order)       /* a call was made at a time when it can't be honoured */               \
  X(stale_handle)      /* a table's row was erased, or is another table's */                   \
  X(upload_pending)    /* a draw reads a table that changed since its upload */                \
  X(over_budget)       /* unfinished frames hold all the memory that ferry may use */          \
  X(driver_failure)    /* the driver refused a call */

/// The kind of a failure, for code to act on. Error::message has the particulars.
enum class ErrorCode : std::uint8_t {
#define FERRY_ENUMERATOR(name) name,
  FERRY_ERROR_CODES(FERRY_ENUMERATOR)
#undef FERRY_ENUMERATOR
};

/// The enumerator's name, such as "missing_member".
[[nodiscard]] std::string_view to_string(ErrorCode code);

struct Error {
  ErrorCode code;
  /// One line that names the block, the member, the value and the limit, where each applies.
  std::string message;
};

namespace detail {
/// Prints what the result held to stderr and aborts.
[[noreturn]] void abort_on_untested_result(const std::optional<Error>& error);
}  // namespace detail

/// A value, or the error that prevented it. Test it before you use either: to ask for the one
/// that it lacks is a bug in the caller, which prints the error and aborts.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(const T& value) : value_(value) {}
  Result(T&& value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }

  /// These require success.
  T& operator*() & {
    if (!value_) detail::abort_on_untested_result(error_);
    return *value_;
  }
  const T& operator*() const& {
    if (!value_) detail::abort_on_untested_result(error_);
    return *value_;
  }
  T operator*() && { return std::move(**this); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

  /// Requires failure.
  [[nodiscard]] const Error& error() const {
    if (!error_) detail::abort_on_untested_result(error_);
    return *error_;
  }

 private:
  std::optional<T> value_;
  std::optional<Error> error_;
};

/// Success, or the error that prevented it.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }

  /// Requires failure.
  [[nodiscard]] const Error& error() const {
    if (!error_) detail::abort_on_untested_result(error_);
    return *error_;
  }

 private:
  std::optional<Error> error_;
};

}  // namespace ferry
