#pragma once

#include "importer/source/home.hpp"

namespace YAML {
class Node;
}

namespace lamplighter::importer {

/// Reads YAML as Home Assistant does: version 1.1, in which `on` is true, with its tags. What cannot be read is noted
/// in the home, as are the secrets that are met.
class HubYaml {
 public:
  struct Place {
    /// From the root.
    std::string file;
    std::size_t line = 0;
  };

  HubYaml(fs::path root, Home& home) : root_{std::move(root)}, home_{home} {}

  /// Only these keys of the top level are read, and those that begin with one of them and a space; all if none are
  /// given.
  Value read(const fs::path& file, std::string_view keys = {});
  /// Of a map that has been read.
  [[nodiscard]] Place place_of(const Value& map) const;

 private:
  Value convert(const YAML::Node& node, const fs::path& file, std::string_view keys = {});
  Value map(const YAML::Node& node, const fs::path& file, std::string_view keys);
  Value with_tag(const YAML::Node& node, const fs::path& file, std::string_view keys);
  Value folder(const std::string& tag, const fs::path& path, std::string_view keys);
  Value secret(const std::string& name, const fs::path& file);
  Value missing(const std::string& problem);
  [[nodiscard]] std::string shown(const fs::path& path) const;

  fs::path root_;
  Home& home_;
  /// It keeps each map alive, so that no other takes its address.
  std::map<const void*, std::pair<Value, Place>> places_;
  std::map<fs::path, Value> secrets_;
  std::vector<fs::path> open_;
  std::size_t values_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace lamplighter::importer
