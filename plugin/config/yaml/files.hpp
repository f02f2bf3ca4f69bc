#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "expr/time/zone.hpp"

namespace lamplighter::config {

namespace fs = std::filesystem;

/// The loader's only way to the disk. Files that are laid over it hide the ones on disk, so an
/// edit can be checked before it is saved, and a test needs no folder.
class Files {
 public:
  struct Listing {
    std::vector<fs::path> house;
    std::vector<fs::path> scenarios;
    std::vector<fs::path> folders;
    /// Such as `house.yaml.txt`, which is what Notepad makes of `house.yaml`.
    std::vector<fs::path> misnamed;
  };

  void overlay(const fs::path& path, std::string bytes);
  /// What is on the disk at a path that fails `is_shown` then counts as absent. Secrets are found all the same.
  void show_only(std::function<bool(const fs::path&)> is_shown) { is_shown_ = std::move(is_shown); }

  [[nodiscard]] bool is_file(const fs::path& path) const;
  [[nodiscard]] bool is_folder(const fs::path& path) const;
  /// Throws std::runtime_error with the cause.
  [[nodiscard]] std::string read(const fs::path& path) const;
  /// The YAML and script files below a folder, sorted, without hidden files, `secrets.yaml` and the folders of
  /// packs and of saved state. Throws std::runtime_error with the cause.
  [[nodiscard]] Listing list(const fs::path& folder) const;
  /// `secrets.yaml` and `secrets.yml`, or else such a file in other letters.
  [[nodiscard]] std::vector<fs::path> secrets_in(const fs::path& folder) const;

 private:
  [[nodiscard]] bool shows(const fs::path& path) const;
  /// With links followed, unless they are not shown.
  [[nodiscard]] fs::path real_path(const fs::path& path) const;

  /// By whole paths.
  std::map<fs::path, std::string> overlay_;
  std::function<bool(const fs::path&)> is_shown_;
};

bool is_yaml_file(const fs::path& path);
bool is_script_file(const fs::path& path);
/// Either of those.
bool is_source_file(const fs::path& path);
bool is_secrets_file(const fs::path& path);
/// A stray copy of `secrets.yaml` is an error, whose report must not show its lines.
bool may_be_secret(const fs::path& path);
/// From the root, and without dots. Links are not followed.
fs::path in_full(const fs::path& path);
/// Links are not followed.
bool is_below(const fs::path& path, const fs::path& folder);

/// Text as people save it, made UTF-8 with LF line ends: UTF-16, a byte-order mark, CRLF and CR
/// are undone. Bytes that are still not UTF-8 are left for the caller to point at.
std::string decode_text(std::string bytes);
bool is_utf16(std::string_view bytes);

/// A zone from the system's database, such as `Europe/Berlin`.
std::optional<expr::Zone> load_zone(const std::string& name);
/// The zone of the `TZ` variable or of the system; UTC if there is none.
expr::Zone system_zone();
std::vector<std::string> zone_names();

}  // namespace lamplighter::config
