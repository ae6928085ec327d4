/* Hand-written solvers, one for each game: the yardstick for compare.rs.
 * Plain tables and plain mex; no periods, no closed forms, one thread.
 *
 *   cc -O3 -march=native -o baselines baselines.c
 *   baselines NAME ARGS        prints one Grundy value
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

static void need(int ok, const char *what) {
    if (!ok) { fprintf(stderr, "baselines: %s\n", what); exit(2); }
}
static void *zeros(size_t count, size_t size) {
    void *p = calloc(count, size);
    need(p != NULL, "out of memory");
    return p;
}
static int mex_bits(u64 seen) {
    need(~seen != 0, "a value is above 63");
    return __builtin_ctzll(~seen);
}
static int mex_bytes(const u8 *seen) {
    int m = 0;
    while (seen[m]) m++;
    return m;
}

/* Take a square. */
static int square(long N) {
    u16 *g = zeros(N + 1, sizeof *g);
    static u8 seen[1 << 16];
    int top = 0;
    for (long n = 1; n <= N; n++) {
        memset(seen, 0, top + 1);
        for (long k = 1; k * k <= n; k++) seen[g[n - k * k]] = 1;
        g[n] = mex_bytes(seen);
        if (g[n] > top) top = g[n];
    }
    return g[N];
}

/* Take one of the amounts, which are given in rising order. */
static int subtraction(long N, const long *amount, int count) {
    u8 *g = zeros(N + 1, 1);
    int usable = 0;
    for (long n = 1; n <= N; n++) {
        while (usable < count && amount[usable] <= n) usable++;
        u64 seen = 0;
        for (int i = 0; i < usable; i++) seen |= 1ull << g[n - amount[i]];
        g[n] = mex_bits(seen);
    }
    return g[N];
}

/* Wythoff's game at (N, N). The table is symmetric, so a column is read as a row. */
static int wythoff(long N) {
    long w = N + 1;
    u16 *g = zeros(w * w, sizeof *g);
    u8 *seen = zeros(3 * w + 1, 1);
    for (long x = 0; x <= N; x++)
        for (long y = 0; y <= x; y++) {
            memset(seen, 0, x + 2 * y + 2);
            for (long k = 0; k < y; k++) seen[g[x * w + k]] = 1;
            for (long k = 0; k < x; k++) seen[g[y * w + k]] = 1;
            for (long k = 1; k <= y; k++) seen[g[(x - k) * w + y - k]] = 1;
            g[x * w + y] = g[y * w + x] = mex_bytes(seen);
        }
    return g[N * w + N];
}

/* Fibonacci Nim: a triangle g(n, cap), cap <= n; raising the cap adds one option. */
static int fibonacci(long N) {
    if (N == 0) return 0;
    u8 *g = zeros((N + 1) * (N + 2) / 2, 1);
    for (long n = 1; n <= N; n++) {
        u64 seen = 0;
        for (long k = 1; k <= n; k++) {
            long left = n - k, cap = 2 * k < left ? 2 * k : left;
            seen |= 1ull << g[left * (left + 1) / 2 + cap];
            g[n * (n + 1) / 2 + k] = mex_bits(seen);
        }
    }
    return g[N * (N + 1) / 2 + N - 1];
}

/* Grundy's game: split a pile into two unequal ones. */
static int grundys(long N) {
    u16 *g = zeros(N + 1, sizeof *g);
    static u8 seen[1025];
    for (long n = 3; n <= N; n++) {
        memset(seen, 0, sizeof seen);
        for (long a = 1; 2 * a < n; a++) seen[g[a] ^ g[n - a]] = 1;
        g[n] = mex_bytes(seen);
        need(g[n] < 1024, "a value is above 1023");
    }
    return g[N];
}

/* Take any non-zero decimal digit of n. */
static int digit(long N) {
    u8 *g = zeros(N + 1, 1);
    for (long n = 1; n <= N; n++) {
        u64 seen = 0;
        for (u32 m = n; m; m /= 10)
            if (m % 10) seen |= 1ull << g[n - m % 10];
        g[n] = mex_bits(seen);
    }
    return g[N];
}

/* Take any divisor of n except n. Divisors come from a sieve of prime factors. */
static int divisor(long N) {
    u8 *g = zeros(N + 1, 1);
    u16 *factor = zeros(N + 1, sizeof *factor); /* 0 for a prime */
    for (long p = 2; p * p <= N; p++)
        if (!factor[p])
            for (long m = p * p; m <= N; m += p)
                if (!factor[m]) factor[m] = p;
    static u32 d[2048];
    for (long n = 2; n <= N; n++) {
        int count = 1;
        d[0] = 1;
        for (u32 m = n; m > 1;) {
            u32 p = factor[m] ? factor[m] : m;
            int before = count;
            do {
                for (int i = 0; i < before; i++, count++) d[count] = d[count - before] * p;
                m /= p;
            } while (m % p == 0);
        }
        u64 seen = 0;
        for (int i = 0; i < count - 1; i++) seen |= 1ull << g[n - d[i]]; /* the last is n */
        g[n] = mex_bits(seen);
    }
    return g[N];
}

