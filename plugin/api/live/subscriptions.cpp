#include "api/live/subscriptions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "api/views.hpp"
#include "engine/view.hpp"
#include "expr/json.hpp"

namespace lamplighter::api {
namespace {

using engine::HouseView;

constexpr std::size_t kMostTopics = 64;
constexpr std::string_view kFeeds = "feeds:";
constexpr std::string_view kRule = "rule:";

/// The numbers of those that changed; for a new topic, of all.
template <class Topic>
std::vector<std::uint32_t> take_changed(Topic& topic, std::size_t count) {
  std::vector<std::uint32_t> ids{topic.changed.begin(), topic.changed.end()};
  std::ranges::sort(ids);
  topic.changed = {};
  if (!topic.is_new) return ids;
  ids.resize(count);
  for (std::uint32_t id = 0; id < count; ++id) ids[id] = id;
  return ids;
}

/// Values are shared until they change, so for a list or object this is one comparison.
bool still_holds(const HouseView& live, const engine::Dependency& read) {
  const Value now = read.entity == config::kNone
                        ? live.variable(read.variable).current()
                        : live.member(read.entity, read.member.empty() ? "state" : read.member);
  return now.is_container() ? read.value.is_container() && &now.as_container() == &read.value.as_container()
                            : same_data(now, read.value);
}

}  // namespace

void Subscriptions::follow(const Value& topics) {
  if (!topics.is_array() || topics.items().size() > kMostTopics)
    throw expr::Error{"topics is a list of at most 64 names"};
  for (const Value& topic : topics.items()) {
    const std::string_view name = topic.is_string() ? topic.as_text() : "";
    if (!name.starts_with(kFeeds) && !name.starts_with(kRule) &&
        std::ranges::count(config::words_of("entities variables rules alerts packs"), name) == 0)
      throw expr::Error{"there is no topic " + expr::describe(topic)};
  }
  std::erase_if(topics_,
                [&](const auto& each) { return std::ranges::count(topics.items(), each.first, &Value::as_text) == 0; });
  for (const Value& topic : topics.items()) topics_.try_emplace(std::string{topic.as_text()});
}

void Subscriptions::begin_again(bool is_admin) {
  viewer_.is_admin = is_admin;
  for (auto& [name, topic] : topics_) topic = {};
}

bool Subscriptions::observe(const engine::Outcome& outcome) {
  for (const auto& [name, ids] :
       {std::pair{"entities", &outcome.entities}, {"variables", &outcome.variables}, {"rules", &outcome.rules}}) {
    const auto topic = ids->empty() ? topics_.end() : topics_.find(name);
    if (topic != topics_.end() && !topic->second.is_new) topic->second.changed.insert(ids->begin(), ids->end());
  }
  return !topics_.empty();
}

Value Subscriptions::entities(const HouseView& live, Topic& topic) const {
  Value views = Value::object();
  for (const engine::EntityId id : take_changed(topic, live.entity_count())) {
    views.as_object().set(live.id_of(id), live.exists(id) ? live_entity(live, id) : Value{});
  }
  return views;
}

Value Subscriptions::variables(const HouseView& live, Topic& topic) const {
  Value views = Value::object();
  for (const engine::VariableId id : take_changed(topic, live.house().variables.size())) {
    const config::Variable& variable = live.house().variables[id];
    if (!variable.is_value() || (variable.is_private && !viewer_.is_admin)) continue;
    views.as_object().set(variable.alias.empty() ? variable.name : variable.alias, view_variable(live, id));
  }
  return views;
}

Value Subscriptions::rules(const HouseView& live, Topic& topic) const {
  for (const auto& [id, view] : topic.busy) topic.changed.insert(id);
  Value views = Value::object();
  for (const engine::RuleId id : take_changed(topic, live.house().rules.size())) {
    if (live.house().rules[id].is_private && !viewer_.is_admin) continue;
    const Value view = live_rule(live, id, viewer_);
    if (!same_data(std::exchange(topic.busy[id], view), view)) views.as_object().set(live.house().rules[id].name, view);
    if (view["next_timer"].is_null() && !expr::to_truth(view["waiting"])) topic.busy.erase(id);
  }
  return views;
}

Value Subscriptions::feeds(engine::Engine& engine, std::string_view instance, Topic& topic, Update& update) const {
  const config::House& house = engine.house();
  Value values = Value::object();
  const auto pack = std::ranges::find(house.packs, instance, &config::PackInstance::name);
  if (pack == house.packs.end()) return values;
  const Value viewer = viewer_id_;
  for (const auto& [name, program] : pack->feeds) {
    Feed& feed = topic.feeds[name];
    if (feed.basis && std::ranges::all_of(*feed.basis, [&](const engine::Dependency& each) {
          return still_holds(engine.core(), each);
        }))
      continue;
    engine::Engine::Evaluated result;
    std::string error;
    try {
      result = engine.evaluate(house.programs[program], {&viewer, 1}, pack->name + '.');
    } catch (const expr::Error& fault) {
      // The message may quote a value that is not this viewer's to see.
      error = fmt::format("the feed {}.{} failed", pack->name, name);
      if (viewer_.is_admin)
        error += fmt::format(" at {}: {}", house.sources.cite_shortly(house.place_of(fault, {})), fault.what());
    }
    if (std::exchange(feed.error, error) != error && !error.empty())
      update.errors.push_back(house.unloggable.redact(error));
    feed.basis = std::move(result.basis);
    if (!same_data(std::exchange(feed.value, result.value), result.value, true) || topic.is_new)
      values.as_object().set(name, result.value);
  }
  return values;
}

Value Subscriptions::whole(engine::Engine& engine, std::string_view name) const {
  const config::House& house = engine.house();
  if (name == "packs") return live_packs(house);
  Value members = Value::object();
  if (name == "alerts") {
    const Value alerts = view_alerts(engine.core(), viewer_.is_admin);
    for (const Value& alert : alerts.items()) members.as_object().set(alert["id"], alert);
    return members;
  }
  const auto rule = std::ranges::find(house.rules, name.substr(kRule.size()), &config::Rule::name);
  if (rule == house.rules.end() || (rule->is_private && !viewer_.is_admin)) return members;
  return rule_details(engine, static_cast<engine::RuleId>(rule - house.rules.begin()), viewer_);
}

Subscriptions::Update Subscriptions::take_update(engine::Engine& engine) {
  Update update;
  for (auto& [name, topic] : topics_) {
    if (name == "packs" && !topic.is_new) continue;
    if (name == "entities" && topic.is_new) {
      update.wants_all_entities = true;
    } else if (name == "packs" || name == "alerts" || name.starts_with(kRule)) {
      const Value members = whole(engine, name);
      if (!same_data(std::exchange(topic.last, members), members)) update.snapshot.as_object().set(name, members);
    } else {
      const Value members = name == "entities"    ? entities(engine.core(), topic)
                            : name == "variables" ? variables(engine.core(), topic)
                            : name == "rules"
                                ? rules(engine.core(), topic)
                                : feeds(engine, std::string_view{name}.substr(kFeeds.size()), topic, update);
      if (topic.is_new || !members.members().empty())
        (topic.is_new ? update.snapshot : update.changes).as_object().set(name, members);
    }
    topic.is_new = false;
  }
  return update;
}

}  // namespace lamplighter::api
