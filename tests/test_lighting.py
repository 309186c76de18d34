"""How spheres are lit and shaded, in both views."""

from dataclasses import replace

import numpy as np
import pytest
import skies
from geodesic import SPHERE, View
from harness import ROOT
from skies import FLAT, LUMINANCE, camera_position, straight_rays

BALL = View(96, 96, 0, 20, 90, fov=6)
MIRROR, MATTE = "1 1 1 1 0", "1 1 1 0 1"
VIEWS = pytest.mark.parametrize("view", ["lens", "scene"])


def shot(isco, scene, camera, *flags):
    path = isco.write("lit.scene", scene)
    return isco.radiance(
        path, *camera.flags(), FLAT, "--view scene --mesh off --probes off --samples 1", *flags
    )


def surface(camera, centre=(0, 0, 0), radius=1):
    """The normal that each pixel sees on a sphere, and its cosine with the way to the camera: 0 if it misses."""
    rays, offset = straight_rays(camera), (camera_position(camera) - centre) / radius
    along = rays @ offset
    facing = np.sqrt(np.maximum(along**2 - offset @ offset + 1, 0))
    facing = -facing if offset @ offset < 1 else facing * (along < 0)
    normals = offset - (along + facing)[..., None] * rays
    return normals * np.sign(facing)[..., None], np.abs(facing)


def reflected(camera):
    normals, facing = surface(camera)
    return straight_rays(camera) + 2 * facing[..., None] * normals


def convolved(sky, normals, roughness):
    """The sky under the GGX lobe of a surface seen head on, texel by texel. At roughness 1 that is a cosine."""
    texels, angles = skies.directions(len(sky)).reshape(-1, 3), skies.solid_angles(len(sky)).ravel()
    radiance, means = sky[..., 1].ravel(), []
    for normal in normals:
        cosines = texels @ normal
        weights = angles * np.maximum(cosines, 0) / (1 + (1 + cosines) / 2 * (roughness**4 - 1)) ** 2
        means.append(weights @ radiance / weights.sum())
    return np.array(means)


@VIEWS
@pytest.mark.parametrize("probes", ["off", "on"])
def test_white_spheres_vanish_in_a_uniform_sky(isco, view, probes):
    scene = "".join(
        f"sphere 0 {2.5 * column - 12.5} {2.5 * row - 5} 1 1 1 1 {row / 4} {column / 10}\n"
        for row in range(5)
        for column in range(11)
    )
    sky = skies.use(isco.folder, skies.uniform(0.5))
    got = shot(
        isco, scene, View(220, 100, 0, 60, 90, fov=12), sky, f"--view {view} --probes {probes} --sky on"
    )
    np.testing.assert_allclose(got, 0.5, 0.02)


SUNS = {"low": (110, 40), "on-the-seam": (70, 0), "at-the-pole": (0, 100)}


@pytest.mark.parametrize("sun", SUNS)
def test_irradiance_matches_brute_force(isco, sun):
    """Dividing by the same term under a uniform sky leaves the lighting alone."""
    sky, camera = skies.sunny(*SUNS[sun], 4), replace(BALL, inclination=60, azimuth=20)
    lit, white = (
        shot(isco, f"sphere 0 0 0 1 {MATTE}", camera, skies.use(isco.folder, texels), "--inspect diffuse")[
            ..., 1
        ]
        for texels in (sky, skies.uniform(1))
    )
    normals, facing = surface(camera)
    chosen = (facing > 0.25) & (np.indices(facing.shape) % 5 == 0).all(axis=0)
    want = convolved(sky, normals[chosen], 1)
    assert want.max() > 5 * want.min()
    np.testing.assert_allclose((lit / white)[chosen], want, 0.03)


