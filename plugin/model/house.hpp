#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "expr/error.hpp"
#include "expr/time/zone.hpp"
#include "expr/vm/program.hpp"
#include "model/actions.hpp"
#include "model/address.hpp"
#include "model/declarations.hpp"
#include "model/readings.hpp"
#include "model/time/statistics.hpp"
#include "model/values.hpp"

namespace lamplighter::config {

/// The part before `>` in the id of a virtual switch.
inline constexpr std::string_view kVirtual = "virtual";
inline constexpr Millis kConfirmWithin = 15 * expr::kSecond;
/// The part after `>` in the id of the entity that shows an adapter's health.
inline constexpr std::string_view kHealth = "system";

/// The two halves of `adapter>id`.
struct IdParts {
  std::string_view adapter;
  std::string_view native;
};

/// `adapter` is empty if there is no `>`.
inline IdParts split_id(std::string_view id) {
  const std::size_t mark = id.find('>');
  return mark == std::string_view::npos ? IdParts{{}, id} : IdParts{id.substr(0, mark), id.substr(mark + 1)};
}

/// A trigger in a hub's own terms, which the hub follows for us.
struct HubTrigger {
  /// That of the event which the adapter submits when it fires. It follows from `definition`.
  std::string name;
  Value definition;
  Place place;
  /// The `id`s that the house's events give it.
  std::set<std::string> ids;
  /// Those that listen for it; kNone stands for a routine or a named condition.
  std::set<RuleId> rules = {};
};

/// A device that is one of a hub's conditions or templates, which the hub keeps evaluating for us.
struct HubFormula {
  /// The device's, on the hub.
  std::string id;
  /// A condition's map, or a template's text.
  Value definition;
  Place place;
};

/// What a type of adapter can tell about a device from its id alone. The lists have spaces between their words.
struct DeviceProfile {
  std::string_view device_class;
  ReadingType type = ReadingType::any;
  /// All that it can report, besides what every entity has.
  std::string_view attributes;
  /// What a write can set, `state` included. With `*` among them, it takes others too.
  std::string_view settable;
  /// All the words that its state can be, if that is text.
  std::string_view states;
};

struct Adapter {
  std::string name;
  std::string type;
  /// An object, typed by the adapter's own table of keys.
  Value settings;
  /// It can publish and subscribe to topics.
  bool carries_messages = false;
  /// Topic filters that `mqtt` events use.
  std::vector<std::string> topics;
  /// The hub's own events that rules listen for.
  std::vector<std::string> events;
  /// The ids of its devices whose every report counts, even one that changes nothing; and the shortest silence of one
  /// of them that a rule notices.
  std::vector<std::string> reporters;
  Millis shortest_silence = kNever;
  /// It is connected to a hub, and the engine shows how that goes as an entity.
  bool shows_health = false;
  /// Otherwise it only shows the house to others.
  bool has_devices = true;
  /// Its hub can say where the house is.
  bool knows_place = false;
  /// Its ids have two parts, as `light.hall` has.
  bool has_dotted_ids = false;
  /// The first parts that such ids usually have, with spaces between.
  std::string_view domains;
  /// Its hub evaluates triggers, conditions and templates for us, has areas and an event bus, and tells of its start.
  bool assists = false;
  std::vector<HubTrigger> triggers;
  std::vector<HubFormula> formulas;
  /// A rule waits for its hub's start.
  bool hears_start = false;
  /// The hub's own ids of the automations that rules replace.
  std::vector<std::string> originals;
};

/// A virtual switch, or a device that the house names.
struct Entity {
  std::string name;
  /// `adapter>id`.
  std::string id;
  Place place;
  /// kNone for a virtual switch.
  AdapterId adapter = kNone;
  std::shared_ptr<const Domain> domain;
  /// What the house says of it, such as `name`, `area` and `unit`. It overrules the hub.
  Value details;
  /// For a switch, its first setting. For a device, its keys for the adapter.
  Value settings;
  Millis off_after = 0;
  Millis confirm_within = kConfirmWithin;
  /// Then it holds however long the device travels.
  bool states_confirm_within = false;
  int retries = 0;
  Delivery delivery = Delivery::unstated;
  bool persist = true;
  /// The device that a switch is bound to, or the switch that a device is.
  EntityId partner = kNone;
  RuleId keep = kNone;
  /// The banks and fixed groups that it is in.
  std::vector<VariableId> lists;
  /// The constraints that a write to it may break.
  std::vector<GroupId> groups;

