// What a recorder of any graphics API must do with an error that nobody read.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "support/results.hpp"

namespace ferry::test {

/// Hears what a context reports: through its log, or else on standard error.
class Reports {
 public:
  explicit Reports(bool has_log) : has_log_(has_log) {}

  /// For Options::log.
  std::function<void(std::string_view)> log() {
    if (!has_log_) return {};
    return [this](std::string_view line) { logged_ += std::string(line) + "\n"; };
  }

  /// Expects that `body` reports one line with `words`, or nothing if those are empty.
  void expect(std::string_view words, const std::function<void()>& body) {
    logged_.clear();
    testing::internal::CaptureStderr();
    body();
    const std::string printed = testing::internal::GetCapturedStderr();
    const std::string& heard = has_log_ ? logged_ : printed;
    EXPECT_EQ(has_log_ ? printed : logged_, "");
    EXPECT_EQ(std::ranges::count(heard, '\n'), words.empty() ? 0 : 1) << heard;
    EXPECT_THAT(heard, testing::HasSubstr(std::string(words)));
  }

 private:
  bool has_log_;
  std::string logged_;
};

/// `good` and `broken` each start a recorder or a stream. The second one's error has `words`.
template <class Good, class Broken>
void expect_reported_once(Reports& reports, std::string_view words, const Good& good,
                          const Broken& broken) {
  reports.expect("", [&] { good(); });
  reports.expect(words, [&] { broken(); });
  reports.expect("", [&] { EXPECT_FALSE(broken().finish()); });
  reports.expect(words, [&] {
    auto first = broken();
    const auto second = std::move(first);
  });
  auto assigned = broken();
  reports.expect(words, [&] { assigned = good(); });
  reports.expect("", [&] { EXPECT_TRUE(assigned.finish()); });
  reports.expect("", [&] { assigned = broken(); });
  reports.expect("", [&] { EXPECT_FALSE(assigned.finish()); });
  // Having read one error is not having read the next.
  reports.expect("", [&] { assigned = broken(); });
  reports.expect(words, [&] { assigned = good(); });
}

}  // namespace ferry::test
