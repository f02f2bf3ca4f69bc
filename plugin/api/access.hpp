#pragma once

#include <optional>
#include <string>

#include "api/throttle.hpp"
#include "model/house.hpp"
#include "net/http.hpp"

/// Who may do what. docs/rest.md states these rules for users.
namespace lamplighter::api {

using config::Permission;

struct Site {
  /// The server listens only on loopback.
  bool is_local = true;
  /// This machine's name, in lower case.
  std::string host_name;
  /// Proxies that log their users in themselves, and pass on nobody else's requests.
  std::vector<config::Address> trusted_proxies;
  /// If set, those proxies name each user in `X-Remote-User-Id`, and this gives the user's rights; nothing while they
  /// are not known. Otherwise all their users are admins.
  std::function<std::optional<Permission>(const std::string& user)> permission_of_user;
  std::shared_ptr<Throttle> throttle = std::make_shared<Throttle>([](const std::string& /*line*/) {});
};

struct Caller {
  Permission permission = Permission::none;
  /// It sent a token that a browser would not add by itself.
  bool is_deliberate = false;
  /// A web page of the house's `origins` sent it; that origin.
  std::string origin;
  /// Its token was wrong, and the refusal should wait this long.
  std::chrono::milliseconds delay{};
  /// For `why`: its token or user; empty if it has neither.
  std::string who;
  /// The name of its token, if it has one.
  std::string holder;
};

/// A refusal, if the request calls this server by a name that is not its own.
std::optional<net::HttpResponse> check_host(const net::HttpRequest& request, const config::Access& access,
                                            const Site& site);

/// Works out who is calling. A refusal is for a foreign Host, a foreign web page or a wrong token.
std::optional<net::HttpResponse> identify(const net::HttpRequest& request, const std::string* query_token,
                                          const config::Access& access, const Site& site, Caller& caller);

/// A refusal, if the caller may not do what needs `needed`.
std::optional<net::HttpResponse> authorise(const net::HttpRequest& request, const Caller& caller, Permission needed);

bool is_loopback(const std::string& address);

}  // namespace lamplighter::api
