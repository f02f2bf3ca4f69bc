#include "adapters/adapter.hpp"
#include "adapters/home_assistant/home_assistant.hpp"
#include "adapters/imperihome/imperihome.hpp"
#include "adapters/mqtt/mqtt.hpp"
#include "adapters/simulated/simulated.hpp"
#include "adapters/vera/vera.hpp"

namespace lamplighter::adapters {

std::vector<AdapterType> shipped_adapters() {
  return {home_assistant_type(), imperihome_type(), mqtt_type(), simulated_type(), vera_type()};
}

std::vector<config::AdapterSchema> schemas_of(const std::vector<AdapterType>& types) {
  std::vector<config::AdapterSchema> schemas;
  schemas.reserve(types.size());
  for (const AdapterType& type : types) schemas.push_back(type.schema);
  return schemas;
}

}  // namespace lamplighter::adapters