@pytest.mark.parametrize("sun", SUNS)
@pytest.mark.parametrize("fovs", [(10, 60), (170, 120)], ids=["close", "wide"])
def test_each_prefiltered_level_matches_brute_force(isco, sun, fovs):
    """A blurred background shows a level bare. The camera faces the sun, with a frame for each level."""
    sky, (theta, phi) = skies.sunny(*SUNS[sun], 4), 180 * (np.array(SUNS[sun]) + 0.5) / 256
    camera = View(5, 5, 0, 20, 180 - theta, azimuth=180 - phi, yaw=0.4)
    sweeps = "--frames 9 --sweep sky-blur=0.2:1 --sweep fov={}:{}".format(*fovs)
    isco.run(*camera.flags(), FLAT, skies.use(isco.folder, sky), sweeps, "--view scene -o level.npy")
    for frame, fov in enumerate(np.linspace(*fovs, 9)):
        got = np.load(isco.folder / f"level_{frame:04}.npy")[..., 1].ravel()
        want = convolved(sky, straight_rays(replace(camera, fov=fov)).reshape(-1, 3), 0.2 + frame / 10)
        np.testing.assert_allclose(got, want, 0.03, err_msg=f"level {frame}")


def albedo_of_one_bounce(n_dot_v, roughness):
    """Of white GGX microfacets with Smith's height-correlated masking, summed over the hemisphere of lights."""
    lights, angles = skies.directions(400)[:200], skies.solid_angles(400)[:200]
    n_dot_l, n_dot_h = lights[..., 2], skies.unit(lights + [np.sqrt(1 - n_dot_v**2), 0, n_dot_v])[..., 2]
    alpha2 = roughness**4
    density = alpha2 / (np.pi * (n_dot_h**2 * (alpha2 - 1) + 1) ** 2)
    unmasked = 2 / sum(np.sqrt(1 + alpha2 * (1 / cosine**2 - 1)) for cosine in (n_dot_v, n_dot_l))
    return (density * unmasked / (4 * n_dot_v) * angles).sum()


@pytest.mark.parametrize("roughness", [0.2, 0.3, 0.5])
def test_a_metal_reflects_the_level_of_its_roughness(isco, roughness):
    """Seen head on, all but the small share that scatters many times, and so comes back diffusely."""
    sky, camera = skies.sunny(120, 6, 4), replace(BALL, width=255, height=255, fov=2)
    scene = f"sphere 0 0 0 1 1 1 1 1 {roughness}"
    got = shot(isco, scene, camera, skies.use(isco.folder, sky), "--inspect specular")[::32, ::32, 1].ravel()
    normals, mirrored = (
        vectors[::32, ::32].reshape(-1, 3) for vectors in (surface(camera)[0], reflected(camera))
    )
    alpha = roughness**2
    lean = (1 - alpha) * (np.sqrt(1 - alpha) + alpha)  # Lagarde and de Rousiers (2014)
    glossy = convolved(sky, skies.unit(normals + lean * (mirrored - normals)), roughness)
    diffuse = convolved(sky, normals, 1)
    facing = np.linspace(0.8, 1, 5)
    lost = [1 - albedo_of_one_bounce(cosine, roughness) for cosine in facing]
    share = np.interp(surface(camera)[1][::32, ::32].ravel(), facing, lost)
    np.testing.assert_allclose(got, glossy + share * (diffuse - glossy), 0.03)


@VIEWS
@pytest.mark.quick
def test_a_mirror_reflects_each_direction(isco, view):
    camera = replace(BALL, inclination=65, azimuth=30)
    got = shot(
        isco, f"sphere 0 0 0 1 {MIRROR}", camera, skies.use(isco.folder, skies.compass()), f"--view {view}"
    )
    inside = surface(camera)[1] > 0.4
    np.testing.assert_allclose(got[inside] - 2, reflected(camera)[inside], atol=0.04)


@VIEWS
def test_a_mirror_is_as_sharp_as_the_sky(isco, view):
    stripes = skies.uniform(0, 512)
    stripes[:, ::2] = 1
    flags = skies.use(isco.folder, stripes), f"--view {view}"
    row = shot(isco, f"sphere 0 0 0 1 {MIRROR}", replace(BALL, width=256, fov=0.03), *flags)[48, :, 1]
    assert row.min() < 0.1 and row.max() > 0.9


