#include "server/formats/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "server/formats/package_files.h"
#include "server/os/tree.h"
#include "server/text/content.h"
#include "server/text/escape.h"

namespace assay {
namespace {

absl::Status Damaged(archive* reader) {
  const char* cause = archive_error_string(reader);
  return absl::InvalidArgumentError(
      absl::StrCat("it is not a sound zip file: ", cause == nullptr ? "it is cut short" : cause));
}

absl::StatusOr<Path> NameOf(archive_entry* entry) {
  const char* stored = archive_entry_pathname(entry);
  if (stored == nullptr) return absl::InvalidArgumentError("an entry's name cannot be read");
  Path name = absl::StrReplaceAll(stored, {{"\\", "/"}});
  if (name.is_absolute() || std::ranges::count(name, "..") > 0) {
    return absl::InvalidArgumentError(Quote(stored) + " would land outside the package");
  }
  if (std::ranges::distance(name) > PackageFiles::kMaxDepth) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quote(stored), " is more than ", PackageFiles::kMaxDepth, " folders deep"));
  }
  return name;
}

// The sizes that a zip file declares may lie, so the bytes are counted too.
absl::Status CopyEntry(archive* reader, int64_t declared, const Path& target, int64_t max_total,
                       int64_t& total, const StopToken& stop) {
  ASSIGN_OR_RETURN(const Fd file, OpenFile(target, O_WRONLY | O_CREAT | O_EXCL));
  std::array<char, 1 << 16> buffer;
  for (int64_t size = 0;
       std::max(size, declared) <= PackageFiles::kMaxFileBytes && total <= max_total;) {
    RETURN_IF_ERROR(stop.Check());
    const ssize_t count = archive_read_data(reader, buffer.data(), buffer.size());
    if (count < 0) return Damaged(reader);
    if (count == 0) return absl::OkStatus();
    RETURN_IF_ERROR(WriteAll(file.get(), {buffer.data(), static_cast<size_t>(count)}));
    size += count;
    total += count;
  }
  return absl::InvalidArgumentError(
      total > max_total ? absl::StrCat("it is over the limit of ", max_total / kMiB, " MiB in all")
                        : "it is over the limit of 1 GiB for a file");
}

// Says which entry is at fault, and not where it was being unpacked.
absl::Status EntryError(const Path& name, const absl::Status& status) {
  if (status.ok() || absl::IsCancelled(status) || absl::IsResourceExhausted(status)) return status;
  return absl::InvalidArgumentError(absl::StrCat(
      Quote(name.native()), ": ",
      IsFault(Fault::kCaller, status) ? status.message()
                                      : "its name is too long, or that of another entry"));
}

using ZipReader = std::unique_ptr<archive, int (*)(archive*)>;

ZipReader NewZipReader() {
  ZipReader reader(archive_read_new(), archive_read_free);
  // Without the directory at its end, half a file would pass for a package with fewer tests.
  archive_read_support_format_zip_seekable(reader.get());
  return reader;
}

absl::Status ForEachEntry(archive* reader, int max_entries,
                          absl::FunctionRef<absl::Status(const Path&, archive_entry*)> visit) {
  archive_entry* entry = nullptr;
  for (int count = 0;; ++count) {
    const int result = archive_read_next_header(reader, &entry);
    if (result == ARCHIVE_EOF) return absl::OkStatus();
    if (result < ARCHIVE_WARN) return Damaged(reader);
    if (count == max_entries) {
      return absl::InvalidArgumentError(absl::StrCat("it has more than ", count, " entries"));
    }
    ASSIGN_OR_RETURN(const Path name, NameOf(entry));
    RETURN_IF_ERROR(visit(name, entry));
  }
}

}  // namespace

