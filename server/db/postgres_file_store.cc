#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/db/blob_store.h"
#include "server/db/catalog_mirror.h"
#include "server/db/file_store.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

class PostgresFileStore final : public FileStore {
 public:
  PostgresFileStore(const Path& folder, std::string_view place, Connections& connections)
      : FileStore(folder),
        connections_(connections),
        blobs_(connections),
        catalog_(folder / "shared" / Sha256().Add(place).Finish().substr(0, 16), folder,
                 connections, blobs_) {}

  absl::Status PutUpload(const Fd& file, std::string_view hash) override {
    ASSIGN_OR_RETURN(const bool is_known, TouchUpload(hash));
    return is_known ? absl::OkStatus()
                    : blobs_.Put(BlobStore::Kind::kUpload, PathOf(file)).status();
  }

  // A batch may name thousands, so each is fetched only while it is read.
  absl::StatusOr<Content> FindUpload(std::string_view hash) override {
    ASSIGN_OR_RETURN(const bool is_known, TouchUpload(hash));
    if (!is_known) return absl::NotFoundError(hash);
    return Content::OnDemand(
        Path(kUploads) / hash, [this, hash = std::string(hash)]() -> absl::StatusOr<Fd> {
          ASSIGN_OR_RETURN(Fd copy, CreateUnnamed());
          RETURN_IF_ERROR(blobs_.Fetch(BlobStore::Kind::kUpload, hash, PathOf(copy)));
          return copy;
        });
  }

  absl::StatusOr<int64_t> PruneUploads(absl::Duration age) override {
    ASSIGN_OR_RETURN(const auto database, connections_.Reader());
    // One at a time, so that each statement ends within the deadline.
    for (int64_t count = 0;; ++count) {
      ASSIGN_OR_RETURN(
          const int64_t id,
          database->SelectInt(
              "DELETE FROM files WHERE id = (SELECT id FROM files WHERE kind = $1 AND "
              "used_us < now_us() - $2 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING id",
              {static_cast<int64_t>(BlobStore::Kind::kUpload), absl::ToInt64Microseconds(age)}));
      if (id == 0) return count;
    }
  }

  const Path& catalog_folder() const override { return catalog_.folder(); }

  absl::Status PutCatalogFile(const Path& name, const Path& draft) override {
    return catalog_.Put(name, draft);
  }

  absl::StatusOr<std::string> CatalogVersion(std::string_view id) override {
    return catalog_.Version(id);
  }

  absl::StatusOr<bool> ChangeCatalog(std::string_view id, std::string_view version,
                                     const CatalogChange& change) override {
    return catalog_.Change(id, version, change);
  }

  void AwaitCatalogChange(std::string_view id) override { catalog_.AwaitChange(id); }

  absl::Status SyncProblem(std::string_view id, const StopToken& stop) override {
    return catalog_.SyncProblem(id, stop);
  }

  absl::Status SyncAllProblems(const StopToken& stop) override {
    return catalog_.SyncAllProblems(stop);
  }

  absl::StatusOr<bool> HasRevision(std::string_view id, std::string_view revision) override {
    ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
    // Every submission asks, so the time of use is written only once a minute.
    ASSIGN_OR_RETURN(const int64_t row,
                     reader->SelectInt("WITH touched AS (UPDATE revisions SET used_us = now_us() "
                                       "WHERE problem = $1 AND revision = $2 "
                                       "AND used_us < now_us() - 60000000) SELECT id FROM "
                                       "revisions WHERE problem = $1 AND revision = $2",
                                       {id, revision}));
    return row != 0;
  }

