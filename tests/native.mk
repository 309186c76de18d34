# The tests that are C++ programs. One with a sanitizer has its own objects, since that must see all the code.

FUZZ_CXX     = clang++
FUZZ_SECONDS = 60
NATIVE_TESTS = $(BUILD)/tests/loader_test $(BUILD)/tests/roundtrip_test $(BUILD)/tests/sort_test $(BUILD)/tests/layout_test \
               $(if $(filter 1,$(VULKAN)),$(BUILD)/tests/faulty/libvulkan.so.1)
NATIVE_LIBS  = $(filter-out -lglfw,$(LIBS))

THREAD_FLAGS = -O0 -g1 -fsanitize=thread
FUZZ_FLAGS   = -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

units        = $(basename $(notdir $(filter-out %_gl.cpp,$(filter $1,$(SOURCES)))))
TEXT_UNITS   = $(call units,src/base% src/os%)
SCENE_UNITS  = $(TEXT_UNITS) $(call units,src/scene%)
LOADER_UNITS = $(TEXT_UNITS) $(call units,src/image%) loader_test
FUZZ_UNITS   = $(SCENE_UNITS) $(call units,src/image%) fuzz

vpath %.cpp src tests
.PHONY: fuzz

$(BUILD)/tests/%.thread.o: %.cpp $(OPTIONS) | $(CONFIG_HEADERS)
	$(call SAY,compile) $(CXX) $(COMPILE) $(THREAD_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/tests/%.fuzz.o: %.cpp $(OPTIONS) | $(CONFIG_HEADERS)
	$(call SAY,compile) $(FUZZ_CXX) $(COMPILE) -O1 $(FUZZ_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/tests/loader_test: $(LOADER_UNITS:%=$(BUILD)/tests/%.thread.o) $(BUILD)/config_values.o
	$(call SAY,link) $(CXX) $(THREAD_FLAGS) $(LDFLAGS) -o $@ $^ $(NATIVE_LIBS)

$(BUILD)/tests/roundtrip_test: $(BUILD)/tests/roundtrip_test.o $(SCENE_UNITS:%=$(BUILD)/src/%.o) $(BUILD)/config_values.o
	$(call SAY,link) $(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^ $(NATIVE_LIBS)

$(BUILD)/tests/sort_test $(BUILD)/tests/layout_test: %: %.o $(filter-out $(BUILD)/src/cmd_main.o,$(OBJECTS))
	$(call SAY,link) $(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tests/faulty/libvulkan.so.1: tests/faulty_vulkan.cpp $(OPTIONS)
	@mkdir -p $(@D)
	$(call SAY,link) $(CXX) $(COMPILE) -shared -fPIC -o $@ $< -ldl

$(BUILD)/tests/fuzz: $(FUZZ_UNITS:%=$(BUILD)/tests/%.fuzz.o) $(BUILD)/config_values.o
	$(call SAY,link) $(FUZZ_CXX) $(FUZZ_FLAGS) $(LDFLAGS) -o $@ $^ $(NATIVE_LIBS)

# The corpus grows from run to run. An input that fails is left in $(BUILD)/tests, and the program replays it.
fuzz: $(BUILD)/tests/fuzz
	mkdir -p $<-corpus
	printf '# library\ngold 1 0.8 0.3 1 0.2\nRed Paint 0.8 0 0 0 0.5\n' >$<-corpus/library
	printf 'env "a b.hdr"\nsize = 4x3\nlimits 0:1\nfx fog\nat 1 fov 20 fx +dof\nsphere 1 2 3 1 gold\nsphere 1 2 3 1 1 1 1 0 1\n' >$<-corpus/scene
	printf '# stars\nname,RA,dec,mag,kelvin\n"a, b",1.5,-2,3,\nc,4,5,6,7000\n' >$<-corpus/catalogue
	printf 'TITLE "t"\nDOMAIN_MAX 1 2 3\nLUT_1D_SIZE 2\nLUT_3D_INPUT_RANGE 0 1\n0 0 0\n1 1 1\n' >$<-corpus/cube
	printf '#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10\210a\210b\2ab\206c\210\200' >$<-corpus/hdr
	printf '\377\330\377\341\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0\377\342\0\22ICC_PROFILE\0\1\1ab\377\331' >$<-corpus/jpeg
	printf '\211PNG\r\n\32\n\0\0\0\70iTXtXML:com.adobe.xmp\0\0\0\0\0G:FullPanoWidthPixels="64" \0\0\0\4iCCPa\0\0xcrc.' >$<-corpus/png
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=512 -timeout=5 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=$<- $<-corpus
