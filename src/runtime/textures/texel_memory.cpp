#include "runtime/textures/texel_memory.hpp"

#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/common/sizes.hpp"
#include "runtime/queues/queue_impl.hpp"

#include <cstring>

namespace falx::detail {
namespace {

using backends::handle_of;
using backends::texture_units;

texture_units* units_of(const device_state& device) { return device.device.backend.textures(); }

texel_memory allocate_array(device_state& device, const texel_shape& shape, texture_units& units) {
  backends::held_native array = units.allocate(shape);
  if (!array) {
    trim_all_pools();
    array = units.allocate(shape);
  }
  if (!array)
    fail(sycl::errc::memory_allocation, "{} has no room for an image of {} texels of {} bytes", device.device.id,
         list_text(shape.extent), texel_bytes(shape));
  texel_memory made{&device, shape, handle_of(array), {}, array};
  for (unsigned level = 0; level < shape.levels; ++level)
    made.levels.push_back({shape.levels > 1 ? units.level_of(made.array, level) : made.array});
  return made;
}

/// The levels follow one another, and no row is padded.
texel_memory allocate_linear(device_state& device, const texel_shape& shape) {
  const auto bytes_of = [&](unsigned level) {
    const auto [width, height, depth] = extent_of_level(shape, level);
    return width * height * depth * texel_bytes(shape);
  };
  std::size_t bytes = 0;
  for (unsigned level = 0; level < shape.levels; ++level) bytes += bytes_of(level);
  const auto block = std::make_shared<pooled_memory>(device.memory, bytes, "an image");
  texel_memory made{&device, shape, 0, {}, block};
  char* next = block->address();
  for (unsigned level = 0; level < shape.levels; next += bytes_of(level++)) {
    const texel_extent extent = extent_of_level(shape, level);
    made.levels.push_back({0, next, extent[0] * texel_bytes(shape), extent[1]});
  }
  return made;
}

memory_layout layout_of(const texel_place& place, const texel_extent& extent) {
  const std::size_t slice_pitch = place.row_pitch * place.rows;
  char* first = place.memory + place.offset[0] + place.offset[1] * place.row_pitch + place.offset[2] * slice_pitch;
  return {first, extent[0], extent[1], extent[2], place.row_pitch, slice_pitch};
}

texture_object make_software_texture(const texel_memory& memory, const texel_sampler& sampler,
                                     const sycl::context& owner) {
  software_texture texture{sampler};
  for (unsigned level = 0; level < memory.shape.levels; ++level) {
    const texel_place& place = memory.levels[level];
    const auto [width, height, depth] = extent_of_level(memory.shape, level);
    texture.levels[level] = {place.memory,
                             format_of(memory.shape.channels, memory.shape.type),
                             {static_cast<int>(width), static_cast<int>(height), static_cast<int>(depth)},
                             place.row_pitch,
                             place.row_pitch * place.rows};
  }
  const auto block = std::make_shared<pooled_memory>(memory.device->memory, sizeof texture, "an image's handle");
  if (memory.device->is_host())
    std::memcpy(block->address(), &texture, sizeof texture);
  else
    run_now(*memory.device, owner,
            memory_copy{rows_at(block->address(), sizeof texture), rows_at(&texture, sizeof texture)});
  return {reinterpret_cast<std::uint64_t>(block->address()), memory.owner, block};
}

texture_object wrap(const texel_memory& memory, backends::held_native object) {
  const std::uint64_t handle = handle_of(object);
  return {handle, memory.owner, std::move(object)};
}

/// Kernels read a tag from the handle's upper bits, so those must be free even if the tag is 0.
texture_object tagged(texture_object made, std::uint64_t tag, int shift) {
  if (made.handle >> shift != 0)
    fail(sycl::errc::runtime, "the driver's handle for the image, {:#x}, has more than the {} bits that Falx allows",
         made.handle, shift);
  made.handle |= tag << shift;
  return made;
}

} // namespace

texel_memory texel_memory::level(unsigned index) const {
  return {device,
          {shape.kind, extent_of_level(shape, index), shape.type, shape.channels},
          levels[index].array,
          {levels[index]},
          owner};
}

texel_memory allocate_texels(device_state& device, const texel_shape& shape) {
  texture_units* units = units_of(device);
  return units != nullptr ? allocate_array(device, shape, *units) : allocate_linear(device, shape);
}

command copy_of_texels(device_state& device, const texel_place& destination, const texel_place& source,
                       const texel_extent& extent) {
  if (destination.array == 0 && source.array == 0)
    return memory_copy{layout_of(destination, extent), layout_of(source, extent)};
  return native_call{[units = units_of(device), destination, source, extent](backends::native_handle queue) {
    units->copy(queue, destination, source, extent);
  }};
}

void run_now(device_state& device, const sycl::context& owner, command what) {
  queue_impl queue(owner, sycl::device(device.device), {}, sycl::property::queue::in_order{});
  const task_ptr done = queue.submit({std::move(what)}, std::pmr::new_delete_resource());
  done->wait();
  if (active_checker != nullptr) active_checker->waited_for(done.get());
  queue.errors->throw_unhandled();
}

texture_object make_texture(const texel_memory& memory, const texel_sampler& sampler, const sycl::context& owner) {
  texture_units* units = units_of(*memory.device);
  if (units == nullptr) return make_software_texture(memory, sampler, owner);
  const texel_shape& shape = memory.shape;
  texture_object made = wrap(
      memory, units->make_texture(shape, memory.array != 0 ? texel_place{memory.array} : memory.levels[0], sampler));
  if (shape.kind != texture_shape::line) return shape.extent[1] == 1 ? tagged(made, 0, line_tag_shift) : made;
  return tagged(made, sampler.addressing[0] == sycl::addressing_mode::clamp ? 1 : shape.extent[0], line_tag_shift);
}

texture_object make_surface(const texel_memory& memory, const sycl::context& owner) {
  texture_units* units = units_of(*memory.device);
  const sycl::image_channel_type type = memory.shape.type;
  return tagged(units != nullptr ? wrap(memory, units->make_surface(memory.array))
                                 : make_software_texture(memory, {}, owner),
                is_normalized(type) ? static_cast<unsigned>(type) + 1 : 0, surface_tag_shift);
}

} // namespace falx::detail
