#pragma once

#include <map>
#include <vector>

#include "engine/core.hpp"
#include "engine/trail.hpp"

namespace lamplighter::engine {

/// A write to an entity or a variable.
struct Write {
  EntityId entity = kNone;
  VariableId variable = kNone;
  Value value;
  /// Worked out as it is made.
  Delivery delivery = Delivery::unstated;
};

/// What `refuse()` throws, to end a script with nothing done.
struct Refused : expr::Error {
  using Error::Error;
};

/// The house as it would be after some writes.
struct Hypothesis {
  /// Entities, with settings, and variables.
  std::span<const Write> writes;
  /// Devices count as having obeyed their pending commands.
  bool optimistic = true;
  std::map<VariableId, Value> derived;
  int depth = 0;
};

/// Runs expressions at one place: in a variable, a rule's instance, or a run. It throws
/// expr::Error, and changes nothing but the random generator and what its watcher watches.
class Evaluation : public expr::Host {
 public:
  explicit Evaluation(Core& engine) : core{engine} {}
  Evaluation(Core& engine, InstanceId id);

  Value run(config::ProgramId program);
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
    if (watcher.index != kNone) core.watchers.watch(watcher, cell);
  }

  Value read(std::uint32_t slot) override;
  const expr::Program& function(std::uint32_t index) override { return core.house->programs[index]; }
  Value state_of(EntityId entity) override;
  Value member_of(EntityId entity, std::string_view name) override;
  Value answer(expr::Query query, std::span<const Value> arguments) override;
  std::size_t price_of(expr::Query query, std::span<const Value> arguments) override;
  Millis now() override;
  const expr::Zone& zone() override { return core.house->zone; }
  expr::Random& random() override { return core.state.counters.random; }

  Core& core;
  InstanceId instance = kNone;
  Value item;
  Value trigger;
  const std::vector<Value>* locals = nullptr;
  /// What the names of its pack start with.
  std::string_view prefix;
  /// Who is told when something that was read changes; none if it is read just once.
  Watcher watcher;
  /// When the watcher must look again, whatever happens.
  Millis wake = kNever;
  bool may_read_clock = true;
  /// Something that it read may be out of date, because an adapter or an overdue timer has not had its turn.
  bool stale = false;
  /// A selection hears of changes to the entity that it is judging without watching it.
  EntityId unwatched = kNone;
  Hypothesis* hypothesis = nullptr;
  /// While the engine is tracing.
  Trail* trail = nullptr;
  /// What `performAction` asked for.
  std::vector<Write> performed;

 private:
  void note_read(EntityId entity, Cell::Kind kind = Cell::Kind::entity);
  Value supposed(VariableId id);
  [[nodiscard]] const Value* supposed_attribute(EntityId entity, std::string_view name) const;
  EntityId entity_from(const Value& value);
  Value match_entities(const Value& filter);
  Value ask_about_rule(expr::Query query, const Value& name);
  Value sun_time_of(std::span<const Value> arguments);
};

/// What a `for_each` goes through, as a frozen array: an object gives `{key, value}` for each of its
/// members, null nothing, and any other value itself. Throws expr::Error for unknown.
Value members_of_value(const Value& value);

/// The cell that changes when an entity comes or goes, or gains or loses an attribute.
inline constexpr const char* kEntityListCell = "entities";
Cell entity_list_cell(Core& core);

}  // namespace lamplighter::engine
