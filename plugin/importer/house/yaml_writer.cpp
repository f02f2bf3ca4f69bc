#include "importer/house/yaml_writer.hpp"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <ranges>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "importer/rules/draft.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

constexpr std::size_t kWidth = 100;

/// Breaks a long expression at spaces outside its strings, and after each statement.
std::string wrapped(std::string_view code) {
  std::string text;
  std::size_t line_start = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < code.size(); ++at) {
    text += code[at];
    if (is_in_string && code[at] == '\\') {
      text += code[++at];
    } else if (code[at] == '"') {
      is_in_string = !is_in_string;
    } else if (!is_in_string && code[at] == ' ') {
      const std::size_t length = text.size() - line_start;
      const bool is_joint = code[at - 1] == ',' || code[at - 1] == '+' || code.substr(at).starts_with(" : ") ||
                            code.substr(at).starts_with(" and ") || code.substr(at).starts_with(" or ");
      if (code[at - 1] != ';' && length < (is_joint ? kWidth * 2 / 3 : kWidth)) continue;
      text.back() = '\n';
      line_start = text.size();
    }
  }
  return text;
}

bool reads_as_text(std::string_view text, bool is_key) {
  const bool is_word =
      config::lists_word(is_key ? "true false null ~" : "true false yes no on off null ~", expr::to_lower(text));
  const bool is_numeric =
      text.find_first_of("+-.0123456789") == 0 &&
      (text.find_first_not_of("+-.:_0123456789eExabcdefABCDEF") == std::string_view::npos || text.starts_with('.'));
  const bool is_duration = expr::is_digit(text.empty() ? ' ' : text[0]) && text.ends_with('d');
  return !text.empty() && !is_word && (!is_numeric || (is_duration && !text.starts_with("0x"))) && text != "<<";
}

void write_text(YAML::Emitter& out, const std::string& text, bool is_in_flow, bool is_key = false,
                bool is_code = false) {
  const bool is_printable = std::ranges::none_of(text, expr::is_control) &&
                            text.find("\xC2\x85") == std::string::npos &&
                            text.find("\xE2\x80\xA8") == std::string::npos;
  const bool is_plain = (is_code || reads_as_text(text, is_key)) && is_printable && expr::trim(text) == text &&
                        text.find_first_of("!&*-?:,[]{}#|>@`\"'%") != 0 && !text.ends_with(':') &&
                        text.find(": ") == std::string::npos && text.find(" #") == std::string::npos &&
                        (!is_in_flow || text.find_first_of(",[]{}?:") == std::string::npos) && !text.starts_with("“") &&
                        !text.starts_with("‘") && !text.ends_with('\'') && (is_code || !text.ends_with('"'));
  if (!is_plain)
    out << (is_printable && text.find_first_of("\"\\") != std::string::npos ? YAML::SingleQuoted : YAML::DoubleQuoted);
  out << text;
}

bool is_scalar(const Value& value) { return !value.is_container() || is_tagged(value) || is_tagged(value, kCodeTag); }

/// Actions are easier to follow one below the other.
bool fits_one_line(const Value& value, std::size_t depth) {
  const auto is_block = [](const Value& each) {
    return has_key(each, "then") || has_key(each, "call") || has_key(each, "let") || has_key(each, "sequence") ||
           is_tagged(each, kCodeTag) || has_key(each, "delay") || has_key(each, "wait") || has_key(each, "emit");
  };
  if (value.items().empty() && value.members().empty()) return true;
  return depth > 1 && !has_part(value, is_block) && expr::to_json(value, {}, SIZE_MAX).size() + (depth * 2) <= kWidth;
}

void write(YAML::Emitter& out, const Value& value, std::size_t depth, bool is_in_flow) {
  if (is_tagged(value, kCodeTag)) {
    const std::string code = expr::to_text(value[kCodeTag]);
    if (code.size() <= kWidth || std::ranges::any_of(code, expr::is_control))
      return write_text(out, code, is_in_flow, false, true);
    out << YAML::Literal << wrapped(code);
  } else if (is_tagged(value)) {
    out << YAML::LocalTag(std::string{value.members()[0].key.as_text().substr(1)});
    write_text(out, expr::to_text(value.members()[0].value), is_in_flow);
  } else if (value.is_string()) {
    write_text(out, std::string{value.as_text()}, is_in_flow);
  } else if (is_scalar(value)) {
    value.is_null() ? out << YAML::Null : out << expr::to_text(value);
  } else {
    is_in_flow = is_in_flow || fits_one_line(value, depth);
    out << (is_in_flow ? YAML::Flow : YAML::Block) << (value.is_array() ? YAML::BeginSeq : YAML::BeginMap);
    for (const Value& item : value.items()) write(out, item, depth + 1, is_in_flow);
    for (const auto& [key, member] : value.members()) {
      write_text(out << YAML::Key, std::string{key.as_text()}, is_in_flow, true);
      write(out << YAML::Value, member, depth + 1, is_in_flow);
    }
    out << (value.is_array() ? YAML::EndSeq : YAML::EndMap);
  }
}

}  // namespace

std::string to_yaml(const Value& value, std::size_t indent) {
  YAML::Emitter out;
  out.SetNullFormat(YAML::LowerNull);
  write(out, value, 0, false);
  std::string text;
  for (const auto line : std::views::split(std::string_view{out.c_str(), out.size()}, '\n'))
    (text.append(indent, ' ').append(line.begin(), line.end())) += '\n';
  return text;
}

std::string as_comment(std::string_view text, std::size_t indent) {
  std::string comment;
  const std::string plain = expr::on_one_line(std::string{text});
  for (std::string_view rest = plain; !rest.empty();) {
    const std::size_t space = rest.size() > kWidth + 10 ? rest.rfind(' ', kWidth + 10) : std::string_view::npos;
    const std::size_t end = std::min(space, rest.size());
    comment.append(indent, ' ').append("# ").append(rest.substr(0, end)) += '\n';
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return comment;
}

}  // namespace lamplighter::importer
