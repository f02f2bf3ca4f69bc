#include "importer/rules/actions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "importer/rules/calls.hpp"
#include "importer/rules/conditions.hpp"
#include "importer/rules/devices.hpp"
#include "importer/rules/triggers.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

void find_assigned(const Value& part, std::set<std::string>& names) {
  for (const Value& item : part.items()) find_assigned(item, names);
  for (const auto& [key, member] : part.members()) {
    if (key.as_text() == "response_variable" && !has_key(part, "stop")) names.insert(expr::to_text(member));
    for (const auto& [name, value] : key.as_text() == "variables" ? member.members() : expr::Members{})
      names.emplace(name.as_text());
    if (!key.as_text().starts_with("data") && key.as_text() != "variables") find_assigned(member, names);
  }
}

bool is_condition(const Value& action) {
  return action.is_string() || std::ranges::any_of(std::array{"condition", "and", "or", "not"},
                                                   [&](const char* key) { return has_key(action, key); });
}

class ActionReader {
 public:
  explicit ActionReader(Draft& draft) : draft_{draft} {}

  expr::Items sequence(std::span<const Value> given) {
    expr::Items actions;
    for (; !given.empty(); given = given.subspan(1)) {
      const Value& action = given.front();
      if (!is_enabled(action)) continue;
      if (is_condition(action)) {
        // One that fails ends just the sequence that it is in.
        const Value test = translate_conditions(action, draft_, &actions);
        const Value rest = branch(Value::array({given.begin() + 1, given.end()}));
        if (!rest.items().empty()) actions.push_back(Value::object({{"if", test}, {"then", rest}}));
        loosen(Value::array({given.begin() + 1, given.end()}));
        break;
      }
      const std::size_t before = actions.size();
      add(action, actions);
      if (action["alias"].is_string() && actions.size() > before && actions.back().is_object() &&
          !has_key(action, "sequence"))
        actions.back().as_object().set("description", action["alias"]);
    }
    return actions;
  }

 private:
  /// What it assigns is forgotten afterwards.
  Value branch(const Value& given) {
    const Variables::Bindings outer = draft_.variables.save();
    Value actions = Value::array(sequence(one_or_many(given)));
    draft_.variables.restore(outer);
    return actions;
  }

  void loosen(const Value& part) {
    std::set<std::string> names;
    find_assigned(part, names);
    draft_.variables.loosen(names);
  }

  void add(const Value& action, expr::Items& actions) {
    const auto has = [&](const char* key) { return has_key(action, key); };
    if (is_tagged(action))
      throw Unsupported{is_tagged(action, kMissingTag)
                            ? "a part of it could not be read: " + expr::to_text(action[kMissingTag])
                            : "an action is given from outside"};
    if (has("action") || has("service") || has("service_template")) return translate_call(action, draft_, actions);
    if (has("scene"))
      return translate_call(Value::object({{"action", "scene.turn_on"},
                                           {"entity_id", action["scene"]},
                                           {"continue_on_error", action["continue_on_error"]}}),
                            draft_, actions);
    if (has("device_id")) {
      const Value plain = plain_action(action, draft_.home);
      return plain.is_null() ? translate_assisted(action, "it has a device's own action", draft_, actions)
                             : translate_call(plain, draft_, actions);
    }
    if (has("event")) return translate_event(action, draft_, actions);
    if (has("variables")) return translate_variables(action["variables"], draft_, actions);
    if (has("delay") && constant_duration(action["delay"]) == 0) return;
    if (has("delay")) return actions.push_back(Value::object({{"delay", draft_.duration(action["delay"], &actions)}}));
    if (has("wait_template") || has("wait_for_trigger")) return wait(action, actions);
    if (has("stop")) return stop(action, actions);
    if (has("set_conversation_response")) {
      draft_.setting.differences.insert(
          "It gives a voice assistant its answer, which a rule cannot do. The assistant will say its usual word for "
          "done.");
      return;
    }
    if (expr::to_truth(action["continue_on_error"]))
      draft_.setting.differences.insert(
          "A block of its actions has `continue_on_error`. A failure in there ends the rule's run all the same.");
    if (action.is_array() || has("sequence")) {
      std::ranges::move(sequence(one_or_many(action.is_array() ? action : action["sequence"])),
                        std::back_inserter(actions));
      return;
    }
    if (has("choose") || has("if")) return choose(action, actions);
    if (has("repeat")) return repeat(action["repeat"], actions);
    if (has("parallel")) return parallel(action["parallel"], actions);
    throw Unsupported{"it has an action that we do not know: " + expr::describe(action)};
  }

