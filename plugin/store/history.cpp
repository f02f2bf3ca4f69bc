#include "store/history.hpp"

#include <fmt/core.h>

#include "expr/convert.hpp"

namespace lamplighter::store {
namespace {

using engine::Millis;

constexpr Millis kMinutes = expr::kDay / expr::kMinute;
constexpr Millis kQuarter = 15 * expr::kMinute;
constexpr Millis kKept = 31 * expr::kDay;

}  // namespace

void add_samples(Database& database, const Samples& samples) {
  const Transaction transaction{database};
  Statement name{database, "INSERT OR IGNORE INTO series (entity, key) VALUES (?, ?)"};
  Statement put{database,
                "INSERT OR REPLACE INTO history (series, slot, at, value) "
                "SELECT id, ?, ?, nullif(?, '') FROM series WHERE entity = ? AND key = ?"};
  for (const auto& [series, list] : samples) {
    name.with({series.first, series.second}).step();
    for (const engine::Sample& sample : list) {
      const std::string at = std::to_string(sample.at);
      const std::string value = sample.value ? fmt::format("{}", *sample.value) : "";
      for (const Millis ring :
           {sample.at / expr::kMinute % kMinutes, kMinutes + (sample.at / kQuarter % (kKept / kQuarter))}) {
        const std::string slot = std::to_string(ring);
        put.with({slot, at, value, series.first, series.second}).step();
      }
    }
  }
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

std::vector<engine::Sample> read_series(Database& database, const std::string& entity, const std::string& key) {
  std::vector<engine::Sample> samples;
  Statement rows{
      database,
      "SELECT DISTINCT at, value FROM history JOIN series ON series = id WHERE entity = ? AND key = ? ORDER BY at"};
  for (rows.with({entity, key}); rows.step();) samples.push_back({rows.integer(0), expr::parse_decimal(rows.text(1))});
  return samples;
}

}  // namespace lamplighter::store
