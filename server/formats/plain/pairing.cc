#include "server/formats/plain/pairing.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "re2/re2.h"
#include "server/os/file.h"
#include "server/text/escape.h"

namespace assay {
namespace {

enum class FileRole { kNone, kInput, kAnswer };

struct Word {
  // What stands before it, and the word as it is written.
  std::string gap;
  std::string text;

  std::string lower() const { return absl::AsciiStrToLower(text); }
};

bool IsOneOf(std::string_view word, std::string_view words) {
  return absl::StrContains(words, absl::StrCat(" ", word, " "));
}

FileRole RoleOfWord(std::string_view word) {
  if (IsOneOf(word, " i in inp input inputs ")) return FileRole::kInput;
  const bool is_answer =
      IsOneOf(word, " a o ok ou out outp output outputs ans answer answers exp expected res sol ");
  return is_answer ? FileRole::kAnswer : FileRole::kNone;
}

bool IsSourceFile(const Path& file) {
  return IsOneOf(absl::AsciiStrToLower(file.extension().native()),
                 " .c .cc .cpp .cxx .h .hpp .java .class .jar .py .pyc .js .ts .rs .go .kt .cs "
                 ".pas .rb .sh .bat .exe ");
}

bool IsDocumentFile(const Path& file) {
  return IsOneOf(absl::AsciiStrToLower(file.extension().native()),
                 " .md .tex .pdf .doc .docx .htm .html .png .jpg .jpeg .gif .svg .json .yaml .yml "
                 ".xml .toml ");
}

// A word is a number or a run of letters, which also ends where camel case says so.
std::vector<Word> WordsOfPath(std::string_view path) {
  std::vector<Word> words;
  std::string gap;
  char last = '/';
  const auto is_gap = [](char c) { return absl::ascii_isascii(c) && !absl::ascii_isalnum(c); };
  for (const char next : path) {
    if (is_gap(next)) {
      gap += next;
    } else if (is_gap(last) || absl::ascii_isdigit(last) != absl::ascii_isdigit(next) ||
               (absl::ascii_islower(last) && absl::ascii_isupper(next))) {
      words.push_back({.gap = std::exchange(gap, ""), .text = {next}});
    } else {
      words.back().text += next;
    }
    last = next;
  }
  return words;
}

// Removes the words that say what a file is, and returns what the last of them says.
FileRole TakeRole(std::vector<Word>& words, bool reads_letters) {
  const auto says_role = [](const Word& word) {
    return RoleOfWord(word.lower()) != FileRole::kNone;
  };
  const auto is_clear = [&](const Word& word) { return word.text.size() > 1 && says_role(word); };
  // One letter may as well name the problem, as in a.in, so it counts only for want of a longer
  // word.
  auto last = std::find_if(words.rbegin(), words.rend(), is_clear);
  if (last == words.rend() && reads_letters && words.size() > 1)
    last = std::find_if(words.rbegin(), words.rend(), says_role);
  if (last == words.rend()) return FileRole::kNone;
  const FileRole role = RoleOfWord(last->lower());
  words.erase(std::next(last).base());
  std::erase_if(words, is_clear);
  return role;
}

// Sorts as people count: 2 comes before 10.
std::vector<std::string> NaturalKey(const std::vector<Word>& words) {
  std::vector<std::string> key;
  for (const Word& word : words) {
    const std::string& text = word.text;
    const std::string digits = text.substr(std::min(text.find_first_not_of('0'), text.size()));
    key.push_back(absl::ascii_isdigit(text[0])
                      ? absl::StrFormat("%04d %s %s", digits.size(), digits, text)
                      : word.lower());
  }
  return key;
}

// The files whose other words are the same.
struct Partners {
  std::vector<Word> words;
  std::map<FileRole, std::vector<std::string>> files;
};

// How long the folder is that all paths lie in.
size_t CommonFolderLength(const std::vector<std::string>& paths) {
  std::string_view common = paths.empty() ? std::string_view() : paths[0];
  for (const std::string& path : paths) common = absl::FindLongestCommonPrefix(common, path);
  return common.rfind('/') + 1;
}

// Contestants see samples, so the word has to begin a name, and be followed only by a number.
bool NamesSample(const std::vector<Word>& words) {
  const auto begins_name = [&](size_t i) {
    return i == 0 || i == words.size() || absl::StrContains(words[i].gap, '/');
  };
  for (size_t i = 0; i < words.size(); ++i) {
    if (IsOneOf(words[i].lower(), " sample samples example examples ") && begins_name(i) &&
        (begins_name(i + 1) || absl::ascii_isdigit(words[i + 1].text[0]))) {
      return true;
    }
  }
  return false;
}

absl::Status AddPair(Partners& partners, Pairing& pairing) {
  const std::vector<std::string>& answers = partners.files[FileRole::kAnswer];
  std::vector<std::string>& inputs = partners.files[FileRole::kInput];
  const bool needs_bare_input = inputs.empty() && !answers.empty();
  for (const std::string& bare : partners.files[FileRole::kNone]) {
    // A file with a number is a test, though its name does not say so.
    const bool has_number =
        std::ranges::any_of(Path(bare).filename().native(), absl::ascii_isdigit);
    if (needs_bare_input || has_number) inputs.push_back(bare);
  }
  for (const auto& [files, role] : {std::pair(inputs, "input"), std::pair(answers, "answer")}) {
    if (files.size() < 2) continue;
    return absl::InvalidArgumentError(absl::StrCat(Quote(files[0]), " and ", Quote(files[1]),
                                                   " could both be the ", role,
                                                   " of one test; remove or rename one"));
  }
  if (inputs.size() != answers.size()) {
    return absl::InvalidArgumentError(inputs.empty() ? Quote(answers[0]) + " has no input"
                                                     : Quote(inputs[0]) + " has no answer");
  }
  if (inputs.empty()) return absl::OkStatus();

  PairOfFiles test = {
      .input = inputs[0], .answer = answers[0], .is_sample = NamesSample(partners.words)};
  for (const Word& word : partners.words) {
    absl::StrAppend(&test.name, test.name.empty() ? "" : word.gap, word.text);
  }
  pairing.tests.push_back(std::move(test));
  return absl::OkStatus();
}

// If any name is empty or taken twice, tests are named by their inputs.
void MakeNamesUnique(std::vector<PairOfFiles>& tests) {
  std::set<std::string> names = {""};
  if (std::ranges::all_of(tests, [&](auto& test) { return names.insert(test.name).second; }))
    return;
  for (PairOfFiles& test : tests) test.name = test.input;
}

Pairing PairData(const std::vector<std::string>& data) {
  Pairing pairing;
  const size_t common = CommonFolderLength(data);
  std::set<std::string> stems;
  for (const std::string& path : data) {
    if (Path(path).extension() == ".a") stems.insert(Path(path).replace_extension());
  }
  std::map<std::vector<std::string>, Partners> by_words;
  for (const std::string& path : data) {
    std::vector<Word> words = WordsOfPath(path.substr(common));
    while (words.size() > 1 && words.back().lower() == "txt") words.pop_back();
    // Beside 1a.a, the letter in 1a says nothing.
    const FileRole role = TakeRole(words, /*reads_letters=*/!stems.contains(path));
    Partners& partners = by_words[NaturalKey(words)];
    partners.files[role].push_back(path);
    if (role != FileRole::kAnswer) partners.words = std::move(words);
  }
  for (auto& [key, partners] : by_words) pairing.fault.Update(AddPair(partners, pairing));
  MakeNamesUnique(pairing.tests);
  std::ranges::stable_partition(pairing.tests, &PairOfFiles::is_sample);
  return pairing;
}

// `common` is the length of the folder that all files lie in.
absl::Status RefuseCheckers(const std::vector<std::string>& programs, size_t common) {
  static const LazyRE2 kChecker = {
      "(?i)chk|checker|(^|[^a-z])check([^a-z]|$)|spj|interactor|grader|output.?validator",
      RE2::Latin1};
  for (const std::string& path : programs) {
    if (!RE2::PartialMatch(path.substr(common), *kChecker)) continue;
    return absl::InvalidArgumentError(
        Quote(path) +
        " looks like a checker and would not be used, since plain tests are compared by tokens; "
        "remove it, or make a package or a definition");
  }
  return absl::OkStatus();
}

// Such as sum.in.c and sum.out.c.
absl::Status RefusePairs(const std::vector<std::string>& others) {
  const std::vector<PairOfFiles> pairs = PairData(others).tests;
  if (pairs.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      Quote(pairs[0].input), " and ", Quote(pairs[0].answer),
      " could be a test, or sources or documents; add .txt to their names, or remove them"));
}

}  // namespace

Pairing PairFiles(const std::vector<std::string>& paths, const std::vector<std::string>& programs) {
  std::vector<std::string> data;
  std::vector<std::string> others;
  std::vector<std::string> code = programs;
  for (const std::string& path : paths) {
    (IsSourceFile(path) || IsDocumentFile(path) ? others : data).push_back(path);
    if (IsSourceFile(path)) code.push_back(path);
  }
  std::vector<std::string> all = paths;
  all.insert(all.end(), programs.begin(), programs.end());
  Pairing pairing = PairData(data);
  pairing.fault.Update(RefuseCheckers(code, CommonFolderLength(all)));
  pairing.fault.Update(RefusePairs(others));
  return pairing;
}

}  // namespace assay
