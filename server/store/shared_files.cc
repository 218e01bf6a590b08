#include "server/store/shared_files.h"

#include <fcntl.h>

#include <algorithm>
#include <memory>

#include "absl/strings/str_cat.h"
#include "server/status/status.h"
#include "server/text/content.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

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

absl::StatusOr<int64_t> FindFile(Database& database, SharedFiles::Kind kind,
                                 std::string_view hash) {
  return database.SelectInt("SELECT id FROM files WHERE kind = $1 AND hash = $2",
                            {static_cast<int64_t>(kind), hash});
}

// It will become a file's name on this machine.
bool StaysInside(const Path& path) {
  return path.is_relative() && path.has_filename() && std::ranges::count(path, "..") == 0;
}

}  // namespace

absl::StatusOr<std::string> SharedFiles::Put(Kind kind, const Path& file, const StopToken& stop) {
  ASSIGN_OR_RETURN(std::string hash, HashContent(Content::File(file)));
  if (kind == Kind::kUpload) RETURN_IF_ERROR(TouchUpload(hash));
  ASSIGN_OR_RETURN(const auto turn, transfers_.Acquire(stop));
  RETURN_IF_ERROR(connections_.Commit([&](Database& database) {
    ASSIGN_OR_RETURN(
        const int64_t id,
        database.Insert("INSERT INTO files (kind, hash, used_us) VALUES ($1, $2, now_us())",
                        {static_cast<int64_t>(kind), hash}));
    return id == 0 ? absl::OkStatus() : InsertParts(database, id, file, hash, stop);
  }));
  return hash;
}

absl::Status SharedFiles::Fetch(Kind kind, std::string_view hash, const Path& file,
                                const StopToken& stop) {
  ASSIGN_OR_RETURN(const auto turn, transfers_.Acquire(stop));
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader(stop));
  ASSIGN_OR_RETURN(const int64_t id, FindFile(*reader, kind, hash));
  if (id == 0) return absl::NotFoundError("the database has no file " + Printable(hash));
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

absl::Status SharedFiles::TouchUpload(std::string_view hash) {
  return connections_.Commit([&](Database& database) {
    return database.Run("UPDATE files SET used_us = now_us() WHERE kind = $1 AND hash = $2",
                        {static_cast<int64_t>(Kind::kUpload), hash});
  });
}

absl::StatusOr<int64_t> SharedFiles::PruneUploads(absl::Duration age) {
  ASSIGN_OR_RETURN(const auto database, connections_.Reader());
  return database->SelectInt(
      "WITH gone AS (DELETE FROM files WHERE kind = $1 AND used_us < now_us() - $2 RETURNING 1) "
      "SELECT count(*) FROM gone",
      {static_cast<int64_t>(Kind::kUpload), absl::ToInt64Microseconds(age)});
}

absl::Status SharedFiles::PutRevision(std::string_view problem, std::string_view revision,
                                      const Listing& files) {
  return connections_.Commit([&](Database& database) {
    ASSIGN_OR_RETURN(const int64_t id,
                     database.Insert("INSERT INTO revisions (problem, revision) VALUES ($1, $2)",
                                     {problem, revision}));
    if (id == 0) return absl::OkStatus();
    for (const auto& [path, hash] : files) {
      RETURN_IF_ERROR(database.Run("INSERT INTO revision_files VALUES ($1, $2, $3)",
                                   {id, Database::Blob{path}, hash}));
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<bool> SharedFiles::HasRevision(std::string_view problem, std::string_view revision) {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  ASSIGN_OR_RETURN(
      const int64_t id,
      reader->SelectInt("SELECT id FROM revisions WHERE problem = $1 AND revision = $2",
                        {problem, revision}));
  return id != 0;
}

absl::StatusOr<SharedFiles::Listing> SharedFiles::GetRevision(std::string_view problem,
                                                              std::string_view revision) {
  return SelectListing(
      "SELECT path, hash FROM revisions JOIN revision_files ON revision_id = id "
      "WHERE problem = $1 AND revision = $2",
      {problem, revision});
}

absl::Status SharedFiles::Shelve(std::string_view path, const Path& file) {
  ASSIGN_OR_RETURN(const std::string hash, Put(Kind::kProblem, file));
  return connections_.Commit([&](Database& database) {
    RETURN_IF_ERROR(database.Run("UPDATE versions SET shelf = shelf + 1"));
    return database.Run(
        "INSERT INTO shelf VALUES ($1, $2) ON CONFLICT (path) DO UPDATE SET hash = $2",
        {path, hash});
  });
}

absl::StatusOr<int64_t> SharedFiles::ShelfVersion() {
  ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
  return reader->SelectInt("SELECT shelf FROM versions");
}

absl::StatusOr<SharedFiles::Listing> SharedFiles::GetShelf() {
  return SelectListing("SELECT path, hash FROM shelf", {});
}

absl::StatusOr<SharedFiles::Listing> SharedFiles::SelectListing(std::string_view sql,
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
