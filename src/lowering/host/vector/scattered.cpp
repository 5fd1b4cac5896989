#include "lowering/host/vector/scattered.hpp"

#include "lowering/host/vector/addresses.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

namespace falx::lowering::host {
namespace {

using values = builder::values;

constexpr std::int64_t word_bytes = 4;

/// One field, or several narrow ones that together fill 32 bits.
struct word {
  std::int64_t offset;
  std::int64_t bytes;
  llvm::SmallVector<unsigned, 4> fields;
};

/// Transposes the square of elements that the rows hold in each 16 bytes. Every shuffle is one instruction.
values transpose_pieces(gang& g, values rows) {
  const unsigned size = rows.size();
  const auto zip = [&](unsigned row) {
    llvm::SmallVector<int, 32> sources;
    for (unsigned at = 0; at < g.width; ++at)
      sources.push_back(static_cast<int>(at / size * size + at % size / 2 + row % 2 * size / 2 + at % 2 * g.width));
    return g.CreateShuffleVector(rows[row / 2], rows[row / 2 + size / 2], sources);
  };
  for (unsigned round = 1; round < size; round *= 2) rows = llvm::map_to_vector<4>(llvm::seq(size), zip);
  return rows;
}

/// The first `count` elements from `first` on, followed by poison up to `length`.
Value* resized(gang& g, Value* vector, unsigned first, unsigned count, unsigned length) {
  return g.CreateShuffleVector(vector, llvm::createSequentialMask(first, count, length - count));
}

class scattered_transfer {
public:
  scattered_transfer(gang& at, const access& place, llvm::ArrayRef<Value*> data, lane_addresses addresses)
      : g(at), m_place(place), m_data(data), m_addresses(addresses), m_results(data.empty() ? place.fields.size() : 0),
        m_joins(addresses != lane_addresses::rare && is_enabled(at.settings, "transpose-records")) {}

  values emit() && {
    const gang_costs before = g.costs;
    const llvm::SmallVector<word> words = find_words();
    for (llvm::ArrayRef<word> rest = words; !rest.empty();) {
      const std::size_t length = record_length(rest);
      if (length > 1)
        move_record(rest.take_front(length));
      else
        move_word(rest.front());
      rest = rest.drop_front(length);
      ++g.costs.gathers;
    }
    if (m_addresses == lane_addresses::rare) g.costs = before; // Remarks leave out code that is not expected to run.
    return std::move(m_results);
  }

private:
  std::int64_t bytes_of(unsigned field) const {
    return static_cast<std::int64_t>(g.layout.getTypeStoreSize(m_place.fields[field].type));
  }

  /// How many of the first fields fill a word exactly, or 1 if they do not.
  std::size_t fields_in_word(llvm::ArrayRef<unsigned> fields) const {
    const std::int64_t start = m_place.fields[fields.front()].offset;
    std::int64_t filled = 0;
    std::size_t count = 0;
    while (count < fields.size() && filled < word_bytes && m_place.fields[fields[count]].offset == start + filled)
      filled += bytes_of(fields[count++]);
    return m_joins && filled == word_bytes ? count : 1;
  }

  llvm::SmallVector<word> find_words() const {
    const llvm::SmallVector<unsigned> order = m_place.in_memory_order();
    llvm::SmallVector<word> words;
    for (llvm::ArrayRef<unsigned> rest = order; !rest.empty(); rest = rest.drop_front(words.back().fields.size())) {
      const std::size_t count = fields_in_word(rest);
      words.push_back({m_place.fields[rest.front()].offset, count > 1 ? word_bytes : bytes_of(rest.front()),
                       llvm::SmallVector<unsigned, 4>(rest.take_front(count))});
    }
    return words;
  }

  /// How many of the first words have one size, and follow each other without a gap.
  std::size_t record_length(llvm::ArrayRef<word> words) const {
    const word& head = words.front();
    if (!m_joins || head.bytes < word_bytes) return 1;
    std::int64_t length = 1;
    while (length < std::min(std::ssize(words), gang::spare_bytes / head.bytes) && words[length].bytes == head.bytes &&
           words[length].offset == head.offset + length * head.bytes)
      ++length;
    return length;
  }

  Type* type_of(const word& part) const {
    return part.fields.size() > 1 ? g.getInt32Ty() : moved_type(g, m_place.fields[part.fields.front()].type);
  }

  std::uint64_t shift_of(const word& part, unsigned field) const {
    return 8 * (m_place.fields[field].offset - part.offset);
  }

