#pragma once

#include "runtime/memory/storage.hpp"

#include <string>

namespace falx::detail {

/// What the copies of one `sycl::buffer` share. Device accessors hold only the storage, so that the last copy's
/// destructor runs where the user expects.
class buffer_impl {
public:
  buffer_impl(std::shared_ptr<storage> backing, byte_range part, sycl::property_list given,
              std::shared_ptr<buffer_impl> whole)
      : memory(std::move(backing)), range(part), properties(std::move(given)), parent(std::move(whole)) {}
  /// Writes the contents back, and waits until no command uses the user's memory.
  ~buffer_impl();

  void set_destination(std::function<void(const void*)> write);
  void set_write_back(bool enabled);

  const std::shared_ptr<storage> memory;
  const byte_range range;
  const sycl::property_list properties;
  /// Null unless it is a sub-buffer.
  const std::shared_ptr<buffer_impl> parent;

private:
  bool returns_to_initial() const;
  void write_back();

  /// Nothing until the user names a destination; empty for nowhere.
  std::optional<std::function<void(const void*)>> m_destination;
  /// Nothing until the user forces or cancels it.
  std::optional<bool> m_write_back;
};

/// Throws `errc::invalid` unless the part lies inside its array. `what` names it.
void check_bounds(const array_part& part, const char* what);

/// From the array's start to the part's first element.
std::size_t first_byte(const array_part& part);

} // namespace falx::detail
