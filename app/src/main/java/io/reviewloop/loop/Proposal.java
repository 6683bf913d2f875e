package io.reviewloop.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a round would push and post, for a person to approve or, in a dry run, only to read.
 *
 * @param id a digest of the content, so it changes exactly when there is something different to approve
 * @param items one digest for each reply, covering its finding and its text; also the merge risk, if the person was
 *     warned of one
 */
public record Proposal(
        String id, CommitId headOid, @Nullable Long changeId, List<String> items) {
    public static Proposal of(
            Loop loop,
            CommitId head,
            @Nullable Change change,
            List<Finding> findings,
            Optional<Cause.MergeRisk> mergeRisk) {
        Long changeId = change == null ? null : change.id();
        List<String> items = Stream.concat(
                        findings.stream().map(Proposal::item),
                        mergeRisk.stream().map(Cause.MergeRisk::key))
                .toList();
        return new Proposal(digest(loop.id(), loop.run(), head, changeId, items), head, changeId, items);
    }

    /** Proposes only to set the head's commit status to success. */
    public static Proposal ofSuccess(Loop loop, CommitId head, Cause.MergeRisk risk) {
        List<String> items = List.of("commit status", risk.key());
        return new Proposal(digest(loop.id(), loop.run(), head, null, items), head, null, items);
    }

    public boolean includes(Change change) {
        return Objects.equals(changeId, change.id());
    }

    public boolean includes(Finding finding) {
        return items.contains(item(finding));
    }

    public static String item(Finding finding) {
        return digest(
                finding.id(),
                finding.revision(),
                finding.effectiveDecision().map(Decision::rule).orElse(null),
                finding.effectiveDecision().map(Decision::rationale).orElse(null),
                finding.fix() == null ? null : summaryOf(finding.fix()));
    }

    private static String summaryOf(Finding.Fix fix) {
        DescriptionEdit rewording = fix.rewording();
        return rewording == null ? fix.summary() : digest(fix.summary(), rewording.passage(), rewording.replacement());
    }

    private static String digest(@Nullable Object... parts) {
        return UUID.nameUUIDFromBytes(Arrays.toString(parts).getBytes(UTF_8)).toString();
    }
}
