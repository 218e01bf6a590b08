#ifndef SERVER_CLI_SESSION_H_
#define SERVER_CLI_SESSION_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/grader_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/os/file.h"
#include "server/rpc/client.h"
#include "server/status/status.h"

namespace assay {

// The options that every command takes.
struct CommonOptions {
  std::string server;
  std::string data;
  std::string database;
  Path token_file;
  Tls::Files tls;
  std::vector<Path> problem_folders;
  std::vector<Path> link_roots;
  std::vector<Path> language_folders;
  Path toolchains;
  Path testlib;
  std::optional<int> slots;
  bool no_time_scaling = false;
  bool json = false;
};

// A command's way to the services: those of --server, or else the same ones in this process.
// Nothing is started before it is needed.
class Session {
 public:
  explicit Session(CommonOptions options);
  ~Session();

  bool json() const { return options_.json; }
  bool remote() const { return !options_.server.empty(); }
  const CommonOptions& options() const { return options_; }

  absl::StatusOr<const Client*> Connect();

  template <typename Response>
  absl::StatusOr<Response> Call(const Client::Message& request) {
    ASSIGN_OR_RETURN(const Client* client, Connect());
    return client->Call<Response>(request);
  }

  template <typename Response>
  absl::StatusOr<Response> Watch(const Client::Message& request,
                                 absl::FunctionRef<void(const Response&)> see) {
    ASSIGN_OR_RETURN(const Client* client, Connect());
    return client->Watch<Response>(request, see);
  }

  // Calls a List method for every page, and returns them as one.
  template <typename Response, typename Request>
  absl::StatusOr<Response> CallForAllPages(Request request) {
    Response all;
    do {
      ASSIGN_OR_RETURN(const Response page, Call<Response>(request));
      all.MergeFrom(page);
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    all.clear_next_page_token();
    return all;
  }

  absl::StatusOr<v1::Submission> Get(const std::string& name, v1::SubmissionView view);

  // The id to send for a PROBLEM argument, which may be a path.
  absl::StatusOr<std::string> ProblemId(const std::string& argument);

  // For a filter that matched nothing, perhaps through a typing error. An empty id passes.
  absl::Status CheckProblemExists(const std::string& id);

 private:
  struct InProcess;

  const CommonOptions options_;
  std::unique_ptr<InProcess> in_process_;
  std::optional<Client> client_;
};

}  // namespace assay

#endif  // SERVER_CLI_SESSION_H_
