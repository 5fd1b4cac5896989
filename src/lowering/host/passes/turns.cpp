#include "lowering/host/passes/turns.hpp"

#include "lowering/builtins.hpp"
#include "lowering/host/common/body.hpp"
#include "lowering/host/passes/exchanges.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace falx::lowering::host {
namespace {

constexpr unsigned lanes = turn_area::lanes;
/// A sub-group's work-items are taken to be spinning after this many iterations in all.
constexpr std::uint32_t most_polls = 1024;

/// Emits accesses to the members of a turn area, each of which it takes for an array.
class turn_access {
public:
  turn_access(builder& at, Value* area) : b(at), m_area(area) {}
  /// The area of the body that the builder is in.
  explicit turn_access(builder& at) : turn_access(at, turn_area_of(at, given(at, parameter::exchange))) {}

  static Value* given(builder& b, unsigned index) { return b.GetInsertBlock()->getParent()->getArg(index); }

  Value* area() const { return m_area; }
  Value* get(std::size_t member, Value* lane = nullptr) const { return b.CreateLoad(b.getInt32Ty(), at(member, lane)); }
  void set(std::size_t member, Value* lane, Value* value) const { b.CreateStore(value, at(member, lane)); }
  Value* get_all(std::size_t member) const {
    return b.CreateAlignedLoad(llvm::FixedVectorType::get(b.getInt32Ty(), lanes), at(member, nullptr), llvm::Align(4));
  }

private:
  Value* at(std::size_t member, Value* lane) const {
    Value* first = b.add_bytes(m_area, static_cast<std::int64_t>(member));
    return lane != nullptr ? b.CreateGEP(b.getInt32Ty(), first, lane) : first;
  }

  builder& b;
  Value* m_area;
};

/// Emits the mask of the lanes whose element equals the value.
Value* lanes_equal(builder& b, Value* all, Value* value) {
  return b.CreateBitCast(b.CreateICmpEQ(all, b.CreateVectorSplat(lanes, value)), b.getInt32Ty());
}

/// Returns one of the module's helpers, and defines it first if need be. They are calls to keep each kernel small.
Function* helper(builder& caller, llvm::StringRef name, Type* result, llvm::ArrayRef<Type*> parameters,
                 llvm::function_ref<void(builder&, Function&)> define) {
  const Function& user = *caller.GetInsertBlock()->getParent();
  llvm::Module& module = *caller.GetInsertBlock()->getModule();
  if (Function* known = module.getFunction(name)) return known;
  Function* made =
      Function::Create(llvm::FunctionType::get(result, parameters, false), Function::InternalLinkage, name, module);
  inherit_attributes(*made, user);
  made->addFnAttr(llvm::Attribute::NoInline);
  builder b(BasicBlock::Create(module.getContext(), "entry", made));
  define(b, *made);
  return made;
}

/// Defines `void (area, lane, members, value, source, priority)`, with which a work-item arrives at a collective.
void define_arrival(builder& b, Function& arrive) {
  const turn_access turns(b, arrive.getArg(0));
  Value* lane = arrive.getArg(1);
  Value* members = arrive.getArg(2);
  turns.set(offsetof(turn_area, waits_for), lane, members);
  turns.set(offsetof(turn_area, offered), lane, arrive.getArg(3));
  turns.set(offsetof(turn_area, source), lane, arrive.getArg(4));
  b.when(b.CreateICmpEQ(lanes_equal(b, turns.get_all(offsetof(turn_area, waits_for)), members), members), [&] {
    Value* votes = lanes_equal(b, turns.get_all(offsetof(turn_area, offered)), b.getInt32(1));
    turns.set(offsetof(turn_area, offered), b.getInt32(lanes), b.CreateAnd(votes, members));
    b.count(b.getInt64(0), b.getInt64(lanes), 1, [&](Value* each) {
      b.when(b.CreateTrunc(b.CreateLShr(members, b.CreateTrunc(each, b.getInt32Ty())), b.getInt1Ty()), [&] {
        Value* source = turns.get(offsetof(turn_area, source), each);
        turns.set(offsetof(turn_area, result), each, turns.get(offsetof(turn_area, offered), source));
        turns.set(offsetof(turn_area, waits_for), each, b.getInt32(0));
        turns.set(offsetof(turn_area, priority), each, arrive.getArg(5));
      });
    });
  });
  b.CreateRetVoid();
}

/// Defines `bool (area)`, for `emit_choice_of_lanes`.
void define_choice(builder& b, Function& choose) {
  const turn_access turns(b, choose.getArg(0));
  Value* all = turns.get_all(offsetof(turn_area, priority));
  Value* spins = b.CreateIsNotNull(lanes_equal(b, all, b.getInt32(spinning_priority)));
  Value* is_tangle = b.CreateTrunc(all, all->getType()->getWithNewBitWidth(1));
  Value* counted = b.CreateSelect(b.CreateAnd(is_tangle, b.CreateVectorSplat(lanes, spins)),
                                  llvm::Constant::getNullValue(all->getType()), all);
  Value* highest = b.CreateIntMaxReduce(counted, /*IsSigned=*/true);
  turns.set(offsetof(turn_area, resumed), nullptr, lanes_equal(b, all, highest));
  Value* at_barrier = b.CreateIsNull(highest);
  b.when(at_barrier, [&] { turns.set(offsetof(turn_area, polls), nullptr, b.getInt32(0)); });
  b.CreateRet(at_barrier);
}

/// Emits a wait at whatever priority the work-item has been given, which is taken back once it resumes.
void emit_wait(builder& b, const turn_access& turns) {
  b.CreateCall(b.GetInsertBlock()->getModule()->getOrInsertFunction("__falx_sub_group_barrier", b.getVoidTy()));
  turns.set(offsetof(turn_area, priority), turn_access::given(b, parameter::sub_group_lane), b.getInt32(0));
}

} // namespace

