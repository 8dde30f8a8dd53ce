/* A line goes before a program that uses one of its names without declaring it, as its own compiler allows.
 * A function that returns an int or a pointer needs no line. Nor does one that the compiler knows, such as sqrt. */
#include <limits.h> // INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN
#include <stdbool.h> // bool true false
#include <time.h> // time_t clock_t
long long time(); // time
long long clock(); // clock
void srand(unsigned); // srand
void qsort(); // qsort
void setbuf(); // setbuf
void rewind(); // rewind
void clearerr(); // clearerr
void perror(); // perror
double atof(); // atof
long long atoll(); // atoll _atoi64
char *gets(char *); // gets
char *strupr(char *), *strlwr(char *); // strupr strlwr
char *strrev(char *); // strrev
char *itoa(int, char *, int); // itoa
void Sleep(unsigned); // Sleep _sleep delay
void clrscr(); // clrscr
void gotoxy(int, int); // gotoxy
void textcolor(int), textbackground(int); // textcolor textbackground
#define M_PI 3.14159265358979323846 // M_PI
#define _sleep Sleep // _sleep
#define delay Sleep // delay
#define _getch getch // _getch
#define _getche getche // _getche
#define _kbhit kbhit // _kbhit
#define putch putchar // putch
#define stricmp strcasecmp // stricmp
#define _stricmp strcasecmp // _stricmp
#define strcmpi strcasecmp // strcmpi
#define strnicmp strncasecmp // strnicmp
#define _strupr strupr // _strupr
#define _strlwr strlwr // _strlwr
#define _strrev strrev // _strrev
#define _strdup strdup // _strdup
#define _itoa itoa // _itoa
#define ltoa itoa // ltoa
#define _atoi64 atoll // _atoi64
#define scanf_s scanf // scanf_s
#define printf_s printf // printf_s
#define sprintf_s snprintf // sprintf_s
#define _MAX_PATH 260 // _MAX_PATH
#define gets_s(line, size) gets(line) // gets_s
#define strcpy_s(to, size, from) strcpy(to, from) // strcpy_s
#define strcat_s(to, size, from) strcat(to, from) // strcat_s
#define fopen_s(file, name, mode) !(*(file) = fopen(name, mode)) // fopen_s
#define mkdir(name, ...) mkdir(name, 0777) // mkdir
