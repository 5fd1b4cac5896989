#pragma once

// The buffers of one launch, on a device and for the reference.

#include "subject.hpp"

#include <array>
#include <string>
#include <vector>

namespace falx::fuzz {

enum class placement : u8 {
  distinct, ///< Each pointer starts an allocation of its own.
  aliased,  ///< Like `distinct`, except that `bytes` equals `in`, and `again` equals `out`.
  offset,   ///< Like `aliased`, but each pointer is inside its allocation, and is aligned to only 8 bytes.
};

class workspace {
public:
  explicit workspace(sycl::queue& on) : m_queue(on) {}
  workspace(const workspace&) = delete;
  workspace& operator=(const workspace&) = delete;
  ~workspace();

  /// Fills the device's and the reference's buffers alike, and further than the kernel may write, to catch stray
  /// writes.
  void fill(std::size_t items, placement where, u64 seed);

  /// These return the kernel's arguments for the launch at this step of a chain.
  arguments on_device(unsigned step) { return arguments_for(true, step); }
  arguments for_reference(unsigned step) { return arguments_for(false, step); }

  /// Waits for the device, and copies its buffers back. Returns the width of sub-groups that the kernel reported.
  std::size_t fetch();

  /// Describes the first difference between what was fetched and the reference's buffers. Empty if there is none.
  std::string difference() const;

private:
  enum role : u8 { in, bytes, out, again, records, shared, cells, results, digests, near, role_count };

  struct buffer {
    u8* device = nullptr;
    std::size_t capacity = 0;
    std::vector<u8> expected;
    std::vector<u8> fetched;
  };

  arguments arguments_for(bool device, unsigned step);
  std::size_t lead() const { return m_placement == placement::offset ? 264 : 0; }
  std::string difference_in(role which) const;

  sycl::queue& m_queue;
  std::array<buffer, role_count> m_buffers;
  std::size_t m_items = 0;
  placement m_placement = placement::distinct;
  std::array<u32, 4> m_uniforms{};
};

} // namespace falx::fuzz
