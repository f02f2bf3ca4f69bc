#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "host/adapter_set.hpp"
#include "net/loop.hpp"

namespace lamplighter::host {

/// Checks the running house against what its hubs have, again whenever either changes, and keeps an alert standing for
/// each thing that cannot work.
class HubChecks {
 public:
  /// With no message, `alert` clears one.
  using Alert = std::function<void(const std::string& key, std::string message)>;

  HubChecks(net::Loop& loop, const engine::Engine& engine, const AdapterSet& adapters, Alert alert)
      : engine_{engine}, adapters_{adapters}, alert_{std::move(alert)}, timer_{loop} {}

  /// There is another house, or a hub has something else.
  void check_soon();
  void observe(const engine::Outcome& outcome);
  /// As config::check_meaning takes it, for the hubs that are connected. It describes the devices that the house
  /// names, and those whose ids are in `draft`; of the others it has only the ids.
  [[nodiscard]] expr::Value knowledge(std::string_view draft = {}) const;

 private:
  /// What of a device the checks go by.
  struct Outline {
    bool exists = false;
    bool is_reachable = false;
    std::uint16_t attributes = 0;
    std::uint32_t raw_attributes = 0;
    std::size_t raw_names = 0;
    expr::Value options;
  };

  void check();

  const engine::Engine& engine_;
  const AdapterSet& adapters_;
  Alert alert_;
  net::Timer timer_;
  /// By entity.
  std::vector<Outline> outlines_;
};

}  // namespace lamplighter::host