  /// Only rules may write it.
  bool is_read_only = false;

  /// Of a virtual switch: rules in shadow do write it, since nothing that is live can notice.
  bool is_open_to_shadow = false;
  /// False for a switch of a pack with `journal: false`.
  bool is_journaled = true;
  /// What the house's expressions take a device's state for. It is `text` if any compares it with a word.
  ReadingType used_as = ReadingType::any;
  /// Of the condition or template that it is; otherwise 0. Its saved state is good only for the same one.
  std::uint64_t formula_hash = 0;
  /// Null if its adapter cannot tell.
  const DeviceProfile* profile = nullptr;

  [[nodiscard]] bool is_virtual() const { return adapter == kNone; }
  [[nodiscard]] std::string_view native_id() const { return split_id(id).native; }
};

/// Anything that an expression reads by name, other than an entity.
struct Variable {
  enum class Kind : std::uint8_t {
    stored,
    constant,  ///< A pack's parameter.
    list,      ///< A bank, or a group with fixed members.
    // The rest are worked out from other values.
    derived,
    condition,
    selection,  ///< A group with `select`.
    for_each,   ///< The `for_each` of `rule`.
  };

  std::string name;
  /// Its top-level name, if its pack offers one.
  std::string alias;
  std::string description;
  Place place;
  Kind kind = Kind::stored;
  VariableType type = VariableType::any;
  /// With no `type`: the one that its `initial` and its uses show. Text from outside the house is converted to it.
  VariableType plain_type = VariableType::any;
  bool persist = true;
  bool is_private = false;
  /// It calls alarm(), and so may read the clock.
  bool uses_alarm = false;
  Value initial;
  Field source;
  /// With this, a derived variable is worked out from the past values of its `source`.
  std::shared_ptr<const Statistic> statistic;
  std::shared_ptr<const Condition> test;
  std::uint32_t memories = 0;
  std::uint64_t hash = 0;
  RuleId rule = kNone;
  /// Everything that it is worked out from has a lower rank.
  std::uint32_t rank = 0;
  std::vector<GroupId> groups;

  /// Only rules may write it.
  bool is_read_only = false;

  bool is_journaled = true;
  /// As for an Entity.
  bool is_open_to_shadow = false;

  [[nodiscard]] bool is_computed() const { return kind >= Kind::derived; }
  [[nodiscard]] bool is_entity_list() const { return kind == Kind::list || kind == Kind::selection; }
  /// Whether the API shows it as a variable.
  [[nodiscard]] bool is_value() const {
    return kind == Kind::stored || kind == Kind::derived || kind == Kind::condition;
  }
};

/// The constraints of a group.
struct Group {
  std::string name;
  Place place;
  /// A list or a selection; kNone for a group with only a `never`.
  VariableId members = kNone;
  std::size_t at_least = 0;
  std::size_t at_most = SIZE_MAX;
  bool same = false;
  ProgramId never = kNone;
  bool replaces = false;
  /// `same` refuses a partial write only if the house says `conflict: refuse`.
  bool spreads = true;
  Millis gap = 0;
};

struct RuleVariable {
  std::string name;
  VariableType type = VariableType::any;
  Value initial;
};

/// A line of `keep`. With no test it always holds; with no state it leaves the entity alone.
struct KeepLine {
  Place place;
  std::optional<Condition> when;
  Field state;
  Field manual;
  /// Told to whoever tries to write something else.
  std::string reason;
};

/// An entity that a rule writes, and writes again after a wait or in its `reset` or `finally`.
struct Undoing {
  /// kNone stands for the targets that are worked out while running.
  EntityId entity = kNone;
  /// What the later write asks for, if that is plainly on or off.
  std::optional<bool> state;
};

struct Rule {
  enum class Mode : std::uint8_t { restart, ignore, queue, parallel };

