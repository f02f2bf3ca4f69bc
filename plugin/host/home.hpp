#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "model/house.hpp"

namespace lamplighter::host {

/// Where a hub says that the house is. It is saved, so that it holds before the hub is back after a start.
struct Home {
  static constexpr const char* kRecordKey = "home";

  /// Empty if the hub names none.
  std::string zone;
  std::optional<config::Location> location;

  [[nodiscard]] std::string to_json() const;
  /// Says nothing if the text cannot be read.
  static Home from_json(std::string_view json);
  /// What a data folder has saved, for a command that runs beside the server.
  static Home saved_in(const std::filesystem::path& data);

  /// The house with what its files leave out filled in; the same house if that changes nothing.
  [[nodiscard]] std::shared_ptr<const config::House> applied_to(std::shared_ptr<const config::House> house) const;

  friend bool operator==(const Home&, const Home&) = default;
};

}  // namespace lamplighter::host
