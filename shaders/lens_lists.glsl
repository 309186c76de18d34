// The lists of cells and of pixels, by which each of the lattice's passes is given only its own work.
#pragma once

#include "lens_lattice.h"
#include "scene_camera.glsl"

BUFFER(LISTS_BUFFER, restrict, ListHead heads[LIST_COUNT]; int listed[]);

// A smooth cell has a thread for each column, or on a GPU a few: its memory is in
// tiles, and one row alone would fill only half of each.
const int ROWS_AT_ONCE = ON_SOFTWARE != 0 ? 1 : 4, SMOOTH_CELL_THREADS = CELL * ROWS_AT_ONCE;

int band_cells = args.cells_across * args.cells_down;

// Returns the place of the first of the new entries.
int lengthen_list(int list, int count)
{
	int threads = list == LIST_ROUGH || list == LIST_CROWDED ? CELL_PIXELS : list < LIST_SKY ? 1 : SMOOTH_CELL_THREADS;
	int start = atomicAdd(heads[list].count, count);
	atomicMax(heads[list].groups_x, ((start + count) * threads - 1) / LIST_THREADS + 1);
	return start;
}

int entry_for(ivec2 cell)
{
	return cell.x | cell.y << 16;
}

ivec2 listed_cell(int list, int index)
{
	int entry = listed[list * band_cells + index];
	return ivec2(entry & 0xffff, entry >> 16);
}

int listed_pixel_at(int list, int index)
{
	int start = PIXEL_LISTS * band_cells, end = start + CELL_PIXELS * band_cells;
	return list == LIST_CROSSED ? end + index : list == LIST_POLISHED ? end - 1 - index : start + index;
}

// Where each entry has so many threads side by side, in as many rows of groups.
int entry_of_thread(int thread, const int threads)
{
	return int(gl_WorkGroupID.x) * LIST_THREADS + (int(gl_WorkGroupID.y) * LIST_THREADS + thread) / threads;
}

int rough_place_of(ivec2 cell)
{
	return ROUGH_PLACES * band_cells + cell.y * args.cells_across + cell.x;
}

ivec2 corner_of(ivec2 cell)
{
	return CELL * cell + ivec2(0, args.band_top);
}

// Of a pixel, by its count through a list's cells.
ivec2 in_cell(int count)
{
	return ivec2(uvec2(count, uint(count) / CELL) % CELL);
}

ivec2 rough_pixel(int count)
{
	return corner_of(listed_cell(LIST_ROUGH, count / CELL_PIXELS)) + in_cell(count);
}

bool is_in_picture(ivec2 pixel)
{
	return !outside(pixel, ivec2(view.width, view.height));
}
