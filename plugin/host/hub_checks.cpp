#include "host/hub_checks.hpp"

#include <fmt/format.h>

#include <map>

#include "config/analysis/meaning.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::host {
namespace {

using expr::Value;

/// Devices come in bursts, and a broker tells of each in several messages.
constexpr std::chrono::seconds kPause{1};
constexpr std::string_view kKey = "hub check ";

/// The same in any order.
std::size_t hash_of_names(const Value& object) {
  std::size_t sum = 0;
  for (const expr::Member& each : object.members()) sum += std::hash<std::string_view>{}(each.key.as_text());
  return sum;
}

}  // namespace

void HubChecks::check_soon() {
  if (!timer_.is_running() && !engine_.house().adapters.empty()) timer_.start(kPause, [this] { check(); });
}

void HubChecks::observe(const engine::Outcome& outcome) {
  const engine::HouseView& view = engine_.core();
  outlines_.resize(view.entity_count());
  for (const engine::EntityId id : outcome.entities) {
    if (std::exchange(outlines_[id].exists, view.exists(id)) != view.exists(id)) check_soon();
    if (id >= view.house().entities.size() || view.spec(id).is_virtual()) continue;
    const engine::Facts& facts = view.facts(id);
    Outline& known = outlines_[id];
    // Attributes that come and go with its state are no news.
    const auto attributes = static_cast<std::uint16_t>(facts.attributes.members().size());
    const auto raw = static_cast<std::uint32_t>(facts.attributes["raw"].members().size());
    const std::size_t names = hash_of_names(facts.attributes["raw"]);
    const bool has_lost_raw = raw < std::exchange(known.raw_attributes, raw);
    const bool has_new_raw = names != std::exchange(known.raw_names, names) && !has_lost_raw;
    if (!facts.is_reachable() || (known.is_reachable && !has_new_raw && attributes <= known.attributes &&
                                  same_data(known.options, facts.attributes["options"])))
      continue;
    known = {true, true, std::max(known.attributes, attributes), raw, names, facts.attributes["options"]};
    check_soon();
  }
}

Value HubChecks::knowledge(std::string_view draft) const {
  const engine::HouseView& view = engine_.core();
  const config::House& house = view.house();
  Value hubs = Value::object();
  for (const config::Adapter& hub : house.adapters) {
    const adapters::Adapter* adapter = adapters_.named(hub.name);
    const engine::EntityId health = view.find_entity(fmt::format("{}>{}", hub.name, config::kHealth));
    const bool is_connected = health != config::kNone && view.facts(health).is_on();
    if (adapter == nullptr || !hub.has_devices || (hub.shows_health && !is_connected)) continue;
    hubs.as_object().set(hub.name, Value::object({{"devices", Value::object()},
                                                  {"catalogue", adapter->catalogue()},
                                                  {"lists_all", hub.knows_place},
                                                  {"tells_of_missing", draft.empty()}}));
  }
  for (engine::EntityId id = 0; id < view.entity_count(); ++id) {
    const auto [hub, native] = config::split_id(view.id_of(id));
    const engine::Facts& facts = view.facts(id);
    const bool is_named = id < house.entities.size();
    // A device that the house names is there for the engine whether or not its hub has it.
    if (hubs[hub].is_null() || !view.exists(id) ||
        (!is_named && draft.empty() && !expr::to_truth(hubs[hub]["lists_all"])) ||
        (is_named && facts.value.is_unknown() && facts.attributes.is_null()))
      continue;
    const bool is_described = facts.is_reachable() && (is_named || draft.find(native) != std::string_view::npos);
    hubs[hub]["devices"].as_object().set(
        native, is_described ? config::describe_device(facts.current(), facts.attributes) : Value::object());
  }
  return expr::freeze(std::move(hubs));
}

void HubChecks::check() {
  const config::House& house = engine_.house();
  std::map<std::string, std::string> found;
  for (const config::Diagnostic& each : config::check_meaning(house, knowledge())) {
    if (each.is_warning) continue;
    const std::string place = house.sources.cite_shortly(each.place);
    found.try_emplace(std::string{kKey} + place,
                      house.unloggable.redact(
                          fmt::format("{}: {}{}{}", place, each.problem, each.hint.empty() ? "" : "; ", each.hint)));
  }
  for (const engine::Alert& standing : std::vector{engine_.core().alerts()}) {
    const auto same = found.find(standing.key);
    if (standing.key.starts_with(kKey) && same == found.end()) alert_(standing.key, "");
    if (same != found.end() && same->second == standing.message) found.erase(same);
  }
  for (auto& [key, message] : found) alert_(key, std::move(message));
}

}  // namespace lamplighter::host
