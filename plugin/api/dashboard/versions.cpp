#include "api/dashboard/versions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <sstream>

#include "config/yaml/saving.hpp"
#include "net/crypto.hpp"

namespace lamplighter::api {

namespace fs = std::filesystem;

/// By a hash, since a path may be longer than a file's name can be.
fs::path Versions::folder_of(const std::string& path) const {
  return folder_ / net::sha256(fs::path{path}.lexically_normal().string()).substr(0, 16);
}

std::vector<Versions::Version> Versions::of(const std::string& path) const {
  std::vector<Version> found;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder_of(path), absent}) {
    Version version{.file = entry.path()};
    std::istringstream name{entry.path().filename().string()};
    if (char mark = 0; name >> version.number >> mark >> version.replaced_at && name.eof()) found.push_back(version);
  }
  std::ranges::sort(found, std::greater{}, &Version::number);
  return found;
}

int Versions::keep(const std::string& path, const std::string& bytes) const {
  using namespace std::chrono;
  const std::vector<Version> earlier = of(path);
  const auto now = duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
  const fs::path file = folder_of(path) / fmt::format("{}@{}", earlier.empty() ? 1 : earlier.front().number + 1, now);
  // A file may have a password written in it.
  if (const int problem = config::replace_file(file, bytes, 0600); problem != 0) return problem;
  std::error_code ignored;
  for (std::size_t at = kMostOfOneFile - 1; at < earlier.size(); ++at) fs::remove(earlier[at].file, ignored);
  return 0;
}

void Versions::move(const std::string& path, const std::string& to) const {
  std::vector<Version> moved = of(path);
  if (moved.empty()) return;
  const std::vector<Version> there = of(to);
  std::uint64_t number = there.empty() ? 0 : there.front().number;
  std::error_code ignored;
  fs::create_directories(folder_of(to), ignored);
  std::ranges::reverse(moved);
  for (const Version& each : moved)
    fs::rename(each.file, folder_of(to) / fmt::format("{}@{}", ++number, each.replaced_at), ignored);
  fs::remove(folder_of(path), ignored);
}

}  // namespace lamplighter::api
