#include "engine/series.hpp"

namespace lamplighter::engine {

std::vector<std::string_view> series_of(const Core& core, EntityId entity) {
  std::vector<std::string_view> keys;
  if (entity >= core.house->entities.size() || !core.spec(entity).persist) return keys;
  const Facts& facts = core.facts(entity);
  if (facts.value.is_number()) keys.emplace_back("state");
  if (facts.attributes.is_null()) return keys;
  const Value& measure = facts.attributes["class"];
  for (const std::string_view key : {"temperature", "humidity", "illuminance", "pressure", "co2", "power", "energy"}) {
    const bool is_state = facts.value.is_number() && measure.is_string() && measure.as_text() == key;
    if (facts.attributes[key].is_number() && !is_state) keys.push_back(key);
  }
  return keys;
}

}  // namespace lamplighter::engine