  void choose(const Value& action, expr::Items& actions) {
    const bool is_if = has_key(action, "if");
    expr::Items branches;
    Value otherwise = action[is_if ? "else" : "default"];
    for (const Value& option : is_if ? expr::Items{action} : one_or_many(action["choose"])) {
      if (is_tagged(option)) throw Unsupported{"a choice is given from outside"};
      const Value test = translate_conditions(option[is_if                          ? "if"
                                                     : has_key(option, "condition") ? "condition"
                                                                                    : "conditions"],
                                              draft_, &actions);
      if (test.is_null()) {
        otherwise = option[is_if ? "then" : "sequence"];
        break;
      }
      const Value& own =
          branches.emplace_back(Value::object({{"if", test}, {"then", branch(option[is_if ? "then" : "sequence"])}}));
      if (!is_if && option["alias"].is_string()) own.as_object().set("description", option["alias"]);
    }
    const Value rest = branch(otherwise);
    loosen(action);
    while (rest.items().empty() && !branches.empty() && branches.back()["then"].items().empty()) branches.pop_back();
    if (branches.empty()) {
      std::ranges::copy(rest.items(), std::back_inserter(actions));
      return;
    }
    const Value& ours =
        actions.emplace_back(branches.size() == 1 ? branches[0] : Value::object({{"choose", Value::array(branches)}}));
    if (rest.items().empty()) return;
    for (const Value& each : branches) each.as_object().set("if", false_if_unknown(each["if"]));
    ours.as_object().set("else", rest);
  }

  /// `index` is the code of the pass's number, from 1. `count` and `item` may be empty.
  void bind_repeat(const Term& index, const std::string& count, const std::string& item,
                   const std::shared_ptr<bool>& is_read) {
    Term record{"the loop", Type::record};
    record.member = [=](const std::string& name) {
      *is_read |= name != "item";
      if (name == "index") return index;
      if (name == "first" || (name == "last" && !count.empty()))
        return infix(index, "==", name == "first" ? constant_term(1) : Term{count}, Type::truth);
      return name == "item" && !item.empty() ? Term{.code = item, .is_settled = true} : undefined_term();
    };
    draft_.variables.bind("repeat", record);
  }

  void repeat(const Value& given, expr::Items& actions) {
    if (!given.is_object() || is_tagged(given)) throw Unsupported{"a loop is given from outside"};
    const Value loop = Value::object();
    const Term pass{draft_.setting.new_name("pass"), Type::integer};
    const Term index = infix(pass, "+", constant_term(1), Type::integer);
    const auto is_read = std::make_shared<bool>(false);
    std::optional<Term> whole;
    if (has_key(given, "count")) {
      const Term count = draft_.term(given["count"], &actions);
      whole = count.type == Type::integer ? count : call("ha_int", {count}, Type::integer);
    } else if (has_key(given, "for_each")) {
      const Term items = draft_.term(given["for_each"], &actions);
      whole =
          items.type == Type::list
              ? items
              : call("ha_list", {items.type == Type::json ? call("parseJSON", {items}, Type::any) : items}, Type::list);
    }
    const bool is_list = has_key(given, "for_each");
    const std::string name = whole ? draft_.setting.new_name(is_list ? "items" : "passes") : "";
    const std::string item = is_list ? draft_.setting.new_name("item") : "";
    loosen(given["sequence"]);
    const Variables::Bindings after = draft_.variables.save();
    bind_repeat(index, is_list ? "len(" + name + ')' : name, item, is_read);
    Value body = branch(given["sequence"]);
    if (!whole) {
      add_test(given, pass, loop, actions, body);
    } else if (*is_read) {
      actions.push_back(Value::object({{"let", Value::object({{name, code(*whole)}})}}));
      loop.as_object().set("times", "${{ " + (is_list ? "len(" + name + ')' : name) + " }}");
      if (is_list)
        body.as_array().edit().insert(
            body.as_array().edit().begin(),
            Value::object({{"let", Value::object({{item, tagged(kCodeTag, name + '[' + pass.code + ']')}})}}));
    } else {
      loop.as_object().set(is_list ? "for_each" : "times", is_list ? code(*whole)
                                                           : whole->constant
                                                               ? *whole->constant
                                                               : tagged(kCodeTag, "${{ " + whole->code + " }}"));
    }
    if (!whole || *is_read || is_list) loop.as_object().set("as", is_list && !*is_read ? item : pass.code);
    draft_.variables.restore(after);
    if (body.items().empty()) return;
    loop.as_object().set("then", body);
    actions.push_back(Value::object({{"repeat", loop}}));
  }

