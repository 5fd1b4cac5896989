// Accesses that are wrong by themselves.

#include "case.hpp"

#include <falx/algorithms.hpp>
#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>

#include <cstring>
#include <numeric>

namespace syclex = sycl::ext::oneapi::experimental;

CASE(past_the_end, "out-of-bounds", "0 bytes past the end of a device allocation of 400 bytes") {
  int* data = sycl::malloc_device<int>(100, q);
  q.parallel_for(128, [=](sycl::id<1> i) {
     if (faulty || i < 100) data[i] = 1;
   }).wait();
}

CASE(before_the_start, "out-of-bounds", "4 bytes before a shared allocation") {
  int* from_one = zeros(q, 8) - 1;
  int* out = zeros(q, 1);
  q.single_task([=] { *out = from_one[faulty ? 0 : 1]; }).wait();
}

CASE(copy_too_long, "out-of-bounds", "a copy command") {
  const std::vector<int> source(101);
  q.copy(source.data(), sycl::malloc_device<int>(100, q), faulty ? 101 : 100).wait();
}

CASE(host_past_the_end, "out-of-bounds", "the host's main thread") { sink = zeros(q, 3)[faulty ? 3 : 2]; }

CASE(outside_ranged_accessor, "out-of-bounds", "an accessor's range") {
  sycl::buffer<int> buffer(64);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor part(buffer, h, sycl::range<1>(16), sycl::id<1>(8));
    h.single_task([=] { std::fill(&part[0], &part[16] + (faulty ? 1 : 0), 1); });
  });
}

CASE(outside_a_row, "out-of-bounds", "in its dimension") {
  sycl::buffer<int, 2> buffer(sycl::range<2>(4, 4));
  q.submit([&](sycl::handler& h) {
    const sycl::accessor grid(buffer, h);
    h.single_task([=] {
      std::fill(&grid[0][0], &grid[0][4], 1);
      grid[1][faulty ? 4 : 3] = 2;
    });
  });
}

CASE(outside_host_accessor, "out-of-bounds", "the host's main thread") {
  sycl::buffer<int> buffer(64);
  const sycl::host_accessor part(buffer, sycl::range<1>(16));
  std::fill(&part[0], &part[16], 1);
  sink = part[faulty ? 16 : 15];
}

CASE(into_the_next_local_accessor, "out-of-bounds", "at offset 32 from the start") {
  q.submit([&](sycl::handler& h) {
     const sycl::local_accessor<int> first(8, h), second(8, h);
     h.parallel_for(sycl::nd_range<1>(1, 1), [=](item) {
       int* next = first.get_multi_ptr<sycl::access::decorated::no>().get();
       for (int i = 0; i < (faulty ? 9 : 8); ++i) *next++ = second[i % 8] = i;
     });
   }).wait();
}

CASE(outside_group_local_memory, "out-of-bounds", "a local array") {
  q.parallel_for(sycl::nd_range<1>(8, 8), [=](item it) {
     auto& tile = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[8]>(it.get_group());
     tile[it.get_local_id(0) + (faulty ? 1 : 0)] = 1;
   }).wait();
}

CASE(outside_private_array, "out-of-bounds", "a private array") {
  int* out = zeros(q, 1);
  q.single_task([=] {
     int counts[4] = {};
     for (int i = 0; i < (faulty ? 400 : 4); ++i) counts[i] = i;
     *out = counts[*out + 3];
   }).wait();
  require(*out == 3);
}

// AArch64 passes such a small structure in integers, both to a function and back from it.
struct view {
  int* first;
  int size;

  view without_first() const { return {first + 1, size - 1}; }
};

void number(view all) {
  for (int i = 0; i < all.size; ++i) all.first[i] = i;
}

CASE(outside_private_array_through_a_view, "out-of-bounds", "a private array") {
  int* out = zeros(q, 1);
  q.single_task([=] {
     int counts[4] = {};
     number(view{counts, faulty ? 5 : 4}.without_first());
     *out = counts[*out + 3];
   }).wait();
  require(*out == 2);
}

CASE(kernel_after_free, "use-after-free", "It was freed at") {
  int* old = zeros(q, 16);
  sycl::free(old, q);
  int* fresh = zeros(q, 16);
  q.single_task([data = faulty ? old : fresh] { *data = 1; }).wait();
}

CASE(host_after_free, "use-after-free", "a host allocation") {
  int* data = sycl::malloc_host<int>(1, q);
  sink = *data;
  if (faulty) sycl::free(data, q);
  sink = *data;
}

