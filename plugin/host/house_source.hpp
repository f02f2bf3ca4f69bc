#pragma once

#include <memory>
#include <string>

#include "host/home.hpp"
#include "host/options.hpp"
#include "host/system/system.hpp"

namespace lamplighter::host {

/// An editor or a copy that fails halfway leaves an empty file, which must not stop the heating.
bool is_empty(const config::House& house);
/// Whether an edit takes something away that a save which is still under way would bring back.
bool may_be_half_saved(const engine::Engine& engine, const config::House& next);

/// Where the house comes from: its files, which it watches, or their last good copy; and what a hub says of its place.
class HouseSource {
 public:
  HouseSource(net::Loop& loop, const Options& options, std::function<void()> on_edit)
      : options_{options}, watch_{loop, std::move(on_edit)} {}

  /// The house to start with. Throws std::runtime_error.
  std::shared_ptr<const config::House> load_first();
  /// Why that was the last good one; otherwise empty.
  [[nodiscard]] const std::string& fallback_alert() const { return fallback_alert_; }

  /// The folder has had no file since the start, so the dashboard offers to set a house up.
  [[nodiscard]] bool is_new() const { return is_new_; }
  /// What a browser must show in order to do that over the network; otherwise empty.
  [[nodiscard]] const std::string& setup_code() const { return setup_code_; }
  /// Whether a house must say who may use it, since the server is open to the network.
  [[nodiscard]] bool needs_access() const;

  struct Edit {
    /// Null if it cannot take the place of the present one.
    std::shared_ptr<const config::House> house;
    /// Then, all that is wrong, and the alert for it.
    std::string report;
    std::string alert;
  };
  Edit load_edit(const config::House& present);

  [[nodiscard]] const Home& home() const { return home_; }
  void set_home(Home home) { home_ = std::move(home); }
  /// Whether what an adapter says of the house's place is news that is to be believed.
  [[nodiscard]] bool believes(const config::House& house, const std::string& adapter, const Home& told) const;

 private:
  /// These throw std::runtime_error if the house has an error, or would be open to the network.
  std::shared_ptr<const config::House> load();
  [[nodiscard]] std::shared_ptr<const config::House> accept(config::Loaded loaded) const;
  [[nodiscard]] bool has_no_files() const;
  /// The house of a folder with no files. Whoever knows the code is its admin.
  std::shared_ptr<const config::House> load_new();
  /// Null if there is none. If there is one that does not load, the log says why.
  [[nodiscard]] std::shared_ptr<const config::House> load_last_good() const;
  [[nodiscard]] std::string emptied() const;

  const Options& options_;
  FolderWatch watch_;
  Home home_;
  std::string fallback_alert_;
  bool is_new_ = false;
  std::string setup_code_;
};

}  // namespace lamplighter::host
