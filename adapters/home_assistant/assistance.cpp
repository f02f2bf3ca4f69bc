#include "adapters/home_assistant/assistance.hpp"

#include <algorithm>

#include "expr/freeze.hpp"
#include "expr/json.hpp"

namespace lamplighter::adapters::hass {
namespace {

using engine::Reading;

/// No entity has this id.
constexpr const char* kRest = "the rest";

Attributes message_of(const char* type) { return std::move(Attributes{}.add("type", type)); }

/// With `strict`, a misspelt name is an error, where it would be rendered as nothing.
Attributes rendering_of(const Value& text, const Value& strict = {}) {
  return std::move(message_of("render_template")
                       .add("template", text)
                       .add("report_errors", true)
                       .add("strict", strict.is_null() ? Value{true} : strict));
}

std::string advised(const std::string& error) {
  return error.find("unauthorized") == std::string::npos ? error : error + "; the token must be an administrator's";
}

/// The hub sends some of a trigger's values as `{"__type", "isoformat"}` or `{"__type", "total_seconds"}`, and a
/// camera's state with a token that shows its picture to anybody.
Value plain(const Value& value) {
  if (!value["__type"].is_null()) {
    for (const char* key : {"isoformat", "total_seconds", "repr"}) {
      if (!value[key].is_null()) return value[key];
    }
  }
  if (!value.is_container()) return value;
  Value result = value.is_array() ? Value::array() : Value::object();
  for (const Value& item : value.items()) result.as_array().edit().push_back(plain(item));
  for (const auto& [key, member] : value.members()) {
    if (key.as_text() != "access_token" && !key.as_text().starts_with("entity_picture"))
      result.as_object().set(key, plain(member));
  }
  return result;
}

}  // namespace

void Assistance::attach(const config::Adapter& adapter) {
  auto earlier = std::exchange(items_, {});
  const auto add = [&](const std::string& name, Item::Kind kind, const Value& definition) {
    const auto known = earlier.find(name);
    if (known != earlier.end() && same_data(known->second.definition, definition)) {
      items_.insert(earlier.extract(known));
    } else {
      items_[name] = {kind, definition, expr::to_json(definition)};
    }
  };
  for (const config::HubTrigger& each : adapter.triggers) add(each.name, Item::Kind::trigger, each.definition);
  for (const config::HubFormula& each : adapter.formulas)
    add(each.id, each.definition.is_string() ? Item::Kind::text : Item::Kind::condition, each.definition);
  for (const auto& [name, item] : earlier) unsubscribe(item.subscription);
}

void Assistance::unsubscribe(std::int64_t subscription) {
  if (subscription != 0) ask_(std::move(message_of("unsubscribe_events").add("subscription", subscription)), {});
}

bool has_one_listener(const Value& trigger) {
  const std::string kind = text_of(trigger[trigger["trigger"].is_null() ? "platform" : "trigger"]);
  return kind == "webhook" || kind == "conversation";
}

void Assistance::set_in_shadow(const std::string& trigger, bool is_in_shadow) {
  Item& item = items_.at(trigger);
  item.is_left_to_hub = is_in_shadow && has_one_listener(item.definition);
  if (item.is_left_to_hub) unsubscribe(std::exchange(item.subscription, 0));
}

void Assistance::subscribe() {
  is_connected_ = true;
  for (auto& [name, item] : items_) {
    item.is_settled |= item.is_left_to_hub;
    if (item.subscription == 0 && !item.is_left_to_hub) subscribe(name, item);
  }
}

void Assistance::subscribe(const std::string& name, Item& item) {
  // A webhook or a sentence can have only one listener, and the running house may be it.
  const bool only_checks = reporter_.is_survey() && item.kind == Item::Kind::trigger;
  // To check one takes no administrator, but to follow it does, as it does to test a condition.
  if (only_checks) {
    ask_(std::move(message_of("test_condition")
                       .add("condition", Value::object({{"condition", "and"}, {"conditions", Value::array()}}))),
         [this, name](const Value& /*result*/, const std::string& error) {
           if (const auto found = items_.find(name); is_connected_ && found != items_.end() && advised(error) != error)
             found->second.problem = advised(error);
         });
  }
  Attributes message =
      only_checks ? std::move(message_of("validate_config").add("triggers", Value::array({item.definition})))
      : item.kind == Item::Kind::trigger ? std::move(message_of("subscribe_trigger").add("trigger", item.definition))
      : item.kind == Item::Kind::condition
          ? std::move(message_of("subscribe_condition").add("condition", item.definition))
          : rendering_of(item.definition);
  item.subscription =
      ask_(std::move(message), [this, name, text = item.text](const Value& result, const std::string& error) {
        const auto found = items_.find(name);
        if (!is_connected_ || found == items_.end() || found->second.text != text) return;
        Item& own = found->second;
        if (!error.empty()) own.subscription = 0;
        if (reporter_.is_survey() && !own.problem.empty()) {
          own.is_settled = true;
        } else if (!error.empty() || own.kind == Item::Kind::trigger) {
          set_problem(name, own, error.empty() ? text_of(result["triggers"]["error"]) : advised(error));
        }
      });
}

void Assistance::set_problem(const std::string& name, Item& item, const std::string& problem) {
  item.is_settled = true;
  if (std::exchange(item.problem, problem) != problem) reporter_.note_catalogue();
  if (!problem.empty() && item.kind != Item::Kind::trigger)
    batch_.add({name, Reading::Kind::sync, Value::unknown()}, {}, now_);
}

void Assistance::on_disconnected() {
  is_connected_ = awaits_the_rest_ = false;
  for (auto& [name, item] : items_) item = {item.kind, item.definition, item.text, item.is_left_to_hub};
  for (const auto& [id, done] : std::exchange(renderings_, {})) done({}, "the connection was lost before it answered");
}

bool Assistance::is_settled() const {
  return std::ranges::all_of(items_, [](const auto& each) { return each.second.is_settled; });
}

Value Assistance::problems() const {
  Attributes all;
  for (const auto& [name, item] : items_) {
    if (!item.problem.empty()) all.add(name, item.problem);
  }
  return all.take();
}

bool Assistance::take_event(std::int64_t id, const Value& event, Millis now) {
  now_ = now;
  if (is_text(event["level"], "WARNING")) return true;
  if (auto rendering = renderings_.extract(id)) {
    unsubscribe(id);
    batch_.flush();
    rendering.mapped()(expr::freeze(event["result"]), text_of(event["error"]));
    return true;
  }
  const auto found = std::ranges::find_if(items_, [&](const auto& each) { return each.second.subscription == id; });
  if (found == items_.end() || id == 0) return false;
  auto& [name, item] = *found;
  // The hub tells of what follows from a change before it tells of the change.
  if (item.kind == Item::Kind::trigger || (item.has_value && !item.is_followed_up)) await_the_rest();
  if (item.kind == Item::Kind::trigger) {
    batch_.add_event({name, expr::freeze(plain(event["variables"]["trigger"])), name_});
  } else {
    take_value(name, item, event, now);
  }
  return true;
}

void Assistance::await_the_rest() {
  batch_.wait_for(kRest, now_);
  if (std::exchange(awaits_the_rest_, true)) return;
  ask_(message_of("ping"), [this](const Value& /*result*/, const std::string& /*error*/) {
    awaits_the_rest_ = false;
    batch_.stop_awaiting(kRest);
  });
}

void Assistance::subscribe_again(const std::string& entity) {
  for (auto& [name, item] : items_) {
    if (item.kind != Item::Kind::trigger || item.text.find(entity) == std::string::npos) continue;
    unsubscribe(item.subscription);
    subscribe(name, item);
  }
}

void Assistance::take_value(const std::string& name, Item& item, const Value& event, Millis now) {
  set_problem(name, item, text_of(event["error"]));
  if (!item.problem.empty()) return;
  // A state is never a list or an object, so it says whether there is anything in one.
  const Value value = expr::freeze(event["result"]);
  const bool is_absent = value.is_null() || is_text(value, "unknown") || is_text(value, "unavailable");
  const Value state = is_absent              ? Value::unknown()
                      : value.is_container() ? Value{!value.items().empty() || !value.members().empty()}
                                             : value;
  const Reading::Kind kind = std::exchange(item.has_value, true) ? Reading::Kind::live : Reading::Kind::sync;
  batch_.add_follower({name, kind, state, Attributes{}.add("read_only", true).put("value", value).take()}, now);
}

void Assistance::follow_up(const std::string& entity, std::set<std::string>& followers) {
  for (auto& [name, item] : items_) {
    if (item.kind == Item::Kind::trigger || !item.has_value || item.text.find(entity) == std::string::npos) continue;
    followers.insert(name);
    if (std::exchange(item.is_followed_up, true)) continue;
    // The hub says nothing of a value that stays, and looks at some conditions only once a second.
    ask_(item.kind == Item::Kind::condition ? std::move(message_of("test_condition").add("condition", item.definition))
                                            : message_of("ping"),
         [this, name = name](const Value& result, const std::string& error) {
           const auto found = items_.find(name);
           if (!is_connected_ || found == items_.end()) return;
           found->second.is_followed_up = false;
           if (error.empty() && found->second.kind == Item::Kind::condition)
             take_value(name, found->second, result, now_);
           batch_.stop_awaiting(name);
         });
  }
}

void Assistance::answer(const Value& fields, const OnResult& done) {
  if (fields["template"].is_null()) {
    ask_(std::move(
             message_of("test_condition").add("condition", fields["condition"]).add("variables", fields["variables"])),
         [done](const Value& result, const std::string& error) { done(result["result"], advised(error)); });
    return;
  }
  // A template that fails may say so before the hub has accepted it.
  const auto id = std::make_shared<std::int64_t>();
  *id = ask_(std::move(rendering_of(fields["template"], fields["strict"]).add("variables", fields["variables"])),
             [this, id](const Value& /*result*/, const std::string& error) {
               if (auto rendering = error.empty() ? decltype(renderings_)::node_type{} : renderings_.extract(*id))
                 rendering.mapped()({}, error);
             });
  renderings_[*id] = done;
}

}  // namespace lamplighter::adapters::hass
