// The OpenGL 4.4 backend: the Gpu table of gpu_backend.h, on a GLFW window's context or on a headless one.
// Each compiler thread has a context of its own, which shares objects with the render thread's.
#include "gpu_backend.h"

#include <bit>
#include <glad/gl.h>

#include <GLFW/glfw3.h>

constexpr GLsizeiptr STAGING_BYTES = 4 << 20;

// OpenGL has no push constants. Each word of PushConstants is a uniform instead, at the location of its index.
struct GlUniform {
	GLint type;
	GLint location;
};

struct GlResource {
	GLuint buffer, texture, program;
	std::vector<GlUniform> uniforms; // the ones that the program uses
};

// The objects that contexts do not share.
struct GlContext {
	GLFWwindow *window; // null if headless; hidden for a compiler thread
	std::array<GLsync, MAX_IN_FLIGHT> fences;
	GLuint framebuffer, vertex_array;
};

static struct GlState {
	std::array<GlContext, MAX_COMPILER_THREADS + 1> contexts; // the render thread's first
	std::array<GlResource, MAX_RESOURCES> resources;
	std::array<GLuint, TIMESTAMP_SLOTS> queries;
	Buffer staging;         // a ring buffer for gl_write_buffer
	GLintptr staging_used;  // in bytes
	int swap_interval = -1; // 1 with vsync, 0 without, and -1 until it is first set
} gl;

static thread_local GlContext *gl_context = gl.contexts.data();

// Contexts.

static std::string gl_renderer_name()
{
	return reinterpret_cast<const char *>(glGetString(GL_RENDERER));
}

static bool gl_open_device(int index, bool debug)
{
	const GlLoader loader = open_offscreen_context(index, debug);
	return loader && gladLoadGL(loader);
}

// Lists real GPUs first, each with its index for gl_open_device. A device must be opened to learn its name, and
// whether it has OpenGL 4.4.
static Error gl_find_devices(Strings &names, std::vector<int> &indices)
{
	int count = 0, real_gpus = 0;
	if (Error error = count_offscreen_devices(count))
		return error;
	for (int index = 0; index < count; index++) {
		if (gl_open_device(index, false)) {
			const ptrdiff_t place = is_software(gl_renderer_name()) ? std::ssize(names) : real_gpus++;
			names.insert(names.begin() + place, gl_renderer_name());
			indices.insert(indices.begin() + place, index);
		}
		close_offscreen_context();
	}
	return names.empty() ? Error{"no device has OpenGL 4.4"} : Error{};
}

static Error gl_list_devices(Strings &names)
{
	std::vector<int> indices;
	return gl_find_devices(names, indices);
}

static Error gl_open_headless_context(const GpuRequest &request)
{
	int count = 0, chosen = 0;
	if (Error error = count_offscreen_devices(count))
		return error;
	// Opening a device is slow, so skip the search if the first device is a real GPU or the only one.
	if (request.device.empty() && count > 0 && gl_open_device(0, request.debug) &&
	    (count == 1 || !is_software(gl_renderer_name())))
		return {};
	close_offscreen_context();
	Strings names;
	std::vector<int> indices;
	if (Error error = gl_find_devices(names, indices))
		return error;
	if (Error error = pick_device(names, request.device, chosen))
		return error;
	return gl_open_device(indices[chosen], request.debug) ? Error{} : Error{"the device would not open"};
}

static Error gl_open_window_context(const GpuRequest &request)
{
	gl_context->window = request.window;
	glfwMakeContextCurrent(request.window);
	if (!gladLoadGL(glfwGetProcAddress))
		return {"its functions would not load"};
	int chosen = 0;
	if (pick_device({gl_renderer_name()}, request.device, chosen))
		return {"a window can use only the display's own device, " + gl_renderer_name()};
	return {};
}

static void gl_initialize_context()
{
	glGenFramebuffers(1, &gl_context->framebuffer);
	glGenVertexArrays(1, &gl_context->vertex_array);
	glBindVertexArray(gl_context->vertex_array);
	glEnable(GL_BLEND);
	glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
	glDisable(GL_DITHER);
	glEnable(GL_DEPTH_TEST);
	glDepthFunc(GL_GEQUAL);
	glClearDepth(0);
}

// GLFW makes a context only together with a window. GLFW's window hints are still set as for the main window.
static bool gl_open_context(int thread)
{
	if (!gl_context->window)
		return open_shared_context(thread);
	glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
	gl.contexts[thread].window = glfwCreateWindow(1, 1, "", nullptr, gl_context->window);
	return gl.contexts[thread].window != nullptr;
}

