#include "store/history.hpp"

#include <fmt/core.h>

#include <set>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/record.hpp"
#include "model/hash.hpp"
#include "store/format.hpp"

namespace lamplighter::store {
namespace {

using engine::Millis;
using engine::Sample;

constexpr Millis kMinutes = expr::kDay / expr::kMinute;
constexpr Millis kQuarter = 15 * expr::kMinute;
constexpr Millis kKept = 31 * expr::kDay;
/// Filing writes some pages of the disk for each series. So each has its turn with one batch in so many.
constexpr std::int64_t kTurns = 72;

/// By slot.
using Rings = std::map<Millis, Sample>;

void add_to(Rings& rings, const Sample& sample) {
  rings[sample.at / expr::kMinute % kMinutes] = sample;
  rings[kMinutes + (sample.at / kQuarter % (kKept / kQuarter))] = sample;
}

/// How the line of a series begins in a batch.
std::string heading_of(const std::string& entity, const std::string& key) {
  return fmt::format("[{},{}]", expr::to_json(entity), expr::to_json(key));
}

std::string encode(const Samples& samples) {
  expr::JsonWriter out;
  for (const auto& [series, list] : samples) {
    out.raw(heading_of(series.first, series.second) + '\t');
    out.restart();
    out.open('[');
    for (std::size_t at = 0; at < list.size(); ++at) {
      if (at + 1 < list.size() && list[at + 1].at / expr::kMinute == list[at].at / expr::kMinute) continue;
      out.integer(list[at].at);
      list[at].value ? out.number(list[at].value.value_or(0)) : out.null();
    }
    out.close(']');
    out.raw("\n");
  }
  return out.take();
}

/// Hands each sample of the batches, oldest first, to the rings that `rings_of` gives for its heading, if any.
void read_batches(Database& database, const std::function<Rings*(std::string_view heading)>& rings_of) {
  Decompressor decompressor;
  for (Statement rows{database, "SELECT * FROM fresh_samples ORDER BY id"}; rows.step();) {
    if (!is_sound(rows, 2, {}, rows.text(1))) throw Error{kHistoryDamage, true};
    const std::string text = text_in(rows, 1, decompressor);
    for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
      const std::string_view line = std::string_view{text}.substr(start, end - start);
      Rings* rings = rings_of(line.substr(0, line.find('\t')));
      if (rings == nullptr) continue;
      const expr::Value saved = expr::parse_json(line.substr(line.find('\t') + 1));
      const expr::Items& list = saved.items();
      for (std::size_t at = 0; at + 1 < list.size(); at += 2) {
        add_to(*rings, {expr::decode_time(list[at], 0),
                        list[at + 1].is_number() ? std::optional{list[at + 1].as_number()} : std::nullopt});
      }
    }
  }
}

/// Copies to their rings the samples of the series whose turn it is.
void file_samples(Database& database, std::int64_t batch) {
  std::map<std::string, Rings> due;
  read_batches(database, [&](std::string_view heading) {
    const bool is_due = static_cast<std::int64_t>(config::fingerprint(heading) % kTurns) == batch % kTurns;
    return is_due ? &due[std::string{heading}] : nullptr;
  });
  Statement name{database, "INSERT OR IGNORE INTO series (entity, key) VALUES (?, ?)"};
  Statement put{database,
                "INSERT OR REPLACE INTO history (series, slot, at, value) "
                "SELECT id, ?, ?, nullif(?, '') FROM series WHERE entity = ? AND key = ?"};
  for (const auto& [heading, rings] : due) {
    const expr::Value series = expr::parse_json(heading);
    if (series.items().size() != 2) throw Error{kHistoryDamage, true};
    const std::string entity = expr::decode_text(series.items()[0]);
    const std::string key = expr::decode_text(series.items()[1]);
    name.with({entity, key}).step();
    for (const auto& [slot, sample] : rings) {
      const std::string value = sample.value ? fmt::format("{}", *sample.value) : "";
      put.with({std::to_string(slot), std::to_string(sample.at), value, entity, key}).step();
    }
  }
}

}  // namespace

void add_samples(Database& database, const Samples& samples) {
  const Transaction transaction{database};
  const std::string bytes = compress(encode(samples));
  Statement{database, "INSERT INTO fresh_samples (lines, sum) VALUES (CAST(? AS BLOB), ?)"}
      .with({bytes, sum_of({}, bytes)})
      .step();
  const std::int64_t batch = std::stoll(database.ask("SELECT max(id) FROM fresh_samples"));
  file_samples(database, batch);
  database.execute(fmt::format("DELETE FROM fresh_samples WHERE id <= {}", batch - kTurns + 1));
  transaction.commit();
}

void drop_dead_series(Database& database, Millis now) {
  const Transaction transaction{database};
  database.execute(
      fmt::format("DELETE FROM series WHERE NOT EXISTS (SELECT 1 FROM history WHERE series = id AND at > {});"
                  "DELETE FROM history WHERE series NOT IN (SELECT id FROM series)",
                  now - kKept));
  transaction.commit();
}

std::vector<Sample> read_series(Database& database, const std::string& entity, const std::string& key) {
  Rings rings;
  Statement rows{database,
                 "SELECT slot, at, value FROM history JOIN series ON series = id WHERE entity = ? AND key = ?"};
  for (rows.with({entity, key}); rows.step();)
    rings[rows.integer(0)] = {rows.integer(1), expr::parse_decimal(rows.text(2))};
  const std::string own = heading_of(entity, key);
  read_batches(database, [&](std::string_view heading) { return heading == own ? &rings : nullptr; });
  std::set<std::pair<Millis, std::optional<double>>> distinct;
  for (const auto& [slot, sample] : rings) distinct.emplace(sample.at, sample.value);
  std::vector<Sample> samples;
  samples.reserve(distinct.size());
  for (const auto& [at, value] : distinct) samples.push_back({at, value});
  return samples;
}

}  // namespace lamplighter::store
