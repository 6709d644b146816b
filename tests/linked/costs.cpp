#include "linked/costs.hpp"

#include <pthread.h>

#include <new>

#include "fake/lock.hpp"

namespace ferry::test {
namespace {

thread_local Costs costs;

}  // namespace

Costs costs_so_far() { return costs; }

// The linker dictates these names.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,bugprone-macro-parentheses)
#define FERRY_COUNT(counter, Returned, symbol, parameters, arguments) \
  extern "C" Returned __real_##symbol parameters;                     \
  extern "C" Returned __wrap_##symbol parameters {                    \
    if (!fake::is_in_driver) ++costs.counter;                         \
    return __real_##symbol arguments;                                 \
  }

FERRY_COUNT(allocations, void*, malloc, (std::size_t size), (size))
FERRY_COUNT(allocations, void*, _Znwm, (std::size_t size), (size))
FERRY_COUNT(allocations, void*, _Znam, (std::size_t size), (size))
FERRY_COUNT(allocations, void*, _ZnwmRKSt9nothrow_t, (std::size_t size, const std::nothrow_t& tag),
            (size, tag))
FERRY_COUNT(allocations, void*, _ZnwmSt11align_val_t, (std::size_t size, std::align_val_t unit),
            (size, unit))
FERRY_COUNT(locks, int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace ferry::test
