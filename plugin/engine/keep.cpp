#include "engine/keep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/constraints.hpp"
#include "engine/debts.hpp"
#include "engine/delivery.hpp"
#include "engine/intent.hpp"
#include "engine/writes.hpp"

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
/// is remembered, after the tests' own memories.
std::uint32_t first_holding(const config::Rule& rule, Judge& judge, Memories& memories,
                            std::span<const std::uint32_t> inbox) {
  std::uint32_t winner = kNone;
  for (std::uint32_t at = 0; at < rule.lines.size(); ++at) {
    const config::KeepLine& line = rule.lines[at];
    const Truth verdict = line.when ? judge.follow(*line.when, inbox) : expr::truth_from(!line.manual.is_given());
    Truth& last = memories[rule.memories + at].output;
    if (verdict != Truth::unknown) last = verdict;
    if (last == Truth::yes) winner = std::min(winner, at);
  }
  return winner;
}

struct Winner {
  std::uint32_t line = kNone;
  Value wanted;
};

Winner find_winner(Evaluation& evaluation, Judge& judge, std::span<const std::uint32_t> inbox) {
  Core& core = evaluation.core;
  const config::Rule& rule = core.rule_of(evaluation.instance);
  const std::uint32_t line = first_holding(rule, judge, judge.memories(), inbox);
  try {
    const Value state = line == kNone ? Value{} : evaluation.data(rule.lines[line].state);
    if (state.is_absent()) return {line};
    Value wanted = config::to_setting(domain_for_writes(core, rule.keeps), core.spec(rule.keeps).is_virtual(), state);
    // A line that would keep the heater off must not be passed over because its sensor has never been heard.
    for (std::uint32_t above = 0; above < line && !is_rest(core, rule.keeps, wanted); ++above) {
      if (judge.memories()[rule.memories + above].output == Truth::unknown &&
          is_rest(core, rule.keeps, rule.lines[above].state.value))
        return {line};
    }
    return {line, std::move(wanted)};
  } catch (const expr::Error& error) {
    core.fault(rule.lines[line].place, rule.name, error);
    return {line};
  }
}

/// The winner as of now: an earlier write of this round may have changed it.
Winner present_winner(Core& core, InstanceId id) {
  const Instance& keep = core.state.instances[id];
  if (!core.instance_attention[id].queued) return {keep.line, keep.wanted};
  Evaluation evaluation{core, id};
  Memories memories = keep.memories;
  Judge judge{evaluation, memories};
  judge.owner = core.rule_of(id).name;
  return find_winner(evaluation, judge, {});
}

/// Whether the groups that refused a setting would now allow it. It watches all that they depend on.
bool has_room(Evaluation& evaluation, EntityId entity, const Value& setting) {
  Core& core = evaluation.core;
  std::vector<Write> writes{{.entity = entity, .value = setting}};
  include_partners(core, writes);
  std::set<GroupId> groups;
  for (const Write& write : writes) {
    for (const GroupId id : groups_concerned(core, write.entity, kNone)) groups.insert(id);
  }
  for (const GroupId id : groups) {
    const config::Group& group = core.house->groups[id];
    for (const Value& member : core.members_of(group.members)) evaluation.state_of(member.as_entity());
    if (group.never == kNone) continue;
    Hypothesis hypothesis{writes};
    Evaluation supposing{core};
    supposing.watcher = evaluation.watcher;
    supposing.hypothesis = &hypothesis;
    try {
      supposing.run(group.never);
    } catch (const expr::Error&) {
      return false;  // The group reports its own faults.
    }
  }
  return plan(core, writes, Planning::write).ok();
}

/// What an earlier winner has sent is not owed if it fails.
void release_kept_commands(Core& core, EntityId entity) {
  if (core.state.entities[entity].unconfirmed.empty()) return;
  for (Pending& sent : core.state.entities.edit(entity).unconfirmed) {
    if (sent.is_kept) sent.delivery = delivery_of(core, entity, sent.setting);
    sent.is_kept = false;
  }
}

}  // namespace

