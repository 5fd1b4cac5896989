#include "runtime/graphs/printing.hpp"

#include "runtime/common/sizes.hpp"

#include <fmt/format.h>

#include <set>

namespace falx::detail {
namespace {

std::string sizes_of(const std::size_t (&by_axis)[3], int dimensions) {
  const std::array reversed{by_axis[2], by_axis[1], by_axis[0]};
  return list_text(std::span(reversed).last(dimensions));
}

std::string details_of(const kernel_launch& launch) {
  const image::kernel& kernel = launch.kernel->record.description;
  std::string text = "\nrange " + sizes_of(launch.geometry.global_size, kernel.dimensions);
  if (kernel.kind == kernel_kind::nd_range)
    text += fmt::format(" in groups of {}, with {} bytes of local memory",
                        sizes_of(launch.geometry.local_size, kernel.dimensions), launch.local_bytes);
  std::set<std::string_view> symbols;
  for (const image::code& code : kernel.codes)
    if (symbols.insert(code.symbol).second) text += "\nentry point " + code.symbol;
  text += "\narguments";
  for (std::size_t i = 0; i < kernel.argument_bytes; ++i)
    text += fmt::format("{}{:02x}",
                        i % 32 == 0  ? "\n"
                        : i % 8 == 0 ? " "
                                     : "",
                        static_cast<unsigned>(launch.arguments.bytes()[i]));
  return text;
}

std::string details_of(const node_command& what) {
  const auto address = [](const memory_layout& box) { return static_cast<const void*>(box.first); };
  if (const auto* launch = std::get_if<kernel_launch>(&what.action)) return details_of(*launch);
  if (const auto* copy = std::get_if<memory_copy>(&what.action))
    return fmt::format("\n{} bytes from {} to {}", copy->source.bytes(), address(copy->source),
                       address(copy->destination));
  if (const auto* fill = std::get_if<memory_fill>(&what.action))
    return fmt::format("\n{} bytes at {}", fill->destination.bytes(), address(fill->destination));
  if (const auto* hint = std::get_if<memory_prefetch>(&what.action))
    return fmt::format("\n{} bytes at {}", hint->bytes, hint->memory);
  if (const auto* hint = std::get_if<memory_advice>(&what.action))
    return fmt::format("\nadvice {} for {} bytes at {}", hint->advice, hint->bytes, hint->memory);
  return what.child ? fmt::format("\n{} nodes", what.child->size()) : "";
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n') result += '\\';
    result += letter == '\n' ? 'n' : letter;
  }
  return result;
}

} // namespace

const char* name_of(node_type type) {
  constexpr const char* names[] = {
      "empty",     "subgraph",           "kernel",    "memcpy",       "memset",     "memfill",       "prefetch",
      "memadvise", "ext_oneapi_barrier", "host_task", "async_malloc", "async_free", "native_command"};
  return names[static_cast<int>(type)];
}

std::string as_dot(const graph_snapshot& graph, bool verbose) {
  std::string text = fmt::format("digraph graph_{} {{\n  node [shape=box];\n", graph.id);
  for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
    const node_command& what = *graph.nodes[index].what;
    std::string label = fmt::format("{}: {}", index, name_of(what.type));
    if (what.kernel) label += "\n" + what.kernel->description.name;
    if (verbose) label += details_of(what);
    text += fmt::format("  {} [label=\"{}\"];\n", index, escaped(label));
    for (const std::size_t earlier : graph.nodes[index].after) text += fmt::format("  {} -> {};\n", earlier, index);
  }
  return text + "}\n";
}

} // namespace falx::detail
