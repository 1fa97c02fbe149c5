#include <iostream>
#include <vector>

int main() {
    int n, voucher;
    std::cin >> n >> voucher;
    std::vector<int> price(n);
    for (int &p : price) std::cin >> p;
    std::cerr << n << " items, a voucher of " << voucher << '\n';

    // Find the pair here.
    std::cout << "none\n";
}
