#pragma once

#include <fmt/core.h>

#include <array>
#include <map>

#include "support/houses.hpp"

/// The house of faults_test.cpp, and the edits that are made to it.
namespace lamplighter::test {

inline constexpr const char* kSteadyPart = R"(
adapters: {hub: {type: simulated}}
devices:
  up:     {adapter: hub, retry: 1}
  down:   {adapter: hub, retry: 1}
  heater: {adapter: hub, retry: 3}
  pump:   {adapter: hub}
  lamp:   {adapter: hub}
  motion: {adapter: hub}
  warmth: {adapter: hub}
  towel:  {adapter: hub}
  iron:   {adapter: hub, off_after: 20m}
  front:  {adapter: hub, class: lock}
  roller: {adapter: hub, class: garage}
  resident: {adapter: hub}
  dimmer: {adapter: hub}
  valve:  {adapter: hub}
switches:
  zones: {count: 3, off_after: 10m}
  mode: {count: 2, initial: [on, off]}
  watering: {bind: pump}
variables:
  orders: {initial: 0}
  begun: {initial: 0}
  ended: {initial: 0}
groups:
  motor: {members: [up, down], at_most: 1, conflict: replace, gap: 1s}
  water: {members: zones, at_most: 1, conflict: replace}
  one_mode: {members: mode, exactly: 1, conflict: replace}
  dry_at_night: {members: [zones.2, mode.1], never: zones.2 and mode.1}
keep:
  heater:
    - {when: {test: warmth < 19, until: warmth > 21}, state: on}
    - {state: off}
  dimmer:
    - {when: motion, state: {brightness: 80}}
    - {state: {brightness: 20}}
  valve:
    - {when: resident, state: {setpoint: 20.3}}
    - {state: {setpoint: 16.8}}
  watering:
    - {when: sum(zones) > 0, state: on}
    - {state: off}
rules:
  frost:
    when: warmth < 5
    then: [notify: frost]
  morning:
    on: {at: "07:00", late: 3h}
    then: [notify: "morning of ${{ strftime('%F', trigger.at) }}"]
  order:
    on: {changed: orders}
    mode: parallel
    then:
      - let: {number: orders}
      - script: begun += 1
      - toggle: zones[number % 3]
      - delay: 90s
      - notify: "order ${{ number }}"
      - script: ended += 1
)";

/// The file of rules that gets edited. `let_in` is disabled for good after the first start.
inline constexpr const char* kEditedPart = R"(
rules:
  hall{0}:
    when: {{test: motion, linger: {1}}}
    then: [turn_on: lamp]
    reset: [turn_off: lamp]
  boost{0}:
    on: {{event: boost}}
    then: [turn_on: towel, {2}, turn_off: towel]
  welcome{0}:
    when: {{test: resident, for: {3}}}
    then: [{{turn_on: roller, force: true}}]
  visit{0}:
    on: {{event: visit}}
    then: [delay: 10m, turn_off: front, delay: 1m, turn_on: front]
  let_in{0}:
    on: {{changed: motion}}
    then: [turn_off: front]
)";

struct Edition {
  enum class Emptied : std::uint8_t { nothing, rules, everything };
  static constexpr std::size_t kNames = 2;
  static constexpr std::size_t kWordings = 3;

  std::size_t name = 0;
  std::size_t wording = 0;
  Emptied emptied = Emptied::nothing;

  [[nodiscard]] std::string suffix() const { return name == 0 ? "" : "_renamed"; }

  /// Each is loaded once.
  [[nodiscard]] std::shared_ptr<const config::House> house() const {
    static std::map<std::string, std::shared_ptr<const config::House>> loaded;
    // A run can follow the first edit of its wait, and not the second.
    const std::string rules =
        emptied != Emptied::nothing
            ? ""
            : fmt::format(fmt::runtime(kEditedPart), suffix(), std::array{"2m", "3m", "1m"}[wording],
                          std::array{"delay: 30m", "delay: 20m", "{wait: {event: dry}, timeout: 25m}"}[wording],
                          std::array{"2s", "3s", "5s"}[wording]);
    const std::string steady = emptied == Emptied::everything ? "{}" : kSteadyPart;
    std::shared_ptr<const config::House>& house = loaded[steady + rules];
    if (!house) house = load_files({{"house.yaml", steady}, {"rules.yaml", rules}}).house;
    if (!house) throw std::runtime_error{"this does not load: " + steady + rules};
    return house;
  }
};

}  // namespace lamplighter::test
