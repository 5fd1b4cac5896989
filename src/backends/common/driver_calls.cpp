#include "backends/common/driver_calls.hpp"

#include "errors/fail.hpp"

namespace falx::backends {

void fail_after_fork(std::string_view driver) {
  fail(sycl::errc::runtime,
       "this process was forked after its parent had started the {}, which does not survive a fork. Fork before the "
       "first use of SYCL, call exec in the child, or give the child the CPU device (sycl::cpu_selector_v)",
       driver);
}

} // namespace falx::backends
