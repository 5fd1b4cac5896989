#pragma once

// The parts of a buffer that do not depend on its allocator type. Accessors are constructed from these.

#include <sycl/detail/adl.hpp>
#include <sycl/property_list.hpp>
#include <sycl/range.hpp>

#include <functional>
#include <memory>

namespace falx::detail {

class buffer_impl;

/// Type-erases a user's allocator, together with the size of the buffer that it allocates for.
class host_allocator {
public:
  virtual ~host_allocator() = default;
  virtual void* allocate() = 0;
  virtual void deallocate(void* memory) = 0;
};

/// Describes the host memory that a buffer is initialised from.
struct host_data {
  enum class use : unsigned char {
    read_write, ///< The buffer's final contents are written back to it.
    initial,    ///< The memory is const, but the buffer is writable.
    read_only,  ///< The memory and the buffer are both const.
  };
  const void* memory = nullptr;
  use how = use::initial;
  std::shared_ptr<const void> owner{};
};

/// Holds one to three sizes in SYCL's order. Missing leading dimensions are 1 in a range, and 0 in an offset.
struct sizes {
  std::size_t of[3];
};

template <typename Index> sizes padded(const Index& index, std::size_t padding) noexcept {
  sizes result{{padding, padding, padding}};
  for (int d = 0; d < Index::dimensions; ++d) result.of[3 - Index::dimensions + d] = index[d];
  return result;
}

/// Describes a box of `range` elements that starts at `offset` in an array of `extent` elements.
struct array_part {
  std::size_t element_bytes;
  sizes extent;
  sizes range;
  sizes offset;
  int dimensions;
};

/// A counted reference to a buffer, without its element type. Destroying the last one writes the contents back.
class FALX_EXPORT buffer_handle {
public:
  /// `allocator` is null if the buffer uses the default allocator.
  buffer_handle(const sizes& extent, std::size_t element_bytes, std::size_t alignment, host_data initial,
                std::unique_ptr<host_allocator> allocator, const sycl::property_list& properties);
  /// Creates a sub-buffer.
  buffer_handle(const buffer_handle& parent, const array_part& part);
  buffer_handle(const buffer_handle& other) noexcept;
  buffer_handle& operator=(const buffer_handle& other) noexcept;
  buffer_handle(buffer_handle&& other) noexcept;
  buffer_handle& operator=(buffer_handle&& other) noexcept;
  ~buffer_handle();

  /// Returns host memory into which a buffer's constructor can copy the initial contents.
  void* initial_memory();
  /// Sets the function that receives the final contents. With an empty function they are discarded.
  void set_destination(std::function<void(const void* contents)> write);
  void set_write_back(bool enabled);
  bool is_sub_buffer() const noexcept;
  /// Throws unless the buffer's size in bytes is exactly that of these elements.
  void check_size(const sizes& extent, std::size_t element_bytes) const;
  const sycl::property_list& properties() const noexcept;

  const std::shared_ptr<buffer_impl>& impl() const noexcept { return m_impl; }

private:
  std::shared_ptr<buffer_impl> m_impl;
};

} // namespace falx::detail

namespace falx::detail::adl_barrier {

/// A writable view derives from the const one, so a read-only accessor can be constructed from either.
template <typename T, int Dimensions> class buffer_view : public buffer_view<const T, Dimensions> {
public:
  using buffer_view<const T, Dimensions>::buffer_view;
};

template <typename T, int Dimensions> class buffer_view<const T, Dimensions> {
public:
  buffer_view(buffer_handle handle, const sycl::range<Dimensions>& extent)
      : m_handle(std::move(handle)), m_range(extent) {}

  sycl::range<Dimensions> get_range() const { return m_range; }
  const buffer_handle& falx_handle() const noexcept { return m_handle; }

protected:
  buffer_handle m_handle;
  sycl::range<Dimensions> m_range;
};

} // namespace falx::detail::adl_barrier
