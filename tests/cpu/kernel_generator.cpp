#include "cpu/kernel_generator.hpp"

#include <fmt/format.h>

#include <array>
#include <functional>
#include <random>
#include <vector>

namespace falx::test {
namespace {

using fmt::format;
using std::string;

constexpr int variable_count = 5;
constexpr int private_words = 8;

/// The work-items that are sure to reach a statement together.
enum class company : std::uint8_t { none, sub_group, group };

struct loop_labels {
  string next;
  string after;
  company together;
};

class generator {
public:
  explicit generator(std::uint32_t seed) : m_random(seed) {}

  random_kernel run() {
    m_kernel.dimensions = one_of({1, 1, 2, 3});
    m_kernel.has_groups = !chance(20);
    m_barriers = m_kernel.has_groups && chance(50);
    m_exchanges = m_kernel.has_groups && chance(30);
    m_local_ids = m_barriers || (m_kernel.has_groups && chance(60));
    prologue();
    statements(3 + below(6), 3, company::group);
    jump("exit");
    label("exit");
    for (int index = 0; index < variable_count; ++index) store(get(index), own_word(index));
    m_kernel.text =
        format(R"(@tile = internal addrspace(3) global [{} x i32] undef
define void @kernel(ptr %arguments) convergent "falx.kernel"="{}" "falx.dimensions"="{}" "falx.arguments"="{},8" "falx.sub-group-size"="{}" {{
{}{}  ret void
}}
)",
               random_most_group_items, m_kernel.has_groups ? "nd_range" : "range", m_kernel.dimensions,
               sizeof(random_arguments), m_kernel.has_groups ? one_of({0, 8, 16, 32}) : 0, m_allocas, m_code);
    return m_kernel;
  }

private:
  int below(int limit) { return static_cast<int>(m_random() % limit); }
  bool chance(int percent) { return below(100) < percent; }
  template <typename T> T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  string fresh() { return format("n{}", m_names++); }
  void line(const string& text) { m_code += "  " + text + "\n"; }
  string value(const string& text) {
    const string name = "%" + fresh();
    line(name + " = " + text);
    return name;
  }
  void label(const string& name) { m_code += name + ":\n"; }
  void jump(const string& to) { line("br label %" + to); }
  void branch(const string& test, const string& yes, const string& no) {
    line(format("br i1 {}, label %{}, label %{}", test, yes, no));
  }
  string allocate(const string& type) {
    const string name = "%" + fresh();
    m_allocas += format("  {} = alloca {}, align 16\n", name, type);
    return name;
  }

  string op(const string& name, const string& a, const string& b) { return value(format("{} i32 {}, {}", name, a, b)); }
  string op(const string& name, const string& a, int b) { return op(name, a, std::to_string(b)); }
  string cast(const string& how, const string& from, const string& x, const string& to) {
    return from == to ? x : value(format("{} {} {} to {}", how, from, x, to));
  }
  string load(const string& address) { return value("load i32, ptr " + address); }
  void store(const string& x, const string& address) { line(format("store i32 {}, ptr {}", x, address)); }
  string element(const string& type, const string& base, const string& index) {
    return value(format("getelementptr {}, ptr {}, i64 {}", type, base, index));
  }
  string word(const string& base, const string& index) {
    return element("i32", base, cast("zext", "i32", index, "i64"));
  }
  string query(const string& name, int axis) {
    return cast("trunc", "i64", value(format("call i64 @__falx_{}(i32 {})", name, axis)), "i32");
  }
  string sub_group(const string& name) { return value(format("call i32 @__falx_sub_group_{}()", name)); }
  string get(int index) { return load(m_variables[index]); }
  void assign(const string& x) { store(x, m_variables[below(variable_count)]); }
  void mix(const string& x) {
    const int index = below(variable_count);
    store(op("add", op("mul", get(index), 31), x), m_variables[index]);
  }
  string own_word(int index) { return word(m_output, op("add nsw", op("mul nsw", m_size, index), m_id)); }

  /// The linear id, and the number of ids.
  std::pair<string, string> linearise(const string& level) {
    string id = "0";
    string size = "1";
    for (int axis = m_kernel.dimensions - 1; axis >= 0; --axis) {
      const string extent = query(level + "_size", axis);
      id = op("add nsw", op("mul nsw", id, extent), query(level + "_id", axis));
      size = op("mul nsw", size, extent);
    }
    return {id, size};
  }

