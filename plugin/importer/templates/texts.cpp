// Text and patterns.

#include <fmt/core.h>
#include <re2/re2.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "expr/convert.hpp"
#include "importer/templates/library.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

/// A filter takes any value as it is printed, and a method only text.
Term subject_of(Arguments& given) { return given.name().starts_with('.') ? as_string(given.get(0)) : given.text(0); }

Term with_subject(Arguments& given, std::string_view function) {
  const Term subject = subject_of(given);
  Term result = call(function, {subject}, Type::text);
  result.is_trimmed = function == "trim" || subject.is_trimmed;
  return result;
}

Term replaced(Arguments& given) {
  const Term old = as_string(given.get(1, "old"));
  if (old.is_constant_text() && old.constant->as_text().empty()) throw Unsupported{"a template replaces empty text"};
  return call("ha_replace", {subject_of(given), old, given.text(2)}, Type::text);
}

Term split(Arguments& given) {
  const Term separator = given.get(1, "sep", {});
  Term parts = separator.type == Type::none ? call("ha_words", {subject_of(given)}, Type::list)
                                            : call("split", {subject_of(given), as_string(separator)}, Type::list);
  parts.item = Type::text;
  return parts;
}

Term has_end(Arguments& given, std::string_view function) {
  const Term wanted = given.get(1);
  if (wanted.type != Type::list) return call(function, {subject_of(given), as_string(wanted)}, Type::truth);
  const std::string name = given.setting.new_name("part");
  return call("any", {each_of(name, wanted, {}, call(function, {subject_of(given), {name}}, Type::truth))},
              Type::truth);
}

/// Python's patterns and ours are alike, but for a few forms.
Term pattern(Arguments& given, std::size_t at, std::string_view before = {}) {
  const Term term = given.get(at, "find");
  if (!term.is_constant_text()) throw Unsupported{"a template works out a pattern"};
  const std::string text{term.constant->as_text()};
  for (const char* form : {"(?P", "(?i", "(?s", "(?m", "(?x", "(?#", "\\A", "\\Z", "{,", "[]", "[^]"}) {
    if (text.find(form) != std::string::npos) throw Unsupported{"a template has a pattern in Python's own syntax"};
  }
  return constant_term(before.empty() || (text.starts_with('^') && text.find('|') == std::string::npos)
                           ? text
                           : fmt::format("{}(?:{})", before, text));
}

Term flags(Arguments& given, std::size_t at, const std::string& others) {
  return constant_term(others + (expr::to_truth(given.constant(at, "ignorecase", false)) ? "i" : ""));
}

Term matches(Arguments& given, std::string_view anchor) {
  return infix(call("find", {given.text(0), pattern(given, 1, anchor), flags(given, 2, "")}, Type::integer),
               ">=", constant_term(0), Type::truth);
}

Term pattern_replaced(Arguments& given) {
  std::string replacement = expr::to_text(given.constant(2, "replace", ""));
  boost::replace_all(replacement, "$", "$$");
  for (char digit = '1'; digit <= '9'; ++digit)
    boost::replace_all(replacement, std::string{'\\', digit}, std::string{'$', digit});
  if (replacement.find('\\') != std::string::npos) throw Unsupported{"a template has an escape in a replacement"};
  return call("replace", {given.text(0), pattern(given, 1), constant_term(replacement), flags(given, 3, "g")},
              Type::text);
}

Term all_matches(Arguments& given) {
  const Term wanted = pattern(given, 1);
  const int groups = RE2{expr::to_text(*wanted.constant), RE2::Quiet}.NumberOfCapturingGroups();
  if (groups != 0 && groups != 1)
    throw Unsupported{"a template looks for all matches of a pattern with several groups"};
  const bool takes_one = given.name() == "regex_findall_index";
  Term all =
      call("ha_find_all",
           {given.text(0), wanted, constant_term(groups == 0 ? "$&" : "$1"), flags(given, takes_one ? 3 : 2, "g")},
           Type::list);
  all.item = Type::text;
  return takes_one ? as_string(item_of(all, given.get(2, "index", 0))) : all;
}

