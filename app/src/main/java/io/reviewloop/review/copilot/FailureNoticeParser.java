package io.reviewloop.review.copilot;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewReport.Cause;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises a review that only says that Copilot did not review. The phrase must be at the start of the body. */
final class FailureNoticeParser {
    private static final Pattern OPENING = Pattern.compile(
            "Copilot (?:encountered an error|(?:was unable to|wasn't able to|couldn't) review|(?:is|was) (?:currently |temporarily )?(?:unavailable|unable to review))\\b.*");

    private record Phrase(String pattern, Cause cause) {}

    /** The first phrase in this list that occurs wins, because some notices start like a more general one. */
    private static final List<Phrase> PHRASES = List.of(
            new Phrase("quota", Cause.QUOTA),
            new Phrase("user to bill|billing", Cause.BILLING),
            new Phrase("ineligible", Cause.INELIGIBLE),
            new Phrase("exceeds the maximum|limits were exceeded", Cause.TOO_LARGE),
            new Phrase("any files", Cause.NO_FILES),
            new Phrase("rate limiting|unavailable|temporarily|try again later|encountered an error", Cause.TRANSIENT));

    private FailureNoticeParser() {}

    static Optional<ReviewReport.Failure> read(List<ReviewBodyLine> lines) {
        String opening = lines.stream()
                .map(ReviewBodyLine::plain)
                .dropWhile(String::isEmpty)
                .takeWhile(line -> !line.isEmpty())
                .collect(joining(" "))
                .replace('’', '\'');
        if (!OPENING.matcher(opening).matches()) {
            return Optional.empty();
        }
        Cause cause = PHRASES.stream()
                .filter(phrase ->
                        Pattern.compile(phrase.pattern()).matcher(opening).find())
                .map(Phrase::cause)
                .findFirst()
                .orElse(Cause.OTHER);
        return Optional.of(new ReviewReport.Failure(cause, TextFormat.truncate(opening, 400)));
    }
}
