#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/accessor.hpp>
#include <sycl/buffer_allocator.hpp>
#include <sycl/buffer_properties.hpp>
#include <sycl/host_accessor.hpp>

#include <iterator>
#include <vector>

namespace falx::detail {

template <typename Container, typename T, int Dimensions>
using if_contiguous =
    std::enable_if_t<Dimensions == 1 &&
                         std::is_convertible_v<decltype(std::data(std::declval<Container&>())), const T*>,
                     decltype(std::size(std::declval<Container&>()))>;

template <typename Iterator> using iterator_category_t = typename std::iterator_traits<Iterator>::iterator_category;

} // namespace falx::detail

namespace sycl {

template <typename T, int Dimensions = 1, typename AllocatorT = buffer_allocator<std::remove_const_t<T>>>
class buffer : public falx::detail::buffer_view<T, Dimensions> {
  using base = falx::detail::buffer_view<T, Dimensions>;
  using host_data = falx::detail::host_data;
  using element = std::remove_const_t<T>;
  template <typename U, int D>
  using rebound =
      buffer<U, D, typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>>;

public:
  using value_type = T;
  using reference = value_type&;
  using const_reference = const value_type&;
  using allocator_type = AllocatorT;

  buffer(const range<Dimensions>& extent, AllocatorT allocator, const property_list& props = {})
      : buffer(host_data{}, extent, allocator, props) {}
  buffer(const range<Dimensions>& extent, const property_list& props = {}) : buffer(extent, AllocatorT(), props) {}

  buffer(T* data, const range<Dimensions>& extent, AllocatorT allocator, const property_list& props = {})
      : buffer(borrow(data), extent, allocator, props) {}
  buffer(T* data, const range<Dimensions>& extent, const property_list& props = {})
      : buffer(data, extent, AllocatorT(), props) {}

  template <typename = void>
  buffer(const T* data, const range<Dimensions>& extent, AllocatorT allocator, const property_list& props = {})
      : buffer(borrow(data), extent, allocator, props) {}
  template <typename = void>
  buffer(const T* data, const range<Dimensions>& extent, const property_list& props = {})
      : buffer(data, extent, AllocatorT(), props) {}

  template <typename Container, typename = falx::detail::if_contiguous<Container, T, Dimensions>>
  buffer(Container& container, AllocatorT allocator, const property_list& props = {})
      : buffer(std::data(container), range<1>(std::size(container)), allocator, props) {}
  template <typename Container, typename = falx::detail::if_contiguous<Container, T, Dimensions>>
  buffer(Container& container, const property_list& props = {}) : buffer(container, AllocatorT(), props) {}

  buffer(const std::shared_ptr<T>& data, const range<Dimensions>& extent, AllocatorT allocator,
         const property_list& props = {})
      : buffer(borrow(data.get(), data), extent, allocator, props) {}
  buffer(const std::shared_ptr<T>& data, const range<Dimensions>& extent, const property_list& props = {})
      : buffer(data, extent, AllocatorT(), props) {}

  buffer(const std::shared_ptr<T[]>& data, const range<Dimensions>& extent, AllocatorT allocator,
         const property_list& props = {})
      : buffer(borrow(data.get(), data), extent, allocator, props) {}
  buffer(const std::shared_ptr<T[]>& data, const range<Dimensions>& extent, const property_list& props = {})
      : buffer(data, extent, AllocatorT(), props) {}

  template <typename U, typename Deleter, typename = std::enable_if_t<std::is_same_v<std::remove_extent_t<U>, T>>>
  buffer(std::unique_ptr<U, Deleter>&& data, const range<Dimensions>& extent, const property_list& props = {})
      : buffer(std::shared_ptr<U>(std::move(data)), extent, props) {}

  template <typename Iterator, typename Category = falx::detail::iterator_category_t<Iterator>>
  buffer(Iterator first, Iterator last, AllocatorT allocator, const property_list& props = {})
      : buffer(copy_of(first, last, allocator, props, Category{})) {}
  template <typename Iterator, typename = falx::detail::iterator_category_t<Iterator>>
  buffer(Iterator first, Iterator last, const property_list& props = {}) : buffer(first, last, AllocatorT(), props) {}

  buffer(buffer& parent, const id<Dimensions>& offset, const range<Dimensions>& extent)
      : base({parent.m_handle,
              {sizeof(T), falx::detail::padded(parent.m_range, 1), falx::detail::padded(extent, 1),
               falx::detail::padded(offset, 0), Dimensions}},
             extent),
        m_allocator(parent.m_allocator) {}

  friend bool operator==(const buffer& a, const buffer& b) noexcept { return a.m_handle.impl() == b.m_handle.impl(); }
  friend bool operator!=(const buffer& a, const buffer& b) noexcept { return !(a == b); }

  template <typename Property> bool has_property() const noexcept {
    return this->m_handle.properties().template has_property<Property>();
  }
  template <typename Property> Property get_property() const {
    return this->m_handle.properties().template get_property<Property>();
  }

  std::size_t size() const noexcept { return this->m_range.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return m_allocator; }
  bool is_sub_buffer() const { return this->m_handle.is_sub_buffer(); }

