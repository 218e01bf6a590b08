#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/language.pb.h"
#include "server/cli/command.h"
#include "server/cli/print.h"
#include "server/cli/session.h"
#include "server/status/status.h"
#include "server/text/escape.h"
#include "server/wire/enum_words.h"

namespace assay {
namespace {

void PrintWorkers(const v1::Host& host) {
  Table workers({"WORKER", ">SLOTS", "LANGUAGES"});
  for (const v1::Host& worker : host.workers()) {
    workers.Add({worker.name(), absl::StrCat(worker.slots()),
                 absl::StrJoin(worker.languages(), " ",
                               [](std::string* text, const v1::Language& language) {
                                 *text += language.id();
                               })});
  }
  Print(workers.ToString() + "\n");
}

void PrintHost(const v1::Host& host) {
  Table guards({"GUARD", "LEVEL", "HOW"});
  for (const v1::Host::Guard& guard : host.guards()) {
    guards.Add(
        {guard.name(), EnumWords(v1::Host::Guard::Level_Name(guard.level())), guard.detail()});
  }
  Print(guards.ToString());
  for (const v1::Host::Guard& guard : host.guards()) {
    if (guard.remedy().empty()) continue;
    Print("\n" + Printable(absl::StrCat("To mend ", guard.name(), ": ", guard.remedy())) + "\n");
  }

  Table languages({"LANGUAGE", "EXTENSIONS", "OFFERED", "VERSION OR REASON"});
  for (const v1::Language& language : host.languages()) {
    languages.Add({language.id(), absl::StrJoin(language.extensions(), " "),
                   language.has_error() ? "no" : "yes",
                   language.has_error() ? language.error().message() : language.version()});
  }
  Print("\n" + languages.ToString() + "\n");
  if (!host.workers().empty()) PrintWorkers(host);
  std::string ability = absl::StrCat("judges programs, ", host.slots(), " at a time");
  if (host.slots() == 0) ability = "leaves programs to other processes";
  if (host.has_error()) ability = "grades outputs only: " + host.error().message();
  Print(Printable(absl::StrCat(host.name(), " ", ability)) + "\n");
}

class Doctor final : public Command {
 public:
  CLI::App& Declare(CLI::App& program) override {
    return *program.add_subcommand("doctor",
                                   "Show what this host enforces, and which languages work");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const auto host, session.Call<v1::Host>(v1::GetHostRequest()));
    session.json() ? PrintJson(host) : PrintHost(host);
    return host.has_error() ? Exit::kNotAccepted : Exit::kDone;
  }
};

}  // namespace

std::unique_ptr<Command> DoctorCommand() { return std::make_unique<Doctor>(); }

}  // namespace assay
