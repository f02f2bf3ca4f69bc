#pragma once

#include <map>
#include <string>
#include <vector>

#include "adapters/home_assistant/entities.hpp"

namespace lamplighter::adapters::hass {

/// The services that the hub has, and the areas, floors, labels and devices at which they can be aimed.
class Catalogue {
 public:
  /// The reply to `get_services`.
  void set_services(const Value& domains);
  void set_places(const Registries& registries);

  /// Whether a service, as `domain.service`, can answer.
  [[nodiscard]] bool answers(const std::string& service) const { return expr::to_truth(services_[service]["answers"]); }
  /// The hub's `target` for the `area`, `floor`, `label` and `device` of a call; null if it has none. Throws
  /// expr::Error for a name that the hub lacks, since it would do nothing and report success.
  [[nodiscard]] Value target_of(const Value& fields) const;
  /// See Adapter::catalogue. `notifiers` are the entities of that domain.
  [[nodiscard]] Value to_value(const std::vector<std::string>& notifiers, const Value& problems) const;

 private:
  struct Place {
    std::string id;
    std::string name;
  };

  Value services_;
  /// By the key of a call.
  std::map<std::string_view, std::vector<Place>> places_;
};

}  // namespace lamplighter::adapters::hass
