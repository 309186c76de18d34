// Expands the settings table with the row macros that the includer has defined, then forgets them.
#include "config.h"

#undef GROUP
#undef NUMBER
#undef SCALE
#undef INTEGER
#undef SWITCH
#undef CHOICE
#undef LIST
#undef SIZE
#undef INTERVAL
#undef FILENAME
