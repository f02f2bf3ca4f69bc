#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/messages.hpp"
#include "expr/vm/operators.hpp"

/// What others may see of a running house.
namespace lamplighter::engine {

using config::House;
using expr::Truth;
/// A rule, or one member's copy of a rule with `for_each`.
using InstanceId = std::uint32_t;
/// Counts everything that happens, so that any two things have an order.
using Sequence = std::uint64_t;

/// The value of an entity or variable, and how it came about.
struct Facts {
  /// The last value that was known; unknown if there has been none.
  Value value = Value::unknown();
  bool available = false;
  Actor changed_by = Actor::person;
  Value attributes;
  /// Wall time.
  Millis changed_at = 0;
  /// When it last went on or off, in the engine's elapsed time.
  Millis switched_at = config::kLongAgo;
  Sequence switched = 0;
  /// The last change by a person.
  Sequence disturbed = 0;
  /// The last write, or change that counts as one.
  Sequence touched = 0;
  /// It is not `available`, but its hub can reach it.
  bool is_stateless = false;

  /// Whether it takes commands.
  [[nodiscard]] bool is_reachable() const { return available || is_stateless; }
  [[nodiscard]] Value current() const { return available ? value : Value::unknown(); }
  [[nodiscard]] bool is_on() const { return available && is_on(value); }
  /// By its attribute `moving`, which some firmware sets to a word for having stopped.
  [[nodiscard]] bool is_moving() const;
  [[nodiscard]] bool is_jammed() const { return attributes["jammed"].is_bool() && attributes["jammed"].as_bool(); }
  /// A thermostat's `off` is text.
  static bool is_on(const Value& state) {
    return expr::to_truth(state) && !(state.is_string() && state.as_text() == "off");
  }
  /// Whether it is at rest with the state and attributes of a setting, as nearly as devices manage.
  [[nodiscard]] bool has(const Value& setting) const;
  /// The same, for a device that has stopped a little short, or has rounded in a way that its hub did not mention.
  [[nodiscard]] bool is_near(const Value& setting) const;
};

struct Alert {
  /// A new alert with the same key replaces this one.
  std::string key;
  Severity severity = Severity::error;
  std::string message;
  /// Wall time.
  Millis at = 0;
  std::uint64_t count = 1;
};

/// How far a rule has taken over from the automation that it `replaces`. The numbers are stored.
enum class Handover : std::uint8_t { not_begun, taking_over, taken_over, handing_back };

/// The times in these are wall times, and 0 if there is none.
struct RuleStatus {
  bool is_enabled = true;
  bool is_set = false;
  std::size_t runs = 0;
  Millis last_fired = 0;
  Millis next_timer = 0;
  bool is_in_shadow = false;
  Handover handover = Handover::not_begun;
};

/// How a condition, or an event, stands at this moment.
struct ConditionStatus {
  /// The key that a house writes it with, or `expression`.
  std::string_view kind;
  /// An expression's source, or else what it waits for.
  std::string text;
  config::Place place;
  Truth verdict = Truth::unknown;
  /// For an expression: what it read, by name.
  std::vector<std::pair<std::string, Value>> values;
  /// It, or a part of it, read a private variable.
  bool is_private = false;
  /// The wall time at which a countdown ends or a schedule next falls due; 0 if there is none.
  Millis deadline = 0;
  std::string error;
  std::vector<ConditionStatus> parts;
};

struct InstanceStatus {
  struct Wait {
    std::string_view kind;
    config::Place place;
    Millis deadline = 0;
  };
  struct Run {
    std::string_view part;
    Millis started = 0;
    std::vector<Wait> waits;
  };

