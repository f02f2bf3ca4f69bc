#pragma once

#include "engine/writes/pipeline.hpp"

namespace lamplighter::engine {

struct UpkeepUses {
  const House& house_;
  const Startup& startup_;
  const Instances& instances_;
  const Changes& changes_;
  Step& step_;
  Entities& entities_;
  Tracer& tracer_;
  Alerts& alerts_;
  Commands& commands_;
  Keeps& keeps_;
  Constraints& constraints_;
  Pipeline& pipeline_;
};

/// The writes that the engine makes by itself, with no action that asks for them.
class Upkeep : Uses<UpkeepUses> {
 public:
  using Uses::Uses;

  /// What bindings and group constraints do about an occurrence.
  void follow_up(const Occurrence& occurrence);
  /// The same where no change has set them off, as at a start.
  void enforce_all();
  /// Deals with an entity's deadlines that have passed: unconfirmed commands, `off_after` and what is owed.
  void wake(EntityId entity);
  void apply_keep(InstanceId id, const Value& setting);
  /// Undoes a change of the rule with this name, unless somebody has decided since.
  void put_back(const Change& change, const std::string& rule);

 private:
  /// Keeps a bound switch and its device in step after something happened to either.
  void follow_binding(const Occurrence& occurrence);
  /// Whether a bound device says again that it is not as its switch is, and nothing will change that.
  [[nodiscard]] bool has_missed_command(const Occurrence& report) const;
  /// Commands a switch's device to match it, if it does not. `delivery` is that of the write to the switch.
  void push_binding(EntityId virtual_switch, Delivery delivery = Delivery::unstated);
  void align(GroupId id, EntityId changed, bool came_back);
  void repair(GroupId id, EntityId cause);
  void try_owed(EntityId entity);
  /// Makes a correction that was put off.
  void correct(EntityId entity);
  Written write(EntityId entity, const Value& setting, const Writer& writer) {
    return pipeline_.write({{.entity = entity, .value = setting}}, writer);
  }
};

}  // namespace lamplighter::engine
