#pragma once

#include <llvm/IR/Function.h>

namespace falx::lowering::ptx {

/// Makes every path round a loop pass a block that could leave the loop, by adding an exit that is never taken. It
/// first makes the function reducible, so that every cycle is a loop.
///
/// Where threads can go round without passing an exit, NVIDIA's compiler (CUDA 13.0, driver 580) assumes that they all
/// reach the exit together, but does not make them. The warp then shares a counter between threads, or hangs.
void expose_loop_exits(llvm::Function& function);

} // namespace falx::lowering::ptx
