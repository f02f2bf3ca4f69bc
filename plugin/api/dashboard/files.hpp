#pragma once

#include <filesystem>
#include <string>

#include "api/dashboard/versions.hpp"
#include "expr/value.hpp"
#include "net/http.hpp"

/// The house's files, as the editor may see and change them: YAML below the house's folder, but
/// nothing hidden and no secrets, wherever a link may lead.
namespace lamplighter::api {

std::filesystem::path folder_of_house(const std::filesystem::path& house);
/// From the house's folder if it is below that; otherwise as it is.
std::string path_in_house(const std::filesystem::path& house, const std::filesystem::path& file);
bool is_editable(const std::filesystem::path& house, const std::string& path);

expr::Value list_files(const std::filesystem::path& house);
net::HttpResponse read_file(const std::filesystem::path& house, const std::string& path);
/// The list of a file's earlier versions, or the bytes of one.
net::HttpResponse read_versions(const std::filesystem::path& house, const Versions& versions, const std::string& path,
                                const std::string& version);
/// What it replaces is kept first. All or nothing, and only if the request's `If-Match` or `If-None-Match` holds.
net::HttpResponse write_file(const std::filesystem::path& house, const Versions& versions, const std::string& path,
                             const net::HttpRequest& request);
/// Only if the request's `If-Match` holds. Of a link, the link alone goes.
net::HttpResponse delete_file(const std::filesystem::path& house, const Versions& versions, const std::string& path,
                              const net::HttpRequest& request);
/// It never replaces a file.
net::HttpResponse move_file(const std::filesystem::path& house, const Versions& versions, const std::string& path,
                            const std::string& to);

std::string entity_tag(std::string_view bytes);

}  // namespace lamplighter::api