  Value* pack(const word& part, Type* type) {
    if (part.fields.size() == 1) return convert_lanes(g, m_data[part.fields.front()], type);
    values shifted;
    for (const unsigned field : part.fields) {
      // A poison field must not spoil its neighbours.
      Value* bits = g.CreateFreeze(convert_lanes(g, m_data[field], g.getIntNTy(8 * bytes_of(field))));
      shifted.push_back(g.CreateShl(g.CreateZExt(bits, g.wide(g.getInt32Ty())), shift_of(part, field)));
    }
    return convert_lanes(g, g.CreateOr(shifted), type);
  }

  void unpack(const word& part, Value* loaded) {
    for (const unsigned field : part.fields) {
      Value* bits = loaded;
      if (part.fields.size() > 1)
        bits = g.CreateTrunc(g.CreateLShr(convert_lanes(g, loaded, g.getInt32Ty()), shift_of(part, field)),
                             g.wide(g.getIntNTy(8 * bytes_of(field))));
      m_results[field] = convert_lanes(g, bits, m_place.fields[field].type);
    }
  }

  Value* load(Type* type, Value* address) {
    return m_place.annotate(g.CreateAlignedLoad(type, address, m_place.alignment));
  }
  void store(Value* value, Value* address) {
    m_place.annotate(g.CreateAlignedStore(value, address, m_place.alignment));
  }

  Value* vector_of_addresses(std::int64_t offset) {
    Value* addresses = g.lanes(m_place.address);
    return offset == 0 ? addresses : g.add_bytes(addresses, offset);
  }

  values addresses_in_full_gang(std::int64_t offset) {
    const std::int64_t stride = g.known.of(m_place.address).stride;
    return llvm::map_to_vector<4>(llvm::seq(g.width), [&](unsigned lane) {
      return m_addresses == lane_addresses::linear ? g.add_bytes(g.first(m_place.address), offset + lane * stride)
                                                   : g.add_bytes(address_in_lane(g, m_place.address, lane), offset);
    });
  }

  values addresses_or_spare(std::int64_t offset) {
    Value* safe = g.CreateSelect(g.mask, vector_of_addresses(offset), g.splat(g.spare_memory()));
    return llvm::map_to_vector<4>(llvm::seq(g.width),
                                  [&](unsigned lane) { return g.CreateExtractElement(safe, lane); });
  }

  /// Row n of the transposition holds the pieces of lanes n, n + size, n + 2 size, ...
  void load_piece(llvm::ArrayRef<word> words, const values& addresses, std::int64_t offset) {
    const unsigned size = piece_bytes / words.front().bytes;
    Type* type = llvm::FixedVectorType::get(type_of(words.front()), words.size());
    values rows;
    for (unsigned row = 0; row < size; ++row) {
      values pieces;
      for (unsigned lane = row; lane < g.width; lane += size)
        pieces.push_back(resized(g, load(type, g.add_bytes(addresses[lane], offset)), 0, words.size(), size));
      rows.push_back(llvm::concatenateVectors(g, pieces));
    }
    for (const auto& [part, loaded] : llvm::zip_first(words, transpose_pieces(g, rows))) unpack(part, loaded);
  }

  void store_piece(llvm::ArrayRef<word> words, const values& addresses, std::int64_t offset) {
    const unsigned size = piece_bytes / words.front().bytes;
    Type* element = type_of(words.front());
    values rows(size, llvm::PoisonValue::get(g.wide(element)));
    for (const auto& [part, row] : llvm::zip_first(words, rows)) row = pack(part, element);
    rows = transpose_pieces(g, rows);
    for (unsigned lane = 0; lane < g.width; ++lane)
      store(resized(g, rows[lane % size], lane / size * size, words.size(), words.size()),
            g.add_bytes(addresses[lane], offset));
  }

  void move_record(llvm::ArrayRef<word> words) {
    const std::int64_t start = words.front().offset;
    const values addresses =
        g.choose(g.is_full(), [&] { return addresses_in_full_gang(start); }, [&] { return addresses_or_spare(start); });
    while (!words.empty()) {
      const llvm::ArrayRef<word> piece = words.take_front(piece_bytes / words.front().bytes);
      if (m_data.empty())
        load_piece(piece, addresses, piece.front().offset - start);
      else
        store_piece(piece, addresses, piece.front().offset - start);
      words = words.drop_front(piece.size());
    }
  }

