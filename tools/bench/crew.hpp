#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace ferry::tool::bench {

/// Threads that last, and that start a job without waiting for the scheduler.
class Crew {
 public:
  using Job = std::function<void(std::uint32_t member)>;

  /// The caller's thread is member 0 of `size`.
  explicit Crew(std::uint32_t size);
  ~Crew();

  [[nodiscard]] std::size_t size() const { return others_.size() + 1; }

  /// Wakes the others, and returns once they all spin. Call it before each run(), outside the
  /// timer.
  void rouse();
  /// Calls `job` on every member's thread, and waits for them all. It throws what a job threw. The
  /// others then sleep.
  void run(const Job& job);

 private:
  Crew() = default;
  void work(std::uint32_t member);
  void attempt(std::uint32_t member);

  const Job* job_ = nullptr;
  std::vector<std::exception_ptr> failures_;
  /// These two count rounds.
  std::atomic<std::uint32_t> roused_ = 0;
  std::atomic<std::uint32_t> started_ = 0;
  /// The others that have been roused and have not finished.
  std::atomic<std::size_t> awake_ = 0;
  std::atomic<bool> dismissed_ = false;
  std::vector<std::jthread> others_;
};

}  // namespace ferry::tool::bench
