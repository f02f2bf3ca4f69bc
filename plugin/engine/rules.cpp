#include "engine/rules.hpp"

#include <algorithm>

#include "engine/changes.hpp"
#include "engine/derived.hpp"
#include "engine/instances.hpp"
#include "engine/keep.hpp"
#include "engine/trace.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

using Life = Instance::Life;

constexpr std::size_t kMostHeldFirings = 10'000;

Value plain_trigger(const Core& core, const config::Rule& rule, const char* kind) {
  return rule.uses_trigger ? expr::freeze(Value::object({{"kind", kind}, {"at", core.wall()}})) : Value{};
}

/// Constraints are read once, at the firing, so they are not watched and may read the clock.
bool passes(Core& core, const Job& job, Trail* trail) {
  const InstanceId id = job.instance;
  const config::Rule& rule = core.rule_of(id);
  if (!rule.constraint) return true;
  Evaluation evaluation{core, id};
  evaluation.trigger = job.firing.trigger;
  evaluation.trail = trail;
  Memories none;
  Judge judge{evaluation, none};
  judge.owner = rule.name;
  const Truth verdict = judge.follow(*rule.constraint, {});
  // What one hub found on catching up waits for the others. A person's write or request does not.
  const bool holds = core.starting && evaluation.stale && job.is_from_device;
  if (holds && core.held_firings.size() < kMostHeldFirings) {
    core.held_firings.emplace_back(id, job.firing.trigger);
  } else if (holds) {
    core.fault(rule.place, rule.name, "10,000 firings are waiting for the hubs already, so one was dropped");
  }
  return verdict == Truth::yes && !holds;
}

/// Adds the jobs that a rule's `when` or `on` calls for, before its constraints are considered.
void judge_triggers(Evaluation& evaluation, Judge& judge, std::span<const std::uint32_t> inbox,
                    std::vector<Job>& jobs) {
  Core& core = evaluation.core;
  const InstanceId id = evaluation.instance;
  const config::Rule& rule = core.rule_of(id);
  for (const config::Test& test : rule.tracked) judge.follow(test, inbox);
  const auto first = std::ssize(jobs);
  for (const config::Event& event : rule.on) {
    for (Judge::Match& match : judge.matches(event, inbox, rule.uses_trigger)) {
      Job job{.instance = id, .firing = {std::move(match.trigger)}};
      if (match.occurrence != nullptr) {
        job.order = match.occurrence->sequence;
        job.note = match.occurrence->note;
        job.write = match.occurrence->written ? match.occurrence->write : 0;
        job.is_from_device = match.occurrence->kind == Occurrence::Kind::entity && !match.occurrence->written;
        if (event.kind == config::Event::Kind::request) job.firing.request = match.occurrence->ticket;
      }
      // One occurrence fires a rule once, however many of its events it matches.
      if (job.order == 0 || rule.on.size() == 1 ||
          std::find_if(jobs.begin() + first, jobs.end(), [&](const Job& other) { return other.order == job.order; }) ==
              jobs.end()) {
        jobs.push_back(std::move(job));
      }
    }
  }
  if (rule.on.size() > 1)
    std::stable_sort(jobs.begin() + first, jobs.end(), [](const Job& a, const Job& b) { return a.order < b.order; });
  if (!core.held_firings.empty() && !core.starting && core.horizon == kNever) {
    for (const auto& [instance, trigger] : core.held_firings) {
      if (instance == id) jobs.push_back({.instance = id, .firing = {trigger}});
    }
    drop_held_firings(core, id);
  }
  if (!rule.when) return;

  const Truth verdict = judge.follow(*rule.when, inbox);
  const Instance& instance = core.state.instances[id];
  // No rule acts on a mix of saved and present values, and a new one waits for the start.
  if (verdict == Truth::unknown || evaluation.stale || (instance.verdict == Truth::unknown && core.starting)) return;
  if (verdict == Truth::no && instance.is_set) jobs.push_back({.kind = Job::Kind::reset, .instance = id});
  if (verdict == instance.verdict) return;
  core.state.instances.edit(id).verdict = verdict;
  core.outcome.rules.push_back(instance.rule);
  if (verdict == Truth::yes)
    jobs.push_back({.instance = id, .firing = {plain_trigger(core, rule, "when")}, .sets = true});
}

/// The lines of a `keep` below the one that won had no part in it.
void drop_lower_lines(Trail& trail, const config::Rule& rule, std::uint32_t winner) {
  if (winner == kNone || winner + 1 >= rule.lines.size()) return;
  std::erase_if(trail.verdicts,
                [&](const Trail::Verdict& each) { return each.test->place >= rule.lines[winner + 1].place; });
  if (trail.verdicts.empty()) trail.reads.clear();
}

