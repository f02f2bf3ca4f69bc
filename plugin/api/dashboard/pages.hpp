#pragma once

#include <filesystem>

#include "model/house.hpp"
#include "net/http.hpp"

namespace lamplighter::api {

inline bool is_page(std::string_view path) { return path == "/" || path.starts_with("/ui/"); }

/// The dashboard's own files, and those of the packs' views. They hold nothing of the house, so they
/// need no token. `path` is decoded.
net::HttpResponse serve_page(const net::HttpRequest& request, const std::string& path, const config::House& house,
                             const std::filesystem::path& pages);

/// The address of a file of a pack's view, from the dashboard's page; null if there is no such file.
expr::Value view_address(const config::PackInstance& pack, const char* file);

}  // namespace lamplighter::api
