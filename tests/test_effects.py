"""Each effect has the property that defines it."""


import numpy as np
import planck
import pytest
import skies
from darkroom import chart, decode, developed, encode, flags, undeveloped
from harness import read_png
from skies import LUMINANCE

GREY, BLACK = skies.uniform(0.25), skies.uniform(0)
WHITE_BALL = "1 1 1 0 1"
VIEWS = pytest.mark.parametrize("view", ["lens", "scene"])


def star(power):
    """Straight ahead."""
    return skies.sunny(128, 256, power, ambient=0)


def spread(light):
    """The standard deviations down and across of a picture's light, in pixels."""
    places = np.indices(light.shape).reshape(2, -1)
    return np.sqrt(np.diag(np.cov(places, aweights=light.ravel(), bias=True)))


def roughness(picture, axis=1):
    return float((np.diff(picture, axis=axis) ** 2).mean())


def ball(isco, x=0, radius=3, material="0 0 0 1 0"):
    return isco.write("ball.scene", f"sphere {x} 0 0 {radius} {material}\n")


def moving(isco, sky, sweep, *arguments):
    """The second of two frames."""
    isco.run(*flags(isco, sky), *arguments, f"--frames 2 --range 1:1 --sweep {sweep} -o film.png")
    return read_png(isco.folder / "film_0001.png")


@pytest.mark.parametrize("stops", [0, -1.5, 2])
@pytest.mark.quick
def test_with_no_effects_the_picture_is_exposed_radiance_in_srgb(isco, stops):
    want = encode(undeveloped(isco, chart()) * 2**stops)
    np.testing.assert_allclose(developed(isco, chart(), f"--exposure {stops}"), want, atol=0.55)


@pytest.mark.parametrize("size", ["128x128", "157x131"])
@pytest.mark.quick
def test_bloom_spreads_light_and_keeps_its_total(isco, size):
    sky = skies.uniform(0, 256)
    sky[118:138, 246:266] = 0.875
    plain, bloomed = (
        decode(developed(isco, sky, f"--size {size} --fov 90 --bloom-amount 0.5 --fx {fx}"))[..., 1]
        for fx in ("none", "bloom")
    )
    assert bloomed.sum() == pytest.approx(plain.sum(), rel=0.02)
    assert bloomed[plain == 0].sum() > 0.1 * plain.sum()


