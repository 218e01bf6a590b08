#include "server/cli/session.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "assay/v1/problem.pb.h"
#include "assay/v1/problem_service.pb.h"
#include "server/catalog/catalog.h"
#include "server/cli/backend_options.h"
#include "server/cli/files.h"
#include "server/cli/print.h"
#include "server/log/log.h"
#include "server/rpc/address.h"
#include "server/rpc/server.h"
#include "server/service/backend.h"
#include "server/task/id.h"
#include "server/text/decode.h"

namespace assay {

namespace {

absl::StatusOr<std::string> ReadToken(const Path& file) {
  const char* const variable = std::getenv("ASSAY_TOKEN");
  std::string token = variable == nullptr ? "" : variable;
  if (!file.empty()) {
    ASSIGN_OR_RETURN(const std::string bytes, ReadArgument(file));
    token = CleanInput(bytes);
  }
  absl::StripAsciiWhitespace(&token);
  if (std::ranges::all_of(token, absl::ascii_isgraph) && (file.empty() || !token.empty()))
    return token;
  return absl::InvalidArgumentError(absl::StrCat(file.empty() ? "ASSAY_TOKEN" : file.native(),
                                                 " must hold one token, and nothing else"));
}

}  // namespace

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
        !options_.language_folders.empty() || !options_.testlib.empty() || options_.slots ||
        !options_.database.empty() || options_.no_time_scaling;
    if (configures_services) {
      return absl::InvalidArgumentError(
          "with --server, --database, --problems, --link-root, --languages, --testlib, --slots "
          "and --no-time-scaling belong on `assay serve`");
    }
    ASSIGN_OR_RETURN(const Tls tls, Tls::Read(options_.tls));
    ASSIGN_OR_RETURN(std::string token, ReadToken(options_.token_file));
    const absl::StatusOr<Address> address = Address::Parse(options_.server);
    if (!token.empty() && !tls.is_on() && address.ok() && !address->IsLoopback()) {
      Complain("sending the token unencrypted; --tls-ca FILE turns TLS on");
    }
    return &client_.emplace(options_.server, tls, std::move(token));
  }
  if (!options_.token_file.empty() || !options_.tls.authorities.empty() ||
      !options_.tls.certificate.empty()) {
    return absl::InvalidArgumentError("a token and TLS are for a server; give --server HOST:PORT");
  }
  ASSIGN_OR_RETURN(Backend::Options options, BackendOptions(options_));
  // With a shared database, it is one more server without slots.
  const bool judges = !options.storage.spans_machines();
  if (judges && options.slots == 0)
    return absl::InvalidArgumentError("--slots 0 belongs on `assay serve`");
  options.queue.is_private = judges;
  options.catalog.recalls_paths = true;
  in_process_ = std::make_unique<InProcess>();
  auto& [log, backend, server] = *in_process_;
  ASSIGN_OR_RETURN(backend, Backend::Open(options, log));
  ASSIGN_OR_RETURN(server, Server::Start(*backend, log, {}));
  if (judges) RETURN_IF_ERROR(backend->StartJudging().status());
  return &client_.emplace(server->InProcessChannel());
}

absl::StatusOr<v1::Submission> Session::Get(const std::string& name, v1::SubmissionView view) {
  v1::GetSubmissionRequest request;
  request.set_name(name);
  request.set_view(view);
  return Call<v1::Submission>(request);
}

absl::StatusOr<std::string> Session::ProblemId(const std::string& argument) {
  RETURN_IF_ERROR(Connect().status());
  const bool looks_like_path = absl::StrContains(argument, '/');
  if (remote()) {
    if (!looks_like_path) return argument;
    return absl::InvalidArgumentError("with --server, name a problem by its id, not by a path");
  }
  Catalog& catalog = in_process_->backend->catalog();
  if (looks_like_path) return catalog.Add(argument);
  if (FileStamp(argument).empty()) return argument;
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, catalog.Ids());
  return std::ranges::binary_search(ids, argument) ? argument : catalog.Add(argument);
}

absl::Status Session::CheckProblemExists(const std::string& id) {
  if (id.empty() || id == kDefinitionId || id == kRunId) return absl::OkStatus();
  v1::GetProblemRequest request;
  request.set_problem(id);
  const absl::Status status = Call<v1::Problem>(request).status();
  return absl::IsNotFound(status) ? status : absl::OkStatus();
}

}  // namespace assay
