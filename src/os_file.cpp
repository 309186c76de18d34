// Whole files, in and out.
#include "os.h"

#include <atomic>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

static Error failure(const char *verb, const Path &path, int code)
{
	return {format("cannot %s %s: %s", verb, path.c_str(), strerror(code))};
}

Error read_file(const Path &path, size_t most_bytes, std::string &contents)
{
	int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return failure("read", path, errno);
	contents.clear();
	char block[1 << 16];
	ssize_t count = 0;
	while (contents.size() <= most_bytes && (count = read(descriptor, block, sizeof block)) > 0)
		contents.append(block, count);
	int code = count < 0 ? errno : contents.size() > most_bytes ? EFBIG : 0;
	close(descriptor);
	return code ? failure("read", path, code) : Error{};
}

int write_fully(int descriptor, std::string_view bytes)
{
	while (!bytes.empty()) {
		ssize_t count = write(descriptor, bytes.data(), bytes.size());
		if (count < 0 && errno != EINTR)
			return errno;
		bytes.remove_prefix(std::max<ssize_t>(count, 0));
	}
	return 0;
}

Path real_path(const Path &path)
{
	constexpr int MOST_LINKS = 40;
	std::error_code failed;
	Path target = absolute_path(path);
	for (int links = 0; links < MOST_LINKS && fs::is_symlink(target, failed); links++)
		target = absolute_path(fs::read_symlink(target, failed), target.parent_path());
	return target;
}

static Error write_to_device(const Path &path, std::string_view contents)
{
	int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
	if (descriptor < 0)
		return failure("write", path, errno);
	int code = write_fully(descriptor, contents);
	close(descriptor);
	return code ? failure("write", path, code) : Error{};
}

Error write_file(const Path &path, std::string_view contents, const std::function<Error()> &before_it_appears)
{
	if (Error error = check_writable(path))
		return error;
	struct stat old = {};
	bool exists = stat(path.c_str(), &old) == 0;
	if (exists && !S_ISREG(old.st_mode))
		return write_to_device(path, contents);

	static std::atomic<int> serial;
	Path target = real_path(path), temporary; // renaming over a link would replace the link
	int descriptor = -1;
	do { // another machine's process may have our number, and the same folder
		temporary = target.parent_path() / format(".isco-%d-%d.part", getpid(), serial++);
		descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	} while (descriptor < 0 && errno == EEXIST);
	if (descriptor < 0)
		return failure("write", path, errno);
	mark_unfinished(temporary, true);
	if (exists)
		fchmod(descriptor, old.st_mode);
	int code = write_fully(descriptor, contents);
	if (!code && fsync(descriptor) != 0)
		code = errno;
	close(descriptor);
	Error error = code ? failure("write", path, code) : before_it_appears ? before_it_appears() : Error{};
	if (!error && rename(temporary.c_str(), target.c_str()) != 0)
		error = failure("write", path, errno);
	if (error)
		unlink(temporary.c_str());
	mark_unfinished(temporary, false);
	return error;
}

Error check_writable(const Path &path)
{
	struct stat old = {};
	if (stat(path.c_str(), &old) == 0) {
		if (S_ISDIR(old.st_mode))
			return failure("write", path, EISDIR);
		if (access(path.c_str(), W_OK) != 0)
			return failure("write", path, errno);
		if (!S_ISREG(old.st_mode))
			return {};
	} else if (errno != ENOENT) {
		return failure("write", path, errno);
	}
	Path folder = real_path(path).parent_path() / ".";
	return access(folder.c_str(), W_OK) == 0 ? Error{} : failure("write", path, errno);
}

static Error claim(const Path &folder, const std::string &prefix, const std::string &suffix,
                   bool (*create)(const Path &), Path &path)
{
	std::error_code failed;
	if (!folder.empty() && !fs::create_directories(folder, failed) && failed)
		return failure("make", folder, failed.value());
	char stamp[32];
	time_t now = time(nullptr);
	strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime(&now));
	for (int attempt = 1;; attempt++) {
		std::string repeat = attempt > 1 ? format("-%d", attempt) : "";
		Path candidate = folder / format("%s%s%s%s", prefix.c_str(), stamp, repeat.c_str(), suffix.c_str());
		if (create(candidate)) {
			path = candidate;
			return {};
		}
		if (errno != EEXIST)
			return failure("make", candidate, errno);
	}
}

Error claim_new_file(const Path &folder, const std::string &prefix, const std::string &extension, Path &path)
{
	auto create = [](const Path &name) {
		int descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
		return descriptor >= 0 && close(descriptor) == 0;
	};
	return claim(folder, prefix, "." + extension, create, path);
}

Error claim_new_folder(const Path &folder, Path &path)
{
	auto create = [](const Path &name) { return mkdir(name.c_str(), 0777) == 0; };
	return claim(folder, "", "", create, path);
}

Path absolute_path(const Path &path, const Path &start)
{
	std::error_code failed;
	Path whole = fs::absolute(start / path, failed);
	// Only the folder is resolved: a link to a sky keeps its own name and its own neighbours.
	Path folder = fs::weakly_canonical(whole.parent_path(), failed);
	return failed ? whole : folder / whole.filename();
}

std::string extension_of(const Path &path)
{
	std::string extension = path.extension();
	return lowercase(extension.substr(extension.empty() ? 0 : 1));
}

FileStamp stamp_of(const Path &path)
{
	std::error_code failed;
	return fs::is_regular_file(path, failed) ? FileStamp{fs::last_write_time(path, failed), fs::file_size(path, failed)}
	                                         : FileStamp{};
}
