#include <array>

#include "expr/builtins/builtins.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

Value flags_at(Call& call, std::size_t index) { return call.has(index) ? call.text(index) : Value{""}; }

Regex& pattern_of(Call& call, const Value& flags) {
  return call.patterns().get(call.text(1).as_text(), flags.as_text(), call.budget());
}

/// Where the last match starts and ends in `subject`.
std::pair<std::size_t, std::size_t> span_of(const Regex& regex, std::string_view subject) {
  const std::string_view whole = regex.group(0).value_or(subject);
  const auto start = static_cast<std::size_t>(whole.data() - subject.data());
  return {start, start + whole.size()};
}

Value match(Call& call) {
  const Value subject = call.text(0);
  Regex& regex = pattern_of(call, flags_at(call, 3));
  const std::int64_t number = call.integer(2);
  if (!regex.search(subject.as_text(), 0, call.budget()) || number < 0) return {};
  const std::optional<std::string_view> group = regex.group(static_cast<std::size_t>(number));
  return group ? Value{*group} : Value{};
}

Value find(Call& call) {
  const Value subject = call.text(0);
  Regex& regex = pattern_of(call, flags_at(call, 2));
  if (!regex.search(subject.as_text(), 0, call.budget())) return -1;
  return count_characters(subject.as_text().substr(0, span_of(regex, subject.as_text()).first));
}

/// Appends what the `$` form at the start of `form` stands for, and returns the form's length.
std::size_t expand_reference(std::string& out, std::string_view form, const Regex& regex, std::string_view subject) {
  const auto [start, end] = span_of(regex, subject);
  switch (form[1]) {
    case '$': out += '$'; return 2;
    case '&': out += subject.substr(start, end - start); return 2;
    case '`': out += subject.substr(0, start); return 2;
    case '\'': out += subject.substr(end); return 2;
    default: break;
  }
  if (form[1] == '<' && regex.has_named_groups()) {
    if (const std::size_t close = form.find('>'); close != std::string_view::npos) {
      if (const auto number = regex.group_named(std::string{form.substr(2, close - 2)})) {
        out += regex.group(*number).value_or("");
      }
      return close + 1;
    }
  }
  for (const std::size_t digits : {2U, 1U}) {
    if (form.size() <= digits || !is_digit(form[1]) || !is_digit(form[digits])) continue;
    const auto number = static_cast<std::size_t>((digits == 2 ? (form[1] - '0') * 10 : 0) + form[digits] - '0');
    if (number == 0 || number > regex.group_count()) continue;
    out += regex.group(number).value_or("");
    return digits + 1;
  }
  out += '$';
  return 1;
}

Value replace(Call& call) {
  const Value whole = call.text(0);
  const Value replacement = call.text(2);
  const Value flags = flags_at(call, 3);
  Regex& regex = pattern_of(call, flags);
  const bool everywhere = flags.as_text().find('g') != std::string_view::npos;
  const std::string_view subject = whole.as_text();
  std::string out;
  std::size_t copied = 0;
  for (std::size_t from = 0; regex.search(subject, from, call.budget());) {
    const auto [start, end] = span_of(regex, subject);
    out += subject.substr(copied, start - copied);
    for (std::string_view rest = replacement.as_text(); !rest.empty();) {
      if (rest.size() > 1 && rest[0] == '$') {
        call.budget().spend(8 + (rest[1] == '<' ? rest.size() / 32 : 0));
        rest.remove_prefix(expand_reference(out, rest, regex, subject));
      } else {
        out += rest[0];
        rest.remove_prefix(1);
      }
      call.check_text_size(out.size());
    }
    call.budget().spend(replacement.as_text().size());
    copied = from = end;
    if (!everywhere || (start == end && end == subject.size())) break;
    if (start == end) next_character(subject, from);
  }
  return Value::joined(out, subject.substr(copied));
}

constexpr auto kPatternBuiltins = std::to_array<Builtin>({{"match", match}, {"find", find}, {"replace", replace}});

}  // namespace

std::span<const Builtin> pattern_builtins() { return kPatternBuiltins; }

}  // namespace lamplighter::expr
