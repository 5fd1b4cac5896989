#include "lowering/ptx/instruction_size.hpp"

#include "lowering/ptx/maths.hpp"

namespace falx::lowering::ptx {
namespace {

constexpr std::uint64_t size_of_a_call = 30;
constexpr std::uint64_t size_of_an_approximation = 3;

} // namespace

std::uint64_t size_of(const llvm::Instruction& instruction) {
  if (is_approximated(instruction)) return size_of_an_approximation;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const bool is_long = call != nullptr ? !call->getCalledFunction() || !call->getCalledFunction()->isIntrinsic() ||
                                             needs_maths_library(*call)
                                       : instruction.getOpcode() == llvm::Instruction::FDiv;
  return is_long ? size_of_a_call : 1;
}

} // namespace falx::lowering::ptx
