#pragma once

#include <string>
#include <vector>

namespace ferry::test {

using Arguments = std::vector<std::string>;

struct Outcome {
  int exit_code;  ///< -1 if a signal ended it.
  std::string out;
  std::string err;
};

/// Runs a program, which is looked for on the PATH, without a shell. Throws if it can't be started.
Outcome run_process(Arguments words);

}  // namespace ferry::test
