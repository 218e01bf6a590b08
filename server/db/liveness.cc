#include "server/db/liveness.h"

#include <fcntl.h>

#include <cerrno>
#include <random>
#include <utility>

#include "absl/time/clock.h"

namespace assay {
namespace {

struct flock ByteLock(int64_t offset) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

class LockLiveness final : public Liveness {
 public:
  explicit LockLiveness(Fd file) : file_(std::move(file)) {}

  absl::Status Lock() {
    struct flock lock = ByteLock(id());
    return SystemError(fcntl(file_.get(), F_OFD_SETLK, &lock) == 0 ? 0 : errno, "cannot lock");
  }

  absl::StatusOr<bool> Hold(Database& database, int64_t job_id, int64_t attempt) const override {
    ASSIGN_OR_RETURN(
        const int64_t held,
        database.SelectInt("SELECT id FROM jobs WHERE id = $1 AND attempt = $2 AND runner > 0",
                           {job_id, attempt}));
    return held != 0;
  }

  absl::StatusOr<std::vector<int64_t>> FindLostJobs(Database& database) const override {
    std::vector<int64_t> lost;
    RETURN_IF_ERROR(
        database.Query("SELECT id, runner FROM jobs WHERE runner > 0 UNION ALL "
                       "SELECT id, audience FROM jobs WHERE runner = 0 AND audience > 0",
                       {}, [&](const Database::Row& row) {
                         if (!IsAlive(row.Int(1))) lost.push_back(row.Int(0));
                         return absl::OkStatus();
                       }));
    return lost;
  }

 private:
  bool IsAlive(int64_t process) const {
    struct flock lock = ByteLock(process);
    return process == id() || fcntl(file_.get(), F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
  }

  const Fd file_;
};

class LeaseLiveness final : public Liveness {
 public:
  explicit LeaseLiveness(absl::Duration lease) : lease_(lease) {}

  absl::StatusOr<bool> Hold(Database& database, int64_t job_id, int64_t attempt) const override {
    ASSIGN_OR_RETURN(
        const int64_t held,
        database.SelectInt("UPDATE jobs SET lease_end_us = now_us() + $3 "
                           "WHERE id = $1 AND attempt = $2 AND runner <> 0 RETURNING id",
                           {job_id, attempt, absl::ToInt64Microseconds(lease_)}));
    return held != 0;
  }

  // Nobody can renew a lease while the database is out of reach. So after a restart all get a
  // lease's time, even if this process has not noticed it.
  absl::StatusOr<std::vector<int64_t>> FindLostJobs(Database& database) const override {
    return database.SelectAll(
        "SELECT id FROM jobs WHERE runner > 0 AND lease_end_us < now_us() AND "
        "now_us() > extract(epoch FROM pg_postmaster_start_time()) * 1e6 + $1 FOR UPDATE SKIP "
        "LOCKED",
        {absl::ToInt64Microseconds(lease_)}, [](const Database::Row& row) { return row.Int(0); });
  }

  void NoteOutage() override { grace_end_ = absl::Now() + lease_; }
  bool IsJustAfterOutage() const override { return absl::Now() < grace_end_; }

 private:
  const absl::Duration lease_;
  absl::Time grace_end_ = absl::InfinitePast();
};

}  // namespace

int64_t Liveness::RandomId() {
  std::random_device chance;
  return std::uniform_int_distribution<int64_t>(1, int64_t{1} << 62)(chance);
}

absl::StatusOr<std::unique_ptr<Liveness>> MakeLockLiveness(const Path& file) {
  ASSIGN_OR_RETURN(Fd fd, OpenFile(file, O_RDWR | O_CREAT));
  auto liveness = std::make_unique<LockLiveness>(std::move(fd));
  RETURN_IF_ERROR(InContext(file.native(), liveness->Lock()));
  return liveness;
}

std::unique_ptr<Liveness> MakeLeaseLiveness(absl::Duration lease) {
  return std::make_unique<LeaseLiveness>(lease);
}

}  // namespace assay
