/* The largest proper divisor earns everything, and any other half. */
#include <stdio.h>

static long number_in(const char *path) {
    long number = 0;
    char more;
    return fscanf(fopen(path, "r"), "%ld %c", &number, &more) == 1 ? number : 0;
}

int main(int count, char **paths) {
    long n = number_in(paths[1]), best = number_in(paths[2]), given = number_in(paths[3]);
    int divides = given > 1 && given < n && n % given == 0;
    puts(given == best ? "1.0" : divides ? "0.5" : "0.0");
    fputs(given == best ? "translate:success" : divides ? "translate:partial" : "translate:wrong", stderr);
}
