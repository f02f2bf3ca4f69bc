#include "verify/analysis/services.hpp"

#include <string>

#include "model/keys.hpp"

namespace lamplighter::verify {
namespace {

std::string_view domain_of(std::string_view service) { return service.substr(0, service.find('.')); }

}  // namespace

std::optional<expr::Value> state_after(std::string_view service) {
  const std::string_view action = service.substr(service.find('.') + 1);
  if (config::lists_word("scene script automation climate water_heater", domain_of(service))) return std::nullopt;
  if (config::lists_word("turn_on lock open_cover open_valve", action)) return true;
  if (config::lists_word("turn_off unlock close_cover close_valve", action)) return false;
  if (action == "alarm_disarm") return "disarmed";
  if (constexpr std::string_view kArm = "alarm_arm_"; action.starts_with(kArm))
    return "armed_" + std::string{action.substr(kArm.size())};
  return std::nullopt;
}

bool may_change_anything(std::string_view service) {
  return config::lists_word("scene script automation", domain_of(service));
}

bool may_be_guarded(std::string_view service) {
  return !config::lists_word("light notify tts media_player fan climate persistent_notification", domain_of(service));
}

}  // namespace lamplighter::verify
