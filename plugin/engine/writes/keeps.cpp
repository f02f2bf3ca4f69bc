#include "engine/writes/keeps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/delivery.hpp"
#include "engine/devices/ranges.hpp"

namespace lamplighter::engine {
namespace {

/// The `manual` line, if there is one above line `winner`.
const config::KeepLine* manual_above(const config::Rule& rule, std::uint32_t winner) {
  for (std::uint32_t at = 0; at < std::min<std::size_t>(winner, rule.lines.size()); ++at) {
    if (rule.lines[at].manual.is_given()) return &rule.lines[at];
  }
  return nullptr;
}

bool contradicts(const Value& wanted, const Value& setting) {
  return std::ranges::any_of(setting.members(), [&](const expr::Member& member) {
    const Value& kept = wanted[member.key.as_text()];
    return !kept.is_null() && !same_data(kept, member.value);
  });
}

/// The first line that holds. A line whose test is unknown keeps its last verdict, so each line's
/// is remembered, after the conditions' own memories.
std::uint32_t first_holding(const config::Rule& rule, Conditions& conditions, std::span<const std::uint32_t> inbox) {
  std::uint32_t winner = kNone;
  for (std::uint32_t at = 0; at < rule.lines.size(); ++at) {
    const config::KeepLine& line = rule.lines[at];
    Truth& last = conditions.memories()[rule.memories + at].output;
    config::hold(last, line.when ? conditions.evaluate(*line.when, inbox) : expr::truth_from(!line.manual.is_given()));
    if (last == Truth::yes) winner = std::min(winner, at);
  }
  return winner;
}

}  // namespace

const KeepState& Keeps::operator[](InstanceId id) const {
  static const KeepState none;
  return id < rows_.size() ? rows_[id] : none;
}

KeepState Keeps::find_winner(Evaluation& evaluation, Conditions& conditions,
                             std::span<const std::uint32_t> inbox) const {
  const config::Rule& rule = instances_.rule_of(evaluation.instance);
  const std::uint32_t line = first_holding(rule, conditions, inbox);
  try {
    const Value state = line == kNone ? Value{} : evaluation.data(rule.lines[line].state);
    if (state.is_absent()) return {line};
    Value wanted = setting_for(entities_, rule.keeps, state);
    // A line that would keep the heater off must not be passed over because its sensor has never been heard.
    for (std::uint32_t above = 0; above < line && !is_rest(entities_, rule.keeps, wanted); ++above) {
      if (conditions.memories()[rule.memories + above].output == Truth::unknown &&
          is_rest(entities_, rule.keeps, rule.lines[above].state.value))
        return {line};
    }
    return {line, std::move(wanted)};
  } catch (const expr::Error& error) {
    alerts_.fault(rule.lines[line].place, rule.name, error);
    return {line};
  }
}

KeepState Keeps::present_winner(InstanceId id) const {
  if (!scheduler_.is_awake(id)) return rows_[id];
  Evaluation evaluation{evaluator_, id};
  Memories memories = instances_[id].memories;
  Conditions conditions{evaluation, memories, instances_.rule_of(id).name};
  return find_winner(evaluation, conditions, {});
}

std::string Keeps::objection(EntityId entity, const Value& setting) const {
  const RuleId id = entities_.spec(entity).keep;
  if (id == kNone || evaluator_.shadow.isolates(instances_.of(id).front())) return {};
  const config::Rule& rule = house_.rules[id];
  const KeepState keep = present_winner(instances_.of(id).front());
  if (manual_above(rule, keep.line) != nullptr || !contradicts(keep.wanted, setting)) return {};
  const config::KeepLine& line = rule.lines[keep.line];
  return fmt::format("{} is kept by the line at {}{}{}", entities_.name_of(entity),
                     house_.sources.cite_shortly(line.place), line.reason.empty() ? "" : ": ", line.reason);
}

void Keeps::note_manual(EntityId entity) {
  const RuleId rule = entities_.spec(entity).keep;
  if (rule == kNone) return;
  const InstanceId id = instances_.of(rule).front();
  const config::KeepLine* manual = manual_above(house_.rules[rule], present_winner(id).line);
  if (manual == nullptr) return;
  try {
    const Millis until = clock_.now() + Evaluation{evaluator_, id}.duration(manual->manual);
    rows_.edit(id).manual_until = until;
    scheduler_.wake_instance(id);
  } catch (const expr::Error& error) {
    alerts_.fault(manual->place, house_.rules[rule].name, error);
  }
}

Value Keeps::choose(Evaluation& evaluation, Conditions& conditions, std::span<const std::uint32_t> inbox,
                    const HasRoom& has_room) {
  const InstanceId id = evaluation.instance;
  const config::Rule& rule = instances_.rule_of(id);
  const bool is_starting = startup_.is_starting();
  const KeepState winner = find_winner(evaluation, conditions, inbox);
  evaluation.watch({Cell::Kind::entity_events, rule.keeps});
  // A timer that is overdue will bring it back here in this same moment.
  if (evaluation.stale && !is_starting) return {};
  const KeepState& keep = rows_[id];
  const bool is_new_setting = !same_data(winner.wanted, keep.wanted);
  bool apply = winner.line != keep.line || is_new_setting || (instances_[id].verdict == Truth::unknown && !is_starting);
  if (apply) {
    commands_.disown_kept(rule.keeps, winner.wanted, is_new_setting);
    commands_.forget_corrections(rule.keeps);
    rows_.edit(id) = {winner.line, winner.wanted, keep.manual_until};
    instances_.set_verdict(id, is_starting ? Truth::unknown : Truth::yes);
  }
  if (instances_[id].verdict == Truth::no && !winner.wanted.is_null() && has_room(winner.wanted)) {
    instances_.set_verdict(id, Truth::yes);
    apply = true;
  }
  const Occurrence* change = nullptr;
  for (const std::uint32_t position : inbox) {
    const Occurrence& occurrence = scheduler_.happened()[position];
    if (occurrence.kind != Occurrence::Kind::entity || occurrence.subject != rule.keeps) continue;
    apply |= occurrence.came_within_reach();
    if (occurrence.uncommanded || occurrence.came_back()) change = &occurrence;
    if (occurrence.uncommanded && occurrence.by == Actor::person && !occurrence.came_back() && !occurrence.quiet &&
        !is_starting)
      note_manual(rule.keeps);
  }
  if (keep.manual_until != kLongAgo) {
    if (manual_above(rule, winner.line) != nullptr && !startup_.has_reached(keep.manual_until)) {
      evaluation.wake_at(keep.manual_until);
      return {};
    }
    rows_.edit(id).manual_until = kLongAgo;
    apply = true;
  }
  if (is_starting || winner.wanted.is_null()) return {};
  const bool is_wrong = change != nullptr && !entities_.facts(rule.keeps).has(winner.wanted) &&
                        !commands_.is_heading_for(rule.keeps, winner.wanted);
  return apply || (is_wrong && commands_.may_correct(*change)) ? winner.wanted : Value{};
}

void Keeps::note_refusal(InstanceId id) {
  instances_.set_verdict(id, Truth::no);
  scheduler_.wake_instance(id);
}

void Keeps::age(const Ageing& ageing) {
  for (InstanceId id = 0; id < rows_.size(); ++id) {
    const EntityId kept = instances_.rule_of(id).keeps;
    if (kept != kNone && startup_.is_before_start(entities_.facts(kept).touched))
      ageing.age(rows_.edit(id).manual_until);
  }
}

void Keeps::digest(Digest& digest, InstanceId id) const {
  const auto& [line, wanted, manual_until] = (*this)[id];
  digest.add(line);
  digest.value(wanted);
  digest.deadline(manual_until, 0, {.name = 1});
}

void Keeps::check() const {
  for (InstanceId id = 0; id < rows_.size(); ++id) {
    ensure(rows_[id].line == kNone ? rows_[id].wanted.is_null() : rows_[id].line < instances_.rule_of(id).lines.size(),
           "what a keep wants comes from one of its lines");
  }
}

}  // namespace lamplighter::engine
