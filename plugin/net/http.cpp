#include "net/http.hpp"

#include <algorithm>
#include <array>
#include <boost/url/parse.hpp>
#include <boost/url/url_view.hpp>

#include "expr/json.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::net {
namespace {

struct Scheme {
  std::string_view name;
  std::uint16_t port;
  bool secure;
};

constexpr auto kSchemes = std::to_array<Scheme>({{"http", 80, false},
                                                 {"https", 443, true},
                                                 {"ws", 80, false},
                                                 {"wss", 443, true},
                                                 {"mqtt", 1883, false},
                                                 {"mqtts", 8883, true}});

/// Encodes what people type in a path or query although an address may not hold it, as browsers do.
std::string tidy(std::string_view text) {
  const std::size_t path = std::min(text.find_first_of("/?", text.find("://") + 3), text.size());
  std::string tidied{text.substr(0, path)};
  for (const char& byte : text.substr(path)) {
    const bool is_allowed =
        byte > ' ' && byte < 0x7F && std::string_view{"\"<>\\^`{|}[]"}.find(byte) == std::string_view::npos;
    tidied += is_allowed ? std::string{byte} : expr::percent_encode({&byte, 1});
  }
  return tidied;
}

}  // namespace

const std::string* find_value(const Pairs& pairs, std::string_view name) {
  const auto found = std::ranges::find(pairs, name, &Pairs::value_type::first);
  return found == pairs.end() ? nullptr : &found->second;
}

std::optional<Pairs> parse_query(std::string_view query) {
  Pairs pairs;
  while (!query.empty()) {
    std::string pair{query.substr(0, query.find('&'))};
    query.remove_prefix(std::min(pair.size() + 1, query.size()));
    std::ranges::replace(pair, '+', ' ');
    const std::size_t equals = std::min(pair.find('='), pair.size());
    std::optional<std::string> name = expr::percent_decode(pair.substr(0, equals));
    std::optional<std::string> value = expr::percent_decode(pair.substr(std::min(equals + 1, pair.size())));
    if (!name || !value) return std::nullopt;
    if (!pair.empty()) pairs.emplace_back(std::move(*name), std::move(*value));
  }
  return pairs;
}

std::optional<Pairs> query_of(std::string_view target) {
  const std::size_t mark = target.find('?');
  return mark == std::string_view::npos ? Pairs{} : parse_query(target.substr(mark + 1));
}

HttpResponse error_response(int status, std::string_view message) {
  return {status,
          {{"Content-Type", "application/json"}},
          expr::to_json(expr::Value::object({{"error", expr::repair_utf8(message)}}))};
}

Url parse_url(std::string_view text) {
  const std::string tidied = tidy(expr::trim(text));
  const auto parsed = boost::urls::parse_uri(tidied);
  if (!parsed || parsed->encoded_host().empty())
    throw std::runtime_error{"this is not an address like http://host:port/path"};
  const std::string scheme = expr::to_lower(std::string{parsed->scheme()});
  const auto* known = std::ranges::find(kSchemes, scheme, &Scheme::name);
  if (known == kSchemes.end()) throw std::runtime_error{"an address cannot start with " + scheme + "://"};
  if (parsed->has_port() && parsed->port_number() == 0) throw std::runtime_error{"a port is from 1 to 65535"};
  Url url{.scheme = scheme,
          .endpoint = {parsed->host_address(), parsed->has_port() ? parsed->port_number() : known->port, known->secure},
          .authority = std::string{parsed->encoded_host_and_port()},
          .target = std::string{parsed->encoded_target()},
          .user = parsed->user(),
          .password = parsed->password()};
  if (!url.target.starts_with('/')) url.target.insert(0, "/");
  return url;
}

}  // namespace lamplighter::net
