#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "cli/commands.hpp"
#include "host/host.hpp"
#include "host/system/log.hpp"
#include "host/system/service_manager.hpp"
#include "store/save_request.hpp"

namespace lamplighter::cli {

int run(const Installation& installation, const RunOptions& options) {
  // A closed socket or a full disk is an error to handle, not a reason to die.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  // Or the next file that is opened would take the place of a closed standard error, and get the log.
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
  host::keep_heap_small();
  host::show_debug_messages(options.verbose);
  net::Loop loop;
  host::ServiceManager manager{loop};
  std::optional<host::Host> running;
  loop.on_signals({SIGTERM, SIGINT, SIGHUP}, [&](int signal) {
    if (running && signal == SIGHUP) running->reload();
    if (!running || signal == SIGHUP) return;
    manager.stopping();
    running->shut_down();
  });
  const char* supervisor_token = std::getenv("SUPERVISOR_TOKEN");
  if (!options.ingress_users_url.empty() && supervisor_token == nullptr)
    throw std::runtime_error{"--admins-from needs a token in the environment variable SUPERVISOR_TOKEN"};
  const fs::path data = options.data.empty() ? host::default_data_folder(options.house) : options.data;
  host::Host& host = running.emplace(
      loop, host::Options{options.house,
                          data,
                          options.address,
                          options.port,
                          installation.load_options(),
                          installation.adapters,
                          installation.pages,
                          {"/proc/self/exe", "check-draft", "--", options.house.string(), data.string()},
                          [&] { return json_schema(installation); },
                          options.tls_certificate,
                          options.tls_key,
                          options.trusted_proxies,
                          options.keeps_last_good,
                          options.ingress_users_url,
                          supervisor_token != nullptr ? supervisor_token : ""});
  host.start();
  const bool is_v6 = options.address.find(':') != std::string::npos;
  host::log(engine::Severity::info, fmt::format("running {}, listening on {}://{}:{}", options.house.string(),
                                                options.tls_certificate.empty() ? "http" : "https",
                                                is_v6 ? '[' + options.address + ']' : options.address, host.port()));
  if (const std::string& code = host.source().setup_code(); host.source().is_new())
    host::log(engine::Severity::info, "there is no house yet, so open that address in a browser to set one up" +
                                          (code.empty() ? "" : "; the set-up code is " + code));
  manager.ready();
  loop.run();
  if (!host.save_problem().empty()) throw std::runtime_error{"stopped with changes unsaved: " + host.save_problem()};
  host::log(engine::Severity::info, "stopped");
  return kFine;
}

void bring_up_to_date(const fs::path& data) {
  if (!store::ask_server_to_save(data))
    fmt::print(stderr, "warning: the server has not saved when asked, so its last five minutes may be missing\n");
}

int backup(const fs::path& house, const fs::path& data, const fs::path& target) {
  const bool is_data_folder = config::Files{}.is_file(house / store::kFileName);
  const fs::path folder = !data.empty() ? data : is_data_folder ? house : host::default_data_folder(house);
  bring_up_to_date(folder);
  if (!store::back_up(folder, target))
    fmt::print(stderr, "warning: a part of the journal or the history is damaged, and has been left out\n");
  fmt::print("saved {}\n", target.string());
  return kFine;
}

}  // namespace lamplighter::cli
