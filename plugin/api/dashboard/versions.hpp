#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lamplighter::api {

/// What the dashboard has replaced or deleted of the house's files. It lies in the data folder, as docs/storage.md
/// describes.
class Versions {
 public:
  static constexpr std::size_t kMostOfOneFile = 30;

  struct Version {
    /// It counts up, whatever the clock does.
    std::uint64_t number = 0;
    /// Wall time.
    std::int64_t replaced_at = 0;
    std::filesystem::path file;
  };

  explicit Versions(const std::filesystem::path& data) : folder_{data / "versions"} {}

  /// Newest first. `path` is from the house's folder.
  [[nodiscard]] std::vector<Version> of(const std::string& path) const;
  /// Returns 0 once the bytes are on disk, or else the errno. The oldest version may go.
  [[nodiscard]] int keep(const std::string& path, const std::string& bytes) const;
  /// A file's versions go with it, after any that its new name has.
  void move(const std::string& path, const std::string& to) const;

 private:
  [[nodiscard]] std::filesystem::path folder_of(const std::string& path) const;

  std::filesystem::path folder_;
};

}  // namespace lamplighter::api
