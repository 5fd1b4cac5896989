#include "lowering/host/vector/memory.hpp"

#include "lowering/host/common/body.hpp"
#include "lowering/host/vector/scattered.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

namespace falx::lowering::host {
namespace {

using values = builder::values;

/// Plain accesses and shuffles beat a gather while they move at most this many elements for each one that is wanted.
constexpr std::int64_t sparsest = 8;

/// Fields of one size that lie close enough to be moved together.
struct cluster {
  std::int64_t offset;
  std::int64_t element_bytes;
  llvm::SmallVector<int, 4> fields; ///< For each element from `offset` on: an index into the access's fields, or -1.

  std::int64_t length() const { return std::ssize(fields); }
  std::int64_t used() const { return length() - llvm::count(fields, -1); }
};

class transfer {
public:
  /// The transfer is a load if `data` is empty, and otherwise a store.
  transfer(gang& at, const access& place, llvm::ArrayRef<Value*> data)
      : g(at), m_place(place), m_data(data), m_shape(at.known.of(place.address)),
        m_start_alignment(llvm::commonAlignment(place.alignment, std::abs(m_shape.stride))) {}

  values emit() {
    const auto clusters = find_clusters();
    llvm::SmallVector<cluster> dense, sparse;
    for (const cluster& each : clusters) (is_dense(each) ? dense : sparse).push_back(each);
    const auto all_scattered = [&](lane_addresses addresses) { return move_scattered(g, m_place, m_data, addresses); };
    if (!m_shape.linear || (dense.empty() && m_shape.guessed && m_place.fields.size() == 1))
      return all_scattered(lane_addresses::varying);
    const auto linear = [&] {
      values results(m_data.empty() ? m_place.fields.size() : 0);
      for (const cluster& each : dense) move_linear(each, results);
      const values loaded = move_apart(sparse, lane_addresses::linear);
      llvm::ArrayRef<Value*> rest = loaded;
      for (const cluster& each : sparse) deliver(each, rest, results);
      return results;
    };
    return g.choose(guess_about(g, m_place.address), linear, [&] { return all_scattered(lane_addresses::rare); });
  }

private:
  std::int64_t bytes_of(Type* type) const { return static_cast<std::int64_t>(g.layout.getTypeStoreSize(type)); }

  llvm::SmallVector<cluster> find_clusters() const {
    llvm::SmallVector<cluster> clusters;
    for (const int index : m_place.in_memory_order()) {
      const leaf& field = m_place.fields[index];
      const std::int64_t bytes = bytes_of(field.type);
      cluster* last = clusters.empty() ? nullptr : &clusters.back();
      const std::int64_t distance = last != nullptr ? field.offset - last->offset : 0;
      const std::int64_t room = m_shape.linear ? std::min(std::abs(m_shape.stride), longest_record * bytes) : 0;
      if (last == nullptr || last->element_bytes != bytes || distance % bytes != 0 ||
          distance / bytes < last->length() || distance + bytes > room) {
        clusters.push_back({field.offset, bytes, {index}});
      } else {
        last->fields.resize(distance / bytes, -1);
        last->fields.push_back(index);
      }
    }
    return clusters;
  }

  std::int64_t record_length(const cluster& part) const { return std::abs(m_shape.stride) / part.element_bytes; }

  /// AVX2 shuffles slowly between the halves of a register, so it gains from loading each half separately.
  bool is_quicker_transposed(const cluster& part) const {
    return !g.target.full_masking && part.element_bytes >= 4 && part.used() == part.length() &&
           part.length() * part.element_bytes >= piece_bytes && is_enabled(g.settings, "transpose-records");
  }

  bool is_dense(const cluster& part) const {
    if (!m_shape.linear || m_shape.stride % part.element_bytes != 0) return false;
    const std::int64_t length = record_length(part);
    if (length > longest_record || length > sparsest * part.used() || is_quicker_transposed(part)) return false;
    return m_data.empty() || length <= part.used() || has_masked_access(g.target, part.element_bytes);
  }

  Type* element_of(const cluster& part) const { return moved_type(g, m_place.fields[part.fields.front()].type); }

  void move_one_address(const cluster& part, values& results) {
    const int index = part.fields.front();
    Value* address = g.add_bytes(g.first(m_place.address), part.offset);
    if (m_data.empty()) {
      results[index] =
          g.splat(m_place.annotate(g.CreateAlignedLoad(m_place.fields[index].type, address, m_place.alignment)));
      return;
    }
    Value* above = g.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, g.bits(g.mask), g.getTrue());
    Value* last_active = g.safe_index(g.CreateXor(above, g.width - 1));
    m_place.annotate(
        g.CreateAlignedStore(g.CreateExtractElement(m_data[index], last_active), address, m_place.alignment));
  }

  Value* in_memory_order(Value* lanes) { return m_shape.stride < 0 ? g.CreateVectorReverse(lanes) : lanes; }

  /// The mask of elements in memory, given that of the lanes.
  Value* element_mask(const cluster& part, Value* lanes) {
    const auto length = static_cast<unsigned>(record_length(part));
    if (length == 1) return in_memory_order(lanes);
    llvm::SmallVector<llvm::Constant*> wanted;
    for (unsigned element = 0; element < g.width * length; ++element)
      wanted.push_back(g.getInt1(element % length < part.length() && part.fields[element % length] >= 0));
    return g.CreateAnd(g.CreateShuffleVector(in_memory_order(lanes), llvm::createReplicatedMask(length, g.width)),
                       llvm::ConstantVector::get(wanted));
  }

  /// Whether this accesses an interleaved private array, whose inactive lanes may be read and written back.
  bool is_own(const cluster& part) const {
    const auto* memory = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(m_place.address));
    return memory != nullptr && is_interleaved(*memory) && m_shape.stride == part.element_bytes;
  }

