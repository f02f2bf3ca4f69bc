#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lamplighter::store {

/// Records on their way to the disk, oldest first, packed into pages as docs/storage.md describes.
class Changes {
 public:
  using Visit = std::function<void(std::string_view key, std::string_view json)>;

  /// With no JSON, the record is to be deleted.
  void add(std::string_view key, std::string_view json);
  /// Keeps only the newest of each key.
  void compact();

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const std::vector<std::string>& pages() const { return pages_; }

  /// Throws store::Error if the page is damaged.
  static void oldest_first(std::string_view page, const Visit& visit);

  /// These are all the records that there are, so any others are to be deleted.
  bool is_whole = false;

 private:
  std::vector<std::string> pages_;
  std::size_t count_ = 0;
};

}  // namespace lamplighter::store
