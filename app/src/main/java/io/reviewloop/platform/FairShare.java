package io.reviewloop.platform;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides how owners share slots. A slot cannot be taken back from work that hangs, so an owner has to leave one slot
 * free for each that it holds, and one more for each that its group holds, up to {@code maxLeftFree}.
 */
public record FairShare(int size, int maxLeftFree) {
    /** The owners in a {@code group} can all hang for the same reason, as the repositories of one credential do. */
    public record Owner(String name, @Nullable String group) {

        private int countIn(List<Owner> holders) {
            return Collections.frequency(holders, this);
        }

        private int countGroupIn(List<Owner> holders) {
            return group == null
                    ? 0
                    : (int) holders.stream()
                            .filter(holder -> group.equals(holder.group))
                            .count();
        }
    }

    /** {@code holders} has the owner of each occupied slot. */
    boolean admits(Owner owner, List<Owner> holders) {
        int toLeaveFree = owner.countIn(holders) + owner.countGroupIn(holders);
        return size - holders.size() > Math.min(toLeaveFree, maxLeftFree);
    }

    /** Gives each free slot to the group, and then the owner, that holds the fewest. The order of {@code waiting} breaks ties. */
    List<Long> choose(Map<Long, Owner> waiting, List<Owner> holders) {
        Map<Long, Owner> left = new LinkedHashMap<>(waiting);
        List<Owner> taken = new ArrayList<>(holders);
        List<Long> chosen = new ArrayList<>();
        Comparator<Owner> fewestFirst = Comparator.comparingInt((Owner owner) -> owner.countGroupIn(taken))
                .thenComparingInt(owner -> owner.countIn(taken));
        while (true) {
            Optional<Long> next = left.entrySet().stream()
                    .filter(waiter -> admits(waiter.getValue(), taken))
                    .min(Map.Entry.comparingByValue(fewestFirst))
                    .map(Map.Entry::getKey);
            if (next.isEmpty()) {
                return chosen;
            }
            chosen.add(next.get());
            taken.add(left.remove(next.get()));
        }
    }
}
