package io.reviewloop.workspace;

import static io.reviewloop.workspace.Delimiters.PROSE;
import static io.reviewloop.workspace.Delimiters.files;
import static io.reviewloop.workspace.Delimiters.is;
import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Decides whether a suggestion agrees with the lines around it. In doubt it refuses, which only costs a person a look. */
final class SuggestionFit {
    private static final Pattern PATCH = files("diff|patch", "");
    private static final Pattern YAML = files("ya?ml", "");
    private static final Pattern PYTHON = files("pyi?", "");
    private static final Pattern FREE_TEXT = files("txt", "");
    private static final Pattern NEEDS_SEMICOLONS = files("java|c|h|cc|[ch]pp|cs|php|dart", "");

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
    private static final int MOST_LINES_COMPARED = 200;

    private final String path;
    private final Suggestion suggestion;
    // All four leave blank lines out.
    private final List<String> above;
    private final List<String> old;
    private final List<String> fresh;
    private final List<String> below;

    private SuggestionFit(Suggestion suggestion) {
        this.suggestion = suggestion;
        this.path = suggestion.path();
        this.above = nonBlank(suggestion.above());
        this.old = nonBlank(suggestion.replaced());
        this.fresh = nonBlank(suggestion.replacement());
        this.below = nonBlank(suggestion.below());
    }

    /** What is wrong, as the rest of a sentence that starts with "It". */
    static Optional<String> objection(Suggestion suggestion) {
        var fit = new SuggestionFit(suggestion);
        return fit.diffMarkers()
                .or(fit::placeholder)
                .or(fit::repetition)
                .or(fit::otherLine)
                .or(fit::unmatchedDelimiter)
                .or(fit::commentMarker)
                .or(fit::tabsAndSpaces)
                .or(fit::indentation)
                .or(fit::lineEnd);
    }

    private Optional<String> diffMarkers() {
        // In lists, a line may well start with a minus or a plus.
        boolean hasLists = is(PROSE, path) || is(YAML, path);
        boolean marked = hasLists
                ? adds(Pattern.compile("\\+.*"))
                        && (fresh.stream().anyMatch(line -> line.startsWith("-"))
                                || fresh.stream().allMatch(line -> line.startsWith("+")))
                : adds(Pattern.compile("[+-](?![+-]).*"));
        return when(!is(PATCH, path) && (marked || adds(DIFF_HEADER)), "holds the markers of a diff");
    }

    private Optional<String> placeholder() {
        return when(!path.endsWith(".pyi") && adds(PLACEHOLDER), "has a placeholder where lines were left out");
    }

    private boolean adds(Pattern line) {
        return fresh.stream().anyMatch(line.asMatchPredicate()) && old.stream().noneMatch(line.asMatchPredicate());
    }

    private Optional<String> repetition() {
        return when(overlap(above, fresh) > overlap(above, old), "repeats what stands just above the commented lines")
                .or(() -> when(
                        overlap(fresh, below) > overlap(old, below),
                        "repeats what stands just below the commented lines"));
    }

    /** How many lines end the first list and also start the second. Mere punctuation repeats in sound code too. */
    private static int overlap(List<String> first, List<String> second) {
        List<String> end = stripped(first.subList(Math.max(0, first.size() - MOST_LINES_COMPARED), first.size()));
        List<String> start = stripped(second.subList(0, Math.min(second.size(), MOST_LINES_COMPARED)));
        return IntStream.rangeClosed(1, Math.min(end.size(), start.size()))
                .filter(size -> end.subList(end.size() - size, end.size()).equals(start.subList(0, size))
                        && start.subList(0, size).stream()
                                .anyMatch(line ->
                                        line.matches(".*[\\p{L}\\p{N}].*") && !line.matches("end|fi|done|</\\w+>")))
                .max()
                .orElse(0);
    }

    /** A comment that is off by one line would overwrite that line with a second version of its neighbour. */
    private Optional<String> otherLine() {
        if (old.size() != 1 || fresh.size() != 1 || similarity(fresh.get(0), old.get(0)) >= 0.4) {
            return Optional.empty();
        }
        return when(
                neighbours().anyMatch(line -> similarity(fresh.get(0), line) >= 0.8),
                "looks like a new version of the line next to the commented one");
    }

    private static double similarity(String one, String other) {
        String first = one.strip().substring(0, Math.min(one.strip().length(), 300));
        String second = other.strip().substring(0, Math.min(other.strip().length(), 300));
        return 1
                - (double) LevenshteinDistance.getDefaultInstance().apply(first, second)
                        / Math.max(first.length(), second.length());
    }

