#include "model/time/sun.hpp"

#include "config/yaml/files.hpp"
#include "expr/time/time_text.hpp"
#include "support/catch.hpp"

namespace lamplighter::config {
namespace {

using config::SunEvent;
using expr::Millis;

void check_day(const char* zone_name, config::Location place, const std::string& date, Millis tolerance,
               std::initializer_list<std::pair<SunEvent, const char*>> times) {
  const expr::Zone zone = config::load_zone(zone_name).value();
  for (const auto& [event, time] : times) {
    const Millis expected = expr::parse_date_time(date + ' ' + time, zone).value();
    const SunTime found = sun_time(event, zone.day_at(expected), place, zone);
    INFO(date << ' ' << time << " against " << expr::format_time("%F %T", found.at, zone));
    CHECK(found.happens);
    CHECK(std::abs(found.at - expected) <= tolerance);
  }
}

TEST_CASE("sun times are within a minute of the U.S. Naval Observatory's tables") {
  const config::Location fredonia{36.95, -112.52};
  const config::Location toronto{43.667, -79.417};
  const Millis minute = expr::kMinute;
  check_day("America/Phoenix", fredonia, "2023-01-01", minute,
            {{SunEvent::sunrise, "07:43"}, {SunEvent::sunset, "17:24"}});
  check_day("America/Phoenix", fredonia, "2023-03-01", minute,
            {{SunEvent::sunrise, "07:01"}, {SunEvent::sunset, "18:24"}});
  check_day("America/Toronto", toronto, "2001-04-01", minute,
            {{SunEvent::sunrise, "06:59"}, {SunEvent::sunset, "19:45"}});
  check_day("America/Toronto", toronto, "2001-04-30", minute,
            {{SunEvent::sunrise, "06:11"}, {SunEvent::sunset, "20:19"}});
  check_day("America/Los_Angeles", {37.3, -122.0}, "2011-01-18", minute,
            {{SunEvent::dawn, "06:52"},
             {SunEvent::sunrise, "07:20"},
             {SunEvent::noon, "12:18"},
             {SunEvent::sunset, "17:17"},
             {SunEvent::dusk, "17:46"}});
  check_day("America/New_York", {33.8, -84.4}, "2009-09-06", minute,
            {{SunEvent::dawn, "06:50"},
             {SunEvent::sunrise, "07:15"},
             {SunEvent::noon, "13:36"},
             {SunEvent::sunset, "19:56"},
             {SunEvent::dusk, "20:21"}});
}

TEST_CASE("the deeper twilights are within ten seconds of what PyEphem 4.2 computes") {
  check_day("Europe/Berlin", {52.52, 13.40}, "2027-03-15", 10 * expr::kSecond,
            {{SunEvent::astronomical_dawn, "04:26:45"},
             {SunEvent::nautical_dawn, "05:07:51"},
             {SunEvent::nautical_dusk, "19:24:11"},
             {SunEvent::astronomical_dusk, "20:05:30"}});
  check_day("Australia/Sydney", {-33.87, 151.21}, "2027-12-21", 10 * expr::kSecond,
            {{SunEvent::astronomical_dawn, "03:56:08"},
             {SunEvent::nautical_dawn, "04:35:27"},
             {SunEvent::nautical_dusk, "21:10:20"},
             {SunEvent::astronomical_dusk, "21:49:40"}});
}

TEST_CASE("on polar days the sun's events close up at noon or at midnight") {
  const expr::Zone zone = config::load_zone("Europe/Oslo").value();
  const auto at = [&](SunEvent event, expr::Date date) {
    return sun_time(event, expr::day_number(date), {69.65, 18.96}, zone);
  };
  CHECK_FALSE(at(SunEvent::sunrise, {2027, 1, 5}).happens);
  CHECK(at(SunEvent::sunrise, {2027, 1, 5}).at == at(SunEvent::sunset, {2027, 1, 5}).at);
  CHECK(at(SunEvent::dawn, {2027, 1, 5}).happens);
  CHECK_FALSE(at(SunEvent::sunset, {2027, 6, 21}).happens);
  CHECK(at(SunEvent::sunset, {2027, 6, 21}).at == at(SunEvent::sunrise, {2027, 6, 22}).at);
}

TEST_CASE("daylight saving goes on past the last change that the zone file lists") {
  const expr::Zone zone = config::load_zone("Europe/Berlin").value();
  const auto shown = [&](const char* time) {
    return expr::format_time("%R %Z", expr::parse_date_time(time, zone).value(), zone);
  };
  CHECK(shown("2050-03-27T00:59Z") == "01:59 CET");
  CHECK(shown("2050-03-27T01:00Z") == "03:00 CEST");
  CHECK(shown("2050-10-30T01:00Z") == "02:00 CET");
}

}  // namespace
}  // namespace lamplighter::config
