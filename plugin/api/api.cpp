#include "api/api.hpp"

#include <algorithm>

#include "api/dashboard/pages.hpp"
#include "api/metrics.hpp"
#include "api/rest.hpp"
#include "api/viewer.hpp"
#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::api {
namespace {

using net::error_response;
using net::HttpResponse;

constexpr std::string_view kPrefix = "/api/v1/";

/// An exchange with somebody who is not on a connection of the server's.
class Relayed final : public net::Exchange {
 public:
  explicit Relayed(OnResponse done) : done_{std::move(done)} {}
  void reply(HttpResponse response) override { done_(std::move(response)); }
  void on_hang_up(std::function<void()> /*action*/) override {}

 private:
  OnResponse done_;
};

struct Target {
  /// As it was sent, and decoded.
  std::string_view raw_path;
  std::string path;
  net::Pairs query;
};

Target split_target(std::string_view target) {
  const std::string_view path = target.substr(0, target.find('?'));
  std::optional<net::Pairs> query = net::query_of(target);
  std::optional<std::string> decoded = expr::percent_decode(path);
  if (!query || !decoded) throw expr::Error{"the address has a bad % escape, or is not UTF-8"};
  return {path, std::move(*decoded), std::move(*query)};
}

/// Each is decoded after splitting, so an id may hold an encoded slash.
std::optional<std::vector<std::string>> split_path(std::string_view path) {
  std::vector<std::string> segments;
  while (!path.empty()) {
    const std::string_view segment = path.substr(0, path.find('/'));
    const std::optional<std::string> decoded = expr::percent_decode(segment);
    if (!decoded) return std::nullopt;
    segments.push_back(expr::normalise_name(*decoded));
    path.remove_prefix(std::min(segment.size() + 1, path.size()));
  }
  return segments;
}

bool serves(const config::Rule& rule, const std::string& path, const std::string& method) {
  return std::ranges::any_of(rule.on, [&](const config::Event& event) {
    return event.kind == config::Event::Kind::request && event.name == path &&
           (event.methods.empty() ? method != "HEAD" && method != "OPTIONS"
                                  : std::ranges::find(event.methods, method) != event.methods.end());
  });
}

/// A request can lie in a buffer for minutes, long after its sender has given up and walked away.
bool is_too_late(const net::HttpRequest& request, engine::Millis now) {
  const std::string* given = net::find_value(request.headers, "x-not-after");
  if (given == nullptr) return false;
  const std::optional<double> time = expr::parse_decimal(*given);
  if (!time) throw expr::Error{"X-Not-After is a number of milliseconds since 1970"};
  return static_cast<double>(now) > *time;
}

/// It is no failure: a client that tried again would toggle twice.
HttpResponse not_saved(HttpResponse response, const std::string& problem, bool is_for_rule) {
  response.headers.emplace_back("X-Not-Saved", expr::on_one_line(problem));
  if (is_for_rule || response.status >= 400) return response;
  response.status = 202;
  const Value body = expr::parse_json(response.body, 2 * expr::limits::kValueDepth);
  for (const Value& view : body.is_array() ? body.items() : expr::Items{body}) {
    view.as_object().set("saved", false);
    view.as_object().set("warning", kNotSaved + problem);
  }
  response.body = expr::to_json(body, {}, SIZE_MAX);
  return response;
}

}  // namespace

Api::Api(Backend& backend, Site site, DashboardBackend* dashboard)
    : backend_{backend}, site_{std::move(site)}, dashboard_{dashboard} {
  if (dashboard != nullptr) live_.emplace(*dashboard, site_, [&backend] { return backend.wall_time(); });
}

void Api::send(net::Exchange& exchange, HttpResponse response, const std::string& origin) {
  response.headers.emplace_back("Cache-Control", "no-store");
  response.headers.emplace_back("X-Content-Type-Options", "nosniff");
  // What a rule answers may hold a client's own text, and must never run as this server's page.
  response.headers.emplace_back("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'");
  if (!origin.empty()) response.headers.emplace_back("Access-Control-Allow-Origin", origin);
  exchange.reply(std::move(response));
}

