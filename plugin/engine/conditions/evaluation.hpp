#pragma once

#include <vector>

#include "engine/devices/commands.hpp"
#include "engine/state/shadow.hpp"
#include "expr/machine.hpp"

namespace lamplighter::engine {

/// A write to an entity or a variable.
struct Write {
  EntityId entity = kNone;
  VariableId variable = kNone;
  Value value;
  /// Where a script file makes it, for `why`.
  Place place = {};
};

/// What `refuse()` throws, to end a script with nothing done.
struct Refused : expr::Error {
  using Error::Error;
};

/// A machine holds only scratch memory, so there is nothing to copy with the engine.
struct ScratchMachine : expr::Machine {
  ScratchMachine& operator=(const ScratchMachine& /*other*/) {
    return *this;
  }  // NOLINT(bugprone-unhandled-self-assignment)
};

/// Expressions and conditions read the whole house. They change only the random generator, their budget and origin,
/// what they watch, and the alerts.
struct EvaluatorUses {
  const House& house;
  const Clock& clock;
  const Startup& startup;
  const Entities& entities;
  const Variables& variables;
  const Instances& instances;
  const Shadow& shadow;
  const Commands& commands;
  Counters& counters;
  Step& step;
  Scheduler& scheduler;
  Alerts& alerts;
  expr::Machine& machine;
};
using Evaluator = Uses<EvaluatorUses>;

/// Runs expressions at one place: in a variable, a rule's instance, or a run. It throws expr::Error.
class Evaluation : public expr::Host {
 public:
  explicit Evaluation(const Evaluator& evaluator) : in{evaluator} {}
  Evaluation(const Evaluator& evaluator, InstanceId id);

  virtual Value run(config::ProgramId program);
  /// Entities stay entities.
  Value field(const config::Field& field);
  /// With every entity replaced by its state.
  Value data(const config::Field& field) { return settled(this->field(field)); }
  Value settled(const Value& value);
  /// A field that must have a known value of a type.
  Value typed(const config::Field& field, config::Is type);
  Millis duration(const config::Field& field);
  /// The entities of a target: entities, their names, or lists of these.
  std::vector<EntityId> entities(const config::Field& field);
  void collect_entities(const Value& value, std::vector<EntityId>& out);
  [[nodiscard]] Truth truth(const Value& value) { return expr::truth_of(value, *this); }
  bool is_rule_set(RuleId id);

  void watch(Cell cell) {
    if (watcher.index != kNone) in.scheduler.watchers().watch(watcher, cell);
  }
  void watch(const std::string& name) { watch(in.scheduler.watchers().named(name)); }
  /// Brings `wake` forward to a deadline that is still to come.
  void wake_at(Millis deadline) {
    if (deadline > in.clock.now()) wake = std::min(wake, deadline);
  }
  /// Whether something that is due at `deadline` goes on in this step. If not, it asks to.
  bool is_due(Millis deadline);

  Value read(std::uint32_t slot) override;
  const expr::Program& function(std::uint32_t index) override { return in.house.programs[index]; }
  Value state_of(EntityId entity) override;
  Value verdict_of(EntityId entity) override;
  Value is_in_state(EntityId entity, std::string_view word) override;
  Value member_of(EntityId entity, std::string_view name) override;
  Value answer(expr::Query query, std::span<const Value> arguments) override;
  std::size_t price_of(expr::Query query, std::span<const Value> arguments) override;
  Millis now() override;
  const expr::Zone& zone() override { return in.house.zone; }
  expr::Random& random() override { return in.counters.random(); }

  const Evaluator& in;
  InstanceId instance = kNone;
  Value item;
  Value trigger;
  const std::vector<Value>* locals = nullptr;
  /// What the names of its pack start with.
  std::string_view prefix;
  /// Who is woken when something that was read changes; none if it is read just once.
  Watcher watcher;
  /// When the watcher must look again, whatever happens.
  Millis wake = kNever;
  bool may_read_clock = true;
  bool raises_alerts = true;
  /// Something that it read may be out of date, because an adapter or an overdue timer has not had its turn.
  bool stale = false;
  /// A selection hears of changes to the entity that it is evaluating without watching it.
  EntityId unwatched = kNone;
  /// While the engine is tracing.
  Evidence* evidence = nullptr;
  /// What `performAction` asked for.
  std::vector<Write> performed;

 private:
  void note_read(EntityId entity, Cell::Kind kind = Cell::Kind::entity);
  EntityId entity_from(const Value& value);
  Value match_entities(const Value& filter);
  Value ask_about_rule(expr::Query query, const Value& name);
  Value is_during(const Value& periods);
  Value sun_time_of(std::span<const Value> arguments);
};

/// What a `for_each` goes through, as a frozen array: an object gives `{key, value}` for each of its
/// members, null nothing, and any other value itself. Throws expr::Error for unknown.
Value members_of_value(const Value& value);

}  // namespace lamplighter::engine
