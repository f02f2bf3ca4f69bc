#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <iostream>

#include "cli/commands.hpp"
#include "expr/time/time_text.hpp"
#include "store/why/why.hpp"

namespace lamplighter::cli {
namespace {

/// The packs and pages are in `share`, or beside an installed program, or else where the program was built.
Installation find_installation(std::vector<adapters::AdapterType> adapters, fs::path share) {
  std::error_code ignored;
  const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  if (share.empty()) share = folder.parent_path() / "share/lamplighter";
  const auto shipped = [&](const char* name, const fs::path& otherwise) {
    return fs::is_directory(share / name, ignored) ? share / name : otherwise;
  };
  Installation found{
      {shipped("rules", LAMPLIGHTER_SOURCE_PACKS)}, std::move(adapters), shipped("pages", folder / "pages")};
  if (const char* extra = std::getenv("LAMPLIGHTER_PACKS"))
    found.pack_folders.emplace(found.pack_folders.begin(), extra);
  if (const char* given = std::getenv("LAMPLIGHTER_PAGES")) found.pages = given;
  return found;
}

/// `ADDRESS:PORT`, `[IPV6]:PORT` or just a port.
void parse_listen(const std::string& text, RunOptions& options) {
  const std::size_t colon = text.rfind(':');
  options.address = colon == std::string::npos ? "localhost" : text.substr(0, colon);
  if (options.address == "localhost") options.address = "127.0.0.1";
  if (options.address.starts_with('[') && options.address.ends_with(']'))
    options.address = options.address.substr(1, options.address.size() - 2);
  const char* end = text.data() + text.size();
  const auto [stop, problem] = std::from_chars(text.data() + (colon + 1), end, options.port);
  if (problem != std::errc{} || stop != end || !config::parse_address(options.address)) {
    throw CLI::ValidationError{"--listen", "expected an IP address and a port, like 127.0.0.1:8111 or [::]:8111"};
  }
}

std::vector<config::Address> parse_proxies(const std::vector<std::string>& texts) {
  std::vector<config::Address> proxies;
  for (const std::string& text : texts) {
    const std::optional<config::Address> address = config::parse_address(text);
    if (!address) throw CLI::ValidationError{"--trusted-proxy", "expected an IP address, like 172.30.32.2"};
    proxies.push_back(*address);
  }
  return proxies;
}

/// Makes what `parse` refuses a mistake of usage.
template <class Parse>
CLI::Validator parsed_by(Parse parse) {
  return {[parse](const std::string& text) -> std::string {
            try {
              parse(text);
              return {};
            } catch (const expr::Error& error) {
              return error.what() + (error.hint.empty() ? "" : "; " + error.hint);
            }
          },
          ""};
}

class Program {
 public:
  explicit Program(Installation installation) : installation_{std::move(installation)} {
    app_.set_version_flag("--version", "lamplighter " LAMPLIGHTER_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "A HOUSE is a folder of YAML files, or one file. `lamplighter COMMAND --help` says more.\n"
        "Exit status: 0 fine, 1 the house or a test is at fault, 2 wrong usage.");
    add_run();
    add_checks();
    add_eval();
    add_past();
    add_moving();
    add_tools();
  }

  int main(int argc, char** argv) {
    // An expression may start with a minus, which is no option.
    std::vector<std::string> arguments{argv + 1, argv + argc};
    if (arguments.size() == 2 && arguments[0] == "eval" && arguments[1].starts_with('-') &&
        !arguments[1].starts_with("--") && arguments[1] != "-h") {
      arguments.insert(arguments.begin() + 1, "--");
    }
    try {
      app_.parse(std::vector<std::string>{arguments.rbegin(), arguments.rend()});
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? kFine : kWrongUsage;
    }
    if (action_) return action_();
    std::cerr << app_.help();
    return kWrongUsage;
  }

 private:
  CLI::App* command(const char* name, const char* purpose, std::function<int()> action) {
    return app_.add_subcommand(name, purpose)->footer("")->callback([this, action = std::move(action)] {
      action_ = action;
    });
  }

