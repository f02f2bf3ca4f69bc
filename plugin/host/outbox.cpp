#include "host/outbox.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::host {
namespace {

using expr::Value;
using Kind = engine::Outgoing::Kind;

/// These add up to about an hour.
constexpr int kMostRetries = 17;
constexpr std::chrono::seconds kFirstRetry{5};
constexpr std::chrono::seconds kLongestRetry{300};
constexpr std::size_t kMostRunning = 32;
constexpr std::size_t kMostQueued = 1'000;
constexpr std::size_t kMostQueuedBytes = 64U << 20U;

std::string text_of(const Value& value) { return value.is_null() ? "" : expr::to_text(value); }

std::chrono::milliseconds timeout_of(const Value& fields, expr::Millis usual) {
  return std::chrono::milliseconds{fields["timeout"].is_number() ? expr::to_integer(fields["timeout"].as_number())
                                                                 : usual};
}

Value reply_value(const net::HttpResponse& response) {
  Value headers = Value::object();
  for (const auto& [name, value] : response.headers) headers.as_object().set(name, value);
  const Value text = expr::repair_utf8(response.body);
  Value body;
  try {
    body =
        text_of(headers["content-type"]).find("json") != std::string::npos ? expr::parse_json(response.body, 64) : text;
  } catch (const expr::Error&) {
    body = text;
  }
  return expr::freeze(
      Value::object({{"status", response.status}, {"headers", std::move(headers)}, {"body", std::move(body)}}));
}

net::HttpRequest notification(const config::Notifier& notifier, const Value& fields) {
  net::HttpRequest request{.method = "POST", .target = notifier.url};
  if (!notifier.token.empty()) request.headers.emplace_back("Authorization", "Bearer " + notifier.token);
  if (notifier.type == config::Notifier::Type::webhook) {
    request.headers.emplace_back("Content-Type", "application/json");
    request.body = expr::to_json(
        Value::object({{"message", fields["message"]}, {"title", fields["title"]}, {"data", fields["data"]}}));
    return request;
  }
  // ntfy takes each of its headers as a query parameter too, and there any text is safe.
  const auto add = [&](std::string_view name, const Value& value) {
    // It takes `tags` with commas between them, and `actions` as JSON.
    const bool is_json = value.is_object() || std::ranges::any_of(value.items(), &Value::is_container);
    request.target +=
        fmt::format("{}{}={}", request.target.find('?') == std::string::npos ? '?' : '&', expr::percent_encode(name),
                    expr::percent_encode(is_json ? expr::to_json(value) : expr::to_text(value)));
  };
  if (!fields["title"].is_null()) add("title", fields["title"]);
  for (const auto& [name, value] : fields["data"].members()) add(name.as_text(), value);
  request.headers.emplace_back("Content-Type", "text/plain; charset=utf-8");
  request.body = text_of(fields["message"]);
  return request;
}

}  // namespace

void Outbox::send(const engine::Outgoing& outgoing, const config::House& house, const OnDone& done) {
  try {
    switch (outgoing.kind) {
      case Kind::http: http(outgoing.fields, done); break;
      case Kind::notify: notify(outgoing, house, done); break;
      case Kind::exec: exec(outgoing.fields, house, done); break;
      default: to_adapter(house.adapters[outgoing.adapter].name, outgoing, done);
    }
  } catch (const expr::Error& error) {
    done({}, error.what());
  }
}

void Outbox::to_adapter(std::string_view name, const engine::Outgoing& outgoing, OnDone done) {
  if (adapters::Adapter* adapter = find_adapter_(name)) {
    adapter->send(outgoing, std::move(done));
  } else {
    done({}, "there is no adapter " + expr::in_quotes(name));
  }
}

void Outbox::enqueue(Job job, std::size_t bytes, const OnDone& done) {
  if (queue_.size() == kMostQueued) {
    done({}, "1,000 requests and programs are waiting already");
    return;
  }
  if (queued_bytes_ + bytes > kMostQueuedBytes) return done({}, "64 MiB of requests and programs are waiting already");
  queued_bytes_ += bytes;
  queue_.emplace_back(std::move(job), bytes);
  start_queued();
}

void Outbox::start_queued() {
  for (; !queue_.empty() && running_.size() < kMostRunning; queue_.pop_front()) {
    const std::uint64_t id = ++started_;
    queued_bytes_ -= queue_.front().second;
    running_[id] = queue_.front().first([this, id] {
      running_.erase(id);
      start_queued();
    });
  }
}

void Outbox::fetch(net::HttpRequest request, net::FetchOptions options, const OnDone& done) {
  const std::size_t bytes = request.target.size() + request.body.size();
  const auto start = [this, request = std::move(request), options = std::move(options),
                      done](const std::function<void()>& release) {
    return std::make_shared<net::Fetch>(
        loop_, request, options, [done, release](const net::HttpResponse& response, const std::string& error) {
          release();
          if (!error.empty()) return done({}, error);
          done(reply_value(response),
               response.status / 100 == 2 ? "" : fmt::format("the server answered {}", response.status));
        });
  };
  enqueue(start, bytes, done);
}

