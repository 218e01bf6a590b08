#include "server/http/judge0/callback_hosts.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/text/escape.h"

namespace assay {
namespace {

constexpr size_t kMaxUrlBytes = 4096;

class ParsedUrl {
 public:
  explicit ParsedUrl(const std::string& text)
      : is_valid_(!absl::StrContains(text, '\0') &&
                  curl_url_set(url_.get(), CURLUPART_URL, text.c_str(), 0) == CURLUE_OK) {}

  // In lower case. Empty if it is missing, or the URL is not valid.
  std::string Part(CURLUPart part, unsigned flags = 0) const {
    char* text = nullptr;
    if (!is_valid_ || curl_url_get(url_.get(), part, &text, flags) != CURLUE_OK) return "";
    const std::unique_ptr<char, void (*)(void*)> owned(text, curl_free);
    return absl::AsciiStrToLower(text);
  }

 private:
  const std::unique_ptr<CURLU, void (*)(CURLU*)> url_{curl_url(), curl_url_cleanup};
  const bool is_valid_;
};

}  // namespace

absl::StatusOr<CallbackHosts> CallbackHosts::Parse(const std::vector<std::string>& entries) {
  CallbackHosts hosts;
  for (const std::string& entry : entries) {
    const ParsedUrl url("http://" + entry);
    const std::string host = url.Part(CURLUPART_HOST);
    if (host.empty() || entry.find_first_of("/@?#*") != std::string::npos) {
      return absl::InvalidArgumentError(Quote(entry) + " is neither HOST nor HOST:PORT");
    }
    const std::string port = url.Part(CURLUPART_PORT);
    hosts.entries_.push_back(port.empty() ? host : absl::StrCat(host, ":", port));
  }
  return hosts;
}

absl::Status CallbackHosts::Check(const std::string& url) const {
  if (empty()) return absl::InvalidArgumentError("setting callback is not allowed");
  if (url.size() > kMaxUrlBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("is too long (maximum is ", kMaxUrlBytes, " bytes)"));
  }
  const ParsedUrl parsed(url);
  const std::string scheme = parsed.Part(CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") {
    return absl::InvalidArgumentError("is not an HTTP or HTTPS URL");
  }
  const std::string host = parsed.Part(CURLUPART_HOST);
  const std::string with_port =
      absl::StrCat(host, ":", parsed.Part(CURLUPART_PORT, CURLU_DEFAULT_PORT));
  if (std::ranges::count(entries_, host) + std::ranges::count(entries_, with_port) > 0)
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("setting callback to ", Printable(with_port, 300), " is not allowed"));
}

}  // namespace assay