  /// `while` is tested before a pass, and `until` after it, which is before the next.
  void add_test(const Value& given, const Term& pass, const Value& loop, expr::Items& actions, const Value& body) {
    const bool is_until = has_key(given, "until");
    expr::Items questions;
    const Value& conditions = given[is_until ? "until" : "while"];
    if (is_until) bind_repeat(pass, {}, {}, std::make_shared<bool>());
    Value test = translate_conditions(conditions, draft_, &questions);
    if (test.is_null()) test = true;
    if (!questions.empty()) {
      if (expr::to_json(conditions).find("repeat") != std::string::npos)
        throw Unsupported{"a loop's test needs both the hub and the number of the pass"};
      if (is_until) {
        // The test is read before the body that asks.
        const Value names = Value::object();
        for (const Value& each : questions) names.as_object().set(each["result"], tagged(kCodeTag, "null"));
        actions.push_back(Value::object({{"let", names}}));
      } else {
        std::ranges::copy(questions, std::back_inserter(actions));
      }
      std::ranges::copy(questions, std::back_inserter(body.as_array().edit()));
    }
    const Value is_first = code(equality(pass, constant_term(0), false));
    loop.as_object().set(
        "while", is_until ? Value::object({{"any", Value::array({is_first, Value::object({{"not", test}})})}}) : test);
  }

  void parallel(const Value& given, expr::Items& actions) {
    loosen(given);
    expr::Items branches;
    for (const Value& each : one_or_many(given)) {
      if (Value own = branch(each); !own.items().empty()) branches.push_back(std::move(own));
    }
    if (has_part(given, [](const Value& each) { return has_key(each, "stop"); }))
      draft_.setting.differences.insert(
          "It has a `stop` in one of several parallel branches. The rule stops the other branches too.");
    if (!branches.empty()) actions.push_back(Value::object({{"parallel", Value::array(std::move(branches))}}));
  }

  Value goal(const Value& action) {
    if (has_key(action, "wait_for_trigger")) {
      const Triggers triggers = translate_triggers(action["wait_for_trigger"], draft_);
      if (!triggers.variables.empty()) throw Unsupported{"a trigger that it waits for has variables"};
      for (const TriggerFacts& each : triggers.facts) {
        if (std::ranges::count(draft_.findings.waited_for, each) == 0) draft_.findings.waited_for.push_back(each);
      }
      return triggers.events.empty() ? Value{false} : Value::array(triggers.events);
    }
    const Value& given = action["wait_template"];
    try {
      return code(followed_template(given, draft_));
    } catch (const Unsupported& reason) {
      if (!is_template(given) || !draft_.variables_for(given).is_null()) throw;
      draft_.assistance.insert(reason.what());
      return Value::object({{"hub_condition", draft_.definition(given)}});
    }
  }

  void wait(const Value& action, expr::Items& actions) {
    const Value ours = Value::object({{"wait", goal(action)}});
    if (!action["timeout"].is_null()) ours.as_object().set("timeout", draft_.duration(action["timeout"], &actions));
    if (draft_.findings.reads_wait) ours.as_object().set("result", draft_.variables.local_name("wait"));
    if (!action["timeout"].is_null() && same_data(action["continue_on_timeout"], false))
      ours.as_object().set("else", Value::array({"stop"}));
    if (is_tagged(action["continue_on_timeout"])) throw Unsupported{"whether a wait goes on is given from outside"};
    actions.push_back(ours);
  }

  void stop(const Value& action, expr::Items& actions) {
    if (!action["response_variable"].is_null())
      draft_.setting.differences.insert("It gives its caller a response, which a routine cannot do.");
    if (draft_.setting.own_id.empty())
      draft_.setting.differences.insert("It has a `stop`, which in a routine also ends the run that has called it.");
    const Term failure = call("err", {constant_term(expr::to_text(action["stop"]))}, Type::any);
    actions.push_back(expr::to_truth(action["error"]) ? Value::object({{"script", code(failure)}}) : Value{"stop"});
  }

  Draft& draft_;
};

}  // namespace

expr::Items translate_actions(const Value& sequence, Draft& draft) {
  return ActionReader{draft}.sequence(one_or_many(sequence));
}

void translate_variables(const Value& variables, Draft& draft, expr::Items& actions, bool must_be_native) {
  if (is_tagged(variables)) throw Unsupported{"its variables are given from outside"};
  Value names;
  for (const auto& [key, given] : variables.members()) {
    const std::size_t before = actions.size();
    const Term value = draft.term(given, must_be_native ? nullptr : &actions);
    const std::string name{key.as_text()};
    const std::string& local = draft.variables.local_name(name);
    if (names.is_null() || actions.size() > before || has_key(names, local)) {
      names = Value::object();
      actions.push_back(Value::object({{"let", names}}));
    }
    names.as_object().set(local, code(value));
    draft.variables.assign(name, value);
  }
}

Term wait_record(Draft& draft) {
  Term record{"the wait", Type::record};
  record.member = [&draft](const std::string& name) {
    draft.findings.reads_wait = true;
    const Term result{draft.variables.local_name("wait"), Type::map};
    if (name == "completed") return plain_member(result, "ok", Type::truth);
    if (name != "trigger") throw Unsupported{"a template reads `wait." + name + '`'};
    Term trigger = plain_member(result, "value");
    trigger.may_be_undefined = true;
    return trigger_record(trigger, draft.findings.waited_for, draft);
  };
  return record;
}

}  // namespace lamplighter::importer
