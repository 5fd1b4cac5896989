#include "lowering/host/passes/zero_offset.hpp"

#include "lowering/analysis/arguments.hpp"
#include "lowering/host/common/body.hpp"

namespace falx::lowering::host {
namespace {

bool sums_global_id(const Value* value, Function& body, unsigned axis, unsigned depth = 0) {
  if (value == body.getArg(parameter::global_id + axis)) return true;
  const auto* sum = llvm::dyn_cast<Instruction>(value);
  return depth < 4 && sum != nullptr && (llvm::isa<llvm::TruncInst>(sum) || sum->getOpcode() == Instruction::Add) &&
         llvm::any_of(sum->operands(), [&](const Value* term) { return sums_global_id(term, body, axis, depth + 1); });
}

bool is_added_to_global_id(const Value& value, Function& body, unsigned axis) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    return llvm::isa<llvm::TruncInst>(user) ? is_added_to_global_id(*user, body, axis)
                                            : sums_global_id(user, body, axis);
  });
}

} // namespace

void assume_no_offset(Function& body, const image::kernel& description, launch_assumptions& assumed) {
  if (description.kind != image::kernel_kind::nd_range) return;
  for (const auto [load, position, axis] : offset_loads(body, description)) {
    if (!is_added_to_global_id(*load, body, axis)) continue;
    if (!llvm::is_contained(assumed.zero_arguments, position)) assumed.zero_arguments.push_back(position);
    replace(*load, llvm::Constant::getNullValue(load->getType()));
  }
}

} // namespace falx::lowering::host
