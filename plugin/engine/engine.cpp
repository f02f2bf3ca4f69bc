#include "engine/engine.hpp"

#include <algorithm>

#include "engine/inspect.hpp"
#include "engine/persist/records.hpp"
#include "engine/persist/reload.hpp"

namespace lamplighter::engine {
namespace {

/// Of one timer for one moment. No house needs it: it keeps a fault of ours from stopping the whole house.
constexpr int kMostIdleWakes = 100'000;

}  // namespace

/// An engine for one house. It decides which steps to play: for the start, for each timer that is due, and for the
/// input.
class Engine::Running : public Parts {
 public:
  using Parts::Parts;

  void start(Now now, const std::vector<Record>& saved) {
    restore_counters(clock, counters, saved);
    records.note_stored(saved);
    const Millis last_saved = clock.now();
    clock.start(now);
    startup.begin(counters.latest());
    counters.next();
    records.adopt(restore(*this, saved, Occasion::start), true);
    const Millis last_seen = clock.knows_outage() ? last_saved : std::min(last_saved, clock.now() - kGuardedLife - 1);
    entities.begin_after_outage(last_seen);
    variables.begin_after_outage(last_seen);
    commands.begin_after_outage();
    runs.begin_after_outage(last_seen);
    startup.await_all(entities.size());
    review(Origin::load);
    catch_up(now);
  }

  void resume(Now now, const std::vector<Record>& saved) {
    restore_counters(clock, counters, saved);
    records.note_stored(saved);
    clock.start(now);
    records.adopt(restore(*this, saved, Occasion::resumption), true);
    // The engine that was saved went on without a break, so it put no binding or group right here.
    replan([&] { wake_everything(); });
    catch_up(now);
  }

  void take_over(Now now, Running& old) {
    old.step.begin_call();
    old.catch_up(now);
    end_removed_runs(old, house());
    std::vector<Record> saved;
    old.records.all(false, adding_to(saved));
    clock = old.clock;
    counters.restore(old.counters.saved());
    records.carry_over(old.records);
    records.adopt(restore(*this, saved, Occasion::reload), false);
    const std::vector<Occurrence> left_over = carry_over(old, *this);
    review(Origin::load);
    play(Origin::load, [&] {
      for (const Occurrence& occurrence : left_over) publisher.publish(occurrence);
    });
    // What is due already fell due while its rule was away, or through the edit.
    catch_up(now, Origin::load);
  }

  void take(Now now, const Input& input) {
    step.begin_call();
    catch_up(now);
    rounds.play_step([&] { inputs.apply(input); });
    if (step.take_request()) step.outcome().verdict = {Verdict::Status::not_found, "no rule takes this request"};
    if (startup.is_starting() || scheduler.timers().next() <= clock.now()) catch_up(now);
  }

  [[nodiscard]] Millis next_deadline() const {
    return std::min({scheduler.timers().next(), clock.next_look(),
                     startup.is_starting() ? startup.deadline() : records.next_put_back()});
  }

  [[nodiscard]] const Outcome& checked_outcome() const {
    const auto check = [](const auto&... owners) { (owners.check(), ...); };
    if (options.checks_itself)
      check(startup, scheduler, entities, variables, instances, commands, keeps, constraints, changes, runs);
    return step.outcome();
  }

  Records records{{*this, unsaved}};

 private:
  template <class Begin>
  void play(Origin origin, const Begin& begin) {
    rounds.play_step([&] {
      step.set_origin(origin);
      begin();
    });
  }

  /// One step in which all is evaluated afresh, and timers that are overdue wait their turn.
  void replan(const std::function<void()>& begin) {
    step.set_turn({kLongAgo, true});
    rounds.play_step(begin);
    step.set_turn({});
  }

  /// The same, with the bindings and constraints that no change has set off.
  void review(Origin origin, const std::vector<bool>& late_adapters = {}) {
    if (origin == Origin::load) startup.note_load();
    replan([&] {
      step.set_origin(origin);
      if (clock.is_set()) alerts.clear("clock");
      if (!clock.is_set() && !alerts.has("clock")) alerts.warn("clock", kClockAlert);
      if (origin == Origin::load) reports.forget_trouble_of_others();
      if (!late_adapters.empty()) reports.give_up_on(late_adapters);
      wake_everything();
      if (!startup.is_starting()) upkeep.enforce_all();
    });
  }

  void wake_everything() {
    for (VariableId id = 0; id < variables.size(); ++id) {
      const config::Variable& variable = house().variables[id];
      if (variable.is_computed()) scheduler.wake({Watcher::Kind::variable, id});
      if (variable.rule != kNone) scheduler.for_each_changed(variable.rule);
    }
    for (InstanceId id = 0; id < instances.size(); ++id) {
      scheduler.wake_instance(id);
      // An edit may have disabled it.
      const auto is_tidying = [](const Run& run) { return run.part == Run::Part::finally; };
      const bool is_at_work = instances[id].is_set || !std::ranges::all_of(runs[id].runs, is_tidying);
      if (!is_at_work || instances.is_enabled(instances[id].rule)) continue;
      runs.forget_verdicts(id);
      runs.stop_all(id);
      changes.mark(id, Change::Fate::abandoned);
    }
    for (EntityId id = 0; id < entities.size(); ++id) {
      entities.start_off_after(id);
      commands.schedule(id);
    }
    derived.refresh();
  }