void Outbox::http(const Value& fields, const OnDone& done) {
  const Value& body = fields["body"];
  net::HttpRequest request{.method = body.is_null() ? "GET" : "POST", .target = text_of(fields["url"])};
  if (!fields["method"].is_null()) request.method = text_of(fields["method"]);
  if (!body.is_null()) request.body = body.is_string() ? text_of(body) : expr::to_json(body);
  bool has_type = false;
  for (const auto& [name, value] : fields["headers"].members()) {
    has_type |= expr::to_lower(name.as_text()) == "content-type";
    request.headers.emplace_back(name.as_text(), text_of(value));
  }
  if (!has_type && !body.is_null())
    request.headers.emplace_back("Content-Type", body.is_string() ? "text/plain; charset=utf-8" : "application/json");
  if (!fields["user"].is_null()) {
    request.headers.emplace_back(
        "Authorization", "Basic " + expr::base64_encode(text_of(fields["user"]) + ':' + text_of(fields["password"])));
  }
  const net::Trust trust{fields["verify"].is_null() || fields["verify"].as_bool(), text_of(fields["ca_file"])};
  fetch(std::move(request), {.timeout = timeout_of(fields, 10 * expr::kSecond), .trust = trust}, done);
}

void Outbox::deliver(std::function<void(const OnDone&)> send, bool may_retry, const OnDone& done, int tries) {
  const std::function<void(const OnDone&)> now = send;
  now([this, send = std::move(send), may_retry, done, tries](const Value& value, const std::string& error) {
    const double status = value["status"].is_number() ? value["status"].as_number() : 0;
    const bool is_refused = status >= 300 && status < 500 && status != 429;
    const bool retries =
        !error.empty() && may_retry && !is_refused && tries < kMostRetries && retries_.size() < kMostQueued;
    if (tries == 0) done(value, retries ? error + "; it is tried again for an hour" : error);
    if (!retries) return;
    const auto timer = retries_.emplace(retries_.end(), loop_);
    timer->start(std::min<std::chrono::seconds>(kFirstRetry * (1 << tries), kLongestRetry), [this, timer, send, tries] {
      deliver(send, true, {}, tries + 1);
      retries_.erase(timer);
    });
  });
}

void Outbox::notify(const engine::Outgoing& outgoing, const config::House& house, OnDone done) {
  std::vector<std::string> names;
  for (const Value& name : outgoing.fields["to"].items()) names.emplace_back(name.as_text());
  for (const config::Notifier& notifier : house.notifiers) {
    if (outgoing.fields["to"].is_null()) names.push_back(notifier.name);
  }
  struct Tally {
    std::size_t left;
    std::string errors;
  };
  // One more than there are, so that it cannot end before all have begun.
  const auto tally = std::make_shared<Tally>(Tally{names.size() + 1});
  const auto count = [tally, done = std::move(done)](const std::string& name, const std::string& error) {
    if (!error.empty()) tally->errors += fmt::format("{}{}: {}", tally->errors.empty() ? "" : "; ", name, error);
    if (--tally->left == 0) done({}, tally->errors);
  };
  for (const std::string& name : names) {
    const OnDone one_done = [count, name](const Value& /*value*/, const std::string& error) { count(name, error); };
    const auto notifier = std::ranges::find(house.notifiers, name, &config::Notifier::name);
    if (const std::size_t mark = name.find('>'); mark != std::string::npos) {
      Value fields = expr::working_copy(outgoing.fields);
      fields.as_object().set("to", name.substr(mark + 1));
      const engine::Outgoing own{.kind = Kind::notify, .fields = expr::freeze(std::move(fields))};
      deliver([this, hub = name.substr(0, mark), own](const OnDone& sent) { to_adapter(hub, own, sent); },
              outgoing.ticket == 0, one_done);
    } else if (notifier != house.notifiers.end()) {
      deliver(
          [this, request = notification(*notifier, outgoing.fields)](const OnDone& sent) { fetch(request, {}, sent); },
          outgoing.ticket == 0, one_done);
    } else {
      count(name, "there is no such notifier");
    }
  }
  count({}, {});
}

void Outbox::exec(const Value& fields, const config::House& house, const OnDone& done) {
  const auto program = house.executables.find(fields["program"].as_text());
  if (program == house.executables.end()) throw expr::Error{"that program is no longer listed"};
  std::vector<std::string> arguments{program->second};
  for (const Value& argument : fields["arguments"].items()) arguments.emplace_back(argument.as_text());
  const auto start = [this, arguments, timeout = timeout_of(fields, 30 * expr::kSecond),
                      done](const std::function<void()>& release) {
    return std::make_shared<Process>(loop_, arguments, timeout, [done, release](const Process::Ending& ending) {
      release();
      done(expr::freeze(Value::object({{"status", ending.status < 0 ? Value{} : Value{ending.status}},
                                       {"output", expr::repair_utf8(ending.output)},
                                       {"errors", expr::repair_utf8(ending.errors)}})),
           ending.problem);
    });
  };
  enqueue(start, expr::weight_of(fields), done);
}

}  // namespace lamplighter::host
