#pragma once

// Where this process's allocations lie, on all GPUs, which share one address space. A launch asks whether a kernel's
// second version is right for its pointers: see `ptx_apart_mark`. Any thread may call these.

#include <cstddef>
#include <string_view>
#include <vector>

namespace falx::backends::cuda {

void record_allocation(const void* start, std::size_t bytes);
void forget_allocation(const void* start);

class apart_premise {
public:
  /// `ptx` starts with the mark.
  explicit apart_premise(std::string_view ptx);

  bool holds(const void* arguments) const;

private:
  std::vector<unsigned> m_offsets; ///< Of the pointers within the arguments. Those that are written come first.
  std::size_t m_written = 0;
};

} // namespace falx::backends::cuda
