// The data that the lens passes share: the lattice's nodes, the G-buffer of the traced tiles, and the work lists.
// src/render_lens.cpp describes the passes.
#pragma once

#define ARGS LensArgs
#include "lens_lattice.h"
#include "ray_differentials.glsl"
#include "ray_trace.glsl"

// Packed hits. A node or a G-buffer texel holds a ray's hit in one vec4: its endpoint in xyz, and its signature in w.
// The endpoint is a direction on the sky, or x, y and delay on the disk. Both textures have two layers.

const int END_LAYER = 0;         // what stopped the ray
const int TRANSLUCENT_LAYER = 1; // the disk's rim that it passed through, or HIT_HOLE for none

int signature_hit(int signature)
{
	return signature & 3;
}

int packed_hit(vec4 end)
{
	return signature_hit(int(end.w));
}

bool has_translucent_layer(int signature)
{
	return HAS(WITH_TRANSLUCENCY) && ((signature / 4) & PASSED_THROUGH) != 0;
}

// How often the ray crossed the disk's plane before it ended.
int count_crossings(int signature)
{
	int route = signature >> 2;
	return (route & 15) + (route / PASSED_BEHIND & 15) + (route / PASSED_WITHIN & 15) + (route / PASSED_THROUGH & 1);
}

// The endpoint is continuous across rays with the same image number. The sky is one image, whatever the route to it. An
// image of the disk is one, whether it is opaque or translucent there.
int image_number(vec4 end)
{
	return packed_hit(end) == HIT_DISK ? HIT_DISK + 4 * count_crossings(int(end.w)) : packed_hit(end);
}

// Whether the ray orbited the hole: it shows an image of the disk of order 2 or more, or strongly bent sky.
bool is_photon_ring(int signature)
{
	int hit = signature_hit(signature);
	return (hit == HIT_DISK && count_crossings(signature) >= 2) || (hit == HIT_SKY && signature / 4 >= STRONGLY_BENT);
}

// Octahedral encoding of a unit vector (Meyer et al. 2010).
vec2 encode_octahedral(vec3 v)
{
	v /= abs(v.x) + abs(v.y) + abs(v.z);
	return v.z >= 0 ? v.xy : (1 - abs(v.yx)) * (2 * step(0., v.xy) - 1);
}

vec3 decode_octahedral(vec2 xy)
{
	float z = 1 - abs(xy.x) - abs(xy.y);
	return normalize(vec3(xy + min(z, 0.) * (2 * step(0., xy) - 1), z));
}

// On a sphere, xy is the octahedral normal, and z packs the octahedral incident direction as two 15-bit numbers. This
// offset makes those bits an ordinary float, never a NaN or a denormal, which a driver might alter.
const int INCIDENT_OFFSET = 0x20000000, INCIDENT_STEPS = 16383;

vec4 pack_end(HitRecord record)
{
	vec3 endpoint = vec3(0);
	if (record.hit == HIT_SKY)
		endpoint = record.endpoint;
	if (record.hit == HIT_DISK)
		endpoint = vec3(record.endpoint.xy, record.delay);
	if (HAS(WITH_SPHERES) && record.hit == HIT_SPHERE) {
		ivec2 incident = ivec2(round((encode_octahedral(record.sphere_hit.incident) + 1) * INCIDENT_STEPS));
		endpoint = vec3(encode_octahedral(record.sphere_hit.normal),
		                intBitsToFloat(INCIDENT_OFFSET + (incident.x << 15) + incident.y));
	}
	return vec4(endpoint, path_signature(record));
}

vec4 pack_translucent_layer(HitRecord record)
{
	return vec4(record.translucent.xyz, record.translucent.w != 0 ? HIT_DISK + 4 * record.translucent_route : HIT_HOLE);
}

// Restores the fields that shading needs.
HitRecord unpack_hit(vec4 end, vec4 translucent)
{
	int signature = int(end.w);
	HitRecord record = empty_hit_record(signature_hit(signature), Photon(1., 0., 0., 0.));
	record.route = signature / 4;
	record.endpoint = end.xyz;
	record.delay = end.z;
	record.translucent = packed_hit(translucent) == HIT_DISK ? vec4(translucent.xyz, 1) : vec4(0);
	record.translucent_route = int(translucent.w) / 4;
	if (HAS(WITH_SPHERES) && record.hit == HIT_SPHERE) {
		int bits = floatBitsToInt(end.z) - INCIDENT_OFFSET;
		vec2 incident = vec2(bits >> 15, bits & 0x7fff) / INCIDENT_STEPS - 1;
		record.sphere_hit = SphereHit(signature / 4, 0., decode_octahedral(end.xy), decode_octahedral(incident));
	}
	return record;
}

// The lattice and the G-buffer. Both cover one band of the picture, and their coordinates start at the band's top.

LAYERED_TEXTURE(NODES_TEXTURE, nodes);
LAYERED_TEXTURE(GBUFFER_TEXTURE, gbuffer); // the ray through each pixel's centre; valid only in traced tiles

ivec2 band_tiles()
{
	return ivec2(args.tiles_across, args.tiles_down);
}

ivec2 lattice_size()
{
	return 2 * band_tiles() + 1;
}

vec4 load_node(ivec2 node, int layer)
{
	return texelFetch(nodes, ivec3(node, layer), 0);
}