std::optional<HttpResponse> Api::admit(const net::HttpRequest& request, const std::string* token,
                                       Permission needed) const {
  const net::Pairs query = net::query_of(request.target).value_or(net::Pairs{});
  Caller caller;
  const auto refusal = identify(request, token != nullptr ? token : net::find_value(query, "token"),
                                backend_.engine().house().access, site_, caller);
  return refusal ? refusal : authorise(request, caller, needed);
}

void Api::handle_admitted(const net::HttpRequest& request, const OnResponse& done) {
  std::optional<HttpResponse> response;
  try {
    Target target = split_target(request.target);
    response = serve_rule(request, target.path, std::move(target.query), {std::make_shared<Relayed>(done)});
  } catch (const expr::Error& error) {
    response = error_response(400, error.what());
  }
  if (response) done(std::move(*response));
}

void Api::handle(const net::HttpRequest& request, const std::shared_ptr<net::Exchange>& exchange) {
  Caller caller;
  std::optional<HttpResponse> response;
  try {
    response = route(request, exchange, caller);
  } catch (const expr::Error& error) {
    response = error_response(400, error.what());
  }
  if (!response) return;
  if (response->status >= 400) response->body = backend_.engine().house().unloggable.redact(std::move(response->body));
  if (caller.delay.count() == 0 || dashboard_ == nullptr) return send(*exchange, std::move(*response), caller.origin);
  const auto timer = delays_.emplace(delays_.end(), dashboard_->loop());
  timer->start(caller.delay, [this, timer, exchange, refusal = std::move(*response), origin = caller.origin] {
    send(*exchange, refusal, origin);
    delays_.erase(timer);
  });
}

