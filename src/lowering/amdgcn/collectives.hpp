#pragma once

#include "lowering/amdgcn/common.hpp"

namespace falx::lowering::amdgcn {

/// Emits the exchanges and barriers of one kernel. A sub-group is a wavefront, or an aligned run of its lanes if
/// `width` is smaller.
///
/// A wavefront runs in lockstep, and the lanes that are not at an instruction are switched off. So a ballot counts just
/// the lanes that reach it together, which is also what a tangle holds, and a sub-group's barrier only orders memory.
class collectives {
public:
  collectives(builder& out, std::uint32_t wavefront_size, std::uint32_t width)
      : m_out(out), m_wavefront_size(wavefront_size), m_width(width) {}

  /// The body of a barrier, an exchange or `sub_group_lane`.
  llvm::Value* lower(llvm::CallInst& call) const;

private:
  llvm::Value* wavefront_lane() const;
  llvm::Value* first_lane() const;
  llvm::Value* shuffle(llvm::Value* value, llvm::Value* source) const;
  llvm::Value* ballot(llvm::Value* predicate, llvm::Type* result) const;
  llvm::Value* barrier(llvm::Intrinsic::ID which, llvm::StringRef scope) const;

  builder& m_out;
  std::uint32_t m_wavefront_size;
  std::uint32_t m_width;
};

} // namespace falx::lowering::amdgcn
