#include "api/dashboard/pages.hpp"

#include <algorithm>
#include <array>

#include "api/dashboard/files.hpp"
#include "config/yaml/files.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::api {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPacks = "/ui/packs/";

/// Nothing else is served.
constexpr auto kTypes =
    std::to_array<std::pair<std::string_view, std::string_view>>({{".js", "text/javascript; charset=utf-8"},
                                                                  {".mjs", "text/javascript; charset=utf-8"},
                                                                  {".css", "text/css; charset=utf-8"},
                                                                  {".html", "text/html; charset=utf-8"},
                                                                  {".txt", "text/plain; charset=utf-8"},
                                                                  {".json", "application/json"},
                                                                  {".map", "application/json"},
                                                                  {".webmanifest", "application/manifest+json"},
                                                                  {".svg", "image/svg+xml"},
                                                                  {".png", "image/png"},
                                                                  {".jpg", "image/jpeg"},
                                                                  {".jpeg", "image/jpeg"},
                                                                  {".gif", "image/gif"},
                                                                  {".webp", "image/webp"},
                                                                  {".ico", "image/x-icon"},
                                                                  {".woff2", "font/woff2"},
                                                                  {".mp3", "audio/mpeg"},
                                                                  {".ogg", "audio/ogg"},
                                                                  {".wav", "audio/wav"}});

std::string policy_for(const config::Access& access) {
  std::string policy =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; media-src "
      "'self'; "
      "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";
  for (const std::string& origin : access.origins) {
    if (origin.find_first_of(";, \r\n") == std::string::npos) policy += ' ' + origin;
  }
  return policy;
}

/// Empty unless it is a visible file that really lies below the folder.
fs::path file_below(const fs::path& folder, std::string_view relative) {
  if (folder.empty() || relative.find('\0') != std::string_view::npos) return {};
  std::error_code problem;
  const fs::path file = fs::canonical(folder / relative, problem);
  const fs::path inside = problem ? fs::path{} : file.lexically_relative(fs::canonical(folder, problem));
  const bool is_visible = !inside.empty() && std::ranges::none_of(inside, [](const fs::path& part) {
    return part.string().starts_with('.');
  });
  return is_visible && fs::is_regular_file(file, problem) ? file : fs::path{};
}

fs::path file_for(std::string_view path, const config::House& house, const fs::path& pages) {
  if (!path.starts_with(kPacks))
    return file_below(pages, path == "/" ? "index.html" : path.substr(std::string_view{"/ui/"}.size()));
  path.remove_prefix(kPacks.size());
  const std::size_t slash = path.find('/');
  const auto pack = std::ranges::find(house.packs, path.substr(0, slash), &config::PackInstance::name);
  return pack == house.packs.end() || slash == std::string_view::npos
             ? fs::path{}
             : file_below(fs::path{pack->folder} / "view", path.substr(slash + 1));
}

}  // namespace

net::HttpResponse serve_page(const net::HttpRequest& request, const std::string& path, const config::House& house,
                             const fs::path& pages) {
  if (request.method != "GET" && request.method != "HEAD") return net::error_response(405, "a page takes GET");
  const fs::path file = file_for(path, house, pages);
  const auto* type =
      std::ranges::find(kTypes, expr::to_lower(file.extension().string()), &decltype(kTypes)::value_type::first);
  if (type == kTypes.end())
    return net::error_response(
        404, path == "/"
                 ? "this program was built without its pages, or moved away from them; the API is under /api/v1/"
                 : "there is no such page");
  net::HttpResponse response;
  try {
    response.body = config::Files{}.read(file);
  } catch (const std::runtime_error&) {
    return net::error_response(500, "the page cannot be read, or is larger than 32 MiB");
  }
  const std::string tag = entity_tag(response.body);
  response.headers = {{"Content-Type", std::string{type->second}},
                      {"ETag", tag},
                      {"Cache-Control", "no-cache"},
                      {"X-Content-Type-Options", "nosniff"},
                      {"Referrer-Policy", "same-origin"},
                      {"Content-Security-Policy", policy_for(house.access)}};
  const std::string* cached = net::find_value(request.headers, "if-none-match");
  if (cached != nullptr && cached->ends_with(tag)) response.status = 304;
  return response;
}

expr::Value view_address(const config::PackInstance& pack, const char* file) {
  if (file_below(fs::path{pack.folder} / "view", file).empty()) return {};
  return std::string{kPacks.substr(1)} + expr::percent_encode(pack.name) + '/' + file;
}

}  // namespace lamplighter::api
