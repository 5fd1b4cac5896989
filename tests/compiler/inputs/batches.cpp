// Kernels that are too long to share a batch. They have the same name, and use the same table and the same function.

#include <sycl/sycl.hpp>

#include <utility>

namespace {

constexpr unsigned table[] = {3, 5, 7, 11};

[[gnu::noinline]] unsigned looked_up(unsigned x) { return table[x % 4]; }

template <unsigned Seed, unsigned... Step>
unsigned stir(unsigned x, std::integer_sequence<unsigned, Step...> /*steps*/) {
  for (const unsigned next : {(x = (x ^ x >> 7) * (2 * Step + 3) + Seed)...}) static_cast<void>(next);
  return x;
}

template <unsigned Seed>
bool is_right(sycl::queue& queue, const unsigned** seen) {
  const auto compute = [](unsigned x) { return looked_up(x) + stir<Seed>(x, std::make_integer_sequence<unsigned, 700>()); };
  auto* results = sycl::malloc_shared<unsigned>(20, queue);
  queue.parallel_for(20, [=](sycl::id<1> i) {
 results[i] = compute(i);
 if (i == 0) *seen = table; }).wait();
  bool right = true;
  for (unsigned i = 0; i < 20; ++i) right &= results[i] == compute(i);
  sycl::free(results, queue);
  return right;
}

} // namespace

int main() {
  sycl::queue queue;
  auto** seen = sycl::malloc_shared<const unsigned*>(2, queue);
  return is_right<1>(queue, seen) && is_right<2>(queue, seen + 1) && seen[0] == seen[1] ? 0 : 1;
}
