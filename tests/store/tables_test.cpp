// The compressed tables, against plain lists in memory.

#include <fmt/core.h>

#include "expr/random.hpp"
#include "store/history.hpp"
#include "store/journal/stories.hpp"
#include "store/journal/writer.hpp"
#include "store/state_writer.hpp"
#include "support/catch.hpp"
#include "support/houses.hpp"

namespace lamplighter::store {
namespace {

using engine::Millis;
using Kind = engine::Note::Kind;

struct Tables {
  Tables() { migrate(database); }

  std::size_t count(const std::string& sql) { return std::stoull(database.ask(sql)); }
  std::vector<std::string> entries() {
    std::vector<std::string> lines;
    read_entries(database, 0, [&](std::string_view line) {
      lines.emplace_back(line);
      return true;
    });
    return lines;
  }
  /// Text that cannot be compressed to less than half.
  std::string noise(std::size_t size) {
    std::string text;
    while (text.size() < size) text += fmt::format("{:016x}", random.next());
    return text;
  }

  Database database{":memory:", Database::Mode::write};
  expr::Random random{1};
  Millis now = test::kEvening;
};

TEST_CASE_METHOD(Tables, "a series has the last sample of each minute for a day, and of each quarter before that") {
  const std::vector<std::string> entities{"hub>a", "hub>\"b\"\t\n", "hub>c"};
  std::map<std::string, std::vector<engine::Sample>> taken;
  for (int batch = 0; batch < 320; ++batch, now += 5 * expr::kMinute) {
    Samples samples;
    for (Millis at = now; at < now + (5 * expr::kMinute); at += 30 * expr::kSecond) {
      // The third falls silent early, so that all of it has to be filed.
      for (const std::string& entity : std::span{entities}.first(batch < 10 ? 3 : 2)) {
        const std::uint64_t draw = random.next() % 1'000;
        taken[entity].push_back({at, draw < 50 ? std::nullopt : std::optional{static_cast<double>(draw) / 8}});
        samples[{entity, "state"}].push_back(taken[entity].back());
      }
    }
    add_samples(database, samples);
  }
  CHECK(count("SELECT count(*) FROM fresh_samples") < 72);
  for (const auto& [entity, all] : taken) {
    std::vector<std::pair<Millis, std::optional<double>>> wanted;
    for (const auto& [at, value] : all) {
      const Millis period = at > all.back().at - expr::kDay ? expr::kMinute : 15 * expr::kMinute;
      if ((at + (30 * expr::kSecond)) % period == 0 || at == all.back().at) wanted.emplace_back(at, value);
    }
    std::vector<std::pair<Millis, std::optional<double>>> found;
    for (const auto& [at, value] : read_series(database, entity, "state")) found.emplace_back(at, value);
    CHECK((found == wanted));
  }
}

struct StoryTables : Tables {
  void tell(const std::string& subject, std::size_t count, std::size_t size = 0) {
    Batch::Stories stories;
    for (; count > 0; --count) {
      const Kind kind = random.next() % 4 == 0 ? Kind::failed : Kind::changed;
      const Story story{subject, kind, (++now * 1'000) + 3, "key\t" + std::to_string(now % 5), {{now, noise(size)}}};
      stories[{subject, kind}].push_back(story);
      told[{subject, kind}].push_back(story.serial);
    }
    append_stories(database, stories);
  }
  std::vector<std::int64_t> serials(const std::string& subject, Kind kind) {
    std::vector<std::int64_t> found;
    for (const Story& story : StoryReader{database}.latest(subject, engine::kNever, SIZE_MAX, kind))
      found.insert(found.begin(), story.serial);
    return found;
  }
  std::vector<std::int64_t> last_told(const std::string& subject, Kind kind, std::size_t most) {
    const std::vector<std::int64_t>& all = told[{subject, kind}];
    return {all.end() - std::min(std::ssize(all), static_cast<std::ptrdiff_t>(most)), all.end()};
  }

  std::map<std::pair<std::string, Kind>, std::vector<std::int64_t>> told;
};

TEST_CASE_METHOD(StoryTables, "each subject has its latest stories of each kind, filed or not") {
  for (int batch = 0; batch < 30; ++batch) {
    tell("meter", random.next() % 120);
    tell("door", random.next() % 3);
    now += expr::kHour;
    prune_stories(database, now, 0, SIZE_MAX);
  }
  CHECK(count("SELECT count(*) FROM stories") > 0);
  CHECK(count("SELECT sum(count) FROM stories WHERE subject = 'meter' AND kind = 1") < 2 * kMostAlike);
  tell("meter", 7);
  for (const auto& [whose, all] : told)
    CHECK(serials(whose.first, whose.second) == last_told(whose.first, whose.second, kMostAlike));

  const std::vector<Story> keyed = StoryReader{database}.latest("meter", now - 3, 2, {}, "key\t1");
  REQUIRE(keyed.size() == 2);
  CHECK((keyed[0].at() <= now - 3 && keyed[0].at() % 5 == 1 && keyed[1].at() < keyed[0].at() &&
         keyed[1].key == "key\t1"));
}

TEST_CASE_METHOD(StoryTables, "when stories take too much room, those with the most give up their oldest") {
  tell("meter", 400, 500);
  tell("door", 8, 500);
  prune_stories(database, now, 0, 40'000);
  CHECK(count("SELECT sum(size) FROM stories") <= 40'000);
  CHECK(serials("door", Kind::changed) == last_told("door", Kind::changed, 8));
  const std::vector<std::int64_t> kept = serials("meter", Kind::changed);
  CHECK(kept.size() > 8);
  CHECK(kept == last_told("meter", Kind::changed, kept.size()));
}

TEST_CASE_METHOD(Tables, "pages can be read though one before them was rolled back") {
  PageWriter writer;
  const std::string line = noise(200);
  writer.append(database, {now, now, true, "opening\n"});
  database.begin();
  writer.append(database, {now, now, false, line + '\n'});
  database.execute("ROLLBACK");
  writer.append(database, {now, now, false, line + '\n'});
  // It refers to the page before it.
  CHECK(writer.append(database, {now, now, false, line + '\n'}) < kRowBytes + 30);
  CHECK(entries() == std::vector<std::string>{"opening", line, line});
}

TEST_CASE_METHOD(Tables, "pages are dropped in whole sections, for their size and for their age") {
  JournalWriter writer;
  const config::Journal limits{.most_age = 10 * expr::kDay, .most_bytes = 40'000};
  const auto add_section = [&](int number, std::size_t size) {
    writer.append(database, {{{now, now, true, std::to_string(number) + '\n'}, {now, now, false, noise(size) + '\n'}}});
    writer.prune(database, limits, now);
    now += expr::kDay;
  };
  for (int number = 0; number < 8; ++number) add_section(number, 16'000);
  CHECK(entries().front() == "5");
  for (int number = 8; number < 30; ++number) add_section(number, 100);
  CHECK(entries().front() == "19");
  writer.prune(database, limits, now + (100 * expr::kDay));
  CHECK(entries().front() == "29");
}

TEST_CASE_METHOD(Tables, "the state is what was written last, through large and small commits and restarts") {
  std::optional<StateWriter> writer{std::in_place, database};
  RecordMap wanted;
  for (int commit = 0; commit < 60; ++commit) {
    if (random.next() % 8 == 0) writer.emplace(database);
    Changes changes;
    for (std::uint64_t left = random.next() % 4 == 0 ? 3 : 250; left > 0; --left) {
      const std::string key = std::to_string(random.next() % 300);
      const std::string json = random.next() % 5 == 0 ? "" : noise(16);
      changes.add(key, json);
      apply_change(wanted, key, json);
    }
    writer->put(changes);
    REQUIRE(read_records(database) == wanted);
  }
}

TEST_CASE_METHOD(Tables, "a long list that is pushed to is stored as what is new in it") {
  StateWriter writer{database};
  std::string list = noise(100'000);
  for (int push = 0; push < 20; ++push) {
    list = list.substr(16) + noise(16);
    Changes changes;
    changes.add("variable/list", list);
    writer.put(changes);
  }
  CHECK(read_records(database).at("variable/list") == list);
  CHECK(count("SELECT max(length(records)) FROM recent WHERE id > 1") < 1'000);
}

}  // namespace
}  // namespace lamplighter::store
