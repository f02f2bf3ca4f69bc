#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "expr/value.hpp"

namespace lamplighter::test {

/// A path below the root of the source tree.
std::filesystem::path source_path(std::string_view relative);
std::string read_file(const std::filesystem::path& path);
/// The lines of a file in tests/cases, each parsed as JSON and frozen.
std::vector<expr::Value> read_cases(std::string_view name);

/// What `./dev test quick TEXT` has put in LAMPLIGHTER_ONLY. Tests tagged `[files]` play only the cases with it in
/// their names or folders.
std::string only_named();

/// A new folder that is removed with this object.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(std::string_view name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace lamplighter::test
