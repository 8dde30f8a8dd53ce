/* What the compiler's sanitizers find. Only what would end a real program ends this one. */

struct type { uint16_t kind, info; char name[]; };
struct finding { const char *file; int line, column; struct type *type, *index_type; };

static void touch(const void *address) {
    if ((uintptr_t)address < NULL_BYTES) grader_stop("null-pointer");
    grader_note("index-out-of-range");
}
/* The library itself would read address 0 as if it held an empty text or a closed file. */
void grader_follow(const void *address) { if ((uintptr_t)address < NULL_BYTES) touch(address); }
static int is_forbidden(const char *byte) { return *SHADOW(byte) && (int)((uintptr_t)byte % 8) >= *SHADOW(byte); }
static void test(const char *address, size_t size) { if (is_forbidden(address + size - 1)) touch(address); }

/* The library measures a text before it prints or copies it. */
static void test_text(const char *text, size_t size) {
    grader_follow(text);
    for (; size; size = size > 8 ? size - 8 : 0)
        if (is_forbidden(text + size - 1)) return grader_note("index-out-of-range.text");
}
size_t __real_strlen(const char *text), __real_strnlen(const char *text, size_t most);
size_t __wrap_strlen(const char *text) {
    size_t size = __real_strlen(text);
    return test_text(text, size + 1), size;
}
size_t __wrap_strnlen(const char *text, size_t most) {
    size_t size = __real_strnlen(text, most);
    return test_text(text, size + (size < most)), size;
}

#define ACCESS(kind, size) \
    void __asan_report_##kind##size##_noabort(char *address) { touch(address); } \
    void __asan_##kind##size##_noabort(char *address) { test(address, size); }
#define ACCESSES(kind) ACCESS(kind, 1) ACCESS(kind, 2) ACCESS(kind, 4) ACCESS(kind, 8) ACCESS(kind, 16) \
    void __asan_report_##kind##_n_noabort(char *address, size_t size) { touch(address); } \
    void __asan_##kind##N_noabort(char *address, size_t size) { test(address, size); }
ACCESSES(load) ACCESSES(store)
#define SET_SHADOW(byte) void __asan_set_shadow_##byte(void *shadow, size_t size) { memset(shadow, 0x##byte, size); }
SET_SHADOW(00) SET_SHADOW(f1) SET_SHADOW(f2) SET_SHADOW(f3) SET_SHADOW(f5) SET_SHADOW(f8)
void __asan_handle_no_return(void) {}

static void forbid(uintptr_t start, uintptr_t end) {
    if (start % 8) *SHADOW(start) = start % 8;
    memset(SHADOW(start + 7), 0xfe, SHADOW(end) - SHADOW(start + 7));
}
static void allow(uintptr_t start, uintptr_t end) { memset(SHADOW(start), 0, SHADOW(end) - SHADOW(start)); }

void __asan_alloca_poison(uintptr_t start, size_t size) {
    forbid(start - GAP, start);
    forbid(start + size, start + size + GAP);
}
void __asan_allocas_unpoison(uintptr_t top, uintptr_t bottom) { if (top && top < bottom) allow(top, bottom); }
void __asan_register_globals(uintptr_t (*globals)[8], size_t count) {
    for (size_t at = 0; at < count; at++) forbid(globals[at][0] + globals[at][1], globals[at][0] + globals[at][2]);
}
void __asan_unregister_globals(void *globals, size_t count) {}

void __ubsan_handle_out_of_bounds(struct finding *found, int index) {
    char remark[80], *bracket = strchr(found->type->name, '[');
    int length = bracket ? atoi(bracket + 1) : 0, is_wide = found->index_type->info >> 1 > 5;
    if (length < 1 || is_wide) return grader_note("index-out-of-range");
    if (found->index_type->info & 1) { /* a narrow signed index comes without its sign */
        int unused_bits = 32 - (1 << (found->index_type->info >> 1));
        index = (int)((unsigned)index << unused_bits) >> unused_bits;
    }
    snprintf(remark, sizeof remark, "index-out-of-range.known\t%d\t%d", index, length - 1);
    grader_note(remark);
}
void __ubsan_handle_divrem_overflow(struct finding *found, uintptr_t left, uintptr_t right) {
    if (found->type->kind == 1) grader_note("division-by-zero.real"); /* with whole numbers, WebAssembly traps */
    else if (found->type->info >> 1 > 5 ? !*(int64_t *)right : !right) grader_stop("division-by-zero");
}
void __ubsan_handle_divrem_overflow_abort(struct finding *found, uintptr_t left, uintptr_t right) {
    grader_stop("division-by-zero");
}
#define OVERFLOW(name) void __ubsan_handle_##name##_overflow(void *found, int a, int b) { grader_note("overflow"); }
OVERFLOW(add) OVERFLOW(sub) OVERFLOW(mul)
void __ubsan_handle_negate_overflow(void *found, int value) { grader_note("overflow"); }

void *own_calloc(size_t count, size_t size) {
    uint64_t bytes = (uint64_t)count * size;
    char *block = bytes < INT32_MAX ? calloc(bytes + GAP, 1) : NULL;
    if (!block) grader_stop("memory");
    forbid((uintptr_t)block + bytes, (uintptr_t)block + bytes + GAP);
    return block;
}
void *own_malloc(size_t size) { return own_calloc(1, size); }
void own_free(void *block) {
    /* A block that malloc did not give would spoil the heap without a word. */
    extern char __heap_base;
    if (!block) return;
    if ((char *)block < &__heap_base || (uintptr_t)block % 8) grader_stop("bad-free");
    allow((uintptr_t)block, (uintptr_t)block + malloc_usable_size(block));
    free(block);
}
void *own_realloc(void *old, size_t size) {
    if (!old) return own_malloc(size);
    allow((uintptr_t)old, (uintptr_t)old + malloc_usable_size(old));
    char *block = size < INT32_MAX ? realloc(old, size + GAP) : NULL;
    if (!block) grader_stop("memory");
    forbid((uintptr_t)block + size, (uintptr_t)block + size + GAP);
    return block;
}
/* The library may lengthen or free the block, and knows nothing of its gap. */
ssize_t own_getdelim(char **line, size_t *size, int end, FILE *file) {
    if (*line) allow((uintptr_t)*line, (uintptr_t)*line + *size + GAP);
    return getdelim(line, size, end, file);
}
ssize_t own_getline(char **line, size_t *size, FILE *file) { return own_getdelim(line, size, '\n', file); }
