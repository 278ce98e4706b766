// score_multiplier.txt holds the fraction of the test's points that an accepted output earns.
#include <stdio.h>

enum { FAULT = 1, ACCEPTED = 42, WRONG_ANSWER = 43 };

int main(int argc, char **argv) {
    long n, largest, divisor;
    if (argc < 4 || fscanf(fopen(argv[1], "r"), "%ld", &n) != 1) return FAULT;
    if (fscanf(fopen(argv[2], "r"), "%ld", &largest) != 1) return FAULT;
    char extra;
    if (scanf("%ld %c", &divisor, &extra) != 1) return WRONG_ANSWER;
    if (divisor <= 1 || divisor >= n || n % divisor != 0) return WRONG_ANSWER;
    char path[4096];
    snprintf(path, sizeof path, "%sscore_multiplier.txt", argv[3]);
    fprintf(fopen(path, "w"), "%f\n", (double)divisor / largest);
    return ACCEPTED;
}