  /// Reads the aligned words that hold the lanes' bytes, which cannot cross into another page.
  Value* gather_narrow(const word& part) {
    Type* words = g.wide(g.getInt32Ty());
    Value* within = nullptr;
    Value* aligned = nullptr;
    if (const auto table = as_table_lookup(g, m_place.address)) {
      // Offsets of 32 bits take half as many instructions as whole addresses.
      Value* start = g.add_bytes(table->start, part.offset);
      Value* slack = g.CreateAnd(g.CreatePtrToInt(start, g.getInt32Ty()), 3);
      Value* offsets = g.CreateAdd(table->offsets, g.splat(slack));
      within = g.CreateAnd(offsets, 3);
      aligned = g.CreatePtrAdd(g.CreatePtrAdd(start, g.CreateNeg(slack)), g.CreateSub(offsets, within));
    } else {
      Value* addresses = vector_of_addresses(part.offset);
      within = g.CreateAnd(g.CreatePtrToInt(addresses, words), 3);
      aligned = g.CreatePtrAdd(addresses, g.CreateNeg(within));
    }
    Value* loaded = g.CreateMaskedGather(words, aligned, llvm::Align(word_bytes), g.mask);
    return g.CreateTrunc(g.CreateLShr(loaded, g.CreateShl(within, 3)), g.wide(type_of(part)));
  }

  values gather(const word& part) {
    Type* element = type_of(part);
    Value* addresses = vector_of_addresses(part.offset);
    if (part.bytes >= word_bytes)
      return {m_place.annotate(g.CreateMaskedGather(g.wide(element), addresses, m_place.alignment, g.mask))};
    if (is_enabled(g.settings, "widen-gathers") && m_place.alignment >= llvm::Align(part.bytes) &&
        !g.GetInsertBlock()->getParent()->hasFnAttribute(llvm::Attribute::SanitizeAddress))
      return {gather_narrow(part)};
    return g.each_lane(addresses, [&](llvm::ArrayRef<Value*> own) { return values{load(element, own[0])}; });
  }

  values scatter(const word& part, Value* data) {
    Value* addresses = vector_of_addresses(part.offset);
    if (g.target.full_masking && part.bytes >= word_bytes) {
      m_place.annotate(g.CreateMaskedScatter(data, addresses, m_place.alignment, g.mask));
      return {};
    }
    return g.each_lane({data, addresses}, [&](llvm::ArrayRef<Value*> own) {
      store(own[0], own[1]);
      return values{};
    });
  }

  /// Moves a word with a scalar access for each lane.
  values unrolled(const word& part, Value* data, const values& addresses) {
    Value* loaded = llvm::PoisonValue::get(g.wide(type_of(part)));
    for (const auto& [lane, address] : llvm::enumerate(addresses)) {
      if (data != nullptr)
        store(g.CreateExtractElement(data, lane), address);
      else
        loaded = g.CreateInsertElement(loaded, load(type_of(part), address), lane);
    }
    return data != nullptr ? values{} : values{loaded};
  }

  /// Scalar stores beat a loop. Scalar loads beat AVX2's gather if they are narrow, or their addresses are at hand.
  bool is_worth_unrolling(const word& part) const {
    if (m_addresses == lane_addresses::rare || g.may_be_empty || !is_enabled(g.settings, "unroll-lanes")) return false;
    if (!m_data.empty()) return !g.target.full_masking || part.bytes < word_bytes;
    return !g.target.full_masking &&
           (part.bytes < word_bytes || m_addresses == lane_addresses::linear || picks_row(g, m_place.address));
  }

  void move_word(const word& part) {
    Value* data = m_data.empty() ? nullptr : pack(part, type_of(part));
    const auto full = [&] { return unrolled(part, data, addresses_in_full_gang(part.offset)); };
    const auto masked = [&] {
      // For a processor with no gather, LLVM would test each lane's bit with a branch of its own.
      if (!g.target.word_masking && part.bytes <= gang::spare_bytes)
        return unrolled(part, data, addresses_or_spare(part.offset));
      return data != nullptr ? scatter(part, data) : gather(part);
    };
    const values loaded = is_worth_unrolling(part) ? g.choose(g.is_full(), full, masked) : masked();
    if (data == nullptr) unpack(part, loaded.front());
  }

  gang& g;
  const access& m_place;
  llvm::ArrayRef<Value*> m_data;
  lane_addresses m_addresses;
  values m_results;
  bool m_joins;
};

} // namespace

values move_scattered(gang& g, const access& place, llvm::ArrayRef<Value*> data, lane_addresses addresses) {
  return scattered_transfer(g, place, data, addresses).emit();
}

Value* convert_lanes(gang& g, Value* vector, Type* element) {
  Type* type = vector->getType()->getWithNewType(element);
  if (vector->getType()->isPtrOrPtrVectorTy() != element->isPointerTy())
    vector = g.CreateBitOrPointerCast(vector, type->getWithNewType(g.getInt64Ty()));
  return g.CreateBitOrPointerCast(vector, type);
}

Type* moved_type(gang& g, Type* field) {
  return field->isFloatTy() || field->isDoubleTy() ? field : g.getIntNTy(g.layout.getTypeStoreSizeInBits(field));
}

} // namespace falx::lowering::host