  /// Of its member; empty without `for_each`.
  std::string name;
  bool is_set = false;
  Millis next_timer = 0;
  std::vector<Run> runs;
};

/// Something that an expression read.
struct Dependency {
  /// One of these is kNone.
  EntityId entity = kNone;
  VariableId variable = kNone;
  /// For an entity: the attribute, or nothing for its state.
  std::string member;
  Value value;
};

struct Sample {
  /// Wall time.
  Millis at = 0;
  /// Nothing if it was unknown from then on.
  std::optional<double> value;
};

struct SeriesQuery {
  /// An entity's id.
  std::string entity;
  /// `state`, or an attribute.
  std::string key;
  Millis from = 0;
  Millis to = 0;
  /// A range with more is thinned out.
  std::size_t most_points = 500;
};

using OnSamples = std::function<void(std::vector<Sample>)>;
/// Hears why a read of the past has failed.
using OnProblem = std::function<void(const std::string& problem)>;

struct Parts;

/// Reads an engine's state, and can change none of it. What it returns by reference is good until the next step.
class HouseView {
 public:
  [[nodiscard]] const House& house() const { return *shared_house(); }
  [[nodiscard]] const std::shared_ptr<const House>& shared_house() const;
  /// Of the latest call.
  [[nodiscard]] const Outcome& outcome() const;
  /// As of that call.
  [[nodiscard]] Now now() const;
  [[nodiscard]] bool is_clock_set() const;
  /// Some hubs have not caught up since the start.
  [[nodiscard]] bool is_starting() const;
  /// All of the house is.
  [[nodiscard]] bool is_in_shadow() const;
  [[nodiscard]] std::uint64_t random_state() const;
  /// How many rules the latest step ran an expression of.
  [[nodiscard]] std::size_t rules_evaluated() const;

  /// The house's entities come first, and then the devices that adapters have found.
  [[nodiscard]] EntityId entity_count() const;
  /// By name or id; kNone if there is none.
  [[nodiscard]] EntityId find_entity(std::string_view name) const;
  [[nodiscard]] EntityId find_entity(const Reading& reading) const;
  /// The same, but also a device that its hub no longer has.
  [[nodiscard]] EntityId find_even_removed(std::string_view name) const;
  [[nodiscard]] bool exists(EntityId id) const;
  /// `adapter>id`.
  [[nodiscard]] const std::string& id_of(EntityId id) const;
  [[nodiscard]] const std::string& name_of(EntityId id) const;
  /// The house's description of an entity, or a plain one for a device that it does not name.
  [[nodiscard]] const config::Entity& spec(EntityId id) const;
  [[nodiscard]] const config::Domain& domain_for_writes(EntityId id) const;
  [[nodiscard]] const Facts& facts(EntityId id) const;
  /// Wall time.
  [[nodiscard]] Millis reported_at(EntityId id) const;
  /// What an expression gets for `entity.name`, and for `getEntity()`.
  [[nodiscard]] Value member(EntityId id, std::string_view name) const;
  [[nodiscard]] Value entity_object(EntityId id) const;
  /// The `capability.action` names that it takes.
  [[nodiscard]] Value actions_of(EntityId id) const;
  /// `state` and the attributes that have a history.
  [[nodiscard]] std::vector<std::string_view> series_of(EntityId id) const;
  /// Its value is the saved one, since nothing has been heard from it since the start.
  [[nodiscard]] bool is_unheard(EntityId id) const;
  /// Whether the house names it, or any rule reads or commands it.
  [[nodiscard]] bool is_in_use(EntityId id) const;
  /// The settings that it has been sent and has not confirmed, oldest first.
  [[nodiscard]] std::vector<Value> unconfirmed(EntityId id) const;
  /// The latest of those, unless an outage has made it too old to be sent again; otherwise null.
  [[nodiscard]] Value repeatable_command(EntityId id) const;
  /// Whether a command would be guarded, and whether any to it is.
  [[nodiscard]] bool is_guarded(EntityId id, const Value& setting) const;
  [[nodiscard]] bool has_guarded_commands(EntityId id) const;
  /// `{setting, since}`; null if it is owed nothing.
  [[nodiscard]] Value owed(EntityId id) const;

  [[nodiscard]] const Facts& variable(VariableId id) const;

  [[nodiscard]] RuleStatus rule(RuleId id) const;
  [[nodiscard]] const std::vector<InstanceId>& instances_of(RuleId id) const;
  [[nodiscard]] InstanceStatus instance(InstanceId id) const;
  /// kNone if the request has been answered.
  [[nodiscard]] RuleId rule_serving(std::uint64_t request) const;

  /// Oldest first.
  [[nodiscard]] const std::vector<Alert>& alerts() const;
  [[nodiscard]] bool has_alert(std::string_view key) const;
  [[nodiscard]] bool is_broken(std::uint32_t invariant) const;

 private:
  friend class Engine;
  friend class Probe;
  const Parts* parts_ = nullptr;
};

}  // namespace lamplighter::engine
