#include "adapters/mqtt/supervisor.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

std::string variable_or(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : value;
}

}  // namespace

std::unique_ptr<net::Fetch> ask_supervisor(net::Loop& loop,
                                           std::function<void(const Value& login, const std::string& problem)> done) {
  net::HttpRequest request{.method = "GET",
                           .target = variable_or("SUPERVISOR_API", "http://supervisor") + "/services/mqtt"};
  request.headers.emplace_back("Authorization", "Bearer " + variable_or("SUPERVISOR_TOKEN", ""));
  const auto take = [done = std::move(done)](const net::HttpResponse& response, const std::string& error) {
    if (!error.empty()) return done({}, "the Supervisor did not answer: " + error);
    const Value body = config::parse_payload(response.body);
    const Value& data = body["data"];
    if (response.status != 200 || !data["host"].is_string() || !data["port"].is_number())
      return done({}, fmt::format("the Supervisor offers no broker ({} {}); is the Mosquitto add-on running?",
                                  response.status, text_of(body["message"])));
    const std::string url = fmt::format("{}://{}:{}", expr::to_truth(data["ssl"]) ? "mqtts" : "mqtt",
                                        text_of(data["host"]), text_of(data["port"]));
    done(Attributes{}.add("url", url).add("user", data["username"]).add("password", data["password"]).take(), {});
  };
  return std::make_unique<net::Fetch>(loop, request, net::FetchOptions{}, take);
}

}  // namespace lamplighter::adapters::mqtt
