#include "importer/rules/automation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "importer/rules/actions.hpp"
#include "importer/rules/conditions.hpp"
#include "importer/rules/triggers.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

constexpr int kMostPasses = 8;
constexpr int kUsualMostRuns = 10;

const Value& either(const Value& config, const char* key, const char* older) {
  return config[has_key(config, key) ? key : older];
}

void set_if_given(const Value& map, const char* key, const Value& value) {
  if (!value.is_null() && (!value.is_container() || !value.items().empty() || !value.members().empty()))
    map.as_object().set(key, value);
}

/// One pass over an automation.
class RuleWriter {
 public:
  RuleWriter(const Job& job, Draft& draft) : job_{job}, config_{job.config}, draft_{draft} {}

  Value rules() {
    bind_trigger_variables();
    const Triggers triggers = translate_triggers(either(config_, "triggers", "trigger"), draft_);
    const Value events = triggers.events.empty()       ? Value::object({{"event", job_.name}})
                         : triggers.events.size() == 1 ? triggers.events[0]
                                                       : Value::array(triggers.events);
    bind_own_names(triggers, "trigger");
    // Each of the three comes before the run is counted as begun.
    expr::Items prelude;
    for (const auto& [id, variables] : triggers.variables) add_variables_of_trigger(id, variables, prelude);
    translate_variables(config_["variables"], draft_, prelude);
    const std::size_t asked = prelude.size();
    const Value test = translate_conditions(either(config_, "conditions", "condition"), draft_, &prelude);
    const auto first_question = std::ranges::find_if(prelude, [](const Value& each) { return has_key(each, "ask"); });
    const bool test_must_wait =
        !test.is_null() && (prelude.size() > asked || uses_later_names(test, {first_question, prelude.end()}));

    Value rule = head();
    note_races(rule, triggers);
    if (test_must_wait && !triggers.is_exclusive) return with_gate(rule, events, triggers, prelude, test);
    rule.as_object().set("on", events);
    const Value names = first_names();
    expr::Items actions{first_question, prelude.end()};
    for (auto each = prelude.begin(); each != first_question; ++each) {
      for (const auto& [name, value] : (*each)["let"].members()) names.as_object().set(name, value);
    }
    set_if_given(rule, "let", names);
    if (!actions.empty() && same_data(rule["mode"], "queue"))
      draft_.setting.differences.insert(
          "The hub works out some of its variables when a queued run begins, and not when it was triggered.");
    if (!test_must_wait) set_if_given(rule, "if", test);
    const expr::Items body = run();
    if (test_must_wait) {
      if (!same_data(rule["mode"], "parallel"))
        draft_.setting.differences.insert(
            "It tests its conditions inside its run, so its mode also applies to a trigger that does not meet them.");
      actions.push_back(Value::object({{"if", test}, {"then", Value::array(body)}}));
    } else {
      std::ranges::copy(body, std::back_inserter(actions));
    }
    return Value::object({{job_.name, finish(rule, actions)}});
  }

 private:
  static bool uses_later_names(const Value& test, std::span<const Value> later) {
    const std::string text = expr::to_json(test);
    return std::ranges::any_of(later, [&](const Value& action) {
      return std::ranges::any_of(action["let"].members(), [&](const expr::Member& each) {
        return text.find(each.key.as_text()) != std::string::npos;
      });
    });
  }

  /// The hub's own outcome in these depends on whether a service answers at once.
  void note_races(const Value& rule, const Triggers& triggers) {
    const auto subjects_of = [](const Value& event) {
      std::vector<std::string> ids;
      for (const Value& each : one_or_many(event["changed"])) {
        const std::string text = expr::to_text(each);
        ids.push_back(text.substr(0, text.find(".hub_")).substr(text.find('>') + 1));
      }
      return ids;
    };
    const expr::Items actions = one_or_many(either(config_, "actions", "action"));
    bool sets_itself_off = false;
    std::multiset<std::string> unheld;
    std::set<std::string> with_any_state;
    for (const Value& event : triggers.events) {
      for (const std::string& id : event["for"].is_null() ? subjects_of(event) : std::vector<std::string>{}) {
        unheld.insert(id);
        if (event["to"].is_null() && event["from"].is_null()) with_any_state.insert(id);
        sets_itself_off |= has_part(Value::array(actions), [&](const Value& each) {
          return (has_key(each, "action") || has_key(each, "service")) &&
                 has_part(Value::array({each["target"], each["entity_id"], each["data"]["entity_id"]}),
                          [&](const Value& part) { return same_data(part, id); });
        });
      }
    }
    std::set<std::string> assisted;
    const bool has_twin = std::ranges::any_of(triggers.events, [&](const Value& event) {
      return has_key(event, "hub_trigger") && !assisted.insert(expr::to_json(event["hub_trigger"])).second;
    });
    if (has_twin && !has_key(rule, "max_runs"))
      draft_.setting.differences.insert(
          "It has one trigger twice. What becomes of the two runs depends on how fast the first gets on.");
    if (sets_itself_off && same_data(rule["mode"], "ignore"))
      draft_.setting.differences.insert(
          "It changes an entity that triggers it. Whether that starts a second run depends on how fast the service "
          "answers.");
    if (same_data(rule["mode"], "restart") &&
        std::ranges::any_of(with_any_state, [&](const std::string& id) { return unheld.count(id) > 1; }))
      draft_.setting.differences.insert(
          "One change can match two of its triggers, and restart it. How far the first run gets depends on how fast "
          "the services answer.");
  }

