#pragma once

#include <memory>
#include <vector>

#include "host/clock.hpp"

namespace ferry::tool::bench {

inline constexpr int timed_creations = 5;

/// A T, and the median time that it takes to construct one while no other exists.
template <class T>
class Timed {
 public:
  template <class... Arguments>
  explicit Timed(const Arguments&... arguments) {
    std::vector<double> times;
    for (int creation = 0; creation < timed_creations; ++creation) {
      value_.reset();
      const Clock::time_point start = Clock::now();
      value_ = std::make_unique<T>(arguments...);
      times.push_back(ms_since(start));
    }
    ms_ = median(std::move(times));
  }

  T& operator*() const { return *value_; }
  T* operator->() const { return value_.get(); }
  [[nodiscard]] double ms() const { return ms_; }

 private:
  std::unique_ptr<T> value_;
  double ms_ = 0;
};

}  // namespace ferry::tool::bench