vec4 load_gbuffer(ivec2 pixel, int layer)
{
	if (layer == TRANSLUCENT_LAYER && !HAS(WITH_TRANSLUCENCY))
		return vec4(0, 0, 0, HIT_HOLE);
	return texelFetch(gbuffer, ivec3(pixel, layer), 0);
}

ivec2 band_to_picture(ivec2 pixel)
{
	return pixel + ivec2(0, args.band_top);
}

// The last tiles may overhang the picture.
bool is_in_picture(ivec2 pixel)
{
	return !out_of_bounds(band_to_picture(pixel), ivec2(view.width, view.height));
}

// Work lists. A pass appends to a list, and a later one is dispatched indirectly over it. After the heads, the buffer
// holds the tile map, the lists of tiles, the list of edges and the list of ring pixels.

BUFFER(LISTS_BUFFER, restrict, ListHead heads[LIST_COUNT]; int entries[]);

// The threads for each entry of a list. Each column of an interpolated tile has one on a software driver. On a GPU it
// has two, four or eight, as the lists' pixels get costlier.
int entry_threads(int list)
{
	if (list < LIST_SKY)
		return 1;
	if (list == LIST_TRACED)
		return TILE_PIXELS;
	return ON_SOFTWARE != 0 ? TILE : (2 * TILE) << (list - LIST_SKY);
}

// A listed pixel has a thread for each sample on a GPU. On a software driver the barrier that this needs is too slow.
const int PIXEL_THREADS = ON_SOFTWARE != 0 ? 1 : SAMPLES_AT_ONCE;

// The tile map holds an interpolated tile's signature, or one of these.
const int TRACED_TILE = -1;
const int RING_TILE = -2; // traced, and the photon ring may cross it
const int NO_TILE = -3;   // outside the band

int tile_map_index(ivec2 tile)
{
	return tile.y * args.tiles_across + tile.x;
}

int load_tile_map(ivec2 pixel)
{
	if (min(pixel.x, pixel.y) < 0 || pixel.y >= TILE * args.tiles_down || !is_in_picture(pixel))
		return NO_TILE;
	return entries[tile_map_index(pixel / TILE)];
}

bool is_traced(int tile_kind)
{
	return tile_kind == TRACED_TILE || tile_kind == RING_TILE;
}

// The tile map and each list of tiles have room for one entry per tile, and LIST_EDGES for one per pixel.
int list_start(int list)
{
	int entries_per_tile = list < LIST_SKY ? 1 + TILE_LISTS + TILE_PIXELS * list : 1 + list - LIST_SKY;
	return entries_per_tile * args.tiles_across * args.tiles_down;
}

int list_length(int list)
{
	return list == LIST_RING ? min(heads[list].count, MAX_RING_PIXELS) : heads[list].count;
}

// Returns a tile or a pixel.
ivec2 load_entry(int list, int index)
{
	int entry = entries[list_start(list) + index];
	return ivec2(entry & 0xffff, entry >> 16);
}

// The pixel of a thread that is dispatched over LIST_TRACED. Returns false if the thread has none.
bool find_traced_pixel(out ivec2 pixel)
{
	uint thread = gl_WorkGroupID.x * LIST_THREADS + gl_LocalInvocationIndex;
	int index = int(thread / TILE_PIXELS), count = list_length(LIST_TRACED);
	pixel = TILE * load_entry(LIST_TRACED, min(index, count - 1)) + ivec2(uvec2(thread, thread / TILE) % TILE);
	return index < count;
}

// The entry of a thread that is dispatched over a list of pixels. The dispatch has PIXEL_THREADS rows of workgroups.
int listed_pixel_index()
{
	uint thread = gl_WorkGroupID.y * LIST_THREADS + gl_LocalInvocationIndex;
	return int(gl_WorkGroupID.x * LIST_THREADS + thread / PIXEL_THREADS);
}

// Makes room for more entries, sizes the list's dispatch to match, and returns the index of the first new entry.
int lengthen_list(int list, int count)
{
	int start = atomicAdd(heads[list].count, count);
	atomicMax(heads[list].groups_x, ((start + count) * entry_threads(list) - 1) / LIST_THREADS + 1);
	heads[list].groups_y = list < LIST_SKY ? PIXEL_THREADS : 1;
	return start;
}

shared int group_counts[LIST_COUNT], group_starts[LIST_COUNT];

// Appends a tile or a pixel to a list. Every thread of the workgroup must call this, with NO_LIST if it has nothing to
// append. The workgroup counts its entries in shared memory first, to save global atomics.
void append_entry(int list, ivec2 entry)
{
	int thread = int(gl_LocalInvocationIndex), rank = 0;
	if (thread < LIST_COUNT)
		group_counts[thread] = 0;
	barrier();
	if (list != NO_LIST)
		rank = atomicAdd(group_counts[list], 1);
	barrier();
	if (thread < LIST_COUNT && group_counts[thread] > 0)
		group_starts[thread] = lengthen_list(thread, group_counts[thread]);
	barrier();
	if (list != NO_LIST && (list != LIST_RING || group_starts[list] + rank < MAX_RING_PIXELS))
		entries[list_start(list) + group_starts[list] + rank] = entry.x | entry.y << 16;
}
