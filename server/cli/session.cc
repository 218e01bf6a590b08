#include "server/cli/session.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/match.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/problem_service.pb.h"
#include "server/cli/backend_options.h"
#include "server/log/log.h"
#include "server/problems/catalog.h"
#include "server/rpc/server.h"
#include "server/service/backend.h"

namespace assay {

struct Session::InProcess {
  Log silent_log;
  std::unique_ptr<Backend> backend;
  std::unique_ptr<Server> server;
};

Session::Session(CommonOptions options) : options_(std::move(options)) {}

Session::~Session() = default;

absl::StatusOr<const Client*> Session::Connect() {
  if (client_) return &*client_;
  if (remote()) {
    const bool configures_services =
        !options_.problem_folders.empty() || !options_.link_roots.empty() ||
        !options_.language_folders.empty() || !options_.testlib.empty() || options_.slots;
    if (configures_services) {
      return absl::InvalidArgumentError(
          "with --server, --problems, --link-root, --languages, --testlib and --slots belong on "
          "`assay serve`");
    }
    return &client_.emplace(options_.server);
  }
  ASSIGN_OR_RETURN(Backend::Options options, BackendOptions(options_));
  options.jobs.is_private = true;
  options.catalog.recalls_paths = true;
  in_process_ = std::make_unique<InProcess>();
  auto& [log, backend, server] = *in_process_;
  ASSIGN_OR_RETURN(backend, Backend::Open(std::move(options), log));
  ASSIGN_OR_RETURN(server, Server::Start(*backend, log, ""));
  return &client_.emplace(server->InProcessChannel());
}

absl::StatusOr<std::string> Session::ProblemId(const std::string& argument) {
  RETURN_IF_ERROR(Connect().status());
  const bool looks_like_path = absl::StrContains(argument, '/');
  if (remote()) {
    if (!looks_like_path) return argument;
    return absl::InvalidArgumentError("with --server, name a problem by its id, not by a path");
  }
  Catalog& catalog = in_process_->backend->catalog();
  const bool is_path = looks_like_path || (!FileStamp(argument).empty() &&
                                           !std::ranges::binary_search(catalog.Ids(), argument));
  return is_path ? catalog.Add(argument) : argument;
}

absl::Status Session::CheckProblemExists(const std::string& id) {
  if (id.empty()) return absl::OkStatus();
  v1::GetProblemRequest request;
  request.set_problem(id);
  const absl::Status status = Call<v1::Problem>(request).status();
  return absl::IsNotFound(status) ? status : absl::OkStatus();
}

}  // namespace assay
