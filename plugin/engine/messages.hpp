#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/house.hpp"

/// What goes into the engine and what comes out. Inputs name things by text, so they stay valid
/// across a reload.
namespace lamplighter::engine {

using config::Actor;
using config::AdapterId;
using config::EntityId;
using config::id_in;
using config::kNever;
using config::kNone;
using config::RuleId;
using config::VariableId;
using expr::Millis;
using expr::Value;

/// What happened longer ago than this is too old a reason for a guarded command.
inline constexpr Millis kGuardedLife = 30 * expr::kSecond;
/// How long saved device values stand for an adapter that has not caught up.
inline constexpr Millis kCatchUp = 30 * expr::kSecond;

/// The two clocks, as the driver read them.
struct Now {
  /// Since 1970.
  Millis wall = 0;
  /// From any origin; it is never stepped.
  Millis steady = 0;
  /// Whether the system vouches for `wall`.
  bool synchronised = true;
};

/// What a hub says about one device.
struct Reading {
  enum class Kind : std::uint8_t {
    live,      ///< The device spoke just now.
    sync,      ///< The hub's present view. A new value is a change, but no `reported` event.
    retained,  ///< An old message played again. It gives the value, and is no event at all.
    removed,   ///< The hub no longer has the device.
  };

  /// `adapter>id`.
  std::string id;
  Kind kind = Kind::live;
  /// Null leaves the state as it was; unknown makes the device unavailable.
  Value state;
  /// A frozen object, merged into those known. A null member removes one. docs/adapters.md lists those by which an
  /// adapter tells the engine how a device behaves.
  Value attributes;
  /// Who made the change, if the hub tells.
  std::optional<Actor> by;
  /// With an unknown state: the device is there all the same, and takes commands.
  bool is_reachable = false;
  /// The wall time at which the state became what it is, if the hub tells; otherwise 0.
  Millis changed_at = 0;
  /// The hub vouches that this is what a command came to, however it spells it: `answered`, or else the oldest.
  bool is_result = false;
  /// The frozen setting of a command that the hub says it has carried out. Such a reading says nothing else.
  Value answered;
  /// For `why`: the hub's name for whoever made the change, if it tells.
  std::string who = {};
  /// The device's number in the engine, if the adapter knows it. It spares looking up `id`, and is ignored if a reload
  /// has given that number to another.
  EntityId handle = kNone;
};

namespace input {

/// Only time has passed.
struct Tick {};

/// Somebody outside sets variables or entities, all accepted or refused together.
struct Write {
  std::vector<std::pair<std::string, Value>> values;
  /// For `why`, such as `the token "kitchen"`.
  std::string who = {};
};

/// Somebody outside performs an action such as `power_switch.on` or `toggle`.
struct Perform {
  std::string entity;
  std::string action;
  Value arguments;
  std::string who = {};
};

struct Report {
  std::vector<Reading> readings;
};

/// An adapter has reported all its devices, or has lost its hub.
struct Link {
  std::string adapter;
  bool up = true;
  /// Why it is down.
  std::string problem;
};

struct Emit {
  std::string name;
  Value data;
  /// Set for a hub's own event.
  std::string adapter;
};

struct Message {
  std::string adapter;
  std::string topic;
  std::string payload;
  /// The broker played it again, so it is no event.
  bool retained = false;
};

/// A request for a path that rules serve. Exactly one Response follows, unless the step's verdict
/// is a refusal or the client hangs up.
struct Request {
  std::uint64_t id = 0;
  /// A frozen object: `method`, `path`, `query`, `headers`, `body`, `address`, `viewer`.
  Value details;
};

struct Hangup {
  std::uint64_t request = 0;
};

/// How an Outgoing went.
struct Result {
  std::uint64_t ticket = 0;
  bool ok = true;
  Value value;
  std::string error;
};

struct Control {
  std::string rule;
  config::action::Control::Order order = config::action::Control::Order::run;
  std::string who = {};
};

/// Raises an alert, or with no message, clears it.
struct Alert {
  std::string key;
  std::string message;
};

/// A Command will not come true.
struct Failure {
  /// `adapter>id`.
  std::string id;
  Value setting;
  /// Empty if it was never sent, because a later one took its place.
  std::string reason;
};

}  // namespace input

using Input =
    std::variant<input::Tick, input::Write, input::Perform, input::Report, input::Link, input::Emit, input::Message,
                 input::Request, input::Hangup, input::Result, input::Control, input::Alert, input::Failure>;

/// Says who is behind a write, an action or an order. Any other input stays as it is.
inline Input signed_by(Input input, const std::string& who) {
  std::visit(
      [&](auto& each) {
        if constexpr (requires { each.who; }) each.who = who;
      },
      input);
  return input;
}

/// A position in an Outcome's notes.
using NoteId = std::uint32_t;

/// Something that happened, or did not, and why. The engine makes them while it is tracing.
struct Note {
  /// The numbers are stored. A `link` is only told as the cause of another.
  enum class Kind : std::uint8_t { link, changed, commanded, failed, fired, blocked, counting };

