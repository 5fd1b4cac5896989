// Runs a kernel's work-groups one after another. Only when those that have started seem to be waiting does it start
// more beside them. All of this is decided by counts and not by the clock, so every run is the same.

#include "checker/kernels/launch.hpp"

#include "checker/base/lock.hpp"
#include "checker/kernels/work_group.hpp"

#include <cstring>
#include <set>

namespace falx::checking {
namespace {

/// About as many as a large GPU runs at once.
constexpr std::size_t most_resident_groups = 4096;
constexpr std::size_t most_resident_items = 1 << 16;
/// The groups are taken to be waiting after this many rounds in which none has finished. A round in which nothing is
/// written counts as many.
constexpr unsigned most_rounds = 256;
constexpr unsigned weight_of_idle_round = 64;

[[clang::no_destroy]] std::set<kernel_shape> known_shapes;
[[clang::no_destroy]] std::vector<std::unique_ptr<work_group>> spare_groups;

kernel_shape::style style_of(const image::kernel& description, const image::checked_kernel& code) {
  using enum kernel_shape::style;
  if (description.kind == image::kernel_kind::single_task) return single_task;
  if (description.kind == image::kernel_kind::range) return range;
  return code.is_hierarchical != 0 ? hierarchical : description.walks_range ? reduction : nd_range;
}

kernel_shape shape_of(const image::kernel& description, const image::checked_kernel& code,
                      const backends::launch& launch) {
  kernel_shape shape{description.name,           description.dimensions, {1, 1, 1}, launch.global_size, 1, 1,
                     style_of(description, code)};
  if (description.kind != image::kernel_kind::nd_range) return shape;
  shape.local_size = launch.local_size;
  shape.sub_group_size = launch.kernel->sub_group_size;
  for (unsigned axis = 0; axis < 3; ++axis) {
    shape.group_count[axis] /= launch.local_size[axis];
    shape.group_size *= launch.local_size[axis];
  }
  // One work-item runs the whole group, and takes the number of each logical work-item in turn.
  if (code.is_hierarchical != 0)
    std::tie(shape.group_size, shape.sub_group_size) = std::pair(image::host_max_group_size, 1);
  return shape;
}

class kernel_run final : public detail::checker::launch {
public:
  kernel_run(id task, const image::kernel& description, const image::checked_kernel& code,
             const backends::launch& launch)
      : m_task(task), m_arguments(description.argument_bytes + description.argument_alignment),
        m_state{.code = code,
                .shape = *known_shapes.insert(shape_of(description, code, launch)).first,
                .local_bytes = launch.kernel->static_local_bytes + launch.local_bytes} {
    std::byte* const arguments = __builtin_align_up(m_arguments.data(), description.argument_alignment);
    std::memcpy(arguments, launch.arguments, description.argument_bytes);
    m_state.arguments = {reinterpret_cast<std::uintptr_t>(arguments), description.argument_bytes};
    const kernel_shape& shape = m_state.shape;
    image::checked_item& ids = m_state.next_ids;
    std::ranges::copy(launch.global_size, ids.global_size);
    std::ranges::copy(shape.local_size, ids.local_size);
    std::ranges::copy(shape.group_count, ids.group_count);
    m_items_per_group = shape.local_size[0] * shape.local_size[1] * shape.local_size[2];
    ids.sub_group_count = (m_items_per_group + shape.sub_group_size - 1) / shape.sub_group_size;
    m_state.group_count = shape.group_count[0] * shape.group_count[1] * shape.group_count[2];
  }

  bool run() override {
    const locked guard;
    node& command = *running_node(m_task);
    if (m_resident.empty()) start(command);
    const bool is_finished = run_rounds();
    if (is_finished) {
      command.self.known.join(std::exchange(m_state.knowledge.learnt, {}));
      m_state.knowledge = {}; // This object is destroyed without the lock.
    }
    emit_held();
    return is_finished;
  }

private:
  void start(const node& command) {
    m_state.agent = command.self.agent;
    m_state.windows = command.windows;
    m_state.knowledge.at_start = command.self.known;
    agents[m_state.agent].shape = &m_state.shape;
    admit(1);
  }

  bool run_rounds() {
    for (unsigned rounds = 0; !m_resident.empty();) {
      has_written = false;
      rounds = run_round() ? 0 : rounds + (has_written ? 1 : weight_of_idle_round);
      if (rounds < most_rounds) continue;
      if (!admit(m_resident.size())) return false;
      rounds = 0;
    }
    return true;
  }

  /// Gives each resident group a turn. Returns whether one finished.
  bool run_round() {
    const std::pair before(m_state.next_group, m_resident.size());
    for (std::unique_ptr<work_group>& each : m_resident) {
      run_group(*each);
      if (each->unfinished != 0) continue;
      if (m_state.next_group != m_state.group_count)
        start_group(*each, m_state);
      else
        spare_groups.push_back(std::move(each));
    }
    std::erase(m_resident, nullptr);
    return before != std::pair(m_state.next_group, m_resident.size());
  }

  /// Starts up to that many more groups. Returns false if it can start none.
  bool admit(std::size_t wanted) {
    const std::size_t most = std::clamp<std::size_t>(most_resident_items / m_items_per_group, 1, most_resident_groups);
    const std::size_t count =
        std::min<std::uint64_t>({wanted, most - m_resident.size(), m_state.group_count - m_state.next_group});
    for (std::size_t i = 0; i != count; ++i) {
      if (spare_groups.empty()) spare_groups.push_back(std::make_unique<work_group>());
      start_group(*m_resident.emplace_back(std::move(spare_groups.back())), m_state);
      spare_groups.pop_back();
    }
    return count != 0;
  }

  id m_task;
  std::vector<std::byte> m_arguments;
  launch_state m_state;
  std::size_t m_items_per_group = 1;
  std::vector<std::unique_ptr<work_group>> m_resident;
};

} // namespace

std::unique_ptr<detail::checker::launch> make_launch(id task, const image::kernel& description,
                                                     const image::checked_kernel& code, const backends::launch& shape) {
  return std::make_unique<kernel_run>(task, description, code, shape);
}

} // namespace falx::checking
