#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/context.hpp>
#include <sycl/device.hpp>
#include <sycl/handler.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/queue_properties.hpp>

namespace falx::detail {
class queue_impl;
inline queue_impl& impl_of(const sycl::queue& q) noexcept;
} // namespace falx::detail

namespace sycl {

namespace info::queue {
FALX_DESCRIPTOR(queue, context, ::sycl::context)
FALX_DESCRIPTOR(queue, device, ::sycl::device)
struct reference_count : falx::detail::reference_count_descriptor {};
} // namespace info::queue

class FALX_EXPORT queue {
  using events = falx::detail::event_list;
  template <typename T, typename Properties> using global = ext::oneapi::experimental::device_global<T, Properties>;

public:
  explicit queue(const property_list& props = {}) : queue(device(), props) {}
  explicit queue(const async_handler& on_errors, const property_list& props = {}) : queue(device(), on_errors, props) {}

  explicit queue(const device& where, const property_list& props = {}) : queue(where, async_handler{}, props) {}
  explicit queue(const device& where, const async_handler& on_errors, const property_list& props = {});
  explicit queue(const context& owner, const device& where, const property_list& props = {})
      : queue(owner, where, async_handler{}, props) {}
  explicit queue(const context& owner, const device& where, const async_handler& on_errors,
                 const property_list& props = {});

  template <typename Selector, typename = falx::detail::if_device_selector<Selector>>
  explicit queue(const Selector& selector, const property_list& props = {}) : queue(device(selector), props) {}
  template <typename Selector, typename = falx::detail::if_device_selector<Selector>>
  explicit queue(const Selector& selector, const async_handler& on_errors, const property_list& props = {})
      : queue(device(selector), on_errors, props) {}
  template <typename Selector, typename = falx::detail::if_device_selector<Selector>>
  explicit queue(const context& owner, const Selector& selector, const property_list& props = {})
      : queue(owner, device(selector), props) {}
  template <typename Selector, typename = falx::detail::if_device_selector<Selector>>
  explicit queue(const context& owner, const Selector& selector, const async_handler& on_errors,
                 const property_list& props = {})
      : queue(owner, device(selector), on_errors, props) {}

  explicit queue(std::shared_ptr<falx::detail::queue_impl> impl) noexcept : m_impl(std::move(impl)) {}

  friend bool operator==(const queue& a, const queue& b) noexcept { return a.m_impl == b.m_impl; }
  friend bool operator!=(const queue& a, const queue& b) noexcept { return a.m_impl != b.m_impl; }

  template <typename Property> bool has_property() const noexcept { return properties().has_property<Property>(); }
  template <typename Property> Property get_property() const { return properties().get_property<Property>(); }

  backend get_backend() const noexcept;
  context get_context() const;
  device get_device() const;
  bool is_in_order() const { return has_property<property::queue::in_order>(); }
  /// From SYCL 1.2.1.
  bool is_host() const { return get_backend() == backend::host; }
  template <typename Param> typename Param::return_type get_info() const { return Param::query(*this); }
  template <typename Param> typename Param::return_type get_backend_info() const { return Param::query(*this); }

  template <typename F> event submit(F&& function) {
    auto* callable = std::addressof(function);
    return submit_erased([](void* f, handler& group) { (**static_cast<decltype(callable)*>(f))(group); }, &callable);
  }
  /// Never uses the secondary queue. The specification allows that, and it lets the user see the original error.
  template <typename F> event submit(F&& function, const queue& /*secondary*/) { return submit(function); }

  void wait() const;
  void wait_and_throw() const;
  void throw_asynchronous() const;
  /// Whether all that was submitted has completed.
  bool khr_empty() const;
  bool ext_oneapi_empty() const { return khr_empty(); }
  /// Has nothing to do: a command starts once its dependencies allow, whether or not a thread waits for it.
  void khr_flush() const {}

  template <typename Name = void, typename F> event single_task(const F& function) {
    return single_task<Name>(events{}, function);
  }
  template <typename Name = void, typename F> event single_task(events after, const F& function) {
    return submit([&](handler& group) { group.depends_on(after), group.single_task<Name>(function); });
  }
  template <typename Name = void, typename Properties, typename F, falx::detail::if_property_list<Properties> = 0>
  event single_task(Properties list, const F& function) {
    return single_task<Name>(events{}, list, function);
  }
  template <typename Name = void, typename Properties, typename F, falx::detail::if_property_list<Properties> = 0>
  event single_task(events after, Properties list, const F& function) {
    return submit([&](handler& group) { group.depends_on(after), group.single_task<Name>(list, function); });
  }

// Each index space has two overloads. The first takes any arguments, and the second is needed for a braced list of
// events.
#define FALX_PARALLEL_FOR(space_type, ...)                                                                             \
  template <typename Name = void, __VA_ARGS__ typename First, typename... Rest>                                        \
  event parallel_for(space_type space, First&& first, Rest&&... rest) {                                                \
    if constexpr (std::is_convertible_v<First&, events>)                                                               \
      return launch<Name>(space, first, rest...);                                                                      \
    else                                                                                                               \
      return launch<Name>(space, {}, first, rest...);                                                                  \
  }                                                                                                                    \
  template <typename Name = void, __VA_ARGS__ typename... Rest>                                                        \
  event parallel_for(space_type space, std::initializer_list<event> after, Rest&&... rest) {                           \
    return launch<Name>(space, after, rest...);                                                                        \
  }
  FALX_PARALLEL_FOR(range<1>, )
  FALX_PARALLEL_FOR(range<2>, )
  FALX_PARALLEL_FOR(range<3>, )
  FALX_PARALLEL_FOR(nd_range<D>, int D, )
#undef FALX_PARALLEL_FOR

