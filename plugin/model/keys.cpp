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

Key beside(std::string_view keys, Key option) {
  option.beside = keys;
  return option;
}

constexpr Key kDescription{"description", Is::text, "A note for people."};
constexpr Key kReadOnly{"read_only", Is::boolean, "Only rules may write it: no dashboard, REST or MQTT client."};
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
      {"area", Is::text, "The room that it is in.", "area"},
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
      beside(
          "changed every",
          {"from", Is::value,
           "For `changed`: only from this value, or any of a list. For `every`: a time, or date and time, from which "
           "the periods are counted."}),
      beside("changed reported written",
             {"to", Is::value, "For `changed`, `reported` and `written`: only with this new value, or any of a list."}),
      beside("changed", {"with_attributes", Is::boolean,
                         "For `changed` on a `hub_state`: also when only the hub's attributes change."}),
      beside("changed", {"above", Is::number, "For `changed`: only when a number goes above this."}),
      beside("changed",
             {"below", Is::number,
              "For `changed`: only when a number goes below this. With `above`, when it comes between the two."}),
      beside("changed reported written",
             {"by", Is::choice,
              "For `changed`, `reported` and `written`: only if this did it. `outside` is anybody but a rule.",
              "person rule automation call outside"}),
      {"at", Is::times,
       "A clock or sun time, perhaps with an offset: `22:30`, `sunset - 20m`. Or an entity or variable that holds a "
       "time, or a date and time."},
      beside("at", {"offset", Is::duration, "For `at`: this much later, or with a minus sign, earlier."}),
      {"every", Is::duration, "A period, counted from midnight."},
      {"cron", Is::text, "A cron line."},
      beside("at every cron", kDays),
      beside("at every cron", kDates),
      beside("at every cron",
             {"late", Is::duration,
              "A missed time still fires, once, if no more than this late. By default 1m; for `every`, its period."}),
      {"becomes", Is::expression, "This went from false to true."},
      beside("changed becomes",
             {"for", Is::duration, "For `changed` and `becomes`: only once the change has held this long."}),
      {"event", Is::text, "An event that a rule or a REST client emitted; or one of a hub, as `hass>tag_scanned`."},
      {"hub_trigger", Is::named, "One of Home Assistant's own triggers, as an automation would have it."},
      beside(
          "event hub_trigger reported",
          {"data", Is::value,
           "For `event`, `hub_trigger` and `reported`: only if its data has these values. A list means any of them."}),
      beside("mqtt", {"payload", Is::value, "For `mqtt`: only with this payload, or with these values in it."}),
      {"mqtt", Is::text, "A live message on a topic; `+` and `#` are wildcards."},
      beside(
          "event hub_trigger mqtt hub_condition",
          {"adapter", Is::text,
           "For `event`: the hub. For `mqtt` and the hub's own triggers and conditions: which, if there are several.",
           "adapter"}),
      {"request", Is::text, "An HTTP request for this path."},
      beside("request", {"method", Is::texts, "For `request`: only these methods."}),
      {"start", Is::value,
       "The engine has started and its adapters have caught up. With an adapter's name: its hub has started."},
      beside("*", {"if", Is::expression, "Only if this is true. It sees the event as `trigger`."}),
      beside(
          "*",
          {"id", Is::text,
           "A name for this event, which the rule reads as `trigger.id`; or for a hub's condition, by which a scenario "
           "reports it."}),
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
             {"rule", Is::text, "That rule is set: it has fired, and its `when` has not fallen since.", "rule"},
             {"hub_condition", Is::value,
              "One of Home Assistant's own conditions, or a template, which it keeps evaluating for us."},
             beside("*", {"unknown", Is::boolean, "The verdict to assume while the test is unknown."}),
             beside("*", {"count", Is::shape, "True once the test has risen so many times within a period.", "count"}),
             beside("*", {"after", Is::test,
                          "A rise counts only if this other test was true already. It may have a `within`."}),
             beside("after", {"within", Is::duration, "Inside `after`: no longer than this after it rose."}),
             beside("*", {"for", Is::shape, "True once the test has held this long.", "for"}),
             beside("*", {"until", Is::test, "Once true, stays true until this other test is. That one wins ties."}),
             beside("*", {"pulse", Is::shape, "True for just this long from each rise.", "pulse"}),
             beside("*", {"linger", Is::duration, "Stays true this long after the test falls."}),
             beside("*", kDescription),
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
                     {"programs", Is::named, "What `exec` may run: a name and a full path for each."},
                     {"shadow", Is::boolean, "The rules, `keep` lines and packs of this file run, but send nothing."}} +
                    section_keys()},
      {"home",
       {{"timezone", Is::text, "A zone such as `Europe/Berlin`. By default Home Assistant's, or else the system's."},
        {"latitude", Is::number, "Degrees north, for sun times. By default the hub's."},
        {"longitude", Is::number, "Degrees east, for sun times."},
        {"shadow", Is::boolean, "The whole house runs, but nothing leaves it."}}},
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
            {"adapter", Is::text, "The adapter that it is on. Its type may take further keys here.", "adapter"},
            {"confirm_within", Is::duration,
             "How long a command waits for its echo. By default 15s, or longer if it travels."},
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
        {"mean", Is::expression, "Makes it the mean of this over a window, weighted by time."},
        {"min", Is::expression, "Its lowest value in the window."},
        {"max", Is::expression, "Its highest."},
        {"change", Is::expression, "Its value now, less that at the start of the window."},
        {"rate", Is::expression, "That change, divided by the window's length."},
        {"integral", Is::expression, "Its sum over time, such as watt hours from watts."},
        {"time_in", Is::expression, "How long this has been true."},
        {"over", Is::duration, "The window is the last so long."},
        {"since", Is::time, "Instead of `over`: the window starts afresh each day at this clock or sun time."},
        {"per", Is::duration, "The unit of time for `rate`, `integral` and `time_in`. By default 1h."},
        kVariableType,
        {"holds", Is::value, "The record in it, such as `Seat`, `[Seat]` or `{Seat}`. Its uses are checked at load."},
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
        {"let", Is::named, "Names for values as they are when it fires. Its `if` and `then` can use them."},
        {"if", Is::test, "A test that must be true when the rule fires. It never fires the rule itself."},
        {"then", Is::actions, "The actions that run when it fires."},
        {"reset", Is::actions, "Runs when `when` falls, if `then` was started. It stops `then` first."},
        {"finally", Is::actions, "Runs however a run of `then` or `reset` ends."},
        {"mode", Is::choice, "What a new firing does to a run that is still waiting.", "restart ignore queue parallel"},
        {"max_runs", Is::integer,
         "For `queue` and `parallel`: a firing is dropped if this many are under way or queued."},
        {"on_failure", Is::choice, "Whether a run goes on after an action has failed (the default), or ends.",
         "continue stop"},
        {"variables", Is::named, "Variables of this rule alone.", "rule variable"},
        {"for_each", Is::expression, "A group or list: the rule has one instance for each member."},
        {"as", Is::text, "The member's name. By default `item`."},
        {"enabled", Is::boolean, "With `false`, it starts disabled."},
        {"shadow", Is::boolean, "It runs, but sends nothing."},
        {"replaces", Is::targets,
         "An automation of Home Assistant. The rule is in shadow until it takes over from that."},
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
      {"event", event_keys() + Keys{beside("*", kDescription)}},
      {"hub target",
       {{"area", Is::texts,
         "For `turn_on`, `turn_off` and `toggle`: all that Home Assistant has in these areas, by name or id."},
        {"floor", Is::texts, "On these floors."},
        {"label", Is::texts, "With these labels."},
        {"device", Is::texts, "Of these devices."},
        {"adapter", Is::text, "The hub, if there are several.", "adapter"}}},
      {"branch",
       {{"if", Is::test, "The branch runs if this is true."},
        {"then", Is::actions, "What it does."},
        {"else", Is::actions, "Alone, in the last branch: what happens if no other ran."},
        kDescription}},
      {"keep line",
       {{"when", Is::test, "The line holds while this is true. Without it, always."},
        {"state", Is::value, "A state, or a map of attributes. Without it, the entity is left alone."},
        {"manual", Is::duration,
         "Instead of `when` and `state`: a person's change, or another rule's write, is left alone for this long."},
        {"reason", Is::text, "Why, in your own words. Whoever tries to write something else is told this."},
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

bool lists_word(std::string_view words, std::string_view word) { return std::ranges::count(words_of(words), word) > 0; }

}  // namespace lamplighter::config
