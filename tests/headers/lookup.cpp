// Unqualified calls with SYCL's objects as arguments must find only the caller's own functions. lookup.query checks the
// bases of every public class. This file checks return types and template arguments, and calls that real libraries
// make.

#include <dr/sp.hpp>
#include <falx/algorithms.hpp>
#include <falx/selection.hpp>
#include <oneapi/dpl/execution>
#include <sycl/sycl.hpp>

// A probe stands for the other functions of its namespace.
namespace falx::detail {
template <typename Type> void probe(const Type&);
}
namespace falx::algorithms::no_adl {
template <typename Type> void probe(const Type&);
}
namespace dr::detail::no_adl {
template <typename Type> void probe(const Type&);
}

namespace user {

template <typename Type>
concept reaches_probe = requires(const Type& object) { probe(object); };
template <typename... Types> void expect_clean(const Types&...) { static_assert((!reaches_probe<Types> && ...)); }

static_assert(reaches_probe<falx::detail::from_kernel>, "the probe must be able to find a leak");

void returned_objects(sycl::queue& q, sycl::buffer<int, 2>& grid, sycl::buffer<int>& line, int* sum, sycl::float4 v) {
  q.submit([&](sycl::handler& cgh) {
    const sycl::accessor all(grid, cgh);
    const sycl::local_accessor<int, 2> local({4, 4}, cgh);
    expect_clean(all, all[0], all.begin(), all.rbegin(), local, local[0]);
    expect_clean(sycl::reduction(sum, sycl::plus<>()), sycl::reduction(line, cgh, 0, sycl::plus<>()));
    cgh.parallel_for(sycl::range<1>(4), sycl::reduction(sum, sycl::plus<>()),
                     sycl::reduction(sycl::span<int, 64>(sum, 64), sycl::plus<>()),
                     [](auto item, auto& total, auto& bins) { expect_clean(item, total, bins, bins[0]); });
  });
  expect_clean(v.lo(), sycl::setw(1), sycl::aspect_selector(sycl::aspect::gpu), std::hash<sycl::half>());
  expect_clean(sycl::get_kernel_bundle<sycl::bundle_state::executable>(q.get_context()), falx::selector("gpu"));
  expect_clean(dpl::begin(line), dpl::execution::dpcpp_default, dpl::execution::par, *dpl::discard_iterator());
  expect_clean(falx::algorithms::fill(q, sum, sum, 0));

  dr::sp::distributed_vector<int> spread;
  expect_clean(spread, spread.begin(), spread[0], spread.segments(), dr::views::zip(spread, spread));
}

// Falx has functions of these names. A call that found one of those would be ambiguous, or would not return `own`.
struct own {};
template <typename To, typename From> own bit_cast(const From&);
template <typename Kernel> own invoke_kernel(const Kernel&, const sycl::id<1>&) { return {}; }
template <typename Type> own impl_of(const Type&);
template <typename Type> own task_of(const Type&);

void libraries_calls(sycl::half h, const sycl::queue& q, const sycl::event& e) {
  const auto kernel = [](int, int = 0) {};
  [[maybe_unused]] const own results[] = {bit_cast<unsigned short>(h), invoke_kernel(kernel, sycl::id<1>(2)),
                                          impl_of(q), task_of(e)};
}

// In the other direction, Falx must not call a function in the namespace of a user's kernel.
struct kernel {
  void operator()() const {}
};
void invoke_kernel(const kernel&) = delete;

void launch(sycl::queue& q) { q.single_task(kernel()); }

} // namespace user
