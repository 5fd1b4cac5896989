#pragma once

#include <malloc.h>

namespace falx::test {

/// glibc's figures for the heap. Before version 2.33 they are `int`s, which is enough for the tests' heaps.
inline auto heap_figures() {
#if __GLIBC_PREREQ(2, 33)
  return mallinfo2();
#else
  return mallinfo();
#endif
}

} // namespace falx::test