  values load_linear(const cluster& part, Value* lowest) {
    const auto length = static_cast<unsigned>(record_length(part));
    auto* type = llvm::FixedVectorType::get(element_of(part), g.width * length);
    const auto fields_of = [&](Value* all) {
      values fields;
      for (unsigned element = 0; element < part.length(); ++element)
        if (const int index = part.fields[element]; index >= 0)
          fields.push_back(convert_lanes(g, in_memory_order(g.deinterleave(all, element)), m_place.fields[index].type));
      return fields;
    };
    const auto whole = [&] {
      // Nothing is read past the last lane's last field.
      const auto count = static_cast<unsigned>((g.width - 1) * length + part.length());
      Value* all = m_place.annotate(
          g.CreateAlignedLoad(llvm::FixedVectorType::get(element_of(part), count), lowest, m_start_alignment));
      const unsigned missing = g.width * length - count;
      return fields_of(missing == 0 ? all : g.CreateShuffleVector(all, llvm::createSequentialMask(0, count, missing)));
    };
    if (is_own(part) || (g.mask == g.all_lanes() && length == part.length())) return whole();
    const auto masked = [&] {
      if (!has_masked_access(g.target, part.element_bytes)) return move_apart(part, lane_addresses::rare);
      return fields_of(
          m_place.annotate(g.CreateMaskedLoad(type, lowest, m_start_alignment, element_mask(part, g.mask))));
    };
    // Spreading a mask over whole records costs more than the loads. And with AVX2, AMD's processors do not prefetch
    // for masked loads, which matters unless they read local memory.
    const bool needs_prefetch = !is_local(m_place.address) && is_enabled(g.settings, "unmasked-loads");
    const bool mask_is_cheap =
        length == 1 && (g.target.full_masking || (!needs_prefetch && has_masked_access(g.target, part.element_bytes)));
    return mask_is_cheap ? masked() : g.choose(g.all(g.mask), whole, masked);
  }

  void store_linear(const cluster& part, Value* lowest) {
    values elements(record_length(part), llvm::PoisonValue::get(g.wide(element_of(part))));
    for (unsigned element = 0; element < part.length(); ++element)
      if (const int index = part.fields[element]; index >= 0)
        elements[element] = in_memory_order(convert_lanes(g, m_data[index], element_of(part)));
    Value* all = g.interleave(elements);
    const auto whole = [&] {
      m_place.annotate(g.CreateAlignedStore(all, lowest, m_start_alignment));
      return values{};
    };
    const auto masked = [&] {
      if (!has_masked_access(g.target, part.element_bytes)) return move_apart(part, lane_addresses::rare);
      m_place.annotate(g.CreateMaskedStore(all, lowest, m_start_alignment, element_mask(part, g.mask)));
      return values{};
    };
    const bool has_gaps = part.used() != record_length(part);
    if (is_own(part)) {
      if (g.mask != g.entry_mask)
        all = g.CreateSelect(g.mask, all, g.CreateAlignedLoad(all->getType(), lowest, m_start_alignment));
      whole();
    } else if (has_gaps || (g.target.full_masking && record_length(part) == 1 && g.mask != g.all_lanes())) {
      masked();
    } else {
      g.choose(g.all(g.mask), whole, masked);
    }
  }

  /// Takes the cluster's fields from the front of `loaded`.
  void deliver(const cluster& part, llvm::ArrayRef<Value*>& loaded, values& results) {
    for (const int index : part.fields)
      if (index >= 0 && m_data.empty()) results[index] = loaded.consume_front();
  }

  void move_linear(const cluster& part, values& results) {
    if (m_shape.stride == 0) return move_one_address(part, results);
    const std::int64_t back = m_shape.stride < 0 ? m_shape.stride * (g.width - 1) : 0;
    Value* lowest = g.add_bytes(g.first(m_place.address), part.offset + back);
    if (!m_data.empty()) return store_linear(part, lowest);
    const values loaded = load_linear(part, lowest);
    llvm::ArrayRef<Value*> rest = loaded;
    deliver(part, rest, results);
  }

  /// Moves these clusters lane by lane, and returns their fields if they are loaded.
  values move_apart(llvm::ArrayRef<cluster> parts, lane_addresses addresses) {
    access chosen = m_place;
    chosen.fields.clear();
    values data;
    for (const cluster& part : parts)
      for (const int index : llvm::make_filter_range(part.fields, [](int each) { return each >= 0; })) {
        chosen.fields.push_back(m_place.fields[index]);
        if (!m_data.empty()) data.push_back(m_data[index]);
      }
    return move_scattered(g, chosen, data, addresses);
  }

  gang& g;
  const access& m_place;
  llvm::ArrayRef<Value*> m_data;
  shape m_shape;
  /// The alignment of a linear access's lowest address. That lane may be inactive, and only active lanes are known to
  /// be aligned.
  llvm::Align m_start_alignment;
};

} // namespace

llvm::SmallVector<unsigned> access::in_memory_order() const {
  auto order = llvm::to_vector_of<unsigned>(llvm::seq<unsigned>(fields.size()));
  llvm::sort(order,
             [&](unsigned a, unsigned b) { return std::tie(fields[a].offset, a) < std::tie(fields[b].offset, b); });
  return order;
}

Value* guess_about(gang& g, const Value* address) {
  Value* holds = g.holds(address);
  return holds == nullptr || llvm::isa<llvm::ConstantInt>(holds) ? holds : g.CreateFreeze(holds);
}

values emit_load(gang& g, const access& place) { return transfer(g, place, {}).emit(); }

void emit_store(gang& g, const access& place, llvm::ArrayRef<Value*> data) { transfer(g, place, data).emit(); }

} // namespace falx::lowering::host
