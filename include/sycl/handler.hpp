#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/accessor.hpp>
#include <sycl/detail/command_group.hpp>
#include <sycl/detail/image_copies.hpp>
#include <sycl/detail/kernel_bodies.hpp>
#include <sycl/detail/launch_properties.hpp>
#include <sycl/detail/memory_layout.hpp>
#include <sycl/detail/native_arguments.hpp>
#include <sycl/event.hpp>
#include <sycl/ext/oneapi/device_global.hpp>
#include <sycl/interop_handle.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/kernel_handler.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/nd_range.hpp>

namespace falx::detail {

/// Defined in reduction.hpp.
template <typename Name, typename Space, typename... Args>
void launch_reduction(sycl::handler& handler, const Space& space, Args&&... arguments);

template <int D> launch_geometry geometry_of(const sycl::range<D>& global, const sycl::range<D>& local = {}) noexcept {
  launch_geometry geometry;
  for (int axis = 0; axis < D; ++axis) {
    geometry.global_size[axis] = global[D - 1 - axis];
    geometry.local_size[axis] = local[D - 1 - axis];
  }
  return geometry;
}

class host_function {
public:
  virtual ~host_function() = default;
  virtual void run(sycl::interop_handle interop) = 0;
};

template <typename F> class host_function_of final : public host_function {
public:
  static constexpr bool interoperates = std::is_invocable_v<F&, sycl::interop_handle&>;

  template <typename G> explicit host_function_of(G&& function) : m_function(std::forward<G>(function)) {}

  void run([[maybe_unused]] sycl::interop_handle interop) override {
    if constexpr (interoperates)
      m_function(interop);
    else
      m_function();
  }

private:
  F m_function;
};

} // namespace falx::detail

// The template parameters of an accessor, and its type.
#define FALX_ACCESSOR_PARAMETERS(n) typename T##n, int D##n, access_mode M##n, target G##n, access::placeholder P##n
#define FALX_ACCESSOR(n) accessor<T##n, D##n, M##n, G##n, P##n>

namespace sycl {

/// Records a command group's action and its requirements. Each member checks its arguments immediately, and throws if
/// they are invalid.
class FALX_EXPORT handler {
  using layout = falx::detail::memory_layout;
  template <typename T, typename Properties> using global = ext::oneapi::experimental::device_global<T, Properties>;

public:
  explicit handler(falx::detail::command_group& group) noexcept : m_group(group) {}
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;

  template <FALX_ACCESSOR_PARAMETERS(1)> void require(const FALX_ACCESSOR(1) & placeholder) {
    require(placeholder.falx_storage().handle());
  }
  template <FALX_ACCESSOR_PARAMETERS(1)>
  void require(const ext::oneapi::experimental::dynamic_parameter<FALX_ACCESSOR(1)>& parameter) {
    falx::detail::require_parameter(m_group, *parameter.falx_impl());
  }
  void depends_on(falx::detail::event_list events);

  template <typename Name = void, typename F> void single_task(const F& function) {
    if constexpr (falx::detail::embeds_properties_v<F>)
      single_task<Name>(ext::oneapi::experimental::empty_properties_t{}, function);
    else
      m_group.launch<falx::detail::name_or_t<Name, F>>(falx::detail::single_task_body<F>{function}, {});
  }
  template <typename Name = void, typename Properties, typename F, falx::detail::if_property_list<Properties> = 0>
  void single_task(Properties properties, const F& function) {
    falx::detail::pass_on_properties<false>(m_group, properties, function);
    if constexpr (std::is_same_v<F, kernel>)
      single_task(falx::detail::with_properties<Properties>(function));
    else
      single_task<falx::detail::name_or_t<Name, F>>(falx::detail::with_properties<Properties>(function));
  }

  // The arguments after the index space and any properties are one of: reductions and a function object; an offset and
  // a function object; or a `kernel`.
  template <typename Name = void, typename... Rest> void parallel_for(range<1> space, Rest&&... rest) {
    launch_any<Name>(space, rest...);
  }
  template <typename Name = void, typename... Rest> void parallel_for(range<2> space, Rest&&... rest) {
    launch_any<Name>(space, rest...);
  }
  template <typename Name = void, typename... Rest> void parallel_for(range<3> space, Rest&&... rest) {
    launch_any<Name>(space, rest...);
  }
  template <typename Name = void, int D, typename... Rest> void parallel_for(nd_range<D> space, Rest&&... rest) {
    launch_any<Name>(space, rest...);
  }

