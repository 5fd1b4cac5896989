#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/bundle_handle.hpp>
#include <sycl/specialization_id.hpp>

namespace sycl {

template <bundle_state State> class kernel_bundle {
  using images = std::vector<device_image<State>>;

public:
  using device_image_iterator = typename images::const_iterator;

  explicit kernel_bundle(const falx::detail::bundle_handle& handle) : m_handle(handle) {
    const auto ids = get_kernel_ids();
    m_images = std::make_shared<images>(ids.begin(), ids.end());
  }

  friend bool operator==(const kernel_bundle& a, const kernel_bundle& b) noexcept {
    return falx::detail::impl_of(a.m_handle) == falx::detail::impl_of(b.m_handle);
  }
  friend bool operator!=(const kernel_bundle& a, const kernel_bundle& b) noexcept { return !(a == b); }

  operator const falx::detail::bundle_handle&() const noexcept { return m_handle; }

  bool empty() const noexcept { return m_handle.empty(); }
  backend get_backend() const noexcept { return m_handle.get_backend(); }
  context get_context() const noexcept { return m_handle.get_context(); }
  std::vector<device> get_devices() const noexcept { return m_handle.get_devices(); }
  std::vector<kernel_id> get_kernel_ids() const { return m_handle.get_kernel_ids(); }

  bool has_kernel(const kernel_id& id) const noexcept { return m_handle.has_kernel(id); }
  bool has_kernel(const kernel_id& id, const device& where) const noexcept { return m_handle.has_kernel(id, where); }
  template <typename Name> bool has_kernel() const noexcept {
    return m_handle.has_named_kernel(&falx::detail::kernel_name_v<Name>, nullptr);
  }
  template <typename Name> bool has_kernel(const device& where) const noexcept {
    return m_handle.has_named_kernel(&falx::detail::kernel_name_v<Name>, &where);
  }

  template <bundle_state S = State, std::enable_if_t<S == bundle_state::executable, int> = 0>
  kernel get_kernel(const kernel_id& id) const {
    return m_handle.kernel_object(id);
  }
  template <typename Name> kernel get_kernel() const { return get_kernel(sycl::get_kernel_id<Name>()); }

  bool contains_specialization_constants() const noexcept { return m_handle.contains_specialization_constants(); }
  /// Always false, because kernels read specialization constants from memory.
  bool native_specialization_constant() const noexcept { return false; }
  template <auto& Id> bool has_specialization_constant() const noexcept { return m_handle.uses_constant(&Id); }
  template <auto& Id, bundle_state S = State, std::enable_if_t<S == bundle_state::input, int> = 0>
  void set_specialization_constant(falx::detail::specialization_value_t<Id> value) {
    m_handle.set_constant(&Id, std::addressof(value), sizeof(value));
  }
  template <auto& Id> falx::detail::specialization_value_t<Id> get_specialization_constant() const {
    return falx::detail::read_specialization<falx::detail::specialization_value_t<Id>>(m_handle.constant(&Id));
  }

  device_image_iterator begin() const { return m_images->begin(); }
  device_image_iterator end() const { return m_images->end(); }

private:
  friend std::hash<kernel_bundle>;

  falx::detail::bundle_handle m_handle;
  std::shared_ptr<const images> m_images;
};

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       const std::vector<kernel_id>& ids) {
  return kernel_bundle<State>(falx::detail::bundle_handle::make(State, owner, devices, ids));
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return sycl::get_kernel_bundle<State>(owner, devices,
                                        falx::detail::bundle_handle::compatible_kernels(State, owner, devices));
}
template <bundle_state State, typename Selector, typename = std::invoke_result_t<Selector&, const device_image<State>&>>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices, Selector selector) {
  std::vector<kernel_id> chosen;
  for (const kernel_id& id : falx::detail::bundle_handle::compatible_kernels(State, owner, devices)) {
    const device_image<State> image(id);
    if (selector(image)) chosen.push_back(id);
  }
  return sycl::get_kernel_bundle<State>(owner, devices, chosen);
}
template <typename Name, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return sycl::get_kernel_bundle<State>(owner, devices, {sycl::get_kernel_id<Name>()});
}

