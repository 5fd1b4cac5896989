#include "lowering/host/versions.hpp"

#include "lowering/builtins.hpp"
#include "lowering/host/passes/columns.hpp"
#include "lowering/steps.hpp"

namespace falx::lowering::host {
namespace {

/// A kernel's name is cut to this length in a symbol.
constexpr std::size_t longest_name = 300;
/// Groups whose rows are shorter run scalar, unless gangs can span rows or groups.
constexpr unsigned min_partial_row = 2;
constexpr unsigned longest_short_kernel = 500;

/// Vector code with more instructions than this, counted for each register, is not built for unlikely launches.
constexpr unsigned longest_cheap_version = 2000;

/// Whether every row of a group may end in a gang that is not full.
bool has_partial_rows(const gang_layout& layout) { return !layout.whole && !layout.linear && !layout.merges_groups; }

/// Such a loop usually steps through the sub-group's strides. With whole gangs it unrolls into constant shuffles, which
/// are several times as fast.
bool shuffles_in_loop(Function& body) {
  return llvm::any_of(llvm::instructions(body), [](const Instruction& each) {
    const auto which = builtin_called(each);
    const BasicBlock* block = each.getParent();
    return (which == builtin::shuffle_32 || which == builtin::shuffle_64) &&
           llvm::is_contained(llvm::successors(block), block);
  });
}

bool is_costly(const kernel_body& body, const gang_layout& layout, const processor& target, const options& settings) {
  const unsigned registers = llvm::divideCeil(32 * layout.width, target.register_bits);
  return is_enabled(settings, "fewer-versions") &&
         registers * body.function->getInstructionCount() > longest_cheap_version;
}

/// Whether the value serves only to compute the linear id, whose last term is `along_row`, or to test that for 0.
bool only_makes_linear_id(const Value& value, const Value& along_row, unsigned steps_left = 6) {
  return steps_left != 0 && llvm::all_of(value.users(), [&](const llvm::User* user) {
           if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(user)) return test->isEquality();
           if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst>(user)) return false;
           return llvm::is_contained(user->operand_values(), &along_row) ||
                  only_makes_linear_id(*user, along_row, steps_left - 1);
         });
}

/// A kernel that uses sub-groups, and finds its work by its id along axis 0 alone, is written for rows of whole
/// sub-groups.
bool expects_whole_gangs(const kernel_body& body) {
  const Value& along_row = *body.function->getArg(parameter::local_id);
  return body.sees_sub_groups && llvm::all_of(std::array{1U, 2U}, [&](unsigned axis) {
           const Value& across = *body.function->getArg(parameter::local_id + axis);
           return !body.uses(parameter::global_id + axis) &&
                  (across.use_empty() || (along_row.hasNUsesOrMore(2) && only_makes_linear_id(across, along_row)));
         });
}

/// A group function is much quicker if it knows that sub-groups are full, and is a large part of a short kernel.
bool is_short_with_group_function(const kernel_body& body) {
  return body.sees_sub_groups && body.has_barriers && body.function->getInstructionCount() <= longest_short_kernel;
}

/// The layouts to build for a processor, the best last. With `general`, the first takes groups of any shape.
llvm::SmallVector<gang_layout, 2> layouts_for(const kernel_body& body, const image::kernel& description,
                                              const processor& target, bool general, const options& settings) {
  const unsigned width = body.sees_sub_groups ? body.sub_group_size : target.lanes;
  if (can_merge_groups(body, settings)) return {{.width = width, .merges_groups = true}};
  const gang_layout whole{.width = width, .whole = true};
  const gang_layout any{.width = width, .linear = body.sees_sub_groups && description.dimensions > 1};
  if (!is_enabled(settings, "whole-gangs")) return {any};
  if (const std::uint32_t row = description.required_group_size[0]) return {row % width == 0 ? whole : any};
  if (!general) return {whole};
  if (is_costly(body, any, target, settings) && expects_whole_gangs(body)) return {whole};
  if (any.linear || shuffles_in_loop(*body.function) || is_short_with_group_function(body)) return {any, whole};
  return {any};
}

bool needs_column_version(const kernel_body& body, const image::kernel& description, const options& settings) {
  return is_enabled(settings, "column-gangs") && description.dimensions == 2 &&
         description.required_group_size[0] == 0 && suits_columns(*body.function);
}