  template <typename Name = void, typename F, int D>
  void parallel_for_work_group(range<D> groups, range<D> group_size, const F& function) {
    if constexpr (falx::detail::embeds_properties_v<F>) {
      parallel_for_work_group<Name>(groups, group_size, ext::oneapi::experimental::empty_properties_t{}, function);
    } else {
      set_logical_groups(falx::detail::geometry_of(groups, group_size));
      m_group.launch<falx::detail::name_or_t<Name, F>>(falx::detail::hierarchical_body<D, F>{function, group_size},
                                                       falx::detail::geometry_of(groups, range<D>() + 1));
    }
  }
  template <typename Name = void, typename F, int D, typename Properties,
            falx::detail::if_property_list<Properties> = 0>
  void parallel_for_work_group(range<D> groups, range<D> group_size, Properties properties, const F& function) {
    falx::detail::pass_on_properties<true>(m_group, properties, function);
    falx::detail::check_maximum_sizes<falx::detail::all_properties_t<Properties, F>>(group_size);
    parallel_for_work_group<falx::detail::name_or_t<Name, F>>(groups, group_size,
                                                              falx::detail::with_properties<Properties>(function));
  }
  template <typename Name = void, typename F, int D, typename Properties,
            falx::detail::if_property_list<Properties> = 0>
  void parallel_for_work_group(range<D> groups, Properties properties, const F& function) {
    parallel_for_work_group<Name>(groups,
                                  falx::detail::default_group_size<falx::detail::all_properties_t<Properties, F>, D>(),
                                  properties, function);
  }
  template <typename Name = void, typename F, int D> void parallel_for_work_group(range<D> groups, const F& function) {
    if constexpr (!falx::detail::embeds_properties_v<F>) m_group.leave_group_size_open();
    parallel_for_work_group<Name>(groups, falx::detail::default_group_size<falx::detail::embedded_properties_t<F>, D>(),
                                  function);
  }

