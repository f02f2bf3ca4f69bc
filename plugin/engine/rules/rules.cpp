#include "engine/rules/rules.hpp"

#include <algorithm>

#include "engine/conditions/explainer.hpp"

namespace lamplighter::engine {

void Rules::evaluate_all() {
  scheduler_.take_instances(awake_);
  std::ranges::sort(awake_, {}, [&](InstanceId id) { return std::tie(instances_[id].rule, instances_[id].order); });
  for (const InstanceId id : awake_) evaluate(id);
}

void Rules::evaluate(InstanceId id) {
  scheduler_.take_inbox(id, inbox_);
  const Instance& instance = instances_[id];
  if (instance.life == Instance::Life::free) return;
  Evaluation evaluation{evaluator_, id};
  evaluation.watcher = {Watcher::Kind::instance, id};
  evaluation.may_read_clock = instances_.rule_of(id).uses_alarm;
  scheduler_.watchers().begin(evaluation.watcher);

  auto timed = std::ssize(jobs_);
  if (instance.life == Instance::Life::active && instances_.is_enabled(instance.rule)) evaluate_triggers(evaluation);
  add_orders(id);
  for (Resumption& ended : runs_.find_ended_waits(evaluation, inbox_)) {
    const auto at = ended.is_timed ? jobs_.begin() + timed++ : jobs_.end();
    jobs_.insert(at, {.kind = Job::Kind::resume, .instance = id, .resumption = std::move(ended)});
  }
  if ((!runs_[id].queue.empty() && !startup_.is_starting()) || changes_.has_finished(id, runs_.activity(id)))
    jobs_.push_back({.kind = Job::Kind::tidy, .instance = id});
  instances_.set_timer(id, evaluation.wake);
  if (evaluation.wake != kNever) step_.outcome().rules.push_back(instance.rule);
}

void Rules::evaluate_triggers(Evaluation& evaluation) {
  const InstanceId id = evaluation.instance;
  const config::Rule& rule = instances_.rule_of(id);
  const auto first = std::ssize(jobs_);
  Memories memories = instances_[id].memories;
  Conditions conditions{evaluation, memories, rule.name};
  Evidence evidence;
  if (tracer_.is_on() && rule.persist) evaluation.evidence = &evidence;
  const Millis manual_until = keeps_[id].manual_until;
  if (rule.keeps == kNone) {
    for (const config::Condition& each : rule.tracked) conditions.evaluate(each, inbox_);
    evaluate_events(id, conditions);
    if (rule.when) evaluate_when(evaluation, conditions);
  } else {
    Value setting = keeps_.choose(evaluation, conditions, inbox_, [&](const Value& wanted) {
      return constraints_.has_room(evaluation, {.entity = rule.keeps, .value = wanted});
    });
    if (!setting.is_null()) jobs_.push_back({.kind = Job::Kind::keep, .instance = id, .firing = {std::move(setting)}});
  }
  if (conditions.should_remember()) instances_.remember(id, std::move(memories));
  NoteId cause = tracer_.latest_cause(evidence, inbox_, instances_[id].rule);
  if (tracer_.is_on() && cause == kNone && manual_until != kLongAgo && manual_until <= clock_.now())
    cause = tracer_.manual_ended(id);
  if (std::exchange(evaluation.evidence, nullptr) != nullptr) {
    if (!evidence.holds.empty() || (!evidence.counts.empty() && !evaluation.stale)) {
      Explainer{evaluation}.explain_counts(instances_[id].memories, evidence);
      tracer_.counts(tracer_.author_of(id), evidence, cause);
    }
    if (!evidence.misses.empty()) tracer_.misses(tracer_.author_of(id), evidence);
    for (Grounds& each : rule.on.empty() ? std::span<Grounds>{} : evidence.filtered)
      tracer_.rule(tracer_.author_of(id), RuleEvent::filtered, cause, {.grounds = std::move(each)});
    trace_idle(id, evidence, cause, std::ssize(jobs_) > first);
  }
  auto kept = jobs_.begin() + first;
  for (auto job = kept; job != jobs_.end(); ++job) {
    if (!passes(*job, evidence, cause)) continue;
    if (kept != job) *kept = std::move(*job);
    ++kept;
  }
  jobs_.erase(kept, jobs_.end());
}

void Rules::evaluate_events(InstanceId id, Conditions& conditions) {
  const config::Rule& rule = instances_.rule_of(id);
  const auto first = std::ssize(jobs_);
  for (const config::Event& event : rule.on) {
    for (auto& [trigger, occurrence, hold] : conditions.matches(event, inbox_, rule.uses_trigger)) {
      Job job{.instance = id, .firing = {std::move(trigger)}};
      job.hold = std::move(hold);
      job.is_by_clock = event.timing != nullptr;
      if (occurrence != nullptr) {
        job.order = occurrence->sequence;
        job.note = occurrence->note;
        job.write = occurrence->written ? occurrence->write : 0;
        job.is_from_device = occurrence->kind == Occurrence::Kind::entity && !occurrence->written;
        if (event.kind == config::Event::Kind::request) job.firing.request = occurrence->ticket;
      }
      // One occurrence fires a rule once for each `id`, however many of its events it matches.
      const auto is_same = [&](const Job& other) {
        return other.order == job.order && same_data(other.firing.trigger["id"], job.firing.trigger["id"]);
      };
      if (job.order == 0 || rule.on.size() == 1 || std::none_of(jobs_.begin() + first, jobs_.end(), is_same))
        jobs_.push_back(std::move(job));
    }
  }
  if (rule.on.size() > 1) std::ranges::stable_sort(jobs_.begin() + first, jobs_.end(), {}, &Job::order);
  if (startup_.is_starting() || step_.turn().due != kNever) return;
  for (Value& trigger : startup_.release(id)) jobs_.push_back({.instance = id, .firing = {std::move(trigger)}});
}

void Rules::evaluate_when(const Evaluation& evaluation, Conditions& conditions) {
  const InstanceId id = evaluation.instance;
  const Instance& instance = instances_[id];
  const Truth verdict = conditions.evaluate(*instances_.rule_of(id).when, inbox_);
  // No rule acts on a mix of saved and present values, and a new one waits for the start.
  if (verdict == Truth::unknown || evaluation.stale || (instance.verdict == Truth::unknown && startup_.is_starting()))
    return;
  if (verdict == Truth::no && instance.is_set) jobs_.push_back({.kind = Job::Kind::reset, .instance = id});
  if (verdict == instance.verdict) return;
  instances_.set_verdict(id, verdict);
  step_.outcome().rules.push_back(instance.rule);
  if (verdict == Truth::yes) jobs_.push_back({.instance = id, .firing = {plain_trigger(id, "when")}, .sets = true});
}

Value Rules::plain_trigger(InstanceId id, const char* kind) const {
  if (!instances_.rule_of(id).uses_trigger) return {};
  return expr::freeze(Value::object({{"kind", kind}, {"at", clock_.wall()}}));
}

/// Fills `locals`, and the firing's `named`. Returns false, with an alert, if one cannot be worked out.
bool Rules::work_out_let(Job& job, std::vector<Value>& locals) {
  const config::Rule& rule = instances_.rule_of(job.instance);
  if (rule.let == kNone) return true;
  const config::Action& let = house_.blocks[rule.let].actions.front();
  locals.resize(rule.locals.size());
  Evaluation evaluation{evaluator_, job.instance};
  evaluation.trigger = job.firing.trigger;
  evaluation.locals = &locals;
  Value named = Value::object();
  try {
    for (const auto& [local, program] : std::get<config::action::Let>(let.what).locals)
      named.as_object().set(rule.locals[local], locals[local] = evaluation.run(program));
    job.firing.named = expr::freeze(std::move(named));
  } catch (const expr::Error& error) {
    alerts_.fault(let.place, rule.name, error);
  }
  return job.firing.named.is_object();
}

/// An `if` is read once, at the firing, so it is not watched and may read the clock.
bool Rules::passes_if(Job& job, Grounds* grounds) {
  const config::Rule& rule = instances_.rule_of(job.instance);
  if (job.kind != Job::Kind::fire || (!rule.constraint && rule.let == kNone)) return true;
  std::vector<Value> locals;
  if (!work_out_let(job, locals)) return false;
  if (!rule.constraint) return true;
  Evaluation evaluation{evaluator_, job.instance};
  evaluation.trigger = job.firing.trigger;
  evaluation.locals = &locals;
  const Truth verdict = evaluate_once(evaluation, *rule.constraint);
  if (grounds != nullptr && rule.persist) {
    if (verdict != Truth::yes) *grounds = {};
    Explainer{evaluation}.add(*rule.constraint, {}, *grounds);
  }
  // What one hub found on catching up waits for the others. A person's write or request does not.
  const bool waits = startup_.is_starting() && evaluation.stale && job.is_from_device;
  if (waits && !startup_.hold(job.instance, job.firing.trigger))
    alerts_.fault(rule.place, rule.name, "10,000 firings are waiting for the hubs already, so one was dropped");
  return verdict == Truth::yes && !waits;
}

/// What decides its `when`. For a `keep` it is the line that won, and those above that would have chosen otherwise.
Grounds Rules::grounds_of(InstanceId id) const {
  const config::Rule& rule = instances_.rule_of(id);
  Grounds grounds;
  if (!rule.persist) return grounds;
  const Evaluation evaluation{evaluator_, id};
  const auto add = [&](const auto& when) {
    if (when) Explainer{evaluation}.add(*when, instances_[id].memories, grounds);
  };
  add(rule.when);
  const std::uint32_t winner = rule.keeps == kNone ? kNone : keeps_[id].line;
  if (winner != kNone) add(rule.lines[winner].when);
  for (std::uint32_t at = 0; at < std::min<std::size_t>(winner, rule.lines.size()); ++at) {
    const Value& state = rule.lines[at].state.value;
    if (winner == kNone || state.is_null() || !same_data(state, rule.lines[winner].state.value))
      add(rule.lines[at].when);
  }
  return grounds;
}

bool Rules::passes(Job& job, const Evidence& evidence, NoteId cause) {
  if (!tracer_.is_on()) return passes_if(job, nullptr);
  const bool is_event = job.kind == Job::Kind::fire && !job.sets;
  Evidence own = is_event ? Evidence{} : evidence;
  if (!is_event) {
    own.grounds = grounds_of(job.instance);
    tracer_.has_new_grounds(job.instance, own.grounds);
  }
  const bool has_passed = passes_if(job, &own.grounds);
  Author author = tracer_.author_of(job.instance);
  RuleEvent event = RuleEvent::reset;
  std::string chosen;
  if (job.kind == Job::Kind::keep) {
    const config::Rule& rule = instances_.rule_of(job.instance);
    const Value& state = job.firing.trigger["state"];

    author.place = rule.lines[keeps_[job.instance].line].place;
    event = state.is_null() ? RuleEvent::applied_line : RuleEvent::chose;
    chosen = in_words(entities_, state);
  } else if (is_event && job.is_by_clock) {
    event = has_passed ? RuleEvent::fired_on_time : RuleEvent::if_not_met_on_time;
  } else if (job.kind == Job::Kind::fire) {
    event = has_passed ? RuleEvent::fired : RuleEvent::if_not_met;
  }
  // A `becomes` has no occurrence, and follows from what it read.
  const bool has_own_cause = is_event && (job.order != 0 || job.is_by_clock || !job.hold.empty());
  job.note = tracer_.rule(author, event, has_own_cause ? job.note : cause, own, chosen);
  if (!job.hold.empty()) tracer_.follows_hold(job.note, job.hold);
  return has_passed;
}

void Rules::trace_idle(InstanceId id, const Evidence& evidence, NoteId cause, bool has_acted) {
  const bool is_manual = keeps_[id].manual_until > clock_.now();
  // That a sensor has never been heard is worth telling at the start, though nothing has happened.
  const bool is_blind = std::ranges::count(evidence.verdicts, Truth::unknown, &Evidence::Verdict::truth) > 0 &&
                        instances_.rule_of(id).keeps != kNone;
  if (!instances_.rule_of(id).on.empty() || (startup_.is_starting() && is_blind) ||
      !tracer_.is_news(id, evidence, is_manual))
    return;
  if (has_acted || !evidence.counts.empty() || startup_.is_starting() ||
      (cause == kNone && !step_.is_timer() && !is_blind))
    return;
  tell_grounds(id, evidence, cause, true);
}

/// Says why an instance does nothing. If it is not `is_woken`, only if the reasons have changed.
void Rules::tell_grounds(InstanceId id, Evidence evidence, NoteId cause, bool is_woken) {
  const KeepState& keep = keeps_[id];
  const RuleEvent event = instances_.rule_of(id).keeps == kNone
                              ? (instances_[id].verdict == Truth::yes ? RuleEvent::stays_set : RuleEvent::when_not_met)
                          : keep.manual_until > clock_.now() ? RuleEvent::left_to_person
                          : keep.wanted.is_null()            ? RuleEvent::left_alone
                                                             : RuleEvent::still_chooses;
  evidence.grounds = grounds_of(id);
  const bool is_as_ever = event == RuleEvent::stays_set || event == RuleEvent::still_chooses;
  if (!tracer_.has_new_grounds(id, evidence.grounds) && (is_as_ever || !is_woken)) return;
  tracer_.rule(tracer_.author_of(id), event, cause, evidence,
               event == RuleEvent::still_chooses ? setting_in_words(entities_, keep.wanted) : "");
}

void Rules::review_grounds() {
  std::vector<std::pair<VariableId, NoteId>> open = tracer_.take_stirred();
  std::set<Watcher> seen;
  // The earliest is nearest to the first cause.
  for (std::size_t at = 0; at < open.size() && !startup_.is_starting(); ++at) {
    const NoteId cause = open[at].second;
    scheduler_.watchers().for_each_of({Cell::Kind::variable, open[at].first}, [&](Watcher each) {
      if (!seen.insert(each).second) return;
      if (each.kind == Watcher::Kind::variable) open.emplace_back(each.index, cause);
      if (each.kind != Watcher::Kind::instance || instances_[each.index].life != Instance::Life::active) return;
      const config::Rule& rule = instances_.rule_of(each.index);
      if (rule.persist && rule.on.empty() && (rule.when || rule.keeps != kNone) &&
          instances_.is_enabled(instances_[each.index].rule) && (cause != kNone || step_.is_timer()))
        tell_grounds(each.index, {}, cause, false);
    });
  }
}

void Rules::add_orders(InstanceId id) {
  for (const std::uint32_t position : inbox_) {
    const Occurrence& order = scheduler_.happened()[position];
    const auto traced = [&](RuleEvent event) {
      return tracer_.is_on() ? tracer_.rule(tracer_.author_of(id), event, order.note) : kNone;
    };
    if (order.kind == Occurrence::Kind::hangup)
      jobs_.push_back({.kind = Job::Kind::hang_up, .instance = id, .firing = {.request = order.ticket}});
    if (order.kind == Occurrence::Kind::run)
      jobs_.push_back({.instance = id, .firing = {plain_trigger(id, "run")}, .note = traced(RuleEvent::ran)});
    if (order.kind == Occurrence::Kind::run_reset)
      jobs_.push_back({.kind = Job::Kind::reset, .instance = id, .note = traced(RuleEvent::reset)});
  }
}

void Rules::react() {
  // Where one `keep` hands over to another under a group constraint, the off must come first.
  const auto goes_early = [](const Job& job) {
    return job.kind != Job::Kind::keep || !expr::to_truth(job.firing.trigger["state"]);
  };
  if (jobs_.size() > 1) std::ranges::stable_partition(jobs_, goes_early);
  for (Job& job : jobs_) {
    if (!step_.is_refused()) carry_out(std::move(job));
  }
  recycle(jobs_);
}

void Rules::fire(Job job) {
  // A rule in shadow leaves a request, and a write, to others.
  if (evaluator_.shadow.covers_instance(job.instance)) job.firing.request = job.write = 0;
  // One that was started by `run` has passed by its `if`, and its `let` with it.
  if (std::vector<Value> locals; job.firing.named.is_null() && !work_out_let(job, locals)) return;
  const bool is_request = job.firing.request != 0;
  // The first rule that will have a request takes it.
  if (is_request && !step_.take_request()) return;
  if (job.sets && instances_.set_flag(job.instance, true)) derived_.refresh();
  if (runs_.fire(job.instance, std::move(job.firing), job.write)) return;
  tracer_.was_busy(job.note);
  if (is_request)
    step_.outcome().verdict = {Verdict::Status::busy, "the rule " + instances_.rule_of(job.instance).name + " is busy"};
}

void Rules::carry_out(Job job) {
  const InstanceId id = job.instance;
  const RuleId rule = instances_[id].rule;
  Budget& budget = step_.budget_of(rule);
  const std::size_t occurrences = scheduler_.upcoming().size();
  const bool was_set = instances_[id].is_set;
  const bool may_start =
      !budget.stopped && instances_.is_enabled(rule) && instances_[id].life == Instance::Life::active;
  const Tracer::Because because{tracer_, job.note};
  switch (job.kind) {
    case Job::Kind::resume: runs_.resume(id, job.resumption); break;
    case Job::Kind::hang_up: runs_.hang_up(id, job.firing.request); break;
    case Job::Kind::fire:
      if (may_start) fire(std::move(job));
      break;
    case Job::Kind::keep:
      if (!may_start) break;
      upkeep_.apply_keep(id, job.firing.trigger);
      derived_.refresh();
      break;
    case Job::Kind::reset:
      if (!may_start) break;
      if (instances_.set_flag(id, false)) derived_.refresh();
      runs_.reset(id);
      break;
    case Job::Kind::tidy: break;
  }
  runs_.drain_queue(id);
  for (const Change& change : changes_.take_finished(id, runs_.activity(id)))
    upkeep_.put_back(change, house_.rules[rule].name);
  // A rule that only listens to a runaway is no part of it.
  const bool caused_more =
      scheduler_.upcoming().size() > occurrences || instances_[id].is_set != was_set || scheduler_.is_awake(id);
  if (caused_more && std::exchange(budget.last_round, step_.round()) != step_.round() &&
      ++budget.rounds >= step_.limits().rounds)
    runs_.stop_runaway(rule, "it set itself off again and again in one step");
}

}  // namespace lamplighter::engine
