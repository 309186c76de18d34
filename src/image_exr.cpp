// Pictures as OpenEXR files, in a build that has the library.
#include "image_codecs.h"

#if WITH_EXR
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

std::string encode_exr(const Picture &picture)
{
	auto [width, height] = picture.size;
	Imf::Header header(width, height);
	Imf::FrameBuffer frame;
	for (size_t part = 0; const std::string &name : split(picture.is_color ? "R G B" : "Y")) {
		header.channels().insert(name, Imf::Channel(Imf::FLOAT));
		frame.insert(name, Imf::Slice::Make(Imf::FLOAT, &picture.values[part++], header.dataWindow(),
		                                    (picture.is_color ? 4 : 1) * sizeof(float)));
	}
	Imf::StdOSStream stream;
	{
		Imf::OutputFile file(stream, header); // its table of rows is written as it closes
		file.setFrameBuffer(frame);
		file.writePixels(height);
	}
	return stream.str();
}
#else
std::string encode_exr(const Picture &)
{
	die(NO_EXR_OUTPUT);
}
#endif
