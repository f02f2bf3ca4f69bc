#pragma once

#include <string>
#include <vector>

#include "api/api.hpp"
#include "api/views.hpp"

namespace lamplighter::api {

/// A request under /api/v1/.
struct RestCall {
  Backend& backend;
  const net::HttpRequest& request;
  const Caller& caller;
  /// After the prefix, decoded.
  std::vector<std::string> path;
  net::Pairs query;
  DashboardBackend* dashboard = nullptr;
  /// For an answer that comes later.
  OnResponse reply;
  WatchClient watch_client;
};

struct RestAnswer {
  net::HttpResponse response;
  /// The response must wait until the change is on disk.
  bool wrote = false;
  /// There is none yet: it goes to the call's `reply`.
  bool is_deferred = false;
};

/// Throws expr::Error for a bad value.
RestAnswer answer_rest(const RestCall& call);

Value object_from(const net::Pairs& pairs);
/// A request's body, frozen: null if it is empty, else its JSON, else its form fields if it is
/// marked as a form. Otherwise text, or if `strict`, an expr::Error.
Value body_of(const net::HttpRequest& request, bool strict);

}  // namespace lamplighter::api
