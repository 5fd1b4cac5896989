#pragma once

// The part of a kernel bundle that does not depend on its `bundle_state`. Kernels are compiled ahead of time, so
// compiling, linking or building a bundle generates no code.

#include <sycl/device_image.hpp>

namespace falx::detail {

using device_list = std::vector<sycl::device>;
using kernel_list = std::vector<sycl::kernel_id>;

class FALX_EXPORT bundle_handle {
public:
  explicit bundle_handle(std::shared_ptr<bundle_impl> impl) noexcept : m_impl(std::move(impl)) {}

  /// Returns the kernels that can run on at least one of the devices. Throws the same errors as `get_kernel_bundle`.
  static kernel_list compatible_kernels(sycl::bundle_state state, const sycl::context& owner,
                                        const device_list& devices);
  static bundle_handle make(sycl::bundle_state state, const sycl::context& owner, const device_list& devices,
                            const kernel_list& kernels);
  /// Whether a bundle can be made for all of `kernels`, or, if that is null, for at least one of the program's kernels.
  static bool exists(sycl::bundle_state state, const sycl::context& owner, const device_list& devices,
                     const kernel_list* kernels);
  static bundle_handle join(const std::vector<bundle_handle>& parts);
  /// Merges the parts into a bundle of the next state. If `devices` is null, it is for the devices that all parts
  /// share.
  static bundle_handle advance(const std::vector<bundle_handle>& parts, const device_list* devices);

  bool empty() const noexcept;
  sycl::backend get_backend() const noexcept;
  sycl::context get_context() const noexcept;
  device_list get_devices() const noexcept;
  kernel_list get_kernel_ids() const;
  bool has_kernel(const sycl::kernel_id& id) const noexcept;
  bool has_kernel(const sycl::kernel_id& id, const sycl::device& where) const noexcept;
  bool contains_specialization_constants() const noexcept;

  /// If `where` is null, the kernel may be for any of the bundle's devices.
  bool has_named_kernel(const void* name_key, const sycl::device* where) const noexcept;
  sycl::kernel kernel_object(const sycl::kernel_id& id) const;
  bool uses_constant(const void* id) const noexcept;
  void set_constant(const void* id, const void* value, std::size_t bytes);
  const void* constant(const void* id) const;

private:
  friend const std::shared_ptr<bundle_impl>& impl_of(const bundle_handle& bundle) noexcept;

  std::shared_ptr<bundle_impl> m_impl;
};

inline const std::shared_ptr<bundle_impl>& impl_of(const bundle_handle& bundle) noexcept { return bundle.m_impl; }

} // namespace falx::detail
