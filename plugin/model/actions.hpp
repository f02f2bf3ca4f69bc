#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/conditions.hpp"

namespace lamplighter::config {

/// What becomes of a command that cannot be delivered at once. docs/outages.md has the rules.
enum class Delivery : std::uint8_t {
  owed,        ///< It is saved, and sent when the device is back.
  perishable,  ///< It is dropped after a short time.
  guarded,     ///< It is sent now, for something that has just happened, or not at all.
  unstated,    ///< The engine goes by the device and the command.
};

/// What an action writes to.
struct Target {
  VariableId variable = kNone;
  std::uint32_t rule_variable = kNone;
  /// Otherwise: an entity, a name, or a list of these.
  Field entities;
};

namespace action {
struct Control;
struct Send;
}  // namespace action

/// Hears what an action is made of, in the order in which that runs. The analyses of a house go by this alone.
class ActionVisitor {
 public:
  virtual void reads(const Field& /*field*/) {}
  virtual void evaluates(ProgramId /*program*/) {}
  virtual void tests(const Condition& /*condition*/) {}
  virtual void listens_for(const Event& /*event*/) {}
  /// `state` is what it asks for, if that is plainly on or off.
  virtual void writes(const Field& /*entities*/, std::optional<bool> /*state*/) {}
  virtual void remembers(const Field& /*entities*/) {}
  virtual void sets(VariableId /*variable*/) {}
  virtual void waits() {}
  virtual void enters(BlockId /*block*/) {}
  virtual void calls(RoutineId /*routine*/) {}
  virtual void controls(const action::Control& /*control*/) {}
  virtual void sends(const action::Send& /*send*/) {}

 protected:
  ~ActionVisitor() = default;
};

/// One struct for each kind of action. If one with `kSteers` fails, going on would skip a wait or a guard, so the run
/// ends.
namespace action {

/// `set`, `turn_on`, `turn_off` and `toggle`.
struct Write {
  static constexpr bool kSteers = false;
  enum class Mode : std::uint8_t { set, on, off, toggle };
  struct Part {
    Target target;
    Field value;
  };
  Mode mode = Mode::set;
  bool force = false;
  std::vector<Part> parts;

  void accept(ActionVisitor& visitor) const {
    for (const auto& [target, given] : parts) {
      visitor.reads(given);
      const bool is_plain = mode != Mode::toggle && given.is_constant() && given.value.is_bool();
      if (target.variable != kNone) {
        visitor.sets(target.variable);
      } else if (target.rule_variable == kNone) {
        visitor.writes(target.entities, is_plain ? std::optional{given.value.as_bool()} : std::nullopt);
      }
    }
  }
};

struct Fade {
  static constexpr bool kSteers = false;
  struct Course {
    Field entities;
    std::string attribute;
    Field from;
    Field to;
    Field over;
    Field every;
    Field since;
    Field late;
  };
  std::shared_ptr<const Course> course;

  void accept(ActionVisitor& visitor) const {
    visitor.writes(course->entities, {});
    for (const Field* each : {&course->from, &course->to, &course->over, &course->every, &course->since, &course->late})
      visitor.reads(*each);
    visitor.waits();
  }
};

struct Snapshot {
  static constexpr bool kSteers = false;
  Field entities;
  std::string name;
  bool restores = false;

  void accept(ActionVisitor& visitor) const { restores ? visitor.writes(entities, {}) : visitor.remembers(entities); }
};

struct Script {
  static constexpr bool kSteers = false;
  ProgramId program = kNone;

  void accept(ActionVisitor& visitor) const { visitor.evaluates(program); }
};

struct Let {
  static constexpr bool kSteers = true;
  std::vector<std::pair<std::uint32_t, ProgramId>> locals;

  void accept(ActionVisitor& visitor) const {
    for (const auto& [local, program] : locals) visitor.evaluates(program);
  }
};

/// `if` and `choose`.
struct Choose {
  static constexpr bool kSteers = true;
  std::vector<std::pair<Condition, BlockId>> branches;
  BlockId otherwise = kNone;

  void accept(ActionVisitor& visitor) const {
    for (const auto& [condition, block] : branches) {
      visitor.tests(condition);
      visitor.enters(block);
    }
    visitor.enters(otherwise);
  }
};

struct Repeat {
  static constexpr bool kSteers = true;
  struct Loop {
    Field times;
    Field items;
    std::optional<Condition> condition;
    Field every;
    /// The local that gets the item, or the number of the pass.
    std::uint32_t local = kNone;
  };
  std::shared_ptr<const Loop> loop;
  BlockId body = kNone;

