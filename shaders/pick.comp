// Every channel at the point amounts.xy. The sphere there, or -1, takes the place of the colour.
#include "channels.glsl"

THREADS(16); // a software driver goes astray in a group narrower than its vectors
BUFFER(2, writeonly, float values[CHANNEL_COUNT]);

void main()
{
	vec3 aim = aim_at(amounts.xy);
	End end = trace(aim);
	int channel = int(gl_LocalInvocationID.x);
	if (channel < CHANNEL_COUNT)
		values[channel] = channel == CHANNEL_COLOR ? end.contact.sphere : channel_value(channel, aim, end);
}
