package io.reviewloop.review.copilot;

import io.reviewloop.review.ReviewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what a review says about the changed files that Copilot did not read. */
final class SkippedFilesParser {
    private static final Pattern COUNT =
            Pattern.compile("(?:Copilot reviewed|\\*\\*Files reviewed:\\*\\*) (\\d{1,6})(?: out of |/)(\\d{1,6})\\b");
    private static final Pattern TITLE = Pattern.compile("(?i)Files not reviewed(?: \\((\\d{1,6})\\))?");
    private static final Pattern PATH = Pattern.compile("^(?:\\*\\*|`)(.+?)(?:\\*\\*|`).*");

    private SkippedFilesParser() {}

    static Optional<ReviewReport.UnreadFiles> read(List<ReviewBodyLine> prose) {
        int count = 0;
        Integer changed = null;
        List<String> paths = new ArrayList<>();
        for (int i = 0; i < prose.size(); i++) {
            Matcher reviewed = COUNT.matcher(prose.get(i).content());
            Matcher title = TITLE.matcher(prose.get(i).title().orElse(""));
            if (reviewed.lookingAt()) {
                changed = Integer.valueOf(reviewed.group(2));
                count = Math.max(count, changed - Integer.parseInt(reviewed.group(1)));
            } else if (title.matches()) {
                ReviewBodyFindings.section(
                                prose.subList(i + 1, prose.size()),
                                line -> line.title().isPresent() || ReviewBodyParser.isStatus(line))
                        .stream()
                        .filter(ReviewBodyLine::isListItem)
                        .forEach(item -> paths.add(PATH.matcher(item.content()).replaceFirst("$1")));
                count = Math.max(count, title.group(1) == null ? paths.size() : Integer.parseInt(title.group(1)));
            }
        }
        return count == 0 ? Optional.empty() : Optional.of(new ReviewReport.UnreadFiles(count, changed, paths));
    }

    static boolean isRewordedCount(ReviewBodyLine line) {
        return line.content().startsWith("**Files reviewed")
                && !COUNT.matcher(line.content()).lookingAt();
    }
}