static void gl_use_context(int thread)
{
	if (thread == 0)
		glFinish(); // other contexts are guaranteed to see this one's work only once it has finished
	gl_context = &gl.contexts[thread];
	if (gl_context->window)
		glfwMakeContextCurrent(thread > 0 ? gl_context->window : nullptr);
	else
		use_shared_context(thread);
	if (!gl_context->vertex_array)
		gl_initialize_context();
}

// Textures and buffers.

struct GlFormat {
	GLenum internal;
	GLenum components;
	GLenum type;
};

static GlFormat gl_format(Format format)
{
	constexpr GlFormat FORMATS[] = {{GL_RGBA32F, GL_RGBA, GL_FLOAT}, // in the order of Format
	                                {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
	                                {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
	                                {GL_R32F, GL_RED, GL_FLOAT},
	                                {GL_R32F, GL_RED, GL_FLOAT},
	                                {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}};
	return FORMATS[static_cast<int>(format)];
}

static GLenum gl_target(const Texture &texture)
{
	return texture.layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

static void gl_check_allocation()
{
	if (glGetError() == GL_OUT_OF_MEMORY)
		die(OUT_OF_GPU_MEMORY);
}

static void gl_create_buffer(Buffer &buffer, Memory memory)
{
	GLuint &name = gl.resources[buffer.id].buffer;
	glGenBuffers(1, &name);
	glBindBuffer(GL_COPY_WRITE_BUFFER, name);
	const auto size = static_cast<GLsizeiptr>(buffer.size);
	if (memory == Memory::DEVICE) {
		glBufferStorage(GL_COPY_WRITE_BUFFER, size, nullptr, 0);
	} else {
		const GLbitfield direction = memory == Memory::UPLOAD ? GL_MAP_WRITE_BIT : GL_MAP_READ_BIT;
		const GLbitfield access = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | direction;
		glBufferStorage(GL_COPY_WRITE_BUFFER, size, nullptr, access | GL_CLIENT_STORAGE_BIT);
		buffer.mapped = static_cast<std::byte *>(glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, access));
	}
	gl_check_allocation();
}

static void gl_create_texture(const Texture &texture)
{
	GLuint &name = gl.resources[texture.id].texture;
	const GLenum target = gl_target(texture), internal = gl_format(texture.format).internal;
	glGenTextures(1, &name);
	glBindTexture(target, name);
	if (texture.layers)
		glTexStorage3D(target, 1, internal, texture.size.width, texture.size.height, texture.layers);
	else
		glTexStorage2D(target, level_count(texture), internal, texture.size.width, texture.size.height);
	glTexParameteri(target, GL_TEXTURE_MIN_FILTER, texture.mipmapped ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
	glTexParameteri(target, GL_TEXTURE_WRAP_S, texture.wrap == Wrap::CLAMP ? GL_CLAMP_TO_EDGE : GL_REPEAT);
	glTexParameteri(target, GL_TEXTURE_WRAP_T, texture.wrap == Wrap::REPEAT ? GL_REPEAT : GL_CLAMP_TO_EDGE);
	if (texture.mipmapped) // clearing makes the driver allocate it now; otherwise a sky's first upload would stall
		glClearTexImage(name, 0, GL_RGBA, GL_FLOAT, nullptr);
	gl_check_allocation();
}

static void gl_destroy(int id)
{
	GlResource &resource = gl.resources[id];
	glDeleteBuffers(1, &resource.buffer);
	glDeleteTextures(1, &resource.texture);
	glDeleteProgram(resource.program);
	resource = {};
}

// Pipelines.

// Returns the compiler's messages.
static std::string gl_attach_shader(GLuint program, GLenum stage, const PipelineDesc &desc, const char *extension)
{
	std::string source = format("#version 440 core\nconst int VARIANT = %d, OWN_VARIANT = %d, ON_SOFTWARE = %d;\n",
	                            desc.variant, desc.own_variant, gpu_info().software);
	source += load_shader(desc.name + extension + ".gl");
	const char *text = source.c_str();
	const GLuint shader = glCreateShader(stage);
	glShaderSource(shader, 1, &text, nullptr);
	glCompileShader(shader);
	char log[1024] = "";
	glGetShaderInfoLog(shader, sizeof log, nullptr, log);
	glAttachShader(program, shader);
	glDeleteShader(shader);
	return log;
}

static std::vector<GlUniform> gl_find_uniforms(GLuint program)
{
	constexpr GLenum PROPERTIES[] = {GL_TYPE, GL_LOCATION};
	std::vector<GlUniform> uniforms;
	GLint count = 0;
	glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
	for (GLint index = 0; index < count; index++) {
		GLint values[2] = {};
		glGetProgramResourceiv(program, GL_UNIFORM, index, 2, PROPERTIES, 2, nullptr, values);
		const GlUniform uniform = {.type = values[0], .location = values[1]};
		if (uniform.location >= 0 && (uniform.type == GL_INT || uniform.type == GL_FLOAT))
			uniforms.push_back(uniform);
	}
	return uniforms;
}

static void gl_create_pipeline(int id, const PipelineDesc &desc)
{
	const GLuint program = glCreateProgram();
	std::string messages;
	if (desc.color_count > 0) {
		messages += gl_attach_shader(program, GL_VERTEX_SHADER, desc, ".vert");
		messages += gl_attach_shader(program, GL_FRAGMENT_SHADER, desc, ".frag");
	} else {
		messages += gl_attach_shader(program, GL_COMPUTE_SHADER, desc, ".comp");
	}
	glLinkProgram(program);
	GLint linked = GL_FALSE;
	glGetProgramiv(program, GL_LINK_STATUS, &linked);
	if (!linked) {
		char log[1024] = "";
		glGetProgramInfoLog(program, sizeof log, nullptr, log);
		die("cannot compile " + desc.name + ": " + messages + log);
	}
	gl.resources[id] = {.program = program, .uniforms = gl_find_uniforms(program)};
}

// Commands.

// glBufferSubData would make the driver move the buffer out of device memory, so bytes go through a mapped ring.
static void gl_write_buffer(const Buffer &buffer, std::span<const std::byte> bytes)
{
	glMemoryBarrier(GL_ALL_BARRIER_BITS);
	glBindBuffer(GL_COPY_READ_BUFFER, gl.resources[gl.staging.id].buffer);
	glBindBuffer(GL_COPY_WRITE_BUFFER, gl.resources[buffer.id].buffer);
	for (GLintptr done = 0; done < std::ssize(bytes);) {
		if (gl.staging_used == STAGING_BYTES) {
			glFinish(); // the GPU must read the ring before it is overwritten
			gl.staging_used = 0;
		}
		const GLsizeiptr count = std::min(std::ssize(bytes) - done, STAGING_BYTES - gl.staging_used);
		std::copy_n(&bytes[done], count, gl.staging.mapped + gl.staging_used);
		glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, gl.staging_used, done, count);
		gl.staging_used += count;
		done += count;
	}
}

static void gl_upload(const Buffer &from, const Texture &to, Rows rows)
{
	const GlFormat texel = gl_format(to.format);
	glMemoryBarrier(GL_ALL_BARRIER_BITS);
	glBindBuffer(GL_PIXEL_UNPACK_BUFFER, gl.resources[from.id].buffer);
	glBindTexture(GL_TEXTURE_2D, gl.resources[to.id].texture);
	glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows.first, to.size.width, rows.count, texel.components, texel.type, nullptr);
}

// glReadPixels can be hundreds of times slower than glGetTexImage. But glGetTexImage reads only whole textures, so a
// part is first copied to a texture of its own.
static void gl_download(const Texture &from, const Buffer &to, Rows rows)
{
	const GlFormat texel = gl_format(from.format);
	const GLuint whole = gl.resources[from.id].texture;
	GLuint part = 0;
	glMemoryBarrier(GL_ALL_BARRIER_BITS);
	if (rows.count < from.size.height || from.layers) {
		glGenTextures(1, &part);
		glBindTexture(GL_TEXTURE_2D, part);
		glTexStorage2D(GL_TEXTURE_2D, 1, texel.internal, from.size.width, rows.count);
		glCopyImageSubData(whole, gl_target(from), 0, 0, rows.first, from.layer, part, GL_TEXTURE_2D, 0, 0, 0, 0,
		                   from.size.width, rows.count, 1);
	}
	glBindTexture(GL_TEXTURE_2D, part ? part : whole);
	glBindBuffer(GL_PIXEL_PACK_BUFFER, gl.resources[to.id].buffer);
	glGetTexImage(GL_TEXTURE_2D, 0, texel.components, texel.type, nullptr);
	glDeleteTextures(1, &part);
}

// Call this again with no targets when done, because a texture that stayed attached would outlive its deletion.
static void gl_bind_targets(GLenum binding, const RenderTargets &targets)
{
	glBindFramebuffer(binding, gl_context->framebuffer);
	glFramebufferTexture(binding, GL_COLOR_ATTACHMENT0, gl.resources[targets.colors[0].id].texture, 0);
	glFramebufferTexture(binding, GL_COLOR_ATTACHMENT1, gl.resources[targets.colors[1].id].texture, 0);
	glFramebufferTexture(binding, GL_DEPTH_ATTACHMENT, gl.resources[targets.depth.id].texture, 0);
	if (!targets.colors[0].id)
		glBindFramebuffer(binding, 0);
}

static void gl_bind(const Command &command)
{
	const GlResource &pipeline = gl.resources[command.pipeline];
	const auto words = std::bit_cast<std::array<GLint, sizeof(PushConstants) / sizeof(GLint)>>(command.constants);
	glUseProgram(pipeline.program);
	for (const GlUniform &uniform : pipeline.uniforms)
		if (uniform.type == GL_INT)
			glUniform1i(uniform.location, words.at(uniform.location));
		else
			glUniform1f(uniform.location, std::bit_cast<float>(words.at(uniform.location)));
	glBindBufferBase(GL_UNIFORM_BUFFER, UNIFORM_BLOCK, gl.resources[command.buffers[UNIFORM_BLOCK]].buffer);
	for (int slot = BUFFERS; slot < TEXTURES; slot++)
		glBindBufferBase(GL_SHADER_STORAGE_BUFFER, slot - BUFFERS, gl.resources[command.buffers[slot]].buffer);
	for (int slot = TEXTURES; slot < IMAGES; slot++)
		glBindTextures(slot - TEXTURES, 1, &gl.resources[command.textures[slot]->id].texture);
	for (int slot = IMAGES; slot < SLOT_COUNT; slot++) {
		const Texture &image = *command.textures[slot];
		const GLenum internal = image.format == Format::R32_BITS ? GL_R32UI : gl_format(image.format).internal;
		glBindImageTexture(slot - IMAGES, gl.resources[image.id].texture, image.level, image.layers > 0, 0,
		                   GL_READ_WRITE, internal);
	}
}

static void gl_draw(const Command &command)
{
	constexpr GLenum ATTACHMENTS[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
	const auto &[colors, depth, clear_depth] = command.targets;
	glMemoryBarrier(GL_ALL_BARRIER_BITS);
	gl_bind_targets(GL_DRAW_FRAMEBUFFER, command.targets);
	glDrawBuffers(colors[1].id ? 2 : 1, ATTACHMENTS);
	glViewport(0, 0, colors[0].size.width, colors[0].size.height);
	if (clear_depth)
		glClear(GL_DEPTH_BUFFER_BIT);
	gl_bind(command);
	glDrawArraysInstanced(GL_TRIANGLES, 0, command.count.width, command.count.height);
	gl_bind_targets(GL_DRAW_FRAMEBUFFER, {});
}

static void gl_dispatch(const Command &command)
{
	if (command.barrier != Barrier::NONE)
		glMemoryBarrier(GL_ALL_BARRIER_BITS);
	gl_bind(command);
	if (command.indirect_buffer) {
		glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, gl.resources[command.indirect_buffer].buffer);
		glDispatchComputeIndirect(static_cast<GLintptr>(command.indirect_offset));
	} else {
		glDispatchCompute(command.count.width, command.count.height, 1);
	}
}

static void gl_write_timestamp(int slot)
{
	glQueryCounter(gl.queries[slot], GL_TIMESTAMP);
}

static double gl_read_timestamp(int slot)
{
	GLuint64 nanoseconds = 0;
	glGetQueryObjectui64v(gl.queries[slot], GL_QUERY_RESULT, &nanoseconds);
	return static_cast<double>(nanoseconds) * 1e-9;
}

// Submission.

// The window's rows run from the bottom up, so the blit flips the picture.
static void gl_blit_to_window(const Texture &picture)
{
	const auto [width, height] = picture.size;
	gl_bind_targets(GL_READ_FRAMEBUFFER, {.colors = {picture}});
	glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
	gl_bind_targets(GL_READ_FRAMEBUFFER, {});
}

static bool gl_submit(FenceValue fence, const Texture *present, bool vsync)
{
	glMemoryBarrier(GL_ALL_BARRIER_BITS);
	if (present)
		gl_blit_to_window(*present);
	GLsync &sync = gl_context->fences[fence % MAX_IN_FLIGHT];
	glDeleteSync(sync);
	sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
	glFlush();
	if (!present)
		return false;
	if (gl.swap_interval != vsync)
		glfwSwapInterval(vsync);
	gl.swap_interval = vsync;
	glfwSwapBuffers(gl_context->window);
	return true;
}

static bool gl_wait(FenceValue fence, bool block)
{
	constexpr GLuint64 ONE_SECOND = 1'000'000'000; // in nanoseconds
	GLenum status = 0;
	do
		status = glClientWaitSync(gl_context->fences[fence % MAX_IN_FLIGHT], 0, block ? ONE_SECOND : 0);
	while (block && status == GL_TIMEOUT_EXPIRED);
	if (status == GL_TIMEOUT_EXPIRED)
		return false;
	// A GPU reset signals every fence, and leaves the results undefined.
	if (status == GL_WAIT_FAILED || (GLAD_GL_ARB_robustness && glGetGraphicsResetStatusARB() != GL_NO_ERROR))
		die(DEVICE_LOST);
	return true;
}

// Starting and stopping.

static void GLAD_API_PTR gl_report_message(GLenum, GLenum type, GLuint, GLenum severity, GLsizei, const GLchar *message,
                                           const void *)
{
	if (severity != GL_DEBUG_SEVERITY_NOTIFICATION && type != GL_DEBUG_TYPE_PERFORMANCE)
		warn_once(format("OpenGL: %s", message));
}

static GLint gl_get_integer(GLenum name)
{
	GLint value = 0;
	glGetIntegerv(name, &value);
	return value;
}

// OpenGL does not say whether a GPU is integrated. One with little memory of its own is taken to be.
static void gl_describe_device(GpuInfo &info)
{
	constexpr size_t KILOBYTE = 1024, MAX_INTEGRATED_MEMORY = size_t{2} << 30;
	info.device = gl_renderer_name();
	info.software = is_software(info.device);
	info.integrated = !info.software;
	info.max_side = gl_get_integer(GL_MAX_TEXTURE_SIZE);
	info.memory = system_memory();
	if (GLAD_GL_NVX_gpu_memory_info && !info.software) {
		const size_t dedicated = KILOBYTE * gl_get_integer(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX);
		const size_t total = KILOBYTE * gl_get_integer(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX);
		info.integrated = dedicated <= MAX_INTEGRATED_MEMORY;
		if (dedicated > 0)
			info.memory = info.integrated ? std::max(dedicated, total) : dedicated;
	}
	info.max_allocation = info.software ? INT32_MAX : info.memory; // llvmpipe addresses texels with an int
}

static Error gl_start(const GpuRequest &request, GpuInfo &info)
{
	if (Error error = request.window ? gl_open_window_context(request) : gl_open_headless_context(request))
		return error;
	if (request.debug) {
		glEnable(GL_DEBUG_OUTPUT);
		glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
		glDebugMessageCallback(gl_report_message, nullptr);
	}
	gl_describe_device(info);
	if (gl_get_integer(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) < 2)
		return {info.device + " has no storage buffers in vertex shaders"};

	gl.staging = {.id = 0, .size = STAGING_BYTES}; // no other buffer has id 0
	gl_create_buffer(gl.staging, Memory::UPLOAD);
	glGenQueries(TIMESTAMP_SLOTS, gl.queries.data());
	gl_initialize_context();
	return {};
}

static void gl_stop()
{
	for (int thread = 1; thread <= MAX_COMPILER_THREADS; thread++)
		if (gl.contexts[thread].window)
			glfwDestroyWindow(gl.contexts[thread].window);
	close_offscreen_context();
	gl = {};
}

const Gpu GL_GPU = {.list_devices = gl_list_devices,
                    .start = gl_start,
                    .stop = gl_stop,
                    .create_buffer = gl_create_buffer,
                    .create_texture = gl_create_texture,
                    .create_pipeline = gl_create_pipeline,
                    .destroy = gl_destroy,
                    .open_context = gl_open_context,
                    .use_context = gl_use_context,
                    .write_buffer = gl_write_buffer,
                    .upload = gl_upload,
                    .download = gl_download,
                    .draw = gl_draw,
                    .dispatch = gl_dispatch,
                    .write_timestamp = gl_write_timestamp,
                    .read_timestamp = gl_read_timestamp,
                    .submit = gl_submit,
                    .wait = gl_wait};
