#include "adapters/mqtt/mirror.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "adapters/kit/values.hpp"
#include "adapters/mqtt/filters.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"
#include "model/patterns.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

using config::EntityKind;
using ExposedKind = Exposed::Kind;
namespace input = engine::input;

constexpr auto kLevels = std::to_array<std::string_view>({"switch", "variable", "rule"});
constexpr std::size_t kMostWaiting = 1'000;
constexpr std::size_t kLargestRequest = 1U << 20U;

std::string payload_of(const Value& value) {
  return value.is_string() ? std::string{value.as_text()} : expr::to_json(value, {}, SIZE_MAX);
}

/// Nothing for a button, which has no state.
std::optional<std::string> state_of(const engine::HouseView& view, const Exposed& exposed) {
  if (exposed.kind == ExposedKind::variable) return payload_of(view.variable(exposed.index).current());
  if (exposed.kind == ExposedKind::rule) {
    const engine::RuleStatus rule = view.rule(exposed.index);
    return payload_of(Value::object({{"enabled", rule.is_enabled}, {"set", rule.is_set}}));
  }
  const engine::Facts& facts = view.facts(exposed.index);
  const char* word = facts.is_on() ? "ON" : "OFF";
  switch (view.spec(exposed.index).domain->kind) {
    case EntityKind::button: return std::nullopt;
    case EntityKind::binary: return word;
    case EntityKind::dimmer:
      return payload_of(Value::object(
          {{"state", word}, {"brightness", scaled(facts.attributes["brightness"], 1)}, {"color_mode", "brightness"}}));
    default: return payload_of(facts.value);
  }
}

/// Throws expr::Error.
engine::Input input_for(const config::House& house, const Exposed& exposed, const std::string& payload) {
  const std::string word = expr::to_lower(expr::trim(payload));
  if (exposed.kind == ExposedKind::rule)
    return input::Control{exposed.name, config::order_named(word == "on"    ? "enable"
                                                            : word == "off" ? "disable"
                                                                            : word)};
  // An empty payload is never a command, so empty text is written in quotes.
  const Value text = payload == "\"\"" ? "" : expr::repair_utf8(payload);
  if (exposed.kind == ExposedKind::variable) {
    const bool wants_text = type_to_show(house.variables[exposed.index]) == config::VariableType::text;
    return input::Write{{{exposed.name, wants_text ? text : config::parse_payload(payload)}}};
  }
  const config::Domain& domain = *house.entities[exposed.index].domain;
  if (domain.wants_text()) return input::Write{{{exposed.name, text}}};
  if (domain.kind == EntityKind::button || (word == "toggle" && domain.is_binary()))
    return input::Perform{exposed.name, "toggle"};
  Value value = config::parse_payload(payload);
  // Home Assistant adds such things as a transition, which mean nothing to a virtual light.
  if (value.is_object())
    value = or_unknown(Attributes{}.add("state", value["state"]).add("brightness", value["brightness"]).take());
  return input::Write{{{exposed.name, value}}};
}

net::HttpRequest request_from(const std::string& path, const Value& given) {
  net::HttpRequest request{.method = given["body"].is_null() ? "GET" : "POST", .address = "mqtt"};
  if (given["method"].is_string()) request.method = expr::to_upper(given["method"].as_text());
  for (const char byte : path) request.target += byte == '/' ? "/" : expr::percent_encode(std::string_view{&byte, 1});
  char mark = '?';
  for (const auto& [name, value] : given["query"].members())
    request.target +=
        std::exchange(mark, '&') + expr::percent_encode(name.as_text()) + '=' + expr::percent_encode(text_of(value));
  if (!given["body"].is_null()) request.body = expr::to_json(given["body"]);
  if (!given["viewer_key"].is_null()) request.headers.emplace_back("x-viewer-key", text_of(given["viewer_key"]));
  return request;
}

}  // namespace

Mirror::Mirror(Value settings, Port& port, Reporter& reporter, Wire& wire)
    : settings_{std::move(settings)},
      topics_{settings_["discovery_prefix"].is_null() ? "homeassistant" : text_of(settings_["discovery_prefix"]),
              settings_["base_topic"].is_null() ? "lamplighter" : text_of(settings_["base_topic"])},
      port_{port},
      reporter_{reporter},
      wire_{wire} {}

std::vector<std::string> Mirror::filters() const {
  return {topics_.base + "/#", topics_.prefix + "/status",
          fmt::format("{}/+/{}/+/config", topics_.prefix, topics_.node())};
}

