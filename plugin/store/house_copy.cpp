#include "store/house_copy.hpp"

#include "store/format.hpp"

namespace lamplighter::store {
namespace {

/// It is kept as the database's `application_id`, and is never 0, which says that there is none.
std::string sum_of_files(const HouseCopy& files) {
  std::string sum;
  for (const auto& [path, text] : files) sum = sum_of(sum.append(path), text);
  return sum.empty() || sum == "0" ? "1" : sum;
}

HouseCopy copied_files(Database& database) {
  HouseCopy files;
  const std::string version = database.ask("PRAGMA user_version");
  if (version == "0") return files;
  if (version != "1") throw Error{"it is from a newer Lamplighter"};
  for (Statement rows{database, "SELECT path, text FROM files"}; rows.step();) files[rows.text(0)] = rows.text(1);
  if (const std::string sum = database.ask("PRAGMA application_id"); sum != "0" && sum != sum_of_files(files))
    throw Error{"its files are not as they were written", true};
  return files;
}

void replace_copy(const std::filesystem::path& file, const HouseCopy& files) {
  create_private(file);
  Database database{file, Database::Mode::write};
  const HouseCopy old = copied_files(database);
  if (old == files && database.ask("PRAGMA application_id") != "0") return;
  // A token that has been taken out of the house is wiped.
  database.execute(
      "PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE; PRAGMA user_version = 1;"
      "CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY NOT NULL, text TEXT NOT NULL)");
  for (const auto& [path, text] : old) {
    if (!files.contains(path)) Statement{database, "DELETE FROM files WHERE path = ?"}.with({path}).step();
  }
  for (const auto& [path, text] : files) {
    if (const auto known = old.find(path); known == old.end() || known->second != text)
      Statement{database, "INSERT OR REPLACE INTO files (path, text) VALUES (?, ?)"}.with({path, text}).step();
  }
  database.execute("PRAGMA application_id = " + sum_of_files(files) + "; COMMIT");
}

}  // namespace

HouseCopy read_house_copy(const std::filesystem::path& folder) {
  std::error_code ignored;
  if (!exists(folder / kHouseCopyName, ignored)) return {};
  // For writing, since a commit that a power cut broke off must be rolled back.
  Database database{folder / kHouseCopyName, Database::Mode::write};
  HouseCopy files = copied_files(database);
  if (files.empty()) throw Error{"it is empty", true};
  return files;
}

void write_house_copy(const std::filesystem::path& folder, const HouseCopy& files) {
  const std::filesystem::path file = folder / kHouseCopyName;
  try {
    replace_copy(file, files);
  } catch (const Error& error) {
    std::error_code ignored;
    if (!error.damaged || !remove(file, ignored)) throw;
    replace_copy(file, files);
  }
}

}  // namespace lamplighter::store
