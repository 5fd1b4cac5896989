#pragma once

// Vectorises loads and stores.

#include "lowering/host/vector/gang.hpp"

namespace falx::lowering::host {

/// The largest stride, in elements, for which vector accesses and shuffles may replace a gather or scatter.
inline constexpr std::int64_t longest_record = 16;

/// The fields that each lane reads or writes, at constant offsets from its own address.
struct access {
  Value* address;                    ///< A value of the scalar code.
  llvm::SmallVector<leaf, 4> fields; ///< Scalars of 1, 2, 4 or 8 bytes.
  llvm::Align alignment;             ///< Holds for every field.
  llvm::AAMDNodes aliasing = llvm::AAMDNodes();

  /// The fields' indices, by rising offset.
  llvm::SmallVector<unsigned> in_memory_order() const;

  template <typename Access> Access* annotate(Access* made) const {
    made->setAAMetadata(aliasing);
    return made;
  }
};

// Both touch only what the active lanes would, with three exceptions that no program can observe. A load may read the
// gaps between the fields of a full gang. It may read the aligned word around a narrow element. And the inactive lanes
// of an interleaved private array may be read and written back.

builder::values emit_load(gang& g, const access& place);
void emit_store(gang& g, const access& place, llvm::ArrayRef<Value*> data);

/// Whether a vector of this type can be loaded and stored as whole elements. Other types, such as i1, i24 and i128, are
/// accessed lane by lane.
inline bool is_vector_element(Type* type, const llvm::DataLayout& layout) {
  return llvm::is_contained({8U, 16U, 32U, 64U}, layout.getTypeSizeInBits(type).getFixedValue());
}

/// The run-time test that an address has its guessed stride, frozen so that it can be branched on. Null is true.
Value* guess_about(gang& g, const Value* address);

/// Emits the loads and stores of a block, joining those that reach neighbouring fields.
///
/// A group of loads is emitted at its first member, and a group of stores at its last. No member is atomic or volatile,
/// nothing between members has a side effect, nothing between stores reads memory that can change, and no two stores
/// overlap.
class access_emitter {
public:
  explicit access_emitter(gang& at) : g(at) {}

  void load(llvm::LoadInst& original);
  void store(llvm::StoreInst& original);

  /// Whether this access belongs to an earlier one's group. It must then be given to `load` or `store`, even if it is
  /// uniform.
  bool has_joined(const Instruction& original) const { return m_joined.contains(&original); }
  bool has_deferred_stores() const { return !m_deferred.empty(); }

private:
  gang& g;
  llvm::SmallPtrSet<const Instruction*, 8> m_joined;
  /// The groups of stores that are not yet emitted, keyed by their last member.
  llvm::DenseMap<const Instruction*, llvm::SmallVector<Instruction*>> m_deferred;
};

} // namespace falx::lowering::host
