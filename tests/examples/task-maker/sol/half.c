// @check-accepted: example even
// @check-wrong-answer: any
long divisor(long n) { return n / 2; }
