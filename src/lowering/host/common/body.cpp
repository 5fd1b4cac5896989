#include "lowering/host/common/body.hpp"

#include <llvm/Analysis/ValueTracking.h>

namespace falx::lowering::host {
namespace {

using llvm::Attribute;

} // namespace

void set_parameter_range(Function& body, unsigned index, std::uint64_t least, std::uint64_t most) {
  const unsigned bits = body.getArg(index)->getType()->getIntegerBitWidth();
  const llvm::ConstantRange range({bits, least}, {bits, most + 1});
  body.addParamAttr(index, Attribute::get(body.getContext(), Attribute::Range, range));
}

bool is_local(const Value* address) {
  const auto* object = llvm::dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(address));
  return object != nullptr && object->getArgNo() == parameter::local_memory &&
         object->getParent()->hasFnAttribute(body_mark);
}

void inherit_attributes(Function& to, const Function& from) {
  constexpr Attribute::AttrKind kept[] = {Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
                                          Attribute::SanitizeMemory,  Attribute::SanitizeThread,
                                          Attribute::UWTable,         Attribute::NoRedZone};
  for (const Attribute attribute : from.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() ? !attribute.getKindAsString().starts_with("falx")
                                      : llvm::is_contained(kept, attribute.getKindAsEnum()))
      to.addFnAttr(attribute);
  to.setDoesNotThrow();
}

} // namespace falx::lowering::host
