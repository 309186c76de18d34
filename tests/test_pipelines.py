"""Shader compilation: which pipelines are made, on which threads, and that the window never waits for them."""

import subprocess
import sys

import pytest
from desktop import open_window
from harness import ROOT, Isco, needs_both
from interface import wait_until
from test_drivers import ONLY_SKY, TINY_SKY, fault, logged

SHADER = """
#include "shaders/base.glsl"
const int RED = 1, GREEN = 1 << 1, BLUE = 4, ALPHA = 8;
float unreachable() { return HAS(BLUE) ? 1. : 0.; }
float leaf() { return HAS(RED | GREEN) ? 1. : 0.; }
float branch() { return leaf(); }
void main() { if (HAS(ALPHA)) { branch(); } }
"""


@pytest.fixture
def vulkan(tmp_path):
    return Isco(tmp_path, ["--backend", "vk"])


def prune(*arguments, source=None):
    command = [sys.executable, ROOT / "assets/prune_shader.py", *arguments]
    return subprocess.run(command, input=source, capture_output=True, text=True)


def write_pruned(path, source):
    command = ["cc", "-E", "-P", "-undef", "-x", "c", f"-I{ROOT}", "-DGLSL", "-"]
    preprocessed = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    path.write_text(prune(source=preprocessed).stdout)
    return path


def test_the_build_finds_the_bits_that_main_can_reach(tmp_path):
    pruned = write_pruned(tmp_path / "a.gl", SHADER)
    assert "leaf" in pruned.read_text() and "unreachable" not in pruned.read_text()
    assert int(prune("--info", pruned).stdout.split()[0]) == 1 | 2 | 8


def test_a_bit_chosen_at_run_time_makes_every_bit_count(tmp_path):
    pruned = write_pruned(tmp_path / "a.gl", SHADER.replace("HAS(ALPHA)", "HAS(args.count)"))
    assert prune("--info", pruned).stdout.split()[0] == "-1"


def test_the_build_refuses_a_shader_that_reads_its_variant_directly(tmp_path):
    result = prune("--info", write_pruned(tmp_path / "a.gl", SHADER.replace("HAS(ALPHA)", "VARIANT > 0")))
    assert result.returncode == 1 and "only through HAS" in result.stderr


def count_pipelines(isco, driver, table, *flags):
    isco.write("table.csv", table)
    isco.run(*flags, "--size 16x16 --table table.csv", **fault(driver))
    count = len(logged(isco, "pipeline"))
    (isco.folder / "vulkan.log").unlink()
    return count


@needs_both
def test_a_feature_that_a_shader_never_tests_does_not_compile_it_again(vulkan):
    table = "sky-blur,turbulence\n0,0\n0.5,0\n0,1\n"
    assert count_pipelines(vulkan, "discrete", table, "--channels hit -o a.npy") == 1


@needs_both
def test_on_a_gpu_a_sky_with_stars_needs_no_new_pipeline(vulkan):
    vulkan.write("stars.csv", "ra,dec,mag\n10,20,1\n")
    photograph = f"env\n{ROOT}/tests/tiny-sky.png\n"
    alone = count_pipelines(vulkan, "discrete", photograph, ONLY_SKY, "-o a.png")
    assert count_pipelines(vulkan, "discrete", photograph + "stars.csv\n", ONLY_SKY, "-o a.png") == alone


@needs_both
def test_a_frames_pipelines_are_compiled_in_the_background_and_only_once(vulkan):
    vulkan.run(ONLY_SKY, TINY_SKY, "--size 16x16 -o a.png", **fault("discrete"))
    assert logged(vulkan, "pipeline", "background")
    assert len(logged(vulkan, "pipeline")) <= len(logged(vulkan, "dispatch") + logged(vulkan, "indirect"))


@needs_both
def test_lavapipe_generates_each_pipelines_code_only_in_its_warm_up(vulkan):
    """Each pipeline is created twice, to warm up and to use. Mesa 22 caches a file each time that it generates code."""
    cache = vulkan.folder / "cache"
    if b"llvmpipe (LLVM 15" not in vulkan.run("--size 8x8 --channels hit --bench 1").stdout:
        pytest.skip("other drivers lay out their caches differently")
    vulkan.run("--size 24x24 -o a.png", **fault("none"), MESA_SHADER_CACHE_DIR=str(cache))
    assert len(list(cache.glob("*/??/*"))) == len(logged(vulkan, "pipeline")) / 2


@needs_both
def test_the_window_takes_keys_and_draws_while_the_compiler_is_stalled(vulkan, display):
    with open_window(vulkan, display, **fault("stalled")) as window:
        window.wait_until_asleep()
        vulkan.write("now", "")
        pipelines = len(logged(vulkan, "pipeline"))
        window.send("key t")  # another tone curve, which needs another pipeline
        wait_until(lambda: len(logged(vulkan, "pipeline")) > pipelines, "it starts to compile")
        assert window.saved_settings()["tonemap"] == "agx"
        window.expect("--tonemap aces")  # the last picture stays
        submissions = len(logged(vulkan, "submit", "main"))
        window.send("key h")
        wait_until(lambda: len(logged(vulkan, "submit", "main")) > submissions, "it draws a frame")
        (vulkan.folder / "now").unlink()
        assert window.quit() == []
