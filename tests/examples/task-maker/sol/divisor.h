long divisor(long n);
