#pragma once

#include <string>

#include "api/dashboard/dashboard.hpp"

namespace lamplighter::api {

/// In Prometheus's text format. What is unknown or private has no sample.
std::string metrics_text(const engine::HouseView& view, const DashboardBackend::Totals& totals,
                         std::size_t live_clients, bool is_saving);

}  // namespace lamplighter::api
