#include "engine/persist/removed_rules.hpp"

#include <algorithm>

#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::engine {
namespace {

constexpr Millis kSettingsKept = 7 * expr::kDay;

/// Whether an instance's record has more than what is kept for a week.
bool is_at_work(const Value& instance) { return !instance["when_hash"].is_null(); }

Value settings_of(const Value& instance) {
  return Value::object({{"item", instance["item"]}, {"variables", instance["variables"]}});
}

/// When the run that made a change would have gone on, and perhaps undone it.
Millis due_time(const Value& instance, const Value& change) {
  Millis due = kNever;
  if (change["temporary"].is_null() || !instance["set"].is_null()) return due;
  for (const Value& run : instance["runs"].items()) {
    if (!same_data(run["id"], change["run"])) continue;
    for (const Value& task : run["tasks"].items()) due = std::min(due, decode_time(task["deadline"], kNever));
  }
  return due;
}

Millis deadline_of(const RemovedRules::Rule& rule) {
  Millis deadline = kNever;
  for (const auto& [member, instance] : rule.instances.members()) {
    if (is_at_work(instance)) deadline = std::min(deadline, rule.since + RemovedRules::kRunsKept);
    for (const Value& change : instance["changes"].items()) deadline = std::min(deadline, due_time(instance, change));
  }
  return deadline;
}

}  // namespace

std::vector<RemovedRules::Rule> RemovedRules::decode(std::string_view json, Millis now) {
  std::vector<Rule> rules;
  const Value saved = expr::freeze(expr::parse_json(json, expr::kRecordDepth));
  for (const Value& each : saved.items()) {
    const Millis since = decode_time(each["since"], 0);
    Rule rule{Signature::of(decode_text(each["name"]), decode_text(each["hashes"])), since, each["flags"],
              each["instances"]};
    if (now - since <= kSettingsKept || deadline_of(rule) != kNever) rules.push_back(std::move(rule));
  }
  return rules;
}

std::string RemovedRules::encode() const {
  std::string json;
  for (const Rule& rule : rules_) {
    json += json.empty() ? '[' : ',';
    json += expr::to_json(Value::object({{"name", rule.signature.name},
                                         {"hashes", rule.signature.hashes()},
                                         {"since", rule.since},
                                         {"flags", rule.flags},
                                         {"instances", rule.instances}}),
                          {}, SIZE_MAX);
  }
  return json.empty() ? json : json + ']';
}

void RemovedRules::add(Rule rule) {
  if (rule.flags.is_null() && rule.instances.members().empty()) return;
  rule.instances = expr::freeze(std::move(rule.instances));
  deadline_ = std::min(deadline_, deadline_of(rule));
  rules_.push_back(std::move(rule));
}

std::vector<std::pair<std::string, Change>> RemovedRules::take_due(Decoder& decoder, Millis now) {
  std::vector<std::pair<std::string, Change>> due;
  deadline_ = kNever;
  for (Rule& rule : std::exchange(rules_, {})) {
    const bool is_over = now >= rule.since + kRunsKept;
    Value instances = Value::object();
    for (const auto& [member, instance] : rule.instances.members()) {
      expr::Items ended;
      expr::Items left;
      for (const Value& change : instance["changes"].items())
        (is_over || due_time(instance, change) <= now ? ended : left).push_back(change);
      for (Change& change : decoder.changes(Value::array(std::move(ended))))
        due.emplace_back(rule.signature.name, std::move(change));
      if (is_over && instance["variables"].is_null()) continue;
      Value kept = is_over ? settings_of(instance) : expr::working_copy(instance);
      if (!is_over) kept.as_object().set("changes", Value::array(std::move(left)));
      instances.as_object().set(member, std::move(kept));
    }
    rule.instances = std::move(instances);
    add(std::move(rule));
  }
  return due;
}

}  // namespace lamplighter::engine
