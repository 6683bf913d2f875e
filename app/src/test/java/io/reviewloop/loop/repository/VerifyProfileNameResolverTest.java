package io.reviewloop.loop.repository;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.RepositoryRef;
import io.reviewloop.platform.ids.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifyProfileNameResolverTest {
    /**
     * {@code seen} lists the names that the repository has had. A "!" marks a name that another repository had first.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # listed by profiles | seen                | chosen        | warned
            a/pay                | a/pay               | a/pay         | false
            a/pay                | a/pay b/bill        | a/pay         | false
            a/pay b/*            | a/pay b/bill        | a/pay         | false
            a/* b/*              | a/pay b/bill        | a/pay@R_1     | false
            a/* b/bill           | a/pay b/bill        | b/bill        | false
            a/pay b/bill         | a/pay b/bill a/pay  | a/pay         | false
            a/pay                | !a/pay              | a/pay@R_1     | true
            a/pay a/pay@r_1      | !a/pay              | a/pay@r_1     | false
            a/pay a/own          | a/own !a/pay        | a/own         | false
            a/pay                | b/other             | b/other@R_1   | false
            """)
    void aRepositoryKeepsItsProfileAndTakesNoOtherRepositorys(
            String listed, String seen, String chosen, boolean warned) {
        var names = new VerifyProfileNameResolver(Set.of(listed.split(" ")));
        List<VerifyProfileMatch> matches = new ArrayList<>();
        String name = "";
        for (String each : seen.split(" ", -1)) {
            name = each.replace("!", "");
            for (String pattern : names.matching(name)) {
                matches.add(new VerifyProfileMatch(pattern, name, !each.startsWith("!")));
            }
        }

        assertThat(names.of(new RepositoryRef(new NodeId("R_1"), name), matches))
                .isEqualTo(chosen);
        assertThat(names.warningFor(chosen).isPresent()).isEqualTo(warned);
    }
}
