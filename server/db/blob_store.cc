#include "server/db/blob_store.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/text/content.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

constexpr auto kProblemKind = static_cast<int64_t>(BlobStore::Kind::kProblem);

absl::Status InsertParts(Database& database, int64_t file_id, const Path& file,
                         std::string_view hash, const StopToken& stop) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, Content::File(file).Open());
  Sha256 stored;
  for (int64_t part = 0;; ++part) {
    RETURN_IF_ERROR(stop.Check());
    ASSIGN_OR_RETURN(const std::string_view chunk, source->Next());
    if (chunk.empty()) break;
    stored.Add(chunk);
    RETURN_IF_ERROR(database.Run("INSERT INTO file_parts VALUES ($1, $2, $3)",
                                 {file_id, part, Database::Blob{chunk}}));
  }
  if (stored.Finish() == hash) return absl::OkStatus();
  return absl::AbortedError(file.native() + " changed while it was being stored");
}

absl::StatusOr<int64_t> FindFile(Database& database, BlobStore::Kind kind, std::string_view hash) {
  return database.SelectInt("SELECT id FROM files WHERE kind = $1 AND hash = $2",
                            {static_cast<int64_t>(kind), hash});
}

// It will become a file's name on this machine.
bool StaysInside(const Path& path) {
  return path.is_relative() && path.has_filename() && std::ranges::count(path, "..") == 0;
}

}  // namespace

absl::StatusOr<std::string> BlobStore::Put(Kind kind, const Path& file, const StopToken& stop) {
  ASSIGN_OR_RETURN(std::string hash, HashContent(Content::File(file)));
  ASSIGN_OR_RETURN(const auto permit, transfers_.Acquire(stop));
  while (true) {
    int64_t id = 0;
    absl::Status stored = connections_.Commit([&](Database& database) {
      ASSIGN_OR_RETURN(
          id, database.Insert("INSERT INTO files (kind, hash, used_us) VALUES ($1, $2, now_us())",
                              {static_cast<int64_t>(kind), hash}));
      if (id != 0) return InsertParts(database, id, file, hash, stop);
      return database.Run("UPDATE files SET used_us = now_us() WHERE kind = $1 AND hash = $2",
                          {static_cast<int64_t>(kind), hash});
    });
    if (stored.ok()) return hash;
    // Otherwise the row is locked, because someone else is still storing the same file.
    if (id != 0 || !absl::IsAborted(stored)) return stored;
    RETURN_IF_ERROR(stop.Check());
  }
}

absl::Status BlobStore::Fetch(Kind kind, std::string_view hash, const Path& file,
                              const StopToken& stop) {
  ASSIGN_OR_RETURN(const auto permit, transfers_.Acquire(stop));
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader(stop));
  ASSIGN_OR_RETURN(const int64_t id, FindFile(*reader, kind, hash));
  if (id == 0) return absl::DataLossError("the database has no file " + Printable(hash));
  ASSIGN_OR_RETURN(const Fd target, OpenFile(file, O_WRONLY | O_CREAT | O_TRUNC));
  Sha256 fetched;
  RETURN_IF_ERROR(reader->Query("SELECT bytes FROM file_parts WHERE file_id = $1 ORDER BY part",
                                {id}, [&](const Database::Row& row) {
                                  RETURN_IF_ERROR(stop.Check());
                                  fetched.Add(row.Bytes(0));
                                  return WriteAll(target.get(), row.Bytes(0));
                                }));
  if (fetched.Finish() == hash) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("the database's file ", hash, " is damaged"));
}

absl::Status BlobStore::Hold(Database& database, std::string_view hash) {
  ASSIGN_OR_RETURN(
      const int64_t id,
      database.SelectInt("SELECT id FROM files WHERE kind = $1 AND hash = $2 FOR KEY SHARE",
                         {kProblemKind, hash}));
  return id != 0 ? absl::OkStatus()
                 : absl::AbortedError("a file was pruned while it was being stored; try again");
}

absl::Status BlobStore::DeleteUnused(absl::Duration age, const StopToken& stop) {
  const std::string is_unused =
      "kind = $2 AND used_us < now_us() - $3 AND "
      // With NOT EXISTS, the planner may hash a whole table for each step.
      "(SELECT 1 FROM shelf s WHERE s.hash = files.hash COLLATE \"default\" LIMIT 1) IS NULL AND "
      "(SELECT 1 FROM revision_files r WHERE r.hash = files.hash COLLATE \"default\" LIMIT 1) IS "
      "NULL";
  const int64_t micros = absl::ToInt64Microseconds(age);
  // In small steps, so that each statement ends within the deadline.
  while (true) {
    RETURN_IF_ERROR(stop.Check());
    ASSIGN_OR_RETURN(const auto database, connections_.Reader());
    ASSIGN_OR_RETURN(
        const auto files,
        database->SelectAll(
            "SELECT id, " + is_unused + " FROM files WHERE id > $1 ORDER BY id LIMIT 1000",
            {examined_.load(), kProblemKind, micros},
            [](const Database::Row& row) { return std::pair(row.Int(0), row.Int(1) != 0); }));
    for (const auto& [id, seems_unused] : files) {
      if (!seems_unused) continue;
      RETURN_IF_ERROR(stop.Check());
      RETURN_IF_ERROR(database->Transaction([&] {
        RETURN_IF_ERROR(database->Run("SELECT FROM files WHERE id = $1 FOR UPDATE", {id}));
        // Only a statement that begins after the lock sees every reference.
        return database->Run("DELETE FROM files WHERE id = $1 AND " + is_unused,
                             {id, kProblemKind, micros});
      }));
    }
    examined_ = files.empty() ? 0 : files.back().first;
    if (files.empty()) return absl::OkStatus();
  }
}

absl::StatusOr<BlobStore::Listing> BlobStore::SelectListing(std::string_view sql,
                                                            Database::Values parameters) {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  Listing listing;
  RETURN_IF_ERROR(reader->Query(sql, parameters, [&](const Database::Row& row) {
    listing.emplace(row.Bytes(0), row.Bytes(1));
    if (StaysInside(row.Bytes(0))) return absl::OkStatus();
    return absl::DataLossError("the database lists a file as " + Quote(row.Bytes(0)));
  }));
  return listing;
}

}  // namespace assay
