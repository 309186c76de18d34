// The Gpu table over OpenGL 4.4 core.
#include "gpu_backend.h"

#include <bit>
#include <glad/gl.h>

constexpr GLsizeiptr RING_BYTES = 4 << 20;

struct GlResource {
	GLuint buffer, texture, program;
	std::vector<std::array<GLint, 2>> uniforms; // the type and location of each that the program uses
};

static struct GlState {
	std::array<GlResource, MAX_RESOURCES> resources;
	std::array<GLsync, MAX_IN_FLIGHT> fences;
	std::array<GLuint, TIMESTAMP_SLOTS> queries;
	GLuint draw_framebuffer, read_framebuffer, vertex_array;
	Buffer ring; // with id 0, which gpu.cpp never gives out
	GLintptr ring_used;
} gl;

struct TexelFormat {
	GLenum internal, components, type;
};

static TexelFormat texel_format(Format format)
{
	switch (format) {
	case Format::RGBA16F:
		return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
	case Format::RGBA8:
		return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
	case Format::R32F:
		return {GL_R32F, GL_RED, GL_FLOAT};
	case Format::DEPTH:
		return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
	default:
		return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
	}
}

static void GLAD_API_PTR on_message(GLenum, GLenum type, GLuint, GLenum severity, GLsizei, const GLchar *message,
                                    const void *)
{
	if (severity != GL_DEBUG_SEVERITY_NOTIFICATION && type != GL_DEBUG_TYPE_PERFORMANCE)
		report_once(format("OpenGL: %s", message));
}

static void check_allocation()
{
	if (glGetError() == GL_OUT_OF_MEMORY)
		die("the GPU is out of memory");
}

static void barrier()
{
	glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void make_buffer(Buffer &buffer, Memory memory)
{
	GLuint &name = gl.resources[buffer.id].buffer;
	glGenBuffers(1, &name);
	glBindBuffer(GL_COPY_WRITE_BUFFER, name);
	auto size = static_cast<GLsizeiptr>(buffer.size);
	GLbitfield access =
	    GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | (memory == Memory::UPLOAD ? GL_MAP_WRITE_BIT : GL_MAP_READ_BIT);
	glBufferStorage(GL_COPY_WRITE_BUFFER, size, nullptr, memory == Memory::DEVICE ? 0 : access | GL_CLIENT_STORAGE_BIT);
	if (memory != Memory::DEVICE)
		buffer.mapped = static_cast<std::byte *>(glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, access));
	check_allocation();
}

static GLint integer_of(GLenum name)
{
	GLint value = 0;
	glGetIntegerv(name, &value);
	return value;
}

// A GPU with little memory of its own is part of the processor, and draws on the system's too.
static void describe_device(GpuInfo &info)
{
	constexpr size_t KILOBYTE = 1024, LARGEST_CARVE_OUT = size_t{2} << 30;
	info.device = gl_renderer();
	info.software = is_software(info.device);
	info.max_side = integer_of(GL_MAX_TEXTURE_SIZE);
	auto bytes = [&](GLenum name) {
		return GLAD_GL_NVX_gpu_memory_info && !info.software ? KILOBYTE * integer_of(name) : 0;
	};
	const size_t own = bytes(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX);
	info.integrated = !info.software && own <= LARGEST_CARVE_OUT;
	info.memory = own == 0          ? system_memory()
	              : info.integrated ? std::max(own, bytes(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX))
	                                : own;
	info.max_allocation = info.software ? INT32_MAX : info.memory; // llvmpipe addresses texels with an int
}

