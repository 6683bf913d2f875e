package io.reviewloop.worker.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.git.LocalRepositoryCopy;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositoryFileParser;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.suggestion.Suggestion;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesWorkerTriageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            README.md        | You recieve a ticket.        | You receive a ticket.        | true
            README.md        | Its a a ticket               | It's a ticket.               | true
            README.md        | Buy ticket at an pier.       | Buy a ticket at a pier.      | true
            Fare.java        | // Hlaf for children         | // Half for children         | true
            fare.py          | # teh fare                   | # the fare                   | true
            README.md        | Wait 10 minutes.             | Wait 20 minutes.             | false
            README.md        | It is now safe.              | It is not safe.              | false
            README.md        | It is safe.                  | It is unsafe.                | false
            README.md        | Prices include tax.          | Prices exclude tax.          | false
            README.md        | Call `recieve`.              | Call `receive`.              | false
            README.md        | See docs/a.md                | See docs/b.md                | false
            README.md        | You should pay.              | You must pay.                | false
            README.md        | Pay first.                   | Pay first, in cash.          | false
            Fare.java        | return recieve ;             | return receive ;             | false
            fare.py          | import reqests               | import requests              | false
            requirements.txt | reqests                      | requests                     | false
            """)
    void onlySpellingInProseIsSafeToApplyUnread(String path, String before, String after, boolean safe) {
        assertThat(SpellingChangeRules.changesOnlySpelling(
                        new Suggestion(path, new ReviewThread.Lines(1, 1), List.of(before), List.of(after))))
                .isEqualTo(safe);
    }

    @Test
    void codeInADocumentIsNotProse() {
        assertThat(SpellingChangeRules.changesOnlySpelling(new Suggestion(
                        "README.md",
                        new ReviewThread.Lines(2, 2),
                        List.of("```sh", "make instal", "```"),
                        List.of("make install"))))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [nitpick] Consider renaming `error` to `problem`.                             | true
            Remove the blank line for consistency.                                        | true
            Consider importing `Map` and dropping the fully qualified name instead.       | true
            [nitpick] The nested ternary is hard on readability.                          | true
            Consider an early return: the ternary swaps its two branches.                 | false
            Consider parameters in place of the f-string in this query.                   | false
            Consider camelCase here, which the serializer expects.                        | false
            Consider renaming: it passes `from` instead of `to`.                          | false
            [nitpick] This loop reads past the end of the array.                          | false
            Consider renaming this: it shadows the outer variable.                        | false
            Consider fixing the indentation, which puts the return outside the loop.      | false
            Rename this to match the column.                                              | false
            """)
    void onlyPlainStyleIsDeclined(String comment, boolean declined) {
        assertThat(FindingTextClassifier.isPlainStyle(comment)).isEqualTo(declined);
    }

    @ParameterizedTest
    @CsvSource({"false, CONTINUE", "true, HAND_OFF"})
    void aRecapLetsTheLoopContinueUnlessASignalOfDriftFired(boolean fired, Recap.Verdict verdict) throws Exception {
        List<Recap.Signal> signals = List.of(new Recap.Signal("plateau", fired, "No progress.", List.of()));

        Recap.Advice advice = new NoModelWorker("")
                .recap(WorkerTaskFixtures.taskContext(RepositoryInstructions.NONE), List.of(), signals, null)
                .orElseThrow();

        assertThat(advice.verdict()).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"'suggestions: verified', 3", "'verify: make', 3", "'{suggestions: verified, verify: make}', 2"})
    void aCodeSuggestionThatAModelChoseIsAppliedOnlyIfTheRepositoryTakesVerifiedOnes(
            String repositoryFile, int returned, @TempDir Path folder) throws Exception {
        RepositorySettings repository = RepositoryFileParser.parse("reviewloop.yml", repositoryFile.getBytes(UTF_8));
        var context = new Worker.TaskContext(
                WorkerTaskFixtures.taskContext(RepositoryInstructions.NONE).pullRequest(),
                repository,
                List.of(),
                RepositoryInstructions.NONE,
                List.of(),
                true);
        LocalRepositoryCopy copy = LocalRepositoryCopy.of(
                WorkerTaskFixtures.checkout(folder.resolve("checkout"), Map.of("Fare.java", "return 3;\n")), folder);
        Worktree worktree = copy.mirror().checkOut(copy.commit());
        var lines = new ReviewThread.Lines(1, 1);
        Finding finding = WorkerTaskFixtures.finding(
                7,
                "Fare.java",
                "```suggestion\nreturn 2;\n```",
                new Decision(Action.FIX, "fix.defect", "A half."),
                null);

        List<FindingFixResult> results = new NoModelWorker("")
                .fix(
                        context,
                        List.of(new Worker.Assignment(finding, new ReviewThread.Anchor(lines, copy.commit(), lines))),
                        null,
                        worktree)
                .orElseThrow();

        assertThat(results.get(0).claimsEdit()).isEqualTo(returned == 2);
        assertThat(worktree.folder().resolve("Fare.java")).hasContent("return %d;".formatted(returned));
    }
}
