#pragma once

#include <algorithm>
#include <string>

#include <gmock/gmock.h>

#include "support/process.hpp"

namespace ferry::test {

/// How the program fails: with one line on standard error, and nothing on standard output.
inline void expect_one_line_failure(const Outcome& outcome, int exit_code,
                                    const std::string& cause) {
  EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
  EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  EXPECT_EQ(outcome.out, "");
}

}  // namespace ferry::test
