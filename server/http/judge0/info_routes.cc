#include "server/http/judge0/info_routes.h"

#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "re2/re2.h"
#include "server/http/judge0/callback_sender.h"
#include "server/http/judge0/languages.h"
#include "server/http/judge0/submission_json.h"
#include "server/judging/run_request.h"
#include "server/languages/entry_point.h"
#include "server/os/host.h"
#include "server/task/id.h"

namespace assay {

absl::StatusOr<json::array> InfoRoutes::OfferedLanguages(const StopToken& stop) const {
  v1::GetHostRequest request;
  request.set_skip_self_tests(true);
  ASSIGN_OR_RETURN(const v1::Host host, api_.DescribeHost(request, stop));
  std::map<std::string, std::string, std::less<>> toolchains = {{kProjectLanguage, ""}};
  const auto add_languages_of = [&](const v1::Host& machine) {
    for (const v1::Language& language : machine.languages()) {
      if (!language.has_error()) toolchains.try_emplace(language.id(), language.version());
    }
  };
  add_languages_of(host);
  if (!api_.parts().judges_alone) std::ranges::for_each(host.workers(), add_languages_of);

  std::multimap<std::string, int> by_name;
  for (const Judge0Language& language : Judge0Language::All()) {
    const auto found = toolchains.find(language.id);
    if (found != toolchains.end()) by_name.emplace(language.Name(found->second), language.number);
  }
  json::array offered;
  for (const auto& [name, number] : by_name) offered.push_back({{"id", number}, {"name", name}});
  return offered;
}

absl::StatusOr<HttpResponse> InfoRoutes::Languages(const Judge0Call& http, const Call& call) const {
  ASSIGN_OR_RETURN(json::array offered, OfferedLanguages(call.stop()));
  if (http.last_part() == "all") {
    for (json::value& language : offered) language.get_object()["is_archived"] = false;
  }
  return JsonResponse(offered);
}

absl::StatusOr<HttpResponse> InfoRoutes::OneLanguage(const Judge0Call& http,
                                                     const Call& call) const {
  ASSIGN_OR_RETURN(json::array offered, OfferedLanguages(call.stop()));
  auto* const found = std::ranges::find(offered, http.last_part(), [](const json::value& language) {
    return absl::StrCat(language.at("id").get_int64());
  });
  if (found == offered.end()) return absl::NotFoundError("there is no such language");
  json::object& shown = found->get_object();
  const Judge0Language& language = *Judge0Language::Find(shown["id"].get_int64());
  shown["is_archived"] = false;
  for (const char* field : {"source_file", "compile_cmd", "run_cmd"}) shown[field] = nullptr;
  const auto& definitions = api_.parts().host.languages.by_id();
  const auto definition = definitions.find(std::string(language.id));
  if (language.source_file.empty() || definition == definitions.end()) return JsonResponse(shown);
  const v1::LanguageDefinition& data = definition->second.data;
  shown["source_file"] = absl::StrCat(language.source_file, data.extensions(0));
  if (!IsInterpreted(definition->second)) shown["compile_cmd"] = absl::StrJoin(data.compile(), " ");
  shown["run_cmd"] = absl::StrJoin(data.run(), " ");
  return JsonResponse(shown);
}

absl::StatusOr<HttpResponse> InfoRoutes::Statistics(const Judge0Call& http,
                                                    const Call& call) const {
  ASSIGN_OR_RETURN(const json::object statistics,
                   statistics_.Get(http.Parameter("invalidate_cache") == "true", call.stop()));
  return JsonResponse(statistics);
}

absl::StatusOr<HttpResponse> InfoRoutes::Workers() const {
  const ServiceParts& parts = api_.parts();
  ASSIGN_OR_RETURN(const std::vector<v1::Host> workers, parts.queue.Workers());
  ASSIGN_OR_RETURN(const std::vector<JobCount> counts, parts.queue.Count());
  int64_t slots = 0;
  int64_t waiting = 0;
  int64_t running = 0;
  for (const v1::Host& worker : workers) slots += worker.slots();
  for (const JobCount& jobs : counts) (jobs.running ? running : waiting) += jobs.count;
  const int64_t working = std::min(running, slots);

  v1::SubmissionFilter failed;
  failed.set_problem(kRunId);
  failed.set_state(v1::Submission::STATE_FAILED);
  ASSIGN_OR_RETURN(const v1::ListSubmissionsResponse failures,
                   parts.records.List(failed, {.size = 1000}));
  const json::value queue = {{"queue", kJudge0Version},
                             {"size", waiting},
                             {"available", slots},
                             {"idle", slots - working},
                             {"working", working},
                             {"paused", 0},
                             {"failed", failures.submissions_size()}};
  return JsonResponse(json::array{queue});
}

HttpResponse InfoRoutes::About() const {
  return JsonResponse({{"version", kJudge0Version},
                       {"homepage", ""},
                       {"source_code", ""},
                       {"maintainer", ""},
                       {"assay_version", facts_.assay_version}});
}

HttpResponse InfoRoutes::ConfigInfo() const {
  json::object info = config_.values();
  info.insert({{"max_queue_size", facts_.max_queue_size},
               {"enable_callbacks", facts_.has_callbacks},
               {"callbacks_max_tries", CallbackSender::kMaxTries},
               {"callbacks_timeout", absl::ToDoubleSeconds(CallbackSender::kTimeout)},
               {"allowed_languages_for_compile_options", json::array()},
               {"allow_enable_per_process_and_thread_time_limit", true},
               {"allow_enable_per_process_and_thread_memory_limit", true},
               {"allow_enable_network", false},
               {"enable_network", false},
               {"submission_cache_duration", 0.0},
               {"use_docs_as_homepage", false}});
  return JsonResponse(info);
}

HttpResponse InfoRoutes::Isolate() const {
  return TextResponse(absl::StrCat("Assay ", facts_.assay_version, " has a sandbox of its own\n"));
}

HttpResponse InfoRoutes::Statuses() {
  json::array statuses;
  for (int status = 1; status <= kJudge0StatusCount; ++status)
    statuses.push_back(Judge0StatusJson(status));
  return JsonResponse(statuses);
}

absl::StatusOr<HttpResponse> InfoRoutes::SystemInfo() {
  utsname system{};
  struct sysinfo memory{};
  if (uname(&system) != 0 || sysinfo(&memory) != 0)
    return SystemError(errno, "cannot describe the host");
  const auto size = [&](uint64_t units) {
    return absl::StrFormat("%.1fGi", static_cast<double>(units * memory.mem_unit) / (1024 * kMiB));
  };
  json::object info = {{"Architecture", std::string_view(system.machine)},
                       {"CPU(s)", absl::StrCat(get_nprocs())}};
  ASSIGN_OR_RETURN(const std::string processors, ReadFile("/proc/cpuinfo", 16 * kMiB));
  for (const auto& [name, key] : {std::pair("Vendor ID", "vendor_id"),
                                  {"CPU family", "cpu family"},
                                  {"Model", "model"},
                                  {"Model name", "model name"},
                                  {"Stepping", "stepping"},
                                  {"CPU MHz", "cpu MHz"},
                                  {"BogoMIPS", "bogomips"},
                                  {"Flags", "flags"}}) {
    std::string value;
    if (RE2::PartialMatch(processors, absl::StrCat("(?m)^", key, "\\s*: (.*)"), &value))
      info[name] = value;
  }
  info["Mem"] = size(memory.totalram);
  info["Swap"] = size(memory.totalswap);
  return JsonResponse(info);
}

absl::StatusOr<HttpResponse> InfoRoutes::License() {
  ASSIGN_OR_RETURN(std::string text,
                   BlameHost("", ReadFile(InstallPrefix() / "share/assay/LICENSE", kMiB)));
  return TextResponse(std::move(text));
}

}  // namespace assay
