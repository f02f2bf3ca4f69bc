#include "engine/conditions/derived.hpp"

#include <algorithm>
#include <cmath>

#include "engine/conditions/conditions.hpp"
#include "engine/conditions/explainer.hpp"
#include "expr/json.hpp"
#include "model/time/schedule.hpp"

namespace lamplighter::engine {
namespace {

using VariableKind = config::Variable::Kind;

/// How often one variable may be worked out in one go. Ranks make once enough, unless groups that
/// select by `matchEntities` can keep changing each other.
constexpr std::size_t kMostPasses = 20;

/// Nothing for a daily one while it is not known when its day began.
std::optional<config::ValueHistory::Window> window_of(const config::Statistic& statistic, const House& house,
                                                      const Clock& clock) {
  const Millis wall = clock.wall();
  const Millis tick = config::tick_of(statistic);
  config::ValueHistory::Window window{
      .start = clock.now() - statistic.over, .now = clock.now(), .next_tick = clock.now() + tick - (wall % tick)};
  if (statistic.over > 0) return window;
  if (!clock.is_set() || (statistic.since.sun && !house.location)) return std::nullopt;
  const config::Schedule daily{.house = &house, .times = {statistic.since}};
  Millis start = wall - (2 * expr::kDay);
  Millis end = daily.next_after(start);
  for (; end <= wall; end = daily.next_after(end)) start = end;
  window.start = clock.elapsed_at(start);
  window.end = end == kNever ? end : clock.elapsed_at(end);
  return window;
}

std::optional<double> sample_of(Evaluation& evaluation, const config::Variable& variable) {
  const Value given = evaluation.field(variable.source);
  if (variable.statistic->kind == config::Statistic::Kind::time_in) {
    const Truth verdict = evaluation.truth(given);
    return verdict == Truth::unknown ? std::nullopt : std::optional{verdict == Truth::yes ? 1.0 : 0.0};
  }
  const Value value = evaluation.settled(given);
  if (value.is_absent()) return std::nullopt;
  const double number = value.is_number() || value.is_bool()
                            ? expr::to_number(value)
                            : expr::parse_decimal(value.is_string() ? value.as_text() : "").value_or(std::nan(""));
  if (!std::isfinite(number)) throw expr::Error{expr::describe(value) + " is not a number"};
  return number;
}

}  // namespace

Value Derived::evaluate_statistic(Evaluation& evaluation, VariableId id) {
  const config::Variable& variable = house_.variables[id];
  std::optional<double> sample;
  try {
    sample = sample_of(evaluation, variable);
  } catch (const expr::Error& error) {
    if (!evaluation.stale) alerts_.fault(variable.place, variable.name, error);
  }
  config::ValueHistory history = variables_[id].history ? *variables_[id].history : config::ValueHistory{};
  const std::optional<config::ValueHistory::Window> window = window_of(*variable.statistic, house_, clock_);
  Value value = window ? variables_[id].facts.current() : Value::unknown();
  if (evaluation.stale || !window) {
    history.interrupt();
  } else if (!value.is_unknown() && history.is_between_ticks(*variable.statistic, sample, *window)) {
    evaluation.wake_at(std::min(window->next_tick, window->end));
  } else {
    const auto [result, wake] = history.update(*variable.statistic, sample, *window);
    evaluation.wake_at(wake);
    value = result ? Value{*result} : Value::unknown();
  }
  variables_.remember(id, std::move(history));
  return value;
}

/// Evaluates the entities that changed, or all of them. An unknown verdict keeps the last.
Value Derived::select(Evaluation& evaluation, VariableId id, Inbox inbox) {
  const config::Variable& variable = house_.variables[id];
  std::vector<EntityId>& candidates = inbox.items;
  for (EntityId entity = 0; inbox.whole && entity < entities_.size(); ++entity) candidates.push_back(entity);
  const auto id_of = [&](const Value& member) -> const std::string& { return entities_[member.as_entity()].id; };
  MemberList& list = member_lists_[id];
  list.begin(variables_[id].facts.value);
  for (const EntityId entity : candidates) {
    evaluation.item = Value::entity(entity);
    evaluation.unwatched = entity;
    Truth verdict = Truth::no;
    try {
      if (entities_[entity].exists) verdict = evaluation.truth(evaluation.field(variable.source));
    } catch (const expr::Error& error) {
      if (!evaluation.stale) alerts_.fault(variable.place, variable.name, error);
    }
    const expr::Items& known = list.members();
    const auto at = std::ranges::lower_bound(known, entities_[entity].id, {}, id_of) - known.begin();
    const bool is_member = at < std::ssize(known) && known[static_cast<std::size_t>(at)].as_entity() == entity;
    if (verdict == Truth::unknown || is_member == (verdict == Truth::yes)) continue;
    is_member ? list.erase(at, entity) : list.insert(at, entity);
  }
  return list.finish();
}

const std::vector<MemberList::Edit>* Derived::edits_between(const Value& former, const Value& present) const {
  for (const auto& [id, list] : member_lists_) {
    if (const auto* edits = list.edits_between(former, present)) return edits;
  }
  return nullptr;
}

Value Derived::evaluate_condition(Evaluation& evaluation, VariableId id, const Inbox& inbox) {
  Memories memories = variables_[id].memories;
  Conditions conditions{evaluation, memories, house_.variables[id].name};
  const Truth verdict = conditions.evaluate(*house_.variables[id].test, inbox.items);
  if (conditions.should_remember()) variables_.remember(id, std::move(memories));
  return verdict == Truth::unknown ? Value::unknown() : Value{verdict == Truth::yes};
}

void Derived::refresh(VariableId id, Inbox inbox) {
  const config::Variable& variable = house_.variables[id];
  Evaluation evaluation{evaluator_};
  evaluation.watcher = {Watcher::Kind::variable, id};
  evaluation.prefix = std::string_view{variable.name}.substr(0, variable.name.rfind('.') + 1);
  evaluation.may_read_clock = variable.uses_alarm;
  if (variable.kind != VariableKind::selection || inbox.whole) {
    scheduler_.watchers().begin(evaluation.watcher);
  } else {
    evaluation.wake = scheduler_.timers().of(evaluation.watcher);
  }
  Evidence evidence;
  const bool traces = tracer_.is_on() && variable.is_journaled;
  if (traces) evaluation.evidence = &evidence;
  Value value = Value::unknown();
  try {
    if (variable.kind == VariableKind::derived)
      value = config::to_variable(
          variable.type, variable.statistic ? evaluate_statistic(evaluation, id) : evaluation.data(variable.source));
    if (variable.kind == VariableKind::for_each) value = evaluation.field(variable.source);
    if (variable.kind == VariableKind::condition) value = evaluate_condition(evaluation, id, inbox);
    if (variable.kind == VariableKind::selection) value = select(evaluation, id, std::exchange(inbox, {}));
  } catch (const expr::Error& error) {
    if (!evaluation.stale) alerts_.fault(variable.place, variable.name, error);
  }
  if (startup_.is_stale(id) != evaluation.stale) {
    scheduler_.changed({Cell::Kind::variable, id});
    startup_.set_stale(id, evaluation.stale);
  }
  scheduler_.timers().set(evaluation.watcher, evaluation.wake, variable.rank, {});
  if (variable.kind != VariableKind::condition) inbox.items.clear();
  NoteId cause = traces ? tracer_.latest_cause(evidence, inbox.items) : kNone;
  if (traces && variable.is_value()) {
    if (variable.test || value.is_bool()) tracer_.evaluated(id, evidence, cause);
    Explainer explainer{evaluation};
    explainer.explain_counts(variables_[id].memories, evidence);
    tracer_.counts(Tracer::author_of(variable), evidence, cause);
    if (!same_data(value, variables_[id].facts.current(), true)) {
      explainer.add(id, evidence, evidence.grounds);
      cause = tracer_.rule(Tracer::author_of(variable), RuleEvent::computed, cause, evidence);
    }
  }
  const Tracer::Because because{tracer_, cause};
  Occurrence change{.by = step_.source().by, .quiet = step_.source().is_quiet};
  if (!variables_.set(id, value, change)) return;
  publisher_.publish(std::move(change));
  if (variable.kind == VariableKind::for_each) scheduler_.for_each_changed(variable.rule);
}

void Derived::refresh() {
  for (std::size_t left = kMostPasses * house_.variables.size();;) {
    auto [id, inbox] = scheduler_.take_variable();
    if (id == kNone) return;
    if (left == 0) {
      alerts_.fault(house_.variables[id].place, house_.variables[id].name, "its value never settles");
    } else {
      --left;
      refresh(id, std::move(inbox));
    }
  }
}

}  // namespace lamplighter::engine