def test_lighting_follows_the_skys_gain_and_rotation_even_when_hidden(isco):
    scene, sky = "sphere 0 0 0 1 0.8 0.5 0.3 0.5 0.4", skies.use(isco.folder, skies.compass())
    plain = shot(isco, scene, replace(BALL, azimuth=-70), sky)
    changed = shot(isco, scene, BALL, sky, "--sky off --sky-gain 3 --sky-rotation 70")
    inside = surface(BALL)[1] > 0.3
    np.testing.assert_allclose(changed[inside], 3 * plain[inside], 5e-3)


@VIEWS
def test_debug_views_show_the_terms(isco, view):
    def term(name):
        flags = f"--view {view} --inspect {name}", skies.use(isco.folder, skies.compass())
        return shot(isco, "sphere 0 0 0 1 0.8 0.5 0.3 0.25 0.6", BALL, *flags)[facing > 0.3]

    normals, facing = surface(BALL)
    np.testing.assert_allclose(term("albedo") / [0.8, 0.5, 0.3], 1, 1e-5)
    np.testing.assert_allclose(term("metallic"), 0.25, 1e-5)
    np.testing.assert_allclose(term("roughness"), 0.6, 1e-5)
    np.testing.assert_allclose(2 * term("normal") - 1, normals[facing > 0.3], atol=1e-3)
    np.testing.assert_allclose(term("diffuse") + term("specular"), term("none"), 1e-4)


def test_probes_light_the_side_that_faces_the_disk(isco):
    def halves(probes):
        flags = (
            skies.use(isco.folder, skies.uniform(0)),
            f"--hole on --view lens --brightness 1 --probes {probes}",
        )
        light = shot(isco, f"sphere 0 0 9 1 {MATTE}", camera, *flags) @ LUMINANCE
        planet = isco.channels("hit", "lit.scene", *camera.flags())["hit"] == SPHERE
        middle = np.argwhere(planet)[:, 0].mean()
        rows = np.indices(planet.shape)[0]
        return light[planet & (rows < middle - 6)].mean(), light[planet & (rows > middle + 6)].mean()

    camera = View(48, 48, 0.9, 60, 90, pitch=9.4, fov=4)
    top, bottom = halves("on")
    assert bottom > 5 * top and bottom > 1e-3
    assert halves("off") == (0, 0)


def test_probes_carry_a_neighbours_colour(isco):
    scene = f"sphere 0 0 0 1 {MATTE}\nsphere 0 4.2 0 3 1 0 0 0 1"
    got = shot(isco, scene, BALL, skies.use(isco.folder, skies.uniform(1)), "--probes on")
    (_, far_green, _), (near_red, near_green, _) = got[48, 8], got[48, 88]
    assert near_green < 0.7 * near_red and far_green > 0.95


CLUSTER = "".join(
    f"sphere {x} {y} {z} 1.2 0.9 0.5 0.2 {index % 2} {index % 5 / 4}\n"
    for index, (x, y, z) in enumerate(np.random.default_rng(3).uniform(-4, 4, (13, 3)))
)


@pytest.mark.parametrize("probes, height", [("off", 120), ("on", 180)])
def test_the_two_views_agree_in_flat_space(isco, probes, height):
    """They differ at edges. Reflections add edges, which the scene view samples once, so that picture is larger."""
    camera, sky = View(4 * height // 3, height, 0, 20, 70, azimuth=25, yaw=2, pitch=-1), skies.use(
        isco.folder, skies.compass()
    )
    lens, scene = (
        shot(isco, CLUSTER, camera, sky, f"--view {view} --samples 16 --probes {probes}")
        for view in ("lens", "scene")
    )
    errors = np.abs(lens / scene - 1)
    assert errors.mean() < 0.003 and np.percentile(errors, 97) < 0.02


