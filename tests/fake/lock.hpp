// The driver's lock, which ThreadSanitizer does not see.
//
// A lock that every Vulkan call takes orders the callers' threads, and would hide their races.
#pragma once

#include <mutex>

#if defined(__SANITIZE_THREAD__)
#define FERRY_FAKE_UNDER_TSAN
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define FERRY_FAKE_UNDER_TSAN
#endif
#endif

#ifdef FERRY_FAKE_UNDER_TSAN
extern "C" {
void AnnotateIgnoreSyncBegin(const char* file, int line);
void AnnotateIgnoreSyncEnd(const char* file, int line);
void AnnotateIgnoreWritesBegin(const char* file, int line);  // and reads
void AnnotateIgnoreWritesEnd(const char* file, int line);
}
#endif

namespace ferry::test::fake {

/// Whether this thread holds or awaits a driver's lock.
inline thread_local bool is_in_driver = false;

class Lock {
 public:
  explicit Lock(std::mutex& mutex) : mutex_(mutex) {
#ifdef FERRY_FAKE_UNDER_TSAN
    AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
#endif
    is_in_driver = true;
    mutex_.lock();
  }

  ~Lock() {
    is_in_driver = false;
    mutex_.unlock();
#ifdef FERRY_FAKE_UNDER_TSAN
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
#endif
  }

  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  std::mutex& mutex_;
};

}  // namespace ferry::test::fake