/// Drops the firings whose constraints fail, and notes what became of each.
void apply_constraints(Core& core, InstanceId id, const Trail& trail, NoteId cause, std::vector<Job>& jobs,
                       std::ptrdiff_t first) {
  const auto fails = [&](Job& job) {
    if (!core.is_tracing) return job.kind == Job::Kind::fire && !passes(core, job, nullptr);
    const bool is_event = job.kind == Job::Kind::fire && !job.sets;
    Trail own = is_event ? Trail{} : trail;
    const bool is_stopped = job.kind == Job::Kind::fire && !passes(core, job, &own);
    const config::Rule& rule = core.rule_of(id);
    if (job.kind == Job::Kind::keep) drop_lower_lines(own, rule, core.state.instances[id].line);
    const Value& chosen = job.firing.trigger["state"];
    const std::string occasion = is_event && job.order == 0 ? " at its time" : "";
    const std::string text = is_stopped                     ? "did not fire" + occasion + ": its `if` was not met"
                             : job.kind == Job::Kind::fire  ? "fired" + occasion
                             : job.kind == Job::Kind::reset ? "reset"
                             : chosen.is_null()             ? "applied its line"
                                                            : "chose " + in_words(core, chosen);
    job.note = trace_finding(core, speaker_of(core, id), is_stopped ? Note::Kind::blocked : Note::Kind::fired, text,
                             own, is_event ? job.note : cause);
    if (job.kind == Job::Kind::keep && job.note != kNone)
      core.outcome.notes[job.note].place = rule.lines[core.state.instances[id].line].place;
    return is_stopped;
  };
  auto kept = jobs.begin() + first;
  for (auto job = kept; job != jobs.end(); ++job) {
    if (!fails(*job)) std::iter_swap(kept++, job);
  }
  jobs.erase(kept, jobs.end());
}

/// Notes a judging that led to nothing, unless that is no news: a sensor may report every second.
void trace_idle(Core& core, InstanceId id, const Trail& trail, NoteId cause, bool has_acted) {
  const Instance& instance = core.state.instances[id];
  const config::Rule& rule = core.rule_of(id);
  std::uint64_t verdicts = instance.manual_until > core.now() ? 1 : 0;
  for (const Trail::Verdict& each : trail.verdicts)
    verdicts = (verdicts * 3) + static_cast<std::uint64_t>(each.truth) + 1;
  for (const Trail::Read& each : trail.reads) {
    const Facts& facts = each.cell.kind == Cell::Kind::entity ? core.facts(each.cell.index)
                                                              : core.state.variables[each.cell.index].facts;
    verdicts = (verdicts * 3) + (facts.value.is_bool() && facts.is_on() ? 1 : 0);
  }
  if (std::exchange(core.noted_verdicts[id], verdicts) == verdicts || has_acted || !trail.counts.empty() ||
      !rule.on.empty() || core.starting || (cause == kNone && (core.horizon == kNever || core.replan)))
    return;
  const char* text = rule.keeps == kNone
                         ? (instance.verdict == Truth::yes ? nullptr : "did not fire: its `when` was not met")
                     : instance.manual_until > core.now() ? "left it to whoever changed it last, by its `manual` line"
                     : instance.wanted.is_null()          ? "left it alone"
                                                          : nullptr;
  if (text != nullptr) trace_finding(core, speaker_of(core, id), Note::Kind::blocked, text, trail, cause);
}

NoteId trace_order(Core& core, InstanceId id, const Occurrence& order) {
  return core.is_tracing ? trace_finding(core, speaker_of(core, id), Note::Kind::fired,
                                         order.kind == Occurrence::Kind::run ? "ran" : "reset", {}, order.note)
                         : kNone;
}

void add_orders(Core& core, InstanceId id, std::span<const std::uint32_t> inbox, std::vector<Job>& jobs) {
  for (const std::uint32_t position : inbox) {
    const Occurrence& occurrence = core.happened[position];
    if (occurrence.kind == Occurrence::Kind::hangup)
      jobs.push_back({.kind = Job::Kind::hang_up, .instance = id, .firing = {.request = occurrence.ticket}});
    if (occurrence.kind == Occurrence::Kind::run)
      jobs.push_back({.instance = id,
                      .firing = {plain_trigger(core, core.rule_of(id), "run")},
                      .note = trace_order(core, id, occurrence)});
    if (occurrence.kind == Occurrence::Kind::run_reset)
      jobs.push_back({.kind = Job::Kind::reset, .instance = id, .note = trace_order(core, id, occurrence)});
  }
}

void do_firing(Core& core, Job job) {
  const bool is_request = job.firing.request != 0;
  // The first rule that will have a request takes it.
  if (is_request && std::exchange(core.open_request, 0) == 0) return;
  if (job.sets) set_flag(core, job.instance, true);
  const bool is_taken = fire(core, job.instance, std::move(job.firing), job.write);
  if (!is_taken && job.note != kNone) core.outcome.notes[job.note].text += ", but was still busy";
  if (!is_taken && is_request) {
    core.outcome.verdict = {Verdict::Status::busy, "the rule " + core.rule_of(job.instance).name + " is busy"};
  }
}