  void prologue() {
    m_input = value("load ptr, ptr %arguments");
    m_output = value("load ptr, ptr " + element("ptr", "%arguments", "1"));
    m_counters = value("load ptr, ptr " + element("ptr", "%arguments", "2"));
    std::tie(m_id, m_size) = linearise("global");
    if (m_local_ids) std::tie(m_local_id, m_local_size) = linearise("local");
    for (int index = 0; index < variable_count; ++index) {
      m_variables.push_back(allocate("i32"));
      store(chance(70) ? id() : uniform(), m_variables.back());
    }
    for (string& array : m_arrays) {
      array = allocate(format("[{} x i32]", private_words));
      line(format("call void @llvm.memset.p0.i64(ptr align 16 {}, i8 {}, i64 {}, i1 false)", array, below(9),
                  4 * private_words));
    }
    if (m_barriers) share(m_id);
  }

  string constant() {
    return std::to_string(one_of({0, 1, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63, 64, 100, 255, -1, -5, -32}));
  }

  string uniform() {
    if (!m_counts.empty() && chance(40)) return load(m_counts[below(static_cast<int>(m_counts.size()))]);
    if (m_local_ids && chance(15)) return query("group_id", 0);
    return chance(40) ? constant() : load(element("i32", "%arguments", std::to_string(6 + below(4))));
  }

  string id() {
    if (m_exchanges && chance(20)) return sub_group("lane");
    if (m_local_ids && chance(15))
      return op("add", op("mul", query("group_id", 0), query("local_size", 0)), query("local_id", 0));
    if (chance(30)) return m_id;
    return query(m_local_ids && chance(50) ? "local_id" : "global_id", below(m_kernel.dimensions));
  }

  string condition(int depth = 1) {
    const string a = expression(depth);
    if (chance(25)) return op("icmp eq", op("and", a, one_of({1, 2, 3, 16, 48})), 0);
    const string b = chance(70) ? uniform() : expression(depth);
    return op(one_of<string>({"icmp slt", "icmp ult", "icmp sgt", "icmp uge", "icmp ne"}), a, b);
  }

  string division(const string& a, const string& b) {
    const string name = one_of<string>({"udiv", "urem", "sdiv", "srem"});
    const string divisor = op("add", op("and", b, 127), 1);
    if (chance(70)) return op(name, a, chance(20) ? op("sub", "-1", divisor) : divisor);
    const string wide = cast(one_of<string>({"sext", "zext"}), "i32", a, "i64");
    return cast("trunc", "i64", value(format("{} i64 {}, {}", name, wide, cast("zext", "i32", divisor, "i64"))), "i32");
  }

  string real_arithmetic(const string& a, const string& b) {
    const string x = cast("sitofp", "i32", a, "float");
    const string y = cast("uitofp", "i32", op("or", b, 1), "float");
    return cast("bitcast", "float", value(format("{} float {}, {}", one_of<string>({"fadd", "fmul", "fdiv"}), x, y)),
                "i32");
  }

  /// Emits a random operation, most often of a kind that indices use.
  string expression(int depth) {
    if (depth == 0) return chance(45) ? id() : chance(75) ? get(below(variable_count)) : uniform();
    const string a = expression(depth - 1);
    const string b = chance(75) ? uniform() : expression(depth - 1);
    switch (below(13)) {
    case 0: return op("sub", b, a);
    case 1: return op("mul", a, one_of({2, 3, 4, 8, -1, -2}));
    case 2: return op(one_of<string>({"and", "or", "xor", "mul"}), a, b);
    case 3: return op(one_of<string>({"shl", "lshr", "ashr"}), a, op("and", b, 7));
    case 4: return division(a, b);
    case 5:
      return value(format("call i32 @llvm.{}.i32(i32 {}, i32 {})", one_of<string>({"smin", "smax", "umin"}), a, b));
    case 6: return value(format("select i1 {}, i32 {}, i32 {}", condition(depth - 1), a, b));
    case 7: return chance(50) ? real_arithmetic(a, b) : read(a);
    case 8: return a;
    case 9: return op("add nsw", id(), op("srem", b, 1000));
    default: return op(chance(70) ? "add" : "sub", a, b);
    }
  }

  /// Loads a value of some type, and folds it into a word.
  string fold(const string& address, const string& type, int count) {
    const string loaded = value(format("load <{} x {}>, ptr {}, align 1", count, type, address));
    string sum = "0";
    for (int index = 0; index < count; ++index) {
      if (count > 1 && chance(20)) continue;
      const string part = value(format("extractelement <{} x {}> {}, i32 {}", count, type, loaded, index));
      sum = op("add", op("mul", sum, 3), cast(type == "i64" ? "trunc" : "zext", type, part, "i32"));
    }
    return sum;
  }

