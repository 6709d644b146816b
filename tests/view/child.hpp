#pragma once

#include <filesystem>
#include <string>

#include <sys/types.h>

#include "support/process.hpp"

namespace ferry::test {

/// A program that runs beside the test, and is ended with this object if it has not ended.
class Child {
 public:
  /// Both of its streams go to `log`. Throws if it can't be started.
  Child(Arguments words, std::filesystem::path log);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// So far.
  [[nodiscard]] std::string output() const;
  /// Waits for it. -1 if a signal ended it.
  int exit_code();

 private:
  std::filesystem::path log_;
  pid_t id_ = 0;
};

}  // namespace ferry::test
