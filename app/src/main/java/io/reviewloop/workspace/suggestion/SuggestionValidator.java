package io.reviewloop.workspace.suggestion;

import static io.reviewloop.workspace.suggestion.DelimiterCounter.PROSE;
import static io.reviewloop.workspace.suggestion.DelimiterCounter.filePattern;
import static io.reviewloop.workspace.suggestion.DelimiterCounter.isFileType;
import static java.util.stream.Collectors.toSet;

import io.reviewloop.platform.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Checks that a suggestion fits the lines around it. Uncertain cases are rejected, and so go to a person. */
final class SuggestionValidator {
    private static final Pattern PATCH = filePattern("diff|patch", "");
    private static final Pattern YAML = filePattern("ya?ml", "");
    private static final Pattern PYTHON = filePattern("pyi?", "");
    private static final Pattern FREE_TEXT = filePattern("txt", "");
    private static final Pattern NEEDS_SEMICOLONS = filePattern("java|c|h|cc|[ch]pp|cs|php|dart", "");

    private static final Pattern DIFF_HEADER =
            Pattern.compile("@@ .*@@.*|(?:\\+\\+\\+|---) [ab]/.*|diff --git .*|(?:<{7}|>{7})(?: .*)?");
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)\\s*+(?:(?://|#|--|/\\*|\\{/\\*|<!--)\\s*+)?[(\\[]?(?:\\.{3}|…)[)\\]]?[;,]?\\s*+(?:\\*/}?|-->)?"
                    + "|\\s*+(?://|#|--|/\\*|\\{/\\*|<!--)\\s*+(?:(?:\\.{3}|…).*|[(\\[]?(?:the )?(?:rest of (?:the )?(?:code|file|function|method|class)"
                    + "|(?:existing|remaining|other|previous) \\w+(?: (?:here|unchanged|remains?|stays?)\\b.*|\\W*+$)|unchanged\\W*+$|same as (?:before|above)\\W*+$).*)"
                    + "|\\s*+(?:\\.{3}|…) .* (?:\\.{3}|…)|.*\\{ ?(?:\\.{3}|…) ?}.*");
    private static final Pattern COMMENT = Pattern.compile("\\s*+(?://[/!]?|#|--|\\*) .*");
    private static final Pattern DOUBLED_COMMENT = Pattern.compile("\\s*+(//|#|--|\\*) \\1 .*");
    private static final Pattern SENTENCE = Pattern.compile("\\s*+(?:[\\p{L}'’,.-]++ ){2}[^=;(){}\\[\\]:]*+");
    private static final int MAX_LINES_COMPARED = 200;

    private final String path;
    private final Suggestion suggestion;
    // These four lists omit blank lines.
    private final List<String> above;
    private final List<String> oldLines;
    private final List<String> newLines;
    private final List<String> below;

    private SuggestionValidator(Suggestion suggestion) {
        this.suggestion = suggestion;
        this.path = suggestion.path();
        this.above = nonBlank(suggestion.above());
        this.oldLines = nonBlank(suggestion.replaced());
        this.newLines = nonBlank(suggestion.replacement());
        this.below = nonBlank(suggestion.below());
    }

    /** What is wrong, as the rest of a sentence that starts with "It". */
    static Optional<String> problem(Suggestion suggestion) {
        return new SuggestionValidator(suggestion).findProblem();
    }

    private Optional<String> findProblem() {
        return problemIf(hasDiffMarkers(), "holds the markers of a diff")
                .or(() -> problemIf(hasPlaceholder(), "has a placeholder where lines were left out"))
                .or(() -> problemIf(repeatsLinesAbove(), "repeats what stands just above the commented lines"))
                .or(() -> problemIf(repeatsLinesBelow(), "repeats what stands just below the commented lines"))
                .or(() -> problemIf(isOffByOne(), "looks like a new version of the line next to the commented one"))
                .or(this::checkDelimiters)
                .or(this::checkCommentMarker)
                .or(() -> problemIf(mixesTabsAndSpaces(), "mixes tabs and spaces with the lines around it"))
                .or(() -> problemIf(!keepsIndentation(), "is not indented like the lines that it replaces"))
                .or(() -> problemIf(breaksLineEnd(), "ends in a way that does not lead into the next line"));
    }

    private boolean hasDiffMarkers() {
        // In lists, a line may well start with a minus or a plus.
        boolean hasLists = isFileType(PROSE, path) || isFileType(YAML, path);
        boolean marked = hasLists
                ? introduces(Pattern.compile("\\+.*"))
                        && (newLines.stream().anyMatch(line -> line.startsWith("-"))
                                || newLines.stream().allMatch(line -> line.startsWith("+")))
                : introduces(Pattern.compile("[+-](?![+-]).*"));
        return !isFileType(PATCH, path) && (marked || introduces(DIFF_HEADER));
    }

    private boolean hasPlaceholder() {
        return !path.endsWith(".pyi") && introduces(PLACEHOLDER);
    }

    private boolean introduces(Pattern line) {
        return newLines.stream().anyMatch(line.asMatchPredicate())
                && oldLines.stream().noneMatch(line.asMatchPredicate());
    }

    private boolean repeatsLinesAbove() {
        return overlap(above, newLines) > overlap(above, oldLines);
    }

    private boolean repeatsLinesBelow() {
        return overlap(newLines, below) > overlap(oldLines, below);
    }

    /** How many lines end the first list and start the second. Bare punctuation also repeats in correct code. */
    private static int overlap(List<String> first, List<String> second) {
        List<String> end = stripped(first.subList(Math.max(0, first.size() - MAX_LINES_COMPARED), first.size()));
        List<String> start = stripped(second.subList(0, Math.min(second.size(), MAX_LINES_COMPARED)));
        return IntStream.rangeClosed(1, Math.min(end.size(), start.size()))
                .filter(size -> end.subList(end.size() - size, end.size()).equals(start.subList(0, size)))
                .filter(size -> start.subList(0, size).stream()
                        .anyMatch(line -> line.matches(".*[\\p{L}\\p{N}].*") && !line.matches("end|fi|done|</\\w+>")))
                .max()
                .orElse(0);
    }

    /** A comment that is off by one line would overwrite that line with a second version of its neighbour. */
    private boolean isOffByOne() {
        return oldLines.size() == 1
                && newLines.size() == 1
                && similarity(newLines.get(0), oldLines.get(0)) < 0.4
                && neighbours().anyMatch(line -> similarity(newLines.get(0), line) >= 0.8);
    }

    private static double similarity(String one, String other) {
        String first = one.strip().substring(0, Math.min(one.strip().length(), 300));
        String second = other.strip().substring(0, Math.min(other.strip().length(), 300));
        double distance = LevenshteinDistance.getDefaultInstance().apply(first, second);
        return 1 - distance / Math.max(first.length(), second.length());
    }

    /** A suggestion may change a count only to zero, which is how it supplies a missing bracket. */
    private Optional<String> checkDelimiters() {
        List<String> after =
                Lists.concat(Lists.concat(suggestion.above(), suggestion.replacement()), suggestion.below());
        Set<String> tags = Stream.of(suggestion.before(), suggestion.replacement())
                .flatMap(lines -> DelimiterCounter.pairedTags(lines).stream())
                .collect(toSet());
        Map<String, Integer> before = DelimiterCounter.unmatched(path, suggestion.before(), tags);
        return DelimiterCounter.unmatched(path, after, tags).entrySet().stream()
                .filter(count -> count.getValue() != 0 && !count.getValue().equals(before.get(count.getKey())))
                .map(count -> "would leave %s unmatched".formatted(count.getKey()))
                .findFirst();
    }

    private Optional<String> checkCommentMarker() {
        if (isFileType(PROSE, path) || oldLines.isEmpty() || !oldLines.stream().allMatch(COMMENT.asMatchPredicate())) {
            return Optional.empty();
        }
        boolean dropped = newLines.stream().anyMatch(SENTENCE.asMatchPredicate())
                && newLines.stream().noneMatch(line -> line.matches("\\s*(?:\"\"\"|'''|/\\*|import |from |return ).*"));
        return problemIf(dropped, "drops the comment marker")
                .or(() -> problemIf(introduces(DOUBLED_COMMENT), "doubles the comment marker"));
    }

    private boolean mixesTabsAndSpaces() {
        Set<Character> usual = indentCharacters(Stream.concat(oldLines.stream(), neighbours()));
        Set<Character> allowed = usual.isEmpty() ? indentCharacters(suggestion.before().stream()) : usual;
        return !allowed.isEmpty()
                && !isFileType(PROSE, path)
                && !allowed.containsAll(indentCharacters(newLines.stream()));
    }

    /** The space before the asterisk of a block comment is not indentation. */
    private static Set<Character> indentCharacters(Stream<String> lines) {
        return lines.filter(line -> !line.isBlank() && !indent(line).isEmpty() && !line.startsWith(" *"))
                .map(line -> line.charAt(0))
                .collect(toSet());
    }

    /** New indentation is intended if nothing else changes. Where it has no meaning, the neighbours' is accepted. */
    private boolean keepsIndentation() {
        if (oldLines.isEmpty()
                || newLines.isEmpty()
                || isFileType(FREE_TEXT, path)
                || stripped(oldLines).equals(stripped(newLines))) {
            return true;
        }
        String indent = indent(newLines.get(0));
        boolean significant = isFileType(PYTHON, path) || isFileType(YAML, path);
        boolean likeNeighbours = !significant
                && neighbours().filter(line -> indent(line).equals(indent)).count() == 2;
        // A suggestion may add or remove lines at its start, and then continue like the commented lines.
        boolean keepsALine = !Collections.disjoint(oldLines, newLines) && !significant;
        return indent.equals(indent(oldLines.get(0)))
                || oldLines.contains(newLines.get(0))
                || likeNeighbours
                || keepsALine;
    }

    /** The last line must lead into the next one as the commented lines did. */
    private boolean breaksLineEnd() {
        if (oldLines.isEmpty() || newLines.isEmpty() || below.isEmpty() || isFileType(PROSE, path)) {
            return false;
        }
        String before = withoutComment(oldLines.get(oldLines.size() - 1));
        String after = withoutComment(newLines.get(newLines.size() - 1));
        if (before.isEmpty() || after.isEmpty()) {
            return false;
        }
        String next = below.get(0);
        boolean lastItem = next.matches("\\s*[)\\]}].*");
        boolean bodyFollows = indent(next).length()
                > indent(newLines.get(newLines.size() - 1)).length();
        return (before.endsWith("\\") && !after.endsWith("\\"))
                || (before.endsWith(",") && !after.endsWith(",") && !lastItem && !isFileType(YAML, path))
                || (path.endsWith(".json") && after.endsWith(",") && lastItem)
                || (isFileType(NEEDS_SEMICOLONS, path) && before.endsWith(";") && after.matches(".*[\\w)\\]\"]"))
                || (isFileType(PYTHON, path)
                        && before.endsWith(":") == bodyFollows
                        && after.endsWith(":") != bodyFollows);
    }

    private static String withoutComment(String line) {
        return line.replaceFirst("(?:^|\\s)(?://|#|/\\*)[^\"']*$|^\\s*(?://|#|/?\\*).*", "")
                .strip();
    }

    private Stream<String> neighbours() {
        return Stream.concat(
                above.stream().skip(Math.max(0, above.size() - 1)),
                below.stream().limit(1));
    }

    private static String indent(String line) {
        return line.substring(0, line.length() - line.stripLeading().length());
    }

    private static List<String> nonBlank(List<String> lines) {
        return lines.stream().filter(line -> !line.isBlank()).toList();
    }

    private static List<String> stripped(List<String> lines) {
        return lines.stream().map(String::strip).toList();
    }

    private static Optional<String> problemIf(boolean faulty, String objection) {
        return faulty ? Optional.of(objection) : Optional.empty();
    }
}
