#include "lowering/host/vector/ids.hpp"

#include "lowering/analysis/arguments.hpp"
#include "lowering/analysis/narrow_ids.hpp"

#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::host {
namespace {

using namespace llvm::PatternMatch;

auto id_or_part(Function& body, unsigned index) { return m_TruncOrSelf(m_Specific(body.getArg(index))); }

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

void recover_global_ids(Function& body) {
  for (llvm::BinaryOperator* product : instructions_of<llvm::BinaryOperator>(body))
    for (unsigned axis = 0; axis < 3; ++axis)
      if (match(product, m_c_Mul(id_or_part(body, parameter::group_id + axis),
                                 id_or_part(body, parameter::local_size + axis)))) {
        builder b(product);
        const auto id = [&](unsigned index) { return b.CreateTrunc(body.getArg(index + axis), product->getType()); };
        Value* global = id(parameter::global_id);
        replace(*product, b.CreateSub(global, id(parameter::local_id)));
        break;
      }
}

void assume_no_offset(Function& body, const image::kernel& description, launch_assumptions& assumed) {
  if (description.kind != image::kernel_kind::nd_range) return;
  for (const auto [load, position, axis] : offset_loads(body, description)) {
    if (!is_added_to_global_id(*load, body, axis)) continue;
    if (!llvm::is_contained(assumed.zero_arguments, position)) assumed.zero_arguments.push_back(position);
    replace(*load, llvm::Constant::getNullValue(load->getType()));
  }
}

void assume_narrow_ids(Function& body, launch_assumptions& assumed) {
  const auto id = [&](unsigned axis) { return body.getArg(parameter::global_id + axis); };
  assumed.narrow_ids = any_is_narrowed_into_address({id(0), id(1), id(2)});
  if (!assumed.narrow_ids) return;
  for (const unsigned first :
       {parameter::global_id, parameter::global_size, parameter::group_id, parameter::group_count})
    for (unsigned axis = 0; axis < 3; ++axis) bound(body, first + axis, 0, std::numeric_limits<std::int32_t>::max());
}

void unfold_linear_id(Function& body, unsigned dimensions) {
  llvm::SmallVector<std::pair<llvm::Use*, unsigned>> uses;
  for (const unsigned first : {parameter::local_id, parameter::global_id})
    for (unsigned axis = 0; axis < dimensions; ++axis)
      for (llvm::Use& use : body.getArg(first + axis)->uses()) uses.emplace_back(&use, first + axis);
  builder b(&*body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  std::array<Value*, parameter::count> ids{};
  Value* rest = b.CreateTrunc(body.getArg(parameter::local_id), b.getInt32Ty());
  for (unsigned axis = 0; axis < dimensions; ++axis) {
    Value* size = body.getArg(parameter::local_size + axis);
    Value* own = rest;
    if (axis + 1 < dimensions) {
      own = b.CreateURem(rest, b.CreateTrunc(size, b.getInt32Ty()));
      rest = b.CreateUDiv(rest, b.CreateTrunc(size, b.getInt32Ty()));
    }
    own = ids[parameter::local_id + axis] = b.CreateZExt(own, b.getInt64Ty());
    ids[parameter::global_id + axis] = b.CreateAdd(b.CreateMul(body.getArg(parameter::group_id + axis), size), own);
  }
  for (const auto& [use, index] : uses) use->set(ids[index]);
}

} // namespace falx::lowering::host