void hang_up(Core& core, InstanceId id, std::uint64_t request) {
  core.request_holders.erase(request);
  Instance& instance = core.state.instances.edit(id);
  std::erase_if(instance.queue, [&](const Firing& firing) { return firing.request == request; });
  const auto run = std::ranges::find(instance.runs, request, [](const Run& each) { return each.firing.request; });
  if (run == instance.runs.end()) return;
  run->firing.request = 0;
  stop_runs(core, id, [gone = run->id](const Run& each) { return each.id == gone; });
}

}  // namespace

void judge_instance(Core& core, InstanceId id, std::vector<Job>& jobs) {
  Attention& attention = core.instance_attention[id];
  std::vector<std::uint32_t> inbox = std::move(attention.inbox);
  attention.queued = false;
  const Instance& instance = core.state.instances[id];
  if (instance.life == Life::free) return;
  const config::Rule& rule = core.rule_of(id);
  Evaluation evaluation{core, id};
  evaluation.watcher = {Watcher::Kind::instance, id};
  evaluation.may_read_clock = rule.uses_alarm;
  core.watchers.begin(evaluation.watcher);

  const auto first = std::ssize(jobs);
  if (instance.life == Life::active && core.state.rules[instance.rule].enabled) {
    Memories memories = instance.memories;
    Judge judge{evaluation, memories};
    judge.owner = rule.name;
    Trail trail;
    if (core.is_tracing && rule.persist) evaluation.trail = &trail;
    if (rule.keeps == kNone) {
      judge_triggers(evaluation, judge, inbox, jobs);
    } else if (Value setting = judge_keep(evaluation, judge, inbox); !setting.is_null()) {
      jobs.push_back({.kind = Job::Kind::keep, .instance = id, .firing = {std::move(setting)}});
    }
    if (judge.should_remember() && memories != instance.memories)
      core.state.instances.edit(id).memories = std::move(memories);
    NoteId cause = core.is_tracing ? latest_cause(core, trail, inbox) : kNone;
    if (core.is_tracing && cause == kNone) cause = enabling_note(core, instance.rule);
    if (std::exchange(evaluation.trail, nullptr) != nullptr) {
      if (!trail.counts.empty() && !evaluation.stale) trace_counts(core, speaker_of(core, id), trail, cause);
      trace_idle(core, id, trail, cause, std::ssize(jobs) > first);
    }
    apply_constraints(core, id, trail, cause, jobs, first);
  }
  add_orders(core, id, inbox, jobs);
  auto timed = first;
  for (Resumption& over : judge_waits(evaluation, inbox)) {
    const auto at = over.is_timed ? jobs.begin() + timed++ : jobs.end();
    jobs.insert(at, {.kind = Job::Kind::resume, .instance = id, .resumption = std::move(over)});
  }
  if (!instance.queue.empty() && !core.starting) jobs.push_back({.kind = Job::Kind::drain, .instance = id});
  if (has_loose_changes(core, id)) jobs.push_back({.kind = Job::Kind::tidy, .instance = id});
  core.set_timer(evaluation.watcher, evaluation.wake);
  if (evaluation.wake != kNever) core.outcome.rules.push_back(instance.rule);
  // The next round reuses its memory.
  inbox.clear();
  if (attention.inbox.empty()) attention.inbox = std::move(inbox);
}

void do_job(Core& core, Job job) {
  const InstanceId id = job.instance;
  const RuleId rule = core.state.instances[id].rule;
  Spending& spent = core.spending_of(rule);
  const std::size_t occurrences = core.agenda.occurrences.size();
  const bool was_set = core.state.instances[id].is_set;
  const bool may_start =
      !spent.stopped && core.state.rules[rule].enabled && core.state.instances[id].life == Life::active;
  const Because because{core, job.note};
  if (job.kind == Job::Kind::resume) {
    resume(core, id, job.resumption);
  } else if (job.kind == Job::Kind::hang_up) {
    hang_up(core, id, job.firing.request);
  } else if (may_start && job.kind == Job::Kind::fire) {
    do_firing(core, std::move(job));
  } else if (may_start && job.kind == Job::Kind::keep) {
    apply_keep(core, id, job.firing.trigger);
    refresh_variables(core);
  } else if (may_start && job.kind == Job::Kind::reset) {
    set_flag(core, id, false);
    start_reset(core, id);
  }
  drain_queue(core, id);
  tidy_changes(core, id);
  // A rule that only listens to a runaway is no part of it.
  const bool caused_more = core.agenda.occurrences.size() > occurrences || core.state.instances[id].is_set != was_set ||
                           core.instance_attention[id].queued;
  if (caused_more && std::exchange(spent.last_round, core.round) != core.round &&
      ++spent.rounds >= core.limits.rounds) {
    stop_runaway(core, rule, "it set itself off again and again in one step");
  }
}

}  // namespace lamplighter::engine
