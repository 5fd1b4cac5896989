#pragma once

// Lowers neutral IR for the CPU and runs it in this process, with no front end and no runtime.

#include "image/host_abi.hpp"
#include "image/table.hpp"

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace falx::test {

/// The sizes are indexed by axis. Only an nd_range kernel has groups of more than one work-item.
struct launch_shape {
  std::array<std::uint64_t, 3> group_size{1, 1, 1};
  std::array<std::uint64_t, 3> group_count{1, 1, 1};

  std::uint64_t groups() const { return group_count[0] * group_count[1] * group_count[2]; }
  std::uint64_t group_items() const { return group_size[0] * group_size[1] * group_size[2]; }
  std::uint64_t items() const { return groups() * group_items(); }
};

class compiled_module {
public:
  /// The text holds one kernel, and may call any built-in without declaring it. It is first simplified by `passes`.
  explicit compiled_module(const std::string& text, const std::string& passes = "function(sroa)");
  ~compiled_module();

  /// One code for each level that this processor can run, the scalar baseline first.
  const std::vector<image::code>& codes() const { return m_codes; }
  const std::string& remark() const { return m_remark; }

  /// Runs the launch in two calls, the first of which ends at group `split`.
  void run(const image::code& code, const void* arguments, const launch_shape& shape, std::uint64_t split = 0) const;

private:
  struct engine;
  std::unique_ptr<engine> m_engine;
  std::vector<image::code> m_codes;
  std::string m_remark;
};

} // namespace falx::test
