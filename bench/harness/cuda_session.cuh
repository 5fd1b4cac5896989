#pragma once

#include "session.hpp"

#include <stdexcept>

namespace bench {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

class cuda_session final : public session {
public:
  cuda_session(int argc, char** argv) : session(argc, argv) {
    check(cudaGetDeviceProperties(&properties, 0));
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    announce(properties.name);
  }

  bool is_gpu() const override { return true; }

  void* allocate(std::size_t bytes) override {
    check(cudaMalloc(&memory_.emplace_back(), bytes));
    return memory_.back();
  }

  void* allocate_shared(std::size_t bytes) override {
    check(cudaMallocManaged(&memory_.emplace_back(), bytes));
    return memory_.back();
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    wait();
  }

  void wait() override {
    check(cudaStreamSynchronize(stream));
    check(cudaGetLastError());
  }

  cudaDeviceProp properties{};
  cudaStream_t stream{};

private:
  void release_all() override {
    for (void* block : memory_) check(cudaFree(block));
    memory_.clear();
  }

  std::vector<void*> memory_;
};

} // namespace bench
