// The folders submissions/ and include/ of an exported package.

#include <algorithm>
#include <set>

#include "absl/strings/match.h"
#include "server/formats/kattis/export_parts.h"

namespace assay {
namespace {

std::string FolderOfVerdicts(const Verdicts& verdicts) {
  const auto are_all = [&](const char* code) {
    return std::ranges::includes(VerdictsFor({code}), verdicts);
  };
  if (verdicts.empty() || verdicts.contains(v1::VERDICT_COMPILE_ERROR)) return "other";
  if (verdicts == Verdicts{v1::VERDICT_PARTIALLY_ACCEPTED}) return "partially_accepted";
  if (are_all("AC")) return "accepted";
  if (std::ranges::any_of(verdicts, Passes)) return "other";
  if (are_all("WA")) return "wrong_answer";
  if (are_all("TLE")) return "time_limit_exceeded";
  return are_all("RTE") ? "run_time_error" : "rejected";
}

std::string FolderOf(const Solution& solution) {
  if (solution.expectations.empty()) return "other";
  if (ExpectationOfLabel(solution.label)) return solution.label;
  const Expectation& first = solution.expectations.front();
  if (first.tests) return "other";
  for (const Verdicts* verdicts : {&first.overall, &first.required, &first.permitted}) {
    if (!verdicts->empty()) return FolderOfVerdicts(*verdicts);
  }
  return "other";
}

class SolutionExporter {
 public:
  explicit SolutionExporter(const KattisExport& job) : job_(job) {}

  absl::Status Run() {
    const Task& task = job_.task;
    for (const Solution& solution : task.solutions) {
      ASSIGN_OR_RETURN(const auto texts, ReadWithHeaders(solution.code));
      RETURN_IF_ERROR(Write(FolderOf(solution), solution.code.name, texts, solution.is_answers));
      has_finer_rules_ |= solution.expectations.size() > 1;
    }
    // It has a main of its own, and uses stdin and stdout.
    if (!job_.sources.solution.empty() && !task.description.has_harness())
      RETURN_IF_ERROR(Write("accepted", "reference", job_.sources.solution));
    for (const auto& [label, expected, program] : job_.options.solutions) {
      std::map<std::string, std::string> texts(program.files().begin(), program.files().end());
      if (texts.empty()) texts[KattisName(program.file_name())] = program.source();
      RETURN_IF_ERROR(Write(label.empty() ? FolderOfVerdicts({expected}) : KattisName(label),
                            program.file_name(), texts));
    }
    if (!folders_.contains("accepted"))
      job_.package.ReportLeftOut(
          "an accepted solution, which Kattis's tools ask for; give one with --solutions");
    if (has_finer_rules_)
      job_.package.ReportLeftOut("what is expected of solutions on single groups or tests");
    return WriteRules();
  }

 private:
  // Its own files, and those of its resources that they name.
  absl::StatusOr<std::map<std::string, std::string>> ReadWithHeaders(const Code& code) const {
    ASSIGN_OR_RETURN(auto texts, ReadCodeFiles(job_.task, code.files, job_.stop));
    ASSIGN_OR_RETURN(auto unused, ReadCodeFiles(job_.task, code.resources, job_.stop));
    const auto is_named = [&](const auto& resource) {
      const std::string name = Path(resource.first).filename();
      return std::ranges::any_of(texts,
                                 [&](auto& text) { return absl::StrContains(text.second, name); });
    };
    for (auto next = unused.begin();
         (next = std::ranges::find_if(unused, is_named)) != unused.end();)
      texts.insert(unused.extract(next));
    return texts;
  }

  absl::Status Write(const std::string& folder, const std::string& name,
                     const std::map<std::string, std::string>& files, bool is_folder = false) {
    folders_.insert(folder);
    is_folder |= files.size() != 1;
    const std::string own =
        KattisName(is_folder ? Path(name).stem().native() : files.begin()->first);
    std::string path = absl::StrCat("submissions/", folder, "/", own);
    // A file of Java has to keep its name, so a second of that name gets a folder.
    for (int number = 2; !paths_.insert(path).second; ++number) {
      path = absl::StrCat("submissions/", folder, "/", Path(own).stem().native(), "-", number);
      is_folder = true;
    }
    return is_folder ? job_.WriteFiles(path, files) : job_.WriteText(path, files.begin()->second);
  }

  // By default the format lets such a solution fail in only one way, which other formats do not
  // promise.
  absl::Status WriteRules() const {
    std::string yaml;
    for (const std::string& folder : folders_) {
      if (folder == "accepted") continue;
      absl::StrAppend(&yaml, YamlText(folder), ":\n",
                      folder == "partially_accepted" ? "" : "  permitted: [AC, WA, TLE, RTE]\n",
                      "  use_for_time_limit: false\n");
    }
    return yaml.empty() ? absl::OkStatus() : job_.WriteText("submissions/submissions.yaml", yaml);
  }

  const KattisExport& job_;
  std::set<std::string> folders_;
  std::set<std::string> paths_;
  bool has_finer_rules_ = false;
};

// The format knows a driver only by its name.
absl::Status ExportHarness(const KattisExport& job, const std::string& code, const Harness& harness,
                           std::set<std::string>& attachments) {
  ASSIGN_OR_RETURN(auto texts, ReadCodeFiles(job.task, harness.files, job.stop));
  for (const std::string& file : harness.public_files) {
    // The format allows no folders there.
    std::string name = KattisName(file);
    while (!attachments.insert(name).second) name.insert(0, code + "-");
    RETURN_IF_ERROR(job.WriteText("attachments/" + name, texts[file]));
  }
  const Path driver = harness.entry_point;
  if (code == "python3" && !driver.empty() && driver != "__main__.py") {
    texts["__main__.py"] = std::move(texts.extract(driver).mapped());
  } else if (!driver.empty() && code != "c" && code != "cpp" && code != "python3" &&
             driver.stem() != "Main" && driver.stem() != "main") {
    job.package.ReportLeftOut(absl::StrCat("that programs start from include/", code, "/",
                                           driver.native(), ": it must be named Main"));
  }
  if (!harness.solution_file.empty() && code != "c" && code != "cpp") {
    job.package.ReportLeftOut(absl::StrCat("saving a program in ", code, " as ",
                                           harness.solution_file,
                                           ": contestants have to use that name"));
  }
  return job.WriteFiles("include/" + code, texts);
}

}  // namespace

absl::Status ExportSolutions(const KattisExport& job) {
  std::set<std::string> attachments;
  // A language sorts before its variants, and so has its own harness written.
  for (std::set<std::string> codes; const auto& [id, harness] : job.task.harnesses.by_language) {
    const std::string code = id.empty() ? "default" : KattisLanguageCode(id);
    if (codes.insert(code).second) RETURN_IF_ERROR(ExportHarness(job, code, harness, attachments));
  }
  return SolutionExporter(job).Run();
}

}  // namespace assay
