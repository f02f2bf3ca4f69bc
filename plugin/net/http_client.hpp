#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "net/http.hpp"

namespace lamplighter::net {

struct FetchOptions {
  /// For the whole exchange, from looking up the name.
  std::chrono::milliseconds timeout{10'000};
  std::size_t largest_reply = 1U << 20U;
  Trust trust;
};

/// One HTTP request on a connection of its own. Redirects are not followed. Destroying it gives up.
class Fetch {
 public:
  /// `error` names the cause if there is no response. It never holds the address, which may be secret.
  using OnDone = std::function<void(HttpResponse response, const std::string& error)>;

  /// `done` is called once, and never from within this constructor.
  Fetch(Loop& loop, const HttpRequest& request, const FetchOptions& options, OnDone done);
  Fetch(const Fetch&) = delete;
  Fetch& operator=(const Fetch&) = delete;
  ~Fetch();

 private:
  class Inside;
  std::shared_ptr<Inside> inside_;
};

}  // namespace lamplighter::net
