// Whole files, in and out.
#include "os_system.h"

#include <atomic>
#include <cstring>
#include <ctime>
#include <unistd.h>

namespace fs = std::filesystem;

constexpr size_t LONGEST_WRITE = 1 << 30; // some systems count in an int

static Error failure(const char *verb, const Path &path, std::error_code code)
{
	return {format("cannot %s %s: %s", verb, path.string().c_str(), code.default_error_condition().message().c_str())};
}

static Error failure(const char *verb, const Path &path, int code)
{
	return failure(verb, path, {code, std::generic_category()});
}

Error read_file(const Path &path, size_t most_bytes, std::string &contents)
{
	int descriptor = open_file(path, Opening::READ);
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
		ssize_t count = write(descriptor, bytes.data(), std::min(bytes.size(), LONGEST_WRITE));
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
	int descriptor = open_file(path, Opening::WRITE);
	if (descriptor < 0)
		return failure("write", path, errno);
	int code = write_fully(descriptor, contents);
	close(descriptor);
	return code ? failure("write", path, code) : Error{};
}

Error stage_file(const Path &path, std::string_view contents, StagedFile &file)
{
	file = {path};
	if (Error error = check_writable(path))
		return error;
	std::error_code failed;
	const fs::file_status old = fs::status(path, failed);
	if (fs::is_other(old))
		return write_to_device(path, contents);

	static std::atomic<int> serial;
	Path target = real_path(path), temporary; // renaming over a link would replace the link
	int descriptor = -1;
	do { // another machine's process may have our number, and the same folder
		temporary = target.parent_path() / format(".isco-%d-%d.part", getpid(), serial++);
		descriptor = open_file(temporary, Opening::NEW);
	} while (descriptor < 0 && errno == EEXIST);
	if (descriptor < 0)
		return failure("write", path, errno);
	mark_unfinished(temporary, true);
	if (fs::exists(old))
		fs::permissions(temporary, old.permissions(), failed);
	int code = write_fully(descriptor, contents);
	if (!code && !flush_to_disk(descriptor))
		code = errno;
	close(descriptor);
	file.temporary = temporary;
	if (code)
		discard_file(file);
	return code ? failure("write", path, code) : Error{};
}

Error commit_file(const StagedFile &file)
{
	if (file.temporary.empty())
		return {};
	if (std::error_code failed = replace_file(file.temporary, real_path(file.path))) {
		discard_file(file);
		return failure("write", file.path, failed);
	}
	mark_unfinished(file.temporary, false);
	return {};
}

void discard_file(const StagedFile &file)
{
	std::error_code ignored;
	fs::remove(file.temporary, ignored);
	mark_unfinished(file.temporary, false);
}

Error write_file(const Path &path, std::string_view contents)
{
	StagedFile file;
	if (Error error = stage_file(path, contents, file))
		return error;
	return commit_file(file);
}

Error write_file(const Path &path, std::string_view contents, const std::function<Error()> &before_it_appears)
{
	StagedFile file;
	if (Error error = stage_file(path, contents, file))
		return error;
	if (Error error = before_it_appears()) {
		discard_file(file);
		return error;
	}
	return commit_file(file);
}

Error check_writable(const Path &path)
{
	std::error_code failed;
	const fs::file_status old = fs::status(path, failed);
	if (fs::is_directory(old))
		return failure("write", path, EISDIR);
	if (fs::exists(old) && !may_write(path))
		return failure("write", path, errno);
	if (failed && failed != std::errc::no_such_file_or_directory)
		return failure("write", path, failed);
	return fs::is_other(old) || may_write(real_path(path).parent_path() / ".") ? Error{}
	                                                                           : failure("write", path, errno);
}

static Error claim(const Path &folder, const std::string &prefix, const std::string &suffix,
                   bool (*create)(const Path &), Path &path)
{
	std::error_code failed;
	if (!folder.empty() && !fs::create_directories(folder, failed) && failed)
		return failure("make", folder, failed);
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

Error create_unique_file(const Path &folder, const std::string &prefix, const std::string &extension, Path &path)
{
	auto create = [](const Path &name) {
		int descriptor = open_file(name, Opening::NEW);
		return descriptor >= 0 && close(descriptor) == 0;
	};
	return claim(folder, prefix, "." + extension, create, path);
}

Error create_unique_folder(const Path &folder, Path &path)
{
	auto create = [](const Path &name) {
		std::error_code failed;
		bool made = fs::create_directory(name, failed);
		errno = failed ? failed.default_error_condition().value() : EEXIST;
		return made;
	};
	return claim(folder, "", "", create, path);
}

Path absolute_path(const Path &path, const Path &start)
{
	std::error_code failed;
	Path whole = fs::absolute(start / path, failed);
	// Only the folder is resolved: a link to a sky keeps its own name and its own neighbours.
	Path folder = fs::weakly_canonical(whole.parent_path(), failed);
	return failed ? whole : folder / Path(whole.filename());
}

std::string extension_of(const Path &path)
{
	std::string extension = path.extension().string();
	return lowercase(extension.substr(extension.empty() ? 0 : 1));
}

FileStamp file_stamp(const Path &path)
{
	std::error_code failed;
	return fs::is_regular_file(path, failed) ? FileStamp{fs::last_write_time(path, failed), fs::file_size(path, failed)}
	                                         : FileStamp{};
}