/// Merged groups fill gangs of any width. Other groups may have rows that are too short, and keep the narrower version.
void double_last_version(std::vector<version_plan>& plan) {
  gang_layout& last = *plan.back().layout;
  if (last.merges_groups) {
    last.width *= 2;
    return;
  }
  const gang_layout doubled{.width = 2 * last.width, .whole = true};
  plan.push_back({.target = plan.back().target, .layout = doubled, .fallback = plan.size() - 1, .is_listed = false});
}

} // namespace

llvm::SmallVector<const processor*, 2> vector_processors(const llvm::Module& module, const options& settings) {
  llvm::SmallVector<const processor*, 2> found;
  if (settings.optimisation == 0) return found;
  for (const processor& each : processors_for(module).subspan(1))
    if (llvm::is_contained(settings.levels, static_cast<unsigned>(each.level))) found.push_back(&each);
  return found;
}

std::vector<version_plan> plan_versions(const llvm::Module& module, const kernel_body* prepared,
                                        const image::kernel& description, const options& settings,
                                        pass_runner& passes) {
  std::vector<version_plan> plan{{.target = &baseline_for(module)}};
  const auto targets = vector_processors(module, settings);
  const bool for_columns = prepared != nullptr && needs_column_version(*prepared, description, settings);
  std::size_t general = 0;
  const auto widths = prepared != nullptr
                          ? choose_widths(*prepared, targets, can_merge_groups(*prepared, settings), settings, passes)
                          : llvm::SmallVector<gang_width, 2>(targets.size(), gang_width::one_item);
  for (const auto& [target, width] : llvm::zip_equal(targets, widths)) {
    if (width == gang_width::one_item) {
      general = plan.size();
      plan.push_back({.target = target});
      continue;
    }
    // Only the least capable processor gets code for groups of any shape, since the others can run that too.
    const bool is_first = target == targets.front();
    for (const gang_layout& layout : layouts_for(*prepared, description, *target, is_first, settings)) {
      plan.push_back({.target = target, .layout = layout, .fallback = general, .is_listed = false});
      if (is_first && !layout.whole) general = plan.size() - 1;
    }
    const unsigned lanes = plan.back().layout->width;
    if (width == gang_width::two_registers) double_last_version(plan);
    if (for_columns) {
      const gang_layout layout{.width = lanes, .whole = true, .columns = true};
      plan.push_back({.target = target, .layout = layout, .fallback = plan.size() - 1, .is_listed = false});
    }
    plan.back().is_listed = true;
  }
  return plan;
}

bool can_merge_groups(const kernel_body& body, const options& settings) {
  return is_enabled(settings, "merge-groups") && !body.sees_sub_groups && !body.has_barriers &&
         !body.uses(parameter::local_memory) && !body.uses(parameter::local_id) && !body.uses(parameter::group_id);
}

launch_assumptions assume_layout(launch_assumptions assumed, const gang_layout& layout) {
  assumed.min_row = has_partial_rows(layout) ? min_partial_row : 1;
  if (layout.whole) (layout.columns ? assumed.column_multiple : assumed.row_multiple) = layout.width;
  return assumed;
}

std::uint64_t frame_bytes_per_item(std::uint64_t frame_bytes, const gang_layout& layout, unsigned dimensions) {
  return llvm::divideCeil(frame_bytes, has_partial_rows(layout) && dimensions > 1 ? min_partial_row : layout.width);
}

std::string symbol_of(const version_plan& version, const image::kernel& description) {
  std::string name = description.name.substr(0, longest_name);
  llvm::replace(name, '@', ' '); // The linker would take what follows for a symbol version.
  std::string label = version.target->name;
  if (const auto& layout = version.layout)
    label += " x" + std::to_string(layout->width) + (layout->columns ? " columns" : layout->whole ? " whole" : "");
  return "falx::" + name + " [" + label + "]";
}

std::string describe(const version_plan& version, const gang_costs& costs) {
  std::string text = std::to_string(version.layout->width) + " work-items at a time with " + version.target->name;
  if (costs.gathers != 0) text += "; gathers and scatters: " + std::to_string(costs.gathers);
  if (costs.lane_by_lane != 0) text += "; steps taken lane by lane: " + std::to_string(costs.lane_by_lane);
  return text;
}

} // namespace falx::lowering::host