  void add_run() {
    CLI::App* sub = command("run", "Run a house and serve its API; it reloads on a file change or SIGHUP",
                            [this] { return run(installation_, run_); });
    parse_listen("127.0.0.1:8111", run_);
    sub->add_option("HOUSE", run_.house, "The house's folder or file")->required()->type_name("");
    sub->add_option_function<std::string>(
           "--listen", [this](const std::string& text) { parse_listen(text, run_); },
           "By default 127.0.0.1:8111. Any other address needs tokens or trusted networks")
        ->type_name("ADDRESS:PORT");
    sub->add_option("--data", run_.data, "Where state is saved; by default .lamplighter in the house")
        ->type_name("DIR");
    CLI::Option* certificate = sub->add_option("--tls-cert", run_.tls_certificate,
                                               "Speak TLS, with this certificate and its chain, in PEM form")
                                   ->type_name("FILE");
    sub->add_option("--tls-key", run_.tls_key, "Its private key, if that is not in the same file")
        ->type_name("FILE")
        ->needs(certificate);
    sub->add_option_function<std::vector<std::string>>(
           "--trusted-proxy",
           [this](const std::vector<std::string>& texts) { run_.trusted_proxies = parse_proxies(texts); },
           "A proxy that logs its users in itself: its requests need no token. It may be repeated")
        ->type_name("ADDRESS")
        ->allow_extra_args(false);
    sub->add_option("--admins-from", run_.ingress_users_url,
                    "The trusted proxy is Home Assistant's ingress: ask its WebSocket, with the token in "
                    "SUPERVISOR_TOKEN, who is an administrator")
        ->type_name("URL")
        ->needs("--trusted-proxy");
    sub->add_flag("--last-good", run_.keeps_last_good,
                  "If the house has an error at the start, run the last one that loaded");
    sub->add_flag("-v,--verbose", run_.verbose, "Also log debug messages");
  }

  void add_checks() {
    CLI::App* sub = command("check", "Report every error in a house or a pack",
                            [this] { return check(installation_, houses_, flag_); });
    sub->add_option("HOUSE", houses_, "A house, or a pack's folder")->required()->type_name("");
    sub->add_flag("--online", flag_, "Also check the house against what its hubs have");
    command("entities", "List the devices that a house's hubs offer, ready to paste",
            [this] { return entities(installation_, file_); })
        ->add_option("HOUSE", file_, "The house's folder or file")
        ->required()
        ->type_name("");
    sub = command("check-draft", "", [this] {
            return check_draft(installation_, run_.house, run_.data, text_, file_);
          })->group("");
    sub->add_option("HOUSE", run_.house)->required();
    sub->add_option("DATA", run_.data)->required();
    sub->add_option("TASK", text_)->required();
    sub->add_option("DETAILS", file_)->required();
    sub = command("test", "Run the scenarios of a house or a pack on a simulated clock",
                  [this] { return test(installation_, houses_, text_, file_); });
    sub->add_option("HOUSE", houses_, "A house, a pack's folder, or one .test.yaml file")->required()->type_name("");
    sub->add_option("--only", text_, "Run only the scenarios with this in their names");
    sub->add_option("--junit", file_, "Also write the results as JUnit XML")->type_name("FILE");
  }

  void add_eval() {
    CLI::App* sub = command("eval", "Evaluate an expression, and print its value as JSON",
                            [this] { return flag_ ? eval_lines() : eval(installation_, text_, file_); });
    CLI::Option* expression = sub->add_option("EXPR", text_, "Such as 'each x in 1..3: x * x'")->type_name("");
    CLI::Option* house =
        sub->add_option("--house", file_, "Use this house's names, with their first values")->type_name("HOUSE");
    sub->add_flag("--jsonl", flag_, R"(Read {"expr", "vars"} lines, and print {"value"} or {"error"} for each)")
        ->excludes(expression, house);
    sub->parse_complete_callback([this, expression] {
      if (!flag_ && expression->empty()) throw CLI::RequiredError{"EXPR or --jsonl"};
    });
  }

