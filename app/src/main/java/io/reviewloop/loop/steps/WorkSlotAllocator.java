package io.reviewloop.loop.steps;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides how repositories share the work slots.
 *
 * @param holders the repository of each occupied slot
 */
record WorkSlotAllocator(int size, List<String> holders) {
    /**
     * A slot cannot be taken back from a hanging build, so the last free slot is reserved for a repository that has
     * none.
     */
    boolean admits(String repository) {
        return size - holders.size() > (holders.contains(repository) ? 1 : 0);
    }

    /**
     * Returns the waiting loops that get the free slots. Each slot goes to the repository that holds the fewest.
     *
     * @param waiting each loop's repository, in order of arrival, which breaks ties
     */
    List<Long> choose(Map<Long, String> waiting) {
        Map<Long, String> left = new LinkedHashMap<>(waiting);
        List<String> taken = new ArrayList<>(holders);
        List<Long> chosen = new ArrayList<>();
        while (true) {
            var shares = new WorkSlotAllocator(size, taken);
            Optional<Long> next = left.entrySet().stream()
                    .filter(loop -> shares.admits(loop.getValue()))
                    .min(Comparator.comparingInt(loop -> Collections.frequency(taken, loop.getValue())))
                    .map(Map.Entry::getKey);
            if (next.isEmpty()) {
                return chosen;
            }
            chosen.add(next.get());
            taken.add(left.remove(next.get()));
        }
    }
}
