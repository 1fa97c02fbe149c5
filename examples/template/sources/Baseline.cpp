#include <iostream>
#include <vector>

int main() {
    int n, voucher;
    std::cin >> n >> voucher;
    std::vector<int> price(n);
    for (int &p : price) std::cin >> p;
    std::cerr << n << " items, a voucher of " << voucher << '\n';

    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (price[i] + price[j] == voucher) {
                std::cout << i + 1 << ' ' << j + 1 << '\n';
                return 0;
            }
    std::cout << "none\n";
}
