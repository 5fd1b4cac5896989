#include "lowering/ptx/rolled_loops.hpp"

#include "lowering/ptx/instructions.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace falx::lowering::ptx {
namespace {

constexpr llvm::StringLiteral directive = ".pragma \"nounroll\";";

bool has_limit(const llvm::BasicBlock& latch) {
  llvm::MDNode* loop = latch.getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
  return loop != nullptr && (llvm::findOptionMDForLoopID(loop, "llvm.loop.unroll.disable") != nullptr ||
                             llvm::findOptionMDForLoopID(loop, "llvm.loop.unroll.count") != nullptr);
}

bool is_stable_argument(const ptx_line& line) {
  return line.site && line.site->kind == image::patch_kind::stable_argument;
}

} // namespace

bool limits_unrolling(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& each) { return llvm::any_of(each, has_limit); });
}

void mark_rolled_loops(listing& lines) {
  if (llvm::none_of(lines, is_stable_argument)) return;
  const std::vector<function_body> functions = read_functions(lines);
  const std::vector<instruction>& entry = entry_of(functions).instructions;
  for (std::size_t number = entry.front().line; number < entry.back().line; ++number)
    if (ptx_line& line = lines[number]; !line.is_users && llvm::StringRef(line.text).trim() == directive)
      line.add_site(image::patch_kind::rolled_loop, directive);
}

} // namespace falx::lowering::ptx