  Kind kind = Kind::link;
  /// The name of an entity, a variable or a rule.
  std::string subject;
  /// A clause, such as "lamp went on".
  std::string text;
  config::Place place;
  NoteId cause = kNone;
  /// By which the notes of later steps can refer to it.
  std::string key;
  /// With no `cause`: the key of the subject's earlier note that is.
  std::string earlier;
  bool is_private = false;
  /// Wall time.
  Millis at = 0;
  /// Whose `earlier` is meant, if not the subject's.
  std::string earlier_subject = {};
  /// What `why` chooses among notes by. For a change it is one of the tags below. For a miss it begins with a digit for
  /// how far that was from firing, and is the same for the same reasons.
  std::string tag = {};
  /// Of a rule with `for_each`: its member's key.
  std::string instance = {};
};

// These are stored.
inline constexpr const char* kOnTag = "on";
inline constexpr const char* kOffTag = "off";
inline constexpr const char* kAwayTag = "away";
/// It has come back as it was.
inline constexpr const char* kBackTag = "back";
/// The count of a timed option is tagged with its key.
inline constexpr const char* kLingerTag = "linger";

/// The key of the copy of a `call`'s note that each of its targets gets. It is stored.
inline constexpr const char* kCallKey = "call";
/// The key of a note that says that a rule was disabled. It is stored.
inline constexpr const char* kDisabledKey = "disabled";

/// The alert that stands while the wall clock is doubted.
inline constexpr const char* kClockAlert =
    "the clock has not been set since the machine started, so schedules and time windows wait for it";

/// Asks a device for a state. It may be sent at once: sending it twice does no harm.
struct Command {
  AdapterId adapter = kNone;
  EntityId entity = kNone;
  /// An object of `state` and attributes.
  Value setting;
  NoteId note = kNone;
};

/// An effect that must not happen twice, so the driver sends it only once its step is saved.
/// If it has a ticket, the driver answers with a Result.
struct Outgoing {
  using Kind = config::action::Send::Kind;

  Kind kind = Kind::notify;
  /// Zero if no run waits for it. The driver then reports a failure as an Alert.
  std::uint64_t ticket = 0;
  AdapterId adapter = kNone;
  /// The action's keys, typed. A `call` has its devices' own ids under `entity`.
  Value fields;
  config::Place place;
  NoteId note = kNone;
  /// For a `call`: it has not failed if the hub only skips devices that are unavailable or gone.
  bool may_skip_devices = false;
};

/// What would have been sent or written, but for the shadow. It is only ever recorded.
struct Withheld {
  /// Empty for what the house does by itself, or for somebody outside.
  std::string rule;
  /// The key of the action, with `set` for every write; or kFired, which begins each run.
  std::string action;
  /// As in an Outgoing. Those of a `set` are the name and the value.
  Value fields;
};
inline constexpr const char* kFired = "fired";

struct Response {
  std::uint64_t request = 0;
  int status = 200;
  std::string content_type;
  std::string body;
};

enum class Severity : std::uint8_t { debug, info, warning, error };

struct Log {
  Severity severity = Severity::info;
  std::string text;
  /// An alert was raised for a fault, as opposed to a rule's own `log`.
  bool is_alert = false;
};

using Effect = std::variant<Command, Outgoing, Response, Log, Withheld>;

/// What became of an input. The numbers are HTTP's.
struct Verdict {
  enum class Status : std::uint16_t { ok = 200, invalid = 400, not_found = 404, refused = 409, busy = 429 };

  Status status = Status::ok;
  std::string reason;

  [[nodiscard]] bool ok() const { return status == Status::ok; }
};

struct Outcome {
  Verdict verdict;
  std::vector<Effect> effects;
  // What may look different now, for those who show it. There may be repeats.
  std::vector<EntityId> entities;
  std::vector<VariableId> variables;
  std::vector<RuleId> rules;
  /// The devices whose reports answered a command.
  std::vector<EntityId> echoes;
  /// Only while the engine is tracing.
  std::vector<Note> notes;
  /// A power cut must not take this step with it: a rule has switched a device that it has to switch back, or the
  /// clock has been set, by which the next start measures its outage.
  bool needs_saving_now = false;
};

/// What a change is worth to a driver who spares the disk, from the least.
enum class Worth : std::uint8_t {
  unused,     ///< Of a device that the house neither names nor reads.
  reading,    ///< A device's number or attribute, or a derived value.
  switching,  ///< Any other state of a device, such as on, off or unavailable.
  state,      ///< All else: variables, switches, commands, and the state and timers of rules.
};

/// A piece of saved state. With no JSON, it is to be deleted.
struct Record {
  std::string key;
  std::string json;
  /// It is passed on at a reload, but never stored.
  bool transient = false;
};

/// Takes the parts of one Record after another, for a caller who would not keep them as they are.
using RecordSink = std::function<void(std::string_view key, std::string_view json, bool transient)>;

inline RecordSink adding_to(std::vector<Record>& records) {
  return [&records](std::string_view key, std::string_view json, bool transient) {
    records.push_back({std::string{key}, std::string{json}, transient});
  };
}

}  // namespace lamplighter::engine
