#include "lowering/analysis/accesses.hpp"
#include "lowering/host/common/atomics.hpp"
#include "lowering/host/common/body.hpp"
#include "lowering/host/vector/memory.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::host {
namespace {

/// The search for a neighbouring access covers this many instructions.
constexpr unsigned search_length = 200;

std::pair<Value*, std::int64_t> base_and_offset(Instruction& original) {
  std::int64_t offset = 0;
  Value* base = llvm::GetPointerBaseWithConstantOffset(llvm::getLoadStorePointerOperand(&original), offset,
                                                       original.getDataLayout());
  return {base, offset};
}

bool is_ordinary(const Instruction& original) { return !original.isAtomic() && !original.isVolatile(); }

bool fits_vectors(gang& g, Instruction& original) {
  const bool may_be_plain = original.isAtomic() ? may_become_plain(original, g.settings)
                                                : !original.isVolatile() || is_local(address_of(original));
  return may_be_plain && llvm::all_of(leaves_of(llvm::getLoadStoreType(&original), g.layout),
                                      [&](const leaf& field) { return is_vector_element(field.type, g.layout); });
}

/// The accesses from `head` on that share its base pointer, up to the first instruction that they cannot be moved
/// across.
llvm::SmallVector<Instruction*> group_from(gang& g, Instruction& head) {
  llvm::SmallVector<Instruction*> group{&head};
  if (!is_ordinary(head) || !is_enabled(g.settings, "group-accesses")) return group;
  const Value* base = base_and_offset(head).first;
  unsigned distance = 0;
  for (Instruction* next = head.getNextNode(); next != nullptr && ++distance < search_length;
       next = next->getNextNode()) {
    if (next->getOpcode() == head.getOpcode() && is_ordinary(*next) && base_and_offset(*next).first == base &&
        g.known.of(llvm::getLoadStorePointerOperand(next)) == g.known.of(llvm::getLoadStorePointerOperand(&head)) &&
        fits_vectors(g, *next)) {
      group.push_back(next);
      continue;
    }
    if (llvm::isa<llvm::AssumeInst>(next)) continue;
    const bool reads = next->mayReadFromMemory() && !next->hasMetadata(llvm::LLVMContext::MD_invariant_load);
    if (next->mayHaveSideEffects() || (reads && llvm::isa<llvm::StoreInst>(head))) break;
  }
  return group;
}

access access_of(gang& g, llvm::ArrayRef<Instruction*> group) {
  Instruction& head = *group.front();
  access place{.address = llvm::getLoadStorePointerOperand(&head),
               .alignment = llvm::getLoadStoreAlignment(&head),
               .aliasing = head.getAAMetadata()};
  const std::int64_t origin = base_and_offset(head).second;
  for (Instruction* member : group) {
    place.aliasing = place.aliasing.merge(member->getAAMetadata());
    for (const leaf& field : leaves_of(llvm::getLoadStoreType(member), g.layout)) {
      place.fields.push_back({field.type, field.offset + base_and_offset(*member).second - origin});
      place.alignment =
          std::min(place.alignment, llvm::commonAlignment(llvm::getLoadStoreAlignment(member), field.offset));
    }
  }
  return place;
}

/// Stores may be reordered only if no two overlap.
bool are_disjoint(gang& g, access place) {
  llvm::sort(place.fields, [](const leaf& a, const leaf& b) { return a.offset < b.offset; });
  return std::ranges::adjacent_find(place.fields, [&](const leaf& a, const leaf& b) {
           return a.offset + static_cast<std::int64_t>(g.layout.getTypeStoreSize(a.type)) > b.offset;
         }) == place.fields.end();
}

} // namespace

void access_emitter::load(llvm::LoadInst& original) {
  if (m_joined.contains(&original)) return;
  if (!fits_vectors(g, original)) {
    const builder::values parts = g.replicate(original);
    g[&original].parts = parts;
    return;
  }
  const auto group = group_from(g, original);
  const builder::values loaded = emit_load(g, access_of(g, group));
  llvm::ArrayRef<Value*> rest = loaded;
  for (Instruction* member : group) {
    const std::size_t count = leaves_of(member->getType(), g.layout).size();
    g[member].parts = builder::values(rest.take_front(count));
    rest = rest.drop_front(count);
    m_joined.insert(member);
  }
}

void access_emitter::store(llvm::StoreInst& original) {
  if (!m_joined.contains(&original)) {
    if (!fits_vectors(g, original)) {
      g.replicate(original);
      return;
    }
    auto group = group_from(g, original);
    if (!are_disjoint(g, access_of(g, group))) group.truncate(1);
    m_joined.insert_range(group);
    m_deferred[group.back()] = group;
  }
  const auto group = m_deferred.lookup(&original);
  if (!m_deferred.erase(&original)) return;
  builder::values data;
  for (Instruction* member : group) data.append(g.parts(member->getOperand(0)));
  emit_store(g, access_of(g, group), data);
}

} // namespace falx::lowering::host
