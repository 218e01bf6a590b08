#include "server/http/judge0/languages.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "re2/re2.h"
#include "server/judging/run_request.h"

namespace assay {
namespace {

// Judge0's C++ compilers default to C++14.
constexpr auto kJudge0Languages = std::to_array<Judge0Language>({
    {43, "text", "Plain Text"},
    {44, kProjectLanguage, "Executable"},
    {45, "nasm", "Assembly", "NASM", "main"},
    {46, "bash", "Bash", "", "script"},
    {47, "basic", "Basic", "", "main"},
    {48, "c", "C", "GCC", "main"},
    {49, "c", "C", "GCC", "main"},
    {50, "c", "C", "GCC", "main"},
    {51, "csharp", "C#", ".NET", "Main"},
    {52, "cpp14", "C++", "GCC", "main"},
    {53, "cpp14", "C++", "GCC", "main"},
    {54, "cpp14", "C++", "GCC", "main"},
    {55, "lisp", "Common Lisp", "SBCL", "script"},
    {56, "d", "D", "LDC", "main"},
    {57, "elixir", "Elixir", "", "script"},
    {58, "erlang", "Erlang", "", "main"},
    {59, "fortran", "Fortran", "GFortran", "main"},
    {60, "go", "Go", "", "main"},
    {61, "haskell", "Haskell", "GHC", "main"},
    {62, "java", "Java", "OpenJDK", "Main"},
    {63, "node", "JavaScript", "Node.js", "script"},
    {64, "lua", "Lua", "", "script"},
    {65, "ocaml", "OCaml", "", "main"},
    {66, "octave", "Octave", "", "script"},
    {67, "pascal", "Pascal", "FPC", "main"},
    {68, "php", "PHP", "", "script"},
    {69, "prolog", "Prolog", "", "main"},
    {70, "python2", "Python", "", "script"},
    {71, "python", "Python", "", "script"},
    {72, "ruby", "Ruby", "", "script"},
    {73, "rust", "Rust", "", "main"},
    {74, "typescript", "TypeScript", "", "script"},
    {75, "c-clang", "C", "Clang", "main"},
    {76, "cpp-clang", "C++", "Clang", "main", "-std=gnu++14"},
    {77, "cobol", "COBOL", "", "main"},
    {78, "kotlin", "Kotlin", "", "Main"},
    {79, "objective-c", "Objective-C", "", "main"},
    {80, "r", "R", "", "script"},
    {81, "scala", "Scala", "", "Main"},
    {82, "sqlite", "SQL", "SQLite", "script"},
    {83, "swift", "Swift", "", "Main"},
    {84, "visual-basic", "Visual Basic.Net", "", "Main"},
    {85, "perl", "Perl", "", "script"},
    {86, "clojure", "Clojure", "", "main"},
    {87, "fsharp", "F#", "", "script"},
    {88, "groovy", "Groovy", "", "script"},
    {89, kProjectLanguage, "Multi-file program"},
});

}  // namespace

std::span<const Judge0Language> Judge0Language::All() { return kJudge0Languages; }

const Judge0Language* Judge0Language::Find(int64_t number) {
  const auto* const found = std::ranges::find(kJudge0Languages, number, &Judge0Language::number);
  return found == kJudge0Languages.end() ? nullptr : found;
}

std::string Judge0Language::Name(std::string_view toolchain) const {
  static const LazyRE2 kVersion = {R"((\d+(?:\.\d+)+))"};
  std::string version;
  if (source_file.empty() || !RE2::PartialMatch(toolchain, *kVersion, &version)) {
    return std::string(title);
  }
  return absl::StrCat(title, " (", tool, tool.empty() ? "" : " ", version, ")");
}

}  // namespace assay
