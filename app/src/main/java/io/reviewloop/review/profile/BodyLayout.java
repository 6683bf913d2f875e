package io.reviewloop.review.profile;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a bot puts findings in the body of a review. The first two patterns see the Markdown. The others see one line
 * without its quote marks and layout tags.
 *
 * @param known a line without which the format is unknown
 * @param inlineCount its group is the number of threads that the review says it opened
 * @param section the title of a section of findings, whose group is their number. If it is null, findings can be
 *     anywhere outside a collapsed block
 * @param harmlessSection the title of a section that counts something other than findings
 * @param file the title of the findings in one file, whose group is the path
 * @param findings the start of a finding, with the groups {@code line} and maybe {@code path}. These patterns also see
 *     the next line
 * @param findingEnd a line that follows the last finding
 * @param findingMarker a line that each finding has once, by which findings in an unknown layout are noticed
 */
public record BodyLayout(
        LinePattern known,
        @Nullable LinePattern inlineCount,
        @Nullable LinePattern section,
        @Nullable LinePattern harmlessSection,
        @Nullable LinePattern file,
        List<LinePattern> findings,
        @Nullable LinePattern findingEnd,
        @Nullable LinePattern findingMarker) {

    public BodyLayout {
        findings = requireNonNullElse(findings, List.of());
    }
}
