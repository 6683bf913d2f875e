package io.reviewloop.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.guard.ToolCall;
import io.reviewloop.guard.policy.GuardPolicyParser;
import io.reviewloop.guard.policy.GuardRules;
import io.reviewloop.notification.NotificationFilter;
import io.reviewloop.workspace.build.CommandCoverage;
import io.reviewloop.workspace.repository.RepositoryFileParser;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the patterns of each setting through the class that reads the setting. */
class GlobTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            secrets     | a/secrets/key.pem | true
            secrets/    | a/secrets/key.pem | true
            secrets     | a/secrets.txt     | false
            /secrets    | a/secrets/key.pem | false
            ./secrets   | secrets/key.pem   | true
            a/b         | x/a/b             | false
            a\\b        | a/b/c             | true
            .github/x   | .GitHub/X         | true
            *.pem       | a/key.pem         | true
            src/*.ts    | src/ui/a.ts       | false
            src/**/?.ts | src/ui/a.ts       | true
            /           | a/b               | true
            .           | a/b               | true
            """)
    void aPathInTheRepositoryFileIsReadAsInGitignoreButIgnoresCase(String pattern, String path, boolean matches) {
        assertThat(new CommandCoverage(List.of(pattern), List.of()).includes(path))
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a/b     | x/a/b/c     | true
            ./a/b/  | /x/A/B      | true
            Ä       | x/ä         | true
            *.pem   | ~/key.PEM   | true
            ~/.ssh  | ~/.ssh/id   | true
            ~/.ssh  | x/~/.ssh/id | false
            /etc    | /etc/passwd | true
            /etc    | etc/passwd  | false
            """)
    void aGuardPathMatchesAtAnyDepthUnlessItIsAbsolute(String pattern, String path, boolean matches) {
        GuardPolicy policy = GuardPolicyParser.parse(
                "guard.yml", "rules: [{id: a, action: deny, reason: x, paths: ['%s']}]".formatted(pattern));
        var call = new ToolCall("view", "", "", List.of(), List.of(), List.of(path), List.of());

        assertThat(GuardRules.decide(policy, call, null).isPresent()).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            harbour/*  | harbour/ferry | true  | true
            Harbour/*  | harbour/ferry | false | true
            *          | harbour/ferry | true  | true
            h*r*y      | harbour/ferry | true  | true
            harbour    | harbour/ferry | false | false
            test (?)   | test (1)      | false | false
            test (1.*) | test (1.21)   | true  | true
            test (1.*) | test (1021)   | false | false
            """)
    void aStarInANameMatchesAnyText(String pattern, String name, boolean rerunsCheck, boolean notifies) {
        RepositorySettings settings = RepositoryFileParser.parse(
                "reviewloop.yml", "rerun-checks: ['%s']".formatted(pattern).getBytes(StandardCharsets.UTF_8));

        assertThat(settings.allowsRerunOf(name)).isEqualTo(rerunsCheck);
        assertThat(new NotificationFilter(List.of(pattern), List.of(), List.of()).accepts(name, "", ""))
                .isEqualTo(notifies);
    }
}