  /// They are fixed when the automation loads.
  void bind_trigger_variables() {
    for (const auto& [name, given] : config_["trigger_variables"].members()) {
      Term value = draft_.term(given, nullptr);
      value.is_settled = true;
      draft_.variables.bind(std::string{name.as_text()}, value);
    }
  }

  void bind_own_names(const Triggers& triggers, const std::string& trigger) {
    draft_.variables.bind("trigger", trigger_record({trigger}, triggers.facts, draft_));
    draft_.variables.bind("wait", wait_record(draft_));
    const Term id =
        job_.entity_id.empty()
            ? Term{.code = std::string{kOriginalParameter} + ".id", .type = Type::text, .entity = kOriginalParameter}
            : constant_term(job_.entity_id);
    draft_.variables.bind("this", state_of(id, draft_.setting));
    draft_.setting.own_id = id.code;
  }

  void add_variables_of_trigger(const std::string& id, const Value& variables, expr::Items& prelude) {
    for (const auto& [key, given] : variables.members()) {
      const std::string name{key.as_text()};
      const Term earlier = draft_.variables.find(name).value_or(undefined_term());
      const Term value =
          choice(equality({"trigger.id", Type::text}, constant_term(id), false), draft_.term(given, nullptr), earlier);
      // A later trigger's goes round the earlier one's, since a `let` has each name once.
      prelude.push_back(Value::object({{"let", Value::object({{draft_.variables.local_name(name), code(value)}})}}));
      draft_.variables.bind(name, value);
    }
  }