  void add_past() {
    constexpr const char* kData = "The data folder, if `run` was given one";
    const CLI::Validator time = parsed_by([](const std::string& text) { store::parse_moment(text, 0, {}); });
    CLI::App* sub = command("why", "Say why an entity, a variable or a rule changed, or did not",
                            [this] { return why(installation_, past_, text_, count_); });
    sub->add_option("NAME", text_, "An entity, a variable or a rule")->required()->type_name("");
    sub->add_option("HOUSE", past_.house, "The house's folder or file; by default the present folder")->type_name("");
    sub->add_option("--at", past_.until, "Such as 18:04, \"2027-01-13 18:04:20\", or 2h for so long ago")
        ->type_name("TIME")
        ->check(time);
    sub->add_option("--last", count_, "List so many of its latest events instead")
        ->type_name("N")
        ->check(CLI::Range(1, 10'000));
    sub->add_option("--data", past_.data, kData)->type_name("DIR");
    sub = command("replay", "Feed the journal to the house as its files are now, and list what would differ",
                  [this] { return replay(installation_, past_, flag_); });
    sub->add_option("HOUSE", past_.house, "The house's folder or file")->required()->type_name("");
    sub->add_option("--since", past_.since, "A time, or how long ago; by default 7d")->type_name("TIME")->check(time);
    sub->add_option("--until", past_.until, "By default now")->type_name("TIME")->check(time);
    sub->add_option("--data", past_.data, "The data folder of the house that ran")->type_name("DIR");
    sub->add_flag("--export", flag_, "Print that stretch as a scenario instead");
    sub = command("verify", "Prove or break the house's invariants, and look for trouble",
                  [this] { return verify_house(installation_, file_, verify_); });
    sub->add_option("HOUSE", file_, "A house, or a pack's folder")->required()->type_name("");
    sub->add_option("--budget", verify_.budget, "The time for all of them; by default 1m")
        ->type_name("DURATION")
        ->check(parsed_by([](const std::string& text) { expr::parse_duration(text); }));
    sub->add_option("--only", verify_.only, "Just the invariant of this name")->type_name("NAME");
    sub->add_option("--seed", verify_.seed, "For the random walks; by default 1")->type_name("N");
    sub->add_option("--walks", verify_.walks, "How many follow a search that ran out of states; by default 300")
        ->type_name("N");
  }

  void add_moving() {
    CLI::App* sub = command("import", "Turn Home Assistant's automations, scripts and blueprints into a house",
                            [this] { return import_home(installation_, import_); });
    sub->add_option("HUB", text_, "home-assistant")
        ->required()
        ->type_name("")
        ->check(CLI::IsMember({"home-assistant"}).description(""));
    sub->add_option("SOURCE", import_.source, "Its configuration's folder; or its address, with a token in HASS_TOKEN")
        ->required()
        ->type_name("");
    sub->add_option("--into", import_.into, "The house's folder, which may have a house in it already")
        ->required()
        ->type_name("DIR");
    sub->add_option("--report", import_.report, "Also write the report as JSON")->type_name("FILE");
    sub->add_option("--url", import_.url, "For a folder: the address that the house is to connect to")
        ->type_name("URL");
    sub = command("backtest", "Compare the imported rules with what Home Assistant's automations have done",
                  [this] { return backtest(installation_, past_, file_); });
    sub->add_option("HOUSE", past_.house, "The house's folder or file")->required()->type_name("");
    sub->add_option("--since", past_.since, "A time, or how long ago; by default 7d")
        ->type_name("TIME")
        ->check(parsed_by([](const std::string& text) { store::parse_moment(text, 0, {}); }));
    sub->add_option("--report", file_, "Also write the report as JSON")->type_name("FILE");
    const auto with_server = [this](CLI::App* each) {
      each->add_option("--server", server_.url, "By default http://127.0.0.1:8111. Its token is in LAMPLIGHTER_TOKEN")
          ->type_name("URL");
      each->add_option("--ca-file", server_.ca_file, "A certificate to trust instead of the system's")
          ->type_name("FILE");
      return each;
    };
    with_server(command("shadow", "Say how the rules in shadow of a running house compare with their automations",
                        [this] { return list_shadow(server_); }));
    for (CLI::App* each : {command("take-over", "Turn automations off in Home Assistant, and their rules on",
                                   [this] { return hand_over(server_, names_, true); }),
                           command("hand-back", "Put rules back in shadow, and turn their automations on",
                                   [this] { return hand_over(server_, names_, false); })})
      with_server(each)->add_option("RULE", names_, "A rule, or the id of its automation")->required()->type_name("");
  }

  void add_tools() {
    command("init", "Start a new house with an example rule and its scenario", [this] { return init(file_); })
        ->add_option("DIR", file_, "A folder that has no house in it yet")
        ->required()
        ->type_name("");
    CLI::App* sub = command("backup", "Copy a house's saved state, also while it runs",
                            [this] { return backup(run_.house, run_.data, file_); });
    sub->add_option("HOUSE", run_.house, "The house's folder or file")->required()->type_name("");
    sub->add_option("FILE", file_, "The copy; it must not exist yet")->required()->type_name("");
    sub->add_option("--data", run_.data, "The data folder, if `run` was given one")->type_name("DIR");
    command("schema", "Print the JSON Schema of a house's files", [this] {
      return schema(installation_, flag_);
    })->add_flag("--markdown", flag_, "Print the manual's tables of keys instead");
  }

  Installation installation_;
  CLI::App app_{"Lamplighter: a home-automation rule engine that plugs in beside your hubs.", "lamplighter"};
  std::function<int()> action_;
  RunOptions run_;
  PastOptions past_;
  VerifyChoices verify_;
  ImportChoices import_;
  ServerChoices server_;
  std::vector<std::string> names_;
  std::size_t count_ = 0;
  std::vector<fs::path> houses_;
  fs::path file_;
  std::string text_;
  bool flag_ = false;
};

}  // namespace

int main(int argc, char** argv, std::vector<adapters::AdapterType> adapters, const fs::path& share) {
  try {
    return Program{find_installation(std::move(adapters), share)}.main(argc, argv);
  } catch (const expr::Error& error) {
    std::cerr << "error: " << error.what() << (error.hint.empty() ? "" : "; ") << error.hint << '\n';
    return kFault;
  } catch (const std::bad_alloc&) {
    std::cerr << "error: there is not enough memory\n";
    return kFault;
  } catch (const std::runtime_error& error) {
    const std::string_view message = error.what();
    // A report from the loader has its own headings.
    std::cerr << (message.ends_with('\n') ? "" : "error: ") << message << (message.ends_with('\n') ? "" : "\n");
    return kFault;
  }
}

}  // namespace lamplighter::cli