  /// An index that is narrow enough to wrap within a gang.
  string read(const string& index) {
    const string narrow = one_of<string>({"i8", "i16"});
    const string wide = cast(one_of<string>({"sext", "zext"}), narrow, cast("trunc", "i32", index, narrow), "i64");
    const string type = one_of<string>({"i8", "i16", "i32", "i32", "i64"});
    const int count = type == "i64" ? one_of({1, 2}) : one_of({1, 1, 1, 2, 3, 4});
    const string address = element(format("[{} x {}]", count, type), m_input, wide);
    if (count != 1 || type == "i64") return fold(address, type, count);
    return cast("zext", type, value(format("load {}, ptr {}", type, address)), "i32");
  }

  void when(const string& test, const std::function<void()>& then, const std::function<void()>& otherwise = [] {}) {
    const string labels[] = {fresh(), fresh(), fresh()};
    branch(test, labels[0], labels[1]);
    for (int arm : {0, 1}) {
      label(labels[arm]);
      (arm == 0 ? then : otherwise)();
      jump(labels[2]);
    }
    label(labels[2]);
  }

  /// The first lanes are often inactive, with indices that have wrapped.
  void guarded_read() {
    const string index = expression(1 + below(2));
    when(op("icmp ult", index, one_of({20, 1000, random_input_words})),
         [&] { mix(load(element("i32", m_input, cast(one_of<string>({"sext", "zext"}), "i32", index, "i64")))); });
  }

  /// Stores into the work-item's own record, in one of several arrays of records.
  void write() {
    const int layout = below(5);
    const int words = std::array{1, 2, 3, 4, 8}[layout];
    const string base = word(m_output, op("mul", m_size, std::array{5, 6, 8, 11, 15}[layout]));
    const string index = layout == 1 ? op("sub", op("sub", m_size, 1), m_id) : m_id;
    const string record = element(format("[{} x i32]", words), base, cast("sext", "i32", index, "i64"));
    const string type = one_of<string>({"i8", "i16", "i32", "i32", "i32"});
    const string data = expression(1);
    for (int field = 0; field < words; ++field)
      if (chance(80))
        line(format("store {} {}, ptr {}", type, cast("trunc", "i32", op("add", data, field), type),
                    element(type, record, std::to_string(field))));
  }

  void use_private() {
    string array = m_arrays[below(2)];
    if (chance(8)) array = value(format("select i1 {}, ptr {}, ptr {}", condition(), m_arrays[0], m_arrays[1]));
    const string address = word(array, op("urem", chance(50) ? uniform() : expression(1), private_words - 1));
    if (chance(45))
      store(expression(1), address);
    else if (chance(10))
      line(format("call void @llvm.memcpy.p0.p0.i64(ptr align 16 {}, ptr align 4 {}, i64 {}, i1 false)", array,
                  word(m_input, op("and", expression(1), 255)), cast("zext", "i32", op("and", uniform(), 28), "i64")));
    else
      mix(chance(75) ? load(address) : fold(address, one_of<string>({"i16", "i32"}), 2));
  }

  /// Each quarter of the counters has one operation, so that order does not matter.
  void count_atomically() {
    if (chance(25))
      return mix(value(format("atomicrmw add ptr {}, i32 {} syncscope(\"workgroup\") monotonic",
                              own_word(random_output_words - 1), expression(1))));
    const int quarter = below(4);
    const string index = op("add", op("and", chance(50) ? uniform() : expression(1), 15), 16 * quarter);
    value(format("atomicrmw {} ptr {}, i32 {} {} monotonic", std::array{"add", "umax", "xor", "min"}[quarter],
                 word(m_counters, index), expression(1), chance(50) ? "syncscope(\"workgroup\")" : ""));
  }

  string tile(const string& index) { return word("addrspacecast (ptr addrspace(3) @tile to ptr)", index); }

  void share(const string& x) {
    store(x, tile(m_local_id));
    line("call void @__falx_barrier()");
    const string other =
        load(tile(op("urem", chance(20) ? uniform() : op("add", m_local_id, uniform()), m_local_size)));
    line("call void @__falx_barrier()");
    mix(other);
  }

  void exchange() {
    const string own = sub_group("lane");
    const string wanted = chance(40) ? op("xor", own, one_of({1, 2, 4})) : chance(50) ? uniform() : expression(1);
    const string lane = op("urem", wanted, sub_group("size"));
    if (chance(30))
      return mix(cast("trunc", "i64", value(format("call i64 @__falx_ballot(i1 {})", condition())), "i32"));
    if (chance(60)) return mix(value(format("call i32 @__falx_shuffle_32(i32 {}, i32 {})", expression(1), lane)));
    const string wide = value(format("mul i64 {}, 12345678901", cast("zext", "i32", expression(1), "i64")));
    const string got = value(format("call i64 @__falx_shuffle_64(i64 {}, i32 {})", wide, lane));
    mix(cast("trunc", "i64", value(format("lshr i64 {}, 16", got)), "i32"));
  }