void Mirror::add(ExposedKind kind, std::uint32_t index, const std::string& name, bool is_writable) {
  const auto topic_for = [&](std::string level) {
    std::ranges::replace_if(
        level, [](char byte) { return byte == '+' || byte == '#' || static_cast<unsigned char>(byte) < ' '; }, '_');
    return fmt::format("{}/{}/{}", topics_.base, kLevels[static_cast<std::size_t>(kind)], level);
  };
  if (!by_index_[static_cast<std::size_t>(kind)].try_emplace(index, exposed_.size()).second) return;
  by_topic_[topic_for(name)] = exposed_.size();
  if (kind == ExposedKind::variable)
    by_topic_[topic_for(port_.engine().house().variables[index].name)] = exposed_.size();
  exposed_.push_back({kind, index, name, topic_for(name), is_writable});
}

void Mirror::attach() {
  const config::House& house = port_.engine().house();
  exposed_.clear();
  by_topic_.clear();
  by_index_ = {};
  servers_.clear();
  for (const bool is_writable : {false, true}) {
    const config::Chosen chosen = config::choose(house, settings_[is_writable ? "expose" : "read_only"]);
    for (const engine::EntityId id : chosen.entities) {
      const config::Entity& entity = house.entities[id];
      if (entity.is_virtual()) add(ExposedKind::entity, id, entity.name, is_writable && !entity.is_read_only);
    }
    for (const engine::VariableId id : chosen.variables) {
      const config::Variable& variable = house.variables[id];
      add(ExposedKind::variable, id, variable.alias.empty() ? variable.name : variable.alias,
          is_writable && !variable.is_computed() && !variable.is_read_only);
    }
    for (const engine::RuleId id : chosen.rules) {
      // A rule that serves requests takes those, and no orders: one client must not lock out the rest.
      if (house.rules[id].serves_requests) {
        servers_.try_emplace(id, is_writable);
      } else if (!house.rules[id].is_private) {
        add(ExposedKind::rule, id, house.rules[id].name, is_writable);
      }
    }
  }
  if (is_open_) announce(false);
}

void Mirror::open() {
  is_open_ = true;
  announce(false);
}

void Mirror::close() {
  is_open_ = false;
  retained_.clear();
}

void Mirror::announce(bool again) {
  const config::House& house = port_.engine().house();
  std::vector<Message> configs;
  std::set<std::string> wanted;
  for (const Exposed& exposed : exposed_) {
    const bool is_button =
        exposed.kind == ExposedKind::entity && house.entities[exposed.index].domain->kind == EntityKind::button;
    if (!is_button) wanted.insert(exposed.topic);
    if (!expr::to_truth(settings_["discovery"]) || (is_button && !exposed.is_writable)) continue;
    wanted.insert(configs.emplace_back(discovery_message(house, exposed, topics_)).topic);
  }
  // An entity goes before its state does, and before another takes its id.
  for (const bool is_config : {true, false}) {
    std::erase_if(retained_, [&](const auto& kept) {
      const bool is_stale = !wanted.contains(kept.first) && kept.first.starts_with(topics_.base + '/') != is_config;
      if (is_stale) wire_.publish({kept.first, "", true});
      return is_stale;
    });
  }
  for (const Exposed& exposed : exposed_) show(exposed, again);
  for (Message& config : configs) retain(config.topic, std::move(config.payload), again);
  wire_.publish({will().topic, "online", true});
}

void Mirror::show(const Exposed& exposed, bool again) {
  if (std::optional<std::string> state = state_of(port_.view(), exposed))
    retain(exposed.topic, std::move(*state), again);
}

void Mirror::retain(const std::string& topic, std::string payload, bool again) {
  payload = port_.engine().house().secrets.redact(std::move(payload));
  const auto [kept, is_new] = retained_.try_emplace(topic);
  if (!is_new && !again && kept->second == payload) return;
  kept->second = payload;
  wire_.publish({topic, std::move(payload), true});
}

void Mirror::observe(const engine::Outcome& outcome) {
  if (!is_open_) return;
  const std::array changed{&outcome.entities, &outcome.variables, &outcome.rules};
  for (std::size_t kind = 0; kind < changed.size(); ++kind) {
    for (const std::uint32_t index : *changed[kind]) {
      if (const auto found = by_index_[kind].find(index); found != by_index_[kind].end())
        show(exposed_[found->second], false);
    }
  }
}