  [[nodiscard]] Value head() const {
    Value rule = Value::object();
    if (job_.entity_id.empty()) {
      rule.as_object().set("replaces", kOriginalParameter);
    } else {
      set_if_given(rule, "description", description_of(config_));
      rule.as_object().set("replaces", job_.hub + '>' + job_.entity_id);
    }
    const std::string mode = config_["mode"].is_null() ? "single" : expr::to_lower(expr::to_text(config_["mode"]));
    if (mode != "single" && mode != "restart" && mode != "queued" && mode != "parallel")
      throw Unsupported{"its mode is not known"};
    rule.as_object().set("mode", mode == "single" ? "ignore" : mode == "queued" ? "queue" : mode);
    if (mode == "queued" || mode == "parallel")
      rule.as_object().set("max_runs", config_["max"].is_null() ? Value{kUsualMostRuns}
                                       : config_["max"].is_number()
                                           ? Value{std::min(config_["max"].as_number(), 1'000.0)}
                                           : draft_.field(config_["max"], nullptr));
    rule.as_object().set("on_failure", "stop");
    return rule;
  }

  /// Those that may be read before they are set.
  [[nodiscard]] Value first_names() const {
    Value names = Value::object();
    for (const std::string& name : draft_.findings.unset_variables)
      names.as_object().set(draft_.variables.local_name(name), code(undefined_term()));
    if (draft_.findings.reads_wait)
      names.as_object().set(draft_.variables.local_name("wait"), tagged(kCodeTag, "null"));
    return names;
  }

  expr::Items run() { return translate_actions(either(config_, "actions", "action"), draft_); }

  Value finish(const Value& rule, expr::Items actions) {
    if (draft_.setting.reads_last_run) {
      rule.as_object().set("variables", Value::object({{kLastRun, Value::object({{"initial", Value{}}})}}));
      actions.insert(actions.begin(), Value::object({{"set", Value::object({{kLastRun, "${{ time() }}"}})}}));
    }
    if (actions.empty()) actions.emplace_back("stop");
    const auto has = [](const Value& part, const char* key) {
      return has_part(part, [&](const Value& each) { return has_key(each, key); });
    };
    if (same_data(rule["mode"], "ignore") && (has(rule["on"], "cron") || has(rule["on"], "every")) &&
        has(Value::array(actions), "delay"))
      actions.push_back(
          Value::object({{"delay", "50ms"},
                         {"description", "In Home Assistant, a run that ends on a beat makes it skip that beat."}}));
    rule.as_object().set("then", Value::array(std::move(actions)));
    return rule;
  }

  /// A rule's `if` cannot wait for the hub. So a rule of its own asks, and passes each trigger that meets the
  /// conditions on. It sends nothing, and so needs no shadow.
  Value with_gate(const Value& rule, const Value& events, const Triggers& triggers, expr::Items prelude,
                  const Value& test) {
    if (draft_.setting.reads_last_run)
      throw Unsupported{"its conditions need both the hub and the time of its last run"};
    const std::string event = job_.name + "_may_run";
    const Value data = Value::object({{"trigger", "${{ trigger }}"}});
    const Value names = first_names();
    for (const Value& action : prelude) {
      for (const auto& [name, value] : action["let"].members()) {
        data.as_object().set(name, "${{ " + expr::to_text(name) + " }}");
        names.as_object().set(name, code(plain_member({"trigger.data"}, name.as_text())));
      }
    }
    prelude.push_back(Value::object(
        {{"if", test},
         {"then", Value::array({Value::object({{"emit", Value::object({{"event", event}, {"data", data}})}})})}}));
    const Value gate = Value::object({{"description", "Has the hub help with the conditions of " + job_.name + '.'},
                                      {"mode", "parallel"},
                                      {"on_failure", "stop"},
                                      {"on", events},
                                      {"then", Value::array(std::move(prelude))}});
    rule.as_object().set("on", Value::object({{"event", event}}));
    set_if_given(rule, "let", names);
    bind_own_names(triggers, R"(trigger.data["trigger"])");
    return Value::object({{job_.name + kGateSuffix, gate}, {job_.name, finish(rule, run())}});
  }

  const Job& job_;
  const Value& config_;
  Draft& draft_;
};

Value routine(const Job& job, Draft& draft) {
  const Value& config = job.config;
  draft.variables.bind("wait", wait_record(draft));
  draft.variables.bind("this", state_of(constant_term(job.entity_id), draft.setting));
  for (const auto& [name, field] : config["fields"].members()) draft.variables.find(std::string{name.as_text()});
  expr::Items actions;
  if (draft.findings.reads_wait)
    actions.push_back(
        Value::object({{"let", Value::object({{draft.variables.local_name("wait"), tagged(kCodeTag, "null")}})}}));
  for (const auto& [key, given] : config["variables"].members()) {
    // What the caller gives comes first.
    const std::string name{key.as_text()};
    const bool is_field = has_key(config["fields"], name);
    Term value = draft.term(given, &actions);
    if (is_field) value = call("ha_default", {*draft.variables.find(name), value}, Type::any);
    if (actions.empty() || !has_key(actions.back(), "let"))
      actions.push_back(Value::object({{"let", Value::object()}}));
    actions.back()["let"].as_object().set(draft.variables.local_name(name), code(value));
    draft.variables.assign(name, value);
  }
  std::ranges::move(translate_actions(config["sequence"], draft), std::back_inserter(actions));
  if (actions.empty()) actions.push_back(Value::object({{"log", "nothing to do"}}));
  const Value parameters = Value::object();
  for (const std::string& name : draft.findings.unset_variables)
    parameters.as_object().set(draft.variables.local_name(name), "${{ NaN }}");
  const Value routine = Value::object();
  const Value description = description_of(config);
  routine.as_object().set("description", description.is_null() ? Value{job.entity_id} : description);
  set_if_given(routine, "parameters", parameters);
  routine.as_object().set("then", Value::array(std::move(actions)));
  return Value::object({{job.name, routine}});
}

}  // namespace

Value description_of(const Value& config) {
  std::string text;
  for (const char* key : {"alias", "description"}) {
    if (config[key].is_null() || config[key].is_container()) continue;
    const std::string part{expr::trim(expr::to_text(config[key]))};
    text += text.empty() || part.empty() ? part : '\n' + part;
  }
  return text.empty()                            ? Value{}
         : text.find("${{") == std::string::npos ? Value{text}
                                                 : Value{"${{ " + constant_term(text).code + " }}"};
}

Translated translate(const Job& job) {
  const bool is_script = job.kind == Item::Kind::script;
  if (is_tagged(job.config, kMissingTag)) throw Unsupported{expr::to_text(job.config[kMissingTag])};
  if (!job.config.is_object() || !has_key(job.config, is_script                        ? "sequence"
                                                      : has_key(job.config, "actions") ? "actions"
                                                                                       : "action"))
    throw Unsupported{is_script ? "it has no sequence" : "it has no actions"};
  Findings findings;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    Draft draft{job.home, {.hub = job.hub, .taken_names = {kLastRun, kOriginalParameter}}, findings, is_script};
    draft.parameters = job.parameters;
    draft.assists_all = job.assists_all;
    for (const auto& [input, parameter] : job.parameters) draft.setting.taken_names.insert(parameter.name);
    Value definitions = is_script ? routine(job, draft) : RuleWriter{job, draft}.rules();
    if (draft.findings == findings)
      return {std::move(definitions), draft.assistance, draft.setting.differences, draft.secret_constants};
    // What was waited for may be followed by the hub from now on.
    if (draft.findings.assisted_platforms != findings.assisted_platforms) draft.findings.waited_for.clear();
    findings = draft.findings;
  }
  throw Unsupported{"its parts depend on each other in too many ways"};
}

}  // namespace lamplighter::importer
