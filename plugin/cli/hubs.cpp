// What the dashboard asks of a hub while somebody fills in a form.

#include <algorithm>
#include <csignal>

#include "api/dashboard/files.hpp"
#include "cli/commands.hpp"
#include "expr/json.hpp"
#include "host/survey.hpp"
#include "moving/hub_client.hpp"

namespace lamplighter::cli {
namespace {

using expr::Value;

constexpr std::size_t kMostShownDevices = 200;

std::shared_ptr<const config::House> settings_of(const fs::path& house, config::LoadOptions options) {
  options.has_only_settings = true;
  const config::Loaded loaded = config::load_house(house, options);
  if (loaded.house) return loaded.house;
  const auto error =
      std::ranges::find(loaded.findings, false, [](const auto& each) { return each.diagnostic.is_warning; });
  const config::Diagnostic& first = error->diagnostic;
  throw std::runtime_error{first.problem + (first.hint.empty() ? "" : "; " + first.hint)};
}

}  // namespace

Value try_hub(const Installation& installation, const fs::path& house, const Value& given) {
  // Only laid over the folder, so that the house's own secrets are found too.
  const fs::path file = api::folder_of_house(house) / "(hub).yaml";
  config::LoadOptions options = installation.load_options();
  options.files.overlay(file, expr::to_text(given["house"]));
  options.spare_secrets = given["secrets"].is_object() ? expr::to_json(given["secrets"]) : "{}";
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  const std::map<std::string, host::Offer> offers = host::survey(settings_of(file, options), installation.adapters);
  if (offers.size() != 1) throw std::runtime_error{"the text must have one adapter for a hub"};
  const auto& [problem, devices, catalogue, home] = offers.begin()->second;
  if (!problem.empty()) throw std::runtime_error{problem};
  expr::Items shown;
  for (const auto& [id, device] : devices) {
    if (shown.size() == kMostShownDevices) break;
    shown.push_back(device.attributes["name"].is_string() ? device.attributes["name"] : Value{id});
  }
  return Value::object(
      {{"count", devices.size()},
       {"devices", Value::array(std::move(shown))},
       {"zone", home.zone},
       {"place", home.location ? Value::array({home.location->latitude, home.location->longitude}) : Value{}}});
}

Value services_of_hub(const Installation& installation, const fs::path& house) {
  const std::shared_ptr<const config::House> settings = settings_of(house, installation.load_options());
  moving::HubClient hub{home_assistant_of(*settings).settings};
  Value answer =
      Value::object({{"services", hub.ask(Value::object({{"type", "get_services"}}))}, {"words", Value::object()}});
  try {
    const Value question =
        Value::object({{"type", "frontend/get_translations"}, {"language", "en"}, {"category", "services"}});
    answer.as_object().set("words", hub.ask(question)["resources"]);
  } catch (const moving::Refusal& refusal) {
    // Only a hub with its front end has the words.
    if (refusal.code != "unknown_command") throw;
  }
  return answer;
}

}  // namespace lamplighter::cli
