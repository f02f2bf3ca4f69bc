#pragma once

#include <span>
#include <vector>

#include "engine/rules/runs.hpp"
#include "engine/writes/upkeep.hpp"

namespace lamplighter::engine {

struct RulesUses {
  const House& house_;
  const Clock& clock_;
  const Entities& entities_;
  const Evaluator& evaluator_;
  const Constraints& constraints_;
  Step& step_;
  Startup& startup_;
  Scheduler& scheduler_;
  Instances& instances_;
  Tracer& tracer_;
  Alerts& alerts_;
  Derived& derived_;
  Keeps& keeps_;
  Changes& changes_;
  Upkeep& upkeep_;
  Runs& runs_;
};

/// The two halves of a round: deciding what each rule that is awake does, and doing it.
class Rules : Uses<RulesUses> {
 public:
  using Uses::Uses;

  /// Evaluates every instance on the agenda against the same state, which it changes for nobody else.
  void evaluate_all();
  /// Carries out what that found, in the order of the rules' names.
  void react();
  /// For `why`, once a step has come to rest: a rule is not woken by a named condition that stays as it was, though its
  /// reasons may have changed.
  void review_grounds();

 private:
  struct Job {
    enum class Kind : std::uint8_t { fire, reset, resume, keep, hang_up, tidy };

    Kind kind = Kind::fire;
    InstanceId instance = kNone;
    /// For `keep`, the trigger is the setting to apply.
    Firing firing;
    /// The occurrence that fired it, and the write that this came from.
    Sequence order = 0;
    Sequence write = 0;
    /// A `when` rose, as opposed to an event or an order to run.
    bool sets = false;
    bool is_from_device = false;
    bool is_by_clock = false;
    /// See Match.
    std::string hold = {};
    Resumption resumption;
    NoteId note = kNone;
  };

  void evaluate(InstanceId id);
  /// Adds the jobs that a rule's `when`, `on` or `keep` calls for.
  void evaluate_triggers(Evaluation& evaluation);
  void evaluate_events(InstanceId id, Conditions& conditions);
  void evaluate_when(const Evaluation& evaluation, Conditions& conditions);
  /// Whether a job gets past its rule's `if`. It notes what became of it.
  bool passes(Job& job, const Evidence& evidence, NoteId cause);
  bool work_out_let(Job& job, std::vector<Value>& locals);
  bool passes_if(Job& job, Grounds* grounds);
  [[nodiscard]] Grounds grounds_of(InstanceId id) const;
  /// Notes an evaluation that led to nothing, unless that is no news.
  void tell_grounds(InstanceId id, Evidence evidence, NoteId cause, bool is_woken);
  void trace_idle(InstanceId id, const Evidence& evidence, NoteId cause, bool has_acted);
  void add_orders(InstanceId id);
  [[nodiscard]] Value plain_trigger(InstanceId id, const char* kind) const;

  void carry_out(Job job);
  void fire(Job job);

  // These last for one round. They are members so that their memory is used again.
  std::vector<InstanceId> awake_;
  std::vector<std::uint32_t> inbox_;
  std::vector<Job> jobs_;
};

}  // namespace lamplighter::engine
