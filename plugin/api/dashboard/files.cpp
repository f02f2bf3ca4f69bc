#include "api/dashboard/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "config/yaml/files.hpp"
#include "config/yaml/saving.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "net/crypto.hpp"

namespace lamplighter::api {
namespace {

namespace fs = std::filesystem;
using expr::Value;
using net::error_response;

constexpr std::size_t kLongestPath = 1'000;
constexpr std::size_t kMostEntries = 50'000;

bool is_plain_source(const fs::path& relative) {
  const auto is_visible = [](const fs::path& part) {
    return !part.empty() && !part.string().starts_with('.') && part != "lost+found" && !config::is_secrets_file(part);
  };
  return relative.is_relative() && config::is_source_file(relative) && std::ranges::all_of(relative, is_visible);
}

net::HttpResponse out_of_bounds(const std::string& path) {
  if (path.size() > kLongestPath) return error_response(403, "a path is at most 1,000 bytes");
  return error_response(403, expr::in_quotes(path) + " is not a YAML or script file of the house that may be edited");
}

/// A proxy that compresses marks the tag as weak.
bool is_version(const std::string& expected, const net::HttpResponse& present) {
  return present.status == 200 && (expected == "*" || expected.ends_with(entity_tag(present.body)));
}

net::HttpResponse changed_elsewhere(const std::string& path) {
  return error_response(412, expr::in_quotes(path) + " has been changed elsewhere");
}

net::HttpResponse cannot(const char* what, const std::string& path, int problem) {
  return error_response(problem == ENAMETOOLONG || problem == ENOTDIR ? 400 : 503,
                        fmt::format("cannot {} {}: {}", what, path, std::generic_category().message(problem)));
}

net::HttpResponse not_kept(const std::string& path, int problem) {
  return error_response(503, fmt::format("cannot keep the previous version of {} in the data folder: {}", path,
                                         std::generic_category().message(problem)));
}

net::HttpResponse done(const char* key, const Value& value) {
  return {200, {{"Content-Type", "application/json"}}, expr::to_json(Value::object({{key, value}}))};
}

/// Of the name itself: a folder that is a link may lead out of the house, to a link that leads back in.
bool stays_inside(const fs::path& house, const fs::path& file) {
  std::error_code problem;
  const fs::path real = fs::weakly_canonical(file.parent_path(), problem) / file.filename();
  return !problem && is_plain_source(real.lexically_relative(fs::canonical(folder_of_house(house), problem)));
}

/// Returns 0, or an error number.
int rename_to_free_name(const fs::path& file, const fs::path& target) {
  if (renameat2(AT_FDCWD, file.c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE) == 0) return 0;
  // Network file systems cannot do that in one move.
  if (errno != EINVAL && errno != ENOSYS) return errno;
  if (struct stat present{}; lstat(target.c_str(), &present) == 0) return EEXIST;
  return rename(file.c_str(), target.c_str()) == 0 ? 0 : errno;
}

}  // namespace

fs::path folder_of_house(const fs::path& house) {
  return config::Files{}.is_folder(house) ? house : house.has_parent_path() ? house.parent_path() : ".";
}

std::string path_in_house(const fs::path& house, const fs::path& file) {
  if (file.empty()) return {};
  const fs::path relative = config::in_full(file).lexically_relative(config::in_full(folder_of_house(house)));
  return expr::repair_utf8(relative.empty() || *relative.begin() == ".." ? fs::absolute(file).string()
                                                                         : relative.string());
}

bool is_editable(const fs::path& house, const std::string& path) {
  if (path.size() > kLongestPath || path.find('\0') != std::string::npos || !is_plain_source(path)) return false;
  const fs::path folder = folder_of_house(house);
  if (folder != house && path != house.filename() &&
      (config::is_script_file(path) || fs::path{path}.replace_extension() != house.stem().string() + ".test"))
    return false;
  std::error_code problem;
  const fs::path real = fs::weakly_canonical(folder / path, problem);
  if (problem || !is_plain_source(real.lexically_relative(fs::canonical(folder, problem)))) return false;
  // A data folder has backups of the house's files in it.
  for (fs::path inner = fs::path{path}.parent_path(); !inner.empty(); inner = inner.parent_path())
    if (fs::exists(folder / inner / "state.db", problem)) return false;
  const auto is_it = [&](const fs::path& secrets) { return fs::equivalent(real, secrets, problem); };
  return std::ranges::none_of(config::Files{}.secrets_in(folder), is_it) &&
         (fs::is_regular_file(real, problem) || !fs::exists(fs::symlink_status(real, problem)));
}

Value list_files(const fs::path& house) {
  const fs::path folder = folder_of_house(house);
  std::set<std::string> paths;
  std::error_code problem;
  std::size_t seen = 0;
  for (fs::recursive_directory_iterator entry{folder, fs::directory_options::skip_permission_denied, problem};
       !problem && entry != fs::recursive_directory_iterator{} && ++seen < kMostEntries; entry.increment(problem)) {
    if (folder != house || entry->path().filename().string().starts_with('.')) entry.disable_recursion_pending();
    if (std::string path = path_in_house(house, entry->path()); is_editable(house, path)) paths.insert(std::move(path));
  }
  expr::Items list;
  for (const std::string& path : paths) {
    const std::uintmax_t size = fs::file_size(folder / path, problem);
    if (!problem) list.push_back(Value::object({{"path", path}, {"size", size}}));
  }
  return Value::array(std::move(list));
}

net::HttpResponse read_file(const fs::path& house, const std::string& path) {
  if (!is_editable(house, path)) return out_of_bounds(path);
  const fs::path file = folder_of_house(house) / path;
  if (!config::Files{}.is_file(file)) return error_response(404, "there is no file " + expr::in_quotes(path));
  try {
    std::string bytes = config::Files{}.read(file);
    return {200, {{"Content-Type", "application/octet-stream"}, {"ETag", entity_tag(bytes)}}, std::move(bytes)};
  } catch (const std::runtime_error& error) {
    return error_response(500, error.what());
  }
}

net::HttpResponse read_versions(const fs::path& house, const Versions& versions, const std::string& path,
                                const std::string& version) {
  if (!is_editable(house, path)) return out_of_bounds(path);
  expr::Items list;
  for (const Versions::Version& each : versions.of(path)) {
    if (std::to_string(each.number) == version)
      return {200, {{"Content-Type", "application/octet-stream"}}, config::Files{}.read(each.file)};
    list.push_back(Value::object({{"version", each.number}, {"replaced_at", each.replaced_at}}));
  }
  if (!version.empty()) return error_response(404, "that version is not kept");
  return {200, {{"Content-Type", "application/json"}}, expr::to_json(Value::array(std::move(list)))};
}

net::HttpResponse write_file(const fs::path& house, const Versions& versions, const std::string& path,
                             const net::HttpRequest& request) {
  net::HttpResponse present = read_file(house, path);
  if (present.status != 200 && present.status != 404) return present;
  const std::string* expected = net::find_value(request.headers, "if-match");
  if (expected == nullptr && net::find_value(request.headers, "if-none-match") == nullptr)
    return error_response(428,
                          "say which version this replaces with If-Match, or send If-None-Match: * for a new file");
  if (expected == nullptr ? present.status != 404 : !is_version(*expected, present)) return changed_elsewhere(path);
  if (const int problem = present.status == 200 && present.body != request.body ? versions.keep(path, present.body) : 0)
    return not_kept(path, problem);
  std::error_code ignored;
  const fs::path file = fs::weakly_canonical(fs::absolute(folder_of_house(house) / path), ignored);
  if (const int problem = config::replace_file(file, request.body); problem != 0) return cannot("write", path, problem);
  return done("etag", entity_tag(request.body));
}

net::HttpResponse delete_file(const fs::path& house, const Versions& versions, const std::string& path,
                              const net::HttpRequest& request) {
  net::HttpResponse present = read_file(house, path);
  if (present.status != 200) return present;
  const std::string* expected = net::find_value(request.headers, "if-match");
  if (expected == nullptr) return error_response(428, "say which version this deletes with If-Match");
  if (!is_version(*expected, present)) return changed_elsewhere(path);
  const fs::path file = fs::absolute(folder_of_house(house) / path);
  if (!stays_inside(house, file)) return out_of_bounds(path);
  if (const int problem = versions.keep(path, present.body)) return not_kept(path, problem);
  if (unlink(file.c_str()) != 0) return cannot("delete", path, errno);
  config::sync_folder_of(file);
  return done("deleted", path);
}

net::HttpResponse move_file(const fs::path& house, const Versions& versions, const std::string& path,
                            const std::string& to) {
  if (net::HttpResponse present = read_file(house, path); present.status != 200) return present;
  const fs::path file = fs::absolute(folder_of_house(house) / path);
  const fs::path target = fs::absolute(folder_of_house(house) / to);
  if (!is_editable(house, to) || !stays_inside(house, target)) return out_of_bounds(to);
  std::error_code ignored;
  if (fs::is_symlink(file, ignored))
    return error_response(409, expr::in_quotes(path) + " is a link, which might lead elsewhere from another place");

  fs::create_directories(target.parent_path(), ignored);
  const int problem = rename_to_free_name(file, target);
  if (problem == EEXIST) return error_response(409, "there is a file " + expr::in_quotes(to) + " already");
  if (problem != 0) return cannot("move", path, problem);
  versions.move(path, to);
  config::sync_folder_of(target);
  config::sync_folder_of(file);
  return done("path", to);
}

std::string entity_tag(std::string_view bytes) { return '"' + net::sha256(bytes).substr(0, 32) + '"'; }

}  // namespace lamplighter::api
