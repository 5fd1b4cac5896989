// Seeded properties of the three grammars: a generated value, however it is typed, means what a simple model says.
// RC_PARAMS="max_success=100000 seed=2" runs more.

#include "scene.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

using namespace falx::selection;

namespace {

struct known_device {
  std::string name;
  std::string backend;
  std::string type;
  int number;
};

/// In listing order.
const std::vector<known_device> server{
    {"N0", "cuda", "gpu", 0},   {"N1", "cuda", "gpu", 1},   {"N2", "cuda", "gpu", 2},
    {"N3", "cuda", "gpu", 3},   {"H", "host", "cpu", 0},    {"C0", "opencl", "cpu", 0},
    {"G0", "opencl", "gpu", 1}, {"G1", "opencl", "gpu", 2}, {"A0", "opencl", "acc", 3}};
constexpr int best_first[] = {0, 1, 2, 3, 6, 7, 4, 5, 8};

using device_set = unsigned;
constexpr device_set everything = 0x1ff;

struct phrase {
  std::string text;
  device_set meaning;
};

int below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }

std::string one_of(const std::vector<std::string>& words) { return words[below(static_cast<int>(words.size()))]; }

device_set where(const auto& holds) {
  device_set found = 0;
  for (std::size_t i = 0; i < server.size(); ++i) found |= holds(server[i]) ? 1U << i : 0;
  return found;
}

std::string names_of(device_set devices) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < server.size(); ++i)
    if ((devices >> i & 1) != 0) names.push_back(server[i].name);
  return names.empty() ? "none" : join(names, " ");
}

std::string any_case(std::string word) {
  for (char& c : word) c = below(3) == 0 ? static_cast<char>(std::toupper(c)) : c;
  return word;
}

std::string spaced(const std::string& separator) { return one_of({"", "", " "}) + separator + one_of({"", "", " \t"}); }

std::string number_text(int number) { return one_of({"", "", "00"}) + std::to_string(number); }

/// With empty terms, quotes and a carriage return, at random.
std::string typed(const std::vector<std::string>& terms, const std::string& separator) {
  std::string text = one_of({"", "", separator});
  for (const std::string& term : terms)
    text += term + (&term == &terms.back() && below(2) == 0 ? "" : spaced(separator));
  const std::string quote = one_of({"", "\"", "'"});
  return one_of({"", " "}) + quote + text + quote + one_of({"", "\r"});
}

phrase a_backend() {
  const std::vector<std::string> spellings[] = {
      {"cuda", "ext_oneapi_cuda"}, {"host", "omp", "native_cpu"}, {"opencl", "ocl"}, {"hip", "ze"}};
  const auto& names = spellings[below(4)];
  return {any_case(one_of(names)), where([&](const known_device& d) { return d.backend == names[0]; })};
}

phrase a_type() {
  const std::vector<std::string> spellings[] = {{"gpu"}, {"cpu"}, {"acc", "accelerator", "fpga"}};
  const auto& names = spellings[below(3)];
  return {any_case(one_of(names)), where([&](const known_device& d) { return d.type == names[0]; })};
}

phrase a_oneapi_item() {
  if (below(3) == 0) return below(3) == 0 ? phrase{"*", everything} : a_type();
  const int first = below(5), last = first + below(2) * below(3);
  return {number_text(first) + (last > first ? "-" + number_text(last) : ""),
          where([&](const known_device& d) { return d.number >= first && d.number <= last; })};
}

phrase a_oneapi_term() {
  if (below(5) == 0) return below(2) == 0 ? a_backend() : a_type();
  const phrase backend = below(4) == 0 ? phrase{"*", everything} : a_backend();
  phrase term{backend.text, 0};
  for (int i = 0, count = 1 + below(3); i < count; ++i) {
    const phrase item = a_oneapi_item();
    term.text += spaced(i == 0 ? ":" : ",") + item.text;
    term.meaning |= backend.meaning & item.meaning;
  }
  return term;
}

phrase an_allowlist_test() {
  const auto keyed = [](const std::string& key, const phrase& value) {
    return phrase{any_case(key) + spaced(":") + value.text, value.meaning};
  };
  const std::string first = server[below(9)].name, second = server[below(9)].name;
  switch (below(4)) {
  case 0: return keyed("BackendName", a_backend());
  case 1: return keyed("DeviceType", a_type());
  case 2: return keyed("DeviceVendorId", {any_case(one_of({"0x10de", "10de", "0x0010de"})), 0xf});
  default:
    return keyed("DeviceName", {"{{(" + first + "|" + second + "){1,2}}}",
                                where([&](const known_device& d) { return d.name == first || d.name == second; })});
  }
}

