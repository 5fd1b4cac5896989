#pragma once

// A buffer without its allocator, as accessors take it.

#include <sycl/property_list.hpp>
#include <sycl/range.hpp>

#include <functional>
#include <memory>

namespace falx::detail {

class buffer_impl;

/// A user's allocator, bound to one buffer's size.
class host_allocator {
public:
  virtual ~host_allocator() = default;
  virtual void* allocate() = 0;
  virtual void deallocate(void* memory) = 0;
};

/// The user's memory that a buffer starts from.
struct host_data {
  enum class use : unsigned char {
    read_write, ///< It gets the final contents.
    initial,    ///< It is const, but the buffer is not.
    read_only,  ///< The buffer is const too.
  };
  const void* memory = nullptr;
  use how = use::initial;
  std::shared_ptr<const void> owner{};
};

/// One to three sizes, in SYCL's order, padded at the front with ones (or, for a position, with zeros).
struct sizes {
  std::size_t of[3];
};

template <typename Index> sizes padded(const Index& index, std::size_t padding) noexcept {
  sizes result{{padding, padding, padding}};
  for (int d = 0; d < Index::dimensions; ++d) result.of[3 - Index::dimensions + d] = index[d];
  return result;
}

/// Elements of an array: `range` of them, starting at `offset`, out of `extent`.
struct array_part {
  std::size_t element_bytes;
  sizes extent;
  sizes range;
  sizes offset;
  int dimensions;
};

/// All of a buffer that depends on no type. The last one to go writes the contents back.
class FALX_EXPORT buffer_handle {
public:
  /// `allocator` is null for the default one.
  buffer_handle(const sizes& extent, std::size_t element_bytes, std::size_t alignment, host_data initial,
                std::unique_ptr<host_allocator> allocator, const sycl::property_list& properties);
  /// A sub-buffer.
  buffer_handle(const buffer_handle& parent, const array_part& part);
  buffer_handle(const buffer_handle& other) noexcept;
  buffer_handle& operator=(const buffer_handle& other) noexcept;
  buffer_handle(buffer_handle&& other) noexcept;
  buffer_handle& operator=(buffer_handle&& other) noexcept;
  ~buffer_handle();

  /// For a constructor to put the first contents in.
  void* initial_memory();
  /// Empty for nowhere.
  void set_destination(std::function<void(const void* contents)> write);
  void set_write_back(bool enabled);
  bool is_sub_buffer() const noexcept;
  /// Throws unless the buffer is exactly this many elements.
  void check_size(const sizes& extent, std::size_t element_bytes) const;
  const sycl::property_list& properties() const noexcept;

  const std::shared_ptr<buffer_impl>& impl() const noexcept { return m_impl; }

private:
  std::shared_ptr<buffer_impl> m_impl;
};

/// A writable view is also a const one, so an accessor that only reads takes either.
template <typename T, int Dimensions> class buffer_view : public buffer_view<const T, Dimensions> {
public:
  using buffer_view<const T, Dimensions>::buffer_view;
};

template <typename T, int Dimensions> class buffer_view<const T, Dimensions> {
public:
  buffer_view(buffer_handle handle, const sycl::range<Dimensions>& extent)
      : m_handle(std::move(handle)), m_range(extent) {}

  sycl::range<Dimensions> get_range() const { return m_range; }
  friend const buffer_handle& handle_of(const buffer_view& view) noexcept { return view.m_handle; }

protected:
  buffer_handle m_handle;
  sycl::range<Dimensions> m_range;
};

} // namespace falx::detail
