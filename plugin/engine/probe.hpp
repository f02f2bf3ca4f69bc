#pragma once

#include <array>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "model/time/timed_options.hpp"

/// What `verify` needs of an engine: to tell states apart, and to move their deadlines.
namespace lamplighter::engine {

/// The part of a house that a search looks at, and which details of its state can matter there.
struct Scope {
  std::set<EntityId> entities;
  std::set<VariableId> variables;
  std::set<RuleId> rules;
  /// The entities that its rules may write.
  std::set<EntityId> written;
  /// The entities and variables whose last value counts even while they have none.
  std::set<EntityId> remembered_entities;
  std::set<VariableId> remembered_variables;
  /// The entities of which it matters in what order they were last switched.
  std::set<EntityId> ranked;
  /// The `gap`s of each entity's groups.
  std::map<EntityId, std::set<Millis>> gaps;
  /// What the durations of timed options, of events and of loops come to.
  std::map<const config::Field*, Millis> lengths;
  bool reads_actor = false;
  bool has_guarded_actions = false;
};

/// A moment in the future at which the engine will begin to behave otherwise.
struct Deadline {
  /// The same for the same timer in every state.
  std::uint64_t name = 0;
  Millis left = 0;
  /// Otherwise nothing happens at that moment, and only what comes later can tell that it has passed.
  bool wakes = true;
  /// If it may be counted from a moment that has passed: the most that can then be left. Otherwise 0.
  Millis longest = 0;
  /// If an outage makes it later than this, something is dropped. Otherwise 0.
  Millis too_late = 0;
  /// What happens depends on just how late it is.
  bool measures_lateness = false;
  /// The device whose time to confirm its latest command ends then.
  EntityId confirms = kNone;
};

/// A time of a schedule that has come.
struct DueTime {
  const config::Timing* timing = nullptr;
  Millis wall = 0;
};

/// Looks into an engine between two steps, and is good until the next.
///
/// Time enters the engine's behaviour only through which deadlines have passed. So two states with one fingerprint,
/// in which the same deadlines are moved to the present, behave alike.
class Probe {
 public:
  Probe(Engine& engine, const Scope& scope);

  /// Of all that can matter within the scope, except for how much is left of each deadline.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
  [[nodiscard]] const std::vector<Deadline>& deadlines() const { return deadlines_; }
  /// Something in the scope has guarded commands, so it matters how long an outage has been.
  [[nodiscard]] bool has_guards() const { return has_guards_; }
  /// False if the state has a time in it that is no deadline.
  [[nodiscard]] bool is_complete() const { return is_complete_; }

  /// With nothing left, the next step takes it up.
  void move(std::size_t deadline, Millis left);
  /// Has the time windows looked at again. Up to `wall`, only the schedules in `due` have anything to do.
  void set_calendar(std::span<const DueTime> due, Millis wall);
  /// Makes the next step give up on the hubs that have not caught up.
  void end_start();

  /// Sets the clocks as if they had always gone so, and does nothing else.
  static void set_wall(Engine& engine, Now now);
  /// What a store would hold of the scope.
  [[nodiscard]] static std::vector<Record> saved(const Engine& engine, const Scope& scope);
  /// Whether a run waits for this result.
  [[nodiscard]] static bool awaits(const Engine& engine, std::uint64_t ticket);

  /// Where the engine keeps a deadline or a schedule's past. Only the engine can use these.
  struct Owner {
    std::uint8_t kind = 0;
    std::uint32_t index = 0;
  };
  struct Site {
    Owner owner;
    std::array<const Millis*, 2> times{};
  };
  struct CalendarSite {
    Owner owner;
    /// Both null for a time window.
    const config::Timing* timing = nullptr;
    const config::OptionState* memory = nullptr;
  };

 private:
  void wake(Owner owner, Millis at);

  Parts& parts_;
  std::uint64_t fingerprint_ = 0;
  bool has_guards_ = false;
  bool is_complete_ = true;
  std::vector<Deadline> deadlines_;
  std::vector<Site> sites_;
  std::vector<CalendarSite> calendar_;
};

}  // namespace lamplighter::engine
