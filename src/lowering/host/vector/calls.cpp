#include "lowering/host/maths/maths.hpp"
#include "lowering/host/vector/gang.hpp"
#include "lowering/host/vector/maths.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::host {
namespace {

using values = builder::values;
namespace intrinsic = llvm::Intrinsic;

/// Whether the code generator would expand this intrinsic into a library call for each lane, active or not.
bool is_library_call(intrinsic::ID id) {
  return llvm::is_contained({intrinsic::frexp, intrinsic::modf, intrinsic::sincospi, intrinsic::lround,
                             intrinsic::llround, intrinsic::lrint, intrinsic::llrint},
                            id);
}

/// Applies `make` to the arguments' parts, leaf by leaf. Its results are the members of a structure, or just one.
values leafwise(gang& g, llvm::CallInst& call, llvm::function_ref<values(values)> make) {
  const intrinsic::ID id = call.getIntrinsicID();
  llvm::SmallVector<values, 3> arguments;
  for (const llvm::Use& argument : call.args())
    arguments.push_back(llvm::isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr)
                            ? values{g.first(argument)}
                            : g.parts(argument));
  const std::size_t count = arguments.front().size();
  values results(leaves_of(call.getType(), g.layout).size());
  for (std::size_t index = 0; index < count; ++index) {
    values scalars;
    for (const values& argument : arguments) scalars.push_back(argument[argument.size() == count ? index : 0]);
    for (const auto& [member, result] : llvm::enumerate(make(scalars))) results[member * count + index] = result;
  }
  return results;
}

values wide_intrinsic(gang& g, llvm::CallInst& call, const values& arguments) {
  auto* structure = llvm::dyn_cast<llvm::StructType>(call.getType());
  llvm::SmallVector<Type*, 2> members{call.getType()};
  if (structure != nullptr) members.assign(structure->element_begin(), structure->element_end());
  for (Type*& member : members) member = g.wide(member->getScalarType());
  Type* type = structure != nullptr ? llvm::StructType::get(g.getContext(), members) : members.front();
  Value* result = g.CreateIntrinsic(type, call.getIntrinsicID(), arguments,
                                    llvm::isa<llvm::FPMathOperator>(call) ? &call : nullptr);
  if (structure == nullptr) return {result};
  values results;
  for (unsigned member = 0; member < members.size(); ++member) results.push_back(g.CreateExtractValue(result, member));
  return results;
}

bool has_vector_form(gang& g, const llvm::CallInst& call) {
  const intrinsic::ID id = call.getIntrinsicID();
  if (!(llvm::isTriviallyVectorizable(id) || llvm::isa<llvm::WithOverflowInst>(call)) || is_library_call(id))
    return false;
  return llvm::all_of(call.args(), [&](const llvm::Use& argument) {
    return !llvm::isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr) ||
           g.known.of(argument).uniform();
  });
}

} // namespace

values widen_call(gang& g, llvm::CallInst& call) {
  if (call.getIntrinsicID() == intrinsic::sincos)
    return leafwise(g, call, [&](const values& x) {
      return values{vector_maths(g, "sin", x, call.getFastMathFlags()),
                    vector_maths(g, "cos", x, call.getFastMathFlags())};
    });
  if (call.getType()->isFPOrFPVectorTy())
    if (const llvm::StringRef name = maths_name(call); has_vector_maths(name))
      return leafwise(g, call,
                      [&](const values& x) { return values{vector_maths(g, name, x, call.getFastMathFlags())}; });
  if (has_vector_form(g, call)) return leafwise(g, call, [&](const values& x) { return wide_intrinsic(g, call, x); });
  return g.replicate(call);
}

} // namespace falx::lowering::host
