#pragma once

#include <set>

#include "config/load.hpp"
#include "importer/source/home.hpp"

namespace lamplighter::importer {

/// The hidden file in a house that says what earlier imports wrote, and has the latest report under `report`.
inline constexpr const char* kManifest = ".imported.json";

/// Null if there is none, or it cannot be read. Every file then counts as somebody's own.
Value read_manifest(const fs::path& folder);

struct NewFile {
  std::string text;
  /// The entity ids of what it has been translated from, and the names that these have got.
  std::vector<std::string> ids = {};
  std::vector<std::string> names = {};
};
/// By their paths in the house.
using NewFiles = std::map<std::string, NewFile>;

/// The folder that is imported into, and the house that may be there already.
///
/// A file of an earlier import is written anew only if nobody has edited it, and if all that it came from is still in
/// the hub. Nothing else is ever overwritten.
class Destination {
 public:
  /// Throws std::runtime_error if a house is there that does not load.
  Destination(const fs::path& folder, config::LoadOptions options, const Home& home);

  /// Null if there is none yet.
  [[nodiscard]] const config::House* house() const { return house_.get(); }
  /// The name of its adapter for Home Assistant; empty if it has none.
  [[nodiscard]] std::string hub() const;
  /// Null if its `secrets.yaml` lacks it.
  [[nodiscard]] const Value& secret(const std::string& name) const { return secrets_[name]; }
  /// The file that has this item already, and stays as it is; empty if there is none.
  [[nodiscard]] std::string holder_of(const std::string& entity_id) const;
  [[nodiscard]] const Value& earlier_report() const { return manifest_["report"]; }
  [[nodiscard]] const std::set<std::string>& taken_names() const { return taken_names_; }
  /// `path`, or the same with a number, at which a file may be written.
  [[nodiscard]] std::string free_path(const std::string& path) const;
  /// Whether a file is not there, or has just this text.
  [[nodiscard]] bool could_hold(const std::string& path, const std::string& text) const;

  /// The house as it would be with these files, and with these lines added to its secrets.
  [[nodiscard]] config::Loaded try_with(const NewFiles& files, const std::string& secrets) const;
  /// From the house's folder.
  [[nodiscard]] std::string path_of(const std::string& file) const;
  /// Throws std::runtime_error.
  void write(const NewFiles& files, const std::string& secrets, const Value& report) const;

 private:
  fs::path folder_;
  config::LoadOptions options_;
  std::shared_ptr<const config::House> house_;
  Value manifest_;
  Value secrets_;
  std::set<std::string> rewritable_;
  std::map<std::string, std::string> holders_;
  std::set<std::string> taken_names_;
};

}  // namespace lamplighter::importer
