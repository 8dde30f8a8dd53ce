/* As much of it as beginners use. Colours, the cursor and sounds change nothing that a check can see. */
#pragma once
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef int BOOL;
typedef unsigned UINT;
typedef unsigned long DWORD;
typedef unsigned short WORD;
typedef unsigned char BYTE;
typedef short SHORT;
typedef void *HANDLE;
typedef struct { SHORT X, Y; } COORD;
typedef struct { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;

#define MAX_PATH 260
#define TRUE 1
#define FALSE 0
#define CP_UTF8 65001
#define STD_INPUT_HANDLE (-10)
#define STD_OUTPUT_HANDLE (-11)
enum { FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };
enum { BACKGROUND_BLUE = 16, BACKGROUND_GREEN = 32, BACKGROUND_RED = 64, BACKGROUND_INTENSITY = 128 };

#define max(a, b) ((a) > (b) ? (a) : (b))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define ZeroMemory(start, size) memset(start, 0, size)
#define GetTickCount() ((DWORD)(clock() / (CLOCKS_PER_SEC / 1000)))
#define GetStdHandle(which) ((HANDLE)0)
#define GetConsoleOutputCP() 850
#define GetConsoleCP() 850
#define SetConsoleOutputCP(...) TRUE
#define SetConsoleCP(...) TRUE
#define SetConsoleTitle(...) TRUE
#define SetConsoleTextAttribute(...) TRUE
#define SetConsoleCursorPosition(...) TRUE
#define SetConsoleCursorInfo(...) TRUE
#define Beep(...) TRUE
