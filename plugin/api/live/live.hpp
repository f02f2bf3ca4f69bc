#pragma once

#include <list>
#include <memory>

#include "api/access.hpp"
#include "api/dashboard/dashboard.hpp"
#include "api/live/entity_snapshot.hpp"
#include "net/http_server.hpp"

namespace lamplighter::api {

/// The clients of the live feed. docs/rest.md has its protocol.
class Live {
 public:
  Live(DashboardBackend& dashboard, Site site, std::function<engine::Millis()> wall_time);
  Live(const Live&) = delete;
  Live& operator=(const Live&) = delete;
  ~Live();

  /// Takes over a request whose Host and Origin have been checked, or gives the refusal. The token
  /// comes in the first message, since a browser can put none in a header.
  std::optional<net::HttpResponse> accept(const net::HttpRequest& request, net::Exchange& exchange);
  void observe(const engine::Outcome& outcome);
  /// The engine has a new house.
  void begin_again();
  [[nodiscard]] std::size_t size() const { return clients_.size(); }

 private:
  class Client;

  DashboardBackend& dashboard_;
  Site site_;
  std::function<engine::Millis()> wall_time_;
  EntitySnapshot entities_;
  std::list<std::unique_ptr<Client>> clients_;
};

}  // namespace lamplighter::api
