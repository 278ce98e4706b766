#include "divisor.h"

long divisor(long n) {
    long least = 2;
    while (n % least) least++;
    return n / least;
}
