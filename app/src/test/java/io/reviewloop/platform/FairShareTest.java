package io.reviewloop.platform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FairShareTest {
    /** In the table, a letter is an owner, the capital ones are in one group, and a digit is a position in the queue. */
    @ParameterizedTest
    @CsvSource({
        "4, 1, '', aaaa, 012",
        "4, 1, aaa, a, ''",
        "4, 1, aaa, aab, 2",
        "4, 1, aab, abc, 2",
        "4, 1, a, aabc, 23",
        "6, 1, aab, ab, 10",
        "4, 1, aaab, c, ''",
        "1, 1, '', ab, 0",
        "1, 1, a, b, ''",
        "2, 0, '', aaa, 01",
        "2, 0, a, ab, 1",
        "8, 8, '', aaaaaa, 0123",
        "8, 8, aaaa, abbbc, 142",
        "9, 9, '', ABCDEFGH, 01234",
        "9, 9, ABCDE, Gab, 12",
        "9, 9, AAA, AB, 1",
        "4, 4, A, Ba, 10"
    })
    void freeSlotsGoToTheOwnersThatHoldTheFewest(
            int size, int maxLeftFree, String holders, String queue, String chosen) {
        Map<Long, FairShare.Owner> waiting = new LinkedHashMap<>();
        queue.chars().forEach(letter -> waiting.put((long) waiting.size(), owner(letter)));
        List<FairShare.Owner> owners =
                holders.chars().mapToObj(FairShareTest::owner).toList();

        assertThat(new FairShare(size, maxLeftFree)
                        .choose(waiting, owners).stream().map(String::valueOf).collect(joining()))
                .isEqualTo(chosen);
    }

    private static FairShare.Owner owner(int letter) {
        return new FairShare.Owner(Character.toString(letter), Character.isUpperCase(letter) ? "capitals" : null);
    }
}
