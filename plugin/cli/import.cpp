#include "importer/import.hpp"

#include <fmt/core.h>
#include <termios.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "cli/commands.hpp"
#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "moving/hub_client.hpp"

namespace lamplighter::cli {
namespace {

using expr::Value;

constexpr const char* kUsualUrl = "http://homeassistant.local:8123";

std::string token_from_terminal() {
  termios shown{};
  if (tcgetattr(STDIN_FILENO, &shown) != 0)
    throw std::runtime_error{
        "this needs an administrator's long-lived access token in the environment variable HASS_TOKEN"};
  termios hidden = shown;
  hidden.c_lflag &= ~static_cast<tcflag_t>(ECHO);
  std::cerr
      << "In Home Assistant, open your profile, then Security, and create a long-lived access token.\nPaste it here: ";
  tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
  std::string token;
  std::getline(std::cin, token);
  tcsetattr(STDIN_FILENO, TCSANOW, &shown);
  std::cerr << '\n';
  return token;
}

importer::Home read_running(const Value& settings) {
  moving::HubClient hub{settings};
  return importer::read_hub([&](const Value& command) { return hub.ask(command); });
}

/// Those of the house's own adapter, if it is for this address.
Value known_settings(const Installation& installation, const fs::path& house, const std::string& url) {
  config::LoadOptions options = installation.load_options();
  options.has_only_settings = true;
  const config::Loaded loaded = config::load_house(house, options);
  const auto address = [](const Value& settings) { return net::parse_url(expr::to_text(settings["url"])).authority; };
  for (const config::Adapter& each : loaded.house ? loaded.house->adapters : std::vector<config::Adapter>{}) {
    if (each.assists && address(each.settings) == address(Value::object({{"url", url}}))) return each.settings;
  }
  return {};
}

}  // namespace

const config::Adapter& home_assistant_of(const config::House& house) {
  const auto found = std::ranges::find_if(house.adapters, &config::Adapter::assists);
  if (found == house.adapters.end()) throw std::runtime_error{"the house has no adapter of the type home_assistant"};
  return *found;
}

void write_report(const fs::path& file, const Value& report) {
  if (file.empty()) return;
  std::ofstream out{file};
  if (!(out << expr::to_json(report, "  ", SIZE_MAX) << '\n' << std::flush))
    throw std::runtime_error{"cannot write " + file.string()};
}

Value import_into_running(const Installation& installation, const fs::path& folder) {
  if (!config::Files{}.is_folder(folder))
    throw std::runtime_error{"an import needs a house that is a folder, not one file"};
  return importer::import_home(read_running(home_assistant_of(*installation.load(folder)).settings),
                               {folder, installation.load_options()});
}

int import_home(const Installation& installation, const ImportChoices& choices) {
  const char* given = std::getenv("HASS_TOKEN");
  importer::Options options{choices.into, installation.load_options(), choices.url.empty() ? kUsualUrl : choices.url,
                            given != nullptr ? given : ""};
  importer::Home home;
  if (choices.source.find("://") == std::string::npos) {
    const fs::path source = fs::weakly_canonical(fs::absolute(choices.source));
    const fs::path into = fs::weakly_canonical(fs::absolute(choices.into));
    if (config::Files{}.is_folder(source) && (into == source || config::is_below(into, source)))
      throw std::runtime_error{"the house cannot be inside Home Assistant's folder; give another with --into"};
    home = importer::read_folder(choices.source);
  } else {
    Value settings = known_settings(installation, choices.into, options.url = choices.source);
    if (settings.is_null() && options.token.empty()) options.token = token_from_terminal();
    home =
        read_running(settings.is_null() ? Value::object({{"url", options.url}, {"token", options.token}}) : settings);
  }
  const Value report = importer::import_home(home, options);
  write_report(choices.report, report);
  fmt::print(
      "{0}\nThe house is in {1}. Its imported rules send nothing yet. Next:\n  lamplighter backtest {1}\n  lamplighter "
      "run {1}\n"
      "Then open the dashboard's page \"Move in\".\n",
      importer::report_in_words(report), choices.into.string());
  return kFine;
}

}  // namespace lamplighter::cli
