# make deps windows: cross-compiles isco.exe with Debian's MinGW. It needs only the DLLs that come with Windows.

MINGW   = x86_64-w64-mingw32
CROSS   = $(BUILD)/windows
WINDOWS = isco.exe

PACKAGES += $(if $(filter windows test-windows,$(MAKECMDGOALS)),g++-mingw-w64-x86-64-posix cmake)

.PHONY: windows

windows: $(SHARED) $(CROSS)/glfw/src/libglfw3.a $(CROSS)/include
	+@$(call SUBMAKE,windows) SYSTEM=Windows BIN=$(WINDOWS) CC=$(MINGW)-gcc-posix CXX=$(MINGW)-g++-posix \
		HEADERS='-isystem $(CROSS)/include' LDFLAGS='-s -L$(CROSS)/glfw/src'

# These libraries are header-only, so the host's copies serve.
$(CROSS)/include: | $(OPTIONS)
	mkdir -p $@
	ln -s $(addprefix /usr/include/,cglm stb GLFW vulkan vk_video volk.c volk.h) $@

# GLFW is built from Debian's source package. apt gets private package lists, so the system's settings stay as they are.
APT = apt-get -qq -o Dir::Etc::SourceList=$$PWD/sources.list -o Dir::Etc::SourceParts=$$PWD/lists \
      -o Dir::State::Lists=$$PWD/lists -o Dir::Cache=$$PWD -o APT::Sandbox::User=$$(id -un)
$(CROSS)/glfw/CMakeLists.txt: | $(OPTIONS)
	mkdir -p $(CROSS)/apt/lists/partial $(@D)
	apt-cache madison libglfw3-dev | awk 'NR == 1 { sub("/", " ", $$6); print "deb-src", $$5, $$6 }' >$(CROSS)/apt/sources.list
	cd $(CROSS)/apt && $(APT) update && $(APT) source --download-only glfw3
	tar -xf $(CROSS)/apt/glfw3_*.orig.tar.*z -C $(@D) --strip-components 1

$(CROSS)/glfw/src/libglfw3.a: $(CROSS)/glfw/CMakeLists.txt
	cd $(<D) && cmake --log-level=ERROR -Wno-deprecated -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$(MINGW)-gcc-posix \
		-DCMAKE_BUILD_TYPE=Release -DGLFW_BUILD_EXAMPLES=OFF -DGLFW_BUILD_TESTS=OFF -DGLFW_BUILD_DOCS=OFF .
	$(MAKE) -s -C $(<D) glfw
