import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), voucher = in.nextInt();
        int[] price = new int[n];
        for (int i = 0; i < n; i++) price[i] = in.nextInt();
        System.err.println(n + " items, a voucher of " + voucher);

        for (int i = 0; i < n; i++)
            for (int j = i + 1; j < n; j++)
                if (price[i] + price[j] == voucher) {
                    System.out.println((i + 1) + " " + (j + 1));
                    return;
                }
        System.out.println("none");
    }
}
