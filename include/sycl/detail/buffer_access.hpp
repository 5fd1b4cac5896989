#pragma once

// The common base of `accessor` and `host_accessor`.

#include <sycl/detail/accessor_handle.hpp>
#include <sycl/detail/adl.hpp>
#include <sycl/detail/element_access.hpp>

namespace sycl {
template <typename T, int Dimensions, typename AllocatorT> class buffer;
} // namespace sycl

namespace falx::detail::adl_barrier {

template <typename T>
inline constexpr sycl::access_mode default_mode_v =
    std::is_const_v<T> ? sycl::access_mode::read : sycl::access_mode::read_write;

template <typename T, sycl::access_mode Mode, sycl::target Target>
using accessed_t =
    std::conditional_t<Mode == sycl::access_mode::read || Target == sycl::target::constant_buffer, const T, T>;

template <typename Tag> struct tag_traits {};
template <sycl::access_mode Mode, sycl::target Target> struct tag_traits<sycl::mode_target_tag_t<Mode, Target>> {
  static constexpr sycl::access_mode mode = Mode;
  static constexpr sycl::target target = Target;
};
template <sycl::access_mode Mode>
struct tag_traits<sycl::mode_tag_t<Mode>> : tag_traits<sycl::mode_target_tag_t<Mode, sycl::target::device>> {};

/// A parameter type that accepts only the deduction tags (`read_only` and so on) that match an accessor's mode and
/// target.
template <sycl::access_mode Mode, sycl::target Target> struct matching_tag {
  matching_tag(sycl::mode_tag_t<Mode> /*tag*/) noexcept {}
  matching_tag(sycl::mode_target_tag_t<Mode, Target> /*tag*/) noexcept {}
};

/// The data members of an accessor to a buffer. These are the bytes that a kernel captures.
template <int Rank> class buffer_window {
public:
  static constexpr bool dense = false;

  buffer_window() = default;
  template <typename T>
  buffer_window(const buffer_view<const T, Rank>& buffer, const sycl::range<Rank>& shape, const sycl::id<Rank>& offset,
                sycl::access_mode mode, sycl::target target, const sycl::property_list& list, sycl::handler* handler)
      : m_extent(buffer.get_range()), m_shape(shape), m_offset(offset),
        m_handle({buffer.falx_handle(), part(sizeof(T)), mode, target, list, handler}) {}

  void* first() const noexcept { return m_handle.data(); }
  const sycl::range<Rank>& shape() const noexcept { return m_shape; }
  const sycl::range<Rank>& extent() const noexcept { return m_extent; }
  const sycl::id<Rank>& offset() const noexcept { return m_offset; }
  const accessor_handle& handle() const noexcept { return m_handle; }
  std::uintptr_t identity() const noexcept { return m_handle.identity(); }
  const sycl::property_list& properties() const noexcept { return m_handle.properties(); }

private:
  array_part part(std::size_t element_bytes) const noexcept {
    return {element_bytes, detail::padded(m_extent, 1), detail::padded(m_shape, 1), detail::padded(m_offset, 0), Rank};
  }

  sycl::range<Rank> m_extent;
  sycl::range<Rank> m_shape;
  sycl::id<Rank> m_offset;
  accessor_handle m_handle;
};

template <typename Self, typename T, int Dimensions, sycl::access_mode Mode, sycl::target Target>
class buffer_access
    : public element_access<Self, buffer_window<at_least_one(Dimensions)>, accessed_t<T, Mode, Target>, Dimensions,
                            element_for<accessed_t<T, Mode, Target>, Mode, sycl::addrspace::global_space>> {
  static_assert(!std::is_const_v<T> || Mode == sycl::access_mode::read, "an accessor to const elements can only read");

  static constexpr int rank = at_least_one(Dimensions);
  using base = typename buffer_access::element_access;
  using range = sycl::range<rank>;
  using id = sycl::id<rank>;
  using source = buffer_view<typename base::value_type, rank>;
  using tag = matching_tag<Mode, Target>;
  using list = sycl::property_list;

public:
  using base::operator=;

  buffer_access() = default;

// Defines the six constructors that exist both with and without a handler parameter.
#define FALX_CONSTRUCTORS(group, ...)                                                                                  \
  buffer_access(const source& buffer, __VA_ARGS__ const list& props = {})                                              \
      : buffer_access(group, buffer, whole(buffer), {}, props) {}                                                      \
  buffer_access(const source& buffer, __VA_ARGS__ tag, const list& props = {})                                         \
      : buffer_access(group, buffer, whole(buffer), {}, props) {}                                                      \
  buffer_access(const source& buffer, __VA_ARGS__ range part, const list& props = {})                                  \
      : buffer_access(group, buffer, part, {}, props) {}                                                               \
  buffer_access(const source& buffer, __VA_ARGS__ range part, tag, const list& props = {})                             \
      : buffer_access(group, buffer, part, {}, props) {}                                                               \
  buffer_access(const source& buffer, __VA_ARGS__ range part, id start, const list& props = {})                        \
      : buffer_access(group, buffer, part, start, props) {}                                                            \
  buffer_access(const source& buffer, __VA_ARGS__ range part, id start, tag, const list& props = {})                   \
      : buffer_access(group, buffer, part, start, props) {}
  FALX_CONSTRUCTORS(nullptr, )
  FALX_CONSTRUCTORS(&handler, sycl::handler& handler, )
#undef FALX_CONSTRUCTORS

  id get_offset() const noexcept { return this->offset(); }

protected:
  explicit buffer_access(const buffer_window<rank>& window) : base(std::in_place, window) {}

  /// Returns the buffer's first element, even if the accessed range starts later.
  typename base::value_type* origin() const noexcept {
    return this->address() - detail::linearize(this->offset(), this->extent());
  }

private:
  buffer_access(sycl::handler* handler, const source& buffer, const range& part, const id& start, const list& props)
      : base(std::in_place, static_cast<const buffer_view<const T, rank>&>(buffer), part, start, Mode, Target, props,
             handler) {}

  static range whole(const source& buffer) {
    if constexpr (Dimensions == 0) return buffer.get_range()[0] == 0 ? 0 : 1;
    return buffer.get_range();
  }
};

} // namespace falx::detail::adl_barrier

/// The deduction guides for one list of constructor parameters, with and without a tag after them.
#define FALX_ACCESSOR_GUIDES(name, ...)                                                                                \
  template <typename T, int D, typename A>                                                                             \
  name(const buffer<T, D, A>&, __VA_ARGS__ const property_list& = {}) -> name<T, D>;                                   \
  template <typename T, int D, typename A, typename Tag, access_mode Mode = falx::detail::tag_traits<Tag>::mode>       \
  name(const buffer<T, D, A>&, __VA_ARGS__ Tag, const property_list& = {})->FALX_TAGGED_##name;
#define FALX_RANGED_ACCESSOR_GUIDES(name, ...)                                                                         \
  FALX_ACCESSOR_GUIDES(name, __VA_ARGS__)                                                                              \
  FALX_ACCESSOR_GUIDES(name, __VA_ARGS__ range<+D>, )                                                                  \
  FALX_ACCESSOR_GUIDES(name, __VA_ARGS__ range<+D>, id<+D>, )
