// Windows: files, the console and Ctrl+C.
#include "os_system.h"

#include <cstring>
#include <fcntl.h>
#include <io.h>
#include <thread>
#include <windows.h>

// A laptop's drivers look for these, and then give OpenGL the faster GPU.
extern "C" {
[[gnu::dllexport]] DWORD NvOptimusEnablement = 1, AmdPowerXpressRequestHighPerformance = 1;
}

static std::error_code last_failure()
{
	return {static_cast<int>(GetLastError()), std::system_category()};
}

// It is shared in every way, so that it can be removed or replaced while it is open, as elsewhere.
int open_file(const Path &path, Opening how)
{
	const bool reading = how == Opening::READ;
	HANDLE file = CreateFileW(path.c_str(), reading ? GENERIC_READ : GENERIC_WRITE,
	                          FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
	                          how == Opening::NEW ? CREATE_NEW : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
	if (file != INVALID_HANDLE_VALUE)
		return _open_osfhandle(reinterpret_cast<intptr_t>(file), _O_BINARY | (reading ? _O_RDONLY : _O_WRONLY));
	const int code = last_failure().default_error_condition().value();
	std::error_code failed;
	errno = code == EACCES && std::filesystem::is_directory(path, failed) ? EISDIR : code;
	return -1;
}

bool flush_to_disk(int descriptor)
{
	return _commit(descriptor) == 0;
}

// A folder's read-only mark means something else here.
bool may_write(const Path &path)
{
	std::error_code failed;
	return std::filesystem::is_directory(path, failed) || _waccess(path.c_str(), W_OK) == 0;
}

// A virus scanner or an indexer may hold either file for a moment.
std::error_code replace_file(const Path &from, const Path &to)
{
	constexpr int ATTEMPTS = 20;
	for (int attempt = 1; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); attempt++) {
		if (attempt == ATTEMPTS)
			return last_failure();
		Sleep(20);
	}
	return {};
}

Path home_folder()
{
	const wchar_t *home = _wgetenv(L"USERPROFILE");
	return std::filesystem::path(home ? home : L"");
}

// No name can hold a line's end, so one that was read from "C:\new" is put back as it was typed.
Path typed_path(std::string_view text)
{
	const std::string name = replace_all(replace_all(std::string(text), "\n", "\\n"), "\r", "\\r");
	return name.starts_with("~/") || name.starts_with("~\\") ? home_folder() / name.substr(2) : Path(name);
}

Path folded_path(const Path &path)
{
	std::wstring name = path.native();
	CharUpperW(name.data());
	return std::filesystem::path(name);
}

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

void widen_stdout() {}

Error write_stdout(std::string_view bytes)
{
	constexpr size_t AT_ONCE = 1 << 24;
	for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count))
		if (!WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes.data(), std::min(bytes.size(), AT_ONCE), &count,
		               nullptr)) {
			const std::error_code failure = last_failure();
			const int code = failure.value();
			bool closed = code == ERROR_NO_DATA || code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED;
			return closed ? PIPE_CLOSED : Error{"cannot write to stdout: " + failure.message()};
		}
	return {};
}

Error send_frame(std::string &bytes)
{
	return write_stdout(bytes);
}

// main's own arguments are in the user's code page, which has few of the world's letters.
Strings start_process(std::span<char *const>)
{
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

static std::function<void()> farewell;

// Windows calls it on a thread of its own.
static BOOL WINAPI on_console_event(DWORD)
{
	wind_down(farewell, [] { TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT); });
	return TRUE;
}

void catch_signals(const std::function<void()> &last_words)
{
	farewell = last_words;
	before_dying(remove_unfinished);
	SetConsoleCtrlHandler(on_console_event, TRUE);
}
