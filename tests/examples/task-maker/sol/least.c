// @check-partial-score: *
long divisor(long n) {
    long least = 2;
    while (n % least) least++;
    return least;
}
