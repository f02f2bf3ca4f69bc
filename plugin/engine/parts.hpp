#pragma once

#include <memory>

#include "engine/rules/inputs.hpp"
#include "engine/rules/rounds.hpp"

namespace lamplighter::engine {

/// The parts of one engine, wired together. Each is given only parts above it, so nothing calls upwards. Only what
/// concerns them all sees this: saving, restoring, the view, and the engine itself.
struct Parts {
  Parts(std::shared_ptr<const House> given, const Engine::Options& options)
      : shared_house{std::move(given)}, options{options} {}

  [[nodiscard]] const House& house() const { return *shared_house; }

  std::shared_ptr<const House> shared_house;
  Engine::Options options;

  UndoLog undo;
  Unsaved unsaved;
  Clock clock;
  Counters counters{undo, options.seed};
  Step step{{house()}, options.limits};
  Startup startup{{house(), clock, undo}};
  Scheduler scheduler{{house(), undo}};

  Entities entities{{house(), clock, undo, unsaved, counters, step, scheduler}};
  Variables variables{{house(), clock, undo, unsaved, counters, step, scheduler}};
  Instances instances{{house(), undo, unsaved, step, scheduler}};
  Shadow shadow{{house(), entities, instances}, options.lifts_shadow};

  Tracer tracer{{house(), clock, scheduler, entities, variables, instances, undo, step}};
  Alerts alerts{{house(), clock, undo, unsaved, counters, step, tracer}};
  Publisher publisher{{counters, scheduler, tracer, alerts}};

  Commands commands{
      {house(), clock, startup, undo, unsaved, counters, step, scheduler, entities, tracer, alerts, publisher}};
  Reports reports{{house(), clock, scheduler, variables, step, startup, entities, tracer, alerts, publisher, commands}};

  ScratchMachine machine;
  Evaluator evaluator{{house(), clock, startup, entities, variables, instances, shadow, commands, counters, step,
                       scheduler, alerts, machine}};
  Derived derived{
      {house(), entities, evaluator, clock, step, startup, scheduler, variables, tracer, alerts, publisher}};

  Keeps keeps{{house(), clock, startup, entities, evaluator, undo, unsaved, scheduler, instances, alerts, commands}};
  Constraints constraints{
      {house(), clock, step, startup, scheduler, entities, variables, commands, evaluator, keeps, undo, alerts}};
  Changes changes{{startup, entities, instances, commands, undo, unsaved, step, scheduler}};
  Pipeline pipeline{{house(), clock, startup, scheduler, instances, shadow, constraints, step, entities, variables,
                     tracer, alerts, publisher, commands, keeps, changes}};
  Upkeep upkeep{
      {house(), startup, instances, changes, step, entities, tracer, alerts, commands, keeps, constraints, pipeline}};

  Runs runs{{house(), clock, ActionUses{evaluator, instances, commands, tracer, publisher, derived, pipeline}, undo,
             unsaved, counters, step, startup, scheduler, instances, tracer, alerts, publisher, changes}};
  ForEach for_each{{house(), undo, entities, variables, step, instances, alerts, derived, changes, upkeep, runs}};
  Handovers handovers{{house(), entities, shadow, runs, step, instances, alerts, changes}};
  Rules rules{{house(), clock, entities, evaluator, constraints, step, startup, scheduler, instances, tracer, alerts,
               derived, keeps, changes, upkeep, runs}};
  Rounds rounds{{house(), evaluator, undo, step, scheduler, entities, tracer, alerts, derived, constraints, pipeline,
                 upkeep, runs, for_each, handovers, rules}};
  Inputs inputs{{house(), scheduler, instances, step, entities, variables, tracer, alerts, publisher, commands, reports,
                 changes, pipeline, runs, handovers}};
};

}  // namespace lamplighter::engine
