#include "server/http/browser_policy.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "re2/re2.h"
#include "server/text/escape.h"

namespace assay {
namespace {

bool HasIgnoringCase(const std::vector<std::string>& list, std::string_view text) {
  return std::ranges::any_of(
      list, [&](const std::string& entry) { return absl::EqualsIgnoreCase(entry, text); });
}

}  // namespace

absl::Status BrowserPolicy::Validate() const {
  static const LazyRE2 kOrigin = {R"(\*|[a-z][a-z\d+.-]*://[^/\s*]+)"};
  for (const std::string& origin : origins) {
    if (RE2::FullMatch(origin, *kOrigin)) continue;
    return absl::InvalidArgumentError(
        Quote(origin) + " is not an origin, such as https://ide.example.org, or * for all");
  }
  return absl::OkStatus();
}

absl::Status BrowserPolicy::Check(const HttpRequest& request) const {
  if (HasIgnoringCase(origins, "*")) return absl::OkStatus();
  const std::optional<std::string_view> origin = request.Header("origin");
  // An image or a script is fetched without an origin.
  const std::string_view site = request.Header("sec-fetch-site").value_or("none");
  if (origin ? !HasIgnoringCase(origins, *origin) : site == "cross-site" || site == "same-site") {
    return absl::PermissionDeniedError(
        absl::StrCat("pages of ", Printable(origin.value_or("other sites"), 200),
                     " may not call this server; see --allow-origin"));
  }
  static const LazyRE2 kPort = {R"(:\d*$)"};
  static const LazyRE2 kNobodysName = {R"([^.]*|[\d.]+|\[.*\]|.*\.localhost)"};
  std::string host(request.Header("host").value_or(""));
  RE2::Replace(&host, *kPort, "");
  if (!checks_host || RE2::FullMatch(host, *kNobodysName) || HasIgnoringCase(hosts, host)) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      absl::StrCat("without --tokens, this server does not answer to the name ", Quote(host),
                   "; see --allow-host"));
}

HttpHeaders CorsHeadersFor(const HttpRequest& request) {
  HttpHeaders headers = {{"Vary", "Origin"}};
  const std::optional<std::string_view> origin = request.Header("origin");
  if (!origin) return headers;
  headers.emplace_back("Access-Control-Allow-Origin", *origin);
  if (request.verb != "OPTIONS") return headers;
  headers.emplace_back("Access-Control-Allow-Methods", "GET, POST, DELETE");
  headers.emplace_back("Access-Control-Allow-Headers",
                       request.Header("access-control-request-headers").value_or(""));
  headers.emplace_back("Access-Control-Max-Age", "7200");
  return headers;
}

}  // namespace assay