def test_bloom_is_the_same_in_a_picture_so_tall_that_it_starts_from_a_quarter(isco):
    def change(height):
        plain, bloomed = (
            decode(developed(isco, chart(), f"--size {height // 2}x{height} --bloom-amount 0.6 --fx {fx}"))
            for fx in ("none", "bloom")
        )
        return (bloomed - plain).reshape(90, height // 90, 45, height // 90, 3).mean(axis=(1, 3))

    small, tall = change(900), change(1440)
    assert tall.std() > 0.005
    assert (tall - small).std() < 0.15 * tall.std()


def test_bloom_leaves_an_even_field_alone(isco):
    np.testing.assert_array_equal(developed(isco, GREY, "--size 97x61 --fx bloom --bloom-amount 1"), 137)


def test_bloom_is_steady_on_a_moving_star(isco):
    pictures = (
        developed(isco, star(0.003), f"--fx bloom --bloom-amount 1 --yaw {yaw / 4}") for yaw in range(6)
    )
    totals = [decode(picture).sum() for picture in pictures]
    assert np.ptp(totals) < 0.05 * np.mean(totals)


@pytest.mark.parametrize(
    "effect",
    [
        "bloom --bloom-amount 0.6",
        "dof --dof-aperture 4",
        "aberration --aberration-amount 2",
        "vignette --vignette-amount 1",
    ],
)
def test_sizes_are_relative_to_the_height(isco, effect):
    def change(height):
        plain, changed = (
            decode(developed(isco, chart(), f"--size {2 * height}x{height} --fx {fx}"))
            for fx in ("none", effect)
        )
        return (changed - plain).reshape(45, height // 45, 90, height // 45, 3).mean(axis=(1, 3))

    small, large = change(360), change(900)
    assert large.std() > 0.005
    assert (large - small).std() < 0.15 * large.std()


@VIEWS
def test_auto_exposure_cancels_the_skys_brightness(isco, view):
    dim, bright = (
        developed(isco, chart(), f"--view {view} --fx auto-exposure --exposure-key 0.2 --sky-gain {gain}")
        for gain in (1, 100)
    )
    np.testing.assert_allclose(bright, dim, atol=1)
    assert (decode(dim) @ LUMINANCE).mean() == pytest.approx(0.2, rel=0.2)


def test_auto_exposure_is_not_fooled_by_a_black_sky(isco):
    scene = ball(isco, radius=1.5, material=WHITE_BALL)
    picture = developed(
        isco, skies.uniform(40), scene, "--size 384x256 --sky off --fx auto-exposure --exposure-key 0.2"
    )
    assert (picture == 0).mean() > 0.95
    assert decode(picture)[128, 192, 1] == pytest.approx(0.2, rel=0.5)


def test_auto_exposure_is_converged_in_every_frame(isco):
    isco.run(*flags(isco, chart()), "--fx auto-exposure --frames 2 --sweep sky-gain=1:64 -o film.png")
    first, second = (read_png(isco.folder / f"film_000{frame}.png") for frame in (0, 1))
    np.testing.assert_allclose(second, first, atol=1)


@VIEWS
def test_the_plane_in_focus_stays_sharp_and_casts_no_halo(isco, view):
    def shot(sky, *more):
        return developed(
            isco, sky, scene, f"--size 192x128 --view {view} --dof-aperture 4 --dof-focus 19", *more
        )

    scene = ball(isco, radius=2, material="1 1 1 1 0")
    sharp, defocused = shot(chart()), shot(chart(), "--fx dof")
    np.testing.assert_allclose(defocused[54:74, 86:106], sharp[54:74, 86:106], atol=1)
    assert roughness(defocused[:32]) < 0.5 * roughness(sharp[:32])

    sharp, defocused = (shot(GREY, f"--sky off --samples 4 --fx {fx}") for fx in ("none", "dof"))
    rows, columns = np.indices((128, 192)) + 0.5
    assert sharp.max() > 100 and defocused[np.hypot(rows - 64, columns - 96) > 20].max() <= 8


@pytest.mark.quick
def test_bokeh_is_an_even_disc_as_wide_as_the_aperture(isco):
    light = decode(
        developed(isco, star(0.001), "--size 200x200 --fov 60 --fx dof --dof-aperture 5 --dof-focus 0")
    )[..., 1]
    np.testing.assert_allclose(spread(light), 10 / 2, 0.1)
    assert light[96:106, 96:106].min() > 0.75 * light.max()
    assert light.sum() == pytest.approx(
        undeveloped(isco, star(0.001), "--size 200x200 --fov 60")[..., 1].sum(), rel=0.05
    )


def test_a_blurred_foreground_spills_over_the_background(isco):
    shared = ball(isco, 12, 1, WHITE_BALL), "--size 128x128 --sky off --dof-aperture 4 --dof-focus 20"
    sharp, defocused = (decode(developed(isco, GREY, *shared, f"--fx {fx}")) for fx in ("none", "dof"))
    assert defocused[sharp == 0].sum() > 0.04 * sharp.sum()
    assert defocused.sum() == pytest.approx(sharp.sum(), rel=0.1)


@VIEWS
def test_a_still_camera_has_no_motion_blur(isco, view):
    sharp, blurred = (
        moving(isco, chart(), "time=0:1", f"--view {view} --fx {fx}") for fx in ("none", "motion-blur")
    )
    np.testing.assert_array_equal(blurred, sharp)


@pytest.mark.parametrize("sweep, axis", [("yaw=-3:0", 1), ("pitch=-3:0", 0)])
@pytest.mark.parametrize("shutter", [180, 360])
def test_motion_blur_is_a_streak_as_long_as_the_shutter_is_open(isco, sweep, axis, shutter):
    sky = skies.uniform(0, 256)
    sky[126:130, 254:258] = 0.875
    sharp, blurred = (
        decode(moving(isco, sky, sweep, f"--size 240x240 --shutter {shutter} --fx {fx}"))[..., 1]
        for fx in ("none", "motion-blur")
    )
    length = shutter / 360 * 120 * np.tan(np.radians(3)) / np.tan(np.radians(20))
    added = spread(blurred) ** 2 - spread(sharp) ** 2
    assert np.sqrt(12 * added[axis]) == pytest.approx(length, rel=0.15)
    assert abs(added[1 - axis]) < 0.5
    assert blurred.sum() == pytest.approx(sharp.sum(), rel=0.03)


@VIEWS
def test_fog_dims_by_depth(isco, view):
    def passed(x):
        shared = ball(isco, x, 2, WHITE_BALL), f"--view {view} --fx fog --fog-density 0.8"
        white = decode(developed(isco, GREY, *shared))[32, 48, 1]
        ball(isco, x, 2, "0 0 0 1 0")
        return float(white - decode(developed(isco, GREY, *shared))[32, 48, 1]) / 0.25

    for x in 8, -12:
        assert passed(x) == pytest.approx(np.exp(-0.8 * (18 - x) / 20), abs=0.025)


def test_vignette_darkens_evenly_toward_the_corners(isco):
    picture = developed(isco, GREY, "--size 65x65 --fx vignette --vignette-amount 0.8")[..., 1]
    assert picture[32, 32] == 137 and picture[0, 0] < 110
    assert (np.diff(picture[32, 32:]) <= 0).all()
    for turned in picture.T, picture[::-1]:
        np.testing.assert_array_equal(turned, picture)


def test_grain_keeps_the_mean_and_is_seeded_by_the_frame(isco):
    grain = "--size 32x1080 --fx grain --grain-amount 0.5"
    first, second = developed(isco, GREY, grain), moving(isco, GREY, "time=0:0", grain)
    np.testing.assert_array_equal(developed(isco, GREY, grain), first)
    assert first.mean() == pytest.approx(encode(GREY).mean(), abs=0.2) and first.std() > 2
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.05
    assert not developed(isco, BLACK, grain).any()


def test_aberration_parts_red_from_blue_away_from_the_centre(isco):
    def parting(yaw):
        light = decode(
            developed(isco, star(2e-4), f"--size 200x200 --yaw {yaw} --fx aberration --aberration-amount 2")
        )
        red, _, blue = np.arange(200) @ light.sum(axis=0) / light.sum(axis=(0, 1))
        return float(red - blue)

    assert abs(parting(0.35)) < 0.1
    assert parting(-15) > 2 and parting(15) < -2


def test_white_balance_makes_its_light_white(isco):
    tungsten = GREY * planck.tint(3000) / planck.tint(3000)[1]
    balanced = developed(isco, tungsten, "--fx white-balance --white-point 3000 --white-tint 0")
    assert np.ptp(balanced) <= 4
    red, green, blue = developed(isco, GREY, "--fx white-balance --white-point 6500 --white-tint 0.5")[0, 0]
    assert red == blue > green


def test_white_balance_and_grade_start_neutral(isco):
    np.testing.assert_allclose(
        developed(isco, chart(), "--fx white-balance,grade"), developed(isco, chart()), atol=1
    )


@pytest.mark.parametrize(
    "name, value",
    [("saturation", 0), ("saturation", 1.2), ("contrast", 1.5), ("gamma", 2), ("gain", 0.5), ("offset", 0.1)],
)
def test_each_grade_follows_its_formula(isco, name, value):
    light = undeveloped(isco, chart())
    grey = (light @ LUMINANCE)[..., None]
    want = {
        "saturation": grey + value * (light - grey),
        "contrast": 0.18 * (light / 0.18) ** value,
        "gamma": light ** (1 / (value or 1)),
        "gain": light * value,
        "offset": light + value,
    }
    np.testing.assert_allclose(
        developed(isco, chart(), f"--fx grade --{name} {value}"), encode(want[name]), atol=0.6
    )


def test_fxaa_brings_a_jagged_edge_nearer_the_truth(isco):
    shared = ball(isco, 0, 6, WHITE_BALL), "--view lens --sky off"
    truth, jagged, smoothed = (
        developed(isco, GREY, *shared, more) for more in ("--samples 64", "--fx none", "--fx fxaa")
    )
    coverage = decode(truth) / 0.25
    assert np.abs(smoothed / 137 - coverage).sum() < 0.75 * np.abs(jagged / 137 - coverage).sum()
    np.testing.assert_array_equal(smoothed[24:40, 40:56], jagged[24:40, 40:56])


@pytest.mark.parametrize("fx", ["dither", "dither,fxaa"])
@pytest.mark.parametrize("level", [0, 0.3, 100.25, 254.7])
def test_dither_keeps_the_mean(isco, fx, level):
    picture = developed(isco, skies.uniform(1), f"--fx {fx} --sky-gain {decode(np.array(level))}")
    assert picture.mean() == pytest.approx(level, abs=0.1)
    assert np.abs(picture - level).max() <= (1.5 if level else 0)


def grey_ramp(isco, tonemap):
    """A frame for each half stop from −12 to 12."""
    sweep = f"--size 1x1 --tonemap {tonemap} --frames 49 --sweep exposure=-12:12 -o ramp.png"
    isco.run(*flags(isco, skies.uniform(1)), "--sky-gain 0.18", sweep)
    return np.array([read_png(path)[0, 0] for path in sorted(isco.folder.glob("ramp_*.png"))])


@pytest.mark.parametrize("tonemap", ["aces", "agx", "neutral"])
def test_a_tone_map_rises_from_black_to_white_through_greys(isco, tonemap):
    ramp = grey_ramp(isco, tonemap)
    assert np.ptp(ramp, axis=1).max() <= 1 and (np.diff(ramp[:, 1]) >= 0).all()
    assert ramp[0, 1] == 0 and 95 < ramp[24, 1] < 135 and ramp[-1, 1] >= 253
    assert ramp[29, 1] < ramp[31, 1] < 255, "radiance above 1 is not clipped"


def test_the_neutral_tone_map_keeps_colours_below_its_knee(isco):
    sky = chart(0.09, 0.75)
    np.testing.assert_allclose(
        developed(isco, sky, "--tonemap neutral"), encode(undeveloped(isco, sky) - 0.04), atol=0.6
    )


@pytest.mark.parametrize("tonemap", ["aces", "agx", "neutral"])
def test_a_tone_map_pales_a_blinding_colour(isco, tonemap):
    dim, blinding = (
        developed(isco, skies.uniform((level, 0, 0)), f"--tonemap {tonemap}")[0, 0] for level in (0.25, 4096)
    )
    assert dim[0] > 2 * dim[1] and blinding.min() > 240


def test_presets_differ_and_yield_to_settings(isco):
    shared = "--size 96x64 --view scene --fov 40", skies.FLAT, skies.use(isco.folder, chart())
    names = "default", "subtle", "cinematic", "vintage", "mono", "mirrorless"
    looks = {name: isco.picture(*shared, "--preset", name) for name in names}
    for index, name in enumerate(names):
        assert 30 < looks[name].mean() < 225
        assert all(np.abs(looks[name] - looks[other]).mean() > 1 for other in names[:index]), name
    np.testing.assert_array_equal(isco.picture(*shared), looks["default"])
    assert np.ptp(looks["mono"], axis=2).max() <= 1
    assert np.ptp(isco.picture(*shared, "--saturation 1 --preset mono"), axis=2).mean() > 20


def test_the_coc_view_is_red_before_the_focus_and_blue_behind(isco):
    def tint(focus):
        red, _, blue = developed(
            isco, GREY, ball(isco), f"--inspect coc --dof-aperture 2 --dof-focus {focus}"
        )[32, 48]
        return float(blue - red)

    assert tint(40) < -40 and abs(tint(17)) <= 2 and tint(5) > 40


@VIEWS
def test_the_velocity_view_shows_which_way_things_move(isco, view):
    still, panned, tilted = (
        moving(isco, GREY, sweep, f"--view {view} --inspect velocity")[32, 48]
        for sweep in ("time=0:1", "yaw=0:0.3", "pitch=0:0.3")
    )
    np.testing.assert_allclose(still, 127.5, atol=1)
    assert panned[0] < 100 and abs(panned[1] - 127.5) <= 1
    assert tilted[1] > 155 and abs(tilted[0] - 127.5) <= 1


def test_the_exposure_view_counts_stops_from_middle_grey(isco):
    def tint(stops):
        red, _, blue = developed(isco, skies.uniform(0.18), f"--inspect exposure --exposure {stops}")[0, 0]
        return float(red - blue)

    assert tint(3) > tint(1) > 10 and abs(tint(0)) <= 1 and tint(-3) < tint(-1) < -10


@pytest.mark.parametrize(
    "view, size", [("lens", "1x1"), ("lens", "33x19"), ("scene", "1x1"), ("scene", "1x37"), ("scene", "37x3")]
)
def test_everything_on_survives_any_size_and_a_blinding_sun(isco, view, size):
    """One NaN or infinity would spread through bloom and the light meter, and leave black."""
    sky = skies.sunny(120, 250, 1e4)
    shared = ball(isco, material="gold"), f"--view {view} --size {size} --fov 30 --fx all --tonemap aces"
    picture = moving(isco, sky, "yaw=0:2", *shared)
    assert picture.max(axis=2).min() > 0 and picture.min() < 255


def test_everything_on_survives_total_darkness(isco):
    every_other = (
        "fxaa,bloom,dof,motion-blur,auto-exposure,vignette,grain,aberration,white-balance,grade,dither"
    )
    assert not developed(isco, BLACK, f"--size 33x19 --tonemap aces --fx {every_other}").any()


@VIEWS
def test_float_colour_does_not_pass_through_the_chain(isco, view):
    isco.write("black.cube", "LUT_1D_SIZE 2\n0 0 0\n0 0 0\n")
    shared = f"--view {view} --hole on --grid on"
    dressed = undeveloped(isco, chart(), shared, "--fx all --exposure 3 --tonemap agx --lut black.cube")
    np.testing.assert_allclose(dressed, undeveloped(isco, chart(), shared), 1e-5)


def test_data_pictures_do_not_pass_through_the_chain(isco):
    for name, look in ("plain", "--fx none"), (
        "dressed",
        "--fx all --exposure 3 --tonemap agx --saturation 0",
    ):
        isco.run(f"--size 48x27 --channels redshift -o {name}.png", look)
    plain = read_png(isco.folder / "plain_redshift.png")
    assert plain.std() > 5
    np.testing.assert_array_equal(read_png(isco.folder / "dressed_redshift.png"), plain)
