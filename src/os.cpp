// The portable part of the os layer: paths, reading and atomically writing whole files, and ending after an interrupt
// with no file left half written.
#include "os_system.h"

#include <atomic>
#include <cstring>
#include <ctime>
#include <mutex>
#include <set>
#include <thread>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace fs = std::filesystem;

static Error file_error(const char *verb, const Path &path, int errno_value)
{
	return {format("cannot %s %s: %s", verb, path.string().c_str(), strerror(errno_value))};
}

// ---- Paths ----

Path absolute_path(const Path &path, const Path &start)
{
	std::error_code failed;
	Path whole = fs::absolute(start / path, failed);
	// Only the folder is resolved, so a symbolic link to a file keeps its own name and its own neighbours.
	const Path folder = fs::weakly_canonical(whole.parent_path(), failed);
	return failed ? whole : folder / Path(whole.filename());
}

Path real_path(const Path &path)
{
	constexpr int MAX_LINKS = 40;
	std::error_code failed;
	Path target = absolute_path(path);
	for (int links = 0; links < MAX_LINKS && fs::is_symlink(target, failed); links++)
		target = absolute_path(fs::read_symlink(target, failed), target.parent_path());
	return target;
}

std::string extension_of(const Path &path)
{
	const std::string extension = path.extension().string();
	return extension.empty() ? "" : lowercase(extension.substr(1));
}

// ---- Reading ----

FileStamp file_stamp(const Path &path)
{
	std::error_code failed;
	if (!fs::is_regular_file(path, failed))
		return {};
	return {fs::last_write_time(path, failed), fs::file_size(path, failed)};
}

Error read_file_start(const Path &path, size_t count, std::string &contents)
{
	const int descriptor = open_file(path, OpenMode::READ);
	if (descriptor < 0)
		return file_error("read", path, errno);
	contents.clear();
	contents.reserve(std::min<uintmax_t>(file_stamp(path).size, count));
	Error error;
	while (contents.size() < count) {
		char block[1 << 16];
		const ssize_t length = read(descriptor, block, std::min(sizeof block, count - contents.size()));
		if (length < 0)
			error = file_error("read", path, errno);
		if (length <= 0)
			break;
		contents.append(block, length);
	}
	close(descriptor);
	return error;
}

Error read_file(const Path &path, size_t max_bytes, std::string &contents)
{
	if (file_stamp(path).size > max_bytes)
		return file_error("read", path, EFBIG);
	if (Error error = read_file_start(path, max_bytes + 1, contents))
		return error;
	return contents.size() > max_bytes ? file_error("read", path, EFBIG) : Error{}; // a pipe has no size beforehand
}

// ---- Writing ----

// Returns 0 or errno.
static int write_fully(int descriptor, std::string_view bytes)
{
	constexpr size_t MAX_WRITE = 1 << 30; // some systems count the bytes in an int
	while (!bytes.empty()) {
		const ssize_t count = write(descriptor, bytes.data(), std::min(bytes.size(), MAX_WRITE));
		if (count >= 0)
			bytes.remove_prefix(count);
		else if (errno != EINTR)
			return errno;
	}
	return 0;
}

Error write_stdout(std::string_view bytes)
{
	const int failure = write_fully(STDOUT_FILENO, bytes);
	if (failure && is_closed_pipe(failure))
		return {"the reader has closed the pipe", EXIT_SUCCESS};
	return failure ? file_error("write to", "stdout", failure) : Error{};
}

Error check_writable(const Path &path)
{
	std::error_code failed;
	const fs::file_status old = fs::status(path, failed);
	if (fs::is_directory(old))
		return file_error("write", path, EISDIR);
	if (fs::exists(old) && !may_write(path))
		return file_error("write", path, errno);
	if (failed && failed != std::errc::no_such_file_or_directory)
		return file_error("write", path, failed.default_error_condition().value());
	const bool is_device = fs::is_other(old); // or a pipe; any other file is first written to a temporary beside it
	if (!is_device && !may_write(real_path(path).parent_path() / "."))
		return file_error("write", path, errno);
	return {};
}

// Returns a descriptor, or -1. A process on another machine may share our folder and our pid, so a name may be in use.
static int create_temporary(const Path &folder, Path &temporary)
{
	static std::atomic<int> serial;
	while (true) {
		temporary = folder / format(".isco-%d-%d.part", getpid(), serial++);
		const int descriptor = open_file(temporary, OpenMode::CREATE_EXCLUSIVE);
		if (descriptor >= 0 || errno != EEXIST)
			return descriptor;
	}
}

