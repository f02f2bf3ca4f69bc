#pragma once

#include <functional>
#include <memory>

#include "adapters/kit/values.hpp"
#include "net/http_client.hpp"

namespace lamplighter::adapters::mqtt {

/// The `url` by which a Home Assistant add-on asks the Supervisor where the broker is.
inline constexpr std::string_view kSupervisorUrl = "supervisor";

/// Calls `done` with the keys `url`, `user` and `password`, or with a problem.
std::unique_ptr<net::Fetch> ask_supervisor(net::Loop& loop,
                                           std::function<void(const Value& login, const std::string& problem)> done);

}  // namespace lamplighter::adapters::mqtt