  /// A `kernel` object carries no function object, so a C++ kernel must have no captures. Only a native kernel takes
  /// arguments, except that a graph's dynamic parameter may stand for a capture.
  void single_task(const kernel& object) { launch_object(object, falx::detail::kernel_kind::single_task, 1, {}); }
  template <typename T> void set_arg(int index, T&& argument) { falx::detail::pass_argument(m_group, index, argument); }
  template <typename... Ts> void set_args(Ts&&... arguments) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, arguments), ...);
  }

  template <typename F> void host_task(F&& function) {
    using task = falx::detail::host_function_of<std::decay_t<F>>;
    begin_host_task(task::interoperates);
    const falx::detail::command_group::capture scope(m_group);
    // Naming the base through `task` spares programs without host tasks from instantiating this unique_ptr.
    set_host_task(std::unique_ptr<typename task::host_function>(new task(std::forward<F>(function))));
  }

  /// The function enqueues work on the native queue, and may be called before the group's dependencies have finished.
  template <typename F> void ext_codeplay_enqueue_native_command(F&& function) {
    using task = falx::detail::host_function_of<std::decay_t<F>>;
    static_assert(task::interoperates, "a native command's function takes a sycl::interop_handle");
    begin_host_task(true);
    const falx::detail::command_group::capture scope(m_group);
    set_native_command(std::unique_ptr<typename task::host_function>(new task(std::forward<F>(function))));
  }

  /// AdaptiveCpp's names for a native command.
  template <typename F> void AdaptiveCpp_enqueue_custom_operation(F&& function) {
    ext_codeplay_enqueue_native_command(std::forward<F>(function));
  }
  template <typename F> void hipSYCL_enqueue_custom_operation(F&& function) {
    ext_codeplay_enqueue_native_command(std::forward<F>(function));
  }

  void memcpy(void* destination, const void* source, std::size_t bytes) {
    set_copy(falx::detail::rows_at(destination, bytes), falx::detail::rows_at(source, bytes));
  }
  template <typename T> void copy(const T* source, T* destination, std::size_t count) {
    memcpy(destination, source, bytes_of(count, sizeof(T)));
  }
  void memset(void* destination, int value, std::size_t bytes) { set_bytes(destination, value, bytes); }
  template <typename T> void fill(void* destination, const T& pattern, std::size_t count) {
    set_fill(falx::detail::rows_at(destination, bytes_of(count, sizeof(T))), std::addressof(pattern), sizeof(T));
  }
  void prefetch(const void* memory, std::size_t bytes);
  /// On NVIDIA GPUs the advice is a `CUmem_advise`. Other devices ignore it.
  void mem_advise(const void* memory, std::size_t bytes, int advice);

  template <FALX_ACCESSOR_PARAMETERS(1), typename U> void copy(const FALX_ACCESSOR(1) & source, U* destination) {
    set_copy(falx::detail::rows_at(destination, source.byte_size()), read_from(source));
  }
  template <typename U, FALX_ACCESSOR_PARAMETERS(1)> void copy(const U* source, const FALX_ACCESSOR(1) & destination) {
    set_copy(write_to(destination), falx::detail::rows_at(source, destination.byte_size()));
  }
  template <FALX_ACCESSOR_PARAMETERS(1), typename U>
  void copy(const FALX_ACCESSOR(1) & source, std::shared_ptr<U> destination) {
    copy(source, destination.get());
    keep_alive(std::move(destination));
  }
  template <typename U, FALX_ACCESSOR_PARAMETERS(1)>
  void copy(std::shared_ptr<U> source, const FALX_ACCESSOR(1) & destination) {
    copy(source.get(), destination);
    keep_alive(std::move(source));
  }
  template <FALX_ACCESSOR_PARAMETERS(1), FALX_ACCESSOR_PARAMETERS(2)>
  void copy(const FALX_ACCESSOR(1) & source, const FALX_ACCESSOR(2) & destination) {
    set_copy(write_to(destination), read_from(source));
  }
  template <FALX_ACCESSOR_PARAMETERS(1)>
  void fill(const FALX_ACCESSOR(1) & destination, const std::remove_const_t<T1>& value) {
    set_fill(write_to(destination), std::addressof(value), sizeof(T1));
  }
  template <FALX_ACCESSOR_PARAMETERS(1)> void update_host(const FALX_ACCESSOR(1) & source) {
    set_update_host(source.falx_storage().handle());
  }

  // Counts and starts are in bytes for `memcpy`, and in elements for `copy`.
  template <typename T, typename P>
  void memcpy(global<T, P>& destination, const void* source, std::size_t bytes = sizeof(T), std::size_t start = 0) {
    memcpy(global_address(&destination, sizeof(T), start, bytes), source, bytes);
  }
  template <typename T, typename P>
  void memcpy(void* destination, const global<T, P>& source, std::size_t bytes = sizeof(T), std::size_t start = 0) {
    memcpy(destination, global_address(&source, sizeof(T), start, bytes), bytes);
  }
  template <typename T, typename P, typename E = std::remove_all_extents_t<T>>
  void copy(const std::remove_all_extents_t<T>* source, global<T, P>& destination,
            std::size_t count = sizeof(T) / sizeof(E), std::size_t start = 0) {
    memcpy(destination, source, bytes_of(count, sizeof(E)), bytes_of(start, sizeof(E)));
  }
  template <typename T, typename P, typename E = std::remove_all_extents_t<T>>
  void copy(const global<T, P>& source, std::remove_all_extents_t<T>* destination,
            std::size_t count = sizeof(T) / sizeof(E), std::size_t start = 0) {
    memcpy(destination, source, bytes_of(count, sizeof(E)), bytes_of(start, sizeof(E)));
  }

  // Widths and pitches are in bytes for `memcpy2d` and `memset2d`, and in elements for the others.
  void ext_oneapi_memcpy2d(void* destination, std::size_t destination_pitch, const void* source,
                           std::size_t source_pitch, std::size_t width, std::size_t height) {
    note_pitched();
    set_copy(pitched(destination, destination_pitch, width, height, 1),
             pitched(source, source_pitch, width, height, 1));
  }
  template <typename T>
  void ext_oneapi_copy2d(const T* source, std::size_t source_pitch, T* destination, std::size_t destination_pitch,
                         std::size_t width, std::size_t height) {
    note_pitched();
    set_copy(pitched(destination, destination_pitch, width, height, sizeof(T)),
             pitched(source, source_pitch, width, height, sizeof(T)));
  }
  void ext_oneapi_memset2d(void* destination, std::size_t pitch, int value, std::size_t width, std::size_t height) {
    ext_oneapi_fill2d(destination, pitch, static_cast<unsigned char>(value), width, height);
  }
  template <typename T>
  void ext_oneapi_fill2d(void* destination, std::size_t pitch, const T& pattern, std::size_t width,
                         std::size_t height) {
    note_pitched();
    set_fill(pitched(destination, pitch, width, height, sizeof(T)), std::addressof(pattern), sizeof(T));
  }

#define FALX_DECLARE(parameters, arguments) void ext_oneapi_copy(FALX_UNWRAP parameters);
  FALX_IMAGE_COPIES(FALX_DECLARE)
#undef FALX_DECLARE

  /// Makes the queue's later commands wait for all its earlier ones, or for the given events.
  void ext_oneapi_barrier();
  void ext_oneapi_barrier(falx::detail::event_list events);

  void ext_oneapi_graph(const falx::detail::executable_command_graph& replayed);

  void use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle);

  template <auto& Id> void set_specialization_constant(falx::detail::specialization_value_t<Id> value) {
    set_constant(&Id, std::addressof(value), sizeof(value));
  }
  template <auto& Id> falx::detail::specialization_value_t<Id> get_specialization_constant() {
    return falx::detail::read_specialization<falx::detail::specialization_value_t<Id>>(constant(&Id));
  }

