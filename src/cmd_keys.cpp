// --keys, and the overlay in files: the interface with no window.
#include "cmd_session.h"

Error check_keys(std::string_view keys)
{
	std::vector<Keystroke> parsed;
	return parse_keys(keys, parsed);
}

void play_keys(Session &session)
{
	std::vector<Keystroke> keys;
	check(parse_keys(session.options.keys, keys));
	for (const Keystroke &key : keys) {
		if (session.ui.quit)
			return;
		feed(session, [&](Interface &ui, Document &document) { press_key(ui, document, key); });
		run_clock(session.ui, session.document, TICKS_PER_KEY * TICK);
		release_key(session.ui.pilot, key.place);
		while (step_background(session, true)) {
		}
	}
	while (is_moving(session.ui.pilot))
		run_clock(session.ui, session.document, TICK);
}

static Texture render_with_overlay(Session &session, const Scene &scene, const RenderRequest &for_file)
{
	session.document.scene = scene; // so that the rows follow a sweep
	session.ui.screen = for_file.size;
	RenderRequest request = screen_request(session, scene.settings);
	request.previous = for_file.previous;
	request.number = for_file.number;
	request.subframe = for_file.subframe;
	request.subframes = for_file.subframes;
	render_view(session, scene, request);
	return add_overlay(session, scene, request);
}

int run_after_keys(const Options &options, const LoadedScene &opened)
{
	Session session = open_session(options, opened);
	play_keys(session);
	Scene edited = session.document.scene;
	restore_keyed_camera(edited, session.document.initial);
	check(check_clashes(options, edited), EXIT_USAGE);
	Batch batch = {options, edited, *session.renderer};
	if (shows_overlay(session.ui, edited.settings))
		batch.render_with_overlay = std::bind_front(render_with_overlay, std::ref(session));
	Error error = run_batch(batch);
	close_session(session);
	check(error);
	return session.ui.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
