#include "rehearse/scenario_keys.hpp"

#include <algorithm>

#include "adapters/simulated/habits.hpp"

namespace lamplighter::rehearse {

using config::Is;

namespace {

std::vector<config::Key> habit_keys() {
  std::vector<config::Key> keys = adapters::Habits::keys();
  keys.push_back({"deaf", Is::boolean, "It ignores commands, whatever its hub says."});
  return keys;
}

}  // namespace

const std::vector<config::Shape>& scenario_shapes() {
  static const std::vector<config::Shape> all{
      {"scenario file", {{"scenarios", Is::shapes, "Each runs in a house of its own.", "scenario", true}}},
      {"scenario",
       {{"name", Is::text, "What it shows.", {}, true},
        {"start", Is::text, "The local date and time at which it begins. By default 2027-01-13 12:00."},
        {"given", Is::named,
         "The first states of devices, switches and variables. A device that is left out is unavailable."},
        {"with", Is::named, "For a pack's own scenario: its parameters."},
        {"house", Is::text, "The text of a house to use instead of the one under test."},
        {"timezone", Is::text, "For a house that names none. By default UTC."},
        {"latitude", Is::number, "For a house that takes its place from a hub."},
        {"longitude", Is::number, "Likewise."},
        {"shadow", Is::boolean, "With `true`, rules that are in shadow stay there. By default they act."},
        {"seed", Is::integer, "For the random generator. By default 1."},
        {"resume", Is::text, "Written by `replay --export`: the whole state to go on from, in place of a start."},
        {"other_alerts", Is::choice,
         "With `ignore`, only a broken invariant fails it among the alerts that no step expects, and no refusal does.",
         "fail ignore"},
        {"steps", Is::shapes, "What happens, and what must hold.", "step", true}}},
      {"step",
       {{"advance", Is::duration, "Lets this much time pass."},
        {"stall", Is::duration, "Like `advance`, but what falls due meanwhile happens only at the end."},
        {"at", Is::text,
         "First lets time pass until then: `18:04`, `Thu 06:22` or `2027-03-28 03:00 +02:00`. It may stand with any "
         "other step."},
        {"report", Is::named,
         "Devices report, live: a state, a map of attributes and perhaps `by`, `unknown`, `unavailable` or `removed`."},
        {"sync", Is::named,
         "Like `report`, but as the hub's present view: a new value is a change, but nothing is `reported`."},
        {"retained", Is::named, "Like `report`, but as an old message played again."},
        {"set", Is::named, "Somebody outside writes switches, devices or variables."},
        {"toggle", Is::texts, "Somebody outside toggles these."},
        {"press", Is::texts, "Somebody presses these buttons, virtual or real."},
        {"perform", Is::shape, "Somebody outside performs an action, as over REST.", "performed action"},
        {"emit", Is::shape, "An event arrives.", "emitted event"},
        {"hub_trigger", Is::shape, "Home Assistant fires one of its own triggers.", "fired trigger"},
        {"mqtt", Is::shape, "An MQTT message arrives.", "message"},
        {"request", Is::shape, "An HTTP request arrives.", "request"},
        {"hang_up", Is::value, "The client of the oldest unanswered request leaves."},
        {"rule", Is::named, "For each rule: `enable`, `disable`, `run`, `reset`, `stop`, `take_over` or `hand_back`."},
        {"devices", Is::named,
         "How each takes commands from now on: `obedient`, `deaf`, a delay such as `2s`, or a map of habits."},
        {"link", Is::named,
         "For each adapter: `down`, `up`, or `restart`, by which its hub also says that it has started."},
        {"answer", Is::named, "What `http`, `exec`, `call`, `ask`, `publish` or `notify` gives from now on.", "answer"},
        {"restart", Is::shape, "The engine is killed, and starts from what it saved.", "restart"},
        {"reload", Is::shape, "The files are loaded again.", "reload"},
        {"clock", Is::text, "The wall clock is set: `+1h`, `-30m`, or a date and time."},
        {"random", Is::text, "Written by `replay --export`: the state of the random generator, in hexadecimal."},
        {"repeat", Is::shape, "Some steps, several times.", "repetition"},
        {"refused", Is::text,
         "Beside a step that writes, requests or reloads: it must be refused, with this in the reason."},
        {"sent", Is::value, "Checks everything sent since the last `sent`, in order; `any` accepts it unseen."},
        {"order", Is::choice, "Beside `sent`: with `any`, the things may have been sent in any order.", "written any"},
        {"expect", Is::value,
         "Checks that an expression is true; or a list of them; or a map of expressions and their values."},
        {"show", Is::texts, "Prints the values of these expressions, and checks nothing."},
        {"response", Is::shape, "Checks the oldest unchecked answer to a request; `none` checks that there is none.",
         "response"},
        {"alert", Is::texts, "Checks that an alert with this in its text was raised. Any other fails the scenario."}}},
      {"habits", habit_keys()},
      {"performed action",
       {{"entity", Is::text, "Its name or id.", {}, true},
        {"action", Is::text, "Such as `turn_on` or `dimming.set`.", {}, true},
        {"arguments", Is::value, "A map."}}},
      {"fired trigger",
       {{"id", Is::text, "The `id` of the event that waits for it; or its kind, such as `calendar`.", {}, true},
        {"data", Is::value, "What the hub says of it."}},
       "id"},
      {"emitted event",
       {{"event", Is::text, "Its name; for a hub's, `hass>NAME`.", {}, true},
        {"data", Is::value, "Its data."},
        {"adapter", Is::text, "The hub that it comes from."}},
       "event"},
      {"message",
       {{"topic", Is::text, "Its topic.", {}, true},
        {"payload", Is::value, "Text, or a map or list as JSON."},
        {"retained", Is::boolean, "The broker plays an old message again."},
        {"adapter", Is::text, "The broker, if there are several."}}},
      {"request",
       {{"path", Is::text, "The path, perhaps with a query.", {}, true},
        {"method", Is::text, "By default GET."},
        {"query", Is::named, "Further query parameters."},
        {"headers", Is::named, "With names in lower case."},
        {"body", Is::value, "As the rule will see it."},
        {"address", Is::text, "The client's. By default 127.0.0.1."},
        {"viewer", Is::text, "Its `trigger.viewer`."}},
       "path"},
      {"response",
       {{"status", Is::integer, "By default 200."}, {"body", Is::value, "Text, or keys that the JSON must have."}},
       "body"},
      {"answer",
       {{"value", Is::value, "The result's value."},
        {"error", Is::text, "Makes it fail."},
        {"after", Is::duration, "How long it takes."}}},
      {"restart",
       {{"down", Is::duration, "How long it is down."},
        {"until", Is::text, "Instead of `down`: the time at which it starts."},
        {"given", Is::named, "Devices that changed meanwhile."},
        {"retained", Is::named, "Devices of which it will find only an old message."},
        {"without", Is::texts, "Adapters whose hubs are not back yet. A `link` step brings them up."},
        {"edit", Is::named, "Edits made meanwhile, as for `reload`."},
        {"clock", Is::text, "The date and time that a clock which is not yet set shows at the start."}},
       "down"},
      {"reload",
       {{"edit", Is::named,
         "For each piece of the house's text, what replaces it. The files themselves are not touched."}}},
      {"repetition", {{"times", Is::integer, "How often.", {}, true}, {"steps", Is::shapes, "What.", "step", true}}},
  };
  return all;
}

const config::Shape& scenario_shape(std::string_view name) {
  return *std::ranges::find(scenario_shapes(), name, &config::Shape::name);
}

}  // namespace lamplighter::rehearse
