#include "store/journal/stories.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "expr/json.hpp"
#include "expr/record.hpp"
#include "store/format.hpp"

namespace lamplighter::store {
namespace {

using engine::Millis;
using Kind = engine::Note::Kind;

/// Filing writes a page or two of the disk for each subject, so it waits for this long, or for so many rows.
constexpr Millis kLongestUnfiled = 6 * expr::kHour;
constexpr std::int64_t kMostUnfiledRows = 5'000;
/// A shorter text is not compressed.
constexpr std::size_t kWorthCompressing = 600;

/// The columns that both tables have, in the order of `SELECT *`. Earlier formats lack the last one or two.
enum Column : std::uint8_t { kSubject, kKind, kNumber, kSerial, kAt, kSize, kKey, kBody, kSum, kCount };

/// One story, as the text of a row has it: its time, its serial, its key as JSON, and its body, with tabs between.
struct StoryLine {
  explicit StoryLine(std::string_view line) {
    const auto next_field = [&] {
      const std::string_view field = line.substr(0, line.find('\t'));
      line.remove_prefix(std::min(field.size() + 1, line.size()));
      return field;
    };
    for (std::int64_t* number : {&at, &serial}) {
      const std::string_view field = next_field();
      if (std::from_chars(field.data(), field.data() + field.size(), *number).ec != std::errc{} ||
          *number > engine::kNever / 2'000 || *number < -engine::kNever / 2'000)
        throw Error{kJournalDamage, true};
    }
    serial += at * 1'000;
    key = next_field();
    body = line;
  }

  static std::string of(Millis at, std::int64_t serial, std::string_view key, std::string_view body) {
    return fmt::format("{}\t{}\t{}\t{}", at, serial - (at * 1'000), expr::to_json(key), body);
  }

  Millis at = 0;
  std::int64_t serial = 0;
  std::string_view key;
  std::string_view body;
};

/// Stories of one subject and kind, oldest first, each a StoryLine.
using Lines = std::vector<std::string>;

Lines lines_in(const Statement& row, Decompressor& decompressor) {
  if (!is_sound(row, kSum, row.text(kSubject), row.text(kBody))) throw Error{kJournalDamage, true};
  const std::string text = text_in(row, kBody, decompressor);
  if (row.is_null(kCount)) return {StoryLine::of(row.integer(kAt), row.integer(kSerial), row.text(kKey), text)};
  Lines lines;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1)
    lines.push_back(text.substr(start, end - start));
  return lines;
}

class RowWriter {
 public:
  RowWriter(Database& database, const char* table)
      : put_{database, fmt::format("INSERT OR REPLACE INTO {} VALUES (?1, ?2, ?3, ?4, ?5, ?6, '', "
                                   "iif(?10 = 'packed', CAST(?7 AS BLOB), ?7), ?8, ?9)",
                                   table)} {}

  /// Stores the latest `most` of the lines, of which the last has this number. Returns the bytes.
  std::size_t put(const std::string& subject, const std::string& kind, std::int64_t number,
                  std::span<const std::string> lines, std::size_t most = kMostAlike) {
    if (lines.empty()) return 0;
    lines = lines.last(std::min(lines.size(), most));
    std::string body;
    for (const std::string& line : lines) (body += line) += '\n';
    const bool is_packed = body.size() >= kWorthCompressing;
    if (is_packed) body = compress(body);
    const StoryLine last{lines.back()};
    const std::size_t size = body.size() + (2 * subject.size()) + kRowBytes;
    put_.with({subject, kind, std::to_string(number), std::to_string(last.serial), std::to_string(last.at),
               std::to_string(size), body, sum_of(subject, body), std::to_string(lines.size()),
               is_packed ? "packed" : "plain"})
        .step();
    return size;
  }

 private:
  Statement put_;
};

/// Makes one row of `stories` from each subject's rows of a kind in `fresh_stories`.
void file_fresh(Database& database) {
  Decompressor decompressor;
  RowWriter writer{database, "stories"};
  Statement read{database, "SELECT * FROM fresh_stories WHERE rowid = ?"};
  Statement last{database, "SELECT coalesce(max(number), 0) FROM stories WHERE subject = ? AND kind = ?"};
  Statement drop{database, "DELETE FROM stories WHERE subject = ? AND kind = ? AND number <= ?"};
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> ids;
  for (Statement rows{database, "SELECT subject, kind, rowid FROM fresh_stories ORDER BY rowid DESC"}; rows.step();)
    ids[{rows.text(0), rows.text(1)}].push_back(rows.text(2));
  for (const auto& [whose, newest_first] : ids) {
    const auto& [subject, kind] = whose;
    Lines lines;
    for (const std::string& id : newest_first) {
      if (lines.size() >= kMostAlike || !read.with({id}).step()) break;
      Lines earlier = lines_in(read, decompressor);
      lines.insert(lines.begin(), std::move_iterator{earlier.begin()}, std::move_iterator{earlier.end()});
    }
    last.with({subject, kind}).step();
    const std::int64_t number = last.integer(0) + std::ssize(lines);
    last.with({});
    writer.put(subject, kind, number, lines);
    drop.with({subject, kind, std::to_string(number - std::int64_t{kMostAlike})}).step();
  }
  read.with({});
  database.execute("DELETE FROM fresh_stories");
}

/// Leaves each subject just so many filed stories of each kind.
void keep_latest(Database& database, std::size_t most) {
  const std::string beyond = fmt::format(
      "(SELECT max(number) FROM stories AS own WHERE own.subject = stories.subject AND own.kind = stories.kind) - {}",
      most);
  database.execute("DELETE FROM stories WHERE number <= " + beyond);
  std::vector<std::pair<std::string, std::size_t>> too_long;
  for (Statement rows{database,
                      fmt::format("SELECT rowid, number - ({0}) FROM stories WHERE number - count < {0}", beyond)};
       rows.step();)
    too_long.emplace_back(rows.text(0), static_cast<std::size_t>(rows.integer(1)));
  Decompressor decompressor;
  RowWriter writer{database, "stories"};
  Statement read{database, "SELECT * FROM stories WHERE rowid = ?"};
  for (const auto& [id, kept] : too_long) {
    if (!read.with({id}).step()) continue;
    const Lines lines = lines_in(read, decompressor);
    const std::string subject = read.text(kSubject);
    const std::string kind = read.text(kKind);
    const std::int64_t number = read.integer(kNumber);
    read.with({});
    writer.put(subject, kind, number, lines, kept);
  }
}

struct Extent {
  Extent(Database& database, const char* table) {
    Statement row{database, fmt::format("SELECT count(*), sum(size), min(at) FROM {}", table)};
    row.step();
    rows = row.integer(0);
    bytes = static_cast<std::size_t>(row.integer(1));
    if (rows > 0) oldest = row.integer(2);
  }