Value* turn_area_of(builder& b, Value* exchange) { return b.add_bytes(exchange, sizeof(exchange_area)); }

void emit_yield(builder& b, Value* priority) {
  const turn_access turns(b);
  turns.set(offsetof(turn_area, priority), turn_access::given(b, parameter::sub_group_lane), priority);
  emit_wait(b, turns);
}

Value* emit_polling_priority(builder& b, std::uint32_t usual) {
  const turn_access turns(b);
  Value* polls = turns.get(offsetof(turn_area, polls));
  Value* is_patient = b.CreateICmpULT(polls, b.getInt32(most_polls));
  turns.set(offsetof(turn_area, polls), nullptr, b.CreateAdd(polls, b.CreateZExt(is_patient, b.getInt32Ty())));
  return b.CreateSelect(is_patient, b.getInt32(usual), b.getInt32(spinning_priority));
}

void lower_subset_collective(llvm::CallInst& call, std::uint32_t priority) {
  builder b(&call);
  const turn_access turns(b);
  const auto which = builtin_called(call);
  if (which == builtin::tangle) {
    emit_yield(b, b.getInt32(priority));
    return replace(call, turns.get(offsetof(turn_area, resumed)));
  }
  Value* lane = turn_access::given(b, parameter::sub_group_lane);
  Value* members = call.getArgOperand(call.arg_size() - 1);
  Value* value = which == builtin::subset_barrier ? b.getInt32(0) : b.CreateFreeze(call.getArgOperand(0));
  Value* source = which == builtin::subset_shuffle ? b.CreateAnd(b.CreateFreeze(call.getArgOperand(1)), lanes - 1)
                                                   : b.getInt32(lanes);
  const builder::values arguments{turns.area(),        lane, members, b.CreateZExt(value, b.getInt32Ty()), source,
                                  b.getInt32(priority)};
  const auto types = llvm::map_to_vector(arguments, std::mem_fn(&Value::getType));
  b.CreateCall(helper(b, "falx.arrive", b.getVoidTy(), types, define_arrival), arguments);
  emit_wait(b, turns);
  replace(call, call.use_empty() ? nullptr : turns.get(offsetof(turn_area, result), lane));
}

Value* emit_choice_of_lanes(builder& b, Value* area) {
  return b.CreateCall(helper(b, "falx.choose_lanes", b.getInt1Ty(), {b.getPtrTy()}, define_choice), {area});
}

} // namespace falx::lowering::host
