#include "engine/rules/handovers.hpp"

#include <fmt/core.h>

namespace lamplighter::engine {
namespace {

Verdict refused(std::string reason) { return {Verdict::Status::refused, std::move(reason)}; }

std::string alert_key(const config::Rule& rule) { return "original of " + rule.name; }

}  // namespace

Verdict Handovers::check(RuleId id) const {
  const config::Rule& rule = house_.rules[id];
  if (rule.original == kNone) return refused(fmt::format("the rule {} replaces no automation", rule.name));
  if (house_.is_in_shadow) return refused("the whole house is in shadow, so it cannot switch an automation");
  if (!entities_.facts(rule.original).available)
    return refused(fmt::format("{} is unavailable, so it cannot be switched", entities_.name_of(rule.original)));
  return {};
}

Verdict Handovers::take_over(RuleId id) {
  const config::Rule& rule = house_.rules[id];
  if (Verdict verdict = check(id); !verdict.ok()) return verdict;
  if (rule.is_in_shadow || !instances_.is_enabled(id)) {
    return refused(fmt::format("the rule {} {}, so nothing would do the job", rule.name,
                               rule.is_in_shadow ? "has `shadow: true`, or its file has" : "is disabled"));
  }
  move_to(id, Handover::taking_over);
  pursue(id, true);
  return {};
}

Verdict Handovers::hand_back(RuleId id) {
  if (Verdict verdict = check(id); !verdict.ok()) return verdict;
  const bool was_live = !shadow_.covers(id);
  move_to(id, Handover::handing_back);
  for (const InstanceId each : was_live ? instances_.of(id) : std::vector<InstanceId>{}) {
    changes_.mark(each, Change::Fate::inherited);
    if (runs_[each].runs.empty()) continue;
    alerts_.warn("run of " + house_.rules[id].name,
                 fmt::format("{} was handed back in the middle of a run, so the rest of that run is not sent",
                             house_.rules[id].name));
  }
  pursue(id, true);
  return {};
}

void Handovers::follow(const Occurrence& report) {
  if (report.kind != Occurrence::Kind::entity || house_.replacements.empty() || !report.after.available) return;
  if (const auto found = house_.replacements.find(report.subject); found != house_.replacements.end())
    pursue(found->second, !report.reported);
}

void Handovers::move_to(RuleId id, Handover handover) {
  instances_.set_handover(id, handover);
  step_.outcome().rules.push_back(id);
  step_.outcome().needs_saving_now = true;
}

void Handovers::pursue(RuleId id, bool may_ask) {
  const config::Rule& rule = house_.rules[id];
  const EntityState& original = entities_[rule.original];
  const bool is_off = shadow_.is_known_off(rule.original);
  const Handover handover = instances_.handover(id);
  if (handover == Handover::not_begun) return;
  step_.outcome().rules.push_back(id);
  if (handover != Handover::taken_over || is_off) {
    alerts_.clear(alert_key(rule));
  } else if (!alerts_.has(alert_key(rule))) {
    alerts_.raise(alert_key(rule), fmt::format("{} is on again, so the rule {} has gone back into shadow; take it over "
                                               "again, or hand it back",
                                               entities_.name_of(rule.original), rule.name));
  }
  if (handover == Handover::taken_over) return;
  const bool wants_off = handover == Handover::taking_over;
  if (is_off == wants_off) {
    step_.log(Severity::info, fmt::format("the rule {} has {} {}", rule.name,
                                          wants_off ? "taken over from" : "handed back to", original.id));
    return move_to(id, wants_off ? Handover::taken_over : Handover::not_begun);
  }
  if (!may_ask) return;
  step_.emit(Outgoing{
      .kind = Outgoing::Kind::call,
      .adapter = original.adapter,
      .fields = expr::freeze(Value::object({{"service", wants_off ? "automation.turn_off" : "automation.turn_on"},
                                            {"entity", Value::array({config::split_id(original.id).native})}})),
      .place = rule.place});
}

}  // namespace lamplighter::engine