static Error start(const GpuRequest &request, GpuInfo &info)
{
	if (Error error = gl_open_context(request))
		return error;
	if (request.debug) {
		glEnable(GL_DEBUG_OUTPUT);
		glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
		glDebugMessageCallback(on_message, nullptr);
	}
	describe_device(info);
	if (integer_of(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) < 2)
		return {info.device + " has no storage buffers in vertex shaders"};
	if (integer_of(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS) < TEXTURES - BUFFERS)
		return {info.device + " has too few storage buffers in compute shaders"};

	glGenFramebuffers(1, &gl.draw_framebuffer);
	glGenFramebuffers(1, &gl.read_framebuffer);
	gl.ring = {.size = RING_BYTES};
	make_buffer(gl.ring, Memory::UPLOAD);
	glGenVertexArrays(1, &gl.vertex_array);
	glBindVertexArray(gl.vertex_array);
	glGenQueries(TIMESTAMP_SLOTS, gl.queries.data());
	glEnable(GL_BLEND);
	glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
	glDisable(GL_DITHER);
	glEnable(GL_DEPTH_TEST);
	glDepthFunc(GL_GEQUAL);
	glClearDepth(0);
	return {};
}

static void stop()
{
	gl_close_context();
	gl = {};
}

static void make_texture(const Texture &texture)
{
	GLuint &name = gl.resources[texture.id].texture;
	glGenTextures(1, &name);
	GLenum target = texture.layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D, texel = texel_format(texture.format).internal;
	glBindTexture(target, name);
	if (texture.layers)
		glTexStorage3D(target, 1, texel, texture.size.width, texture.size.height, texture.layers);
	else
		glTexStorage2D(target, level_count(texture), texel, texture.size.width, texture.size.height);
	glTexParameteri(target, GL_TEXTURE_MIN_FILTER, texture.mipmapped ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
	glTexParameteri(target, GL_TEXTURE_WRAP_S, texture.wrap == Wrap::CLAMP ? GL_CLAMP_TO_EDGE : GL_REPEAT);
	glTexParameteri(target, GL_TEXTURE_WRAP_T, texture.wrap == Wrap::TILE ? GL_REPEAT : GL_CLAMP_TO_EDGE);
	if (texture.mipmapped) // makes the driver place it now, on the GPU; a first upload would stall instead
		glClearTexImage(name, 0, GL_RGBA, GL_FLOAT, nullptr);
	check_allocation();
}

static void check_built(GLuint name, PFNGLGETSHADERIVPROC get, GLenum status, PFNGLGETSHADERINFOLOGPROC get_log,
                        const std::string &what)
{
	GLint built = 0;
	char log[1024] = "";
	get(name, status, &built);
	get_log(name, sizeof log, nullptr, log);
	if (!built)
		die("cannot " + what + ": " + log);
}

static void attach_stage(GLuint program, GLenum stage, const PipelineDesc &desc, const char *extension)
{
	std::string source = format("#version 440 core\nconst int VARIANT = %d, OWN_VARIANT = %d, ON_SOFTWARE = %d;\n",
	                            desc.shader.variant, desc.shader.own_variant, gpu_info().software);
	source += embedded("shaders/" + desc.shader.name + extension + ".gl");
	const char *text = source.c_str();
	GLuint shader = glCreateShader(stage);
	glShaderSource(shader, 1, &text, nullptr);
	glCompileShader(shader);
	check_built(shader, glGetShaderiv, GL_COMPILE_STATUS, glGetShaderInfoLog,
	            "compile " + desc.shader.name + extension);
	glAttachShader(program, shader);
	glDeleteShader(shader);
}

static void make_pipeline(int id, const PipelineDesc &desc)
{
	GLuint program = glCreateProgram();
	if (desc.draws) {
		attach_stage(program, GL_VERTEX_SHADER, desc, ".vert");
		attach_stage(program, GL_FRAGMENT_SHADER, desc, ".frag");
	} else {
		attach_stage(program, GL_COMPUTE_SHADER, desc, ".comp");
	}
	glLinkProgram(program);
	check_built(program, glGetProgramiv, GL_LINK_STATUS, glGetProgramInfoLog, "link " + desc.shader.name);
	GLint count = 0;
	glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
	gl.resources[id] = {.program = program, .uniforms = std::vector<std::array<GLint, 2>>(count)};
	const GLenum wanted[] = {GL_TYPE, GL_LOCATION};
	for (GLuint index = 0; std::array<GLint, 2> & uniform : gl.resources[id].uniforms)
		glGetProgramResourceiv(program, GL_UNIFORM, index++, 2, wanted, 2, nullptr, uniform.data());
}

static void destroy(int id)
{
	GlResource &resource = gl.resources[id];
	glDeleteBuffers(1, &resource.buffer);
	glDeleteTextures(1, &resource.texture);
	glDeleteProgram(resource.program);
	resource = {};
}

// Given to a buffer directly, bytes would draw it out of the GPU's own memory. They go by way of a mapped ring.
static void write_bytes(GLuint buffer, std::span<const std::byte> bytes)
{
	glBindBuffer(GL_COPY_READ_BUFFER, gl.resources[gl.ring.id].buffer);
	glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
	for (GLintptr done = 0; done < std::ssize(bytes);) {
		if (gl.ring_used == RING_BYTES) {
			glFinish();
			gl.ring_used = 0;
		}
		GLsizeiptr count = std::min(std::ssize(bytes) - done, RING_BYTES - gl.ring_used);
		std::copy_n(&bytes[done], count, gl.ring.mapped + gl.ring_used);
		glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, gl.ring_used, done, count);
		gl.ring_used += count;
		done += count;
	}
}