  template <access_mode Mode = falx::detail::default_mode_v<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group) {
    return {*this, group};
  }
  template <access_mode Mode = falx::detail::default_mode_v<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group, range<Dimensions> part, id<Dimensions> offset = {}) {
    return {*this, group, part, offset};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() { return {*this}; }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(range<Dimensions> part, id<Dimensions> offset = {}) {
    return {*this, part, offset};
  }
  template <typename... Args> auto get_access(Args&&... args) { return accessor(*this, args...); }
  template <typename... Args> auto get_host_access(Args&&... args) { return host_accessor(*this, args...); }

  template <typename Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    this->m_handle.set_destination(writer(destination, size()));
  }
  void set_write_back(bool enabled = true) { this->m_handle.set_write_back(enabled); }

  template <typename U, int D> rebound<U, D> reinterpret(range<D> extent) const {
    this->m_handle.check_size(falx::detail::padded(extent, 1), sizeof(U));
    using allocator = typename rebound<U, D>::allocator_type;
    if constexpr (std::is_constructible_v<allocator, const AllocatorT&>)
      return rebound<U, D>(this->m_handle, extent, allocator(m_allocator));
    else
      return rebound<U, D>(this->m_handle, extent, allocator());
  }
  template <typename U, int D = Dimensions>
  std::enable_if_t<D == 1 || (D == Dimensions && sizeof(U) == sizeof(T)), rebound<U, D>> reinterpret() const {
    if constexpr (D == 1)
      return reinterpret<U, 1>(range<1>(byte_size() / sizeof(U)));
    else
      return reinterpret<U, D>(this->m_range);
  }

private:
  template <typename, int, typename> friend class buffer;
  using write_function = std::function<void(const void*)>;

  buffer(const falx::detail::buffer_handle& handle, const range<Dimensions>& extent, const AllocatorT& allocator)
      : base(handle, extent), m_allocator(allocator) {}
  buffer(host_data data, const range<Dimensions>& extent, const AllocatorT& allocator, const property_list& props)
      : base({falx::detail::padded(extent, 1), sizeof(T), alignof(T), std::move(data),
              falx::detail::bind_allocator(allocator, extent.size() * sizeof(T)), props},
             extent),
        m_allocator(allocator) {}

  template <typename U> static host_data borrow(U* data, std::shared_ptr<const void> owner = nullptr) {
    const auto writable = std::is_const_v<U> ? host_data::use::initial : host_data::use::read_write;
    return {data, std::is_const_v<T> ? host_data::use::read_only : writable, std::move(owner)};
  }

  template <typename Iterator>
  static buffer copy_of(Iterator first, Iterator last, const AllocatorT& allocator, const property_list& props,
                        std::forward_iterator_tag /*category*/) {
    static_assert(Dimensions == 1, "a buffer made from iterators has one dimension");
    buffer made(range<1>(static_cast<std::size_t>(std::distance(first, last))), allocator, props);
    std::uninitialized_copy(first, last, static_cast<element*>(made.m_handle.initial_memory()));
    return made;
  }
  template <typename Iterator>
  static buffer copy_of(Iterator first, Iterator last, const AllocatorT& allocator, const property_list& props,
                        std::input_iterator_tag /*category*/) {
    const std::vector<element> values(first, last);
    return buffer(values.begin(), values.end(), allocator, props);
  }

  static write_function writer(std::nullptr_t, std::size_t /*count*/) { return {}; }
  template <typename U> static write_function writer(const std::shared_ptr<U>& destination, std::size_t count) {
    return writer(std::weak_ptr<U>(destination), count);
  }
  template <typename U> static write_function writer(const std::weak_ptr<U>& destination, std::size_t count) {
    return [=](const void* contents) {
      if (const auto alive = destination.lock()) writer(alive.get(), count)(contents);
    };
  }
  template <typename Iterator> static write_function writer(const Iterator& destination, std::size_t count) {
    if constexpr (std::is_pointer_v<Iterator>)
      if (destination == nullptr) return {};
    if constexpr (std::is_same_v<Iterator, void*>)
      return writer(static_cast<element*>(destination), count);
    else
      return [=](const void* contents) {
        std::copy(static_cast<const T*>(contents), static_cast<const T*>(contents) + count, destination);
      };
  }

  AllocatorT m_allocator;
};

template <typename Iterator, typename AllocatorT, typename = typename AllocatorT::value_type>
buffer(Iterator, Iterator, AllocatorT, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1, AllocatorT>;
template <typename Iterator>
buffer(Iterator, Iterator, const property_list& = {}) -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <typename T, int Dimensions, typename AllocatorT, typename = typename AllocatorT::value_type>
buffer(const T*, const range<Dimensions>&, AllocatorT, const property_list& = {}) -> buffer<T, Dimensions, AllocatorT>;
template <typename T, int Dimensions>
buffer(const T*, const range<Dimensions>&, const property_list& = {}) -> buffer<T, Dimensions>;
template <typename Container, typename AllocatorT, typename = decltype(std::declval<AllocatorT&>().allocate(1))>
buffer(Container&, AllocatorT, const property_list& = {}) -> buffer<typename Container::value_type, 1, AllocatorT>;
template <typename Container, typename = decltype(std::data(std::declval<Container&>()))>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type, 1>;

} // namespace sycl

template <typename T, int D, typename A> struct std::hash<sycl::buffer<T, D, A>> {
  size_t operator()(const sycl::buffer<T, D, A>& buffer) const noexcept {
    return hash<const void*>{}(buffer.falx_handle().impl().get());
  }
};

#include <sycl/detail/restore_macros.inc>
