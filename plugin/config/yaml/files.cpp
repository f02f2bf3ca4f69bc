#include "config/yaml/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>

#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

constexpr std::uintmax_t kLargestFile = 32U << 20U;
constexpr std::size_t kMostEntries = 50'000;

[[noreturn]] void fail(const fs::path& path, const std::string& cause) {
  throw std::runtime_error{"cannot read " + path.string() + ": " + cause};
}

std::string lower_stem(const fs::path& path) { return expr::to_lower(path.stem().string()); }

void add_file(Files::Listing& listing, const fs::path& file) {
  if (expr::to_lower(file.extension().string()) == ".txt" && is_source_file(file.stem())) {
    listing.misnamed.push_back(file);
  } else if (is_script_file(file)) {
    listing.house.push_back(file);
  } else if (is_yaml_file(file) && !is_secrets_file(file)) {
    (lower_stem(file).ends_with(".test") ? listing.scenarios : listing.house).push_back(file);
  }
}

}  // namespace

bool is_yaml_file(const fs::path& path) {
  const std::string extension = expr::to_lower(path.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

bool is_script_file(const fs::path& path) { return expr::to_lower(path.extension().string()) == ".lamp"; }

bool is_source_file(const fs::path& path) { return is_yaml_file(path) || is_script_file(path); }

bool may_be_secret(const fs::path& path) { return lower_stem(path).starts_with("secrets"); }

fs::path in_full(const fs::path& path) {
  std::error_code no_working_folder;
  return (path.is_absolute() ? path : fs::current_path(no_working_folder) / path).lexically_normal();
}

bool is_below(const fs::path& path, const fs::path& folder) {
  const fs::path relative = in_full(path).lexically_relative(in_full(folder));
  return !relative.empty() && relative != "." && *relative.begin() != "..";
}

bool is_secrets_file(const fs::path& path) { return is_yaml_file(path) && lower_stem(path) == "secrets"; }

void Files::overlay(const fs::path& path, std::string bytes) { overlay_[in_full(path)] = std::move(bytes); }

bool Files::shows(const fs::path& path) const { return !is_shown_ || is_secrets_file(path) || is_shown_(path); }

fs::path Files::real_path(const fs::path& path) const {
  std::error_code ignored;
  return shows(path) ? fs::weakly_canonical(path, ignored) : in_full(path);
}

bool Files::is_file(const fs::path& path) const {
  std::error_code ignored;
  return overlay_.contains(in_full(path)) || (shows(path) && fs::is_regular_file(path, ignored));
}

bool Files::is_folder(const fs::path& path) const {
  std::error_code ignored;
  return (shows(path) && fs::is_directory(path, ignored)) ||
         std::ranges::any_of(overlay_, [&](const auto& file) { return is_below(file.first, path); });
}

std::string Files::read(const fs::path& path) const {
  if (const auto laid = overlay_.find(in_full(path)); laid != overlay_.end()) return laid->second;
  // It may have been laid over this file under the name of a link, or under the name that this link has for it.
  for (const auto& [laid, bytes] : overlay_) {
    if (std::error_code absent; shows(path) && shows(laid) && fs::equivalent(path, laid, absent)) return bytes;
  }
  if (!shows(path)) fail(path, std::generic_category().message(ENOENT));
  std::error_code problem;
  const std::uintmax_t size = fs::file_size(path, problem);
  if (problem) fail(path, problem.message());
  if (size > kLargestFile) fail(path, "a file is at most 32 MiB");
  std::string bytes(static_cast<std::size_t>(size), '\0');
  std::ifstream file{path, std::ios::binary};
  if (!file) fail(path, std::generic_category().message(errno));
  if (!file.read(bytes.data(), std::ssize(bytes))) fail(path, "it changed while it was read");
  return bytes;
}

Files::Listing Files::list(const fs::path& folder) const {
  Listing listing;
  std::set<fs::path> seen;
  std::size_t entries = 0;
  for (listing.folders = {folder}; entries < listing.folders.size(); ++entries) {
    const fs::path current = listing.folders[entries];
    std::set<fs::path> children;
    std::error_code problem;
    for (auto entry = shows(current) ? fs::directory_iterator{current, problem} : fs::directory_iterator{};
         !problem && entry != fs::directory_iterator{}; entry.increment(problem)) {
      children.insert(entry->path().lexically_normal());
      if (seen.size() + children.size() > kMostEntries) fail(folder, "it holds more than 50,000 files");
    }
    if (problem && problem != std::errc::no_such_file_or_directory) fail(current, problem.message());
    for (const auto& [path, bytes] : overlay_) {
      if (is_below(path, current))
        children.insert((current / *path.lexically_relative(in_full(current)).begin()).lexically_normal());
    }
    seen.insert(real_path(current));
    for (const fs::path& child : children) {
      const std::string name = child.filename().string();
      // A link may lead to what has been seen already, or round in a circle.
      if (name.starts_with('.') || name == "lost+found" || !seen.insert(real_path(child)).second) continue;
      if (!is_folder(child)) {
        add_file(listing, child);
      } else if (!is_file(child / "pack.yaml") && !is_file(child / "state.db")) {
        // A data folder is left out, since it has backups of the house's files in it.
        listing.folders.push_back(child);
      }
    }
  }
  std::ranges::sort(listing.house);
  std::ranges::sort(listing.scenarios);
  return listing;
}

std::vector<fs::path> Files::secrets_in(const fs::path& folder) const {
  std::set<fs::path> found;
  for (const char* name : {"secrets.yaml", "secrets.yml"}) {
    if (is_file(folder / name)) found.insert(folder / name);
  }
  std::error_code problem;
  for (fs::directory_iterator entry{folder.empty() ? "." : folder, problem};
       found.empty() && !problem && entry != fs::directory_iterator{}; entry.increment(problem)) {
    if (is_secrets_file(entry->path())) found.insert(folder / entry->path().filename());
  }
  return {found.begin(), found.end()};
}

bool is_utf16(std::string_view bytes) {
  // Without a mark, it shows by the zero in its first character, which is ASCII in YAML.
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
         (bytes.size() > 1 && (bytes[0] == 0) != (bytes[1] == 0));
}

std::string decode_text(std::string bytes) {
  if (is_utf16(bytes)) bytes = expr::to_utf8(bytes, bytes[0] == 0 || bytes[0] == '\xFE' ? "UTF-16BE" : "UTF-16LE");
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    // Files that were joined have a mark at the start of each part.
    if ((text.empty() || text.back() == '\n') && bytes.compare(at, 3, "\xEF\xBB\xBF") == 0) {
      at += 2;
    } else if (bytes[at] != '\r') {
      text += bytes[at];
    } else if (bytes[at + 1] != '\n') {
      text += '\n';
    }
  }
  // Editors that indent by themselves leave tabs on blank lines, which the parser refuses.
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    if (text[start] == '\t' && text.find_first_not_of(" \t", start) >= end)
      text.replace(start, end - start, end - start, ' ');
  }
  return text;
}

}  // namespace lamplighter::config
