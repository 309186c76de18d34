// The os layer on Windows: files, the console and Ctrl+C.
#include "os_system.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

// On a laptop with two GPUs, exporting these symbols makes the drivers give OpenGL the discrete one.
extern "C" {
[[gnu::dllexport]] DWORD NvOptimusEnablement = 1, AmdPowerXpressRequestHighPerformance = 1;
}

static int last_error_as_errno()
{
	return std::system_category().default_error_condition(static_cast<int>(GetLastError())).value();
}

// ---- Files and paths ----

// Files are opened with every sharing flag, so that an open file can be removed or replaced, as on POSIX.
int open_file(const Path &path, OpenMode mode)
{
	const bool reading = mode == OpenMode::READ;
	HANDLE file = CreateFileW(
	    path.c_str(), reading ? GENERIC_READ : GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
	    nullptr, mode == OpenMode::CREATE_EXCLUSIVE ? CREATE_NEW : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
	if (file != INVALID_HANDLE_VALUE)
		return _open_osfhandle(reinterpret_cast<intptr_t>(file), _O_BINARY | (reading ? _O_RDONLY : _O_WRONLY));
	const int code = last_error_as_errno();
	std::error_code failed;
	errno = code == EACCES && std::filesystem::is_directory(path, failed) ? EISDIR : code;
	return -1;
}

bool flush_to_disk(int descriptor)
{
	return _commit(descriptor) == 0;
}

// On Windows, a folder's read-only attribute does not stop files from being created in it.
bool may_write(const Path &path)
{
	std::error_code failed;
	return std::filesystem::is_directory(path, failed) || _waccess(path.c_str(), W_OK) == 0;
}

// A virus scanner or an indexer may hold either file open for a moment, so the rename is retried.
int replace_file(const Path &from, const Path &to)
{
	constexpr int ATTEMPTS = 20;
	for (int attempt = 1; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); attempt++) {
		if (attempt == ATTEMPTS)
			return last_error_as_errno();
		Sleep(20);
	}
	return 0;
}

Path home_folder()
{
	const wchar_t *home = _wgetenv(L"USERPROFILE");
	return std::filesystem::path(home ? home : L"");
}

// In a scene file, the \n of a quoted "C:\new" reads as a line break. No file name can hold one, so it is changed back.
Path typed_path(std::string_view text)
{
	const std::string name = replace_all(replace_all(text, "\n", "\\n"), "\r", "\\r");
	return name.starts_with("~/") || name.starts_with("~\\") ? home_folder() / name.substr(2) : Path(name);
}

Path folded_path(const Path &path)
{
	std::wstring name = path.native();
	CharUpperW(name.data());
	return std::filesystem::path(name);
}

// ---- The process ----

static bool is_console(DWORD stream)
{
	DWORD mode = 0;
	return GetConsoleMode(GetStdHandle(stream), &mode);
}

bool stdout_is_terminal()
{
	return is_console(STD_OUTPUT_HANDLE);
}

bool stderr_is_terminal()
{
	return is_console(STD_ERROR_HANDLE);
}

void enlarge_stdout_pipe() {}

// The C library maps most closed-pipe errors to EINVAL, so the Windows error code is tested instead of errno.
bool is_closed_pipe(int)
{
	return _doserrno == ERROR_NO_DATA || _doserrno == ERROR_BROKEN_PIPE || _doserrno == ERROR_PIPE_NOT_CONNECTED;
}

Error send_frame(std::string &bytes)
{
	return write_stdout(bytes);
}

// main's argv is in the user's code page, which cannot hold all of Unicode, so the UTF-16 command line is read instead.
Strings start_process(std::span<char *const>)
{
	_setmode(_fileno(stdout), _O_BINARY);
	_setmode(_fileno(stderr), _O_BINARY);
	SetConsoleOutputCP(CP_UTF8);
	if (DWORD mode = 0; GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode))
		SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
	int count = 0;
	wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
	Strings arguments;
	for (const wchar_t *argument : std::span(wide, count).subspan(1))
		arguments.push_back(std::filesystem::path(argument).string());
	LocalFree(wide);
	return arguments;
}

size_t system_memory()
{
	MEMORYSTATUSEX memory = {sizeof memory};
	GlobalMemoryStatusEx(&memory);
	return memory.ullTotalPhys;
}

// ---- Ctrl+C ----

static void (*interrupt_callback)();

static void terminate_as_interrupted()
{
	TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

// Windows calls this on a new thread.
static BOOL WINAPI on_console_event(DWORD)
{
	handle_interrupt(interrupt_callback, terminate_as_interrupted);
	return TRUE;
}

void catch_signals(void (*on_interrupt)())
{
	interrupt_callback = on_interrupt;
	before_dying(remove_unfinished);
	SetConsoleCtrlHandler(on_console_event, TRUE);
}
