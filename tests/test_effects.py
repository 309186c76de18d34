"""Post-processing: each effect is tested for the property that defines it."""

import numpy as np
import planck
import pytest
import skies
from darkroom import chart, decode, developed, encode, flags, for_each_value, undeveloped
from geodesic import DISK
from harness import read_png
from skies import LUMINANCE

GREY, BLACK = skies.uniform(0.25), skies.uniform(0)
GREY_CODE = 137  # 0.25 in sRGB
WHITE_BALL, BLACK_BALL = "1 1 1 0 1", "0 0 0 1 0"
LENSED_DISK = "--view lens --hole on --disk on --spin 0.4 --outer 10 --turbulence 0.7 --tonemap aces"
BOTH_VIEWS = pytest.mark.parametrize("view", ["lens", "scene"])


def star_ahead(power):
    return skies.sunny(128, 256, power, ambient=0)


def square_ahead(texels):
    """A black sky with a grey square in the middle."""
    sky = skies.uniform(0, 256)
    sky[128 - texels // 2 : 128 + texels // 2, 256 - texels // 2 : 256 + texels // 2] = 0.875
    return sky


def ball(isco, x=0, radius=3, material=BLACK_BALL):
    return isco.write("ball.scene", f"sphere {x} 0 0 {radius} {material}\n")


def off_and_on(isco, sky, effect, *arguments):
    """The picture without an effect, and with it."""
    return for_each_value(isco, sky, "fx", ["none", effect], *arguments)


def second_frame(isco, sky, sweep, *arguments):
    isco.run(*flags(isco, sky), *arguments, f"--frames 2 --range 1:1 --sweep {sweep} -o film.png")
    return read_png(isco.folder / "film_0001.png")


def standard_deviations(light):
    """Of a picture's light about its centroid, down and across, in pixels."""
    places = np.indices(light.shape).reshape(2, -1)
    return np.sqrt(np.diag(np.cov(places, aweights=light.ravel(), bias=True)))


def block_means(picture, side):
    rows, columns, _ = picture.shape
    return picture.reshape(rows // side, side, columns // side, side, -1).mean(axis=(1, 3))


def gradient_energy(picture):
    return float((np.diff(picture, axis=1) ** 2).mean())


def change_made_by(isco, effect, width, height, *arguments):
    """What an effect adds to the chart, in 45 rows of blocks."""
    plain, changed = map(decode, off_and_on(isco, chart(), effect, f"--size {width}x{height}", *arguments))
    return block_means(changed - plain, height // 45)


@pytest.mark.quick
def test_with_no_effects_the_picture_is_exposed_radiance_in_srgb(isco):
    radiance, stops = undeveloped(isco, chart()), [0, -1.5, 2]
    for exposure, picture in zip(stops, for_each_value(isco, chart(), "exposure", stops)):
        np.testing.assert_allclose(picture, encode(radiance * 2**exposure), atol=0.55)


@pytest.mark.parametrize(
    "effect, strength",
    [
        ("bloom", "--bloom-amount 0.6"),
        ("dof", "--dof-aperture 4"),
        ("aberration", "--aberration-amount 2"),
        ("vignette", "--vignette-amount 1"),
    ],
)
def test_an_effect_looks_the_same_at_any_resolution(isco, effect, strength):
    small, large = (change_made_by(isco, effect, height, height, strength) for height in (360, 900))
    assert large.std() > 0.005
    assert (large - small).std() < 0.15 * large.std()


# Bloom


@pytest.mark.parametrize("size", ["128x128", "157x131"])
@pytest.mark.quick
def test_bloom_spreads_light_and_conserves_it(isco, size):
    pictures = off_and_on(isco, square_ahead(20), "bloom", f"--size {size} --fov 90 --bloom-amount 0.5")
    plain, bloomed = (decode(picture)[..., 1] for picture in pictures)
    assert bloomed.sum() == pytest.approx(plain.sum(), rel=0.02)
    assert bloomed[plain == 0].sum() > 0.1 * plain.sum()


def test_bloom_looks_the_same_when_its_pyramid_starts_at_a_quarter_size(isco):
    halved, quartered = (
        change_made_by(isco, "bloom", height // 3, height, "--bloom-amount 0.6") for height in (900, 1440)
    )
    assert quartered.std() > 0.005
    assert (quartered - halved).std() < 0.15 * quartered.std()


def test_bloom_leaves_a_uniform_picture_unchanged(isco):
    np.testing.assert_array_equal(
        developed(isco, GREY, "--size 97x61 --fx bloom --bloom-amount 1"), GREY_CODE
    )


def test_bloom_does_not_flicker_on_a_moving_star(isco):
    pictures = for_each_value(isco, star_ahead(0.003), "yaw", np.arange(6) / 4, "--fx bloom --bloom-amount 1")
    totals = [decode(picture).sum() for picture in pictures]
    assert np.ptp(totals) < 0.05 * np.mean(totals)


# Auto-exposure


@BOTH_VIEWS
def test_auto_exposure_cancels_the_skys_brightness_in_every_frame(isco, view):
    options = f"--view {view} --fx auto-exposure --exposure-key 0.2"
    dim, bright = for_each_value(isco, chart(), "sky-gain", [1, 100], options)
    np.testing.assert_allclose(bright, dim, atol=1)
    assert (decode(dim) @ LUMINANCE).mean() == pytest.approx(0.2, rel=0.2)


def test_auto_exposure_ignores_a_black_sky(isco):
    options = "--size 384x256 --sky off --fx auto-exposure --exposure-key 0.2"
    picture = developed(isco, skies.uniform(40), ball(isco, radius=1.5, material=WHITE_BALL), options)
    assert (picture == 0).mean() > 0.95
    assert decode(picture)[128, 192, 1] == pytest.approx(0.2, rel=0.5)


# Depth of field


@BOTH_VIEWS
def test_a_sphere_in_focus_stays_sharp_and_has_no_halo(isco, view):
    mirror = ball(isco, radius=2, material="1 1 1 1 0")
    options = mirror, f"--size 192x128 --view {view} --dof-aperture 4 --dof-focus 19"
    sharp, defocused = off_and_on(isco, chart(), "dof", *options)
    np.testing.assert_allclose(defocused[54:74, 86:106], sharp[54:74, 86:106], atol=1)
    assert gradient_energy(defocused[:32]) < 0.5 * gradient_energy(sharp[:32])

    defocused = developed(isco, GREY, *options, "--sky off --samples 4 --fx dof")
    rows, columns = np.indices((128, 192)) + 0.5
    assert defocused.max() > 100 and defocused[np.hypot(rows - 64, columns - 96) > 20].max() <= 8


@pytest.mark.quick
def test_bokeh_is_a_uniform_disc_as_wide_as_the_aperture(isco):
    sky, camera, radius = star_ahead(0.001), "--size 200x200 --fov 60", 10
    light = decode(developed(isco, sky, camera, "--fx dof --dof-aperture 5 --dof-focus 0"))[..., 1]
    np.testing.assert_allclose(standard_deviations(light), radius / 2, 0.1)
    assert light[96:106, 96:106].min() > 0.75 * light.max()
    assert light.sum() == pytest.approx(undeveloped(isco, sky, camera)[..., 1].sum(), rel=0.05)


def test_a_blurred_foreground_spills_over_the_background(isco):
    options = ball(isco, 12, 1, WHITE_BALL), "--size 128x128 --sky off --dof-aperture 4 --dof-focus 20"
    sharp, defocused = map(decode, off_and_on(isco, GREY, "dof", *options))
    assert defocused[sharp == 0].sum() > 0.04 * sharp.sum()
    assert defocused.sum() == pytest.approx(sharp.sum(), rel=0.1)


def test_the_photon_ring_is_sharp_when_the_focus_is_on_the_hole(isco):
    """The top of the ring is the near side of the disk, seen round the back of the hole, with sky beside it."""
    options = LENSED_DISK, "--size 96x320 --distance 26 --inclination 82 --fov 12 --pitch 4 --dof-aperture 5"
    sharp, defocused = off_and_on(isco, BLACK, "dof", *options)
    data = isco.channels("hit,order", *flags(isco, BLACK), *options)
    ring = (data["hit"] == DISK) & (data["order"] >= 1)
    assert ring.sum() > 100 and sharp[ring].max() > 100
    np.testing.assert_allclose(defocused[ring], sharp[ring], atol=2)


def test_a_blurred_edge_under_a_bright_sky_has_no_sharp_specks(isco):
    """The rim of the disk's lower image is behind the focus, and partly seen through the near side's wisps."""
    options = (
        LENSED_DISK,
        "--size 520x360 --distance 26 --inclination 82 --fov 15 --pitch -5 --dof-aperture 4",
    )
    picture = developed(isco, skies.uniform(1), *options, "--fx dof")[..., 1]
    data = isco.channels("radius,impact", *flags(isco, BLACK), *options)
    rim = (data["radius"] > 9) & (data["impact"] > 3.5)
    around = np.mean([np.roll(picture, shift, axis) for shift in (-1, 1) for axis in (0, 1)], axis=0)
    darker = (around - picture)[1:-1, 1:-1][rim[1:-1, 1:-1]]
    assert len(darker) > 100 and darker.max() < 25


def test_a_bright_sky_does_not_show_through_a_slightly_blurred_sphere(isco):
    options = ball(isco, radius=1.2), "--size 100x400 --dof-aperture 5 --fx dof"
    rows, columns = np.indices((400, 100)) + 0.5
    inside = (
        np.hypot(rows - 200, columns - 50) < 22
    )  # the sphere's radius is 33 pixels, and its CoC at most 4
    for picture in for_each_value(isco, skies.uniform(1), "dof-focus", np.arange(16, 23, 0.5), *options):
        assert decode(picture[inside]).max() < 0.005


def test_inspect_coc_is_red_in_front_of_the_focus_and_blue_behind(isco):
    pictures = for_each_value(
        isco, GREY, "dof-focus", [40, 17, 5], ball(isco), "--inspect coc --dof-aperture 2"
    )
    in_front, in_focus, behind = (picture[32, 48, 2] - picture[32, 48, 0] for picture in pictures)
    assert in_front < -40 and abs(in_focus) <= 2 and behind > 40


# Motion blur


@BOTH_VIEWS
def test_a_still_camera_has_no_motion_blur(isco, view):
    np.testing.assert_array_equal(*off_and_on(isco, chart(), "motion-blur", f"--view {view}"))


@pytest.mark.parametrize("sweep, axis, shutter", [("yaw=-3:0", 1, 180), ("pitch=-3:0", 0, 360)])
def test_motion_blur_is_a_streak_as_long_as_the_shutter_is_open(isco, sweep, axis, shutter):
    options = f"--size 240x240 --shutter {shutter}"
    sharp, blurred = (
        decode(second_frame(isco, square_ahead(4), sweep, options, f"--fx {fx}"))[..., 1]
        for fx in ("none", "motion-blur")
    )
    length = shutter / 360 * 120 * np.tan(np.radians(3)) / np.tan(np.radians(20))
    added_variance = standard_deviations(blurred) ** 2 - standard_deviations(sharp) ** 2
    assert np.sqrt(12 * added_variance[axis]) == pytest.approx(length, rel=0.15)
    assert abs(added_variance[1 - axis]) < 0.5
    assert blurred.sum() == pytest.approx(sharp.sum(), rel=0.03)


@pytest.mark.parametrize("degrees", [2, 9])
def test_a_long_star_trail_is_uniform(isco, degrees):
    isco.write("star.csv", "ra,dec,mag\n180,0,0\n")
    options = "--env star.csv --size 16x1080 --shutter 360 --fx motion-blur --exposure -2.5"
    picture = second_frame(isco, BLACK, f"pitch={-degrees}:0", options)
    half_length = int(0.9 * 270 * np.tan(np.radians(degrees)) / np.tan(np.radians(20)))
    trail = decode(picture)[540 - half_length : 540 + half_length, 7, 1]
    assert 40 < picture.max() < 255
    assert trail.std() < 0.05 * trail.mean()


def test_the_disks_transparent_rim_does_not_smear_what_is_behind_it(isco):
    """The disk's near rim sweeps across its lower image as the camera orbits. Subframes give the true blur."""
    options = LENSED_DISK, "--size 256x192 --outer 6 --distance 8 --inclination 87 --fov 50 --speed 0"
    quick, true = (
        second_frame(isco, BLACK, "azimuth=-4:0", *options, f"--fx motion-blur --subframes {subframes}")
        for subframes in (1, 8)
    )
    data = isco.channels("order,radius", *flags(isco, BLACK), *options)
    rim = (data["order"] == 0) & (data["radius"] > 5.75)
    shifts = [(down, across) for down in (-1, 0, 1) for across in range(-2, 3)]
    brightest_nearby = np.max([np.roll(true.max(axis=2), shift, axis=(0, 1)) for shift in shifts], axis=0)
    assert (brightest_nearby[rim] > 200).sum() > 30, "the lower image must show through the rim"
    assert quick[rim & (brightest_nearby < 10)].max() < 25


@BOTH_VIEWS
def test_inspect_velocity_shows_which_way_things_move(isco, view):
    still, panned, tilted = (
        second_frame(isco, GREY, sweep, f"--view {view} --inspect velocity")[32, 48]
        for sweep in ("time=0:1", "yaw=0:0.3", "pitch=0:0.3")
    )
    np.testing.assert_allclose(still, 127.5, atol=1)
    assert panned[0] < 100 and abs(panned[1] - 127.5) <= 1
    assert tilted[1] > 155 and abs(tilted[0] - 127.5) <= 1


# Fog, and the effects of the composite pass


@BOTH_VIEWS
def test_fog_attenuates_exponentially_with_depth(isco, view):
    """The difference between a white and a black ball is the light that gets through."""
    options = f"--view {view} --fx fog --fog-density 0.8"
    for distance in 12, 32:
        white, black = (
            decode(developed(isco, GREY, ball(isco, 20 - distance, 2, material), options))[32, 48, 1]
            for material in (WHITE_BALL, BLACK_BALL)
        )
        assert (white - black) / 0.25 == pytest.approx(np.exp(-0.8 * (distance - 2) / 20), abs=0.025)


def test_vignette_darkens_symmetrically_toward_the_corners(isco):
    picture = developed(isco, GREY, "--size 65x65 --fx vignette --vignette-amount 0.8")[..., 1]
    assert picture[32, 32] == GREY_CODE and picture[0, 0] < 110
    assert (np.diff(picture[32, 32:]) <= 0).all()
    for mirrored in picture.T, picture[::-1]:
        np.testing.assert_array_equal(mirrored, picture)


def test_grain_keeps_the_mean_and_is_seeded_by_the_frame(isco):
    grain = "--size 32x1080 --fx grain --grain-amount 0.5"
    first, second, black = for_each_value(isco, GREY, "sky-gain", [1, 1, 0], grain)
    np.testing.assert_array_equal(developed(isco, GREY, grain), first)
    assert first.mean() == pytest.approx(encode(GREY).mean(), abs=0.2) and first.std() > 2
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.05
    assert not black.any()


def test_aberration_separates_red_from_blue_away_from_the_centre(isco):
    def red_minus_blue_centroid(picture):
        light = decode(picture)
        red, _, blue = np.arange(200) @ light.sum(axis=0) / light.sum(axis=(0, 1))
        return float(red - blue)

    options = "--size 200x200 --fx aberration --aberration-amount 2"
    pictures = for_each_value(isco, star_ahead(2e-4), "yaw", [0.35, -15, 15], options)
    centre, right, left = map(red_minus_blue_centroid, pictures)
    assert abs(centre) < 0.1 and right > 2 and left < -2


def test_white_balance_makes_its_illuminant_white(isco):
    tungsten = GREY * planck.tint(3000) / planck.tint(3000)[1]
    assert np.ptp(developed(isco, tungsten, "--fx white-balance --white-point 3000 --white-tint 0")) <= 4
    red, green, blue = developed(isco, GREY, "--fx white-balance --white-point 6500 --white-tint 0.5")[0, 0]
    assert red == blue > green


def test_white_balance_and_grade_are_neutral_by_default(isco):
    np.testing.assert_allclose(*off_and_on(isco, chart(), "white-balance,grade"), atol=1)


GRADES = {
    "saturation=0": lambda light, grey: grey + 0 * light,
    "saturation=1.2": lambda light, grey: grey + 1.2 * (light - grey),
    "contrast=1.5": lambda light, grey: 0.18 * (light / 0.18) ** 1.5,
    "gamma=2": lambda light, grey: light**0.5,
    "gain=0.5": lambda light, grey: light * 0.5,
    "offset=0.1": lambda light, grey: light + 0.1,
}


def test_each_grading_control_follows_its_formula(isco):
    light = undeveloped(isco, chart())
    for setting, formula in GRADES.items():
        expected = encode(formula(light, (light @ LUMINANCE)[..., None]))
        graded = developed(isco, chart(), "--fx grade", f"--{setting}")
        np.testing.assert_allclose(graded, expected, atol=0.6, err_msg=setting)


def test_fxaa_brings_a_jagged_edge_closer_to_its_true_coverage(isco):
    options = ball(isco, 0, 6, WHITE_BALL), "--view lens --sky off"
    coverage = decode(developed(isco, GREY, *options, "--samples 64")) / 0.25
    jagged, smoothed = off_and_on(isco, GREY, "fxaa", *options)
    assert abs(smoothed / GREY_CODE - coverage).sum() < 0.75 * abs(jagged / GREY_CODE - coverage).sum()
    np.testing.assert_array_equal(smoothed[24:40, 40:56], jagged[24:40, 40:56])


@pytest.mark.parametrize("fx", ["dither", "dither,fxaa"])
def test_dither_keeps_the_mean(isco, fx):
    codes = np.array([0, 0.3, 100.25, 254.7])
    for code, picture in zip(
        codes, for_each_value(isco, skies.uniform(1), "sky-gain", decode(codes), "--fx", fx)
    ):
        assert picture.mean() == pytest.approx(code, abs=0.1)
        assert abs(picture - code).max() <= (1.5 if code else 0)


# Tone maps


@pytest.mark.parametrize("tonemap", ["aces", "agx", "neutral"])
def test_a_tone_map_rises_from_black_to_white_through_greys(isco, tonemap):
    stops = np.arange(-12, 12.5, 0.5)
    options = f"--size 1x1 --sky-gain 0.18 --tonemap {tonemap}"
    ramp = np.array(for_each_value(isco, skies.uniform(1), "exposure", stops, options))[:, 0, 0]
    assert np.ptp(ramp, axis=1).max() <= 1 and (np.diff(ramp[:, 1]) >= 0).all()
    code = dict(zip(stops, ramp[:, 1]))
    assert code[-12] == 0 and 95 < code[0] < 135 and code[12] >= 253
    assert code[2.5] < code[3.5] < 255, "radiance above 1 must not be clipped"


def test_the_neutral_tone_map_keeps_colours_below_its_knee(isco):
    sky = chart(0.09, 0.75)
    expected = encode(undeveloped(isco, sky) - 0.04)
    np.testing.assert_allclose(developed(isco, sky, "--tonemap neutral"), expected, atol=0.6)


@pytest.mark.parametrize("tonemap", ["aces", "agx", "neutral"])
def test_a_tone_map_desaturates_a_very_bright_colour(isco, tonemap):
    pictures = for_each_value(isco, skies.uniform((1, 0, 0)), "sky-gain", [0.25, 4096], "--tonemap", tonemap)
    dim, bright = (picture[0, 0] for picture in pictures)
    assert dim[0] > 2 * dim[1] and bright.min() > 240


def test_inspect_exposure_shows_stops_from_middle_grey(isco):
    pictures = for_each_value(isco, skies.uniform(0.18), "exposure", [-3, -1, 0, 1, 3], "--inspect exposure")
    redness = [picture[0, 0, 0] - picture[0, 0, 2] for picture in pictures]
    assert redness[0] < redness[1] < -10 and abs(redness[2]) <= 1 and 10 < redness[3] < redness[4]


# All the effects together


def test_presets_differ_and_explicit_settings_override_them(isco):
    options = "--size 96x64 --view scene --fov 40", skies.FLAT, skies.use(isco.folder, chart())
    names = "default", "subtle", "cinematic", "vintage", "mono", "mirrorless"
    looks = {name: isco.picture(*options, "--preset", name) for name in names}
    for index, name in enumerate(names):
        assert 30 < looks[name].mean() < 225
        assert all(abs(looks[name] - looks[other]).mean() > 1 for other in names[:index]), name
    np.testing.assert_array_equal(isco.picture(*options), looks["default"])
    assert np.ptp(looks["mono"], axis=2).max() <= 1
    assert np.ptp(isco.picture(*options, "--saturation 1 --preset mono"), axis=2).mean() > 20


@pytest.mark.parametrize(
    "view, size", [("lens", "1x1"), ("lens", "33x19"), ("scene", "1x1"), ("scene", "1x37"), ("scene", "37x3")]
)
def test_all_effects_stay_finite_at_any_size_with_a_very_bright_sun(isco, view, size):
    """One NaN or infinity would spread through bloom and auto-exposure, and turn the picture black."""
    options = ball(isco, material="gold"), f"--view {view} --size {size} --fov 30 --fx all --tonemap aces"
    picture = second_frame(isco, skies.sunny(120, 250, 1e4), "yaw=0:2", *options)
    assert picture.max(axis=2).min() > 0 and picture.min() < 255


def test_black_stays_black_under_every_effect_but_fog(isco):
    assert not developed(isco, BLACK, "--size 33x19 --tonemap aces --fx all --fx -fog").any()


@BOTH_VIEWS
def test_float_colour_is_not_post_processed(isco, view):
    isco.write("black.cube", "LUT_1D_SIZE 2\n0 0 0\n0 0 0\n")
    options = f"--view {view} --hole on --grid on"
    with_look = undeveloped(isco, chart(), options, "--fx all --exposure 3 --tonemap agx --lut black.cube")
    np.testing.assert_allclose(with_look, undeveloped(isco, chart(), options), 1e-5)


@pytest.mark.either_backend
def test_data_pictures_are_not_post_processed(isco):
    pictures = []
    for look in "--fx none", "--fx all --exposure 3 --tonemap agx --saturation 0":
        isco.run("--size 48x27 --channels redshift -o data.png", look)
        pictures.append(read_png(isco.folder / "data_redshift.png"))
    assert pictures[0].std() > 5
    np.testing.assert_array_equal(*pictures)
