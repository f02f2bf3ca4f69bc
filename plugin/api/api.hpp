#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <unordered_map>

#include "api/access.hpp"
#include "api/dashboard/dashboard.hpp"
#include "api/live/live.hpp"
#include "engine/engine.hpp"
#include "net/http_server.hpp"
#include "net/loop.hpp"

namespace lamplighter::api {

/// How a reply starts to say that its write has not reached the disk.
inline constexpr const char* kNotSaved = "the change was made, but is not saved: ";

/// What the API needs from the program that runs the engine.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual const engine::Engine& engine() const = 0;
  [[nodiscard]] virtual engine::Millis wall_time() const = 0;
  /// Runs the step at once.
  virtual engine::Verdict apply(const engine::Input& input) = 0;
  /// Calls `done` when all steps so far are on disk, or with the reason why they are not.
  virtual void when_saved(std::function<void(const std::string& error)> done) = 0;
  /// Why nothing can be saved at present; empty if it can.
  [[nodiscard]] virtual const std::string& save_problem() const = 0;
  /// Returns the errors; empty if the house was reloaded.
  virtual std::string reload() = 0;
};

/// Answers HTTP requests: the REST routes, the paths that rules serve, and with a DashboardBackend, the
/// pages and their live feed.
class Api {
 public:
  Api(Backend& backend, Site site, DashboardBackend* dashboard = nullptr);

  void handle(const net::HttpRequest& request, const std::shared_ptr<net::Exchange>& exchange);
  /// Passes on a rule's answer. `wrote` says whether its step changed anything.
  void deliver(const engine::Response& response, bool wrote);
  /// For a path that rules serve, from a caller who has been admitted some other way.
  void handle_admitted(const net::HttpRequest& request, const OnResponse& done);
  /// For a request that somebody else answers: the refusal, if the access rules give one.
  [[nodiscard]] std::optional<net::HttpResponse> admit(const net::HttpRequest& request, const std::string* token,
                                                       Permission needed) const;
  /// Adds the headers that every reply but a page has.
  static void send(net::Exchange& exchange, net::HttpResponse response, const std::string& origin = {});

  void observe(const engine::Outcome& outcome) {
    if (live_) live_->observe(outcome);
  }
  /// The engine has a new house.
  void begin_again() {
    if (live_) live_->begin_again();
  }

 private:
  struct Waiting {
    std::shared_ptr<net::Exchange> exchange;
    std::string origin;
    /// The reply is a rule's own, so its status and body stay as they are.
    bool is_for_rule = false;
  };

  std::optional<net::HttpResponse> route(const net::HttpRequest& request,
                                         const std::shared_ptr<net::Exchange>& exchange, Caller& caller);
  std::optional<net::HttpResponse> serve_rule(const net::HttpRequest& request, const std::string& path,
                                              net::Pairs query, Waiting waiting);
  void reply_when_saved(Waiting waiting, net::HttpResponse response, bool wrote);

  Backend& backend_;
  Site site_;
  DashboardBackend* dashboard_;
  std::optional<Live> live_;
  std::unordered_map<std::uint64_t, Waiting> waiting_;
  std::uint64_t requests_ = 0;
  /// One for each refusal of a wrong token that is being held back.
  std::list<net::Timer> delays_;
};

}  // namespace lamplighter::api
