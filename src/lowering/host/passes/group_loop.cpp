#include "lowering/host/passes/group_loop.hpp"

#include "lowering/host/passes/exchanges.hpp"
#include "lowering/host/passes/idle_gangs.hpp"
#include "lowering/host/passes/turns.hpp"

namespace falx::lowering::host {
namespace {

using local_id = std::array<Value*, 3>;

class group_emitter {
public:
  group_emitter(builder& at, const gang_code& code, const work_group& group) : b(at), m_code(code), m_group(group) {
    m_size = b.CreateNUWMul(group.extent[0], b.CreateNUWMul(group.extent[1], group.extent[2]));
    if (code.linear) {
      m_group.extent = {m_size, b.getInt64(1), b.getInt64(1)};
      m_group.dimensions = 1;
    }
    // All regions share these variables. LLVM would take time with the length of the kernel to remove each further one.
    m_next_gang = b.variable(b.getInt64Ty(), "gang");
    m_end = b.variable(b.getInt32Ty(), "end");
    m_any_yielded = b.variable(b.getInt1Ty(), "again");
    auto& given = m_group.parameters;
    given[parameter::frame_bytes] = b.getInt64(code.barriers.frame_bytes);
    given[parameter::sub_group_count] = b.CreateTrunc(divide_up(m_size, code.sub_group_size), b.getInt32Ty());
    given[parameter::shared] =
        b.memory(code.barriers.shared_bytes + (code.barriers.notes_busy_gangs ? 1 : 0), "shared");
    const std::uint64_t turn_bytes = code.takes_turns ? sizeof(turn_area) : 0;
    given[parameter::exchange] = b.memory(exchanges() ? sizeof(exchange_area) + turn_bytes : 0, "exchange");
  }

  void emit() {
    if (!m_code.barriers.has_barriers())
      each_gang([&](const local_id& id, Value* index) { call(id, index, b.getInt32(kernel_start)); });
    else if (m_code.barriers.uniform)
      run_regions();
    else
      run_round_robin();
  }

private:
  bool exchanges() const { return !m_code.body->getArg(parameter::exchange)->use_empty(); }

  Value* divide_up(Value* count, unsigned by) {
    return by == 1 ? count : b.CreateUDiv(b.CreateNUWAdd(count, b.getInt64(by - 1)), b.getInt64(by));
  }

  Value* frame(Value* index) {
    return b.CreateInBoundsPtrAdd(m_group.item_memory, b.CreateNUWMul(index, b.getInt64(m_code.barriers.frame_bytes)));
  }

  void along(unsigned axis, llvm::function_ref<void(Value*)> visit) {
    if (axis >= m_group.dimensions || m_group.extent[axis] == b.getInt64(1)) return visit(b.getInt64(0));
    b.count(b.getInt64(0), m_group.extent[axis], axis == 0 ? m_code.width : 1, visit);
  }

  /// Emits a loop nest that gives `visit` each gang's first local id and its index.
  void each_gang(llvm::function_ref<void(const local_id&, Value*)> visit) {
    llvm::AllocaInst* next = m_next_gang;
    b.set(next, b.getInt64(0));
    along(2, [&](Value* z) {
      along(1, [&](Value* y) {
        along(0, [&](Value* x) {
          Value* index = b.get(next);
          b.set(next, b.CreateNUWAdd(index, b.getInt64(1)));
          visit({x, y, z}, index);
        });
      });
    });
  }

  /// The same, but leaves each row once `visit` returns false.
  void each_busy_gang(llvm::function_ref<Value*(const local_id&, Value*)> visit) {
    Value* row_gangs = divide_up(m_group.extent[0], m_code.width);
    llvm::AllocaInst* next = m_next_gang;
    along(2, [&](Value* z) {
      along(1, [&](Value* y) {
        Value* row_start = b.CreateNUWMul(b.CreateNUWAdd(b.CreateNUWMul(z, m_group.extent[1]), y), row_gangs);
        b.set(next, b.getInt64(0));
        b.repeat([&] {
          Value* x = b.get(next);
          Value* busy = visit({x, y, z}, b.CreateNUWAdd(row_start, b.CreateExactUDiv(x, b.getInt64(m_code.width))));
          b.set(next, b.CreateNUWAdd(x, b.getInt64(m_code.width)));
          return b.CreateAnd(busy, b.CreateICmpULT(b.get(next), m_group.extent[0]));
        });
      });
    });
  }

