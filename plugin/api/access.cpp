#include "api/access.hpp"

#include <algorithm>

#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::api {
namespace {

using net::error_response;

std::string header(const net::HttpRequest& request, std::string_view name) {
  const std::string* value = net::find_value(request.headers, name);
  return value == nullptr ? std::string{} : expr::to_lower(*value);
}

/// A name that an attacker controls can be pointed at this machine; an address cannot.
bool is_our_host(std::string host, const config::Access& access, const Site& site) {
  if (access.answers_to_any_name || std::ranges::find(access.hosts, host) != access.hosts.end()) return true;
  host = host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
  if (host.ends_with('.')) host.pop_back();
  return host.empty() || config::parse_address(host) || host == "localhost" || host == site.host_name ||
         host == site.host_name + ".local" || std::ranges::find(access.hosts, host) != access.hosts.end();
}

bool is_from_trusted_proxy(const net::HttpRequest& request, const Site& site) {
  return !site.trusted_proxies.empty() &&
         std::ranges::find(site.trusted_proxies, config::parse_address(request.address)) != site.trusted_proxies.end();
}

/// The page that set the request off, as `scheme://host:port`; empty if none is named.
std::string page_origin(const net::HttpRequest& request) {
  if (std::string origin = header(request, "origin"); !origin.empty()) return origin;
  const std::string referrer = header(request, "referer");
  return referrer.substr(0, referrer.find_first_of("/?#", referrer.find("://") + 3));
}

/// The time taken says nothing of how much of a guess was right.
bool is_same_secret(std::string_view secret, std::string_view guess) {
  unsigned difference = secret.size() == guess.size() ? 0 : 1;
  for (std::size_t at = 0; at < guess.size(); ++at)
    difference |= static_cast<unsigned char>(guess[at] ^ secret[at % secret.size()]);
  return difference == 0;
}

bool contains(const config::Access::Network& network, const config::Address& address) {
  for (std::size_t byte = 0; byte < address.size(); ++byte) {
    const int bits = std::clamp(network.prefix_bits - static_cast<int>(byte * 8), 0, 8);
    if (((network.address[byte] ^ address[byte]) >> (8 - bits)) != 0) return false;
  }
  return true;
}

net::HttpResponse unauthorised(const char* why) {
  net::HttpResponse response = error_response(401, why);
  response.headers.emplace_back("WWW-Authenticate", "Basic realm=\"Lamplighter\", Bearer");
  return response;
}

/// The token that came with the request, if one did.
std::optional<std::string> token_of(const net::HttpRequest& request, const std::string* query_token,
                                    bool& is_deliberate) {
  is_deliberate = true;
  if (query_token != nullptr) return *query_token;
  const std::string* given = net::find_value(request.headers, "authorization");
  if (given == nullptr) return std::nullopt;
  const std::size_t space = std::min(given->find(' '), given->size());
  const std::string_view rest = expr::trim(std::string_view{*given}.substr(space));
  if (expr::to_lower(given->substr(0, space)) != "basic") return std::string{rest};
  is_deliberate = false;
  const std::string pair = expr::base64_decode(rest).value_or("");
  const std::size_t colon = std::min(pair.find(':'), pair.size());
  return colon + 1 < pair.size() ? pair.substr(colon + 1) : pair.substr(0, colon);
}

Permission permission_without_token(const net::HttpRequest& request, const config::Access& access, const Site& site) {
  if (is_from_trusted_proxy(request, site)) return Permission::admin;
  // Behind a proxy, the address is the proxy's and says nothing of the client.
  for (const char* name : {"forwarded", "x-forwarded-for", "x-real-ip"}) {
    if (net::find_value(request.headers, name) != nullptr) return Permission::none;
  }
  // A proxy or a tunnel on this machine brings anybody to loopback, and need not say so.
  if (site.is_local && access.tokens.empty()) return Permission::admin;
  Permission permission = Permission::none;
  const std::optional<config::Address> address = config::parse_address(request.address);
  for (const config::Access::Network& network : access.trusted_networks) {
    if (address && contains(network, *address)) permission = std::max(permission, network.permission);
  }
  return permission;
}

std::optional<net::HttpResponse> check_token(const net::HttpRequest& request, const std::string& token,
                                             const config::Access& access, Throttle& throttle, Caller& caller) {
  const config::Access::Token* found = nullptr;
  for (const config::Access::Token& known : access.tokens) {
    if (is_same_secret(known.secret, token)) found = &known;
  }
  const Throttle::Clock::time_point now = Throttle::Clock::now();
  if (throttle.turns_away(request.address, found != nullptr ? found->name : "", now)) {
    net::HttpResponse refusal = error_response(429, "too many wrong tokens have come from this address; wait a moment");
    refusal.headers.emplace_back("Retry-After", "2");
    // Or the speed of the answers would give away a token that is let through.
    caller.delay = Throttle::kLongestDelay;
    return refusal;
  }
  if (found == nullptr) {
    caller.delay = throttle.note_wrong(request.address, now);
    return unauthorised("the token is not known");
  }
  throttle.note_right(request.address, found->name);
  caller.permission = found->permission;
  caller.holder = found->name;
  caller.who = "the token " + expr::in_quotes(found->name);
  return std::nullopt;
}

}  // namespace

