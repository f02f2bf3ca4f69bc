// The parser's own messages ("illegal map value") rarely name what went wrong. These checks look
// at the lines between the last thing that it understood and the place where it gave up.

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "config/yaml/yaml.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

constexpr std::size_t kMostLines = 2'000;

struct Trap {
  std::size_t column = 0;
  std::string problem;
  std::string hint = "put the whole value in quotes";
};

/// Follows YAML's reading of lines closely enough to see where it parts from the writer's.
class TrapFinder {
 public:
  std::optional<Trap> scan(std::string_view line) {
    const std::size_t indent = line.find_first_not_of(" \t");
    if (indent == npos || (block_indent_ != npos && line.find_first_not_of(' ') > block_indent_)) return std::nullopt;
    block_indent_ = npos;
    if (const std::size_t tab = line.find('\t'); tab < indent && depth_ == 0 && line[indent] != '#') {
      return Trap{tab, "this line is indented with a tab", "YAML allows only spaces here"};
    }
    line_ = line;
    keys_ = 0;
    for (at_ = indent; at_ < line_.size() && line_[at_] != '#';) {
      if (std::optional<Trap> trap = step(indent)) return trap;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_open() const { return depth_ > 0; }
  /// The outermost bracket or brace that was opened last.
  const char* opener = nullptr;

 private:
  [[nodiscard]] bool blank_follows() const { return at_ + 1 == line_.size() || line_[at_ + 1] == ' '; }

  std::optional<Trap> step(std::size_t indent) {
    const char byte = line_[at_];
    if (byte == '"' || byte == '\'') return quoted(byte);
    if (byte == '[' || byte == '{') {
      if (depth_++ == 0) opener = line_.data() + at_;
    } else if (depth_ > 0 && (byte == ']' || byte == '}')) {
      if (--depth_ == 0)
        return after_closer("a value that starts with a bracket is a YAML list or map, and ends with it");
    } else if (depth_ == 0 && (byte == '|' || byte == '>')) {
      block_indent_ = indent;
      at_ = line_.size();
    } else if (byte == ':' && blank_follows()) {
      ++keys_;
    } else if (line_.substr(at_).starts_with("```")) {
      return Trap{at_, "this is Markdown's fence, not YAML", "delete the lines that start with ```"};
    } else if (byte == '@' || byte == '`' || byte == '%') {
      return Trap{at_, fmt::format("a value cannot start with {}", byte)};
    } else if (const std::string_view rest = line_.substr(at_);
               byte == '!' && !rest.starts_with("!!") && !rest.starts_with("!secret ") && !rest.starts_with("!env ")) {
      return Trap{at_, "YAML reads a ! that starts a value as a tag",
                  "write `not` instead, or put the expression in quotes"};
    } else if (byte == '&' || byte == '!' || byte == '*') {
      at_ = std::min(line_.find_first_of(" ,]}", at_), line_.size()) - 1;
    } else if (byte != ' ' && byte != '\t' && !(byte == '-' && blank_follows()) && !(byte == ',' && depth_ > 0)) {
      return plain();
    }
    ++at_;
    return std::nullopt;
  }

  std::optional<Trap> quoted(char quote) {
    const std::size_t start = at_;
    for (++at_; at_ < line_.size(); ++at_) {
      if (quote == '\'' && line_.substr(at_).starts_with("''")) {
        ++at_;
      } else if (quote == '"' && line_[at_] == '\\' && at_ + 1 < line_.size()) {
        ++at_;
        if (std::string_view{"0abtnvfre \"/\\N_LPxuU"}.find(line_[at_]) != npos) continue;
        return Trap{at_ - 1, "inside double quotes, YAML takes a backslash for its own",
                    "use single quotes around the value"};
      } else if (line_[at_] == quote) {
        return after_closer("a value that starts with a quote ends at the next one");
      }
    }
    return Trap{start, "this quote is never closed", ""};
  }

  std::optional<Trap> after_closer(const char* problem) {
    at_ = std::min(line_.find_first_not_of(' ', at_ + 1), line_.size());
    if (at_ == line_.size() || std::string_view{depth_ > 0 ? ":#,]}" : ":#"}.find(line_[at_]) != npos)
      return std::nullopt;
    return Trap{at_, problem, "put the whole value in quotes of the other kind, or after |"};
  }

  std::optional<Trap> plain() {
    const std::size_t start = at_;
    for (; at_ < line_.size() && !line_.substr(at_).starts_with(" #"); ++at_) {
      const char byte = line_[at_];
      if (depth_ > 0 && (byte == '?' || byte == '[' || byte == '{')) {
        return Trap{at_, fmt::format("inside braces or brackets, YAML takes {} for its own", byte)};
      }
      if (depth_ > 0 && (byte == ',' || byte == ']' || byte == '}')) break;
      if (byte != ':' || !blank_follows()) continue;
      if (depth_ > 0 || keys_ == 0) break;
      const bool ternary = line_.substr(start, at_ - start).find('?') != npos;
      return Trap{at_, ternary ? "YAML reads the colon of an unquoted a ? b : c as a key's"
                               : "YAML reads this colon as a key's"};
    }
    if (at_ == start) ++at_;
    return std::nullopt;
  }

  std::string_view line_;
  std::size_t at_ = 0;
  int keys_ = 0;
  int depth_ = 0;
  /// Lines indented further than this are the text of a block scalar.
  std::size_t block_indent_ = npos;
};

/// The end of a lone word on the line of `offset`, or on the last one before it that has anything; npos if there is
/// none.
std::size_t end_of_lone_word(std::string_view text, std::size_t offset) {
  std::size_t end = std::min(text.find('\n', offset), text.size());
  for (int lines = 0; lines < 2;) {
    const std::size_t start = text.substr(0, end).rfind('\n') + 1;
    const std::string_view line = text.substr(start, end - start);
    const std::string_view word = expr::trim(line.substr(0, line.find('#')));
    if (expr::is_name(word)) return static_cast<std::size_t>(word.data() - text.data()) + word.size();
    if (start == 0) break;
    lines += word.empty() ? 0 : 1;
    end = start - 1;
  }
  return npos;
}

}  // namespace

Diagnostic explain_yaml_error(std::string_view text, Place place, std::size_t last_good, const std::string& message) {
  if (text.starts_with("{\\rtf")) return {{place.file, 0}, "this file is rich text", "save it as plain text"};
  TrapFinder finder;
  std::size_t start = text.substr(0, std::min<std::size_t>(last_good, place.offset)).rfind('\n') + 1;
  for (std::size_t lines = 0; start <= place.offset && start < text.size() && lines < kMostLines; ++lines) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    if (const std::optional<Trap> trap = finder.scan(text.substr(start, end - start))) {
      return {{place.file, static_cast<std::uint32_t>(start + trap->column)}, trap->problem, trap->hint};
    }
    start = end + 1;
  }
  if (finder.is_open()) {
    return {{place.file, static_cast<std::uint32_t>(finder.opener - text.data())},
            "this is never closed",
            "or a comma is missing inside it"};
  }
  if (message.find("flow not found") != npos) {
    return {place, "a bracket or brace before this point is never closed", "or a comma is missing"};
  }
  if (message.find("anchor") != npos) return {place, "this alias has no anchor before it in this file", ""};
  if (message == "bad file") return {place, "YAML is nested more than 100 deep", ""};
  if (const std::size_t end = end_of_lone_word(text, place.offset); end != npos)
    return {{place.file, static_cast<std::uint32_t>(end)}, "a key needs a colon after it", ""};
  return {place, "this is not valid YAML (" + message + ")", "check the indentation of this line and the one above"};
}