// glReadPixels can be hundreds of times slower, and OpenGL 4.4 gets only whole textures: part of one is copied first.
static void read_rows(const Texture &texture, Rows rows, GLuint buffer)
{
	TexelFormat texel = texel_format(texture.format);
	GLuint whole = gl.resources[texture.id].texture, part = 0;
	if (rows.count < texture.size.height || texture.layers) {
		glGenTextures(1, &part);
		glBindTexture(GL_TEXTURE_2D, part);
		glTexStorage2D(GL_TEXTURE_2D, 1, texel.internal, texture.size.width, rows.count);
		glCopyImageSubData(whole, texture.layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D, 0, 0, rows.first, texture.layer,
		                   part, GL_TEXTURE_2D, 0, 0, 0, 0, texture.size.width, rows.count, 1);
	}
	glBindTexture(GL_TEXTURE_2D, part ? part : whole);
	glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
	glGetTexImage(GL_TEXTURE_2D, 0, texel.components, texel.type, nullptr);
	glDeleteTextures(1, &part);
}

static void write_rows(const Texture &texture, Rows rows, GLuint buffer)
{
	TexelFormat texel = texel_format(texture.format);
	glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
	glBindTexture(GL_TEXTURE_2D, gl.resources[texture.id].texture);
	glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows.first, texture.size.width, rows.count, texel.components, texel.type,
	                nullptr);
}

static void copy(const Copy &copy)
{
	GLuint buffer = gl.resources[copy.buffer.id].buffer;
	barrier();
	if (!copy.texture.id)
		write_bytes(buffer, copy.bytes);
	else if (copy.download)
		read_rows(copy.texture, copy.rows, buffer);
	else
		write_rows(copy.texture, copy.rows, buffer);
}

static void pass(const Pass *pass)
{
	const Pass targets = pass ? *pass : Pass{}; // a texture left attached would outlive its deletion
	const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
	barrier();
	glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gl.draw_framebuffer);
	for (int slot = 0; slot < 2; slot++)
		glFramebufferTexture(GL_DRAW_FRAMEBUFFER, attachments[slot], gl.resources[targets.colors[slot].id].texture, 0);
	glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, gl.resources[targets.depth.id].texture, 0);
	glDrawBuffers(targets.colors[1].id ? 2 : 1, attachments);
	glViewport(0, 0, targets.colors[0].size.width, targets.colors[0].size.height);
	if (targets.depth.id)
		glClear(GL_DEPTH_BUFFER_BIT);
	if (!pass)
		glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
}