absl::Status Unzip(const Path& zip, const Path& folder, const StopToken& stop, int64_t max_bytes) {
  ASSIGN_OR_RETURN(const Fd file, OpenFile(zip, O_RDONLY));
  const ZipReader reader = NewZipReader();
  if (archive_read_open_fd(reader.get(), file.get(), 1 << 16) != ARCHIVE_OK) {
    return Damaged(reader.get());
  }
  std::vector<std::pair<Path, std::string>> links;
  int64_t total = 0;
  const auto unpack = [&](const Path& name, archive_entry* entry) {
    if (archive_entry_filetype(entry) == AE_IFDIR || !name.has_filename()) return absl::OkStatus();
    RETURN_IF_ERROR(EntryError(name, MakeFolder((folder / name).parent_path())));
    if (const char* target = archive_entry_symlink(entry); target != nullptr) {
      links.emplace_back(name, target);
      return absl::OkStatus();
    }
    return EntryError(name, CopyEntry(reader.get(), archive_entry_size(entry), folder / name,
                                      max_bytes, total, stop));
  };
  RETURN_IF_ERROR(ForEachEntry(reader.get(), PackageFiles::kMaxFiles, unpack));
  // Last, when every folder is a real one, so that nothing is written through a link.
  for (const auto& [name, target] : links) {
    if (symlink(target.c_str(), (folder / name).c_str()) != 0) {
      return EntryError(name, SystemError(errno, "symlink"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::map<std::string, std::string>> UnzipInMemory(std::string_view zip,
                                                                 int64_t max_bytes,
                                                                 int max_entries) {
  const ZipReader reader = NewZipReader();
  if (archive_read_open_memory(reader.get(), zip.data(), zip.size()) != ARCHIVE_OK) {
    return Damaged(reader.get());
  }
  std::map<std::string, std::string> files;
  int64_t total = 0;
  const auto read = [&](const Path& name, archive_entry* entry) {
    if (archive_entry_symlink(entry) != nullptr) {
      return absl::InvalidArgumentError(Quote(name.native()) + " is a link");
    }
    const bool is_folder = archive_entry_filetype(entry) == AE_IFDIR;
    const Path path = (is_folder ? name / "" : name).lexically_normal();
    if (path == ".") return absl::OkStatus();
    std::string& bytes = files[path] = "";
    for (std::array<char, 1 << 16> buffer; total <= max_bytes;) {
      const ssize_t count = archive_read_data(reader.get(), buffer.data(), buffer.size());
      if (count <= 0) return count == 0 ? absl::OkStatus() : Damaged(reader.get());
      bytes.append(buffer.data(), count);
      total += count;
    }
    return absl::InvalidArgumentError(
        absl::StrCat("it is over the limit of ", max_bytes >> 10, " KiB in all"));
  };
  RETURN_IF_ERROR(ForEachEntry(reader.get(), max_entries, read));
  return files;
}

absl::Status Zip(const Path& folder, const Path& zip, const StopToken& stop) {
  ASSIGN_OR_RETURN(const Fd file, OpenFile(zip, O_WRONLY | O_CREAT | O_EXCL));
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](bool succeeded) {
    if (succeeded) return absl::OkStatus();
    return SystemError(archive_errno(writer.get()) > 0 ? archive_errno(writer.get()) : EIO,
                       "cannot write a zip file");
  };
  archive_write_set_format_zip(writer.get());
  archive_write_zip_set_compression_store(writer.get());
  RETURN_IF_ERROR(check(archive_write_open_fd(writer.get(), file.get()) == ARCHIVE_OK));
  ASSIGN_OR_RETURN(const std::vector<Path> names, ListTree(folder));
  for (const Path& name : names) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), FileSize(folder / name));
    RETURN_IF_ERROR(check(archive_write_header(writer.get(), entry.get()) == ARCHIVE_OK));
    ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, Content::File(folder / name).Open());
    while (true) {
      RETURN_IF_ERROR(stop.Check());
      ASSIGN_OR_RETURN(const std::string_view chunk, source->Next());
      if (chunk.empty()) break;
      RETURN_IF_ERROR(
          check(archive_write_data(writer.get(), chunk.data(), chunk.size()) == std::ssize(chunk)));
    }
  }
  return check(archive_write_close(writer.get()) == ARCHIVE_OK);
}

}  // namespace assay
