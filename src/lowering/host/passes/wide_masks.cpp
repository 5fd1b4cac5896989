#include "lowering/host/passes/wide_masks.hpp"

namespace falx::lowering::host {
namespace {

class mask_widener {
public:
  explicit mask_widener(Type* words) : m_words(words) {}

  void run(llvm::ArrayRef<Instruction*> masks) && {
    llvm::SmallVector<llvm::PHINode*> phis;
    for (Instruction* mask : masks)
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(mask)) {
        phis.push_back(phi);
        m_wide[phi] = builder(phi).CreatePHI(m_words, phi->getNumIncomingValues());
      }
    for (llvm::PHINode* phi : phis)
      for (const auto [value, from] : llvm::zip(phi->incoming_values(), phi->blocks())) {
        Value* incoming = wide(value);
        llvm::cast<llvm::PHINode>(m_wide[phi])->addIncoming(incoming, from);
      }
    for (Instruction* mask : masks) redirect_uses(*mask);
    for (llvm::PHINode* phi : phis) replace(*phi, llvm::PoisonValue::get(phi->getType()));
  }

private:
  Value* wide(Value* mask) {
    Value*& known = m_wide[mask];
    if (known != nullptr) return known;
    if (auto* source = llvm::dyn_cast<Instruction>(mask))
      return known = builder(source->getNextNode()).CreateSExt(mask, m_words);
    return known = builder(mask->getContext()).CreateSExt(llvm::cast<llvm::Constant>(mask), m_words);
  }

  void redirect_uses(Instruction& mask) {
    for (llvm::Use* use : llvm::to_vector(llvm::make_pointer_range(mask.uses()))) {
      auto* user = llvm::cast<Instruction>(use->getUser());
      const bool crosses = user->getParent() != mask.getParent() || llvm::isa<llvm::PHINode>(mask);
      if (crosses && !llvm::isa<llvm::PHINode>(user)) use->set(builder(user).CreateIsNeg(wide(&mask)));
    }
  }

  Type* m_words;
  llvm::DenseMap<Value*, Value*> m_wide;
};

} // namespace

void pass_masks_as_words(Function& function, const processor& target) {
  if (target.full_masking) return;
  Type* words = llvm::FixedVectorType::get(Type::getInt32Ty(function.getContext()), target.lanes);
  auto masks = instructions_of<Instruction>(function);
  llvm::erase_if(masks, [&](const Instruction* each) { return each->getType() != words->getWithNewBitWidth(1); });
  mask_widener(words).run(masks);
}

} // namespace falx::lowering::host
