#include "lowering/host/passes/exchanges.hpp"

#include "lowering/builtins.hpp"
#include "lowering/host/common/body.hpp"

namespace falx::lowering::host {
namespace {

using mailbox = exchange_area::mailbox;
constexpr unsigned lane_count = std::extent_v<decltype(mailbox::lanes)>;

Value* lane_slot(builder& b, Value* box, Value* lane) {
  return b.CreateGEP(b.getInt64Ty(), b.add_bytes(box, offsetof(mailbox, lanes)), b.CreateAnd(lane, lane_count - 1));
}

void lower_exchange(llvm::CallInst& call, bool is_ballot) {
  Function& body = *call.getFunction();
  builder b(&call);
  Value* sent = body.getArg(parameter::exchange);
  Value* lane = body.getArg(parameter::sub_group_lane);
  Value* value = b.CreateFreeze(call.getArgOperand(0));
  if (is_ballot) {
    Value* bit = b.CreateShl(b.CreateZExt(value, b.getInt64Ty()), b.CreateZExt(lane, b.getInt64Ty()));
    b.CreateStore(b.CreateOr(b.CreateLoad(b.getInt64Ty(), sent), bit), sent);
  } else {
    b.CreateStore(value, lane_slot(b, sent, lane));
  }
  b.CreateCall(body.getParent()->getOrInsertFunction("__falx_sub_group_barrier", b.getVoidTy()));
  Value* received = b.add_bytes(sent, offsetof(exchange_area, received));
  Value* source = is_ballot ? received : lane_slot(b, received, b.CreateFreeze(call.getArgOperand(1)));
  replace(call, b.CreateFreeze(b.CreateLoad(call.getType(), source)));
}

} // namespace

void lower_exchanges(Function& body) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(body))
    if (const auto which = builtin_called(*call); which && class_of(*which) == builtin_class::exchange)
      lower_exchange(*call, which == builtin::ballot);
}

void emit_mailbox_swap(builder& b, Value* area) {
  const llvm::Align alignment(alignof(mailbox));
  b.CreateMemCpy(b.add_bytes(area, offsetof(exchange_area, received)), alignment, area, alignment, sizeof(mailbox));
  b.CreateStore(b.getInt64(0), area);
}

} // namespace falx::lowering::host
