package io.reviewloop.workspace.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.review.ReviewerRoles;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReviewersKeyTest {
    private static ReviewerRoles parse(String value) {
        return RepositoryFileParser.parse(RepositoryFileParser.PATHS.get(0), ("reviewers: " + value).getBytes(UTF_8))
                .reviewers();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                       | Copilot required
            {coderabbit: required}                   | CodeRabbit required
            {Copilot: optional, cursor: REQUIRED}    | Copilot optional, Bugbot required
            {"SonarQubeCloud[bot]": answer}          | Copilot required, sonarqubecloud answer
            {codex: optional, dependabot: ignore}    | Copilot required, Codex optional, dependabot ignore
            """)
    void aListReplacesTheDefaultOnlyIfItNamesARequiredReviewer(String value, String expected) {
        assertThat(parse(value).over(ReviewerRoles.COPILOT_ALONE).entries())
                .extracting(entry -> entry.name() + " " + entry.role().label())
                .containsExactly(expected.split(", "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            copilot                                    | must be lines of `key: value`, such as `copilot: required`
            [copilot, codex]                           | must be lines of `key: value`
            {copilot: maybe}                           | `copilot` is "maybe". Use one of [required, optional, answer, ignore]
            {copilot: }                                | this reviewer has no value
            {coderabit: required}                      | Did you mean `coderabbit`?
            {sonarqubecloud: optional}                 | Use `answer` or `ignore` for it, or one of copilot, coderabbit
            {"@codex": answer}                         | is not a bot's login
            {coderabbit: answer, coderabbitai: ignore} | CodeRabbit is listed twice
            """)
    void aBadValueNamesItsLineAndTheRemedy(String value, String error) {
        assertThatThrownBy(() -> parse(value))
                .hasMessageStartingWith(".github/reviewloop.yml, line 1: ")
                .hasMessageContaining(error);
    }
}
