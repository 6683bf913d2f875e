package io.reviewloop.loop.messages;

import static java.util.stream.Collectors.joining;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.MarkdownSanitizer;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FixDetails;
import java.util.List;

/** Says where else a fix was made, and what the builds showed about its test. */
final class FixDetailsText {
    private static final int MAX_PLACES = 20;

    private FixDetailsText() {}

    static String of(Finding finding, StoredLoop stored) {
        FixDetails details = finding.fixDetails();
        FixDetails.Reproduction reproduction = details.reproduction();
        return (alsoFixed(details.alsoFixed()) + " "
                        + (reproduction == null ? "" : describe(reproduction, finding, stored)))
                .strip();
    }

    private static String alsoFixed(List<FixDetails.OtherPlace> places) {
        String more = places.size() > MAX_PLACES ? " and %d more".formatted(places.size() - MAX_PLACES) : "";
        return places.isEmpty()
                ? ""
                : places.stream()
                        .limit(MAX_PLACES)
                        .map(place -> MarkdownSanitizer.code(place.location()))
                        .collect(joining(", ", "The same fault is also fixed at ", more + "."));
    }

    private static String describe(FixDetails.Reproduction reproduction, Finding finding, StoredLoop stored) {
        String test = MarkdownSanitizer.code(reproduction.test());
        return switch (reproduction.outcome()) {
            case REPRODUCED ->
                "The defect is reproduced by %s, which failed before this commit%s."
                        .formatted(test, earlierHead(reproduction, finding, stored));
            case DID_NOT_FAIL ->
                "The test %s did not fail without the fix, so it does not show the defect.".formatted(test);
            case UNCONFIRMED -> "The test %s was not seen to fail without the fix and pass with it.".formatted(test);
            case NOT_CHECKED -> "";
        };
    }

    /** A change that is moved onto a later push is verified again, but its tests are not built without it again. */
    private static String earlierHead(FixDetails.Reproduction reproduction, Finding finding, StoredLoop stored) {
        CommitId testedOn = reproduction.testedOn();
        boolean moved = stored.changes().stream()
                .filter(change -> change.includes(finding))
                .map(Change::baseOid)
                .anyMatch(base -> !base.equals(testedOn));
        return moved && testedOn != null ? ", on " + testedOn.abbreviated() : "";
    }
}
