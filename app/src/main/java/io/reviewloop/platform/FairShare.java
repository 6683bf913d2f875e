package io.reviewloop.platform;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides how owners share slots. A slot cannot be taken back from work that hangs, so an owner has to leave one slot
 * free for each that it holds, up to {@code maxLeftFree}.
 */
public record FairShare(int size, int maxLeftFree) {
    /** {@code holders} has the owner of each occupied slot. */
    boolean admits(String owner, List<String> holders) {
        return size - holders.size() > Math.min(Collections.frequency(holders, owner), maxLeftFree);
    }

    /** Gives each free slot to the owner that holds the fewest. The order of {@code waiting} breaks ties. */
    List<Long> choose(Map<Long, String> waiting, List<String> holders) {
        Map<Long, String> left = new LinkedHashMap<>(waiting);
        List<String> taken = new ArrayList<>(holders);
        List<Long> chosen = new ArrayList<>();
        while (true) {
            Optional<Long> next = left.entrySet().stream()
                    .filter(waiter -> admits(waiter.getValue(), taken))
                    .min(Comparator.comparingInt(waiter -> Collections.frequency(taken, waiter.getValue())))
                    .map(Map.Entry::getKey);
            if (next.isEmpty()) {
                return chosen;
            }
            chosen.add(next.get());
            taken.add(left.remove(next.get()));
        }
    }
}
