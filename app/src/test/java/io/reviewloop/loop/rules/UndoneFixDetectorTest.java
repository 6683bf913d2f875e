package io.reviewloop.loop.rules;

import static io.reviewloop.loop.rules.EarlierRoundFixtures.answered;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.diff;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.hunk;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.pushed;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.raised;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.stored;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Change;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.Patch;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UndoneFixDetectorTest {
    private static final FileDiff.Hunk LOCK = hunk(7, "count++;", "locked(() -> count++);");
    private static final FileDiff.Hunk GUARD = hunk(7, "", "if (fare == null) {\n  return 0;\n}");

    private static UndoneFixDetector after(FileDiff.Hunk fix, Change.RevertState fate) {
        Finding finding = answered(raised(1, 1, "a.txt", 7, "Guard it."), "fix.defect");
        return new UndoneFixDetector(List.of(
                new FindingDiff(finding, pushed(1, fate, Change.ScopeExcess.UNKNOWN), List.of(diff("a.txt", fix)))));
    }

    private static Optional<String> objection(UndoneFixDetector undoneFixes, String path, FileDiff.Hunk edit) {
        return undoneFixes
                .findOscillation(List.of(raised(2, 2, path, 7, "Change it.")), List.of(diff(path, edit)))
                .map(Decision::rationale);
    }

    static Stream<Arguments> edits() {
        return Stream.of(
                Arguments.of(LOCK, hunk(40, "  locked( () -> count++ );", "\tcount++;"), true),
                Arguments.of(LOCK, hunk(7, "locked(() -> count++);", "counter.increment();"), false),
                Arguments.of(LOCK, hunk(20, "", "count++;"), false),
                Arguments.of(GUARD, hunk(7, "if (fare == null) {\n  return 0;\n}", ""), true),
                Arguments.of(GUARD, hunk(7, "if (fare == null) {\n  return 0;\n}", "requireNonNull(fare);"), false),
                Arguments.of(GUARD, hunk(6, "int total() {\nif (fare == null) {\n  return 0;\n}", ""), false));
    }

    @ParameterizedTest
    @MethodSource("edits")
    void onlyAnEditThatTakesAFixBackIsStopped(FileDiff.Hunk fix, FileDiff.Hunk edit, boolean stopped) {
        UndoneFixDetector undoneFixes = after(fix, Change.RevertState.STANDING);

        assertThat(objection(undoneFixes, "a.txt", edit).isPresent()).isEqualTo(stopped);
        assertThat(objection(undoneFixes, "b.txt", edit)).isEmpty();
    }

    @Test
    void aRevertedFixIsNotMadeAgain() {
        assertThat(objection(after(LOCK, Change.RevertState.REVERTED), "a.txt", LOCK)
                        .orElseThrow())
                .contains("would redo the fix of round 1", "Guard it.");
    }

    @Test
    void aFixIsLostOnlyWhenBothItsCommitAndItsLinesAreGone() {
        UndoneFixDetector undoneFixes = after(LOCK, Change.RevertState.STANDING);
        List<FileDiff> rewritten = List.of(diff("a.txt", hunk(7, "locked(() -> count++);", "count += 2;")));

        assertThat(undoneFixes.findLostFixes(List.of(), Set.of(1L)))
                .as("a squash")
                .isEmpty();
        assertThat(undoneFixes.findLostFixes(rewritten, Set.of()))
                .as("an edit on top")
                .isEmpty();
        assertThat(undoneFixes.findLostFixes(rewritten, Set.of(1L)))
                .as("a force-push")
                .hasSize(1);
    }

    @Test
    void movedLinesSpacesAndPunctuationAreNoChange() {
        assertThat(NetLineChanges.of(
                        diff("a.txt", hunk(1, "a = 1;\n}\nb = 2;", ""), hunk(9, "", "  a=1;\n);\nc = 3;"))))
                .isEqualTo(new NetLineChanges(Set.of("b=2;"), Set.of("c=3;")));
    }

    @Test
    void eachHunkOfACommitGoesToTheNearestFinding() {
        List<Finding> findings = Stream.of(
                        raised(1, 1, "a.txt", 3, ""), raised(2, 1, "a.txt", 28, ""), raised(3, 1, "c.txt", 1, ""))
                .map(finding -> answered(finding, "fix.defect"))
                .toList();
        var patch = new Patch("""
                diff --git a/a.txt b/a.txt
                @@ -2 +2 @@
                -old
                +top
                @@ -30 +30 @@
                -old
                +bottom
                diff --git a/b.txt b/b.txt
                @@ -1 +1 @@
                -old
                +elsewhere
                """.getBytes(UTF_8));

        assertThat(FindingDiff.splitByFinding(pushed(1), patch, stored(1, findings)))
                .extracting(fix -> NetLineChanges.of(fix.files().get(0)).added())
                .containsExactly(Set.of("top"), Set.of("bottom"), Set.of("elsewhere"));
    }
}
