#include "host/home.hpp"

#include <algorithm>

#include "config/yaml/files.hpp"
#include "expr/json.hpp"
#include "store/store.hpp"

namespace lamplighter::host {

using expr::Value;

std::string Home::to_json() const {
  return expr::to_json(Value::object({{"timezone", zone},
                                      {"latitude", location ? Value{location->latitude} : Value{}},
                                      {"longitude", location ? Value{location->longitude} : Value{}}}));
}

Home Home::from_json(std::string_view json) {
  try {
    const Value saved = expr::parse_json(json);
    Home home{saved["timezone"].is_string() ? std::string{saved["timezone"].as_text()} : ""};
    if (saved["latitude"].is_number() && saved["longitude"].is_number())
      home.location = {saved["latitude"].as_number(), saved["longitude"].as_number()};
    return home;
  } catch (const expr::Error&) {
    return {};
  }
}

Home Home::saved_in(const std::filesystem::path& data) {
  store::Database database = store::open_to_read(data);
  Home home;
  store::read_changes(database, [&](std::string_view key, std::string_view json) {
    if (key == kRecordKey) home = from_json(json);
  });
  return home;
}

std::shared_ptr<const config::House> Home::applied_to(std::shared_ptr<const config::House> house) const {
  if (std::ranges::none_of(house->adapters, &config::Adapter::knows_place)) return house;
  const bool takes_zone = !house->states_zone && !zone.empty() && zone != house->zone.name;
  const std::optional<expr::Zone> found = takes_zone ? config::load_zone(zone) : std::nullopt;
  const bool takes_location = !house->states_location && location && location != house->location;
  if (!found && !takes_location) return house;
  auto placed = std::make_shared<config::House>(*house);
  if (found) placed->zone = *found;
  if (takes_location) placed->location = location;
  return placed;
}

}  // namespace lamplighter::host
