import sys

n, voucher, *price = map(int, sys.stdin.read().split())
print(n, "items, a voucher of", voucher, file=sys.stderr)

for i in range(n):
    for j in range(i + 1, n):
        if price[i] + price[j] == voucher:
            print(i + 1, j + 1)
            sys.exit()
print("none")