Error stage_file(const Path &path, std::string_view contents, StagedFile &file)
{
	file = {path};
	if (Error error = check_writable(path))
		return error;
	std::error_code ignored;
	const fs::file_status old = fs::status(path, ignored);
	const bool is_device = fs::is_other(old);
	Path temporary;
	const int descriptor =
	    is_device ? open_file(path, OpenMode::WRITE) : create_temporary(real_path(path).parent_path(), temporary);
	if (descriptor < 0)
		return file_error("write", path, errno);
	if (!is_device) {
		file.temporary = temporary;
		mark_unfinished(temporary, true);
		if (fs::exists(old))
			fs::permissions(temporary, old.permissions(), ignored);
	}
	int failure = write_fully(descriptor, contents);
	if (!failure && !is_device && !flush_to_disk(descriptor))
		failure = errno;
	close(descriptor);
	if (!failure)
		return {};
	discard_file(file);
	return file_error("write", path, failure);
}

Error commit_file(const StagedFile &file)
{
	if (file.temporary.empty())
		return {};
	// The target is the real path, since renaming onto a symbolic link would replace the link.
	if (const int failure = replace_file(file.temporary, real_path(file.path))) {
		discard_file(file);
		return file_error("write", file.path, failure);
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

// Returns 0 or errno, which is EEXIST if the name is taken.
static int create_exclusively(const Path &path, fs::file_type type)
{
	if (type == fs::file_type::regular) {
		const int descriptor = open_file(path, OpenMode::CREATE_EXCLUSIVE);
		return descriptor >= 0 && close(descriptor) == 0 ? 0 : errno;
	}
	std::error_code failed;
	if (fs::create_directory(path, failed))
		return 0;
	return failed ? failed.default_error_condition().value() : EEXIST;
}

static Error create_unique(const Path &folder, const std::string &prefix, const std::string &suffix, fs::file_type type,
                           Path &path)
{
	std::error_code failed;
	if (!folder.empty() && !fs::create_directories(folder, failed) && failed)
		return file_error("make", folder, failed.default_error_condition().value());
	char date[32];
	const time_t now = time(nullptr);
	strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime(&now));
	for (int attempt = 1;; attempt++) {
		const std::string number = attempt > 1 ? format("-%d", attempt) : "";
		const Path candidate = folder / format("%s%s%s%s", prefix.c_str(), date, number.c_str(), suffix.c_str());
		const int failure = create_exclusively(candidate, type);
		if (!failure) {
			path = candidate;
			return {};
		}
		if (failure != EEXIST)
			return file_error("make", candidate, failure);
	}
}

Error create_unique_file(const Path &folder, const std::string &prefix, const std::string &extension, Path &path)
{
	return create_unique(folder, prefix, "." + extension, fs::file_type::regular, path);
}

Error create_unique_folder(const Path &folder, Path &path)
{
	return create_unique(folder, "", "", fs::file_type::directory, path);
}

// ---- Interrupts ----

constexpr std::chrono::milliseconds INTERRUPT_DEADLINE(1000);

// The state is never destroyed, since a signal may arrive while the program exits.
static struct InterruptState {
	std::mutex mutex;          // guards `unfinished`
	std::set<Path> unfinished; // files and folders to remove
	std::atomic<int> holds;    // hold_interrupts() calls that are not yet released
	std::atomic<bool> interrupted;
} &interrupt_state = *new InterruptState();

void mark_unfinished(const Path &path, bool unfinished)
{
	std::scoped_lock lock(interrupt_state.mutex);
	if (unfinished)
		interrupt_state.unfinished.insert(path);
	else
		interrupt_state.unfinished.erase(path);
}

void remove_unfinished()
{
	interrupt_state.mutex.lock(); // never unlocked, so that no other file is begun
	std::error_code ignored;
	for (const Path &path : interrupt_state.unfinished)
		fs::remove_all(path, ignored);
}

void hold_interrupts()
{
	interrupt_state.holds++;
	if (!interrupt_state.interrupted)
		return;
	interrupt_state.holds--;
	while (true) // the program is about to end
		std::this_thread::sleep_for(INTERRUPT_DEADLINE);
}

void release_interrupts()
{
	interrupt_state.holds--;
}

// `on_interrupt` may block, for example on a pipe that nobody reads, so this watchdog runs on another thread.
static void terminate_at_deadline(void (*terminate)())
{
	std::this_thread::sleep_for(INTERRUPT_DEADLINE);
	remove_unfinished();
	terminate();
}

void handle_interrupt(void (*on_interrupt)(), void (*terminate)())
{
	std::thread(terminate_at_deadline, terminate).detach();
	interrupt_state.interrupted = true;
	const auto grace_end = std::chrono::steady_clock::now() + INTERRUPT_DEADLINE / 2;
	while (interrupt_state.holds > 0 && std::chrono::steady_clock::now() < grace_end)
		std::this_thread::sleep_for(std::chrono::milliseconds(2));
	on_interrupt();
	remove_unfinished();
	terminate();
}

// ---- Memory ----

void trim_heap()
{
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}
