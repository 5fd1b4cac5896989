#pragma once

// A multi_ptr holds a plain pointer even if it is decorated, because the compiler infers address spaces itself.

#include <sycl/detail/hide_macros.inc>

#include <sycl/access.hpp>
#include <sycl/detail/builtins.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace falx::detail {

/// Whether a pointer to `From` converts implicitly to a pointer to `To`: it may add const, or become a void pointer.
template <typename From, typename To>
inline constexpr bool widens_pointee_v =
    (std::is_void_v<To> || std::is_same_v<const From, const To>) && (std::is_const_v<To> || !std::is_const_v<From>);

constexpr bool lies_within(sycl::addrspace inner, sycl::addrspace outer) noexcept {
  return inner == outer || (outer == sycl::addrspace::generic_space && inner != sycl::addrspace::constant_space);
}

/// Pointers to the device's and the host's parts of global memory convert to and from global ones, but only by a cast.
constexpr bool is_part_of_global(sycl::addrspace part, sycl::addrspace whole) noexcept {
  return whole == sycl::addrspace::global_space && (part == sycl::addrspace::ext_intel_global_device_space ||
                                                    part == sycl::addrspace::ext_intel_global_host_space);
}

constexpr bool accessor_lies_within(sycl::target where, sycl::addrspace space) noexcept {
  return (where == sycl::target::device && lies_within(sycl::addrspace::global_space, space)) ||
         (where == sycl::target::device && space == sycl::addrspace::ext_intel_global_device_space) ||
         (where == sycl::target::local && lies_within(sycl::addrspace::local_space, space)) ||
         (where == sycl::target::constant_buffer && space == sycl::addrspace::constant_space);
}

} // namespace falx::detail

