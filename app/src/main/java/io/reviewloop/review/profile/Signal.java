package io.reviewloop.review.profile;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.review.ReviewerState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Text by which a bot shows its state.
 *
 * @param in where the text is. A reaction's text is GitHub's name for its emoji
 * @param starts how the text starts
 * @param has lines that the text must all have
 * @param unless lines that it must not have
 * @param commit lines whose first group names a commit. If one names another commit than the head, the signal does not
 *     apply
 * @param state {@code NOT_ASKED} for text that is known and says nothing
 * @param notice what a person is told about a skip or a failure
 */
public record Signal(
        Place in,
        @Nullable LinePattern starts,
        List<LinePattern> has,
        List<LinePattern> unless,
        List<LinePattern> commit,
        ReviewerState.Kind state,
        String notice) {

    public enum Place {
        REVIEW,
        COMMENT,
        CHECK,
        REACTION
    }

    public Signal {
        has = requireNonNullElse(has, List.of());
        unless = requireNonNullElse(unless, List.of());
        commit = requireNonNullElse(commit, List.of());
        notice = requireNonNullElse(notice, "");
    }

    boolean matches(Place place, String text) {
        return in == place
                && (starts == null || starts.opens(text))
                && has.stream().allMatch(line -> line.isIn(text))
                && unless.stream().noneMatch(line -> line.isIn(text));
    }

    List<String> commitsIn(String text) {
        return commit.stream().flatMap(line -> line.valuesIn(text)).toList();
    }
}
