#include "bench/crew.hpp"

#include <utility>

namespace ferry::tool::bench {

// It delegates, so that the destructor dismisses the threads so far if one fails to start.
Crew::Crew(std::uint32_t size) : Crew() {
  failures_.resize(size);
  for (std::uint32_t member = 1; member < size; ++member) {
    others_.emplace_back([this, member] { work(member); });
  }
}

Crew::~Crew() {
  dismissed_ = true;
  ++roused_;
  roused_.notify_all();
}

void Crew::rouse() {
  ++roused_;
  roused_.notify_all();
  while (awake_ != others_.size()) std::this_thread::yield();
}

void Crew::run(const Job& job) {
  job_ = &job;
  ++started_;
  attempt(0);
  while (awake_ != 0) std::this_thread::yield();
  for (std::exception_ptr& failure : failures_) {
    if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
  }
}

void Crew::work(std::uint32_t member) {
  for (std::uint32_t round = 0;; ++round) {
    roused_.wait(round);
    ++awake_;
    while (started_ == round) {
      if (dismissed_) return;
      std::this_thread::yield();
    }
    attempt(member);
    --awake_;
  }
}

void Crew::attempt(std::uint32_t member) {
  try {
    (*job_)(member);
  } catch (...) {
    failures_[member] = std::current_exception();
  }
}

}  // namespace ferry::tool::bench