  /// Moves the clock on, and plays a step for everything that has fallen due.
  void catch_up(Now now, Origin origin = Origin::live) {
    if (const auto [is_news, further_outage] = clock.advance(now); is_news) {
      step.outcome().needs_saving_now = true;
      const Ageing ageing{startup, further_outage};
      const auto age = [&](auto&... owners) { (owners.age(ageing), ...); };
      if (further_outage > 0) age(entities, variables, instances, keeps, runs);
      review(Origin::late);
    }
    const bool is_ready = startup.is_ready();
    if (is_ready) review(Origin::load, startup.finish());
    run_timers(origin);
    if (!startup.is_starting() && records.next_put_back() <= clock.now()) {
      Decoder decoder{entities, reports};
      const auto due = records.take_put_backs(decoder);
      play(Origin::load, [&] {
        for (const auto& [rule, change] : due) upkeep.put_back(change, rule);
      });
    }
    if (!is_ready) return;
    play(Origin::load, [&] {
      publisher.publish({.kind = Occurrence::Kind::start});
      for (const auto& [instance, trigger] : startup.held()) scheduler.wake_instance(instance);
    });
    startup.drop_held();
  }

  void run_timers(Origin origin) {
    Timers& timers = scheduler.timers();
    std::pair<Watcher, Millis> latest;
    for (int repeats = 0; timers.next() <= clock.now();) {
      const Millis due = timers.next();
      const Watcher watcher = timers.pop();
      repeats = std::exchange(latest, {watcher, due}) == std::pair{watcher, due} ? repeats + 1 : 0;
      if (repeats == kMostIdleWakes) {
        alerts.raise("timer",
                     "a timer went off again and again to no effect, and was dropped; this is a fault in Lamplighter");
        continue;
      }
      step.set_turn({due});
      play(clock.now() - due > kGuardedLife ? Origin::late : origin,
           [&] { watcher.kind == Watcher::Kind::entity ? upkeep.wake(watcher.index) : scheduler.wake(watcher); });
    }
    step.set_turn({});
  }
};

void Engine::adopt(std::unique_ptr<Running> running) {
  running_ = std::move(running);
  view_.parts_ = running_.get();
}

Parts& Engine::parts() { return *running_; }
const Records& Engine::records() const { return running_->records; }

Engine::Engine(std::shared_ptr<const House> house, Options options) {
  adopt(std::make_unique<Running>(std::move(house), options));
}

Engine::Engine(const Engine& other) { *this = other; }
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

Engine& Engine::operator=(const Engine& other) {
  if (this == &other) return *this;
  // The parts stay wired to their own house, so another house needs new ones.
  if (!running_ || running_->shared_house != other.running_->shared_house)
    adopt(std::make_unique<Running>(other.running_->shared_house, other.running_->options));
  *running_ = *other.running_;
  return *this;
}

void Engine::preset(const std::string& name, const Value& value) { running_->inputs.preset(name, value); }

const Outcome& Engine::start(Now now, const std::vector<Record>& saved) {
  running_->start(now, saved);
  return running_->checked_outcome();
}

const Outcome& Engine::resume(Now now, const std::vector<Record>& saved) {
  running_->resume(now, saved);
  return running_->checked_outcome();
}

const Outcome& Engine::step(Now now, const Input& input) {
  running_->take(now, input);
  return running_->checked_outcome();
}

bool Engine::would_end_runs(const House& next) const { return !losing_their_finally(*running_, next).empty(); }

const Outcome& Engine::reload(Now now, std::shared_ptr<const House> house) {
  auto next = std::make_unique<Running>(std::move(house), running_->options);
  next->take_over(now, *running_);
  adopt(std::move(next));
  return running_->checked_outcome();
}

std::optional<Millis> Engine::wake_at() const {
  const Millis deadline = running_->next_deadline();
  return deadline == kNever ? std::nullopt : std::optional{running_->clock.steady_at(deadline)};
}

bool Engine::has_unsaved(Worth least) const { return running_->records.has_changes(least); }
void Engine::take_unsaved(Worth least, const RecordSink& sink) { running_->records.take_changes(least, sink); }
void Engine::forget_saved() { running_->records.forget_stored(); }
void Engine::snapshot(const RecordSink& sink) const { running_->records.all(true, sink); }

std::vector<Record> Engine::take_unsaved() {
  std::vector<Record> records;
  take_unsaved(Worth::unused, adding_to(records));
  return records;
}

std::vector<Record> Engine::snapshot() const {
  std::vector<Record> records;
  snapshot(adding_to(records));
  return records;
}

void Engine::set_tracing(bool on) { running_->tracer.set_on(on); }
void Engine::set_random(std::uint64_t state) { running_->counters.random().state = state; }

Value Engine::evaluate(const expr::Program& program) { return evaluate(program, {}, {}).value; }

Engine::Evaluated Engine::evaluate(const expr::Program& program, std::span<const Value> arguments,
                                   std::string_view prefix) {
  return engine::evaluate(running_->evaluator, program, arguments, prefix);
}

std::vector<std::pair<std::string, ConditionStatus>> Engine::inspect(InstanceId instance) {
  return engine::inspect(running_->evaluator, running_->keeps[instance], instance);
}

}  // namespace lamplighter::engine
