#include "moving/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "moving/needs.hpp"

namespace lamplighter::moving {
namespace {

constexpr const char* kHasNoOriginal = "It replaces no automation.";
constexpr std::size_t kMostLines = 10;
constexpr std::size_t kLongestLine = 800;

std::string hash_of(const config::House& house, std::string_view rule) {
  const auto found = std::ranges::find(house.rules, rule, &config::Rule::name);
  return found == house.rules.end() ? "" : fmt::format("{:x}", found->hash);
}

/// Only while the automation is on, and the rule is not, do they have the same to do.
bool is_compared(const engine::HouseView& view, config::RuleId id) {
  if (id == config::kNone || view.house().rules[id].original == config::kNone) return false;
  const engine::RuleStatus status = view.rule(id);
  return status.is_enabled && status.is_in_shadow && view.facts(view.house().rules[id].original).is_on();
}

template <class Lines>
void add_line(Lines& lines, Millis at, const std::string& text) {
  lines.push_back({at, expr::repair_utf8(text.substr(0, kLongestLine))});
  if (lines.size() > kMostLines) lines.pop_front();
}

template <class Lines>
Value lines_as_value(const Lines& lines) {
  expr::Items items;
  for (const auto& [at, text] : lines) items.push_back(Value::object({{"at", at}, {"text", text}}));
  return Value::array(std::move(items));
}

}  // namespace

Evidence::Tally& Evidence::tally_of(const config::House& house, const std::string& rule, Millis now) {
  const auto found = tallies_.find(rule);
  return found != tallies_.end()
             ? found->second
             : tallies_[rule] = {.hash = hash_of(house, rule), .since = now, .obstacle = kHasNoOriginal};
}

void Evidence::attach(const config::House& house, Millis now) {
  std::erase_if(tallies_, [&](const auto& each) { return each.second.hash != hash_of(house, each.first); });
  for (auto& [rule, tally] : tallies_) tally.obstacle = kHasNoOriginal;
  for (const auto& [original, id] : house.replacements) {
    const Needs needs = needs_of(house, id);
    Tally& tally = tally_of(house, house.rules[id].name, now);
    tally.obstacle = needs.against_shadow;
    tally.comparison.set_tolerance(needs.follows_sun ? Comparison::kSunTolerance : Comparison::kTolerance);
  }
  std::erase_if(unsettled_, [&](const std::string& rule) { return !tallies_.contains(rule); });
}

void Evidence::record(const engine::Withheld& withheld, const engine::HouseView& view, Millis now) {
  const config::House& house = view.house();
  Tally& tally = tally_of(house, withheld.rule, now);
  std::vector<Act> acts = acts_of(withheld, view, now);
  if (withheld.action != engine::kFired) add_line(tally.withheld, now, in_words(withheld, view));
  if (!tally.obstacle.empty() || !is_compared(view, config::id_in(house.rule_ids, withheld.rule))) return;
  for (Act& act : acts) tally.comparison.add_ours(std::move(act));
  unsettled_.insert(withheld.rule);
}

void Evidence::record(const adapters::OriginalAct& act, const engine::HouseView& view, Millis now) {
  const config::House& house = view.house();
  const auto found = house.replacements.find(view.find_entity(act.automation));
  if (found == house.replacements.end() || !is_compared(view, found->second)) return;
  const std::string& rule = house.rules[found->second].name;
  Tally& tally = tally_of(house, rule, now);
  if (!tally.obstacle.empty()) return;
  tally.comparison.add_theirs({now, act.service, act.data, act.is_own});
  unsettled_.insert(rule);
}

void Evidence::observe(const engine::Outcome& outcome) {
  for (const engine::Note& note : outcome.notes) {
    const bool is_miss =
        note.kind == engine::Note::Kind::blocked || note.kind == engine::Note::Kind::failed || note.tag == "0 busy";
    if (!is_miss || note.is_private || note.key == engine::kDisabledKey ||
        note.text.find(" withheld its ") != std::string::npos)
      continue;
    if (const auto found = tallies_.find(note.subject); found != tallies_.end())
      add_line(found->second.misses, note.at, note.text);
  }
}

void Evidence::Tally::add(const Comparison::Result& result, const config::House& house) {
  same_runs += result.same_runs;
  same_calls += result.same_calls;
  differing += result.differences.size();
  for (const Comparison::Difference& each : result.differences) {
    const auto miss = std::ranges::find_if(
        misses, [&](const Line& line) { return std::abs(line.at - each.at) <= Comparison::kTolerance; });
    const std::string why = miss != misses.end() ? ": " + miss->text
                            : each.is_missed_run ? ": none of its events happened then"
                                                 : "";
    add_line(differences, each.at, house.unloggable.redact(each.text + why) + '.');
  }
}

bool Evidence::settle(const config::House& house, Millis now) {
  std::erase_if(unsettled_, [&](const std::string& rule) {
    Tally& tally = tallies_.at(rule);
    tally.add(tally.comparison.settle(now), house);
    return tally.comparison.is_idle();
  });
  return !unsettled_.empty();
}

void Evidence::interrupt(const config::House& house, Millis now) {
  settle(house, now);
  for (const std::string& rule : std::exchange(unsettled_, {})) {
    Tally& tally = tallies_.at(rule);
    const Comparison::Result rest = tally.comparison.settle(now + expr::kDay);
    if (rest.differences.empty()) tally.add(rest, house);
  }
}

void Evidence::forget(const std::string& rule, Millis now) {
  Tally& tally = tallies_.at(rule);
  tally.comparison.settle(now + expr::kDay);
  tally = {.hash = tally.hash,
           .since = std::max(tally.since, now),
           .comparison = tally.comparison,
           .obstacle = tally.obstacle};
}

Value Evidence::Tally::as_value() const {
  const bool has_any = differing > 0 || same_runs > 0;
  return Value::object({{"verdict", differing > 0 ? "differs"
                                    : has_any     ? "agrees"
                                                  : "no evidence"},
                        {"reason", has_any            ? ""
                                   : obstacle.empty() ? "Neither has run."
                                                      : obstacle},
                        {"since", since == 0 ? Value{} : Value{since}},
                        {"same_runs", same_runs},
                        {"same_calls", same_calls},
                        {"differing", differing},
                        {"differences", lines_as_value(differences)},
                        {"withheld", lines_as_value(withheld)}});
}

Value Evidence::of(const std::string& rule) const {
  const auto found = tallies_.find(rule);
  return found == tallies_.end() ? none(kHasNoOriginal) : found->second.as_value();
}

Value Evidence::none(const std::string& reason) { return Tally{.obstacle = reason}.as_value(); }

std::string Evidence::to_json() const {
  const Value all = Value::object();
  for (const auto& [rule, tally] : tallies_) {
    const Value own = of(rule);
    own.as_object().set("hash", tally.hash);
    all.as_object().set(rule, own);
  }
  return expr::to_json(all, {}, SIZE_MAX);
}

void Evidence::restore(std::string_view json) {
  Value all;
  try {
    all = expr::parse_json(json);
  } catch (const expr::Error&) {
    return;
  }
  for (const auto& [rule, saved] : all.members()) {
    const auto whole = [](const Value& value) {
      return value.is_number() ? std::max<std::int64_t>(expr::to_integer(value.as_number()), 0) : 0;
    };
    const auto count = [&](const Value& value) { return static_cast<std::size_t>(whole(value)); };
    Tally& tally = tallies_[std::string{rule.as_text()}] = {expr::to_text(saved["hash"]), whole(saved["since"]),
                                                            count(saved["same_runs"]), count(saved["same_calls"]),
                                                            count(saved["differing"])};
    for (const auto& [key, lines] : {std::pair{"differences", &tally.differences}, {"withheld", &tally.withheld}}) {
      for (const Value& line : saved[key].items()) add_line(*lines, whole(line["at"]), expr::to_text(line["text"]));
    }
  }
}

}  // namespace lamplighter::moving
