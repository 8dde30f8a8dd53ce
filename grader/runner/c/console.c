/* The screen and the keyboard. Nothing waits in a buffer of the library's, so each byte has its line. */

static char typed[4096];
static int typed_size, typed_at, has_printed, is_redirected[3];
static int is_result_used, expects_the_end, has_comma_locale, takes_a_comma;
static int is_flushed, drops_the_key;
static int shown, last_sign; /* how much was printed since the last value was read, up to three, and what came last */
static int unanswered_at;    /* the place of a read that took only a leftover Enter, and so did not wait at its question */
static int asked, file_uses; /* they are in the program's state, so that no loop with them seems endless */

ssize_t __real_writev(int fd, const struct iovec *parts, int count);
ssize_t __real_readv(int fd, const struct iovec *parts, int count);

static int is_asking(void) { return shown == 3 && last_sign && strchr(":?>)", last_sign); }

static void follow_the_screen(const unsigned char *text, size_t size) {
    if (unanswered_at) note_at(unanswered_at, "input-left-over");
    unanswered_at = 0, shown = shown + size < 3 ? shown + size : 3;
    while (size && isspace(text[size - 1])) size--;
    if (size) last_sign = text[size - 1];
}

/* Returns how many of the bytes it took. Stream 0, with none, tells that a scanf finds its value already typed. */
static int record(int stream, const void *bytes, size_t size) {
    int head[] = {run.place, stream, size < 4096 ? size : 4096};
    if (run.printed_size + sizeof head + head[2] > sizeof run.printed) host_flush(), run.printed_size = 0;
    memcpy(run.printed + run.printed_size, head, sizeof head);
    memcpy(run.printed + run.printed_size + sizeof head, bytes, head[2]);
    run.printed_size += sizeof head + head[2];
    has_printed = stream;
    if (stream) follow_the_screen(bytes, head[2]);
    return head[2];
}

ssize_t __wrap_writev(int fd, const struct iovec *parts, int count) {
    if ((fd != 1 && fd != 2) || is_redirected[fd]) return file_uses++, __real_writev(fd, parts, count);
    for (; count && !parts->iov_len; count--) parts++;
    return count ? record(fd, parts->iov_base, parts->iov_len) : 0;
}

/* A % that begins no format is printed, as in "15%: ". The library would print nothing at all. */
int __real_vfprintf(FILE *file, const char *format, va_list values);
int __wrap_vfprintf(FILE *file, const char *format, va_list values) {
    char mended[2 * strlen(format) + 1], *end = mended;
    while ((*end = *format++)) {
        if (*end++ != '%') continue;
        size_t size = strspn(format, "-+ #0");
        size += strspn(format + size, "0123456789.*");
        size += strspn(format + size, "hlLzjt");
        if (*format != '%' && format[size] && strchr("diouxXfFeEgGaAcspn", format[size])) continue;
        if (*format == '%') format++;
        else grader_note("format-mismatch.sign");
        *end++ = '%';
    }
    return __real_vfprintf(file, mended, values);
}

/* Returns whether anything that was typed is still unread, after asking for a line if nothing was. A question is left
 * for a person to answer, even by a program that could cope with the end of its input. */
static int has_typed(void) {
    if (typed_at < typed_size) return 1;
    host_flush(), run.printed_size = 0;
    typed_at = 0;
    if (drops_the_key && (host_is_pausing() || is_flushed)) return *typed = '\n', typed_size = 1;
    typed_size = host_ask(typed, sizeof typed, expects_the_end && !is_asking());
    asked++, is_flushed = shown = last_sign = unanswered_at = 0;
    if (drops_the_key && typed_size > 1) grader_note("key-dropped");
    return typed_size > 0;
}

ssize_t __wrap_readv(int fd, const struct iovec *parts, int count) {
    if (fd != 0 || is_redirected[0]) return file_uses++, __real_readv(fd, parts, count);
    if (!has_typed()) return 0;
    char *key = &typed[typed_at++];
    if (!isspace(*key)) shown = last_sign = unanswered_at = 0;
    int is_decimal_comma = takes_a_comma && *key == ',' && key > typed && isdigit(key[-1]) && isdigit(key[1]);
    *(char *)parts[!parts->iov_len].iov_base = is_decimal_comma ? '.' : *key;
    return 1;
}
ssize_t __wrap_write(int fd, const void *data, size_t size) { return writev(fd, &(struct iovec){(void *)data, size}, 1); }
ssize_t __wrap_read(int fd, void *data, size_t size) { return size ? readv(fd, &(struct iovec){data, size}, 1) : 0; }

