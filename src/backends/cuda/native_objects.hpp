#pragma once

#include "backends/cuda/context.hpp"
#include "backends/native_objects.hpp"

namespace falx::backends::cuda {

/// A function of the user's own module. The context must be current.
class native_kernel final : public loaded_kernel {
public:
  explicit native_kernel(CUfunction function);

  native_handle native() override { return reinterpret_cast<native_handle>(m_function); }
  std::uint64_t resident_blocks(std::uint64_t threads, std::uint64_t local_bytes) const;

private:
  CUfunction m_function;
};

class native_objects final : public backends::native_objects {
public:
  explicit native_objects(context& primary) : m_primary(primary) {}

  bool can_follow_events() const override { return true; }
  void follow_event(native_handle queue, native_handle event) override;
  native_kernel_facts describe(native_handle kernel) override;
  native_handle program_of(native_handle kernel) override;
  std::unique_ptr<loaded_kernel> load(native_handle kernel) override;
  void run(native_handle queue, const native_launch& launch) override;

private:
  context& m_primary;
};

} // namespace falx::backends::cuda
