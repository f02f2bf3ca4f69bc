#include "store/backups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <vector>

#include "config/yaml/files.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::store {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolder = "backups";
/// Stands for `..` in the path of a file.
constexpr const char* kOutside = "outside";
constexpr std::size_t kLatestKept = 3;
constexpr std::size_t kDaysKept = 7;
/// A name is `000042_2027-01-13_18-00-00Z`. The number gives the order, since the clock may have been wrong.
constexpr std::size_t kNameSize = 27;
constexpr std::size_t kDateAt = 7;
constexpr std::size_t kDateSize = 10;

/// The latest is first.
std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code problem;
  for (fs::directory_iterator entry{folder / kFolder, problem}; !problem && entry != fs::directory_iterator{};
       entry.increment(problem)) {
    std::string name = entry->path().filename().string();
    if (name.size() == kNameSize && name.find_first_not_of("0123456789_-") == kNameSize - 1)
      names.push_back(std::move(name));
  }
  std::ranges::sort(names, std::greater{});
  return names;
}

void fill(const fs::path& backup, const fs::path& state, const HouseCopy& files) {
  {
    Database source{state, Database::Mode::read};
    source.execute("PRAGMA cache_size = -100; BEGIN");
    if (check_format(source) == 0) throw Error{"it is empty", true};
    Database copy = create_database(backup / kFileName);
    RecordWriter writer{copy};
    read_changes(source, [&](std::string_view key, std::string_view json) { writer.put(key, json); });
    copy.execute("COMMIT");
  }
  sync_to_disk(backup / kFileName);
  for (const auto& [name, text] : files) {
    // A pack may lie outside the house's folder. Its copy must not lie outside the backup's.
    fs::path file = backup / "house";
    for (const fs::path& part : fs::path{name}.relative_path()) file /= part == ".." ? kOutside : part;
    write_private(file, text);
  }
  sync_to_disk(backup);
}

void rotate(const fs::path& folder) {
  const std::vector<std::string> names = names_in(folder);
  std::set<std::string> days;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const bool is_last_of_day = days.insert(names[at].substr(kDateAt, kDateSize)).second;
    std::error_code ignored;
    if (at >= kLatestKept && (!is_last_of_day || days.size() > kDaysKept))
      fs::remove_all(folder / kFolder / names[at], ignored);
  }
}

}  // namespace

bool has_backups(const fs::path& folder) { return !names_in(folder).empty(); }

std::optional<Backup> latest_backup(const fs::path& folder) {
  for (const std::string& name : names_in(folder)) {
    try {
      Database database{folder / kFolder / name / kFileName, Database::Mode::frozen};
      if (database.ask("PRAGMA quick_check") != "ok") continue;
      if (RecordMap records = read_records(database); !records.empty()) return Backup{name, std::move(records)};
    } catch (const Error&) {
      continue;
    }
  }
  return std::nullopt;
}

HouseCopy latest_house_files(const fs::path& folder) {
  HouseCopy files;
  for (const std::string& name : names_in(folder)) {
    const fs::path house = folder / kFolder / name / "house";
    std::error_code problem;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator{house, problem}) {
      if (!entry.is_regular_file()) continue;
      fs::path path;
      for (const fs::path& part : entry.path().lexically_relative(house)) path /= part == kOutside ? ".." : part;
      files[path.string()] = config::Files{}.read(entry.path());
    }
    if (!files.empty()) break;
  }
  return files;
}

void take_backup(const fs::path& folder, const HouseCopy& files, expr::Millis wall) {
  const std::vector<std::string> earlier = names_in(folder);
  int number = 0;
  if (!earlier.empty()) std::from_chars(earlier[0].data(), earlier[0].data() + kDateAt, number);
  const std::string name = fmt::format("{:06}_{}", number + 1, expr::format_time("%F_%H-%M-%SZ", wall, {}));
  // It gets its name only when it is whole.
  const fs::path draft = folder / kFolder / ".draft";
  try {
    fs::remove_all(draft);
    fs::create_directories(draft);
    fs::permissions(folder / kFolder, fs::perms::owner_all);
    fill(draft, folder / kFileName, files);
    fs::rename(draft, folder / kFolder / name);
  } catch (const std::runtime_error& error) {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
    if (const auto* refusal = dynamic_cast<const fs::filesystem_error*>(&error)) throw Error{refusal->code().message()};
    throw;
  }
  sync_to_disk(folder / kFolder);
  rotate(folder);
}

}  // namespace lamplighter::store