private:
  friend falx::detail::command_group& falx::detail::commands_of(handler& group) noexcept;

  template <typename Name, typename Space, typename First, typename... Rest>
  void launch_any(const Space& space, First& first, Rest&... rest) {
    if constexpr (ext::oneapi::experimental::is_property_list_v<std::remove_cv_t<First>>)
      falx::detail::launch_with_properties<Name>(*this, space, first, rest...);
    else if constexpr (falx::detail::embeds_properties_v<falx::detail::last_t<First, Rest...>>)
      falx::detail::launch_with_properties<Name>(*this, space, ext::oneapi::experimental::empty_properties_t{}, first,
                                                 rest...);
    else if constexpr (sizeof...(Rest) == 0)
      launch_plain<Name>(space, first);
    else if constexpr (sizeof...(Rest) == 1 && std::is_convertible_v<First&, id<Space::dimensions>>)
      launch_offset<Name>(space, first, rest...);
    else
      falx::detail::launch_reduction<Name>(*this, space, first, rest...);
  }

  template <typename Name, int D, typename F> void launch_plain(const range<D>& space, const F& function) {
    const auto geometry = falx::detail::geometry_of(space);
    if constexpr (std::is_same_v<F, kernel>)
      launch_object(function, falx::detail::kernel_kind::range, D, geometry);
    else
      m_group.launch<falx::detail::name_or_t<Name, F>>(falx::detail::range_body<D, F>{function}, geometry);
  }

  template <typename Name, int D, typename F> void launch_plain(const nd_range<D>& space, const F& function) {
    const auto geometry = falx::detail::geometry_of(space.get_global_range(), space.get_local_range());
    if constexpr (std::is_same_v<F, kernel>)
      if (space.get_offset() != id<D>())
        falx::detail::raise(errc::feature_not_supported, "a sycl::kernel cannot be launched with an offset");
    if constexpr (std::is_same_v<F, kernel>)
      launch_object(function, falx::detail::kernel_kind::nd_range, D, geometry);
    else
      m_group.launch<falx::detail::name_or_t<Name, F>>(falx::detail::nd_range_body<D, F>{function, space.get_offset()},
                                                       geometry);
  }

  template <typename Name, int D, typename F>
  void launch_offset(const range<D>& space, const id<+D>& offset, const F& function) {
    m_group.launch<falx::detail::name_or_t<Name, F>>(falx::detail::offset_range_body<D, F>{function, offset},
                                                     falx::detail::geometry_of(space));
  }

  template <FALX_ACCESSOR_PARAMETERS(1)> layout read_from(const FALX_ACCESSOR(1) & source) {
    static_assert(M1 != access_mode::write && M1 != access_mode::discard_write, "the source accessor must be readable");
    return locate(source.falx_storage().handle(), false);
  }
  template <FALX_ACCESSOR_PARAMETERS(1)> layout write_to(const FALX_ACCESSOR(1) & destination) {
    static_assert(M1 != access_mode::read, "the destination accessor must be writable");
    return locate(destination.falx_storage().handle(), true);
  }

  static std::size_t bytes_of(std::size_t count, std::size_t element_bytes);
  static layout pitched(const void* first, std::size_t pitch, std::size_t width, std::size_t height,
                        std::size_t element_bytes);
  [[noreturn]] static void refuse_argument();

  void require(const falx::detail::accessor_handle& access);
  layout locate(const falx::detail::accessor_handle& access, bool writing);
  void* global_address(const void* variable, std::size_t variable_bytes, std::size_t start, std::size_t bytes);
  void set_logical_groups(const falx::detail::launch_geometry& geometry);
  void launch_object(const kernel& object, falx::detail::kernel_kind kind, int dimensions,
                     const falx::detail::launch_geometry& geometry);
  void begin_host_task(bool interoperates);
  void set_host_task(std::unique_ptr<falx::detail::host_function> function);
  void set_native_command(std::unique_ptr<falx::detail::host_function> function);
  void set_copy(const layout& destination, const layout& source);
  void set_fill(const layout& destination, const void* pattern, std::size_t pattern_bytes);
  void set_bytes(void* destination, int value, std::size_t bytes);
  void note_pitched();
  void set_update_host(const falx::detail::accessor_handle& access);
  void set_nothing();
  void keep_alive(std::shared_ptr<const void> owner);
  void set_constant(const void* id, const void* value, std::size_t bytes);
  const void* constant(const void* id);

  falx::detail::command_group& m_group;
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
