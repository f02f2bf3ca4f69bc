#include "rehearse/play.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/read/reader.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/record.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "model/readings.hpp"
#include "model/topics.hpp"
#include "net/http.hpp"
#include "rehearse/hub_words.hpp"

namespace lamplighter::rehearse {
namespace {

using config::Is;
using config::kNone;
using engine::Reading;
using engine::Verdict;
using expr::Error;
using expr::in_quotes;
namespace input = engine::input;

constexpr const char* kUsualStart = "2027-01-13 12:00";
constexpr double kMostRepeats = 1'000'000;

std::string text_of(const Node* node, const char* otherwise = "") { return node != nullptr ? node->text : otherwise; }
Value value_or_null(const Node* node) { return node != nullptr ? value_of(*node) : Value{}; }
Millis duration_of(const Node* node) { return node != nullptr ? expr::parse_duration(node->text) : 0; }

adapters::Habits habits_of(Script& script, const Node& node) {
  if (!node.is_map())
    return {node.text == "deaf", node.text == "deaf" || node.text == "obedient" ? 0 : duration_of(&node)};
  const Fields fields = script.fields(node, "habits");
  Value typed = Value::object();
  for (const auto& [name, value] : node.entries) {
    const config::Key* key = fields.shape().find(name->text);
    if (key == nullptr) throw Error{"a device has no habit " + in_quotes(name->text)};
    typed.as_object().set(name->text, config::to_key_type(key->is, {}, value->text));
  }
  adapters::Habits habits = adapters::Habits::from(typed);
  habits.deaf = expr::to_truth(typed["deaf"]);
  return habits;
}

/// A JSON list of pairs of a key and its record.
std::vector<engine::Record> records_in(const std::string& text) {
  std::vector<engine::Record> records;
  const Value pairs = expr::parse_json(text);
  for (const Value& pair : pairs.items()) {
    if (pair.items().size() != 2) throw Error{"`resume` is not as `replay --export` wrote it"};
    records.push_back({expr::to_text(pair.items()[0]), expr::to_json(pair.items()[1])});
  }
  return records;
}

/// The one key that says what a step does; "" if it has only an `at`.
std::string_view action_of(const Node& step) {
  for (const auto& [key, value] : step.entries) {
    if (key->text != "at" && key->text != "refused" && key->text != "order") return key->text;
  }
  return {};
}

void check_shape(Script& script, const Node& node, std::string_view shape) {
  const Fields fields = script.fields(node, shape);
  for (const config::Key& key : fields.shape().keys) {
    const Node* value = fields[key.name];
    if (value == nullptr) continue;
    if (key.is == Is::shape) check_shape(script, *value, key.detail);
    for (const Node* item : key.is == Is::shapes ? value->one_or_many() : std::vector<const Node*>{})
      check_shape(script, *item, key.detail);
    if (key.is == Is::named) {
      for (const auto& [name, member] : entries_of(value, script.diagnostics)) {
        if (!key.detail.empty()) check_shape(script, *member, key.detail);
      }
    } else if (key.is < Is::value && key.is != Is::texts && !value->is_scalar()) {
      report_wrong_type(*value, "one value", script.diagnostics);
    }
  }
  if (shape != "step") return;
  if (node.entries.empty() && !fields.is_faulty()) script.diagnostics.error(node.place, "this step is empty");
  for (const auto& [key, value] : node.entries) {
    if (key->text == "order" && action_of(node) == "sent") continue;
    if (key->text == "at" || key->text == "refused" || key->text == action_of(node) || fields.is_faulty()) continue;
    script.diagnostics.error(key->place,
                             fmt::format("{} and {} are two steps", in_quotes(action_of(node)), in_quotes(key->text)),
                             "start each with its own `- `");
  }
}

}  // namespace

void check_scenario(Script& script, const Node& scenario) { check_shape(script, scenario, "scenario"); }

Value value_of(const Node& node) {
  if (!node.is_list() && !node.is_map()) return config::guess_scalar(node);
  Value value = node.is_list() ? Value::array() : Value::object();
  for (const Node* item : node.items) value.as_array().edit().push_back(value_of(*item));
  for (const auto& [key, member] : node.entries) value.as_object().set(key->text, value_of(*member));
  return expr::freeze(std::move(value));
}

std::string Play::run(const Node& scenario) {
  Failure failure;
  try {
    place_ = scenario.place;
    const Fields fields = script_.fields(scenario, "scenario");
    begin(fields);
    is_lenient_ =
        config::to_key_type(Is::choice, "fail ignore", text_of(fields["other_alerts"], "fail")).as_text() == "ignore";
    steps(*fields["steps"]);
    const auto is_breach = [](const auto& alert) { return alert.second.starts_with("the invariant "); };
    if (const auto breach = std::ranges::find_if(world_->alerts, is_breach); breach != world_->alerts.end())
      throw Failure{scenario.place, "an invariant was broken"};
    if (is_lenient_) return {};
    // The scenario has itself asked for a clock that is not set.
    std::erase_if(world_->alerts, [](const auto& alert) { return alert.second == engine::kClockAlert; });
    if (world_->alerts.empty()) return {};
    failure = {scenario.place, "an alert was raised that no step expects"};
  } catch (const Failure& thrown) {
    failure = thrown;
  } catch (const Error& error) {
    failure = {place_, error.what(), error.hint.empty() ? "" : "      = " + error.hint + '\n'};
  }
  if (!world_) return render({failure.place, failure.problem}, script_.sources) + failure.details;
  for (const auto& [time, text] : world_->alerts)
    failure.details += fmt::format("  alert at {}: {}\n", show_time(time), text);
  const std::string problem = fmt::format("at {}: {}", show_time(world_->wall()), failure.problem);
  return world_->house().unloggable.redact(render({failure.place, problem}, script_.sources) + failure.details);
}

void Play::begin(const Fields& scenario) {
  const std::string zone = text_of(scenario["timezone"], "UTC");
  load_.zone = config::load_zone(zone);
  if (!load_.zone) throw Failure{scenario["timezone"]->place, "unknown time zone " + in_quotes(zone)};
  const std::string place = text_of(scenario["latitude"]) + ' ' + text_of(scenario["longitude"]);
  const auto degrees = [&](const char* key) {
    return config::to_key_type(Is::number, {}, text_of(scenario[key], "0")).as_number();
  };
  if (place != " ") load_.location = {degrees("latitude"), degrees("longitude")};
  load_.parameters = value_or_null(scenario["with"]);
  if (const Node* text = scenario["house"]) {
    path_ = (load_.files.is_folder(path_) ? path_ : path_.parent_path()) / "(the scenario's house)";
    load_.files.overlay(path_, text->text);
  } else if (scenario["with"] != nullptr && !load_.files.is_file(path_ / "pack.yaml")) {
    throw Failure{scenario.place_of("with"), "`with` is for the scenarios of a pack"};
  }
  const auto [cached, is_new] =
      cache_.try_emplace(zone + place + expr::to_json(load_.parameters) + text_of(scenario["house"]));
  if (is_new) cached->second = config::load_house(path_, load_);
  const std::shared_ptr<const config::House> house = cached->second.house;
  if (!house) throw Failure{place_, "the house does not load", cached->second.report};

  const std::optional<Millis> start = expr::parse_date_time(text_of(scenario["start"], kUsualStart), house->zone);
  if (!start) throw Failure{scenario["start"]->place, "this is not a date and time like 2027-01-13 18:00"};
  const Value seed = config::to_key_type(Is::integer, {}, text_of(scenario["seed"], "1"));
  world_ = std::make_unique<Simulation>(
      house, *start,
      engine::Engine::Options{static_cast<std::uint64_t>(expr::to_integer(seed.as_number())), options_.limits,
                              options_.checks_engine,
                              !config::to_key_type(Is::boolean, {}, text_of(scenario["shadow"], "false")).as_bool()});
  checked_ = *start;
  for (const auto& [key, value] : entries_of(scenario["given"], script_.diagnostics)) {
    place_ = key->place;
    const engine::EntityId entity = config::id_in(house->entity_ids, key->text);
    if (entity != kNone ? !house->entities[entity].is_virtual() : key->text.find('>') != std::string::npos) {
      world_->report({{key->text, setting_for(key->text, *value)}}, Reading::Kind::sync);
    } else {
      world_->preset(key->text, value_for(key->text, *value));
    }
  }
  scenario["resume"] != nullptr ? world_->resume(records_in(scenario["resume"]->text)) : world_->start();
}

void Play::steps(const Node& list) {
  for (const Node* node : list.one_or_many()) step(*node);
}

void Play::step(const Node& node) {
  place_ = node.place;
  if (const Node* time = node.find("at")) advance_to(*time);
  const std::string_view key = action_of(node);
  if (key == "sent")
    check_sent(
        *node.find(key),
        config::to_key_type(Is::choice, "written any", text_of(node.find("order"), "written")).as_text() == "any");
  Verdict verdict = key.empty() || key == "sent" ? Verdict{} : act(key, *node.find(key));
  std::vector<engine::Response>& responses = world_->responses;
  if (key == "request" && node.find("refused") != nullptr && !responses.empty() &&
      responses.back().request == requests_ && responses.back().status >= 400) {
    const Value body = config::parse_payload(responses.back().body);
    verdict = {Verdict::Status::invalid,
               body["error"].is_string() ? expr::to_text(body["error"]) : responses.back().body};
    responses.pop_back();
  }
  if (!is_lenient_ || node.find("refused") != nullptr) check_verdict(verdict, node, node.find("refused"));
}

Verdict Play::act(std::string_view key, const Node& node) {
  if (key == "set" || key == "toggle" || key == "press") return write(key, node);
  if (key == "mqtt") return message(script_.fields(node, "message"));
  if (key == "request") return request(script_.fields(node, "request"));
  if (key == "rule") return control(node);
  if (key == "hub_trigger") return fire_hub_trigger(script_.fields(node, "fired trigger"));
  if (key == "reload") return reload(node.find("edit"));
  if (key == "perform") {
    const Fields fields = script_.fields(node, "performed action");
    return world_->apply(
        input::Perform{text_of(fields["entity"]), text_of(fields["action"]), value_or_null(fields["arguments"])});
  }
  if (key == "emit") {
    const Fields fields = script_.fields(node, "emitted event");
    const std::string name = text_of(fields["event"]);
    const auto [hub, own] =
        fields["adapter"] == nullptr ? config::split_id(name) : config::IdParts{fields["adapter"]->text, name};
    return world_->apply(input::Emit{std::string{own}, value_or_null(fields["data"]), std::string{hub}});
  }
  if (key == "expect") {
    check_expectation(node);
  } else if (key == "show") {
    for (const Node* each : node.one_or_many())
      shown_ += world_->house().secrets.redact(fmt::format("  {}: {}\n", each->text, expr::to_json(evaluate(*each))));
  } else if (key == "response") {
    check_response(node);
  } else if (key == "alert") {
    check_alert(node);
  } else {
    arrange(key, node);
  }
  return {};
}

void Play::arrange(std::string_view key, const Node& node) {
  if (key == "advance") world_->advance(duration_of(&node));
  if (key == "stall") world_->stall(duration_of(&node));
  if (key == "report") report(&node, Reading::Kind::live);
  if (key == "sync") report(&node, Reading::Kind::sync);
  if (key == "retained") report(&node, Reading::Kind::retained);
  if (key == "restart") restart(script_.fields(node, "restart"));
  if (key == "random") world_->set_random(expr::decode_bits(node.text));
  if (key == "clock") {
    const bool is_relative = node.text.starts_with('+') || node.text.starts_with('-');
    world_->set_clock(is_relative ? world_->wall() + config::parse_offset(node.text) : moment(node, world_->wall()),
                      true);
    checked_ = std::min(checked_, world_->wall());
  }
  if (key == "hang_up") {
    if (world_->unanswered.empty()) throw Error{"no request is waiting"};
    world_->apply(input::Hangup{world_->unanswered.extract(world_->unanswered.begin()).value()});
  }
  if (key == "repeat") {
    const double times = config::to_key_type(Is::integer, {}, node.find("times")->text).as_number();
    if (times < 1 || times > kMostRepeats) throw Error{"steps are repeated from 1 to 1,000,000 times"};
    for (int pass = 0; pass < times; ++pass) steps(*node.find("steps"));
  }
  for (const auto& [name, value] : node.entries) {
    if (key == "devices") {
      const auto [hub, id] = world_->hub_of(name->text);
      hub->set_habits(id, habits_of(script_, *value));
      world_->apply(input::Tick{});
    } else if (key == "link") {
      if (world_->hub(name->text) == nullptr) throw Error{"there is no adapter " + in_quotes(name->text)};
      const bool is_restart = config::to_key_type(Is::choice, "down up restart", value->text).as_text() == "restart";
      if (is_restart) world_->hub(name->text)->set_link(false);
      world_->hub(name->text)->set_link(value->text != "down");
      world_->apply(is_restart ? engine::Input{input::Emit{config::kHubStart, {}, name->text}} : input::Tick{});
    } else if (key == "answer") {
      config::to_key_type(Is::choice, "http exec call ask publish notify", name->text);
      world_->answers[name->text] = {value_or_null(value->find("value")), text_of(value->find("error")),
                                     duration_of(value->find("after"))};
    }
  }
}

Value Play::value_for(const std::string& name, const Node& node) {
  const config::House& house = world_->house();
  const engine::EntityId entity = config::id_in(house.entity_ids, name);
  const engine::VariableId variable = config::id_in(house.variable_ids, name);
  const bool wants_text = entity != kNone
                              ? house.entities[entity].domain->wants_text()
                              : variable != kNone && house.variables[variable].type == config::VariableType::text;
  return wants_text && node.is_scalar() ? Value{node.text} : value_of(node);
}

Value Play::setting_for(const std::string& name, const Node& node) {
  const engine::EntityId entity = config::id_in(world_->house().entity_ids, name);
  const bool wants_text = entity != kNone && world_->house().entities[entity].domain->wants_text();
  const auto state_of = [&](const Node& state) -> Value {
    if (state.plain && (state.text == "unavailable" || state.text == "unknown" || state.is_null()))
      return Value::unknown();
    if (state.plain && !wants_text && (state.text == "on" || state.text == "off")) return state.text == "on";
    return value_for(name, state);
  };
  if (node.plain && node.text == "removed") return {};
  Value setting = node.is_map() ? expr::working_copy(value_of(node)) : Value::object();
  if (const Node* by = node.find("by")) config::to_key_type(Is::choice, "person automation call", by->text);
  if (const Node* state = node.is_map() ? node.find("state") : &node) {
    setting.as_object().set("state", state_of(*state));
    if (state->plain && state->text == "unknown") setting.as_object().set("reachable", true);
    const config::DeviceProfile* profile =
        entity != kNone && !wants_text ? world_->house().entities[entity].profile : nullptr;
    if (profile != nullptr && profile->type == config::ReadingType::truth && setting["state"].is_string())
      add_hub_word(setting, profile->device_class, state->text);
  } else if (const Value level = setting["brightness"]; level.is_number()) {
    setting.as_object().set("state", level.as_number() > 0);
  }
  return expr::freeze(std::move(setting));
}

void Play::report(const Node* devices, Reading::Kind kind) {
  std::vector<std::pair<std::string, Value>> changes;
  for (const auto& [key, value] : entries_of(devices, script_.diagnostics))
    changes.emplace_back(key->text, setting_for(key->text, *value));
  world_->report(changes, kind);
}

Verdict Play::write(std::string_view key, const Node& node) {
  if (key == "set") {
    input::Write write;
    for (const auto& [name, value] : node.sorted_entries())
      write.values.emplace_back(name->text, value_for(name->text, *value));
    return world_->apply(write);
  }
  for (const Node* name : node.one_or_many()) {
    const engine::HouseView& view = world_->engine().core();
    const engine::EntityId entity = view.find_entity(name->text);
    if (key == "press" && entity != kNone && !view.spec(entity).is_virtual()) {
      world_->report({{name->text, Value::object({{"state", "single"}})}}, Reading::Kind::live);
    } else if (Verdict verdict = world_->apply(input::Perform{name->text, std::string{key}}); !verdict.ok()) {
      return verdict;
    }
  }
  return {};
}

Verdict Play::message(const Fields& fields) {
  std::string adapter = text_of(fields["adapter"]);
  for (const config::Adapter& each : world_->house().adapters) {
    if (adapter.empty() && each.carries_messages) adapter = each.name;
  }
  const Node* payload = fields["payload"];
  const bool is_data = payload != nullptr && (payload->is_map() || payload->is_list());
  const bool retained = config::to_key_type(Is::boolean, {}, text_of(fields["retained"], "false")).as_bool();
  const input::Message message{adapter, text_of(fields["topic"]),
                               is_data ? expr::to_json(value_of(*payload)) : text_of(payload), retained};
  const adapters::SimulatedHub* hub = world_->hub(adapter);
  return hub != nullptr && !hub->is_linked() ? Verdict{} : world_->apply(message);
}

Verdict Play::request(const Fields& fields) {
  const std::string target = text_of(fields["path"]);
  const std::string path = target.substr(0, target.find('?'));
  const std::optional<net::Pairs> given =
      net::parse_query(std::string_view{target}.substr(std::min(path.size() + 1, target.size())));
  if (!given) throw Error{"the query has a bad % escape"};
  Value query = Value::object();
  Value headers = Value::object();
  for (const auto& [name, value] : *given) query.as_object().set(name, value);
  for (const auto& [name, value] : entries_of(fields["query"], script_.diagnostics))
    query.as_object().set(name->text, value->text);
  for (const auto& [name, value] : entries_of(fields["headers"], script_.diagnostics))
    headers.as_object().set(name->text, value->text);
  world_->unanswered.insert(++requests_);
  Verdict verdict = world_->apply(input::Request{
      requests_, expr::freeze(Value::object(
                     {{"method", expr::to_upper(text_of(fields["method"], "GET"))},
                      {"path", path},
                      {"query", std::move(query)},
                      {"headers", std::move(headers)},
                      {"body", value_or_null(fields["body"])},
                      {"address", text_of(fields["address"], "127.0.0.1")},
                      {"viewer", fields["viewer"] != nullptr ? Value{fields["viewer"]->text} : Value{}}}))});
  if (!verdict.ok()) world_->unanswered.erase(requests_);
  return verdict;
}

Verdict Play::fire_hub_trigger(const Fields& fields) {
  const std::string id = text_of(fields["id"]);
  std::vector<input::Emit> fired;
  for (const config::Adapter& adapter : world_->house().adapters) {
    for (const config::HubTrigger& each : adapter.triggers) {
      if (each.ids.contains(id) || each.name.starts_with(id + " trigger "))
        fired.push_back({each.name, value_or_null(fields["data"]), adapter.name});
    }
  }
  if (fired.size() == 1) return world_->apply(fired.front());
  throw Error{fmt::format("the house has {} hub triggers of the id or kind {}", fired.size(), in_quotes(id)), 0,
              "give its event an `id` of its own"};
}

Verdict Play::control(const Node& node) {
  for (const auto& [name, value] : node.entries) {
    if (Verdict verdict = world_->apply(input::Control{name->text, config::order_named(value->text)}); !verdict.ok())
      return verdict;
  }
  return {};
}

void Play::restart(const Fields& fields) {
  const Millis down = fields["until"] != nullptr ? moment(*fields["until"], world_->wall()) - world_->wall()
                                                 : duration_of(fields["down"]);
  if (down < 0) throw Error{"that time is in the past"};
  world_->kill();
  for (const Node* name :
       fields["without"] != nullptr ? fields["without"]->one_or_many() : std::vector<const Node*>{}) {
    if (world_->hub(name->text) == nullptr) throw Error{"there is no adapter " + in_quotes(name->text)};
    world_->hub(name->text)->set_link(false);
  }
  world_->advance(down);
  report(fields["given"], Reading::Kind::sync);
  report(fields["retained"], Reading::Kind::retained);
  if (const Verdict verdict = fields["edit"] != nullptr ? reload(fields["edit"]) : Verdict{}; !verdict.ok()) {
    throw Failure{place_, "the edited house does not load", verdict.reason};
  }
  if (const Node* clock = fields["clock"]) world_->set_clock(moment(*clock, world_->wall()), false);
  world_->start();
}

Verdict Play::reload(const Node* edits) {
  config::LoadOptions edited = load_;
  for (const auto& [old, replacement] : edits != nullptr ? edits->entries : std::vector<Node::Entry>{}) {
    bool found = false;
    for (const config::SourceFile& file : world_->house().sources.files()) {
      std::string text = config::decode_text(edited.files.read(file.path));
      const std::size_t at = text.find(old->text);
      if (found || at == std::string::npos) continue;
      edited.files.overlay(file.path, text.replace(at, old->text.size(), replacement->text));
      found = true;
    }
    if (!found) throw Failure{old->place, "no file of the house has this text"};
  }
  config::Loaded loaded = config::load_house(path_, edited);
  if (!loaded.house) return {Verdict::Status::invalid, loaded.report};
  load_ = std::move(edited);
  world_->reload(std::move(loaded.house));
  return {};
}

Millis Play::moment(const Node& node, Millis after) const {
  const expr::Zone& zone = world_->house().zone;
  if (const std::optional<Millis> exact = expr::parse_date_time(node.text, zone)) return *exact;
  const std::size_t space = node.text.find(' ');
  const int weekday = expr::weekday_named(node.text.substr(0, space));
  const std::optional<Millis> of_day = expr::parse_time_of_day(weekday < 0 ? node.text : node.text.substr(space + 1));
  if (!of_day) throw Failure{node.place, "this is not a time like 18:04:20, Thu 06:22 or 2027-01-14 06:22"};
  for (std::int64_t day = zone.day_at(after);; ++day) {
    const Millis time = zone.first_at_or_after((day * expr::kDay) + *of_day);
    if (time >= after && (weekday < 0 || expr::weekday_of(day) == weekday)) return time;
  }
}

void Play::advance_to(const Node& node) {
  const Millis time = moment(node, world_->wall());
  if (time < world_->wall()) throw Failure{node.place, "that time is in the past"};
  world_->advance(time - world_->wall());
}

std::string Play::show_time(Millis wall) const {
  return expr::format_time(wall % expr::kSecond == 0 ? "%a %F %T" : "%a %F %T.%f", wall, world_->house().zone);
}

}  // namespace lamplighter::rehearse
