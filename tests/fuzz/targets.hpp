#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// Each target feeds arbitrary bytes to one of our parsers, and what comes of them to the engine. It
/// throws if something is wrong, and returns whether the bytes got as far as the engine or the machine.
namespace lamplighter::fuzz {

bool expression(std::string_view input);
bool jinja(std::string_view input);
bool import(std::string_view input);
bool house(std::string_view input);
bool script(std::string_view input);
bool mqtt(std::string_view input);
bool home_assistant(std::string_view input);
bool vera(std::string_view input);
bool imperihome(std::string_view input);
bool routes(std::string_view input);

inline void require(bool condition, const std::string& fault) {
  if (!condition) throw std::logic_error{fault};
}

inline std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start < text.size(); start += lines.back().size() + 1)
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  return lines;
}

}  // namespace lamplighter::fuzz
