// Reads the line profile's bins as floats.
#include "base.glsl"
#include "data_profile.h"

THREADS(BIN_THREADS);
BUFFER(BINS_BUFFER, readonly, ListHead rounds[PROFILE_ROUNDS]; uint words[]);
BUFFER(RESULT_BUFFER, writeonly, float fluxes[]);

void main()
{
	int bin = int(gl_GlobalInvocationID.x);
	if (bin >= args.count)
		return;
	float flux = 0;
	for (int word = 0; word < BIN_WORDS; word++)
		flux += ldexp(float(words[BIN_WORDS * bin + word]), 32 * word - BIN_FRACTION_BITS);
	fluxes[bin] = flux;
}