void point_out_look_alikes(Diagnostic& error, const Sources& sources) {
  if (error.place.file == kNone) return;
  const std::string_view text = sources.file(error.place.file).text;
  const std::size_t conflict = text.starts_with("<<<<<<< ") ? 0 : text.find("\n<<<<<<< ");
  if (conflict != npos && error.place.offset >= conflict) {
    error = {{error.place.file, static_cast<std::uint32_t>(text.find('<', conflict))},
             "a merge conflict begins here",
             "keep one side, and delete the lines that mark it"};
    return;
  }
  std::string_view line = text.substr(text.substr(0, error.place.offset).rfind('\n') + 1);
  line = line.substr(0, line.find('\n'));
  const auto has = [&](std::string_view piece) { return line.find(piece) != npos; };
  const std::string_view start = line.substr(std::min(line.find_first_not_of(' '), line.size()));
  if (has("\u200B") || has("\u2060") || has("\uFEFF")) {
    error.problem += "; this line has an invisible character in it";
  } else if (has("\u00A0") && error.problem.find("no-break") == npos) {
    error.problem += "; this line has a no-break space in it";
  } else if (has(": “") || has(": ‘") || has("- “") || has("- ‘")) {
    error.problem += "; this line has curly quotes, and YAML's are the straight ones";
  } else if (start.starts_with("– ") || start.starts_with("— ")) {
    error.problem += "; this line starts with a long dash, and a list's is -";
  }
}

}  // namespace lamplighter::config
