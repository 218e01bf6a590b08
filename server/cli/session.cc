#include "server/cli/session.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/match.h"
#include "server/log/log.h"
#include "server/rpc/server.h"
#include "server/service/backend.h"

namespace assay {
namespace {

Path PathFromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

struct Session::InProcess {
  Log silent_log;
  std::unique_ptr<Backend> backend;
  std::unique_ptr<Server> server;
};

Session::Session(CommonOptions options) : options_(std::move(options)) {}

Session::~Session() = default;

absl::StatusOr<Path> Session::DataFolder() const {
  if (!options_.data.empty()) return options_.data;
  if (const Path data = PathFromEnvironment("ASSAY_DATA"); !data.empty()) return data;
  if (const Path xdg = PathFromEnvironment("XDG_DATA_HOME"); xdg.is_absolute())
    return xdg / "assay";
  if (const Path home = PathFromEnvironment("HOME"); !home.empty())
    return home / ".local/share/assay";
  return absl::InvalidArgumentError("HOME is not set, so give --data DIR or ASSAY_DATA");
}

std::vector<Path> Session::ProblemFolders() const {
  return {options_.problem_folders.begin(), options_.problem_folders.end()};
}

absl::StatusOr<const Client*> Session::Connect() {
  if (client_) return &*client_;
  if (remote()) {
    if (!options_.problem_folders.empty()) {
      return absl::InvalidArgumentError("with --server, --problems belongs on `assay serve`");
    }
    return &client_.emplace(options_.server);
  }
  ASSIGN_OR_RETURN(const Path data, DataFolder());
  in_process_ = std::make_unique<InProcess>();
  auto& [log, backend, server] = *in_process_;
  ASSIGN_OR_RETURN(backend,
                   Backend::Open({.data_folder = data, .catalog = {.folders = ProblemFolders()}}));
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
