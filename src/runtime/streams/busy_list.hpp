#pragma once

#include "runtime/devices/device_impl.hpp"

#include <mutex>
#include <vector>

namespace falx::detail {

class stream;

/// The streams of one device that may have unfinished work. It lets `sycl::free` and exit find those without visiting
/// every stream that a queue has ever used. It is never destroyed.
class busy_list {
public:
  explicit busy_list(const platform_impl& platform);

  /// A stream calls this before it counts a command, unless it is listed already.
  void add(stream& given_work);

  /// Returns the streams that are not known to be idle, on all devices of a platform or, for null, of every platform.
  static std::vector<stream*> busy_streams(const platform_impl* platform);

private:
  void append_busy(std::vector<stream*>& found);

  const platform_impl& m_platform;
  std::mutex m_mutex;
  std::vector<stream*> m_streams;
};

} // namespace falx::detail