template <bundle_state State> kernel_bundle<State> get_kernel_bundle(const context& owner) {
  return sycl::get_kernel_bundle<State>(owner, owner.get_devices());
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<kernel_id>& ids) {
  return sycl::get_kernel_bundle<State>(owner, owner.get_devices(), ids);
}
template <bundle_state State, typename Selector, typename = std::invoke_result_t<Selector&, const device_image<State>&>>
kernel_bundle<State> get_kernel_bundle(const context& owner, Selector selector) {
  return sycl::get_kernel_bundle<State>(owner, owner.get_devices(), selector);
}
template <typename Name, bundle_state State> kernel_bundle<State> get_kernel_bundle(const context& owner) {
  return sycl::get_kernel_bundle<Name, State>(owner, owner.get_devices());
}

template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices, const std::vector<kernel_id>& ids) {
  return falx::detail::bundle_handle::exists(State, owner, devices, &ids);
}
template <bundle_state State> bool has_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return falx::detail::bundle_handle::exists(State, owner, devices, nullptr);
}
template <typename Name, bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices) {
  return sycl::has_kernel_bundle<State>(owner, devices, {sycl::get_kernel_id<Name>()});
}
template <bundle_state State> bool has_kernel_bundle(const context& owner) {
  return sycl::has_kernel_bundle<State>(owner, owner.get_devices());
}
template <bundle_state State> bool has_kernel_bundle(const context& owner, const std::vector<kernel_id>& ids) {
  return sycl::has_kernel_bundle<State>(owner, owner.get_devices(), ids);
}
template <typename Name, bundle_state State> bool has_kernel_bundle(const context& owner) {
  return sycl::has_kernel_bundle<Name, State>(owner, owner.get_devices());
}

template <bundle_state State> kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles) {
  return kernel_bundle<State>(falx::detail::bundle_handle::join({bundles.begin(), bundles.end()}));
}

FALX_EXPORT kernel_bundle<bundle_state::object> compile(const kernel_bundle<bundle_state::input>& bundle,
                                                        const property_list& props = {});
FALX_EXPORT kernel_bundle<bundle_state::object> compile(const kernel_bundle<bundle_state::input>& bundle,
                                                        const std::vector<device>& devices,
                                                        const property_list& props = {});

FALX_EXPORT kernel_bundle<bundle_state::executable> link(const kernel_bundle<bundle_state::object>& bundle,
                                                         const property_list& props = {});
FALX_EXPORT kernel_bundle<bundle_state::executable> link(const kernel_bundle<bundle_state::object>& bundle,
                                                         const std::vector<device>& devices,
                                                         const property_list& props = {});
FALX_EXPORT kernel_bundle<bundle_state::executable>
link(const std::vector<kernel_bundle<bundle_state::object>>& bundles, const property_list& props = {});
FALX_EXPORT kernel_bundle<bundle_state::executable>
link(const std::vector<kernel_bundle<bundle_state::object>>& bundles, const std::vector<device>& devices,
     const property_list& props = {});

FALX_EXPORT kernel_bundle<bundle_state::executable> build(const kernel_bundle<bundle_state::input>& bundle,
                                                          const property_list& props = {});
FALX_EXPORT kernel_bundle<bundle_state::executable> build(const kernel_bundle<bundle_state::input>& bundle,
                                                          const std::vector<device>& devices,
                                                          const property_list& props = {});

} // namespace sycl

template <sycl::bundle_state State> struct std::hash<sycl::kernel_bundle<State>> {
  size_t operator()(const sycl::kernel_bundle<State>& bundle) const noexcept {
    return hash<const void*>{}(falx::detail::impl_of(bundle.m_handle).get());
  }
};

#include <sycl/detail/restore_macros.inc>
