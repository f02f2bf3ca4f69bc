#pragma once

#include <memory>
#include <queue>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/clock.hpp"
#include "engine/name_index.hpp"
#include "engine/state.hpp"
#include "engine/watchers.hpp"
#include "expr/machine.hpp"

namespace lamplighter::engine {

using config::GroupId;
using config::House;
using config::Place;

/// What one rule may do in one step before it is stopped as a runaway.
struct Limits {
  std::uint32_t rounds = 100;
  std::uint32_t actions = 100'000;
  /// Past this many, the writes that a rule might refuse are refused unseen.
  std::uint32_t refusals = 100;
  std::int64_t instructions = expr::limits::kInstructions;
};

/// Something that happened in this step, for the next round to react to.
struct Occurrence {
  enum class Kind : std::uint8_t { entity, variable, named, message, request, start, result, hangup, run, run_reset };

  Kind kind = Kind::entity;
  /// The entity, variable or rule; for an event or message, its adapter.
  std::uint32_t subject = kNone;
  Sequence sequence = 0;
  /// The number of the write that it comes from, if that can be refused.
  Sequence write = 0;
  Actor by = Actor::outside;
  bool written = false;
  bool reported = false;
  /// It is no event: a retained value, or a command that timed out.
  bool quiet = false;
  /// A device did something that no command asked for.
  bool uncommanded = false;
  Facts before;
  Facts after;
  /// What was written; an event's data; a payload; a request's details; a result.
  Value data;
  std::string name;
  /// A result's ticket, or a request.
  std::uint64_t ticket = 0;
  /// The setting of the command that a report answers.
  Value echoed;
  NoteId note = kNone;
  /// Of a write to a switch, for the device that it is bound to.
  Delivery delivery = Delivery::unstated;

  [[nodiscard]] bool came_back() const { return after.available && !before.available; }
};

/// What must be looked at again before the step is over.
struct Agenda {
  std::vector<Occurrence> occurrences;
  std::vector<InstanceId> instances;
  /// Ranks and variables, lowest rank on top.
  std::priority_queue<std::pair<std::uint32_t, VariableId>, std::vector<std::pair<std::uint32_t, VariableId>>,
                      std::greater<>>
      variables;
  /// The rules whose `for_each` has changed.
  std::vector<RuleId> rosters;
};

/// A watcher's place in the agenda.
struct Attention {
  bool queued = false;
  /// For a selection: something other than a candidate changed, so every entity must be judged.
  bool whole = true;
  /// Positions in the round's occurrences. For a selection, the entities that changed.
  std::vector<std::uint32_t> inbox;
};

struct Spending {
  std::uint64_t step = 0;
  std::uint64_t last_round = 0;
  std::uint32_t rounds = 0;
  std::uint32_t actions = 0;
  std::int64_t instructions = 0;
  bool stopped = false;
};

/// A run that is being carried out, and so is not in its instance's list.
struct ActiveRun {
  InstanceId instance = kNone;
  Run* run = nullptr;
  /// The write that it may still refuse.
  Sequence write = 0;
  bool stopping = false;
  /// Its wait ended long ago, in an outage, so its perishable commands have perished.
  bool is_overdue = false;
  /// Its `log` and `notify` so far, which stand even if it refuses the write.
  std::vector<Effect> messages;
};

struct Refusal {
  Sequence write = 0;
  std::string reason;
  std::vector<Effect> messages;
  /// It also stands for every later write of the step that a rule might refuse.
  bool is_sweeping = false;
};

/// A machine holds only scratch memory, so a copy of the engine gets a new one.
struct SpareMachine : expr::Machine {
  SpareMachine() = default;
  SpareMachine(const SpareMachine& /*other*/) : SpareMachine{} {}
  SpareMachine& operator=(const SpareMachine& /*other*/) { return *this; }
  ~SpareMachine() = default;
};

/// The engine's insides, shared by its parts. `state` is what matters; the rest is derived from it
/// or lasts only for one step.
struct Core {
  std::shared_ptr<const House> house;
  Limits limits;
  State state;
  Clock clock;

  /// For each adapter: it has not caught up since the start.
  std::vector<bool> awaited;
  /// The devices that have not been heard from since the start.
  std::vector<bool> unheard;
  bool starting = false;
  Millis started_at = 0;
  /// The last sequence number from before the start.
  Sequence started_after = 0;
  /// The variables that rest on what is out of date, and the firings whose constraints did at the start.
  std::vector<bool> stale;
  std::vector<std::pair<InstanceId, Value>> held_firings;
  /// When several deadlines are overdue, each gets its own step, oldest first. This is that step's.
  Millis horizon = kNever;
  /// The house is about to be replaced, so its runs cannot wait for anything.
  bool hurried = false;

  NameIndex entity_names;
  /// For each rule, in the order of their keys.
  std::vector<std::vector<InstanceId>> instances_of;
  std::vector<InstanceId> free_instances;
  /// The keys of saved instances that are gone.
  std::vector<std::string> dropped_records;
  std::set<EntityId> deferring;
  std::set<GroupId> breached;
  /// Positions in the house's invariants.
  std::set<std::uint32_t> broken;
  /// Who waits for each ticket, and who serves each request.
  std::unordered_map<std::uint64_t, InstanceId> ticket_holders;
  std::unordered_map<std::uint64_t, InstanceId> request_holders;
  /// Wall times, for display only.
  std::vector<Millis> fired_at;
  Watchers watchers;
  Timers timers;

