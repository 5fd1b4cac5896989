#pragma once

// What a check is made of. A check is a function of a queue. It passes by returning, and otherwise throws.

#include <sycl/sycl.hpp>

#include <algorithm>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace falx::checks {

namespace syclex = sycl::ext::oneapi::experimental;
using memory_kind = sycl::usm::alloc;

/// Says why the check does not apply to the device.
struct skipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Pieces> std::string text_of(const Pieces&... pieces) {
  std::ostringstream text;
  text.precision(std::numeric_limits<double>::max_digits10);
  (text << ... << pieces);
  return text.str();
}

#define FALX_NEEDS(q, name)                                                                                            \
  if (!(q).get_device().has(sycl::aspect::name)) throw skipped("the device has no " #name)

template <typename Query, typename Value> bool lists(const sycl::queue& q, Value value) {
  return std::ranges::count(q.get_device().get_info<Query>(), value) != 0;
}

template <typename Got, typename Wanted>
void expect_equal(const std::string& what, const Got& got, const Wanted& wanted) {
  if (got != static_cast<Got>(wanted)) throw std::runtime_error(text_of(what, " is ", got, ", not ", wanted));
}

/// Throws at the first value that is not `wanted(index)`.
template <typename Values, typename Wanted>
void expect_each(const Values& got, const Wanted& wanted, const std::string& what = "value") {
  for (std::size_t i = 0; i < got.size(); ++i) {
    const auto right = static_cast<typename Values::value_type>(wanted(i));
    if (got[i] != right) expect_equal(text_of(what, ' ', i), +got[i], +right);
  }
}

/// A number that looks random. Kernels and their references both compute it.
inline std::uint32_t scrambled(std::size_t index) {
  const auto x = static_cast<std::uint32_t>(index + 1) * 2654435761U;
  return x ^ x >> 15;
}

/// USM. It starts with a byte that no check expects, so that a kernel which does nothing fails.
template <typename T = std::uint32_t> class array {
public:
  array(sycl::queue& q, std::size_t count, memory_kind kind = memory_kind::device, int byte = 0xa5)
      : m_queue(q), m_count(count) {
    if (kind == memory_kind::host) FALX_NEEDS(q, usm_host_allocations);
    if (kind == memory_kind::shared) FALX_NEEDS(q, usm_shared_allocations);
    m_data = sycl::malloc<T>(count, q, kind);
    if (m_data == nullptr) throw std::runtime_error(text_of("cannot allocate ", count * sizeof(T), " bytes"));
    q.memset(m_data, byte, count * sizeof(T)).wait_and_throw();
  }
  array(sycl::queue& q, const std::vector<T>& values) : array(q, values.size()) {
    q.copy(values.data(), m_data, m_count).wait_and_throw();
  }
  array(const array&) = delete;
  /// After a failure the memory is left alone, because the device may no longer work and the process is about to end.
  ~array() {
    if (std::uncaught_exceptions() == 0) sycl::free(m_data, m_queue);
  }

  T* data() const { return m_data; }

  /// Waits for the queue, and returns a copy.
  std::vector<T> read() const {
    std::vector<T> values(m_count);
    m_queue.wait_and_throw();
    m_queue.copy(m_data, values.data(), m_count).wait_and_throw();
    return values;
  }

private:
  sycl::queue& m_queue;
  std::size_t m_count;
  T* m_data = nullptr;
};

template <typename Make> auto vector_of(std::size_t count, const Make& make) {
  std::vector<decltype(make(count))> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = make(i);
  return values;
}

/// Checks that a function of an index gives the same results on the device as on the host.
template <typename Function> void expect_same_as_host(sycl::queue& q, std::size_t count, const Function& function) {
  const array<decltype(function(count))> out(q, count);
  q.parallel_for(sycl::range(count), [function, out = out.data()](sycl::id<1> i) { out[i] = function(i[0]); });
  expect_each(out.read(), function);
}

} // namespace falx::checks
