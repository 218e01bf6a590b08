#include "server/http/judge0/callback_sender.h"

#include <curl/curl.h>

#include <memory>
#include <string>
#include <utility>

#include "boost/json/serialize.hpp"
#include "server/http/judge0/submission_json.h"

namespace assay {
namespace {

// It follows no redirect and uses no proxy, since either could lead to a host that is not listed.
absl::StatusOr<int> PutJson(const std::string& url, const std::string& body,
                            const Path& authorities) {
  const std::unique_ptr<CURL, void (*)(CURL*)> owned(curl_easy_init(), curl_easy_cleanup);
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:"),
      curl_slist_free_all);
  const curl_write_callback discard = [](char*, size_t, size_t bytes, void*) { return bytes; };
  CURL* const curl = owned.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_CAINFO, authorities.c_str());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, absl::ToInt64Milliseconds(CallbackSender::kTimeout));
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, "PUT");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "Assay");
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
  const CURLcode result = curl_easy_perform(curl);
  if (result != CURLE_OK) return absl::UnavailableError(curl_easy_strerror(result));
  int64_t code = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
  return static_cast<int>(code);
}

}  // namespace

CallbackSender::CallbackSender(const ServiceParts& parts, CallbackHosts hosts, Path authorities)
    : parts_(parts),
      hosts_(std::move(hosts)),
      authorities_(std::move(authorities)),
      starter_(absl::Milliseconds(100), [this] { StartDue(); }) {}

void CallbackSender::StartDue() {
  while (sending_ < kMaxSending && !parts_.shutdown.requested()) {
    // An outage has its own line in the log, and the callbacks stay due.
    const auto due =
        ClaimCallbacks(parts_.storage.connections(), kMaxSending - sending_, 3 * kTimeout);
    if (!due.ok() || due->empty()) return;
    for (const Callback& callback : *due) {
      ++sending_;
      threads_.Post([this, callback] {
        Try(callback);
        --sending_;
      });
    }
  }
}

void CallbackSender::Try(const Callback& callback) {
  const absl::StatusOr<int> code = Send(callback);
  const bool may_pass_later =
      code.ok() ? *code >= 500 || *code == 408 || *code == 429 : !absl::IsNotFound(code.status());
  const bool tries_again = may_pass_later && callback.tries < kMaxTries;
  Connections& connections = parts_.storage.connections();
  // If this fails, it is due again when the claim ends.
  (tries_again ? PostponeCallback(connections, callback.submission_id,
                                  absl::Seconds(1 << (callback.tries - 1)))
               : RemoveCallback(connections, callback.submission_id))
      .IgnoreError();
  const bool was_taken = code.ok() && *code < 300;
  const std::string_view failure = tries_again ? "callback_delayed" : "callback_failed";
  // The URL may hold a secret.
  parts_.log.Write(was_taken ? Log::Level::kInfo : Log::Level::kWarning,
                   was_taken ? "callback_sent" : failure,
                   {{.key = "submission", .value = SubmissionName(callback.submission_id)},
                    {.key = "tries", .value = callback.tries},
                    {.key = "code", .value = code.value_or(0)},
                    {.key = "error", .value = code.status().message()}});
}

absl::StatusOr<int> CallbackSender::Send(const Callback& callback) const {
  RETURN_IF_ERROR(hosts_.Check(callback.url));  // The list may have changed since.
  ASSIGN_OR_RETURN(const v1::Submission record,
                   parts_.records.Get(SubmissionName(callback.submission_id)));
  ASSIGN_OR_RETURN(const Judge0View view, Judge0View::Of("", /*is_base64=*/true));
  // The receiver is the caller's, so it learns no more than the weakest caller would.
  ASSIGN_OR_RETURN(const v1::Submission shown,
                   ShownTo({.name = record.caller(), .role = Role::kSubmit}, record));
  ASSIGN_OR_RETURN(const json::object body, view.Show(shown));
  return PutJson(callback.url, json::serialize(body), authorities_);
}

}  // namespace assay
