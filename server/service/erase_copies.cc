#include "server/service/erase_copies.h"

#include <cstdint>
#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "server/cache/folder_cache.h"
#include "server/languages/language.h"
#include "server/records/erasure.h"

namespace assay {
namespace {

// A job of a deleted submission may compile it until it hears that it has lost its claim.
constexpr std::chrono::seconds kErasureGrace(5);

absl::StatusOr<int64_t> ErasureCount(Storage& storage) {
  ASSIGN_OR_RETURN(const auto reader, storage.connections().Reader());
  return SelectErasureCount(*reader);
}

}  // namespace

void EraseCopies(Storage& storage) {
  namespace fs = std::filesystem;
  const int64_t count = ErasureCount(storage).value_or(0);
  if (count == 0) return;
  // The note's time is when this folder learnt of the erasure.
  const Path note = storage.folder() / "erased";
  const std::string begun = absl::StrCat(count, "\n");
  const std::string done = absl::StrCat(count, " done\n");
  const std::string noted = ReadFile(note, kMiB).value_or("");
  if (noted == done) return;
  const fs::file_time_type start = fs::file_time_type::clock::now();
  std::error_code unknown;
  const fs::file_time_type learnt = noted == begun ? fs::last_write_time(note, unknown) : start;
  if (noted != begun) WriteFile(note, begun).IgnoreError();  // Then it begins again next time.

  const fs::file_time_type newest = (unknown ? start : learnt) + kErasureGrace;
  const bool has_removed_all =
      FolderCache(Storage::CacheIn(storage.folder()), 0).RemoveIf([&](const Path& entry) {
        return Language::MayBeSubmitted(entry) && FolderCache::FillTime(entry) <= newest;
      });
  if (storage.FlushDeletedRows() && has_removed_all && start > newest)
    WriteFile(note, done).IgnoreError();
}

}  // namespace assay
