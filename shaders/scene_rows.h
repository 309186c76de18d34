// Expands config.h's settings with the row macros that the includer has defined, then forgets them. One that
// defines only NUMBER gets the numbers, of every kind.
#ifndef GROUP
#define GROUP(...)
#define SCALE NUMBER
#define AUTO NUMBER
#define AUTO_SCALE NUMBER
#define INTEGER(...)
#define SWITCH(...)
#define CHOICE(...)
#define LIST(...)
#define SIZE(...)
#define INTERVAL(...)
#define FILENAME(...)
#define TEXT(...)
#endif

#include "config.h"

#undef GROUP
#undef NUMBER
#undef SCALE
#undef AUTO
#undef AUTO_SCALE
#undef INTEGER
#undef SWITCH
#undef CHOICE
#undef LIST
#undef SIZE
#undef INTERVAL
#undef FILENAME
#undef TEXT
