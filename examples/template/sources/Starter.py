import sys

n, voucher, *price = map(int, sys.stdin.read().split())
print(n, "items, a voucher of", voucher, file=sys.stderr)

# Find the pair here.
print("none")
