#include "api/dashboard/sample_house.hpp"

#include "config/yaml/files.hpp"

namespace lamplighter::api {
namespace {

constexpr std::string_view kHouse = R"(# A house is every YAML file in this folder. Split it up however you like.
#   lamplighter check .   finds mistakes
#   lamplighter test .    plays house.test.yaml on a simulated clock
#   lamplighter run .     runs it, and reloads whenever you save

# The time zone and the place come from Home Assistant, once you add it. Until then the zone is this machine's, ZONE.
# To set them yourself:
# home: {timezone: Europe/Berlin, latitude: 52.52, longitude: 13.40}

adapters:
  # Make-believe devices, so that this runs as it is. Real hubs have the type mqtt, home_assistant or vera.
  hub: {type: simulated}

devices:
  # Rules use these names. Moving a device to another hub edits one line.
  motion: {adapter: hub, initial: off}
  lamp: {adapter: hub, initial: off}

switches:
  # A virtual switch lives in Lamplighter, and is remembered across restarts.
  guests: {}

rules:
  hall_light:
    # True while there is motion, and for two minutes after.
    when: {test: motion, linger: 2m}
    # When that becomes true:
    then:
      - set: {lamp: {brightness: "${{ guests ? 100 : 40 }}"}}
    # When it becomes false again:
    reset:
      - turn_off: lamp
)";

constexpr std::string_view kScenario =
    R"(# Scenarios run the real rules against simulated devices and a simulated clock.
scenarios:
  - name: the lamp goes off two minutes after the last motion, across a restart
    start: 2027-01-13 18:00
    given: {motion: off, lamp: off}
    steps:
      - report: {motion: on}
      - sent: [{lamp: {brightness: 40}}]   # everything sent since the last `sent`, and nothing else
      - report: {motion: off}
      - restart: {down: 1m}
      - expect: lamp
      - advance: 1m
      - sent: [{lamp: off, at: 18:02}]

  - name: guests get more light
    given: {motion: off, lamp: off, guests: on}
    steps:
      - sent: any                          # what other rules do about guests is not the subject here
      - report: {motion: on}
      - sent: [{lamp: {brightness: 100}}]
)";

}  // namespace

std::map<std::string, std::string> sample_house() {
  std::string house{kHouse};
  house.replace(house.find("ZONE"), 4, config::system_zone().name);
  return {{"house.yaml", house}, {"house.test.yaml", std::string{kScenario}}};
}

}  // namespace lamplighter::api