/// Its meaning is the devices that match.
phrase an_alternative() {
  std::vector<phrase> fields{a_type()};
  const bool has_backend = below(2) == 0;
  if (has_backend) fields.push_back(a_backend());
  if (below(3) == 0) fields.push_back({any_case("fp64"), 0x1f});
  if (below(3) == 0) fields.push_back({any_case("mem") + spaced(">=") + any_case(one_of({"16g", "16384mb"})), 0x3f});
  device_set matches = everything;
  for (const phrase& field : fields) matches &= field.meaning;

  if (const int number = below(6); number < 3) {
    fields.push_back({number_text(number), everything});
    for (int skipped = 0; !has_backend && skipped < number; ++skipped) matches &= matches - 1;
    matches &= has_backend ? where([&](const known_device& d) { return d.number == number; }) : -matches;
  }
  std::rotate(fields.begin(), fields.begin() + below(static_cast<int>(fields.size())), fields.end());
  std::string text;
  for (const phrase& field : fields) text += (text.empty() ? "" : spaced(":")) + field.text;
  return {text, matches};
}

void expect_property(const std::function<void()>& property) {
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  EXPECT_TRUE(rc::check(property));
}

} // namespace

TEST(grammars, a_oneapi_selector_shows_what_it_accepts_less_what_it_discards) {
  expect_property([] {
    std::vector<std::string> terms;
    std::optional<device_set> accepted;
    device_set discarded = 0;
    for (int count = 1 + below(4); count > 0; --count) {
      const phrase term = a_oneapi_term();
      const bool discards = below(3) == 0;
      terms.push_back((discards ? spaced("!") : "") + term.text);
      if (discards)
        discarded |= term.meaning;
      else
        accepted = accepted.value_or(0) | term.meaning;
    }
    const std::string visible = scene({{"ONEAPI_DEVICE_SELECTOR", typed(terms, ";")}}).visible();
    RC_ASSERT(visible == names_of(accepted.value_or(everything) & ~discarded));
  });
}

TEST(grammars, an_allowlist_shows_what_passes_every_test_of_some_alternative) {
  expect_property([] {
    std::vector<std::string> alternatives;
    device_set allowed = 0;
    for (int count = 1 + below(3); count > 0; --count) {
      const phrase first = an_allowlist_test(), second = below(2) == 0 ? an_allowlist_test() : phrase{"", everything};
      alternatives.push_back(first.text + (second.text.empty() ? one_of({"", ","}) : spaced(",") + second.text));
      allowed |= first.meaning & second.meaning;
    }
    const std::string visible = scene({{"SYCL_DEVICE_ALLOWLIST", typed(alternatives, "|")}}).visible();
    RC_ASSERT(visible == names_of(allowed));
  });
}

TEST(grammars, a_request_takes_the_best_match_of_the_first_alternative_that_has_one) {
  expect_property([] {
    std::vector<std::string> alternatives;
    std::string expected = "errc::runtime";
    for (int count = 1 + below(3); count > 0; --count) {
      const phrase alternative = an_alternative();
      alternatives.push_back(alternative.text);
      for (const int i : best_first)
        if (expected == "errc::runtime" && (alternative.meaning >> i & 1) != 0) expected = server[i].name;
    }
    const std::string chosen = scene({{"FALX_DEVICE", typed(alternatives, ",")}}).choice();
    RC_ASSERT(chosen == expected);
  });
}

TEST(grammars, any_jumble_of_their_words_is_read_or_refused_by_name) {
  expect_property([] {
    std::string text;
    for (int count = below(9); count > 0; --count)
      text += one_of({":",  ",", ";", "|",           "!",    "*",   ".",    "-",    "=",     "\"",         " ",   "{{",
                      "}}", "(", "0", "99999999999", "cuda", "gpu", "GPU-", "pci=", "mem>=", "DeviceName", "\xff"});
    for (const char* name :
         {"FALX_DEVICE", "ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_ALLOWLIST", "ACPP_VISIBILITY_MASK"}) {
      const std::string message = refusal([&] { scene({{name, text}}).record(); });
      RC_ASSERT(message == "nothing was thrown" || message.starts_with(name));
    }
  });
}
