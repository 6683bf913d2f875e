package io.reviewloop.loop.steps;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkSlotAllocatorTest {
    /** In the table, a letter is a repository, and a digit is a position in the queue. */
    @ParameterizedTest
    @CsvSource({
        "4, '', aaaa, 012",
        "4, aaa, a, ''",
        "4, aaa, aab, 2",
        "4, aab, abc, 2",
        "4, a, aabc, 23",
        "6, aab, ab, 10",
        "4, aaab, c, ''",
        "1, '', ab, 0",
        "1, a, b, ''"
    })
    void freeSlotsGoToTheRepositoriesThatHoldTheFewest(int size, String holders, String queue, String chosen) {
        Map<Long, String> waiting = new LinkedHashMap<>();
        queue.chars().forEach(letter -> waiting.put((long) waiting.size(), Character.toString(letter)));
        var shares = new WorkSlotAllocator(
                size, holders.chars().mapToObj(Character::toString).toList());

        assertThat(shares.choose(waiting).stream().map(String::valueOf).collect(joining()))
                .isEqualTo(chosen);
    }
}
