#include "runtime/buffers/access_record.hpp"

namespace falx::detail {

void access_record::clear() noexcept {
  access.reset();
  buffer.reset();
  memory.reset();
  properties = buffer_properties = {};
}

bool access_record::is_whole() const { return std::ranges::equal(part.range.of, part.extent.of); }

char* access_record::address_on(device_state* device) const {
  char* start = memory->address_on(device);
  return start != nullptr ? start + range.begin + first_byte(part) : nullptr;
}

memory_layout access_record::layout_on(device_state* device) const {
  const std::size_t row_pitch = part.extent.of[2] * part.element_bytes;
  return {address_on(device), part.range.of[2] * part.element_bytes, part.range.of[1], part.range.of[0],
          row_pitch,          row_pitch * part.extent.of[1]};
}

} // namespace falx::detail
