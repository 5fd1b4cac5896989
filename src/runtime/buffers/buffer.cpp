#include "errors/fail.hpp"
#include "runtime/buffers/buffer_impl.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/common/sizes.hpp"

#include <sycl/buffer_properties.hpp>

#include <cstring>

namespace falx::detail {
namespace {

namespace buffer_property = sycl::property::buffer;

std::string text_of(const sizes& values, int dimensions) { return list_text(std::span(values.of).last(dimensions)); }

std::optional<std::size_t> bytes_of(const sizes& extent, std::size_t element_bytes) {
  return checked_product({extent.of[0], extent.of[1], extent.of[2], element_bytes});
}

/// A part is contiguous if it spans the array in every dimension after the first in which it has several elements.
bool is_contiguous(const array_part& part) {
  bool spanning = false;
  for (int d = 0; d < 3; ++d) {
    if (spanning && part.range.of[d] != part.extent.of[d]) return false;
    spanning |= part.range.of[d] > 1;
  }
  return true;
}

} // namespace

void check_bounds(const array_part& part, const char* what) {
  for (int d = 0; d < 3; ++d)
    if (part.range.of[d] > part.extent.of[d] || part.offset.of[d] > part.extent.of[d] - part.range.of[d])
      fail(sycl::errc::invalid, "{} of range {} at offset {} does not fit in its buffer, whose range is {}", what,
           text_of(part.range, part.dimensions), text_of(part.offset, part.dimensions),
           text_of(part.extent, part.dimensions));
}

std::size_t first_byte(const array_part& part) {
  const auto& at = part.offset.of;
  return ((at[0] * part.extent.of[1] + at[1]) * part.extent.of[2] + at[2]) * part.element_bytes;
}

bool buffer_impl::returns_to_initial() const {
  const host_data& initial = memory->initial();
  return !parent && !m_destination && m_write_back != false && initial.memory != nullptr &&
         initial.how == host_data::use::read_write;
}

void buffer_impl::note_write_back() {
  if (!parent) memory->writes_back = returns_to_initial() || (m_destination && *m_destination && m_write_back != false);
}

void buffer_impl::set_destination(std::function<void(const void*)> write) {
  m_destination = std::move(write);
  if (!parent) memory->set_returns_to_initial(false);
  note_write_back();
}

void buffer_impl::set_write_back(bool enabled) {
  m_write_back = enabled;
  if (!parent) memory->set_returns_to_initial(returns_to_initial());
  note_write_back();
}

void buffer_impl::write_back() {
  if (origin && !m_destination && m_write_back.value_or(memory->was_written()))
    return origin->write_back(*memory, range);
  const host_data& initial = memory->initial();
  const bool to_initial = returns_to_initial() && initial.owner.use_count() != 1;
  const bool to_destination = m_destination && *m_destination;
  if (!(to_initial || to_destination) || range.size() == 0 || !m_write_back.value_or(memory->was_written())) return;

  const char* contents = memory->address_on(nullptr) + range.begin;
  const host_access access({memory.get(), range, nullptr, true, false});
  if (to_destination)
    (*m_destination)(contents);
  else if (contents != initial.memory)
    std::memcpy(const_cast<void*>(initial.memory), contents, range.size());
}

buffer_impl::~buffer_impl() {
  try {
    write_back();
  } catch (...) {
    const auto errors = memory->errors();
    if (!errors) std::terminate();
    errors->add(std::current_exception(), error_sink::origin::device);
  }
  if (parent || memory->initial().memory == nullptr) return;
  for (const task_ptr& user : memory->users()) user->wait();
  if (active_checker != nullptr) active_checker->waited_for_buffer(memory.get());
}

buffer_handle::buffer_handle(const sizes& extent, std::size_t element_bytes, std::size_t alignment, host_data initial,
                             std::unique_ptr<host_allocator> allocator, const sycl::property_list& properties) {
  const auto bytes = bytes_of(extent, element_bytes);
  if (!bytes || *bytes > PTRDIFF_MAX)
    fail(sycl::errc::memory_allocation, "a buffer of {} elements of {} bytes is larger than any memory",
         text_of(extent, 3), element_bytes);
  const bool must_use_initial =
      properties.has_property<buffer_property::use_host_ptr>() || properties.has_property<buffer_property::use_mutex>();
  m_impl = std::make_shared<buffer_impl>(
      storage::make(*bytes, alignment, std::move(initial), std::move(allocator), must_use_initial),
      byte_range{0, *bytes}, properties, nullptr);
}

buffer_handle::buffer_handle(const buffer_handle& parent, const array_part& part) {
  if (parent.is_sub_buffer()) fail(sycl::errc::invalid, "a sub-buffer cannot be made from another sub-buffer");
  check_bounds(part, "a sub-buffer");
  const std::size_t bytes = *bytes_of(part.range, part.element_bytes);
  if (bytes != 0 && !is_contiguous(part))
    fail(sycl::errc::invalid, "a sub-buffer of range {} is not contiguous in its buffer, whose range is {}",
         text_of(part.range, part.dimensions), text_of(part.extent, part.dimensions));
  const std::size_t first = first_byte(part);
  m_impl = std::make_shared<buffer_impl>(parent.m_impl->memory, byte_range{first, first + bytes}, parent.properties(),
                                         parent.m_impl);
}

buffer_handle::buffer_handle(const buffer_handle& other) noexcept = default;
buffer_handle& buffer_handle::operator=(const buffer_handle& other) noexcept = default;
buffer_handle::buffer_handle(buffer_handle&& other) noexcept = default;
buffer_handle& buffer_handle::operator=(buffer_handle&& other) noexcept = default;
buffer_handle::~buffer_handle() = default;

void* buffer_handle::initial_memory() { return m_impl->memory->initialise_on_host(); }
void buffer_handle::set_destination(std::function<void(const void*)> write) {
  m_impl->set_destination(std::move(write));
}
void buffer_handle::set_write_back(bool enabled) { m_impl->set_write_back(enabled); }
bool buffer_handle::is_sub_buffer() const noexcept { return m_impl->parent != nullptr; }
const sycl::property_list& buffer_handle::properties() const noexcept { return m_impl->properties; }

void buffer_handle::check_size(const sizes& extent, std::size_t element_bytes) const {
  if (bytes_of(extent, element_bytes) != m_impl->range.size())
    fail(sycl::errc::invalid, "cannot reinterpret a buffer of {} bytes as {} elements of {} bytes",
         m_impl->range.size(), extent.of[0] * extent.of[1] * extent.of[2], element_bytes);
}

} // namespace falx::detail
