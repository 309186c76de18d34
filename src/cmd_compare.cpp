// --compare: this picture against a reference.
#include "cmd.h"

constexpr int RGBA = 4;
constexpr int DIFFERENCE_GAIN = 8; // so that a faint one shows

Error compare(const Batch &batch)
{
	const Path reference_path = batch.options.compare;
	const Scene scene = {keyed_settings(batch.scene), batch.scene.spheres};
	Size size = {};
	std::vector<uint8_t> reference;
	Error error = read_png(reference_path, size, reference);
	if (error || (error = prepare_output(batch, scene, size)))
		return error;
	int channel = channels_in(batch.options.channels)[0];
	const Options still = {};
	RenderRequest request = frame_request(still, batch.scene, scene.settings, 0, channel, FORMAT_PNG);
	request.size = channel != CHANNEL_COLOR && request.colorbar ? without_colorbar(size) : size;
	if (averages_moments(scene.settings, request))
		expose({still, batch.scene, batch.renderer}, scene, request);
	Texture picture = render_output(batch, scene, request).texture;
	if (picture.size != size)
		return {reference_path.string() + " is not the size of any picture with a colour bar"};
	std::vector<uint8_t> bytes = gpu_read_back<uint8_t>(reference.size(), [&](const Buffer &to) {
		gpu_download(picture, to, {0, size.height});
	});

	double sum = 0, squares = 0, values = 3.0 * size.width * size.height;
	int largest = 0;
	for (size_t at = 0; at < bytes.size(); at++) {
		int difference = std::abs(bytes[at] - reference[at]);
		sum += difference;
		squares += difference * difference;
		largest = std::max(largest, difference);
		bytes[at] = at % RGBA == 3 ? 255 : std::min(DIFFERENCE_GAIN * difference, 255);
	}
	double rms = std::sqrt(squares / values);
	if ((error = write_stdout(format("rms %.4f\nmean %.4f\nlargest %d\n", rms, sum / values, largest))) &&
	    error.why != PIPE_CLOSED.why)
		return error;
	if (rms <= batch.options.tolerance)
		return {};
	Path path = difference_path(reference_path);
	error = write_file(path, encode_picture({.size = size, .is_color = true, .rgba = bytes}, FORMAT_PNG));
	return {format("the picture differs from %s by %.4f, beyond the tolerance of %g; %s",
	               reference_path.string().c_str(), rms, batch.options.tolerance,
	               (error ? error.why : "see " + path.string()).c_str())};
}
