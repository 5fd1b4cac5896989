#pragma once

// cases.tsv: what each setting does on the machine of server.json.

#include "selection/text.hpp"

#include <fstream>
#include <map>
#include <optional>

using variable_map = std::map<std::string, std::string>;

struct selection_case {
  std::string line;
  variable_map variables;
  std::optional<std::string> config_text;
  std::optional<std::string> filter;
  std::string expected;
};

inline std::string unescape(std::string text) {
  for (const auto& [escape, letter] : variable_map{{"\\x20", " "}, {"\\r", "\r"}, {"\\n", "\n"}})
    for (std::size_t at = 0; (at = text.find(escape)) != text.npos;) text.replace(at, escape.size(), letter);
  return text;
}

inline std::vector<selection_case> read_cases() {
  std::vector<selection_case> cases;
  std::ifstream table(TEST_DATA "/cases.tsv");
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    const auto columns = falx::selection::split(line, '\t');
    const std::string control(columns.at(0)), value = unescape(std::string(columns.at(1))), also(columns.at(2));
    selection_case& row = cases.emplace_back(selection_case{.line = line, .expected = std::string(columns.at(3))});
    if (control == "sycl.conf")
      row.config_text = value;
    else if (control == "filter_selector")
      row.filter = value;
    else if (control != "none")
      row.variables[control] = value;
    if (!also.empty()) row.variables[also.substr(0, also.find('='))] = also.substr(also.find('=') + 1);
  }
  return cases;
}
