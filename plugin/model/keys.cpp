#include "model/keys.hpp"

#include <algorithm>
#include <stdexcept>

namespace lamplighter::config {
namespace {

using Keys = std::vector<Key>;

Keys operator+(Keys first, const Keys& second) {
  for (const Key& key : second) {
    if (std::ranges::find(first, key.name, &Key::name) == first.end()) first.push_back(key);
  }
  return first;
}

constexpr Key kDescription{"description", Is::text, "A note for people."};
constexpr Key kReadOnly{"read_only", Is::boolean, "Only rules may write it: no dashboard, REST or MQTT client."};
constexpr Key kResult{"result", Is::text, "Wait for the outcome, and keep `{ok, value, error}` under this name."};
constexpr Key kElse{"else", Is::actions, "Wait for the outcome, and run these if it failed."};
constexpr Key kForce{"force", Is::boolean, "Send the command even if the device is in that state already."};
constexpr Key kDelivery{"delivery", Is::choice,
                        "What happens to a command that cannot be delivered: `owed` is sent when the device is back, "
                        "`perishable` is dropped after a minute, and `guarded` is treated like an unlock.",
                        "owed perishable guarded"};
constexpr Key kEffectDelivery{"delivery", Is::choice,
                              "With `guarded`, it is treated like an unlock: never sent late, or just because rules "
                              "were loaded.",
                              "perishable guarded"};
constexpr Key kDays{"days", Is::texts, "Weekdays: `mon`, `mon..fri`, `weekdays`, `weekends`, `first mon`, `last fri`."};
constexpr Key kDates{"dates", Is::texts,
                     "Dates: `2027-12-24`, `12-24` each year, `24` each month, or a range such as `11-01..03-31`."};
constexpr Key kVariableType{"type", Is::choice, "Every write is converted to this type, or refused.",
                            "any text number boolean list object"};

Keys section_keys() {
  return {
      kDescription,
      {"devices", Is::named, "Real devices, by the names that rules use.", "device"},
      {"switches", Is::named, "Virtual switches and banks of them.", "switch"},
      {"variables", Is::named, "Stored and derived values.", "variable"},
      {"constants", Is::named, "Values with names, which never change. They may be made from a pack's parameters."},
      {"conditions", Is::named, "Tests with names, for use in any expression.", "test"},
      {"groups", Is::named, "Lists of entities, and constraints on them.", "group"},
      {"rules", Is::named, "What happens when.", "rule"},
      {"keep", Is::named_lists, "For each entity, the lines that decide its state. The first that holds wins.",
       "keep line"},
      {"invariants", Is::named, "What must never be so. `verify` searches for it, and a running house raises an alert.",
       "invariant"},
      {"routines", Is::named, "Lists of actions with names.", "routine"},
      {"functions", Is::named, "Expressions with names and parameters.", "function"},
      {"packs", Is::named, "Instances of packs.", "pack instance"},
  };
}

Keys entity_keys() {
  return {
      {"kind", Is::choice, "What its state is. A switch is `binary` unless it says otherwise.",
       "binary dimmer button select number text"},
      {"name", Is::text, "The name that dashboards show."},
      {"area", Is::text, "The room that it is in."},
      {"unit", Is::text, "The unit of its state."},
      {"options", Is::texts, "The states of a `select`."},
      {"min", Is::number, "The lowest state of a `number`."},
      {"max", Is::number, "The highest state of a `number`."},
      {"step", Is::number, "The state of a `number` is `min` plus a multiple of this."},
      {"off_after", Is::duration, "Turn it off when it has been on this long."},
      {"attributes", Is::named, "Fixed attributes of your own, such as `{rating: 2000}`."},
      kReadOnly,
      kDescription,
  };
}

Keys event_keys() {
  return {
      {"changed", Is::targets,
       "The state of an entity, one of its attributes, a variable or a member of a group changed."},
      {"reported", Is::targets, "A device sent a live report, or a button was pressed."},
      {"written", Is::targets, "An entity or variable was written, even with the value that it had."},
      {"from", Is::value,
       "For `changed`: only from this value, or any of a list. For `every`: a time, or date and time, from which "
       "the periods are counted."},
      {"to", Is::value, "For `changed`, `reported` and `written`: only with this new value, or any of a list."},
      {"by", Is::choice, "For `changed`, `reported` and `written`: only if this did it.", "outside rule"},
      {"at", Is::times, "A clock or sun time, perhaps with an offset: `22:30`, `sunset - 20m`."},
      {"offset", Is::duration, "For `at`: this much later, or with a minus sign, earlier."},
      {"every", Is::duration, "A period, counted from midnight."},
      {"cron", Is::text, "A cron line."},
      kDays,
      kDates,
      {"late", Is::duration,
       "A missed time still fires, once, if no more than this late. By default 1m; for `every`, its period."},
      {"event", Is::text, "An event that a rule or a REST client emitted, or with `adapter`, one of a hub."},
      {"mqtt", Is::text, "A live message on a topic; `+` and `#` are wildcards."},
      {"adapter", Is::text, "For `event`: the hub. For `mqtt`: the broker, if there are several."},
      {"request", Is::text, "An HTTP request for this path."},
      {"method", Is::texts, "For `request`: only these methods."},
      {"start", Is::value, "The engine has started and its adapters have caught up."},
  };
}

Keys test_keys() {
  return Keys{
             {"test", Is::test, "An expression, or another test."},
             {"all", Is::tests, "Every one of these is true."},
             {"any", Is::tests, "At least one is true."},
             {"one", Is::tests, "Exactly one is true."},
             {"not", Is::test, "This is false."},
             {"between", Is::times, "From the first clock or sun time up to the second."},
             kDays,
             kDates,
             {"rule", Is::text, "That rule is set: it has fired, and its `when` has not fallen since."},
             {"unknown", Is::boolean, "The verdict to assume while the test is unknown."},
             {"count", Is::shape, "True once the test has risen so many times within a period.", "count"},
             {"after", Is::test, "A rise counts only if this other test was true already. It may have a `within`."},
             {"within", Is::duration, "Inside `after`: no longer than this after it rose."},
             {"for", Is::shape, "True once the test has held this long.", "for"},
             {"until", Is::test, "Once true, stays true until this other test is. That one wins ties."},
             {"pulse", Is::shape, "True for just this long from each rise.", "pulse"},
             {"linger", Is::duration, "Stays true this long after the test falls."},
             kDescription,
         } +
         event_keys();
}

}  // namespace

const Key* Shape::find(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

const std::vector<Shape>& shapes() {
  static const std::vector<Shape> all{
      {"house", Keys{{"home", Is::shape, "Where the house is.", "home"},
                     {"adapters", Is::named, "Connections to hubs and brokers.", "adapter"},
                     {"access", Is::shape, "Who may use the server.", "access"},
                     {"journal", Is::shape, "How much of the past is kept for `why` and `replay`.", "journal"},
                     {"notifiers", Is::named, "Where `notify` sends its messages.", "notifier"},
                     {"programs", Is::named, "What `exec` may run: a name and a full path for each."}} +
                    section_keys()},
      {"home",
       {{"timezone", Is::text, "A zone such as `Europe/Berlin`. By default Home Assistant's, or else the system's."},
        {"latitude", Is::number, "Degrees north, for sun times. By default the hub's."},
        {"longitude", Is::number, "Degrees east, for sun times."}}},
      {"journal",
       {{"enabled", Is::boolean, "With `false`, nothing is kept."},
        {"days", Is::number, "How long it keeps things. By default 14."},
        {"megabytes", Is::integer, "How large it may grow. By default 200."}},
       "enabled"},
      {"invariant",
       {{"never", Is::test, "What must never be true.", {}, true},
        {"for", Is::duration, "It is broken only once that has held this long."},
        {"inputs", Is::value,
         "For `verify`: the names to vary, or a map of them and their values. By default all that can affect it."},
        {"given", Is::named, "For `verify`: first values."},
        kDescription},
       "never"},
      {"adapter", {{"type", Is::text, "The kind of hub. Each type has further keys.", {}, true}, kDescription}},
      {"device",
       Keys{{"id", Is::text, "`adapter>id`; or with `adapter`, just the id. By default the device's name."},
            {"adapter", Is::text, "The adapter that it is on. Its type may take further keys here."},
            {"confirm_within", Is::duration, "How long a command waits for its echo. By default 15s."},
            {"retry", Is::integer, "How often an unconfirmed command is sent again."},
            {"class", Is::text, "What it is, such as `motion`, `temperature`, `lock`, `cover` or `garage`."},
            kDelivery} +
           entity_keys(),
       "id"},
      {"switch", entity_keys() + Keys{{"initial", Is::value, "Its first state; for a bank, perhaps a list."},
                                      {"count", Is::integer, "Makes a bank of this many: `name.0` and on."},
                                      {"bind", Is::targets, "A device to keep in step with; for a bank, a list."},
                                      {"persist", Is::boolean, "With `false`, it starts afresh at each start."}}},
      {"variable",
       {{"initial", Is::value, "Its first value."},
        {"expr", Is::expression, "Makes it derived: always the value of this."},
        kVariableType,
        {"persist", Is::boolean, "With `false`, it is not saved."},
        {"private", Is::boolean, "Hides it, and what is derived from it, from all but admins."},
        kReadOnly,
        {"offer_as", Is::text, "In a pack: a top-level name that it also has."},
        kDescription}},
      {"group",
       {{"members", Is::targets, "Entities, banks and other fixed groups."},
        {"select", Is::expression, "Instead of `members`: every `entity` for which this is true."},
        {"at_most", Is::integer, "No more than this many members are on."},
        {"at_least", Is::integer, "No fewer than this many are on."},
        {"exactly", Is::integer, "Just this many are on."},
        {"same", Is::boolean, "All members have one state."},
        {"never", Is::expression, "No write may make this true."},
        {"conflict", Is::choice,
         "Whether a write that breaks a constraint is refused (the default), or other members give way.",
         "refuse replace"},
        {"gap", Is::duration, "A member goes on only this long after the last confirmed off of any other."},
        kDescription}},
      {"rule",
       {{"when", Is::test, "A state: its rise runs `then`, its fall runs `reset`."},
        {"on", Is::events, "An event, or a list of them: each runs `then`."},
        {"if", Is::test, "A test that must be true when the rule fires. It never fires the rule itself."},
        {"then", Is::actions, "The actions that run when it fires."},
        {"reset", Is::actions, "Runs when `when` falls, if `then` was started. It stops `then` first."},
        {"finally", Is::actions, "Runs however a run of `then` or `reset` ends."},
        {"mode", Is::choice, "What a new firing does to a run that is still waiting.", "restart ignore queue parallel"},
        {"variables", Is::named, "Variables of this rule alone.", "rule variable"},
        {"for_each", Is::expression, "A group or list: the rule has one instance for each member."},
        {"as", Is::text, "The member's name. By default `item`."},
        {"enabled", Is::boolean, "With `false`, it starts disabled."},
        {"private", Is::boolean, "Only admins may see it, run it or stop it. Its `request` is open all the same."},
        kDescription}},
      {"rule variable",
       {{"initial", Is::value, "Its first value. Each instance of the rule has its own."},
        {"expr", Is::expression, "Makes it derived: worked out whenever it is read."},
        kVariableType,
        kDescription}},
      {"test", test_keys(), "test"},
      {"count",
       {{"times", Is::integer, "How many rises.", {}, true}, {"within", Is::duration, "In how long.", {}, true}}},
      {"for",
       {{"at_least", Is::duration, "True once the test has held this long."},
        {"less_than", Is::duration,
         "True once the test falls after being true for less than this, until it rises again."},
        {"restart_on", Is::test, "With `at_least`: an event or test that makes the count begin again."}},
       "at_least"},
      {"pulse",
       {{"length", Is::duration, "How long a pulse is.", {}, true},
        {"gap", Is::duration, "Repeat after this break, for as long as the test holds."},
        {"times", Is::integer, "With `gap`: at most this many pulses."}},
       "length"},
      {"event", event_keys() + Keys{kDescription}},
      {"branch",
       {{"if", Is::test, "The branch runs if this is true."},
        {"then", Is::actions, "What it does."},
        {"else", Is::actions, "Alone, in the last branch: what happens if no other ran."},
        kDescription}},
      {"keep line",
       {{"when", Is::test, "The line holds while this is true. Without it, always."},
        {"state", Is::value, "A state, or a map of attributes. Without it, the entity is left alone."},
        {"manual", Is::duration,
         "Instead of `when` and `state`: a change by anybody else is left alone for this long."},
        kDescription}},
      {"routine",
       {{"parameters", Is::value, "A list of names, or a map from names to their defaults."},
        {"then", Is::actions, "What it does.", {}, true},
        kDescription},
       "then"},
      {"function",
       {{"parameters", Is::texts, "A list of names."}, {"expr", Is::expression, "Its body.", {}, true}, kDescription},
       "expr"},
      {"pack instance",
       {{"use", Is::text, "A shipped pack's name, or the path of a pack's folder.", {}, true},
        {"with", Is::named, "Values for its parameters."},
        kDescription},
       "use"},
      {"pack", Keys{{"parameters", Is::named, "What the pack's user can choose.", "parameter"},
                    {"requires", Is::shapes, "Checks on the parameters together.", "requirement"},
                    {"feeds", Is::named, "What the pack's view is shown.", "feed"},
                    {"journal", Is::boolean, "With `false`, what its rules do is neither saved nor recorded."}} +
                   section_keys()},
      {"feed", {{"expr", Is::expression, "Its value for one `viewer`.", {}, true}, kDescription}, "expr"},
      {"parameter",
       {{"type", Is::choice, "What it takes. An `entity` may also be a variable or a condition.",
         "any text number integer boolean duration time choice list object entity entities"},
        {"default", Is::value, "Its value if none is given. Without this it is required."},
        {"options", Is::texts, "The values of a `choice`."},
        {"min", Is::number, "The lowest number."},
        {"max", Is::number, "The highest number."},
        kDescription},
       "type"},
      {"requirement",
       {{"test", Is::expression, "Must be true.", {}, true},
        {"message", Is::text, "The error if it is not.", {}, true}}},
      {"access",
       {{"tokens", Is::named, "Tokens, by the name of their holder.", "token"},
        {"trusted_networks", Is::shapes, "Networks whose clients need no token.", "trusted network"},
        {"hosts", Is::texts, "Further names that clients may call this server by."},
        {"origins", Is::texts, "Web pages that may send requests, such as `http://hass.local:8123`."}}},
      {"token",
       {{"token", Is::text, "The token: at least 16 characters.", {}, true},
        {"scope", Is::choice, "What it allows. Each includes those before it.", "read control admin", true},
        kDescription}},
      {"trusted network",
       {{"network", Is::text, "An address or a range, such as `192.168.1.0/24`.", {}, true},
        {"scope", Is::choice, "What its clients may do. By default `control`.", "read control admin"}},
       "network"},
      {"notifier",
       {{"type", Is::choice, "How the message is sent.", "webhook ntfy", true},
        {"url", Is::text, "Where to: for ntfy, the topic's address.", {}, true},
        {"token", Is::text, "Sent as a Bearer token."},
        kDescription}},
  };
  return all;
}

const std::vector<Shape>& action_shapes() {
  static const std::vector<Shape> all{
      {"turn_on",
       {{"turn_on", Is::targets, "Turns entities on, or presses buttons."}, kForce, kDelivery, kResult, kElse}},
      {"turn_off", {{"turn_off", Is::targets, "Turns entities off."}, kForce, kDelivery, kResult, kElse}},
      {"toggle", {{"toggle", Is::targets, "Turns each entity the other way."}, kForce, kDelivery, kResult, kElse}},
      {"set",
       {{"set", Is::named,
         "For each entity, a state or a map of attributes; for each variable, a value. A list sets a bank."},
        kForce,
        kDelivery,
        kResult,
        kElse}},
      {"fade",
       {{"entity", Is::targets, "Moves an attribute of these gradually, and waits for the end.", {}, true},
        {"to", Is::number, "The last value.", {}, true},
        {"over", Is::duration, "How long it takes.", {}, true},
        {"from", Is::number, "The first value. By default the present one."},
        {"every", Is::duration, "The time between steps. By default one unit's worth, and at least 1s."},
        {"attribute", Is::text, "By default `brightness`."},
        {"late", Is::duration, "If an outage made it miss its end by more than this, the last step is left out."},
        {"since", Is::value, "A time at which it should have begun, such as `${{ trigger.due }}`."},
        kResult,
        kElse},
       "entity"},
      {"snapshot",
       {{"entities", Is::targets, "Remembers the states of these. A snapshot is kept until it is restored.", {}, true},
        {"name", Is::text, "Keeps several snapshots of one entity apart."}},
       "entities"},
      {"restore",
       {{"entities", Is::targets, "Puts these back, except those changed from outside since.", {}, true},
        {"name", Is::text, "The snapshot's name, if it had one."},
        kDelivery,
        kResult,
        kElse},
       "entities"},
      {"call",
       {{"service", Is::text, "A hub's own service.", {}, true},
        {"entity", Is::targets, "The devices to call it on."},
        {"adapter", Is::text, "The hub. By default that of the devices, or the only one."},
        {"data", Is::named, "The service's arguments."},
        kEffectDelivery,
        kResult,
        kElse},
       "service"},
      {"if",
       {{"if", Is::test, "Runs a group of actions if this is true."},
        {"then", Is::actions, "The actions to run."},
        {"else", Is::actions, "Runs if the test is false. If it is unknown, neither runs."}}},
      {"choose",
       {{"choose", Is::shapes, "Runs the first branch whose test is true.", "branch"},
        {"else", Is::actions, "Runs if every test is false."}}},
      {"repeat",
       {{"times", Is::integer, "This many passes."},
        {"while", Is::test, "Passes go on while this is true."},
        {"for_each", Is::expression, "One pass for each member."},
        {"as", Is::text, "The name of the member (by default `item`), or of the pass's number from 0."},
        {"every", Is::duration, "Passes begin this far apart. Missed ones merge into one."},
        {"then", Is::actions, "The actions of each pass.", {}, true}},
       "times"},
      {"parallel", {{"parallel", Is::value, "Runs actions, or lists of them, side by side, and waits for all."}}},
      {"delay",
       {{"for", Is::duration, "Waits this long.", {}, true},
        {"from", Is::choice, "Counted from now (the default) or the start of the reaction.", "now start"}},
       "for"},
      {"wait",
       {{"wait", Is::test, "Waits until a test is true, or for a later event."},
        {"timeout", Is::duration, "Gives up after this long."},
        {"then", Is::actions, "Runs if the wait ended in time."},
        {"else", Is::actions, "Runs if the wait timed out."},
        kResult}},
      {"run",
       {{"name", Is::text, "Runs a routine and waits for it; or starts a rule's reaction.", {}, true},
        {"with", Is::named, "The routine's arguments."},
        {"background", Is::boolean, "Do not wait for the routine."},
        {"part", Is::choice, "Which of a rule's reactions.", "then reset"}},
       "name"},
      {"stop",
       {{"name", Is::text, "Ends the runs of a rule or routine. Without a name, it ends this reaction."},
        {"part", Is::choice, "Only this one of a rule's reactions.", "then reset"}},
       "name"},
      {"enable", {{"enable", Is::text, "Enables a rule."}}},
      {"disable", {{"disable", Is::text, "Disables a rule, and stops its runs."}}},
      {"script", {{"script", Is::expression, "Runs an expression that may assign variables."}, kResult, kElse}},
      {"let", {{"let", Is::named, "Gives names to the values of expressions, for the rest of this run."}}},
      {"emit",
       {{"event", Is::text, "Emits an event for other rules.", {}, true},
        {"data", Is::value, "They read it as `trigger.data`."}},
       "event"},
      {"publish",
       {{"topic", Is::text, "Publishes an MQTT message.", {}, true},
        {"payload", Is::value, "Text goes as it is; anything else as JSON."},
        {"retain", Is::boolean, "Ask the broker to keep it."},
        {"qos", Is::integer, "0 (the default), 1 or 2."},
        {"adapter", Is::text, "The broker, if there are several."},
        kEffectDelivery,
        kResult,
        kElse},
       "topic"},
      {"http",
       {{"url", Is::text, "Sends an HTTP request. Values substituted after the host are percent-encoded.", {}, true},
        {"method", Is::choice, "By default GET, or POST if there is a body.", "GET POST PUT PATCH DELETE HEAD"},
        {"headers", Is::named, "Further headers."},
        {"body", Is::value, "Text goes as it is; anything else as JSON."},
        {"user", Is::text, "For Basic authentication."},
        {"password", Is::text, "For Basic authentication."},
        {"timeout", Is::duration, "For the whole exchange. By default 10s."},
        {"ca_file", Is::text, "The full path of a certificate to trust instead of the system's."},
        {"verify", Is::boolean, "With `false`, any certificate is accepted."},
        kEffectDelivery,
        kResult,
        kElse},
       "url"},
      {"notify",
       {{"message", Is::text, "Puts a message on the alert list, and sends it to the notifiers.", {}, true},
        {"title", Is::text, "Its heading."},
        {"to", Is::texts, "Only these notifiers, or a hub's as `adapter>name`. By default all of the house's."},
        {"data", Is::named, "Passed on to the notifier."},
        kResult,
        kElse},
       "message"},
      {"exec",
       {{"program", Is::text, "Runs one of the house's `programs`, without a shell.", {}, true},
        {"arguments", Is::texts, "Each is passed as it is."},
        {"timeout", Is::duration, "It is killed after this long. By default 30s."},
        kEffectDelivery,
        kResult,
        kElse},
       "program"},
      {"log",
       {{"message", Is::text, "Writes a line to the log.", {}, true},
        {"level", Is::choice, "By default `info`.", "debug info warning error"}},
       "message"},
      {"respond",
       {{"body", Is::value, "Answers the request. Text goes as it is; anything else as JSON."},
        {"status", Is::integer, "By default 200."},
        {"content_type", Is::text, "By default plain text or JSON."}},
       "body"},
      {"refuse",
       {{"reason", Is::text, "Undoes the write that fired the rule, and gives the writer this reason.", {}, true}},
       "reason"},
  };
  return all;
}

const Shape& shape_named(std::string_view name) {
  const auto found = std::ranges::find(shapes(), name, &Shape::name);
  if (found == shapes().end()) throw std::logic_error{"no shape is named " + std::string{name}};
  return *found;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    words.push_back(text.substr(0, text.find(' ')));
    text.remove_prefix(std::min(words.back().size() + 1, text.size()));
  }
  return words;
}

}  // namespace lamplighter::config
