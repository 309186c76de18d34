// What the window and --keys share: the three kinds of state, and the work that goes on behind them.
#pragma once

#include "cmd.h"
#include "ui.h"

#include <list>

// The export keys' files, which are made a step at a time so that the window goes on.
struct Export {
	Scene scene;
	Path folder;
	std::vector<OutputFile> files; // of a still
	Options film;                  // as if with --frames auto; it has no frames for a still
	Scene keyed;                   // that the frames are of
	int done, count;               // files rendered, and wanted
	std::shared_ptr<Renderer> renderer;
	Writer writer;
};

Error start_export(Export &job, const Scene &scene, Renderer &with_lut_of);
Error start_film(Export &job, Scene scene, Renderer &with_lut_of);
bool step_export(Export &job, bool may_wait); // true once it has ended
Error finish_export(Export &job);
Error keep_if_whole(const Path &path, const Error &error); // of a file or folder that was marked unfinished

struct Session {
	const Options &options;
	Document document;
	Interface ui;
	std::shared_ptr<Renderer> renderer = make_renderer();
	std::list<Export> exports;                     // only the first is worked on
	std::list<Writer> screenshots;                 // each of one file
	std::string remarked;                          // of the sky
	std::vector<FileStamp> stamps, settled_stamps; // of the files that the scene is made from
	std::tuple<Scene, float, float> pathed;        // what the light paths were traced for, and the last one's point
	Scene charted;                                 // less all that the chart does not depend on
	int next_point, points_owed;                   // of the chart
};

Session open_session(const Options &options, const LoadedScene &opened);
void close_session(Session &session);

// Every key, click and drop comes through here, and is followed up.
void feed(Session &session, const std::function<void(Interface &ui, Document &document)> &input);
bool follow_files(Session &session);                   // true if one has changed. The window calls it now and then
void play_keys(Session &session);                      // holds each for TICKS_PER_KEY, and lets what it starts finish
bool step_background(Session &session, bool may_wait); // skies and exports; true while there is more to do

// What the window shows. A file can ask for the same.
Scene visible_scene(const Document &document);
RenderRequest screen_request(const Session &session, const Settings &settings);
bool render_view(Session &session, const Scene &scene, const RenderRequest &request); // true if it has all its samples
Texture add_overlay(Session &session, const Scene &scene, const RenderRequest &request);

void step_chart(Session &session, const Scene &scene); // the window gets a few points a frame
bool is_charting(const Session &session);

// The pacer decides how much to render for each frame of the window.

// All that the picture under the overlay depends on.
struct Subject {
	Scene scene;
	Size screen;
	int selected, assets_version;
	bool has_crosshair;
	bool operator==(const Subject &) const = default;
};

struct Pacer {
	Subject drawn;
	RenderRequest request;
	double changed_at, drawn_at;
	bool partial; // the last frame had less than was asked for, or was blurred by a motion that may have ended
	int frames;
	std::array<double, 3> costs; // of the last frames, in seconds for each sample of each pixel
};

bool wants_frame(const Pacer &pacer, const Session &session);
void pace_frame(Pacer &pacer, Session &session); // brings the picture nearer to what it should be