std::string keep_objection(Core& core, EntityId entity, const Value& setting) {
  const RuleId id = core.spec(entity).keep;
  if (id == kNone) return {};
  const config::Rule& rule = core.house->rules[id];
  const Winner keep = present_winner(core, core.instances_of[id].front());
  if (manual_above(rule, keep.line) != nullptr || !contradicts(keep.wanted, setting)) return {};
  return fmt::format("{} is kept by the line at {}", core.name_of(entity),
                     core.house->sources.cite_shortly(rule.lines[keep.line].place));
}

void note_manual(Core& core, EntityId entity) {
  const RuleId rule = core.spec(entity).keep;
  if (rule == kNone) return;
  const InstanceId id = core.instances_of[rule].front();
  const config::KeepLine* manual = manual_above(core.house->rules[rule], present_winner(core, id).line);
  if (manual == nullptr) return;
  try {
    const Millis until = core.now() + Evaluation{core, id}.duration(manual->manual);
    core.state.instances.edit(id).manual_until = until;
    core.mark({Watcher::Kind::instance, id});
  } catch (const expr::Error& error) {
    core.fault(manual->place, core.house->rules[rule].name, error);
  }
}

Value judge_keep(Evaluation& evaluation, Judge& judge, std::span<const std::uint32_t> inbox) {
  Core& core = evaluation.core;
  const InstanceId id = evaluation.instance;
  const config::Rule& rule = core.rule_of(id);
  const auto [line, wanted] = find_winner(evaluation, judge, inbox);
  evaluation.watch({Cell::Kind::entity_events, rule.keeps});
  // A timer that is overdue will bring it back here in this same moment.
  if (evaluation.stale && !core.starting) return {};
  const Instance& keep = core.state.instances[id];
  // `verdict` is unknown until the winner has been applied after a start, and false while a group
  // holds it back.
  bool apply =
      line != keep.line || !same_data(wanted, keep.wanted) || (keep.verdict == Truth::unknown && !core.starting);
  if (apply) {
    const std::vector<Debt>& owed = core.state.entities[rule.keeps].owed;
    if (!owed.empty() && owed.front().is_kept && !same_data(owed.front().setting, wanted)) drop_debt(core, rule.keeps);
    if (!same_data(wanted, keep.wanted)) release_kept_commands(core, rule.keeps);
    Instance& edited = core.state.instances.edit(id);
    edited.line = line;
    edited.wanted = wanted;
    edited.verdict = core.starting ? Truth::unknown : Truth::yes;
  }
  if (keep.verdict == Truth::no && !wanted.is_null() && has_room(evaluation, rule.keeps, wanted)) {
    core.state.instances.edit(id).verdict = Truth::yes;
    apply = true;
  }
  for (const std::uint32_t position : inbox) {
    const Occurrence& occurrence = core.happened[position];
    if (occurrence.kind != Occurrence::Kind::entity || occurrence.subject != rule.keeps) continue;
    apply |= occurrence.came_back() || occurrence.uncommanded;
    if (occurrence.uncommanded && !occurrence.came_back() && !occurrence.quiet && !core.starting)
      note_manual(core, rule.keeps);
  }
  if (keep.manual_until != kLongAgo) {
    if (manual_above(rule, line) != nullptr && !core.reached(keep.manual_until)) {
      core.wake_for(keep.manual_until, evaluation.wake);
      return {};
    }
    core.state.instances.edit(id).manual_until = kLongAgo;
    apply = true;
  }
  return apply && !core.starting ? wanted : Value{};
}

void apply_keep(Core& core, InstanceId id, const Value& setting) {
  const config::Rule& rule = core.rule_of(id);
  const Instance& keep = core.state.instances[id];
  // An earlier reaction of this round may have taken the entity over by hand.
  if (keep.manual_until != kLongAgo || !core.facts(rule.keeps).available ||
      (is_heading_for(core, rule.keeps, setting) && !core.state.entities[rule.keeps].in_doubt))
    return;
  const Place place = rule.lines[keep.line].place;
  const Written written = write(core, {{.entity = rule.keeps, .value = setting}}, {.is_keep = true, .instance = id});
  if (!written.verdict.ok() && !written.is_told) {
    core.fault(place, rule.name, written.verdict.reason);
    if (written.verdict.status != Verdict::Status::refused) return;
    core.state.instances.edit(id).verdict = Truth::no;
    core.mark({Watcher::Kind::instance, id});
  }
}

}  // namespace lamplighter::engine