  Value* call(const local_id& id, Value* index, Value* point) {
    auto given = m_group.parameters;
    for (unsigned axis = 0; axis < 3; ++axis) {
      Value* origin = b.CreateNUWMul(given[parameter::group_id + axis], given[parameter::local_size + axis]);
      given[parameter::local_id + axis] = id[axis];
      given[parameter::global_id + axis] = b.CreateNUWAdd(origin, id[axis]);
    }
    Value* width = b.getInt64(m_code.sub_group_size);
    const bool scalar = m_code.width == 1;
    Value* lane = scalar ? b.CreateURem(index, width) : b.getInt64(0);
    Value* left = scalar ? b.CreateSub(m_size, b.CreateSub(index, lane)) : b.CreateSub(m_group.extent[0], id[0]);
    given[parameter::sub_group_id] = b.CreateTrunc(scalar ? b.CreateUDiv(index, width) : index, b.getInt32Ty());
    given[parameter::sub_group_lane] = b.CreateTrunc(lane, b.getInt32Ty());
    given[parameter::sub_group_size] = b.CreateTrunc(b.unsigned_min(left, width), b.getInt32Ty());
    given[parameter::frame] = frame(index);
    given[parameter::resume] = point;
    return b.CreateCall(m_code.body, given);
  }

  Value* shared() { return m_group.parameters[parameter::shared]; }

  void copy_shared(Value* to, Value* from) {
    if (m_code.barriers.shared_bytes != 0) b.CreateMemCpy(to, {}, from, {}, m_code.barriers.shared_bytes);
  }

  /// Runs every gang through a region, and returns the resume point at which they all end.
  Value* run_region(unsigned index, Value* at_barrier) {
    const auto& yields = m_code.barriers.regions[index].yields;
    copy_shared(at_barrier, shared());
    llvm::AllocaInst* end = m_end;
    llvm::AllocaInst* again = m_any_yielded;
    // A gang that yields has got further with the group's values than others, so it keeps a copy of them.
    const auto saved = [&](Value* gang) { return b.add_bytes(frame(gang), m_code.barriers.saved_shared_offset); };
    const auto run = [&](const local_id& id, Value* gang, unsigned from, Value* values) {
      copy_shared(shared(), values);
      Value* point = call(id, gang, b.getInt32(from));
      b.set(end, point);
      if (yields.empty()) return;
      b.CreateStore(point, frame(gang));
      b.when(is_sub_group_barrier(point), [&] {
        copy_shared(saved(gang), shared());
        b.set(again, b.getTrue());
      });
    };
    if (m_code.barriers.notes_busy_gangs && yields.empty()) {
      Value* busy = busy_flag(b, shared(), m_code.barriers);
      each_busy_gang([&](const local_id& id, Value* gang) {
        b.CreateStore(b.getFalse(), busy);
        run(id, gang, 2 * index, at_barrier);
        return b.CreateLoad(b.getInt1Ty(), busy);
      });
      return b.get(end);
    }
    b.set(again, b.getFalse());
    each_gang([&](const local_id& id, Value* gang) { run(id, gang, 2 * index, at_barrier); });
    if (yields.empty()) return b.get(end);

    const auto go_on = [&](const local_id& id, Value* gang) {
      Value* point = b.CreateLoad(b.getInt32Ty(), frame(gang));
      for (const unsigned yield : yields)
        b.when(b.CreateICmpEQ(point, b.getInt32(yield)), [&] { run(id, gang, yield, saved(gang)); });
    };
    b.when(b.get(again), [&] {
      b.repeat([&] {
        b.set(again, b.getFalse());
        each_gang(go_on);
        return b.get(again);
      });
    });
    return b.get(end);
  }

  /// For uniform barriers: emits one loop over the gangs for each resume point. Once the body is inlined, each loop
  /// holds only the region from that point to the next barriers.
  void run_regions() {
    const barrier_plan& plan = m_code.barriers;
    llvm::SmallVector<BasicBlock*> starts;
    for (unsigned index = 0; index < plan.regions.size(); ++index) starts.push_back(b.new_block("region"));
    BasicBlock* finished = b.new_block("finished");
    Value* at_barrier = b.memory(plan.shared_bytes, "at_barrier");
    b.CreateBr(starts.front());
    for (unsigned index = 0; index < starts.size(); ++index) {
      b.SetInsertPoint(starts[index]);
      llvm::SwitchInst* next = b.CreateSwitch(run_region(index, at_barrier), finished);
      for (const unsigned to : plan.regions[index].next) next->addCase(b.getInt32(2 * to), starts[to]);
    }
    b.SetInsertPoint(finished);
  }

  Value* id_address(Value* header, unsigned axis) {
    return b.add_bytes(header, offsetof(frame_header, local_id) + axis * sizeof(std::uint16_t));
  }

