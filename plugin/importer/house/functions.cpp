#include "importer/house/functions.hpp"

#include <re2/re2.h>

#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <vector>

#include "importer/source/home.hpp"

namespace lamplighter::importer {
namespace {

constexpr std::string_view kLibrary =
#include "functions.inc"
    ;

/// The text of each, as it stands in the file.
const std::map<std::string, std::string_view>& library() {
  static const auto all = [] {
    constexpr std::string_view kStart = "\n  ha_";
    std::map<std::string, std::string_view> found;
    for (std::size_t at = kLibrary.find(kStart); at != std::string_view::npos;) {
      const std::size_t next = kLibrary.find(kStart, at + 1);
      std::string_view text = kLibrary.substr(at + 1, next - at);
      if (text.ends_with("\n\n")) text.remove_suffix(1);
      found[std::string{text.substr(2, text.find(':') - 2)}] = text;
      at = next;
    }
    return found;
  }();
  return all;
}

void find_calls(std::string_view text, std::set<std::string>& names) {
  static const RE2 call{R"(\b(ha_\w+)\()"};
  re2::StringPiece rest{text.data(), text.size()};
  for (std::string name; RE2::FindAndConsume(&rest, call, &name);) {
    if (library().contains(name) && names.insert(name).second) find_calls(library().at(name), names);
  }
}

}  // namespace

void find_called_functions(const Value& definitions, std::set<std::string>& names) {
  has_part(definitions, [&](const Value& each) {
    if (each.is_string()) find_calls(each.as_text(), names);
    return false;
  });
}

std::string functions_section(const std::set<std::string>& names, const std::string& hub) {
  if (names.empty()) return {};
  std::string section{kLibrary.substr(0, kLibrary.find("\n  ha_") + 1)};
  for (const std::string& name : names) section += library().at(name);
  return boost::replace_all_copy(section, "\"HUB>", '"' + hub + '>');
}

}  // namespace lamplighter::importer
