#include "server/service/tokens.h"

#include <algorithm>
#include <span>
#include <vector>

#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "server/service/limits.h"
#include "server/service/roles.h"
#include "server/status/status.h"
#include "server/text/decode.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

constexpr size_t kShortestToken = 16;

absl::StatusOr<Caller> ParseTokenLine(std::span<const std::string_view> words) {
  if (words.size() != 3) return absl::InvalidArgumentError("expected NAME ROLE TOKEN");
  if (words[0].size() > kMaxLabelBytes || Printable(words[0]) != words[0]) {
    return absl::InvalidArgumentError("the name must be plain text of at most 256 bytes");
  }
  ASSIGN_OR_RETURN(const Role role, ParseRole(words[1]));
  if (words[2].size() < kShortestToken || words[2].size() > kMaxLabelBytes ||
      !std::ranges::all_of(words[2], absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(
        "the token must have 16 to 256 ASCII characters; `openssl rand -hex 32` makes one");
  }
  return Caller{.name = std::string(words[0]), .role = role};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Tokens>> Tokens::Open(const Path& file, Log& log) {
  auto tokens = absl::WrapUnique(new Tokens(file, log));
  RETURN_IF_ERROR(tokens->Load());
  tokens->watcher_.emplace(absl::Milliseconds(500),
                           [self = tokens.get()] { self->LoadIfChanged(); });
  return tokens;
}

std::shared_ptr<const Caller> Tokens::Find(std::string_view token) const {
  // How long the search for a hash takes says nothing about the tokens.
  const std::string hash = Sha256().Add(token).Finish();
  const absl::ReaderMutexLock lock(mutex_);
  const auto found = by_hash_.find(hash);
  return found == by_hash_.end() ? nullptr : found->second;
}

absl::Status Tokens::Load() {
  stamp_ = FileStamp(file_);
  const absl::StatusOr<std::string> bytes = ReadFile(file_, 16 * kMiB);
  if (!bytes.ok()) return absl::InvalidArgumentError(bytes.status().message());
  const std::string text = CleanInput(*bytes);
  std::map<std::string, std::shared_ptr<const Caller>> by_hash;
  int number = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    const std::string place = absl::StrCat(file_.native(), ", line ", ++number);
    const std::vector<std::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    if (words.empty() || words[0].starts_with('#')) continue;
    ASSIGN_OR_RETURN(const Caller caller, InContext(place, ParseTokenLine(words)));
    if (!by_hash.emplace(Sha256().Add(words[2]).Finish(), std::make_shared<Caller>(caller))
             .second) {
      return absl::InvalidArgumentError(place + ": an earlier line has the same token");
    }
  }
  const absl::MutexLock lock(mutex_);
  by_hash_ = std::move(by_hash);
  return absl::OkStatus();
}

void Tokens::LoadIfChanged() {
  if (FileStamp(file_) == stamp_) return;
  const absl::Status loaded = Load();
  log_.Write(loaded.ok() ? Log::Level::kInfo : Log::Level::kError,
             loaded.ok() ? "tokens_reloaded" : "tokens_unchanged",
             {{.key = "error", .value = loaded.message()}});
}

}  // namespace assay
