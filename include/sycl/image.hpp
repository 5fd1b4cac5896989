#pragma once

// Images are optional, and no device has `aspect::image`. Their types exist so that code which tests that aspect
// compiles; constructing an image throws `errc::feature_not_supported`, so no other member can be reached.

#include <sycl/detail/hide_macros.inc>

#include <sycl/buffer.hpp>
#include <sycl/detail/adl.hpp>

#include <cstddef>

namespace falx::detail {

[[noreturn]] inline void refuse_image() {
  raise(sycl::errc::feature_not_supported, "Falx has no images: test aspect::image, and use a buffer or USM instead");
}

} // namespace falx::detail

namespace falx::detail::adl_barrier {

template <int Dimensions, typename Allocator> class absent_image {
public:
  template <typename First, typename Second, typename... Rest>
  absent_image(First&& /*first*/, Second&& /*second*/, Rest&&... /*rest*/) {
    refuse_image();
  }

  sycl::range<Dimensions> get_range() const { refuse_image(); }
  std::size_t size() const noexcept { return 0; }
  std::size_t byte_size() const noexcept { return 0; }
  Allocator get_allocator() const { refuse_image(); }
  template <typename Property> bool has_property() const noexcept { return false; }
  template <typename Property> Property get_property() const { refuse_image(); }
};

template <typename T> class absent_image_accessor {
public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;

  template <int D, typename A, typename... Rest>
  absent_image_accessor(absent_image<D, A>& /*image*/, Rest&&... /*rest*/) {}

  std::size_t size() const noexcept { return 0; }
  template <typename Coordinates> std::remove_const_t<T> read(const Coordinates& /*at*/) const noexcept {
    __builtin_trap();
  }
  template <typename Coordinates> void write(const Coordinates& /*at*/, const T& /*colour*/) const { __builtin_trap(); }
};

} // namespace falx::detail::adl_barrier

namespace sycl {

enum class image_format : int {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm
};
enum class image_target : int { device, host_task };
enum class addressing_mode : int { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode : int { nearest, linear };
enum class coordinate_normalization_mode : int { normalized, unnormalized };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

using image_allocator = buffer_allocator<std::byte>;

#define FALX_ABSENT(name, ...)                                                                                         \
  class name : public falx::detail::__VA_ARGS__ {                                                                      \
    using base = falx::detail::__VA_ARGS__;                                                                            \
                                                                                                                       \
  public:                                                                                                              \
    using base::base;                                                                                                  \
  };
// clang-format off
template <int D = 1, typename A = image_allocator>
FALX_ABSENT(unsampled_image, absent_image<D, A>)
template <int D = 1, typename A = image_allocator>
FALX_ABSENT(sampled_image, absent_image<D, A>)
template <typename T, int D, access_mode Mode, image_target Target = image_target::device>
FALX_ABSENT(unsampled_image_accessor, absent_image_accessor<falx::detail::accessed_t<T, Mode, target::device>>)
template <typename T, int D = 1, access_mode Mode = falx::detail::default_mode_v<T>>
FALX_ABSENT(host_unsampled_image_accessor, absent_image_accessor<falx::detail::accessed_t<T, Mode, target::device>>)
template <typename T, int D, image_target Target = image_target::device>
FALX_ABSENT(sampled_image_accessor, absent_image_accessor<const T>)
template <typename T, int D>
FALX_ABSENT(host_sampled_image_accessor, absent_image_accessor<const T>)
#undef FALX_ABSENT

namespace property::image {
struct use_host_ptr : falx::detail::property<falx::detail::property_id::image_use_host_ptr> {};
struct use_mutex : falx::detail::mutex_property<falx::detail::property_id::image_use_mutex> {
  using mutex_property::mutex_property;
};
struct context_bound : falx::detail::context_property<falx::detail::property_id::image_context_bound> {
  using context_property::context_property;
};
} // namespace property::image
// clang-format on

#define FALX_IMAGE_PROPERTY(name)                                                                                      \
  template <int D, typename A> struct is_property_of<property::image::name, sampled_image<D, A>> : std::true_type {};  \
  template <int D, typename A> struct is_property_of<property::image::name, unsampled_image<D, A>> : std::true_type {};
FALX_IMAGE_PROPERTY(use_host_ptr)
FALX_IMAGE_PROPERTY(use_mutex)
FALX_IMAGE_PROPERTY(context_bound)
#undef FALX_IMAGE_PROPERTY

template <typename T, int D, access_mode Mode, image_target Target>
struct is_property_of<property::no_init, unsampled_image_accessor<T, D, Mode, Target>> : std::true_type {};
template <typename T, int D, access_mode Mode>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, D, Mode>> : std::true_type {};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
