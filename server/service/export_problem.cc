#include "server/service/export_problem.h"

#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/formats/kattis/export.h"
#include "server/judging/time_limit.h"
#include "server/service/installation.h"
#include "server/service/limits.h"
#include "server/text/decode.h"
#include "server/text/escape.h"

namespace assay {

namespace {

class PackageSender final : public PackageWriter {
 public:
  explicit PackageSender(Call& call) : call_(call) {}

  absl::Status Write(const std::string& path, const Content& content) override {
    v1::PackagePart part = PartFor(path);
    std::string& chunk = *part.mutable_file()->mutable_chunk();
    ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, content.Open());
    while (true) {
      ASSIGN_OR_RETURN(std::string_view bytes, source->Next());
      if (bytes.empty()) return Send(part);
      while (chunk.size() + bytes.size() > kMiB) {
        const size_t room = kMiB - chunk.size();
        chunk += bytes.substr(0, room);
        bytes.remove_prefix(room);
        RETURN_IF_ERROR(Send(part));
        chunk.clear();
      }
      chunk += bytes;
    }
  }

  absl::Status Copy(const std::string& earlier, const std::string& path) override {
    v1::PackagePart part = PartFor(path);
    part.mutable_file()->set_copy_of(ToValidUtf8(earlier));
    return Send(part);
  }

  void ReportLeftOut(const std::string& what) override {
    v1::PackagePart part;
    part.set_left_out(Printable(what));
    call_.Send(part);
  }

  void ReportMissing(const std::string& what) override {
    v1::PackagePart part;
    part.set_missing(Printable(what));
    call_.Send(part);
  }

 private:
  static v1::PackagePart PartFor(const std::string& path) {
    v1::PackagePart part;
    part.mutable_file()->set_path(ToValidUtf8(path));
    part.mutable_file()->set_executable(IsKattisScript(path));
    return part;
  }

  absl::Status Send(const v1::PackagePart& part) {
    const StopToken stop = call_.stop();
    while (call_.IsBacklogged() && !stop.requested()) absl::SleepFor(absl::Milliseconds(1));
    call_.Send(part);
    return stop.Check();
  }

  Call& call_;
};

}  // namespace

absl::Status ExportProblem(const v1::ExportProblemRequest& request, Call& call,
                           const ServiceParts& parts) {
  if (request.solutions_size() > kMaxNames) {
    return absl::InvalidArgumentError(absl::StrCat("there are ", request.solutions_size(),
                                                   " solutions; the limit is ", kMaxNames));
  }
  const StopToken stop = call.stop();
  ASSIGN_OR_RETURN(const TaskPtr task, parts.catalog.Find(request.problem(), stop));
  ExportOptions options = {.adapter = KattisAdapter()};
  ASSIGN_OR_RETURN(options.limits, LimitsOf(*task, parts.host, stop));
  for (const auto& solution : request.solutions()) {
    options.solutions.push_back({.label = solution.label(),
                                 .expected = solution.expected(),
                                 .program = solution.program()});
  }
  PackageSender sender(call);
  return ExportKattis(*task, options, sender, stop);
}

}  // namespace assay
