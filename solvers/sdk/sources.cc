#include "solvers/sdk/sources.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

// embed_sources.sh makes both. A plugin's first file is the one that defines DefineSolver.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" const char assay_sdk_sources[];
extern "C" [[gnu::weak]] const char assay_plugin_sources[];
// NOLINTEND(readability-identifier-naming)

namespace assay::sdk::internal {
namespace {

using SourceFiles = google::protobuf::Map<std::string, std::string>;

void AddEmbedded(const char* next, SourceFiles& files) {
  // Some judges compile only flat folders.
  std::vector<std::pair<std::string, std::string>> includes;
  for (const char* header : {"description", "random", "reader", "solver", "writer"}) {
    includes.emplace_back(absl::StrCat("\"solvers/sdk/", header, ".h\""), "\"assay_sdk.h\"");
    includes.emplace_back(absl::StrCat("<solvers/sdk/", header, ".h>"), "\"assay_sdk.h\"");
  }
  while (*next != '\0') {
    const std::string_view name = next;
    const std::string_view text = next + name.size() + 1;
    files[name] = absl::StrReplaceAll(text, includes);
    next += name.size() + text.size() + 2;
  }
}

void WriteProgram(std::string_view function, SourceFiles& files) {
  AddEmbedded(assay_plugin_sources, files);
  AddEmbedded(assay_sdk_sources, files);
  absl::StrAppend(&files["assay_sdk.cc"], "\nint main(int count, char** arguments) {\n",
                  "  return assay::sdk::internal::", function, "(count, arguments);\n}\n");
}

}  // namespace

v1::SolverResponse::Sources ListSources(const Solver& solver) {
  v1::SolverResponse::Sources reply;
  if (assay_plugin_sources == nullptr) return reply;
  reply.set_own_file(assay_plugin_sources);
  WriteProgram("RunInputValidator", *reply.mutable_input_validator());
  if (solver.has_check() || solver.is_interactive())
    WriteProgram("RunOutputValidator", *reply.mutable_output_validator());
  if (!solver.is_interactive()) WriteProgram("RunSolution", *reply.mutable_solution());
  return reply;
}

}  // namespace assay::sdk::internal