  /// Resumes one gang if its resume point passes the test, and returns the point at which it then waits.
  Value* resume(Value* index, llvm::function_ref<Value*(Value*)> may_go_on) {
    Value* header = frame(index);
    Value* point = b.CreateLoad(b.getInt32Ty(), header);
    b.when(may_go_on(point), [&] {
      local_id id{b.getInt64(0), b.getInt64(0), b.getInt64(0)};
      for (unsigned axis = 0; axis < m_group.dimensions; ++axis)
        id[axis] = b.CreateZExt(b.CreateLoad(b.getInt16Ty(), id_address(header, axis)), b.getInt64Ty());
      b.CreateStore(call(id, index, point), header);
    });
    return b.CreateLoad(b.getInt32Ty(), header);
  }

  Value* is_unfinished(Value* point) { return b.CreateICmpNE(point, b.getInt32(kernel_finished)); }
  Value* is_sub_group_barrier(Value* point) { return b.CreateTrunc(point, b.getInt1Ty()); }
  void note(llvm::AllocaInst* flag, Value* condition) { b.set(flag, b.CreateOr(b.get(flag), condition)); }

  /// Emits the start of a round over a sub-group. Returns the lanes that may resume, or null if all may.
  Value* start_round() {
    Value* exchange = m_group.parameters[parameter::exchange];
    if (!m_code.takes_turns) {
      if (exchanges()) emit_mailbox_swap(b, exchange);
      return nullptr;
    }
    Value* turns = turn_area_of(b, exchange);
    b.when(emit_choice_of_lanes(b, turns), [&] { emit_mailbox_swap(b, exchange); });
    return b.CreateZExt(b.CreateLoad(b.getInt32Ty(), b.add_bytes(turns, offsetof(turn_area, resumed))), b.getInt64Ty());
  }

  /// Runs gangs until each has finished or waits at a barrier of the work-group.
  void run_to_group_barrier(Value* begin, Value* end, llvm::AllocaInst* unfinished) {
    llvm::AllocaInst* first_turn = b.variable(b.getInt1Ty(), "first_turn");
    llvm::AllocaInst* again = b.variable(b.getInt1Ty(), "again");
    b.set(first_turn, b.getTrue());
    if (m_code.takes_turns)
      b.CreateMemSet(turn_area_of(b, m_group.parameters[parameter::exchange]), b.getInt8(0), sizeof(turn_area),
                     llvm::Align(alignof(turn_area)));
    b.repeat([&]() -> Value* {
      Value* chosen = start_round();
      b.set(again, b.getFalse());
      b.count(begin, end, 1, [&](Value* index) {
        Value* point = resume(index, [&](Value* last) {
          Value* waits = b.CreateSelect(b.get(first_turn), is_unfinished(last), is_sub_group_barrier(last));
          if (chosen == nullptr) return waits;
          return b.CreateAnd(waits, b.CreateTrunc(b.CreateLShr(chosen, b.CreateSub(index, begin)), b.getInt1Ty()));
        });
        note(again, is_sub_group_barrier(point));
        note(unfinished, b.CreateAnd(is_unfinished(point), b.CreateNot(is_sub_group_barrier(point))));
      });
      b.set(first_turn, b.getFalse());
      return m_code.barriers.sub_group_barriers != 0 ? b.get(again) : b.getFalse();
    });
  }

  /// For barriers that may not be uniform: each gang has its own resume point, so any may return early or skip a
  /// barrier.
  void run_round_robin() {
    each_gang([&](const local_id& id, Value* index) {
      Value* header = frame(index);
      b.CreateStore(b.getInt32(kernel_start), header);
      for (unsigned axis = 0; axis < m_group.dimensions; ++axis)
        b.CreateStore(b.CreateTrunc(id[axis], b.getInt16Ty()), id_address(header, axis));
    });
    const auto& extent = m_group.extent;
    Value* gangs = b.CreateNUWMul(divide_up(extent[0], m_code.width), b.CreateNUWMul(extent[1], extent[2]));
    llvm::AllocaInst* unfinished = b.variable(b.getInt1Ty(), "unfinished");
    b.repeat([&] {
      b.set(unfinished, b.getFalse());
      if (m_code.width > 1 || m_code.barriers.sub_group_barriers == 0) {
        run_to_group_barrier(b.getInt64(0), gangs, unfinished);
      } else {
        b.count(b.getInt64(0), gangs, m_code.sub_group_size, [&](Value* begin) {
          Value* end = b.unsigned_min(b.CreateNUWAdd(begin, b.getInt64(m_code.sub_group_size)), gangs);
          run_to_group_barrier(begin, end, unfinished);
        });
      }
      return b.get(unfinished);
    });
  }

  builder& b;
  const gang_code& m_code;
  work_group m_group;
  Value* m_size = nullptr;
  llvm::AllocaInst* m_next_gang = nullptr;
  llvm::AllocaInst* m_end = nullptr;
  llvm::AllocaInst* m_any_yielded = nullptr;
};

} // namespace

void emit_group_loop(builder& b, const gang_code& code, const work_group& group) {
  group_emitter(b, code, group).emit();
}

} // namespace falx::lowering::host
