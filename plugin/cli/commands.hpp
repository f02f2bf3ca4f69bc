#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "adapters/adapter.hpp"

/// The program's commands. Each returns the exit status, or throws std::runtime_error with a
/// message for the user, which gives status 1.
namespace lamplighter::cli {

namespace fs = std::filesystem;

inline constexpr int kFine = 0;
inline constexpr int kFault = 1;
inline constexpr int kWrongUsage = 2;

/// Where this copy of the program finds its packs and adapters.
struct Installation {
  std::vector<fs::path> pack_folders;
  std::vector<adapters::AdapterType> adapters;
  fs::path pages;

  [[nodiscard]] config::LoadOptions load_options() const {
    return {.adapters = adapters::schemas_of(adapters), .pack_folders = pack_folders};
  }
  /// Throws std::runtime_error with the report.
  [[nodiscard]] std::shared_ptr<const config::House> load(const fs::path& house) const {
    config::Loaded loaded = config::load_house(house, load_options());
    if (!loaded.house) throw std::runtime_error{loaded.report};
    return std::move(loaded.house);
  }
};

struct RunOptions {
  fs::path house;
  std::string address;
  std::uint16_t port = 0;
  fs::path data;
  bool verbose = false;
  std::string tls_certificate;
  std::string tls_key;
  std::vector<config::Address> trusted_proxies;
  bool keeps_last_good = false;
  std::string ingress_users_url;
};

/// Which journal, and what stretch of it.
struct PastOptions {
  fs::path house = ".";
  fs::path data;
  std::string since = "7d";
  /// Empty for now.
  std::string until;
};

/// `count` asks for so many of the latest events, instead of those that explain the moment `until`.
int why(const Installation& installation, const PastOptions& options, const std::string& name, std::size_t count);
int replay(const Installation& installation, const PastOptions& options, bool as_scenario);
expr::Value replay_as_value(const Installation& installation, const std::shared_ptr<const config::House>& house,
                            const PastOptions& options);
struct VerifyChoices {
  std::string budget = "1m";
  std::string only;
  std::uint64_t seed = 1;
  std::uint64_t walks = 300;
};
int verify_house(const Installation& installation, const fs::path& path, const VerifyChoices& choices);
expr::Value verify_as_value(const config::House& house, const fs::path& path, const config::LoadOptions& load);
struct ImportChoices {
  /// A folder, a file, or the address of a running Home Assistant.
  std::string source;
  fs::path into;
  fs::path report;
  std::string url;
};
int import_home(const Installation& installation, const ImportChoices& choices);
/// From the house's own Home Assistant. Returns the report.
expr::Value import_into_running(const Installation& installation, const fs::path& folder);
int backtest(const Installation& installation, const PastOptions& options, const fs::path& report_file);
expr::Value backtest_as_value(const std::shared_ptr<const config::House>& house, const std::string& since);
/// See moving::hindsight.
expr::Value hindsight_as_value(const std::shared_ptr<const config::House>& house, const std::string& rule,
                               const std::string& since);
/// Connects to the one hub in the text of a `house`, with these `secrets`, and says what it has or what went wrong.
expr::Value try_hub(const Installation& installation, const fs::path& house, const expr::Value& given);
/// The services of the house's Home Assistant, and the English words for them, as the hub gives both.
expr::Value services_of_hub(const Installation& installation, const fs::path& house);
/// How to reach a house that runs.
struct ServerChoices {
  std::string url = "http://127.0.0.1:8111";
  std::string ca_file;
};
int list_shadow(const ServerChoices& server);
/// Takes over or hands back, and waits until the hub has obeyed.
int hand_over(const ServerChoices& server, const std::vector<std::string>& names, bool takes_over);
const config::Adapter& home_assistant_of(const config::House& house);
/// As JSON, unless the path is empty.
void write_report(const fs::path& file, const expr::Value& report);
int run(const Installation& installation, const RunOptions& options);
int check(const Installation& installation, const std::vector<fs::path>& houses, bool online = false);
/// Prints an error for each device that its hub does not have, and returns how many.
std::size_t check_online(const Installation& installation, const std::shared_ptr<const config::House>& house);
int entities(const Installation& installation, const fs::path& path);
/// See api::DashboardBackend::check_draft.
int check_draft(const Installation& installation, const fs::path& house, const fs::path& data, const std::string& task,
                const fs::path& details);
int test(const Installation& installation, const std::vector<fs::path>& houses, const std::string& filter,
         const fs::path& junit);
int eval(const Installation& installation, const std::string& expression, const fs::path& house);
/// Reads `{"expr", "vars"}` lines from standard input.
int eval_lines();
int init(const fs::path& folder);
/// Before a data folder is read: has its server, if one runs, save what it holds in memory.
void bring_up_to_date(const fs::path& data);
int backup(const fs::path& house, const fs::path& data, const fs::path& target);
int schema(const Installation& installation, bool as_markdown);
std::string json_schema(const Installation& installation);

/// The whole program, for a `main` that may add adapters of its own. `share` is the folder of the
/// shipped packs and pages, for a program that is not installed beside them.
int main(int argc, char** argv, std::vector<adapters::AdapterType> adapters, const fs::path& share = {});

}  // namespace lamplighter::cli
