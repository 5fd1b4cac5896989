#pragma once

#include "session.hpp"

#include <sycl/sycl.hpp>

namespace bench {

/// Runs on the default device.
class sycl_session final : public session {
public:
  sycl_session(int argc, char** argv) : session(argc, argv) {
    announce(queue.get_device().get_info<sycl::info::device::name>());
  }

  /// The checker's device says that it is both.
  bool is_gpu() const override { return !queue.get_device().is_cpu(); }
  void* allocate(std::size_t bytes) override { return memory_.emplace_back(sycl::malloc_device(bytes, queue)); }
  void* allocate_shared(std::size_t bytes) override { return memory_.emplace_back(sycl::malloc_shared(bytes, queue)); }
  void copy(void* to, const void* from, std::size_t bytes) override { queue.memcpy(to, from, bytes).wait(); }
  void wait() override { queue.wait_and_throw(); }

  sycl::queue queue{sycl::property::queue::in_order()};

private:
  void release_all() override {
    for (void* block : memory_) sycl::free(block, queue);
    memory_.clear();
  }

  std::vector<void*> memory_;
};

} // namespace bench
