/* Linked into every program in C. It keeps the line being run, tells the host of what is printed, asked and
 * undefined, and stands in for a student's own computer.
 *
 * `instrument.py` adds the calls of grader_NAME, and sends a program's calls of NAME to own_NAME where there is one.
 */
#define _GNU_SOURCE
#include <ctype.h>
#include <dirent.h>
#include <locale.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>

#define HOST(name) __attribute__((import_module("grader"), import_name(#name)))
HOST(flush) void host_flush(void);
HOST(ask) int host_ask(char *line, int size, int expects_the_end);
HOST(is_pausing) int host_is_pausing(void);
HOST(note) void host_note(int place, const char *remark);

/* Memory holds the stack, then AddressSanitizer's byte for every eight, then the data and the heap. */
#define SHADOW(address) ((signed char *)(STACK_BYTES + ((uintptr_t)(address) >> 3)))
#define NULL_BYTES 65536 /* an address below this came from a null pointer, or from a number */
#define GAP 32           /* unused bytes after a block from malloc */
#define LOOPS 256
#define NOTES 16
extern char __global_base;

/* The grader's own records, which are no part of the program's state. The host reads those up to `printed`, and
 * `inlined.ll` writes those up to `seen`. A step is a call, or a turn of a loop. */
static struct {
    int place, exit_code;
    uint64_t steps, turns[LOOPS], seen[LOOPS]; /* the step of each loop's last turn */
    struct { int first, last; uintptr_t frame; } loops[LOOPS];
    int drew, reads_past_the_end, endless;
    const char *ending;
    int printed_size;
    char printed[16384]; /* a place, a stream, a size and so many bytes, again and again */
    int notes, noted[NOTES], snapshots;
    struct { int id, number; uint64_t state; } snapshot[LOOPS];
} run;
extern int grader_run __attribute__((alias("run")));

/* `ending` may have a tab and a name after it. */
_Noreturn void grader_stop(const char *ending) {
    run.ending = ending;
    __builtin_trap();
}

/* Only the first about each line is told. */
static void note_at(int place, const char *remark) {
    for (int at = 0; at < run.notes; at++)
        if (run.noted[at] == place) return;
    if (run.notes == NOTES) return;
    run.noted[run.notes++] = place;
    host_note(place, remark);
}
void grader_note(const char *remark) { note_at(run.place, remark); }

/* Where the program is */

/* An array whose length is not yet read usually has room on a real computer. */
int grader_length(int length) { return length > 0 ? length : 4096; }

static uint64_t mixed(uint64_t hash, uintptr_t start, uintptr_t end) {
    for (; start + 8 <= end; start += 8) {
        hash = (hash ^ *(uint64_t *)start) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 32;
    }
    return hash;
}

/* Returns a hash of all the program's memory, or 0 if there is too much of it. */
static uint64_t state_of(uintptr_t frame) {
    uintptr_t data = (uintptr_t)&__global_base, end = __builtin_wasm_memory_size(0) << 16;
    if (end - data + STACK_BYTES - frame > 4 << 20) return 0;
    uint64_t hash = mixed(mixed(1, frame, STACK_BYTES), data, (uintptr_t)&run);
    return mixed(hash, (uintptr_t)(&run + 1), end);
}

/* Is called at three turns in a row of each 256. A loop is endless if, in one call of its function, they end in the
 * same state. That is looked at only after a power of two, so that it costs little. */
void grader_look(int id, int first, int last, int *snapshot_of_the_call, uintptr_t frame) {
    int slot = id % LOOPS;
    uint64_t turns = run.turns[slot], round = turns & ~3ull;
    __typeof__(run.snapshot[0]) *snapshot = &run.snapshot[slot];
    run.loops[slot].first = first, run.loops[slot].last = last, run.loops[slot].frame = frame;
    if (!round || round & (round - 1)) return;
    if (turns == round) {
        snapshot->id = id, snapshot->number = *snapshot_of_the_call = ++run.snapshots;
        snapshot->state = state_of(frame);
    } else if (snapshot->id != id || snapshot->number != *snapshot_of_the_call || snapshot->state != state_of(frame)) {
        snapshot->state = 0;
    } else if (turns == round + 2 && snapshot->state) {
        run.endless = slot;
        grader_stop("endless");
    }
}

#include "sanitizers.c"
#include "console.c"
#include "own_computer.c"

/* The start and the end */

_Noreturn void own_exit(int code) { run.exit_code = code, exit(0); } /* WASI has no code above 125 */
_Noreturn void own_abort(void) { grader_stop("aborted"); }
_Noreturn void own___assert_fail(const char *test, const char *file, int line, const char *function) {
    grader_stop("assertion");
}

__attribute__((export_name("prepare"))) void *prepare(int64_t seconds, int64_t run_seed) {
    now = started = seconds * 1000000, seed = run_seed;
    own_srand(1);
    return &run;
}

int grader_main(int argc, char **argv);

int main(int argc, char **argv) {
    volatile char *spare = __builtin_alloca(NULL_BYTES + argc); /* for a program that writes past its arrays */
    *spare = 0;
    forbid(0, NULL_BYTES);
    setvbuf(stdout, NULL, _IONBF, 0);
    own_exit(grader_main(argc, argv));
}
