// An interactive session, which the window and --keys share: the interface, and the files that its keys write.
#pragma once

#include "cmd.h"
#include "ui.h"

#include <list>

struct Export {
	ExportJob job;
	Path folder;
	bool is_film;
};

struct Screenshot {
	Writer writer;
	Path path;
};

struct Session {
	const Options &options;
	Ui ui;
	std::list<Export> exports; // only the first is worked on
	std::list<Screenshot> screenshots;
};

void send_key(Session &session, const Keystroke &key);
void play_keys(Session &session);                     // those of --keys
bool step_file_jobs(Session &session, bool may_wait); // true while there is more to do
void close_session(Session &session);                 // finishes its files, and stops the GPU
