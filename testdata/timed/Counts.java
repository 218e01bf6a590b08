// Counts random numbers in a hash map, and sorts them.
import java.util.*;

public class Counts {
  public static void main(String[] arguments) {
    Random random = new Random(1);
    int[] numbers = new int[800000];
    Map<Integer, Integer> counts = new HashMap<>();
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = random.nextInt(50000);
      counts.merge(numbers[i], 1, Integer::sum);
    }
    Arrays.sort(numbers);
    System.out.println(counts.containsKey(numbers[0]) ? "done" : "wrong");
  }
}
