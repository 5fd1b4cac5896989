#include "lowering/analysis/narrow_ids.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::lowering {
namespace {

using namespace llvm::PatternMatch;
using value_list = llvm::ArrayRef<const llvm::Value*>;
using value_test = bool (*)(const llvm::Value*);

bool is_arithmetic(const llvm::Value* value) {
  return llvm::isa<llvm::BinaryOperator, llvm::PHINode, llvm::SelectInst>(value);
}

bool computes_index(const llvm::Value* value) {
  return is_arithmetic(value) || llvm::isa<llvm::CastInst, llvm::MinMaxIntrinsic>(value);
}

bool cuts_to_32_bits(const llvm::Value* value) {
  return llvm::isa<llvm::TruncInst>(value) || match(value, m_Shl(m_Value(), m_SpecificInt(32))) ||
         match(value, m_And(m_Value(), m_SpecificInt(0xffffffff)));
}

/// The users that pass `wanted`, among those that the roots reach through instructions that pass `follows`.
llvm::SmallVector<const llvm::Value*> find_users(value_list roots, value_test follows, value_test wanted) {
  llvm::SmallVector<const llvm::Value*> found;
  llvm::SetVector<const llvm::Value*> reached(llvm::from_range, roots);
  for (unsigned next = 0; next < reached.size(); ++next)
    for (const llvm::User* user : reached[next]->users()) {
      if (wanted(user)) found.push_back(user);
      if (follows(user)) reached.insert(user);
    }
  return found;
}

} // namespace

bool any_is_narrowed(value_list ids) {
  const auto narrows = [](const llvm::Value* value) {
    return llvm::isa<llvm::TruncInst>(value) || match(value, m_And(m_Value(), m_ConstantInt()));
  };
  return !find_users(ids, is_arithmetic, narrows).empty();
}

bool any_is_narrowed_into_address(value_list ids) {
  const auto is_address = [](const llvm::Value* value) { return llvm::isa<llvm::GetElementPtrInst>(value); };
  return !find_users(find_users(ids, computes_index, cuts_to_32_bits), computes_index, is_address).empty();
}

} // namespace falx::lowering
