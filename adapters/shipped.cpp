#include "adapters/adapter.hpp"
#include "adapters/simulated/simulated.hpp"

namespace lamplighter::adapters {

std::vector<AdapterType> shipped_adapters() { return {simulated_type()}; }

std::vector<config::AdapterSchema> schemas_of(const std::vector<AdapterType>& types) {
  std::vector<config::AdapterSchema> schemas;
  schemas.reserve(types.size());
  for (const AdapterType& type : types) schemas.push_back(type.schema);
  return schemas;
}

}  // namespace lamplighter::adapters