  Agenda agenda;
  std::vector<Attention> instance_attention;
  std::vector<Attention> variable_attention;
  /// The occurrences that this round reacts to.
  std::vector<Occurrence> happened;
  std::vector<Spending> spending;
  std::vector<ActiveRun> active;
  /// Some rule has a `refuse`, so every step must be ready to be undone.
  bool may_refuse = false;
  bool instances_came_or_went = false;
  /// The refusal that ends this attempt at the step, and those of the attempts before.
  std::optional<Refusal> refusal;
  std::vector<Refusal> refused;
  std::uint32_t replays = 0;
  /// Writes are numbered from 1 in each step.
  Sequence writes_made = 0;
  std::uint64_t step = 0;
  std::uint64_t round = 0;
  /// Of this step. Once anything in it goes back to an outage or a load, so does all that comes after.
  Origin origin = Origin::live;
  /// A rule has been enabled, and is judged in the next round.
  bool has_enabled = false;
  /// When rules were last loaded or enabled. They have yet to see the devices that were away then.
  Millis loaded_at = kLongAgo;
  /// What derived values inherit from the change that they follow.
  Actor latest_actor = Actor::outside;
  bool latest_is_quiet = false;
  /// The request of this step, until a rule takes it.
  std::uint64_t open_request = 0;
  /// The clock or zone may have moved, so schedules must not rely on the times that they worked out.
  bool replan = true;
  bool is_tracing = false;
  /// The note that explains what is happening, and the action that is doing it.
  NoteId cause = kNone;
  Place acting_at;
  /// The latest note of this step about each entity and variable, by its cell.
  std::unordered_map<std::uint64_t, NoteId> latest_notes;
  /// How each instance's tests stood when that was last noted.
  std::unordered_map<InstanceId, std::uint64_t> noted_verdicts;
  Outcome outcome;
  SpareMachine machine;

  [[nodiscard]] Millis now() const { return state.counters.elapsed; }
  [[nodiscard]] Millis wall() const { return clock.wall_at(now()); }
  Sequence next_sequence() { return ++state.counters.sequence; }
  [[nodiscard]] bool is_before_start(Sequence sequence) const { return sequence <= started_after; }
  /// Whether what began at this sequence number may be far older than it seems.
  [[nodiscard]] bool spans_unknown_outage(Sequence begun) const {
    return is_before_start(begun) && !clock.knows_outage();
  }
  void stem_from(Origin cause) { origin = std::max(origin, cause); }
  /// What fell due in an outage waits until the adapters have caught up.
  [[nodiscard]] bool reached(Millis deadline) const {
    return deadline <= now() && (!starting || deadline > started_at);
  }
  /// Whether something that is due at `deadline` goes on in this step. If not, it asks to.
  bool takes_turn(Millis deadline, Millis& wake) const {
    if (reached(deadline) && deadline <= horizon) return true;
    if (reached(deadline) || deadline > now()) wake = std::min(wake, deadline);
    return false;
  }
  /// Brings `wake` forward to a deadline that is still to come.
  void wake_for(Millis deadline, Millis& wake) const {
    if (deadline > now()) wake = std::min(wake, deadline);
  }

  /// The house's description of an entity, or a plain one for a device that it does not name.
  [[nodiscard]] const config::Entity& spec(EntityId entity) const {
    return entity < house->entities.size() ? house->entities[entity] : unnamed_device();
  }
  static const config::Entity& unnamed_device();
  [[nodiscard]] const std::string& name_of(EntityId entity) const;
  /// By name or id; kNone if there is none.
  [[nodiscard]] EntityId find_entity(const std::string& name) const;
  /// The same, but also a device that its hub no longer has.
  [[nodiscard]] EntityId entity_ever_named(std::string_view name) const;
  [[nodiscard]] const Facts& facts(EntityId entity) const { return state.entities[entity].facts; }
  [[nodiscard]] const config::Rule& rule_of(InstanceId instance) const {
    return house->rules[state.instances[instance].rule];
  }
  [[nodiscard]] const expr::Items& members_of(VariableId list) const {
    return state.variables[list].facts.value.items();
  }
  /// An entity's place in a list, or the one that it had if it has just left.
  [[nodiscard]] std::optional<std::size_t> position_in(VariableId list, EntityId entity) const;
  Spending& spending_of(RuleId rule);

  /// Puts a watcher on the agenda.
  Attention& mark(Watcher watcher);
  void notify(Cell cell);
  /// Tells all who read an entity that it has changed.
  void notify_entity(EntityId entity);
  void set_timer(Watcher watcher, Millis at);
  /// Returns its note.
  NoteId occur(Occurrence occurrence);
  /// Tells those who wait for `tickets` how it went. With none, a failure becomes an alert.
  void resolve(const std::vector<std::uint64_t>& tickets, const std::string& error, const std::string& alert_key);

  void log(Severity severity, std::string text);
  void alert(const std::string& key, const std::string& message, Severity severity = Severity::error);
  /// Puts the text of a `notify` on the alert list.
  void post_message(const std::string& text);
  /// Brings the words of a standing alert up to date, which is no new alert. Raises it if it does not stand.
  void update_alert(const std::string& key, const std::string& message);
  [[nodiscard]] bool has_alert(const std::string& key) const;
  void clear_alert(const std::string& key);
  /// Raises an alert that names the place and the owner. Returns its message.
  std::string fault(Place place, std::string_view owner, const std::string& problem);
  std::string fault(Place place, std::string_view owner, const expr::Error& error);
};

/// Empties a list that lasts for one step. Its room is kept for the next, unless a step that touched the whole house
/// made it.
template <class Item>
void clear_sparingly(std::vector<Item>& list) {
  constexpr std::size_t kUsual = 256;
  list.clear();
  if (list.capacity() > kUsual) list.shrink_to_fit();
}

/// `{ok, value, error}`; it is ok if there is no error.
Value make_result(const Value& value, const std::string& error = {});

}  // namespace lamplighter::engine
