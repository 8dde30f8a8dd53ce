/* Programs that scale rand() count on the range that it has on Windows. */
#include_next <stdlib.h>
#undef RAND_MAX
#define RAND_MAX 32767
