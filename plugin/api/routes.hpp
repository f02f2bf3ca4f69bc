#pragma once

#include <array>
#include <span>
#include <string_view>

#include "api/rest.hpp"

/// The table of REST routes, which also gives the OpenAPI description.
namespace lamplighter::api {

struct Route {
  /// Its segments, with spaces between. One in braces stands for any.
  std::string_view pattern;
  std::string_view methods;
  Permission needs;
  RestAnswer (*answer)(const RestCall&);
  std::string_view summary;
  /// The names of its query parameters.
  std::string_view parameters = {};
};

inline constexpr std::string_view kRead = "GET HEAD";
inline constexpr std::string_view kWrite = "GET PUT POST";

/// In rest.cpp.
std::span<const Route> house_routes();
/// In dashboard_routes.cpp. They need a DashboardBackend.
std::span<const Route> dashboard_routes();
/// In moving_routes.cpp and setup_routes.cpp. So do these.
std::span<const Route> moving_routes();
std::span<const Route> setup_routes();
inline auto all_routes() { return std::array{house_routes(), dashboard_routes(), moving_routes(), setup_routes()}; }

/// Answers with the result of DashboardBackend::check_draft, with every secret masked.
RestAnswer in_other_process(const RestCall& call, const std::string& task, const Value& details,
                            const WatchClient& watch);

/// With every secret masked.
RestAnswer json(const RestCall& call, const Value& value);
Value openapi_document();

}  // namespace lamplighter::api
