#include "server/http/judge0/judge0.h"

#include <curl/curl.h>

#include <algorithm>
#include <type_traits>
#include <utility>

namespace assay {
namespace {

// A handler that replies with what `respond` returns. That may take the two sides of the call.
template <typename Respond, typename... Bound>
auto ReplyWith(Respond respond, Bound... bound) {
  return [=](Judge0Call& http, const CallPtr& call) {
    if constexpr (std::is_invocable_v<Respond, Bound...>) {
      http.Reply(*call, std::invoke(respond, bound...));
    } else {
      http.Reply(*call, std::invoke(respond, bound..., http, *call));
    }
  };
}

}  // namespace

Judge0::Judge0(Api& api, Options options)
    : api_(api),
      options_(std::move(options)),
      submissions_(api, options_.config, options_.callback_hosts),
      info_(api, options_.config,
            {.assay_version = options_.assay_version,
             .max_queue_size = options_.max_queue_size,
             .has_callbacks = !options_.callback_hosts.empty()}) {
  if (options_.callback_hosts.empty()) return;
  curl_global_init(CURL_GLOBAL_DEFAULT);
  callback_sender_.emplace(api.parts(), options_.callback_hosts, options_.callback_authorities);
}

std::vector<Judge0::Route> Judge0::MakeRoutes() const {
  using enum CallKind;
  using enum Role;
  const auto* const runs = &submissions_;
  const auto* const info = &info_;
  const Handler nothing = ReplyWith([] { return HttpResponse(); });
  // The first that matches counts.
  return {
      {"POST /submissions", "Judge0.Create", kSubmit, kSubmitting,
       std::bind_front(&SubmissionRoutes::Create, runs)},
      {"POST /submissions/batch", "Judge0.CreateBatch", kSubmit, kSubmitting,
       ReplyWith(&SubmissionRoutes::CreateBatch, runs)},
      {"GET /submissions/batch", "Judge0.GetBatch", kSubmit, kRecords,
       ReplyWith(&SubmissionRoutes::GetBatch, runs)},
      {"GET /submissions/*", "Judge0.Get", kSubmit, kRecords,
       ReplyWith(&SubmissionRoutes::Get, runs)},
      {"GET /submissions", "Judge0.List", kJudge, kComputing,
       ReplyWith(&SubmissionRoutes::List, runs)},
      {"DELETE /submissions/*", "Judge0.Delete", kAdmin, kComputing,
       ReplyWith(&SubmissionRoutes::Delete, runs)},
      {"GET /languages", "Judge0.Languages", kSubmit, kComputing,
       ReplyWith(&InfoRoutes::Languages, info)},
      {"GET /languages/all", "Judge0.Languages", kSubmit, kComputing,
       ReplyWith(&InfoRoutes::Languages, info)},
      {"GET /languages/*", "Judge0.Language", kSubmit, kComputing,
       ReplyWith(&InfoRoutes::OneLanguage, info)},
      {"GET /statuses", "Judge0.Statuses", kSubmit, kRecords, ReplyWith(&InfoRoutes::Statuses)},
      {"GET /about", "Judge0.About", kSubmit, kRecords, ReplyWith(&InfoRoutes::About, info)},
      {"GET /version", "Judge0.Version", kSubmit, kRecords,
       ReplyWith([] { return TextResponse(std::string(kJudge0Version)); })},
      {"GET /license", "Judge0.License", kSubmit, kRecords, ReplyWith(&InfoRoutes::License)},
      {"GET /isolate", "Judge0.Isolate", kSubmit, kRecords, ReplyWith(&InfoRoutes::Isolate, info)},
      {"GET /config_info", "Judge0.ConfigInfo", kSubmit, kRecords,
       ReplyWith(&InfoRoutes::ConfigInfo, info)},
      {"GET /system_info", "Judge0.SystemInfo", kMonitor, kComputing,
       ReplyWith(&InfoRoutes::SystemInfo)},
      {"GET /statistics", "Judge0.Statistics", kMonitor, kComputing,
       ReplyWith(&InfoRoutes::Statistics, info)},
      {"GET /workers", "Judge0.Workers", kMonitor, kComputing,
       ReplyWith(&InfoRoutes::Workers, info)},
      {"POST /authenticate", "Judge0.Authenticate", kSubmit, kRecords, nothing},
      {"POST /authorize", "Judge0.Authorize", kJudge, kRecords, nothing},
  };
}

bool Judge0::Serve(const ExchangePtr& exchange) const {
  const HttpRequest& request = exchange->request();
  const std::string line = absl::StrCat(request.verb, " ", request.path);
  const std::string with_star = line.substr(0, line.rfind('/')) + "/*";
  const auto route = std::ranges::find_if(
      routes_, [&](const Route& one) { return one.pattern == line || one.pattern == with_star; });
  if (route == routes_.end()) return false;

  const bool takes_second_token = route->least_role >= Role::kJudge;
  auto* const http = new Judge0Call(exchange, takes_second_token ? &api_.gate() : nullptr);
  // Calls that wait get places of their own. The body comes too late to say so.
  const auto wait = request.query.find("wait");
  const bool waits =
      route->kind == CallKind::kSubmitting && wait != request.query.end() && wait->second == "true";
  const CallKind kind = waits ? CallKind::kRunning : route->kind;
  const auto start = [http, threads = api_.ThreadsFor(kind),
                      &handle = route->handle](const CallPtr& call) {
    threads->Post([http, &handle, call] {
      absl::Status ready = call->stop().Check();
      if (ready.ok()) ready = http->ReadParameters();
      ready.ok() ? handle(*http, call) : call->Finish(ready);
    });
    return absl::OkStatus();
  };
  http->Start(api_,
              {.name = route->name, .kind = kind, .least_role = route->least_role, .start = start});
  return true;
}

}  // namespace assay