    /** A suggestion may change a count only to zero, which is how it supplies a missing bracket. */
    private Optional<String> unmatchedDelimiter() {
        List<String> after = Stream.of(suggestion.above(), suggestion.replacement(), suggestion.below())
                .flatMap(List::stream)
                .toList();
        Set<String> tags = Stream.of(suggestion.before(), suggestion.replacement())
                .flatMap(lines -> Delimiters.pairedTags(lines).stream())
                .collect(toSet());
        Map<String, Integer> before = Delimiters.unmatched(path, suggestion.before(), tags);
        return Delimiters.unmatched(path, after, tags).entrySet().stream()
                .filter(count -> count.getValue() != 0 && !count.getValue().equals(before.get(count.getKey())))
                .map(count -> "would leave %s unmatched".formatted(count.getKey()))
                .findFirst();
    }

    private Optional<String> commentMarker() {
        if (is(PROSE, path) || old.isEmpty() || !old.stream().allMatch(COMMENT.asMatchPredicate())) {
            return Optional.empty();
        }
        boolean dropped = fresh.stream().anyMatch(SENTENCE.asMatchPredicate())
                && fresh.stream().noneMatch(line -> line.matches("\\s*(?:\"\"\"|'''|/\\*|import |from |return ).*"));
        return when(dropped, "drops the comment marker")
                .or(() -> when(adds(DOUBLED_COMMENT), "doubles the comment marker"));
    }

    private Optional<String> tabsAndSpaces() {
        Set<Character> usual = indentCharacters(Stream.concat(old.stream(), neighbours()));
        Set<Character> allowed = usual.isEmpty() ? indentCharacters(suggestion.before().stream()) : usual;
        return when(
                !allowed.isEmpty() && !is(PROSE, path) && !allowed.containsAll(indentCharacters(fresh.stream())),
                "mixes tabs and spaces with the lines around it");
    }

    /** The space before the asterisk of a block comment is no indentation. */
    private static Set<Character> indentCharacters(Stream<String> lines) {
        return lines.filter(line -> !line.isBlank() && !indent(line).isEmpty() && !line.startsWith(" *"))
                .map(line -> line.charAt(0))
                .collect(toSet());
    }

    /** Another indentation is meant if nothing else changes. Where it carries no meaning, the neighbours' will do too. */
    private Optional<String> indentation() {
        if (old.isEmpty()
                || fresh.isEmpty()
                || is(FREE_TEXT, path)
                || stripped(old).equals(stripped(fresh))) {
            return Optional.empty();
        }
        String indent = indent(fresh.get(0));
        boolean significant = is(PYTHON, path) || is(YAML, path);
        boolean likeNeighbours = !significant
                && neighbours().filter(line -> indent(line).equals(indent)).count() == 2;
        // A block may add or remove lines at its start, and go on as the commented lines do.
        boolean keepsALine = !Collections.disjoint(old, fresh) && !significant;
        boolean fits = indent.equals(indent(old.get(0))) || old.contains(fresh.get(0)) || likeNeighbours || keepsALine;
        return when(!fits, "is not indented like the lines that it replaces");
    }

    /** The last line must lead into the next one as the commented lines did. */
    private Optional<String> lineEnd() {
        if (old.isEmpty() || fresh.isEmpty() || below.isEmpty() || is(PROSE, path)) {
            return Optional.empty();
        }
        String before = withoutComment(old.get(old.size() - 1));
        String after = withoutComment(fresh.get(fresh.size() - 1));
        if (before.isEmpty() || after.isEmpty()) {
            return Optional.empty();
        }
        String next = below.get(0);
        boolean lastItem = next.matches("\\s*[)\\]}].*");
        boolean bodyFollows =
                indent(next).length() > indent(fresh.get(fresh.size() - 1)).length();
        boolean broken = (before.endsWith("\\") && !after.endsWith("\\"))
                || (before.endsWith(",") && !after.endsWith(",") && !lastItem && !is(YAML, path))
                || (path.endsWith(".json") && after.endsWith(",") && lastItem)
                || (is(NEEDS_SEMICOLONS, path) && before.endsWith(";") && after.matches(".*[\\w)\\]\"]"))
                || (is(PYTHON, path) && before.endsWith(":") && !after.endsWith(":") && bodyFollows)
                || (is(PYTHON, path) && !before.endsWith(":") && after.endsWith(":") && !bodyFollows);
        return when(broken, "ends in a way that does not lead into the next line");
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

    private static Optional<String> when(boolean faulty, String objection) {
        return faulty ? Optional.of(objection) : Optional.empty();
    }
}