CASE(after_async_free, "use-after-free", "It was freed at") {
  sycl::queue ordered(sycl::property::queue::in_order{}), other(sycl::property::queue::in_order{});
  for (sycl::queue* each : {&ordered, &other, &ordered}) {
    auto* data = static_cast<int*>(syclex::async_malloc(*each, sycl::usm::alloc::device, 64));
    each->fill(data, 1, 16);
    syclex::async_free(*each, data);
    if (faulty) return each->fill(data, 1, 16).wait();
  }
}

CASE(unwritten_device_memory, "uninitialised", "at offset 60 in a device allocation") {
  int* data = sycl::malloc_device<int>(16, q);
  q.fill(data, 0, faulty ? 15 : 16).wait();
  q.parallel_for(16, [=](sycl::id<1> i) { data[i] += 1; }).wait();
}

CASE(copy_of_unwritten_part, "uninitialised", "at offset 60 in what was copied") {
  int* data = sycl::malloc_device<int>(16, q);
  std::vector<int> result(16);
  q.copy(data, result.data(), 16, q.fill(data, 0, 15)).wait();
  sink = result[faulty ? 15 : 14];
}

SILENT_CASE(algorithms_on_the_checkers_device) {
  int* data = zeros(q, 20000);
  std::iota(data, data + 20000, 0);
  require(falx::algorithms::reduce(q, data, data + 20000, 0).get() == 19999 * 10000);
  falx::algorithms::inclusive_scan(q, data, data + 20000, data);
  require(data[19999] == 19999 * 10000);
}

CASE(unwritten_counter, "uninitialised", "Atomic write") {
  int* count = sycl::malloc_device<int>(1, q);
  if (!faulty) q.memset(count, 0, 4).wait();
  q.parallel_for(16, [=](sycl::id<1>) { atomic<>(*count) += 1; }).wait();
}

CASE(unwritten_local_memory, "uninitialised", "in work-group 1") {
  int* out = zeros(q, 16);
  with_tile(q, 2, 8, [=](item it, auto tile, int me) {
    if (!faulty || it.get_group(0) == 0) tile[me] = 1;
    out[it.get_global_id(0)] = tile[me];
  });
}

CASE(unwritten_buffer, "uninitialised", "in a buffer") {
  sycl::buffer<int> buffer(4);
  if (!faulty) buffer.get_host_access()[2] = 1;
  q.submit([&](sycl::handler& h) {
    const sycl::accessor data(buffer, h);
    h.single_task([=] { data[0] = data[2]; });
  });
}

SILENT_CASE(padding_and_bit_fields) {
  struct record {
    char tag;
    double value;
    unsigned low : 3, high : 5;
    int spare;
  };
  auto* records = sycl::malloc_device<record>(2, q);
  double* out = zeros<double>(q, 1);
  q.single_task([=] {
     records[0].low = 1;
     records[0].tag = 2;
     records[0].value = 3;
     const record copy = records[0];
     records[1] = copy;
     *out = copy.tag == 0 ? copy.spare : copy.value + records[1].low;
   }).wait();
  require(*out == 4);
}

SILENT_CASE(guarded_reads) {
  int* data = zeros(q, 4);
  int* out = zeros(q, 8);
  static constexpr int table[] = {1, 2, 3, 4};
  q.parallel_for(8, [=](sycl::id<1> i) {
     const int& element = data[i];
     const int* source = i < 4 ? table : out + 4;
     int own = 5;
     out[i] = std::min(i < 4 ? element : 9, own) + source[i % 4];
   }).wait();
  require(out[3] == 4 && out[7] == 5);
}

CASE(vector_in_kernel, "host-pointer", "ordinary host memory") {
  std::vector<int> plain(4);
  q.single_task([data = faulty ? plain.data() : sycl::malloc_host<int>(4, q)] { data[1] = 1; }).wait();
}

CASE(captured_this, "host-pointer", "`this`") {
  struct solver {
    int* out;
    void run(sycl::queue& on, bool by_this) {
      if (by_this)
        on.single_task([this] { *out = 1; }).wait();
      else
        on.single_task([*this] { *out = 1; }).wait();
    }
  };
  solver{zeros(q, 1)}.run(q, faulty);
}

CASE(null_pointer, "host-pointer", "null") {
  q.single_task([data = faulty ? nullptr : zeros(q, 1)] { *data = 1; }).wait();
}

CASE(device_memory_on_host, "device-pointer", "Write of 4 bytes by the host's main thread") {
  *static_cast<volatile int*>(faulty ? sycl::malloc_device<int>(1, q) : sycl::malloc_shared<int>(1, q)) = 1;
}

CASE(plain_memcpy_to_device, "device-pointer", "queue::memcpy") {
  const std::vector<int> source(100);
  int* data = sycl::malloc_device<int>(100, q);
  faulty ? void(std::memcpy(data, source.data(), 400)) : q.memcpy(data, source.data(), 400).wait();
}
