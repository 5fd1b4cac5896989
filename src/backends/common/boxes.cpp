#include "backends/common/boxes.hpp"

namespace falx::backends {

transfer flattened(transfer box) {
  const auto merge = [&](unsigned outer, std::uint64_t destination_span, std::uint64_t source_span) {
    return box.extent[outer] == 1 ||
           (box.destination_pitch[outer - 1] == destination_span && box.source_pitch[outer - 1] == source_span);
  };
  if (merge(2, box.destination_pitch[0] * box.extent[1], box.source_pitch[0] * box.extent[1]))
    box.extent = {box.extent[0], box.extent[1] * box.extent[2], 1};
  if (merge(1, box.extent[0], box.extent[0])) {
    box.extent = {box.extent[0] * box.extent[1], box.extent[2], 1};
    box.destination_pitch[0] = box.destination_pitch[1];
    box.source_pitch[0] = box.source_pitch[1];
  }
  return box;
}

} // namespace falx::backends