  absl::Status PutRevision(std::string_view id, std::string_view revision,
                           const std::map<std::string, Path>& files,
                           absl::FunctionRef<absl::Status()> confirm,
                           const StopToken& stop) override {
    std::map<Path, std::string> hashes;
    for (const auto& [name, file] : files) {
      if (hashes.contains(file)) continue;
      ASSIGN_OR_RETURN(hashes[file], blobs_.Put(BlobStore::Kind::kProblem, file, stop));
    }
    RETURN_IF_ERROR(confirm());
    return connections_.Commit([&](Database& database) {
      ASSIGN_OR_RETURN(const int64_t row,
                       database.Insert("INSERT INTO revisions (problem, revision) VALUES ($1, $2)",
                                       {id, revision}));
      if (row == 0) return absl::OkStatus();
      for (const auto& [name, file] : files) {
        RETURN_IF_ERROR(BlobStore::Hold(database, hashes.at(file)));
        RETURN_IF_ERROR(database.Run("INSERT INTO revision_files VALUES ($1, $2, $3)",
                                     {row, Database::Blob{name}, hashes.at(file)}));
      }
      return absl::OkStatus();
    });
  }

  absl::Status FetchRevision(std::string_view id, std::string_view revision, const Path& folder,
                             const StopToken& stop) override {
    ASSIGN_OR_RETURN(const BlobStore::Listing listing,
                     blobs_.SelectListing(
                         "SELECT path, hash FROM revisions JOIN revision_files ON revision_id = id "
                         "WHERE problem = $1 AND revision = $2",
                         {id, revision}));
    // Groups of tests often share their files.
    std::map<std::string, Path> written;
    for (const auto& [name, hash] : listing) {
      const Path file = folder / name;
      RETURN_IF_ERROR(MakeFolder(file.parent_path()));
      const auto [first, is_new] = written.try_emplace(hash, file);
      if (!is_new && link(first->second.c_str(), file.c_str()) == 0) continue;
      RETURN_IF_ERROR(blobs_.Fetch(BlobStore::Kind::kProblem, hash, file, stop));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<int64_t> PruneRevisions(absl::Duration age, RevisionFilter is_needed,
                                         const StopToken& stop) override {
    const int64_t micros = absl::ToInt64Microseconds(age);
    ASSIGN_OR_RETURN(const auto unused, UnusedRevisions(micros));
    int64_t count = 0;
    for (const auto& [id, revision] : unused) {
      RETURN_IF_ERROR(stop.Check());
      ASSIGN_OR_RETURN(const bool stays, is_needed(id, revision));
      if (stays) {
        RETURN_IF_ERROR(HasRevision(id, revision).status());
        continue;
      }
      RETURN_IF_ERROR(connections_.Commit([&](Database& database) {
        ASSIGN_OR_RETURN(const int64_t row,
                         database.SelectInt("DELETE FROM revisions WHERE problem = $1 AND revision "
                                            "= $2 AND used_us < now_us() - $3 RETURNING id",
                                            {id, revision, micros}));
        count += row != 0 ? 1 : 0;
        return database.Run("DELETE FROM revision_files WHERE revision_id = $1", {row});
      }));
    }
    RETURN_IF_ERROR(blobs_.DeleteUnused(age, stop));
    return count;
  }

 private:
  absl::StatusOr<std::vector<std::pair<std::string, std::string>>> UnusedRevisions(int64_t micros) {
    ASSIGN_OR_RETURN(const auto reader, connections_.Reader());
    return reader->SelectAll(
        "SELECT problem, revision FROM revisions WHERE used_us < now_us() - $1 ORDER BY id",
        {micros}, [](const Database::Row& row) {
          return std::pair<std::string, std::string>(row.Bytes(0), row.Bytes(1));
        });
  }

  // Keeps it from ageing, and returns whether it exists.
  absl::StatusOr<bool> TouchUpload(std::string_view hash) {
    ASSIGN_OR_RETURN(const auto database, connections_.Reader());
    ASSIGN_OR_RETURN(
        const int64_t id,
        database->SelectInt(
            "UPDATE files SET used_us = now_us() WHERE kind = $1 AND hash = $2 RETURNING id",
            {static_cast<int64_t>(BlobStore::Kind::kUpload), hash}));
    return id != 0;
  }

  Connections& connections_;
  BlobStore blobs_;
  CatalogMirror catalog_;
};

}  // namespace

std::unique_ptr<FileStore> MakePostgresFileStore(const Path& data_folder, std::string_view place,
                                                 Connections& connections) {
  return std::make_unique<PostgresFileStore>(data_folder, place, connections);
}

}  // namespace assay
