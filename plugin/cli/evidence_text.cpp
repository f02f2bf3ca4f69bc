#include "cli/evidence_text.hpp"

#include <fmt/format.h>

#include "config/yaml/files.hpp"
#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::cli {

using expr::Value;

namespace {

std::string plain_text(const Value& text) { return expr::escape_controls(expr::to_text(text)); }

std::string how_many(const Value& count, std::string_view word) {
  return fmt::format("{} {}{}", expr::to_text(count), word, same_data(count, 1) ? "" : "s");
}

}  // namespace

EvidenceText::EvidenceText(const Value& zone) : zone_{config::load_zone(expr::to_text(zone)).value_or(expr::Zone{})} {}

void EvidenceText::add(const Value& rule, const Value& evidence) {
  if (same_data(evidence["verdict"], "no evidence"))
    return undecided_[plain_text(evidence["reason"])].push_back(plain_text(rule));
  std::string text = fmt::format("  {}: {} and {} the same", plain_text(rule), how_many(evidence["same_runs"], "run"),
                                 how_many(evidence["same_calls"], "call"));
  if (same_data(evidence["verdict"], "agrees")) return agreeing_.push_back(text + '\n');
  text += fmt::format(", {}\n", how_many(evidence["differing"], "difference"));
  for (const Value& each : evidence["differences"].items())
    text +=
        fmt::format("    {}  {}\n", expr::format_time("%F %T", expr::to_integer(expr::to_number(each["at"])), zone_),
                    plain_text(each["text"]));
  differing_.push_back(text);
}

std::string EvidenceText::whole() const {
  std::string text = undecided_.empty() ? "" : "No evidence yet:\n";
  std::size_t undecided = 0;
  for (const auto& [reason, rules] : undecided_) {
    text += fmt::format("  {}\n    - {}\n", reason, fmt::join(rules, "\n    - "));
    undecided += rules.size();
  }
  if (!agreeing_.empty()) text += fmt::format("Agrees:\n{}", fmt::join(agreeing_, ""));
  if (!differing_.empty()) text += fmt::format("Differs:\n{}", fmt::join(differing_, ""));
  return text +
         fmt::format("Agrees: {}. Differs: {}. No evidence yet: {}.\n", agreeing_.size(), differing_.size(), undecided);
}

}  // namespace lamplighter::cli
