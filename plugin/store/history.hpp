#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/view.hpp"
#include "store/database.hpp"

/// The past of numeric sensors. Each series has two rings of slots, so it cannot grow: the last
/// sample of each minute for a day, and of each quarter of an hour for 31 days.
namespace lamplighter::store {

/// By the entity's id and the key, each oldest first.
using Samples = std::map<std::pair<std::string, std::string>, std::vector<engine::Sample>>;

/// Appends them as one compressed row, from which each series is copied to its rings when its turn comes.
void add_samples(Database& database, const Samples& samples);
/// Drops the series that have had no sample for 31 days.
void drop_dead_series(Database& database, engine::Millis now);
/// All of one series, oldest first.
std::vector<engine::Sample> read_series(Database& database, const std::string& entity, const std::string& key);

}  // namespace lamplighter::store
