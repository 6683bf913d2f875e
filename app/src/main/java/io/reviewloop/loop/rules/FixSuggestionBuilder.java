package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.workspace.FileDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a fix that we may not push into a suggestion or diff that the author can apply from a reply. */
public final class FixSuggestionBuilder {
    private FixSuggestionBuilder() {}

    /** {@code lines} is the current text of the commented lines, if the thread is still attached to any. */
    public static Decision of(FindingDiff fix, ReviewThread.@Nullable Lines range, List<String> lines) {
        String rationale = "ReviewLoop may not push to this fork's branch, so here is the fix for you to apply. "
                + requireNonNull(fix.finding().fix()).summary();
        Optional<Decision.Offer> inPlace = range != null
                        && fix.files().size() == 1
                        && fix.files()
                                .get(0)
                                .path()
                                .equals(fix.finding().remark().path())
                ? replacement(fix.files().get(0), range, lines)
                : Optional.empty();
        return new Decision(
                Action.ESCALATE,
                BuiltInRule.CANNOT_PUSH.id(),
                rationale,
                null,
                inPlace.orElseGet(() -> diff(fix.files())));
    }

    private static Optional<Decision.Offer> replacement(FileDiff file, ReviewThread.Lines range, List<String> lines) {
        boolean within = file.hunks().stream()
                .allMatch(hunk -> hunk.line() >= range.first()
                        && hunk.line() + hunk.removed().size() <= range.last() + 1);
        if (!within || file.hunks().isEmpty() || lines.size() != range.last() - range.first() + 1) {
            return Optional.empty();
        }
        List<String> result = new ArrayList<>(lines);
        int shift = 0;
        for (FileDiff.Hunk hunk : file.hunks()) {
            int from = hunk.line() - range.first() + shift;
            result.subList(from, from + hunk.removed().size()).clear();
            result.addAll(from, hunk.added());
            shift += hunk.added().size() - hunk.removed().size();
        }
        return Optional.of(new Decision.Offer(
                true, result.stream().map(line -> line + "\n").collect(joining())));
    }

    private static Decision.Offer diff(List<FileDiff> files) {
        var text = new StringBuilder();
        for (FileDiff file : files) {
            for (FileDiff.Hunk hunk : file.hunks()) {
                text.append("@@ %s, line %d @@\n".formatted(file.path(), hunk.line()));
                hunk.removed().forEach(line -> text.append('-').append(line).append('\n'));
                hunk.added().forEach(line -> text.append('+').append(line).append('\n'));
            }
        }
        return new Decision.Offer(false, text.toString());
    }
}
