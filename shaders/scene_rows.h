// Expands config.h's settings table (an X macro) with the row macros that the including file has defined, and then
// undefines them. A file that does not define GROUP defines only NUMBER, which then serves every floating-point
// setting. The other rows are skipped.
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

// config_fields.h, which the Makefile derives from config.h, has only the rows' names. Files that include it are not
// compiled again when a default changes.
#ifdef WITH_VALUES
#include "config.h"
#else
#include "config_fields.h"
#endif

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
