#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace falx::lowering {

/// A function's loops and their scalar evolution, for a pass that runs outside LLVM's pass manager.
struct loop_facts {
  explicit loop_facts(llvm::Function& function)
      : dominators(function), loops(dominators), library_facts(function.getParent()->getTargetTriple()),
        library(library_facts), assumptions(function), evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl library_facts;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

} // namespace falx::lowering
