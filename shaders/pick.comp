// Every channel at the point amounts.xy. The sphere there, or -1, takes the place of the colour.
#include "channels.glsl"

THREADS(1);
BUFFER(3, writeonly, float values[CHANNEL_COUNT]);

void main()
{
	vec3 aim = aim_at(amounts.xy);
	End end = trace(aim);
	for (int channel = 0; channel < CHANNEL_COUNT; channel++)
		values[channel] = channel == CHANNEL_COLOR ? end.contact.sphere : channel_value(channel, aim, end);
}