  void accept(ActionVisitor& visitor) const {
    for (const Field* each : {&loop->times, &loop->items, &loop->every}) visitor.reads(*each);
    if (loop->condition) visitor.tests(*loop->condition);
    visitor.enters(body);
    if (loop->every.is_given()) visitor.waits();
  }
};

struct Parallel {
  static constexpr bool kSteers = true;
  std::vector<BlockId> branches;

  void accept(ActionVisitor& visitor) const {
    for (const BlockId branch : branches) visitor.enters(branch);
  }
};

struct Delay {
  static constexpr bool kSteers = true;
  Field duration;
  bool from_start = false;

  void accept(ActionVisitor& visitor) const {
    visitor.reads(duration);
    visitor.waits();
  }
};

struct Wait {
  static constexpr bool kSteers = true;
  struct Goal {
    std::optional<Condition> test;
    std::vector<Event> events;
    std::uint32_t memories = 0;
    Field timeout;
  };
  std::shared_ptr<const Goal> goal;
  BlockId then = kNone;
  BlockId otherwise = kNone;

  void accept(ActionVisitor& visitor) const {
    if (goal->test) visitor.tests(*goal->test);
    for (const Event& each : goal->events) visitor.listens_for(each);
    visitor.reads(goal->timeout);
    visitor.waits();
    visitor.enters(then);
    visitor.enters(otherwise);
  }
};

struct Run {
  static constexpr bool kSteers = true;
  RoutineId routine = kNone;
  bool background = false;
  /// One for each parameter.
  std::vector<Field> arguments;

  void accept(ActionVisitor& visitor) const {
    for (const Field& argument : arguments) visitor.reads(argument);
    if (routine != kNone) visitor.calls(routine);
  }
};

/// Something done to a rule or a routine. A `stop` with neither ends the reaction that it is in.
struct Control {
  static constexpr bool kSteers = true;
  /// The numbers are stored. The last two come only from outside.
  enum class Order : std::uint8_t {
    run,
    run_reset,
    stop,
    enable,
    disable,
    stop_then,
    stop_reset,
    take_over,
    hand_back
  };
  Order order = Order::stop;
  RuleId rule = kNone;
  RoutineId routine = kNone;

  void accept(ActionVisitor& visitor) const { visitor.controls(*this); }
};

/// An action that hands some values on: to other rules, the writer, or the world.
struct Send {
  static constexpr bool kSteers = false;
  enum class Kind : std::uint8_t { emit, log, respond, refuse, notify, publish, http, exec, call, ask, hub_action };
  /// By Kind.
  static constexpr auto kKeys = std::to_array<std::string_view>(
      {"emit", "log", "respond", "refuse", "notify", "publish", "http", "exec", "call", "ask", "hub_action"});

  Kind kind = Kind::log;
  AdapterId adapter = kNone;
  /// An object, under the action's own keys.
  Field fields;

  void accept(ActionVisitor& visitor) const { visitor.sends(*this); }
};

}  // namespace action

/// `unstated` for any word but the three.
Delivery delivery_named(std::string_view word);
std::string_view name_of(Delivery delivery);
/// The action's key.
std::string_view name_of(action::Send::Kind kind);
action::Send::Kind send_named(std::string_view name);
/// `run`, `reset`, `stop`, `enable`, `disable`, `take_over` or `hand_back`. Throws expr::Error for any other word.
action::Control::Order order_named(std::string_view word);

struct Action {
  std::variant<action::Write, action::Fade, action::Snapshot, action::Script, action::Let, action::Choose,
               action::Repeat, action::Parallel, action::Delay, action::Wait, action::Run, action::Control,
               action::Send>
      what;
  Place place;
  /// The local that gets `{ok, value, error}`.
  std::uint32_t result = kNone;
  /// Runs if it fails.
  BlockId otherwise = kNone;
  Delivery delivery = Delivery::unstated;
  /// Fingerprints of all of it, and of its key alone. A waiting run finds its place in an edited rule by these.
  std::uint32_t hash = 0;
  std::uint32_t key_hash = 0;

  void accept(ActionVisitor& visitor) const {
    std::visit([&](const auto& each) { each.accept(visitor); }, what);
  }
  [[nodiscard]] bool steers() const {
    return std::visit([](const auto& each) { return each.kSteers; }, what);
  }
  /// Whether the reaction waits to hear how it went.
  [[nodiscard]] bool is_checked() const { return result != kNone || otherwise != kNone; }
};

/// A list of actions.
struct Block {
  /// Its name in saved state, such as `then/2/else`. With the owner it is unique.
  std::string path;
  /// The rule that owns it, or else the routine.
  RuleId rule = kNone;
  RoutineId routine = kNone;
  std::vector<Action> actions;
};

}  // namespace lamplighter::config
