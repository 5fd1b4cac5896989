#include "lowering/unit/architectures.hpp"

#include "image/host_architectures.hpp"
#include "lowering/analysis/reachability.hpp"
#include "lowering/editing.hpp"
#include "lowering/marks.hpp"
#include "lowering/neutral/neutral.hpp"
#include "targets/architectures.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <set>

namespace falx::lowering {
namespace {

using image::architecture_range;

constexpr const char* condition_name = "__falx_architecture_in";

architecture_range range_of(const llvm::User* call) {
  const auto bound = [&](unsigned index) {
    return static_cast<std::uint32_t>(llvm::cast<llvm::ConstantInt>(call->getOperand(index))->getZExtValue());
  };
  return {bound(0), bound(1)};
}

/// Leaves out the CPUs that cannot run the module's program.
std::vector<architecture_range> architectures_of(const targets::descriptor& target, const llvm::Module& module) {
  const std::string_view own = llvm::Triple::getArchTypeName(module.getTargetTriple().getArch());
  std::vector<architecture_range> ranges = target.architectures;
  for (const image::host_architecture& other : image::host_architectures)
    if (other.name != own) std::erase(ranges, targets::only(other.id));
  return ranges;
}

bool may_have(llvm::ArrayRef<architecture_range> possible, architecture_range range) {
  return range.first <= range.last &&
         llvm::any_of(possible, [&](architecture_range own) { return own.overlaps(range); });
}

/// Cuts the target's architectures wherever a condition changes its value.
std::vector<architecture_range> ranges_for(llvm::ArrayRef<architecture_range> possible,
                                           const llvm::Function& condition) {
  std::set<std::uint32_t> ends{UINT32_MAX};
  for (const architecture_range asked : llvm::map_range(condition.users(), range_of)) {
    if (!may_have(possible, asked)) continue;
    if (asked.first != 0) ends.insert(asked.first - 1);
    ends.insert(asked.last);
  }
  std::vector<architecture_range> ranges;
  std::uint32_t first = 0;
  for (const std::uint32_t last : ends) {
    if (may_have(possible, {first, last})) ranges.push_back({first, last});
    first = last + 1;
  }
  return ranges;
}

/// Copies the module, and gives each condition the value that it has on the target's devices in the range.
std::unique_ptr<llvm::Module> copy_for(const llvm::Module& module, llvm::ArrayRef<architecture_range> possible,
                                       architecture_range range) {
  std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  for (llvm::User* call : llvm::make_early_inc_range(copy->getFunction(condition_name)->users())) {
    const bool holds = may_have(possible, range_of(call)) && range_of(call).contains(range.first);
    replace(*llvm::cast<llvm::Instruction>(call), llvm::ConstantInt::getBool(call->getType(), holds));
  }
  return copy;
}

/// Marks the kernels that reach a condition, and returns their slots.
std::set<std::uint32_t> mark_askers(llvm::Module& module, const llvm::Function& condition) {
  std::set<std::uint32_t> slots;
  for (const kernel& each : kernels_of(module)) {
    if (!llvm::is_contained(reached_from(*each.function), &condition)) continue;
    each.function->addFnAttr(marks::by_architecture);
    slots.insert(each.description.slot);
  }
  return slots;
}

} // namespace

std::vector<module_part> split_by_architecture(module_part whole) {
  std::vector<module_part> parts;
  const llvm::Function* condition = whole.module->getFunction(condition_name);
  if (condition == nullptr) {
    parts.push_back(std::move(whole));
    return parts;
  }
  const std::set<std::uint32_t> askers = mark_askers(*whole.module, *condition);
  for (llvm::ArrayRef rest = whole.variants; !rest.empty();) {
    const targets::descriptor& target = *rest.front().target;
    const auto own = rest.take_while([&](const targets::variant& each) { return each.target == &target; });
    rest = rest.drop_front(own.size());
    const std::vector<architecture_range> possible = architectures_of(target, *whole.module);
    const std::vector<architecture_range> ranges = ranges_for(possible, *condition);
    parts.push_back({copy_for(*whole.module, possible, ranges.front()), own.vec()});
    if (ranges.size() == 1) continue;

    keep_kernels(*parts.back().module, [&](std::uint32_t slot) { return !askers.contains(slot); });
    for (const architecture_range range : ranges) {
      parts.push_back({copy_for(*whole.module, possible, range), own.vec()});
      keep_kernels(*parts.back().module, [&](std::uint32_t slot) { return askers.contains(slot); });
      for (targets::variant& each : parts.back().variants) each.architectures = range;
    }
  }
  return parts;
}

} // namespace falx::lowering