  // Each remaining shortcut submits a command group that calls the handler's member of the same name.
#define FALX_SHORTCUT(call) submit([&](handler& group) { group.depends_on(after), group.call; })

  event memcpy(void* destination, const void* source, std::size_t bytes, events after = {});
  event memset(void* destination, int value, std::size_t bytes, events after = {});
  event prefetch(const void* memory, std::size_t bytes, events after = {});
  event mem_advise(const void* memory, std::size_t bytes, int advice, events after = {});
  template <typename T> event copy(const T* source, T* destination, std::size_t count, events after = {}) {
    return FALX_SHORTCUT(copy(source, destination, count));
  }
  template <typename T> event fill(void* destination, const T& pattern, std::size_t count, events after = {}) {
    return FALX_SHORTCUT(fill(destination, pattern, count));
  }
  /// AdaptiveCpp's names for a native command.
  template <typename F> event AdaptiveCpp_enqueue_custom_operation(F function, events after = {}) {
    return FALX_SHORTCUT(ext_codeplay_enqueue_native_command(std::move(function)));
  }
  template <typename F> event hipSYCL_enqueue_custom_operation(F function, events after = {}) {
    return AdaptiveCpp_enqueue_custom_operation(std::move(function), after);
  }

  /// Copies between accessors, pointers and shared pointers, or to or from a whole `device_global`.
  template <typename Source, typename Destination> event copy(Source&& source, Destination&& destination) {
    return submit([&](handler& group) { group.copy(source, destination); });
  }
  template <FALX_ACCESSOR_PARAMETERS(1)>
  event fill(const FALX_ACCESSOR(1) & destination, const std::remove_const_t<T1>& value) {
    return submit([&](handler& group) { group.fill(destination, value); });
  }
  template <FALX_ACCESSOR_PARAMETERS(1)> event update_host(const FALX_ACCESSOR(1) & source) {
    return submit([&](handler& group) { group.update_host(source); });
  }

  template <typename T, typename P>
  event memcpy(global<T, P>& destination, const void* source, std::size_t bytes = sizeof(T), std::size_t start = 0,
               events after = {}) {
    return FALX_SHORTCUT(memcpy(destination, source, bytes, start));
  }
  template <typename T, typename P>
  event memcpy(void* destination, const global<T, P>& source, std::size_t bytes = sizeof(T), std::size_t start = 0,
               events after = {}) {
    return FALX_SHORTCUT(memcpy(destination, source, bytes, start));
  }
  template <typename T, typename P>
  event copy(const std::remove_all_extents_t<T>* source, global<T, P>& destination, std::size_t count,
             std::size_t start = 0, events after = {}) {
    return FALX_SHORTCUT(copy(source, destination, count, start));
  }
  template <typename T, typename P>
  event copy(const global<T, P>& source, std::remove_all_extents_t<T>* destination, std::size_t count,
             std::size_t start = 0, events after = {}) {
    return FALX_SHORTCUT(copy(source, destination, count, start));
  }

  event ext_oneapi_memcpy2d(void* destination, std::size_t destination_pitch, const void* source,
                            std::size_t source_pitch, std::size_t width, std::size_t height, events after = {});
  event ext_oneapi_memset2d(void* destination, std::size_t pitch, int value, std::size_t width, std::size_t height,
                            events after = {});
  template <typename T>
  event ext_oneapi_copy2d(const T* source, std::size_t source_pitch, T* destination, std::size_t destination_pitch,
                          std::size_t width, std::size_t height, events after = {}) {
    return FALX_SHORTCUT(ext_oneapi_copy2d(source, source_pitch, destination, destination_pitch, width, height));
  }
  template <typename T>
  event ext_oneapi_fill2d(void* destination, std::size_t pitch, const T& pattern, std::size_t width, std::size_t height,
                          events after = {}) {
    return FALX_SHORTCUT(ext_oneapi_fill2d(destination, pitch, pattern, width, height));
  }
#undef FALX_SHORTCUT

#define FALX_DECLARE(parameters, arguments) event ext_oneapi_copy(FALX_UNWRAP parameters, events after = {});
  FALX_IMAGE_COPIES(FALX_DECLARE)
#undef FALX_DECLARE

  event ext_oneapi_submit_barrier();
  event ext_oneapi_submit_barrier(events after);

  ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;
  falx::detail::modifiable_command_graph ext_oneapi_get_graph() const;
  event ext_oneapi_graph(const falx::detail::executable_command_graph& replayed, events after = {});

private:
  friend falx::detail::reference_count_descriptor;
  friend falx::detail::queue_impl& falx::detail::impl_of(const queue& q) noexcept;

  template <typename Name, typename Space, typename... Rest>
  event launch(const Space& space, events after, Rest&... rest) {
    return submit([&](handler& group) { group.depends_on(after), group.parallel_for<Name>(space, rest...); });
  }

  event submit_erased(void (*record)(void* function, handler& group), void* function);
  const property_list& properties() const noexcept;

  std::shared_ptr<falx::detail::queue_impl> m_impl;
};

} // namespace sycl

inline falx::detail::queue_impl& falx::detail::impl_of(const sycl::queue& q) noexcept { return *q.m_impl; }

template <> struct std::hash<sycl::queue> {
  size_t operator()(const sycl::queue& q) const noexcept { return hash<const void*>{}(&falx::detail::impl_of(q)); }
};

#include <sycl/detail/restore_macros.inc>