@pytest.mark.parametrize("way", ["--view lens", "--view scene", "--mesh on --subdivision 6"])
@pytest.mark.parametrize("centre", [(20, 2.3, 0), (21, 2.1, 0.5), (20.5, 0.5, -1)])
def test_a_sphere_beside_or_round_the_camera(isco, way, centre):
    camera = View(64, 48, 0, 20, 90, fov=130)
    scene = "sphere {} {} {} 2 chalk".format(*centre)
    got = shot(isco, scene, camera, skies.use(isco.folder, skies.uniform(0)), "--inspect normal", way)
    normals, facing = surface(camera, centre, 2)
    assert (facing > 0.3).sum() > 50
    np.testing.assert_allclose(2 * got[facing > 0.3] - 1, normals[facing > 0.3], atol=0.01)
    assert not got[surface(camera, centre, 2.2)[1] == 0].any()


@pytest.mark.parametrize("count", [3, 37, 1500])
def test_billboards_blend_back_to_front(isco, count):
    """The file's order makes no difference, and no soft edge shows the black sky through what is behind it."""
    random = np.random.default_rng(count)
    lines = [f"sphere -1200 0 0 20 {MATTE}\n"]
    for depth in np.geomspace(1000, 100, count - 1):
        y, z = depth * random.uniform(-0.008, 0.008, 2)
        lines.append(f"sphere {20 - depth} {y} {z} {depth * 0.01 / count**0.5} 1 {random.random()} 0 0 1\n")
    camera, flags = View(64, 64, 0, 20, 90, fov=1), (
        skies.use(isco.folder, skies.uniform(0)),
        "--inspect albedo",
    )
    ordered, shuffled = (
        shot(isco, "".join(scene), camera, *flags) for scene in (lines[::-1], list(random.permutation(lines)))
    )
    assert ordered[..., 1].std() > 0.1
    np.testing.assert_array_equal(shuffled, ordered)
    np.testing.assert_allclose(shuffled[..., 0], 1, 1e-4)


def coverage(isco, *flags):
    black = skies.use(isco.folder, skies.uniform(0))
    return shot(isco, f"sphere 0 0 0 1 {MATTE}", BALL, black, "--inspect albedo --exposure 0", *flags)[..., 0]


def test_a_billboards_edge_is_soft_and_its_area_true(isco):
    covered = coverage(isco)
    radius = 48 * np.tan(np.arcsin(1 / 20)) / np.tan(np.radians(3))
    assert covered.sum() == pytest.approx(np.pi * radius**2, rel=2e-3)
    assert ((covered > 0.05) & (covered < 0.95)).sum() > 4 * radius


def test_meshes_approach_the_sphere(isco):
    areas = [coverage(isco, f"--mesh on --subdivision {level}").sum() for level in (0, 1, 2, 6)]
    assert areas == sorted(set(areas)) and areas[0] > 0.6 * areas[-1]
    assert areas[-1] == pytest.approx(coverage(isco).sum(), rel=5e-3)


def test_a_wireframe_has_more_edges_at_each_subdivision(isco):
    def ink(level):
        solid, wired = (
            coverage(isco, f"--mesh on --subdivision {level} --wireframe {on}") for on in ("off", "on")
        )
        return float((solid - wired).sum() / solid.sum())

    coarse, fine = ink(0), ink(1)
    assert 0.01 < coarse < 0.2 and 1.5 * coarse < fine < 2.5 * coarse


def test_the_marker_is_a_dark_horizon_with_an_amber_rim(isco):
    camera = replace(BALL, disk=False)
    got = shot(isco, "", camera, skies.use(isco.folder, skies.uniform((0, 0, 1))), "--hole on --exposure 0")
    facing = surface(camera)[1]
    red, green, blue = got[(facing > 0.2) & (facing < 0.3)].mean(axis=0)
    assert got[48, 48].max() < 0.02 and red > green > blue
    assert (got[..., 2] < 0.5).sum() == pytest.approx((facing > 0).sum(), rel=0.01)