std::optional<HttpResponse> Api::route(const net::HttpRequest& request, const std::shared_ptr<net::Exchange>& exchange,
                                       Caller& caller) {
  const config::House& house = backend_.engine().house();
  auto [path, whole_path, query] = split_target(request.target);
  if (dashboard_ != nullptr && is_page(path)) {
    // Another site may link to a page. Which may frame it, the page's own policy says.
    if (auto refusal = check_host(request, house.access, site_)) return refusal;
    exchange->reply(serve_page(request, whole_path, house, dashboard_->places().pages));
    return std::nullopt;
  }
  if (auto refusal = identify(request, net::find_value(query, "token"), house.access, site_, caller)) return refusal;
  std::erase_if(query, [](const auto& parameter) { return parameter.first == "token"; });
  if (is_too_late(request, backend_.wall_time()))
    return error_response(408, "the request took too long to reach the server, so it was not carried out");
  if (live_ && path == "/api/v1/live") return live_->accept(request, *exchange);
  if (live_ && path == "/metrics") {
    if (auto refusal = authorise(request, caller, Permission::read)) return refusal;
    if (request.method != "GET" && request.method != "HEAD") return error_response(405, "this route takes GET, HEAD");
    return HttpResponse{
        200,
        {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
        metrics_text(backend_.engine().core(), dashboard_->totals(), live_->size(), backend_.save_problem().empty())};
  }
  if (request.method == "OPTIONS" && !caller.origin.empty()) {
    return HttpResponse{204,
                        {{"Access-Control-Allow-Methods", "GET, PUT, POST, PATCH, DELETE"},
                         {"Access-Control-Allow-Headers", "Authorization, Content-Type, X-Not-After, X-Viewer-Key"}}};
  }

  if (!path.starts_with(kPrefix)) {
    if (auto refusal =
            authorise(request, caller, house.routes.contains(whole_path) ? Permission::control : Permission::read))
      return refusal;
    return serve_rule(request, whole_path, std::move(query), {exchange, caller.origin});
  }
  const RestCall call{
      backend_,
      request,
      caller,
      split_path(path.substr(kPrefix.size())).value_or(std::vector<std::string>{}),
      std::move(query),
      dashboard_,
      [exchange, origin = caller.origin](HttpResponse late) { send(*exchange, std::move(late), origin); },
      [exchange](std::function<void()> action) { exchange->on_hang_up(std::move(action)); }};
  auto [response, wrote, is_deferred] = answer_rest(call);
  if (is_deferred) return std::nullopt;
  if (!wrote) return std::move(response);
  reply_when_saved({exchange, caller.origin}, std::move(response), true);
  return std::nullopt;
}

std::optional<HttpResponse> Api::serve_rule(const net::HttpRequest& request, const std::string& path, net::Pairs query,
                                            Waiting waiting) {
  const config::House& house = backend_.engine().house();
  const auto [first, last] = house.routes.equal_range(path);
  if (first == last)
    return error_response(404, "there is nothing at " + expr::in_quotes(path) + "; the API is under /api/v1/");
  const auto is_served = [&, first = first, last = last](const std::string& method) {
    return std::any_of(first, last, [&](const auto& route) { return serves(house.rules[route.second], path, method); });
  };
  if (!is_served(request.method)) {
    std::string allowed;
    for (const char* method : {"GET", "POST", "PUT", "PATCH", "DELETE"}) {
      if (is_served(method)) allowed += (allowed.empty() ? "" : ", ") + std::string{method};
    }
    HttpResponse refusal = error_response(405, "this path does not take " + request.method);
    refusal.headers.emplace_back("Allow", allowed);
    return refusal;
  }
  const std::string* key = net::find_value(request.headers, "x-viewer-key");
  if (key == nullptr) key = net::find_value(query, "viewer_key");
  const Value viewer = key == nullptr ? Value{} : Value{viewer_of(*key)};
  std::erase_if(query, [](const auto& parameter) { return parameter.first == "viewer_key"; });
  net::Pairs headers = request.headers;
  std::erase_if(headers, [](const auto& header) {
    return header.first.ends_with("authorization") || header.first == "cookie" || header.first == "referer" ||
           header.first == "x-viewer-key" || header.first == "x-not-after";
  });
  const Value details = expr::freeze(Value::object({{"method", request.method},
                                                    {"path", path},
                                                    {"query", object_from(query)},
                                                    {"headers", object_from(headers)},
                                                    {"body", body_of(request, false)},
                                                    {"address", request.address},
                                                    {"viewer", viewer}}));
  const std::uint64_t id = ++requests_;
  const std::shared_ptr<net::Exchange> exchange = waiting.exchange;
  waiting.is_for_rule = true;
  waiting_[id] = std::move(waiting);
  if (const engine::Verdict verdict = backend_.apply(engine::input::Request{id, details}); !verdict.ok()) {
    waiting_.erase(id);
    return error_response(static_cast<int>(verdict.status), verdict.reason);
  }
  if (waiting_.contains(id)) {
    exchange->on_hang_up([this, id] {
      if (waiting_.erase(id) > 0) backend_.apply(engine::input::Hangup{id});
    });
  }
  return std::nullopt;
}

void Api::deliver(const engine::Response& response, bool wrote) {
  auto waiting = waiting_.extract(response.request);
  if (waiting.empty()) return;
  HttpResponse reply{response.status, {}, backend_.engine().house().secrets.redact(response.body)};
  if (!response.content_type.empty()) reply.headers.emplace_back("Content-Type", response.content_type);
  reply_when_saved(std::move(waiting.mapped()), std::move(reply), wrote);
}

void Api::reply_when_saved(Waiting waiting, HttpResponse response, bool wrote) {
  if (!wrote) {
    send(*waiting.exchange, std::move(response), waiting.origin);
    return;
  }
  backend_.when_saved([waiting = std::move(waiting), response = std::move(response)](const std::string& error) {
    send(*waiting.exchange, error.empty() ? response : not_saved(response, error, waiting.is_for_rule), waiting.origin);
  });
}

}  // namespace lamplighter::api