  std::string name;
  std::string description;
  /// What the names of its pack start with.
  std::string prefix;
  Place place;
  Mode mode = Mode::restart;
  bool enabled = true;
  bool uses_alarm = false;
  bool uses_trigger = false;
  bool serves_requests = false;
  bool can_refuse = false;
  /// It waits, or has a `reset`, so an edit or an outage can come between two of its writes.
  bool lasts = false;
  /// False in a pack with `journal: false`.
  bool persist = true;
  /// Only admins may see it or give it orders.
  bool is_private = false;
  /// By its own key, or that of its file or its house.
  bool is_in_shadow = false;
  /// A failed action ends its run.
  bool stops_on_failure = false;
  /// Of those that wait and those that are queued together; 0 if it states none.
  std::uint32_t max_runs = 0;
  /// The hub's automation that it `replaces`. It is in shadow until it has taken over from that.
  EntityId original = kNone;
  std::shared_ptr<const Condition> when;
  std::vector<Event> on;
  std::shared_ptr<const Condition> constraint;
  /// The timed tests of its constraints, which must be followed all the time.
  std::vector<Condition> tracked;
  std::uint32_t memories = 0;
  /// Its one action is the rule's own `let`.
  BlockId let = kNone;
  BlockId then = kNone;
  BlockId reset = kNone;
  BlockId finally = kNone;
  std::vector<std::string> locals;
  std::vector<RuleVariable> variables;
  VariableId for_each = kNone;
  /// The `keep` of an entity is a rule with these in place of the above.
  EntityId keeps = kNone;
  std::vector<KeepLine> lines;
  /// Of all of it and the routines that it calls: an edit changes this, and a new name does not.
  std::uint64_t hash = 0;
  /// Of its `then`, `reset` and `finally` alone.
  std::uint64_t actions_hash = 0;
  std::vector<Undoing> undoings;
  /// Of all its tests and events, for what they remember.
  std::uint64_t memory_hash = 0;
  /// The same for its `when` or `on` alone, whose memories come first.
  std::uint64_t when_hash = 0;
  std::uint32_t when_memories = 0;
};

struct Routine {
  std::string name;
  std::string prefix;
  /// The parameters come first.
  std::vector<std::string> locals;
  /// For each parameter; nothing if it must be given.
  std::vector<std::optional<Value>> defaults;
  BlockId body = kNone;
  bool is_described = false;
};

/// Each includes the ones before it.
enum class Permission : std::uint8_t { none, read, control, admin };

struct Access {
  struct Token {
    std::string name;
    std::string secret;
    Permission permission = Permission::read;
  };
  struct Network {
    Address address{};
    int prefix_bits = 128;
    Permission permission = Permission::control;
  };

  std::vector<Token> tokens;
  std::vector<Network> trusted_networks;
  std::vector<std::string> hosts;
  std::vector<std::string> origins;
  /// While the house is being set up over the network, by a name that it cannot know yet.
  bool answers_to_any_name = false;
};

struct Notifier {
  enum class Type : std::uint8_t { webhook, ntfy };

  std::string name;
  Type type = Type::webhook;
  std::string url;
  std::string token;
};

struct Location {
  double latitude = 0;
  double longitude = 0;