  /// A value that is uniform among the work-items that run together. Some of these look as if they were not.
  string shared_by(company together) {
    if (together == company::none) return expression(1);
    const string argument = load(element("i32", "%arguments", std::to_string(6 + below(4))));
    if (together == company::sub_group) return op("add", sub_group("id"), argument);
    if (!m_local_ids || chance(50)) return argument;
    return op("add", op("add", argument, query("group_id", 0)), op("udiv", m_local_id, m_local_size));
  }

  company part_of(company together) {
    return std::min(together, chance(45)                  ? company::none
                              : m_exchanges && chance(50) ? company::sub_group
                                                          : company::group);
  }

  void loop(int depth, company together) {
    const string count = allocate("i32");
    const string head = fresh();
    const string body = fresh();
    const loop_labels labels{fresh(), fresh(), together};
    const bool from_id = together == company::none && chance(40);
    const string start = from_id ? op("and", id(), 1023) : "0";
    const int step = from_id ? one_of({32, 50}) : 1;
    const string end = from_id ? "130" : op("and", shared_by(together), 3);
    store(start, count);
    jump(head);
    label(head);
    branch(op("icmp slt", load(count), end), body, labels.after);
    label(body);
    m_counts.push_back(count);
    m_loops.push_back(labels);
    statements(1 + below(3), depth - 1, together);
    m_loops.pop_back();
    m_counts.pop_back();
    jump(labels.next);
    label(labels.next);
    store(op("add nsw", load(count), step), count);
    jump(head);
    label(labels.after);
    if (chance(50)) mix(load(count));
  }

  /// Emits a return, or a break or continue of an enclosing loop whose work-items need not stay together.
  void leave() {
    string to = m_exchanges ? "" : "exit";
    for (auto each = m_loops.rbegin(); each != m_loops.rend(); ++each) {
      if (each->together != company::none && (m_barriers || m_exchanges)) break;
      if (chance(60)) to = chance(60) ? each->after : each->next;
    }
    if (to.empty()) return;
    const string stay = fresh();
    branch(condition(), to, stay);
    label(stay);
  }

  /// Cases fall through, and the last may jump back into the first, which makes an irreducible loop.
  void choose(int depth) {
    const string labels[] = {fresh(), fresh(), fresh(), fresh()};
    const string turns = allocate("i32");
    store(chance(40) ? op("and", expression(0), 3) : "0", turns);
    line(format("switch i32 {}, label %{} [i32 0, label %{} i32 1, label %{} i32 3, label %{}]",
                op("and", chance(30) ? uniform() : expression(1), 3), labels[3], labels[0], labels[1], labels[2]));
    for (int index = 0; index < 3; ++index) {
      label(labels[index]);
      statements(1, depth - 1, company::none);
      if (index < 2) jump(labels[chance(50) ? index + 1 : 3]);
    }
    const string left = load(turns);
    store(op("sub", left, 1), turns);
    branch(op("icmp sgt", left, 0), labels[0], labels[3]);
    label(labels[3]);
  }

  void statement(int depth, company together) {
    if (m_barriers && together == company::group && chance(25)) return share(expression(1));
    if (m_exchanges && together != company::none && chance(25)) return exchange();
    const company inner = part_of(together);
    const auto nested = [&] { statements(1 + below(2), depth - 1, inner); };
    const auto test = [&] {
      return inner == company::none ? condition() : op("icmp ne", op("and", shared_by(inner), 3), 0);
    };
    switch (below(depth == 0 ? 9 : 16)) {
    case 0: return assign(expression(2));
    case 1:
    case 2: return mix(read(expression(1 + below(2))));
    case 3: return guarded_read();
    case 4: return write();
    case 5:
    case 6: return use_private();
    case 7: return count_atomically();
    case 8: return leave();
    case 9:
    case 10: return when(test(), nested);
    case 11: return when(test(), nested, nested);
    case 12: return choose(depth);
    default: return loop(depth, inner);
    }
  }

  void statements(int count, int depth, company together) {
    for (int index = 0; index < count; ++index) statement(depth, together);
  }

  std::mt19937 m_random;
  random_kernel m_kernel;
  bool m_barriers = false;
  bool m_exchanges = false;
  bool m_local_ids = false;
  int m_names = 0;
  string m_allocas;
  string m_code;
  string m_input, m_output, m_counters, m_id, m_size, m_local_id, m_local_size;
  string m_arrays[2];
  std::vector<string> m_variables;
  std::vector<string> m_counts;
  std::vector<loop_labels> m_loops;
};

} // namespace

random_kernel generate_kernel(std::uint32_t seed) { return generator(seed).run(); }

} // namespace falx::test
