#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "net/stream.hpp"

namespace lamplighter::net {

/// Headers or query parameters, in order. The names of received headers are in lower case.
using Pairs = std::vector<std::pair<std::string, std::string>>;

/// The first value under a name, or nullptr.
const std::string* find_value(const Pairs& pairs, std::string_view name);
/// `a=1&b=x+y`. Nothing if an escape is bad, or the result is not UTF-8.
std::optional<Pairs> parse_query(std::string_view query);
/// The same for what follows the `?` of a request's target.
std::optional<Pairs> query_of(std::string_view target);

struct HttpRequest {
  std::string method = "GET";
  /// For a server, the path and query as sent. For a client, the whole address.
  std::string target;
  Pairs headers;
  std::string body;
  /// Set by the server: the client's IP address.
  std::string address;
};

struct HttpResponse {
  int status = 200;
  Pairs headers;
  std::string body;
};

/// A JSON reply of the form `{"error": message}`.
HttpResponse error_response(int status, std::string_view message);

struct Url {
  std::string scheme;
  Endpoint endpoint;
  /// As it goes in a Host header.
  std::string authority;
  /// The path and query, encoded.
  std::string target;
  std::string user;
  std::string password;
};

/// Knows the ports of http, https, ws, wss, mqtt and mqtts. Throws std::runtime_error.
Url parse_url(std::string_view text);

}  // namespace lamplighter::net
