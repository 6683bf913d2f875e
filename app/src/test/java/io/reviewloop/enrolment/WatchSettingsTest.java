package io.reviewloop.enrolment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Mode;
import io.reviewloop.platform.Problem;
import io.reviewloop.startup.SettingsTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchSettingsTest {
    @Test
    void aRuleIsReadFromArgumentsAndVariablesAlike() throws IOException {
        var options = new Loop.Options(Mode.APPROVE, false, null, true, false);
        List<WatchRule> expected = Stream.of("harbour/*", "quay/crane")
                .map(repository -> new WatchRule(
                        "team", repository, List.of("needs review"), List.of(), false, Duration.ofDays(7), options))
                .toList();

        assertThat(SettingsTest.read(
                                "reviewloop.watch.team.repositories=harbour/*, quay/crane",
                                "reviewloop.watch.team.labels=needs review",
                                "reviewloop.watch.team.mode=approve",
                                "reviewloop.watch.team.follow=true",
                                "reviewloop.watch.team.look-back=7d")
                        .watchRules())
                .isEqualTo(expected);
        assertThat(SettingsTest.read(
                                "REVIEWLOOP_WATCH_TEAM_REPOSITORIES=harbour/*,quay/crane",
                                "REVIEWLOOP_WATCH_TEAM_LABELS=needs review",
                                "REVIEWLOOP_WATCH_TEAM_MODE=APPROVE",
                                "REVIEWLOOP_WATCH_TEAM_FOLLOW=true",
                                "REVIEWLOOP_WATCH_TEAM_LOOK_BACK=7d")
                        .watchRules())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reviewloop.watch.b.labels=x                 | reviewloop.watch.b.repositories is not set
            reviewloop.watch.b.repositories=            | reviewloop.watch.b.repositories is not set
            reviewloop.watch.b.repositories=*/*         | Write owner/name or owner/*
            reviewloop.watch.b.repositories=a/b is:open | Write owner/name or owner/*
            reviewloop.watch.a.labels=                  | would match every pull request
            reviewloop.watch.a.authors=                 | would match every pull request
            reviewloop.watch.a.authors=@octocat         | without the @
            reviewloop.watch.a.label=x                  | Did you mean reviewloop.watch.a.labels?
            reviewloop.watch.a.mode=                    | reviewloop.watch.a.mode
            reviewloop.watch.a.mode=fast                | one of [auto, approve, dry-run]
            reviewloop.watch.a.look-back=7              | a number with a unit
            reviewloop.watch.a.look-back=-1d            | must be from 0s
            reviewloop.watch.repositories=a/b           | Each watch rule needs a name
            reviewloop.watch[0].repositories=a/b        | Each watch rule needs a name
            """)
    void aBadRuleIsNamed(String setting, String message) {
        assertThatThrownBy(() -> SettingsTest.read("reviewloop.watch.a.repositories=harbour/*", setting))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(message);
    }
}