static void bind(const Work &work)
{
	glUseProgram(gl.resources[work.pipeline].program);
	glBindBufferBase(GL_UNIFORM_BUFFER, UNIFORM_BLOCK, gl.resources[work.buffers[UNIFORM_BLOCK].id].buffer);
	// In place of push constants, each word is a uniform at the location of its index. A buffer would be slower.
	const auto words = std::bit_cast<std::array<GLint, sizeof work.passed / 4>>(work.passed);
	for (auto [type, location] : gl.resources[work.pipeline].uniforms)
		if (location >= 0 && type == GL_INT)
			glUniform1i(location, words.at(location));
		else if (location >= 0 && type == GL_FLOAT)
			glUniform1f(location, std::bit_cast<float>(words.at(location)));
	for (int slot = BUFFERS; slot < TEXTURES; slot++) // OpenGL numbers each kind from 0
		glBindBufferBase(GL_SHADER_STORAGE_BUFFER, slot - BUFFERS, gl.resources[work.buffers[slot].id].buffer);
	for (int slot = TEXTURES; slot < IMAGES; slot++)
		glBindTextures(slot - TEXTURES, 1, &gl.resources[work.textures[slot].id].texture);
	for (int slot = IMAGES; slot < SLOT_COUNT; slot++) {
		const Texture &image = work.textures[slot];
		glBindImageTexture(slot - IMAGES, gl.resources[image.id].texture, image.level, image.layers > 0, 0,
		                   GL_READ_WRITE, texel_format(image.format).internal);
	}
}

static void draw(const Work &work)
{
	bind(work);
	glDrawArraysInstanced(GL_TRIANGLES, 0, work.count.width, work.count.height);
}

static void dispatch(const Work &work)
{
	if (work.turn != Turn::ALONGSIDE)
		barrier();
	bind(work);
	if (work.indirect.id) {
		glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, gl.resources[work.indirect.id].buffer);
		glDispatchComputeIndirect(static_cast<GLintptr>(work.offset));
	} else {
		glDispatchCompute(work.count.width, work.count.height, 1);
	}
}

static void timestamp(int slot)
{
	glQueryCounter(gl.queries[slot], GL_TIMESTAMP);
}

static double read_timestamp(int slot)
{
	GLuint64 nanoseconds = 0;
	glGetQueryObjectui64v(gl.queries[slot], GL_QUERY_RESULT, &nanoseconds);
	return timestamp_seconds(nanoseconds, 1);
}

static bool submit(FenceValue ticket, const Texture *present, bool vsync)
{
	barrier();
	if (present) {
		auto [width, height] = present->size;
		glBindFramebuffer(GL_READ_FRAMEBUFFER, gl.read_framebuffer);
		glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, gl.resources[present->id].texture, 0);
		glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
	}
	GLsync &fence = gl.fences[ticket % MAX_IN_FLIGHT];
	glDeleteSync(fence);
	fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
	glFlush();
	if (present)
		gl_swap(vsync);
	return present != nullptr;
}

static bool wait(FenceValue ticket, bool block)
{
	constexpr GLuint64 SECOND = 1'000'000'000;
	GLenum status = 0;
	do
		status = glClientWaitSync(gl.fences[ticket % MAX_IN_FLIGHT], 0, block ? SECOND : 0);
	while (block && status == GL_TIMEOUT_EXPIRED);
	if (status == GL_WAIT_FAILED ||
	    (status != GL_TIMEOUT_EXPIRED && GLAD_GL_ARB_robustness && glGetGraphicsResetStatusARB() != GL_NO_ERROR))
		die(DEVICE_LOST); // what it was to have written is undefined
	return status != GL_TIMEOUT_EXPIRED;
}

const Gpu GL_GPU = {gl_list_devices, start,     stop,           make_buffer, make_texture,
                    make_pipeline,   destroy,   copy,           pass,        draw,
                    dispatch,        timestamp, read_timestamp, submit,      wait};
