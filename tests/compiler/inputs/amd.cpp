// A kernel with a branch for some AMD processors, and one with maths.

#include <sycl/sycl.hpp>

void run(sycl::queue& q, int* word, float* real) {
  q.single_task([=] {
#if defined(__gfx90a__)
    asm("v_xor_b32 %0, 0x90a, %1" : "=v"(*word) : "v"(*word));
#elif defined(__GFX11__) && __AMDGCN_WAVEFRONT_SIZE__ == 32
    *word = __builtin_amdgcn_sudot4(true, *word, true, *word, 0, false);
#elif defined(__AMDGCN__)
    *word = __builtin_amdgcn_sad_u8(*word, 1, 2);
#else
    *word = 0;
#endif
  });
#ifdef MATHS
  q.single_task([=] { *real = sycl::erf(*real); });
#endif
}
