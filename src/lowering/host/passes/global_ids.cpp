#include "lowering/host/passes/global_ids.hpp"

#include "lowering/host/common/body.hpp"

#include <llvm/IR/PatternMatch.h>

namespace falx::lowering::host {
namespace {

using namespace llvm::PatternMatch;

auto id_or_part(Function& body, unsigned index) { return m_TruncOrSelf(m_Specific(body.getArg(index))); }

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

} // namespace falx::lowering::host