bool Mirror::is_ours(const std::string& topic) const {
  return config::topic_matches(filters().back(), topic) || std::ranges::any_of(kLevels, [&](std::string_view level) {
           return config::topic_matches(fmt::format("{}/{}/+", topics_.base, level), topic);
         });
}

void Mirror::hear(const Message& message) {
  constexpr std::string_view kSet = "/set";
  const std::string& topic = message.topic;
  if (!topic.starts_with(topics_.base) && !topic.starts_with(topics_.prefix)) return;
  const bool is_request = topic.starts_with(topics_.base + "/request/");
  const std::string state_topic = topic.substr(0, topic.size() - std::min(kSet.size(), topic.size()));
  const bool is_command = topic.ends_with(kSet) && topic.starts_with(topics_.base + '/') && is_ours(state_topic);
  if (message.retained) {
    if (is_command || is_request) reporter_.complain(topic, "a retained command is never obeyed");
    if (!is_open_ && is_ours(topic)) retained_[topic] = message.payload;
  } else if (is_request) {
    serve(message);
  } else if (is_command) {
    const auto found = by_topic_.find(state_topic);
    if (found == by_topic_.end()) return refuse(topic, "the house exposes nothing of this name");
    obey(exposed_[found->second], message);
  } else if (topic == topics_.prefix + "/status") {
    if (message.payload == "online" && expr::to_truth(settings_["discovery"])) announce(true);
  } else if (topic == will().topic && message.payload == will().payload) {
    // The broker has only now given up on an earlier connection of ours.
    wire_.publish({topic, "online", true});
  }
}

void Mirror::obey(const Exposed& exposed, const Message& message) {
  // Clearing a retained command looks like this, and must not be one.
  if (message.payload.empty()) return;
  if (!exposed.is_writable) return refuse(message.topic, exposed.name + " can only be read");
  try {
    port_.write(
        engine::signed_by(input_for(port_.engine().house(), exposed, message.payload), "a message on " + message.topic),
        [this, alive = std::weak_ptr{waiting_}, topic = message.topic](const engine::Verdict& verdict) {
          if (!verdict.ok() && !alive.expired()) refuse(topic, verdict.reason);
        });
  } catch (const expr::Error& error) {
    refuse(message.topic, error.what());
  }
}

void Mirror::refuse(const std::string& topic, const std::string& reason) {
  const std::string shown = port_.engine().house().unloggable.redact(reason);
  reporter_.complain(topic, shown);
  wire_.publish({topics_.base + "/error", expr::to_json(Value::object({{"topic", topic}, {"error", shown}}))});
  // A dashboard that has moved its switch already is told where it really is.
  const auto found = by_topic_.find(topic.substr(0, topic.rfind('/')));
  if (found != by_topic_.end()) show(exposed_[found->second], true);
}

void Mirror::serve(const Message& message) {
  if (message.payload.empty()) return;
  if (message.payload.size() > kLargestRequest) return refuse(message.topic, "a request is at most 1 MiB");
  const std::string path = message.topic.substr(topics_.base.size() + std::string_view{"/request"}.size());
  const Value given = config::parse_payload(message.payload);
  const std::string id = text_of(given["id"]);
  if (id.size() > 100) return refuse(message.topic, "a request's id is at most 100 bytes");
  if (!given.is_object() || has_wildcard(id))
    return refuse(message.topic, "a request is a JSON object, whose id fits in a topic");
  const auto answer = [this, alive = std::weak_ptr{waiting_}, id](const net::HttpResponse& response) {
    if (alive.expired()) return;
    --*waiting_;
    const Value body = response.body.empty() ? Value{} : config::parse_payload(response.body);
    if (!id.empty())
      wire_.publish(
          {topics_.base + "/reply/" + id, payload_of(Value::object({{"status", response.status}, {"body", body}}))});
  };
  const auto [first, last] = port_.engine().house().routes.equal_range(path);
  const bool is_exposed = first != last && std::all_of(first, last, [&](const auto& route) {
                            return servers_.contains(route.second) && servers_.at(route.second);
                          });
  if (++*waiting_ > kMostWaiting) return answer(net::error_response(429, "1,000 requests are waiting already"));
  if (!is_exposed) return answer(net::error_response(404, "no exposed rule serves " + expr::in_quotes(path)));
  port_.request(request_from(path, given), answer);
}

}  // namespace lamplighter::adapters::mqtt