def test_the_grid_has_three_cells_to_a_unit(isco):
    camera = View(400, 100, 0, 10, 0, pitch=0, fov=2 * np.degrees(np.arctan(0.05)))
    got = shot(isco, "", camera, skies.use(isco.folder, skies.uniform(0)), "--grid on --exposure 0")
    lit = got[33].sum(axis=1) > 0
    starts = np.flatnonzero(lit[1:] & ~lit[:-1])
    assert len(starts) >= 11
    np.testing.assert_allclose(np.diff(starts), 100 / 3, atol=2)


def test_the_library_has_a_hundred_materials_and_shows_them_true(isco):
    lines = (ROOT / "assets/materials.txt").read_text().splitlines()
    table = [row for line in lines if (row := line.split("#")[0].split())]
    assert len({tuple(row[1:]) for row in table}) >= 100
    camera = View(len(table), 1, 0, 10000, 90, fov=np.degrees(1e-4))
    scene = "".join(
        f"sphere 0 {index - (len(table) - 1) / 2} 0 0.4 {row[0]}\n" for index, row in enumerate(table)
    )
    flags = skies.use(isco.folder, skies.uniform(0)), "--view lens --inspect"
    albedo, metallic, roughness = (
        shot(isco, scene, camera, *flags, term)[0] for term in ("albedo", "metallic", "roughness")
    )
    got = np.column_stack([albedo, metallic[:, 0], roughness[:, 0]])
    np.testing.assert_allclose(got, np.array([row[1:6] for row in table], dtype=float), atol=1e-6)


def test_a_library_file_replaces_the_built_in_one(isco):
    isco.write("mine.txt", "# name R G B metallic roughness\nmoss 0.1 0.4 0.2 0 0.9\n")
    got = shot(
        isco,
        "sphere 0 0 0 1 moss",
        BALL,
        "--materials mine.txt --inspect albedo",
        skies.use(isco.folder, skies.uniform(0)),
    )
    np.testing.assert_allclose(got[48, 48], [0.1, 0.4, 0.2], 1e-5)
    gold = isco.write("gold.scene", "sphere 0 0 0 1 gold\n")
    assert "gold" in isco.error(gold, "--materials mine.txt --print", status=1)


@pytest.mark.no_gpu
def test_a_misspelt_material_gets_a_suggestion(isco):
    message = isco.error(isco.write("typo.scene", "\nsphere 0 0 0 1 coper\n"), "--print", status=1)
    assert "typo.scene:2" in message and "copper" in message


@pytest.mark.parametrize("sphere", ["0 0 0 100", "0 0 0 4", "1 0 0.5 3", "0 0 0 1.5"])
def test_a_sphere_that_holds_the_hole_is_lit_by_where_its_surface_is(isco, sphere):
    """Light gains in falling what it loses in climbing out, so a white one is nearly as bright as the sky."""
    radius = float(sphere.split()[-1])
    camera, sky = View(32, 32, 0.6, 10 * radius, 80, fov=14, disk=False), skies.use(
        isco.folder, skies.uniform(1)
    )
    got = shot(isco, f"sphere {sphere} {MATTE}", camera, sky, "--hole on --view lens --probes on")
    seen = got[isco.channels("hit", "lit.scene", *camera.flags())["hit"] == SPHERE]
    assert len(seen) > 300 and np.median(seen) == pytest.approx(1, abs=0.15)
    assert 0.8 < seen.min() and seen.max() < 1.3 or radius < 2 and 0.15 < seen.min() and seen.max() < 4


def test_a_disk_inside_a_sphere_does_not_light_it_and_one_outside_does(isco):
    def brightest(radius):
        camera, sky = View(32, 32, 0.6, 10 * radius, 60, fov=14), skies.use(isco.folder, skies.uniform(0))
        got = shot(isco, f"sphere 0 0 0 {radius} chalk", camera, sky, "--hole on --view lens --probes on")
        return got[isco.channels("hit", "lit.scene", *camera.flags())["hit"] == SPHERE].max()

    assert brightest(100) == 0 and 0.003 < brightest(4) < 1
