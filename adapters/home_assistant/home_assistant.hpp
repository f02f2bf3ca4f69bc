#pragma once

#include "adapters/adapter.hpp"

namespace lamplighter::adapters {

AdapterType home_assistant_type();
/// The address of the WebSocket, from such an adapter's settings. Throws expr::Error.
net::Url home_assistant_socket(const Value& settings);

}  // namespace lamplighter::adapters