void grader_reading(int is_used, int is_ready_for_the_end) {
    is_result_used = is_used, expects_the_end = is_ready_for_the_end;
    run.reads_past_the_end += feof(stdin) != 0;
}

/* Is called after a read whose text the program keeps. */
static void mind_the_question(FILE *file) {
    if (file == stdin && !is_redirected[0] && !feof(file) && is_asking()) unanswered_at = run.place;
}

static int stores_a_value(const char *format) {
    for (; (format = strchr(format, '%')) && format[1]; format += 2)
        if (format[1] != '%' && format[1] != '*') return 1;
    return 0;
}

static int scan(FILE *file, const char *format, va_list places) {
    size_t size = strlen(format);
    /* It reads on, in search of more spaces, and what it has printed asks for none. */
    if (file == stdin && size && isspace(format[size - 1])) expects_the_end = 1, shown = 0;
    drops_the_key = !strcmp(format, "%*c");
    takes_a_comma = has_comma_locale && !strchr(format, ',') && !strchr(format, '[') && strpbrk(format, "feg");
    int unread = typed_at;
    while (unread < typed_size && isspace(typed[unread])) unread++;
    if (file == stdin && has_printed && unread < typed_size) record(0, "", 0);
    va_list again;
    va_copy(again, places);
    int stored = vfscanf(file, format, places);
    takes_a_comma = drops_the_key = 0;
    if (stored > 0) mind_the_question(file);
    if (!stored && file == stdin && !is_result_used && stores_a_value(format)) grader_note("input-left-over.scanf");
    for (int at = 0; at < stored; at++) test(va_arg(again, char *), 1);
    return stored;
}
#define SCAN(file) va_list places; va_start(places, format); return scan(file, format, places)
int own_scanf(const char *format, ...) { SCAN(stdin); }
int own_fscanf(FILE *file, const char *format, ...) { SCAN(file); }

char *own_fgets(char *line, int size, FILE *file) { return line = fgets(line, size, file), mind_the_question(file), line; }

/* One whose key is not kept waits for Enter, and the end of the input is as good. */
int own_getchar(void) {
    drops_the_key = !is_result_used;
    int key = getchar();
    drops_the_key = 0;
    if (is_result_used) mind_the_question(stdin);
    return key == EOF && !is_result_used ? '\n' : key;
}

/* As on Windows, each of these drops the rest of the line that was typed. */
int own_fflush(FILE *file) {
    if (file != stdin) return fflush(file);
    if (is_redirected[0]) return 0;
    typed_at = typed_size, is_flushed = 1;
    return fflush(file);
}
int own_setvbuf(FILE *file, char *buffer, int mode, size_t size) { return own_fflush(file); }
void own_setbuf(FILE *file, char *buffer) { own_fflush(file); }
void own_rewind(FILE *file) { file == stdin && !is_redirected[0] ? (void)own_fflush(file) : rewind(file); }
int own___fpurge(FILE *file) { return own_fflush(file); }
int own_fpurge(FILE *file) { return own_fflush(file); }

/* One whose key is not kept is only a pause. A key of one letter is typed without Enter. */
int own_getch(void) {
    static char keys[256];
    static int size, at;
    if (!is_result_used) return '\r';
    if (at == size) {
        host_flush(), run.printed_size = 0;
        asked++, at = shown = unanswered_at = 0, size = host_ask(keys, sizeof keys, 0);
        if (!size) return EOF;
        size -= size == 2;
    }
    return keys[at++] == '\n' ? '\r' : (unsigned char)keys[at - 1];
}
int own_getche(void) { return own_getch(); }
/* Yes and no in turn, which ends both a wait for a key and a loop that drops keys. */
int own_kbhit(void) { static int calls; return ++calls % 2; }
char *own_gets(char *line) {
    char *end = line;
    for (int key; (key = getchar()) != '\n'; *end++ = key)
        if (key == EOF) {
            if (end == line) return NULL;
            break;
        }
    *end = 0;
    mind_the_question(stdin);
    return line;
}