/// For `'%02d:%02d' | format(...)`.
Term formatted(Arguments& given) {
  const std::string layout = expr::to_text(given.constant(0, {}, {}));
  Term text = constant_term("");
  std::size_t next = 1;
  for (std::size_t at = 0; at < layout.size();) {
    const std::size_t mark = std::min(layout.find('%', at), layout.size());
    const std::size_t end = std::min(layout.find_first_not_of("0123456789.", mark + 1), layout.size());
    if (mark > at) text = operation("~", text, constant_term(layout.substr(at, mark - at)), given.setting.differences);
    at = end + 1;
    if (mark == layout.size()) break;
    const std::string form = layout.substr(mark + 1, end - mark);
    if (form != "%" && form != "s" && !form.ends_with('d') && !form.ends_with('f'))
      throw Unsupported{"a template has a rare format"};
    const auto number = [&] {
      return form.ends_with('d') ? call("trunc", {as_number(given.get(next++))}, Type::integer)
                                 : as_number(given.get(next++));
    };
    text = infix(text, "+",
                 form == "%"   ? constant_term("%")
                 : form == "s" ? given.text(next++)
                               : call("format", {constant_term("{:" + form + '}'), number()}, Type::text),
                 Type::text);
  }
  return text;
}

Term truncated(Arguments& given) {
  return call("ha_truncate",
              {given.text(0), as_number(given.get(1, "length", 255)), as_truth(given.get(2, "killwords", false)),
               as_string(given.get(3, "end", "..."))},
              Type::text);
}

// clang-format off
constexpr auto kTextBuiltins = std::to_array<Builtin>({
    {"string", [](Arguments& given) { return given.text(0); }},
    {"lower", [](Arguments& given) { return with_subject(given, "lower"); }},
    {".lower", [](Arguments& given) { return with_subject(given, "lower"); }},
    {"upper", [](Arguments& given) { return with_subject(given, "upper"); }},
    {".upper", [](Arguments& given) { return with_subject(given, "upper"); }},
    {"trim", [](Arguments& given) { return with_subject(given, "trim"); }},
    {".strip", [](Arguments& given) { return with_subject(given, "trim"); }},
    {".lstrip", [](Arguments& given) { return with_subject(given, "ltrim"); }},
    {".rstrip", [](Arguments& given) { return with_subject(given, "rtrim"); }},
    {"capitalize", [](Arguments& given) { return with_subject(given, "ha_capitalize"); }},
    {".capitalize", [](Arguments& given) { return with_subject(given, "ha_capitalize"); }},
    {"title", [](Arguments& given) { return call("ha_title", {given.text(0), constant_term(R"([-\s({\[<])")}, Type::text); }},
    {".title", [](Arguments& given) { return call("ha_title", {subject_of(given), constant_term("[^A-Za-zÀ-ÖØ-öø-ɏͰ-ԯ]")}, Type::text); }},
    {"replace", replaced}, {".replace", replaced}, {".split", split}, {"format", formatted}, {"truncate", truncated},
    {".startswith", [](Arguments& given) { return has_end(given, "startsWith"); }},
    {".endswith", [](Arguments& given) { return has_end(given, "endsWith"); }},
    {".find", [](Arguments& given) { return call("indexOf", {subject_of(given), as_string(given.get(1))}, Type::integer); }},
    {".isdigit", [](Arguments& given) {
       return equality(call("find", {subject_of(given), constant_term(R"(^\d+$)")}, Type::integer), constant_term(0), false); }},
    {".join", [](Arguments& given) { return call("ha_join", {as_data(as_items(given.get(1))), subject_of(given)}, Type::text); }},
    {"regex_match", [](Arguments& given) { return matches(given, "^"); }},
    {"is match", [](Arguments& given) { return matches(given, "^"); }},
    {"regex_search", [](Arguments& given) { return matches(given, ""); }},
    {"is search", [](Arguments& given) { return matches(given, ""); }},
    {"regex_replace", pattern_replaced}, {"regex_findall", all_matches}, {"regex_findall_index", all_matches},
    {"base64_encode", [](Arguments& given) { return call("btoa", {as_string(given.get(0))}, Type::text); }},
});
// clang-format on

}  // namespace

std::span<const Builtin> text_builtins() { return kTextBuiltins; }

}  // namespace lamplighter::importer
