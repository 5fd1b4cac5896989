// Multiplies two matrices with cuBLAS, on a Falx queue's own stream and memory, between two SYCL kernels.

#include <cublas_v2.h>
#include <sycl/sycl.hpp>

#include <iostream>
#include <stdexcept>

namespace {

constexpr int n = 256;
constexpr auto cuda = sycl::backend::cuda;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

void multiply(sycl::queue& q, cublasHandle_t blas, sycl::buffer<float, 2>& a, sycl::buffer<float, 2>& b,
              sycl::buffer<float, 2>& product) {
  q.submit([&](sycl::handler& cgh) {
    const sycl::accessor left(a, cgh, sycl::read_only);
    const sycl::accessor right(b, cgh, sycl::read_only);
    const sycl::accessor out(product, cgh, sycl::write_only, sycl::no_init);
    cgh.ext_codeplay_enqueue_native_command([=](const sycl::interop_handle& native) {
      const auto address = [&](const auto& matrix) {
        return reinterpret_cast<float*>(native.get_native_mem<cuda>(matrix));
      };
      check(cublasSetStream(blas, native.get_native_queue<cuda>()));
      const float one = 1;
      const float zero = 0;
      // cuBLAS reads matrices by columns, so the operands change places.
      check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, address(right), n, address(left), n, &zero,
                        address(out), n));
    });
  });
}

} // namespace

int main() {
  const auto devices = sycl::device::get_devices();
  const auto gpu = std::find_if(devices.begin(), devices.end(), [](auto& one) { return one.get_backend() == cuda; });
  if (gpu == devices.end()) {
    std::cout << "skipped: cuBLAS needs an NVIDIA GPU, and `falx ls` says why there is none\n";
    return 0;
  }
  sycl::queue q(*gpu);
  // This makes the GPU's context current, which cuBLAS needs.
  sycl::get_native<cuda>(sycl::context(*gpu));
  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas));
  const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> owner(blas, cublasDestroy);

  const sycl::range<2> size(n, n);
  sycl::buffer<float, 2> a(size), b(size), product(size);
  sycl::buffer<int> wrong(1);

  q.submit([&](sycl::handler& cgh) {
    const sycl::accessor left(a, cgh, sycl::write_only, sycl::no_init);
    const sycl::accessor right(b, cgh, sycl::write_only, sycl::no_init);
    cgh.parallel_for(size, [=](sycl::id<2> at) {
      left[at] = at[0];
      right[at] = at[1] + 1;
    });
  });
  multiply(q, blas, a, b, product);
  q.submit([&](sycl::handler& cgh) {
    const sycl::accessor result(product, cgh, sycl::read_only);
    const auto count = sycl::reduction(wrong, cgh, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
    cgh.parallel_for(size, count, [=](sycl::id<2> at, auto& sum) { sum += result[at] != n * at[0] * (at[1] + 1); });
  });
  q.wait_and_throw();

  const int errors = sycl::host_accessor(wrong)[0];
  std::cout << "cuBLAS on " << gpu->get_info<sycl::info::device::name>() << ": " << errors << " wrong elements\n";
  return errors == 0 ? 0 : 1;
}