namespace sycl {

template <typename DataT, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
class accessor;
template <typename DataT, int Dimensions> class local_accessor;

template <typename T> struct remove_decoration {
  using type = T;
};
template <typename T> using remove_decoration_t = typename remove_decoration<T>::type;

/// One template covers the typed, void and legacy interfaces. Comparison and subtraction use the conversion to a plain
/// pointer.
template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr {
  static constexpr bool is_legacy = DecorateAddress == access::decorated::legacy;

  template <typename T, addrspace From>
  static constexpr bool converts_from =
      falx::detail::widens_pointee_v<T, ElementType> && falx::detail::lies_within(From, Space);
  template <typename T, addrspace From>
  static constexpr bool casts_from =
      (falx::detail::widens_pointee_v<T, ElementType> &&
       (falx::detail::lies_within(Space, From) || falx::detail::is_part_of_global(From, Space) ||
        falx::detail::is_part_of_global(Space, From))) ||
      (std::is_void_v<T> && From == Space && (std::is_const_v<ElementType> || !std::is_const_v<T>));

  /// The element type that an accessor points to. SYCL 1.2.1's pointers to read-only data were not const.
  template <typename T, access_mode Mode, target Target>
  using accessed = std::conditional_t<Mode == access_mode::read && Target == target::device && !is_legacy, const T, T>;

public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using pointer = ElementType*;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  using element_type = ElementType;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType*;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  constexpr multi_ptr() noexcept = default;
  constexpr multi_ptr(std::nullptr_t) noexcept {}
  template <bool Legacy = is_legacy, std::enable_if_t<Legacy, int> = 0>
  constexpr multi_ptr(pointer address) noexcept : address_(address) {}
  template <bool Legacy = is_legacy, std::enable_if_t<!Legacy, int> = 0>
  constexpr explicit multi_ptr(pointer address) noexcept : address_(address) {}

  template <typename T, addrspace From, access::decorated Decorated, std::enable_if_t<converts_from<T, From>, int> = 0>
  constexpr multi_ptr(const multi_ptr<T, From, Decorated>& other) noexcept : address_(other.get()) {}
  template <typename T, addrspace From, access::decorated Decorated,
            std::enable_if_t<!converts_from<T, From> && casts_from<T, From>, int> = 0>
  constexpr explicit multi_ptr(const multi_ptr<T, From, Decorated>& other) noexcept
      : address_(static_cast<pointer>(other.get())) {}

  template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder,
            std::enable_if_t<falx::detail::accessor_lies_within(Target, Space) &&
                                 falx::detail::widens_pointee_v<accessed<T, Mode, Target>, ElementType>,
                             int> = 0>
  multi_ptr(const accessor<T, Dimensions, Mode, Target, IsPlaceholder>& source)
      : address_(const_cast<T*>(static_cast<const T*>(source.get_pointer()))) {}
  template <typename T, int Dimensions, std::enable_if_t<converts_from<T, addrspace::local_space>, int> = 0>
  multi_ptr(const local_accessor<T, Dimensions>& source) : address_(static_cast<T*>(source.get_pointer())) {}

  constexpr reference operator*() const { return *address_; }
  constexpr pointer operator->() const noexcept { return address_; }
  constexpr reference operator[](difference_type index) const { return address_[index]; }

  constexpr pointer get() const noexcept { return address_; }
  constexpr pointer get_raw() const noexcept { return address_; }
  constexpr pointer get_decorated() const noexcept { return address_; }
  constexpr operator pointer() const noexcept { return address_; }

  /// Does nothing: every target leaves prefetching to its hardware.
  void prefetch(std::size_t /*count*/) const noexcept {}

  friend constexpr multi_ptr& operator+=(multi_ptr& p, difference_type n) { return p.address_ += n, p; }
  friend constexpr multi_ptr& operator-=(multi_ptr& p, difference_type n) { return p.address_ -= n, p; }
  friend constexpr multi_ptr& operator++(multi_ptr& p) { return p += 1; }
  friend constexpr multi_ptr& operator--(multi_ptr& p) { return p -= 1; }
  friend constexpr multi_ptr operator++(multi_ptr& p, int) { return multi_ptr(p.address_++); }
  friend constexpr multi_ptr operator--(multi_ptr& p, int) { return multi_ptr(p.address_--); }
  friend constexpr multi_ptr operator+(const multi_ptr& p, difference_type n) { return multi_ptr(p.address_ + n); }
  friend constexpr multi_ptr operator+(difference_type n, const multi_ptr& p) { return p + n; }
  friend constexpr multi_ptr operator-(const multi_ptr& p, difference_type n) { return multi_ptr(p.address_ - n); }

  // Plain pointers cannot be ordered against nullptr, but multi_ptr can. nullptr is less than every other pointer.
  friend constexpr bool operator<(const multi_ptr&, std::nullptr_t) noexcept { return false; }
  friend constexpr bool operator>(std::nullptr_t, const multi_ptr&) noexcept { return false; }
  friend constexpr bool operator>=(const multi_ptr&, std::nullptr_t) noexcept { return true; }
  friend constexpr bool operator<=(std::nullptr_t, const multi_ptr&) noexcept { return true; }
  friend constexpr bool operator>(const multi_ptr& p, std::nullptr_t) noexcept { return p.address_ != nullptr; }
  friend constexpr bool operator<(std::nullptr_t, const multi_ptr& p) noexcept { return p.address_ != nullptr; }
  friend constexpr bool operator<=(const multi_ptr& p, std::nullptr_t) noexcept { return p.address_ == nullptr; }
  friend constexpr bool operator>=(std::nullptr_t, const multi_ptr& p) noexcept { return p.address_ == nullptr; }

private:
  pointer address_ = nullptr;
};

template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, Target, IsPlaceholder>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read && Target != target::local, const T, T>,
                 Target == target::local             ? addrspace::local_space
                 : Target == target::constant_buffer ? addrspace::constant_space
                                                     : addrspace::global_space,
                 access::decorated::no>;
template <typename T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>) -> multi_ptr<T, addrspace::local_space, access::decorated::no>;

#define FALX_POINTER_ALIASES(space)                                                                                    \
  template <typename T, access::decorated Decorated = access::decorated::legacy>                                       \
  using space##_ptr = multi_ptr<T, addrspace::space##_space, Decorated>;                                               \
  template <typename T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                               \
  template <typename T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
FALX_POINTER_ALIASES(global)
FALX_POINTER_ALIASES(local)
FALX_POINTER_ALIASES(private)
FALX_POINTER_ALIASES(generic)
#undef FALX_POINTER_ALIASES
template <typename T> using constant_ptr = multi_ptr<T, addrspace::constant_space>;

/// Returns null unless the pointer points into that address space.
template <access::address_space Space, access::decorated DecorateAddress, typename ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType* pointer) noexcept {
  [[maybe_unused]] const void* address = const_cast<const void*>(static_cast<const volatile void*>(pointer));
  bool within = true;
  if constexpr (Space == addrspace::local_space)
    within = __falx_is_local(address);
  else if constexpr (Space == addrspace::private_space)
    within = __falx_is_private(address) || !__falx_is_device();
  else if constexpr (Space != addrspace::generic_space)
    within = !__falx_is_local(address) && !__falx_is_private(address);
  return multi_ptr<ElementType, Space, DecorateAddress>(within ? pointer : nullptr);
}

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType* pointer) noexcept {
  return multi_ptr<ElementType, Space, DecorateAddress>(pointer);
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
