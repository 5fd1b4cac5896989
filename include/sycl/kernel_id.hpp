#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/device.hpp>

#include <memory>
#include <vector>

namespace sycl {
class kernel_id;
} // namespace sycl

namespace falx::detail {
class kernel_record;
inline kernel_record& record_of(const sycl::kernel_id& id) noexcept;
} // namespace falx::detail

namespace sycl {

class FALX_EXPORT kernel_id {
public:
  explicit kernel_id(std::shared_ptr<falx::detail::kernel_record> record) noexcept : m_record(std::move(record)) {}

  const char* get_name() const noexcept;

  friend bool operator==(const kernel_id& a, const kernel_id& b) noexcept { return a.m_record == b.m_record; }
  friend bool operator!=(const kernel_id& a, const kernel_id& b) noexcept { return a.m_record != b.m_record; }

private:
  friend falx::detail::kernel_record& falx::detail::record_of(const kernel_id& id) noexcept;

  std::shared_ptr<falx::detail::kernel_record> m_record;
};

} // namespace sycl

namespace falx::detail {
/// Throws `errc::runtime` if the program has no kernel of that name.
FALX_EXPORT sycl::kernel_id kernel_named(const void* name_key);
} // namespace falx::detail

namespace sycl {

template <typename Name> kernel_id get_kernel_id() {
  return falx::detail::kernel_named(&falx::detail::kernel_name_v<Name>);
}
FALX_EXPORT std::vector<kernel_id> get_kernel_ids();

FALX_EXPORT bool is_compatible(const std::vector<kernel_id>& ids, const device& where);
template <typename Name> bool is_compatible(const device& where) {
  return sycl::is_compatible({sycl::get_kernel_id<Name>()}, where);
}

} // namespace sycl

inline falx::detail::kernel_record& falx::detail::record_of(const sycl::kernel_id& id) noexcept { return *id.m_record; }

template <> struct std::hash<sycl::kernel_id> {
  size_t operator()(const sycl::kernel_id& id) const noexcept {
    return hash<const void*>{}(&falx::detail::record_of(id));
  }
};

#include <sycl/detail/restore_macros.inc>
