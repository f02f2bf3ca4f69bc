#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "config/tests.hpp"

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

/// One struct for each kind of action.
namespace action {

/// `set`, `turn_on`, `turn_off` and `toggle`.
struct Write {
  enum class Mode : std::uint8_t { set, on, off, toggle };
  struct Part {
    Target target;
    Field value;
  };
  Mode mode = Mode::set;
  bool force = false;
  std::vector<Part> parts;
};

struct Fade {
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
};

struct Snapshot {
  Field entities;
  std::string name;
  bool restores = false;
};

struct Script {
  ProgramId program = kNone;
};

struct Let {
  std::vector<std::pair<std::uint32_t, ProgramId>> locals;
};

/// `if` and `choose`.
struct Choose {
  std::vector<std::pair<Test, BlockId>> branches;
  BlockId otherwise = kNone;
};

struct Repeat {
  struct Loop {
    Field times;
    Field items;
    std::optional<Test> condition;
    Field every;
    /// The local that gets the item, or the number of the pass.
    std::uint32_t local = kNone;
  };
  std::shared_ptr<const Loop> loop;
  BlockId body = kNone;
};

struct Parallel {
  std::vector<BlockId> branches;
};

struct Delay {
  Field duration;
  bool from_start = false;
};

struct Wait {
  struct Goal {
    std::optional<Test> test;
    std::vector<Event> events;
    std::uint32_t memories = 0;
    Field timeout;
  };
  std::shared_ptr<const Goal> goal;
  BlockId then = kNone;
  BlockId otherwise = kNone;
};

struct Run {
  RoutineId routine = kNone;
  bool background = false;
  /// One for each parameter.
  std::vector<Field> arguments;
};

/// Something done to a rule or a routine. A `stop` with neither ends the reaction that it is in.
struct Control {
  enum class Order : std::uint8_t { run, run_reset, stop, enable, disable, stop_then, stop_reset };
  Order order = Order::stop;
  RuleId rule = kNone;
  RoutineId routine = kNone;
};

/// An action that hands some values on: to other rules, the writer, or the world.
struct Send {
  enum class Kind : std::uint8_t { emit, log, respond, refuse, notify, publish, http, exec, call };
  Kind kind = Kind::log;
  AdapterId adapter = kNone;
  /// An object, under the action's own keys.
  Field fields;
};

}  // namespace action

/// `unstated` for any word but the three.
Delivery delivery_named(std::string_view word);
std::string_view name_of(Delivery delivery);
/// The action's key.
std::string_view name_of(action::Send::Kind kind);
action::Send::Kind send_named(std::string_view name);
/// `run`, `reset`, `stop`, `enable` or `disable`. Throws expr::Error for any other word.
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
