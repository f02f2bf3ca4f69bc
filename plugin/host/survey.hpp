#pragma once

#include <map>
#include <memory>
#include <string>

#include "adapters/adapter.hpp"
#include "host/home.hpp"

namespace lamplighter::host {

/// What one hub has.
struct Offer {
  struct Device {
    expr::Value state;
    expr::Value attributes;
  };

  /// Why the hub could not be asked; empty if it could.
  std::string problem = "it did not answer in time";
  /// By the hub's own ids.
  std::map<std::string, Device> devices;
  /// See adapters::Adapter::catalogue.
  expr::Value catalogue;
  /// Where it says that the house is.
  Home home;
};

/// Connects to the hubs of a house once, and lists their devices, by adapter. It runs no rule and
/// changes nothing on a hub, so the house may be running meanwhile.
std::map<std::string, Offer> survey(const std::shared_ptr<const config::House>& house,
                                    const std::vector<adapters::AdapterType>& types);

}  // namespace lamplighter::host