bool is_loopback(const std::string& address) {
  const std::optional<config::Address> parsed = config::parse_address(address);
  const config::Access::Network v4{*config::parse_address("127.0.0.0"), 104};
  return parsed && (parsed == config::parse_address("::1") || contains(v4, *parsed));
}

std::optional<net::HttpResponse> check_host(const net::HttpRequest& request, const config::Access& access,
                                            const Site& site) {
  const std::string host = header(request, "host");
  // A browser on this machine has the address of a proxy on this machine, and any page can lead it here under its own
  // name.
  const bool may_be_browser = request.address == "127.0.0.1" || request.address == "::1";
  if (is_our_host(host, access, site) || (is_from_trusted_proxy(request, site) && !may_be_browser)) return std::nullopt;
  return error_response(403,
                        "this server is not known as " + expr::in_quotes(host) + "; list the name under access: hosts");
}

std::optional<net::HttpResponse> identify(const net::HttpRequest& request, const std::string* query_token,
                                          const config::Access& access, const Site& site, Caller& caller) {
  if (auto refusal = check_host(request, access, site)) return refusal;
  const bool is_renamed = is_from_trusted_proxy(request, site) && !header(request, "x-forwarded-host").empty();
  const std::string host = header(request, is_renamed ? "x-forwarded-host" : "host");
  const std::string origin = page_origin(request);
  const std::string relation = header(request, "sec-fetch-site");
  if (std::ranges::find(access.origins, origin) != access.origins.end()) {
    caller.origin = origin;
  } else if (relation == "cross-site" || relation == "same-site" ||
             (!origin.empty() && relation != "same-origin" && origin != "http://" + host &&
              origin != "https://" + host)) {
    return error_response(403, "a page of another site may not use this server; list it under access: origins");
  }

  const std::optional<std::string> token = token_of(request, query_token, caller.is_deliberate);
  if (!token || access.tokens.empty()) {
    caller.is_deliberate = false;
    const std::optional<Permission> permission = site.permission_of_user && is_from_trusted_proxy(request, site)
                                                     ? site.permission_of_user(header(request, "x-remote-user-id"))
                                                     : permission_without_token(request, access, site);
    if (!permission) return error_response(503, "Home Assistant has not said yet who its administrators are");
    caller.permission = *permission;
    if (const std::string* user = net::find_value(request.headers, "x-remote-user-name");
        user != nullptr && site.permission_of_user && is_from_trusted_proxy(request, site))
      caller.who = "the user " + expr::in_quotes(expr::repair_utf8(*user));
    return std::nullopt;
  }
  return check_token(request, *token, access, *site.throttle, caller);
}

std::optional<net::HttpResponse> authorise(const net::HttpRequest& request, const Caller& caller, Permission needed) {
  if (caller.permission < needed) {
    if (caller.permission == Permission::none) return unauthorised("this needs a token");
    return error_response(403,
                          std::string{"this needs the scope "} + (needed == Permission::admin ? "admin" : "control"));
  }
  // Over plain HTTP a browser need not say which page set a request off, so a hidden image on a
  // foreign page looks like a typed address.
  const bool is_browser =
      header(request, "user-agent").starts_with("mozilla/") && !header(request, "accept-language").empty();
  const bool is_traceable = !header(request, "sec-fetch-site").empty() || !page_origin(request).empty();
  if (needed > Permission::read && is_browser && !is_traceable && !caller.is_deliberate) {
    return error_response(403, "a browser that does not say which page it is on needs ?token= to change anything");
  }
  return std::nullopt;
}

}  // namespace lamplighter::api