/* Two piles at (X, Y): take (a, b) from a fixed list. */
static int leaper(long X, long Y) {
    static const int step[8][2] = {{1, 2}, {2, 1}, {0, 3}, {5, 0}, {3, 7}, {8, 2}, {4, 4}, {6, 11}};
    long w = Y + 1;
    u8 *g = zeros((X + 1) * w, 1);
    for (long x = 0; x <= X; x++)
        for (long y = 0; y <= Y; y++) {
            u64 seen = 0;
            for (int i = 0; i < 8; i++)
                if (x >= step[i][0] && y >= step[i][1])
                    seen |= 1ull << g[(x - step[i][0]) * w + y - step[i][1]];
            g[x * w + y] = mex_bits(seen);
        }
    return g[X * w + Y];
}

/* Staircase Nim: memoised search, with the position as an index in mixed radix. */
static int steps, coins[16];
static long stride[16];
static u8 *stair_memo; /* the value plus 1 */
static int stair(long at) {
    u8 seen[256] = {0};
    for (int i = 0; i < steps; i++) {
        long delta = stride[i] - (i ? stride[i - 1] : 0);
        for (int k = 1, have = coins[i]; k <= have; k++) {
            long to = at - k * delta;
            if (!stair_memo[to]) {
                coins[i] -= k;
                if (i) coins[i - 1] += k;
                stair(to);
                coins[i] += k;
                if (i) coins[i - 1] -= k;
            }
            seen[stair_memo[to] - 1] = 1;
        }
    }
    int m = mex_bytes(seen);
    stair_memo[at] = m + 1;
    return m;
}
static int staircase(const long *start, int count) {
    long total = 0, size = 1, at = 0;
    need(count <= 16, "at most 16 steps");
    steps = count;
    for (int i = 0; i < count; i++) total += start[i];
    need(total < 255, "at most 254 coins");
    for (int i = 0; i < count; i++) {
        coins[i] = start[i];
        stride[i] = size;
        at += size * start[i];
        size *= total + 1;
        need(size < 1l << 32, "too many positions");
        total -= start[i];
    }
    stair_memo = zeros(size, 1);
    return stair(at);
}

/* Chomp: memoised search. A row's length takes 4 bits; a slot holds position << 8 | value. */
enum { SLOT_BITS = 22 };
static u64 *slots;
static long filled;
static u64 *slot_for(u64 board) {
    u64 h = board * 0x9E3779B97F4A7C15ull >> (64 - SLOT_BITS);
    while (slots[h] && slots[h] >> 8 != board) h = (h + 1) & ((1 << SLOT_BITS) - 1);
    return slots + h;
}
static int chomp_search(u64 board) {
    u8 seen[256] = {0};
    for (int c = 0; c < (int)(board & 15); c++) {
        int height = 0;
        while ((int)(board >> 4 * height & 15) > c) height++;
        u64 to = board;
        for (int r = height - 1; r >= (c == 0); r--) {
            to = (to & ~(15ull << 4 * r)) | (u64)c << 4 * r;
            u64 known = *slot_for(to);
            seen[known ? (int)(known & 255) : chomp_search(to)] = 1;
        }
    }
    int m = mex_bytes(seen);
    need(++filled < 3 << (SLOT_BITS - 2), "too many positions");
    *slot_for(board) = board << 8 | m;
    return m;
}
static int chomp(long rows, long columns) {
    need(rows >= 1 && rows <= 14 && columns >= 1 && columns <= 15, "from 1 by 1 to 14 by 15");
    slots = zeros(1 << SLOT_BITS, sizeof *slots);
    u64 board = 0;
    for (int r = 0; r < rows; r++) board |= (u64)columns << 4 * r;
    return chomp_search(board);
}

int main(int argc, char **argv) {
    long a[64];
    int count = argc - 2, g = -1;
    need(count >= 1 && count <= 64, "usage: baselines NAME ARGS");
    for (int i = 0; i < count; i++) {
        a[i] = atol(argv[i + 2]);
        need(a[i] >= 0 && a[i] < 1l << 31, "a number is out of range");
    }
#define IS(name, arity) (!strcmp(argv[1], name) && (arity))
    if (IS("square", count == 1)) g = square(a[0]);
    if (IS("subtraction", count >= 2)) g = subtraction(a[0], a + 1, count - 1);
    if (IS("wythoff", count == 1)) g = wythoff(a[0]);
    if (IS("fibonacci", count == 1)) g = fibonacci(a[0]);
    if (IS("grundys", count == 1)) g = grundys(a[0]);
    if (IS("digit", count == 1)) g = digit(a[0]);
    if (IS("divisor", count == 1)) g = divisor(a[0]);
    if (IS("leaper", count == 2)) g = leaper(a[0], a[1]);
    if (IS("staircase", count >= 1)) g = staircase(a, count);
    if (IS("chomp", count == 2)) g = chomp(a[0], a[1]);
    need(g >= 0, "no such name, or the wrong number of arguments");
    printf("%d\n", g);
    return 0;
}
