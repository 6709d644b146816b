#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include <sys/types.h>

namespace ferry::test {

using Arguments = std::vector<std::string>;

struct Outcome {
  int exit_code;  ///< -1 if a signal ended it.
  std::string out;
  std::string err;
};

/// A program that runs beside the test, and is ended with this object if it has not ended.
class Child {
 public:
  /// It is looked for on the PATH, and run without a shell. Throws if it can't be started.
  explicit Child(Arguments words);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// What it has written so far.
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;
  /// Waits for it to end. Call it once.
  Outcome wait();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  File out_{std::tmpfile(), std::fclose};
  File err_{std::tmpfile(), std::fclose};
  pid_t id_ = 0;
};

/// Runs a Child to its end.
Outcome run_process(Arguments words);

/// The standard output of a program that has to succeed. Throws with its messages if it does not.
std::string run_tool(const Arguments& words);

}  // namespace ferry::test
