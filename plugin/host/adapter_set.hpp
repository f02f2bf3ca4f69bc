#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "adapters/adapter.hpp"

namespace lamplighter::host {

/// The running adapters of a house.
class AdapterSet {
 public:
  AdapterSet(net::Loop& loop, const std::vector<adapters::AdapterType>& types, adapters::Port& port)
      : loop_{loop}, types_{types}, port_{port} {}

  /// Attaches one for each of the house's adapters. One whose settings are as before keeps its connection.
  void connect(const config::House& house);

  /// In the order of the house's adapters.
  [[nodiscard]] const std::vector<adapters::Adapter*>& all() const { return by_id_; }
  /// Each is null if there is none.
  [[nodiscard]] adapters::Adapter* named(std::string_view name) const;
  [[nodiscard]] adapters::Adapter* serving(std::string_view path) const;

 private:
  struct Connected {
    config::Adapter settings;
    std::unique_ptr<adapters::Adapter> adapter;
  };

  net::Loop& loop_;
  const std::vector<adapters::AdapterType>& types_;
  adapters::Port& port_;
  config::ByName<Connected> by_name_;
  std::vector<adapters::Adapter*> by_id_;
  /// For each type with a path of which the house has no adapter.
  std::vector<std::unique_ptr<adapters::Adapter>> unasked_;
  std::map<std::string_view, adapters::Adapter*> by_path_;
};

}  // namespace lamplighter::host
