#pragma once

#include <cstdint>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ferry::test {

/// Of ferry, the driver and the test together; 0 where the C library does not say, or a
/// sanitizer stands in for it.
inline std::uint64_t heap_bytes() {
#ifdef __GLIBC__
  const struct mallinfo2 info = mallinfo2();
  return info.uordblks + info.hblkhd;
#else
  return 0;
#endif
}

}  // namespace ferry::test