  friend bool operator==(const Location&, const Location&) = default;
};

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

struct PackInstance {
  /// Such as `game`.
  std::string name;
  std::string description;
  std::string folder;
  /// Each takes the viewer.
  ByName<ProgramId> feeds;
};

/// Something that must never be so.
struct Invariant {
  std::string name;
  /// Its `never` and `for`, in words.
  std::string text;
  Place place;
  /// True while it is broken.
  VariableId condition = kNone;
  /// Those that the condition reads, however indirectly.
  std::vector<EntityId> entities;
  /// For `verify`: whether the inputs are listed, each perhaps with its values; and first values.
  bool lists_inputs = false;
  ByName<Value> inputs;
  ByName<Value> given;
};

struct Journal {
  bool is_on = true;
  Millis most_age = 14 * expr::kDay;
  std::size_t most_bytes = 200'000'000;
};

/// A checked house. Nothing in it changes after loading, and the order of its lists comes from
/// names alone, never from the order of files or keys.
struct House {
  expr::Zone zone;
  std::optional<Location> location;
  /// Whether its files give these. What they leave out may come from a hub.
  bool states_zone = false;
  bool states_location = false;
  /// All of it is in shadow, so nothing at all leaves it.
  bool is_in_shadow = false;
  Access access;
  std::vector<Notifier> notifiers;
  /// What `exec` may run: a name and a path.
  ByName<std::string> executables;

  std::vector<Adapter> adapters;
  std::vector<Entity> entities;
  std::vector<Variable> variables;
  std::vector<Group> groups;
  /// By name, which is the order that they run in.
  std::vector<Rule> rules;
  std::vector<Routine> routines;
  std::vector<Block> blocks;
  std::vector<expr::Program> programs;
  /// Indexed by Program::origin.
  std::vector<Origin> origins;
  /// The constraints that any write may break, because what they read is known only at run time.
  std::vector<GroupId> open_groups;
  std::vector<VariableId> selections;
  /// Those that `changed` events name.
  std::set<std::string, std::less<>> followed_attributes;
  /// The rules that serve each path.
  std::multimap<std::string, RuleId, std::less<>> routes;

  /// For each of the hubs' automations, the rule that replaces it.
  std::map<EntityId, RuleId> replacements;

  /// By name and by id.
  ByName<EntityId> entity_ids;
  /// By name and by alias.
  ByName<VariableId> variable_ids;
  ByName<RuleId> rule_ids;
  ByName<ProgramId> function_ids;
  Declarations declarations;

  Sources sources;
  /// From `!secret`: shown nowhere.
  Secrets secrets;
  /// Those and the values from `!env`: kept out of logs and error messages.
  Secrets unloggable;
  std::vector<PackInstance> packs;
  /// The files among `sources` that are a pack's.
  std::set<std::uint32_t> pack_files;
  /// It is a pack that has been loaded by itself.
  bool is_pack = false;
  std::vector<Invariant> invariants;
  Journal journal;
  /// Those from `!secret` that it uses.
  ByName<std::string> secrets_by_name;

  /// Whether sun times can be worked out, now or once a hub has answered.
  [[nodiscard]] bool may_have_location() const {
    return location || std::ranges::any_of(adapters, &Adapter::knows_place);
  }

  /// kNone if there is none.
  [[nodiscard]] AdapterId adapter_named(std::string_view name) const {
    const auto found = std::ranges::find(adapters, name, &Adapter::name);
    return found == adapters.end() ? kNone : static_cast<AdapterId>(found - adapters.begin());
  }

  /// If so, the reason for a failure is for admins only, since it may quote a private variable.
  [[nodiscard]] bool has_private_values() const { return std::ranges::any_of(variables, &Variable::is_private); }

  /// Where a fault at run time lies; `otherwise` if it is not in an expression.
  [[nodiscard]] Place place_of(const expr::Error& error, Place otherwise) const {
    if (error.program == nullptr || error.program->origin >= origins.size()) return otherwise;
    return sources.within(origins[error.program->origin], error.program->source, error.offset);
  }
};

template <class Id>
Id id_in(const ByName<Id>& ids, std::string_view name) {
  const auto found = ids.find(name);
  return found == ids.end() ? kNone : found->second;
}

}  // namespace lamplighter::config
