package io.reviewloop.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a round would push and post, for a person to approve or, in a dry run, just to read.
 *
 * @param id follows from the rest, so that it changes exactly when there is something else to approve
 * @param items one for each reply, which names its finding and what is to be said; and the danger of a merge, if the person was told of one
 */
public record Proposal(
        String id, CommitId headOid, @Nullable Long changeId, List<String> items) {
    public static Proposal of(
            Loop loop, CommitId head, @Nullable Change change, List<Finding> findings, Optional<String> danger) {
        Long changeId = change == null ? null : change.id();
        List<String> items = Stream.concat(findings.stream().map(Proposal::item), danger.stream())
                .toList();
        return new Proposal(digest(loop.id(), loop.run(), head, changeId, items), head, changeId, items);
    }

    public static String item(Finding finding) {
        return digest(
                finding.id(),
                finding.revision(),
                finding.verdict().map(Decision::rule).orElse(null),
                finding.verdict().map(Decision::rationale).orElse(null),
                finding.fix() == null ? null : summaryOf(finding.fix()));
    }

    private static String summaryOf(Finding.Fix fix) {
        Rewording rewording = fix.rewording();
        return rewording == null ? fix.summary() : digest(fix.summary(), rewording.passage(), rewording.replacement());
    }

    private static String digest(@Nullable Object... parts) {
        return UUID.nameUUIDFromBytes(Arrays.toString(parts).getBytes(UTF_8)).toString();
    }
}