  std::int64_t rows = 0;
  std::size_t bytes = 0;
  Millis oldest = engine::kNever;
};

}  // namespace

std::size_t append_stories(Database& database, const Batch::Stories& stories) {
  if (stories.empty()) return 0;
  RowWriter writer{database, "fresh_stories"};
  std::size_t bytes = 0;
  for (const auto& [whose, alike] : stories) {
    Lines lines;
    for (const Story& story : alike)
      lines.push_back(StoryLine::of(story.at(), story.serial, story.key, encode_body(story)));
    bytes += writer.put(whose.first, std::to_string(static_cast<int>(whose.second)), 0, lines);
  }
  return bytes;
}

void prune_stories(Database& database, Millis now, Millis oldest, std::size_t most_bytes) {
  const Extent fresh{database, "fresh_stories"};
  const Extent filed{database, "stories"};
  if (fresh.oldest < oldest) database.execute(fmt::format("DELETE FROM fresh_stories WHERE at < {}", oldest));
  if (filed.oldest < oldest) database.execute(fmt::format("DELETE FROM stories WHERE at < {}", oldest));
  const bool is_full = fresh.bytes + filed.bytes > most_bytes;
  if (is_full || fresh.rows > kMostUnfiledRows || fresh.oldest < now - kLongestUnfiled) file_fresh(database);
  // Those with the most give up theirs first. It leaves some room, or the next pruning would have to do it again.
  for (std::size_t most = kMostAlike / 2; is_full && most > 0 && Extent{database, "stories"}.bytes > most_bytes / 8 * 7;
       most /= 2)
    keep_latest(database, most);
}

StoryReader::StoryReader(Database& database)
    : database_{database},
      snapshot_{database, "SELECT 1 FROM sqlite_master"},
      filed_{database, "SELECT * FROM stories WHERE subject = ? AND kind = ? ORDER BY number DESC"} {
  snapshot_.step();
  if (check_format(database) < 5) return;
  for (Statement rows{database, "SELECT subject, kind, rowid FROM fresh_stories ORDER BY rowid DESC"}; rows.step();)
    fresh_[{rows.text(0), static_cast<Kind>(rows.integer(1))}].push_back(rows.integer(2));
}

std::vector<Story> StoryReader::find_of_kind(const Search& search, Kind kind) {
  const std::string key = expr::to_json(search.key);
  std::vector<Story> found;
  std::size_t passed = 0;
  const auto wants_more = [&] { return found.size() < search.count && passed < kMostAlike; };
  const auto take = [&](const Statement& row) {
    for (Lines lines = lines_in(row, decompressor_); !lines.empty() && wants_more(); lines.pop_back(), ++passed) {
      const StoryLine line{lines.back()};
      if (line.at > search.until || line.serial >= search.before_serial || (!search.key.empty() && line.key != key))
        continue;
      found.push_back({search.subject, kind, line.serial, expr::decode_text(expr::parse_json(line.key))});
      decode_body(line.body, found.back());
    }
  };
  if (const auto fresh = fresh_.find({search.subject, kind}); fresh != fresh_.end()) {
    Statement row{database_, "SELECT * FROM fresh_stories WHERE rowid = ?"};
    for (auto id = fresh->second.begin(); id != fresh->second.end() && wants_more(); ++id) {
      if (const std::string text = std::to_string(*id); row.with({text}).step()) take(row);
    }
  }
  const std::string number = std::to_string(static_cast<int>(kind));
  for (filed_.with({search.subject, number}); wants_more() && filed_.step();) take(filed_);
  return found;
}

std::vector<Story> StoryReader::find(const Search& search) {
  std::vector<Story> found;
  for (const Kind kind : {Kind::changed, Kind::commanded, Kind::failed, Kind::fired, Kind::blocked, Kind::counting}) {
    if (search.kind.value_or(kind) == kind) std::ranges::move(find_of_kind(search, kind), std::back_inserter(found));
  }
  std::ranges::sort(found, std::greater{}, &Story::serial);
  found.resize(std::min(found.size(), search.count));
  return found;
}

std::vector<Story> StoryReader::latest(const std::string& subject, Millis until, std::size_t count,
                                       std::optional<Kind> kind, std::string_view key) {
  std::vector<Story> stories = find({.subject = subject, .until = until, .count = count, .kind = kind, .key = key});
  const FindStory earlier = [&](const std::string& whose, const std::string& wanted, std::int64_t before) {
    std::vector<Story> found = find({.subject = whose, .before_serial = before, .key = wanted});
    return found.empty() ? std::nullopt : std::optional{std::move(found.front())};
  };
  for (Story& story : stories) complete(story, earlier);
  return stories;
}

}  // namespace lamplighter::store
