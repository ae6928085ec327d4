/* Plain C for the questions at full size, each written for its one game.
 *   sieves pairs|triples|amounts|multisets N */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each place points to itself while it is free, and else to a later one. */
static int *free_places(long count) {
    int *next = malloc(count * sizeof *next);
    for (long i = 0; i < count; i++) next[i] = i;
    return next;
}
static int first_free(int *next, int place) {
    while (next[place] != place) place = next[place] = next[next[place]];
    return place;
}

/* Take from one pile, from both alike, or twice as much from one as from the other.
 * The sum of x + y over the P-positions with x <= y and x + y <= n. */
static long pairs(int n) {
    int *column = free_places(3L * n), *diagonal = free_places(4L * n), *steep = free_places(5L * n);
    int *flat[2] = {free_places(4L * n), free_places(4L * n)};
    long sum = 0;
    for (int x = 0; x <= n / 2; x++) {
        int *lines[4] = {column, diagonal, steep, flat[x & 1]}, shift[4] = {0, n - x, 2 * (n - x), n - x / 2}, y = 0;
        for (int before = -1; y != before;) {
            before = y;
            for (int d = 0; d < 4; d++) y = first_free(lines[d], y + shift[d]) - shift[d];
        }
        for (int d = 0; d < 4; d++) lines[d][y + shift[d]]++;
        if (x <= y && x + y <= n) sum += x + y;
    }
    return sum;
}

/* Take the same amount from one, two or three piles. The sum of x + y + z over the P-positions with x <= y <= z <= n. */
static long triples(int n) {
    long side = n + 1, sum = 0;
    char *one = calloc(side, side), *two = calloc(side, side), *all = calloc(side, side);
    for (int x = 0; x <= n; x++)
        for (int y = x; y <= n; y++)
            for (int z = y; z <= n && !one[x * side + y]; z++) {
                char *lines[] = {&one[x * side + y], &one[x * side + z], &one[y * side + z], &two[(y - x) * side + z],
                                 &two[(z - x) * side + y], &two[(z - y) * side + x], &all[(y - x) * side + z - x]};
                int is_marked = 0;
                for (int d = 0; d < 7 && !is_marked; d++) is_marked = *lines[d];
                if (is_marked) continue;
                for (int d = 0; d < 7; d++) *lines[d] = 1;
                sum += x + y + z;
            }
    return sum;
}

static int is_practical(int k) {
    static int large[512];
    int count = 0, reach = 0;
    for (int d = 1; d * d <= k; d++) {
        if (k % d) continue;
        if (d > reach + 1) return 0;
        reach += d;
        if (d * d < k) large[count++] = k / d;
    }
    while (count && large[count - 1] <= reach + 1) reach += large[--count];
    return !count;
}

/* Take a practical number. How many P-positions there are up to n. */
static long amounts(int n) {
    int *amount = malloc((n + 1) * sizeof *amount), count = 0;
    char *is_won = calloc(n + 1, 1);
    long found = 0;
    for (int k = 1; k <= n; k++)
        if (is_practical(k)) amount[count++] = k;
    for (int pile = 0; pile <= n; pile++) {
        if (is_won[pile]) continue;
        found++;
        for (int i = 0; i < count && pile + amount[i] <= n; i++) is_won[pile + amount[i]] = 1;
    }
    return found;
}

/* Take a square. How many P-positions a <= b <= c <= n there are. */
static long multisets(int n) {
    uint8_t *g = calloc(n + 1, 1);
    static long ways[4][256] = {{1}};
    for (int pile = 0; pile <= n; pile++) {
        char seen[257] = {0};
        for (int root = 1; root * root <= pile; root++) seen[g[pile - root * root]] = 1;
        g[pile] = strlen(seen);
        for (int count = 1; count <= 3; count++)
            for (int sum = 0; sum < 256; sum++) ways[count][sum] += ways[count - 1][sum ^ g[pile]];
    }
    return ways[3][0];
}

int main(int argc, char **argv) {
    const struct { const char *name; long (*answer)(int); } questions[] = {
        {"pairs", pairs}, {"triples", triples}, {"amounts", amounts}, {"multisets", multisets}};
    for (int i = 0; argc == 3 && i < 4; i++)
        if (!strcmp(argv[1], questions[i].name)) return printf("%ld\n", questions[i].answer(atoi(argv[2]))) < 0;
    fputs("usage: sieves pairs|triples|amounts|multisets N\n", stderr);
    return 1;
}
