/* Stands in for the rest of a student's own computer. */

/* Files, whose names may have backslashes and be in any capitals, as on Windows */

FILE *own_fopen(const char *written, const char *mode) {
    char name[FILENAME_MAX];
    grader_follow(mode);
    snprintf(name, sizeof name, "%s", written);
    for (char *at = name; (at = strchr(at, '\\'));) *at = '/';
    FILE *file = fopen(name, mode);
    DIR *folder = file ? NULL : opendir(".");
    for (struct dirent *entry; folder && !file && (entry = readdir(folder));)
        if (!strcasecmp(entry->d_name, name)) file = fopen(entry->d_name, mode);
    if (folder) closedir(folder);
    return file;
}
FILE *own_freopen(const char *name, const char *mode, FILE *file) {
    if (name && fileno(file) < 3) is_redirected[fileno(file)] = 1;
    return freopen(name, mode, file);
}
int own_fseek(FILE *file, long offset, int from) { return file_uses++, fseek(file, offset, from); }
int own_fclose(FILE *file) { return file ? fclose(file) : (grader_note("null-pointer"), EOF); }

/* The clock moves only when it is read or slept on, and never shows the run's seed. But chance that
 * is seeded after a look at it differs from run to run, as on a real computer. */

static int64_t now, started; /* in microseconds */
static uint64_t seed, entropy, chance;

static int64_t tick(void) { return entropy = seed, now += 1000; }
int own_getpid(void) { return tick(), 42; }
int own_gettimeofday(struct timeval *moment, void *zone) {
    tick();
    *moment = (struct timeval){now / 1000000, now % 1000000};
    return 0;
}
int own_clock_gettime(clockid_t clock, struct timespec *moment) {
    tick();
    *moment = (struct timespec){now / 1000000, now % 1000000 * 1000};
    return 0;
}
time_t own_time(time_t *moment) { return tick(), moment ? *moment = now / 1000000 : now / 1000000; }
clock_t own_clock(void) { return (tick() - started) * (CLOCKS_PER_SEC / 1000000); }
int own_usleep(unsigned microseconds) { return now += microseconds, 0; }
void own_Sleep(unsigned milliseconds) { now += milliseconds * 1000ll; }
unsigned own_sleep(unsigned seconds) { return now += seconds * 1000000ll, 0; }
int own_nanosleep(const struct timespec *wait, struct timespec *left) {
    return now += wait->tv_sec * 1000000 + wait->tv_nsec / 1000, 0;
}
void own_srand(unsigned own) { chance = entropy << 32 | own; }
int own_rand(void) {
    run.drew = 1;
    chance = chance * 6364136223846793005 + 1442695040888963407;
    return chance >> 49; /* up to the RAND_MAX in stdlib.h */
}

/* The rest of Code::Blocks and Dev-C++. undeclared.h has what is only another name. */

int own_system(const char *command) { return 0; }
/* Numbers are printed with a point in any locale, so that no mark hangs on it. A comma is read as one. */
char *own_setlocale(int category, const char *name) {
    if (name && (category == LC_ALL || category == LC_NUMERIC)) has_comma_locale = strcmp(name, "C") != 0;
    return has_comma_locale ? "Portuguese_Brazil.1252" : "C";
}
double own_atof(const char *text) {
    char copy[100], *comma;
    snprintf(copy, sizeof copy, "%s", text);
    if (has_comma_locale && (comma = strchr(copy, ','))) *comma = '.';
    return atof(copy);
}
void own_clrscr(void) {}
void own_gotoxy(int column, int row) {}
void own_textcolor(int colour) {}
void own_textbackground(int colour) {}
char *own_strupr(char *text) { for (char *at = text; *at; at++) *at = toupper(*at); return text; }
char *own_strlwr(char *text) { for (char *at = text; *at; at++) *at = tolower(*at); return text; }
char *own_strrev(char *text) {
    for (char *start = text, *end = text + strlen(text), kept; start < --end; start++)
        kept = *start, *start = *end, *end = kept;
    return text;
}
char *own_itoa(int number, char *text, int base) {
    int is_negative = number < 0 && base == 10, size = 0;
    unsigned rest = is_negative ? -(unsigned)number : number;
    do text[size++] = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base]; while (rest /= base);
    strcpy(text + size, is_negative ? "-" : "");
    return own_strrev(text);
}
