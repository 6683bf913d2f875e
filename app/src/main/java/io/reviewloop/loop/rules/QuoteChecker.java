package io.reviewloop.loop.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.github.PullRequest;
import io.reviewloop.review.Evidence;
import java.net.URLEncoder;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks that quotes are in the files of one commit, and links to them. Line endings and spacing may differ.
 *
 * @param files returns the text of a file in that commit
 * @param blobUrl the address under which GitHub shows that commit's files
 */
public record QuoteChecker(Function<String, Optional<String>> files, String blobUrl) {
    /** With no limit, citing a whole file would make every place right. */
    private static final int MAX_LINES = 60;

    private static final long MAX_FILE_BYTES = 4 << 20;
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
    private static final Pattern SPACE = Pattern.compile("[\\s\\h\\uFEFF]+");
    private static final Pattern OUTSIDE_REPOSITORY = Pattern.compile("(?s).*\\p{Cc}.*|(.*/)?\\.{0,2}(/.*)?");

    /** GitHub renders these files, and then ignores a link's line numbers. */
    private static final Pattern RENDERED =
            Pattern.compile("(?is).*\\.(md|markdown|mdx|rst|adoc|asciidoc|org|textile|csv|tsv)");

    /** Reads a file of the commit, unless it is larger than {@code maxBytes}. */
    public interface FileReader {
        Optional<String> read(String path, long maxBytes);
    }

    /** GitHub also shows a fork's commits under the repository that the pull request is in. */
    public static QuoteChecker forHeadOf(PullRequest pullRequest, FileReader reader) {
        return new QuoteChecker(
                path -> reader.read(path, MAX_FILE_BYTES),
                "%s/blob/%s/".formatted(pullRequest.url().replaceFirst("/pull/\\d+/?$", ""), pullRequest.headOid()));
    }

    /** Returns what is wrong with the citation, as the end of a sentence. */
    Optional<String> findProblem(Evidence cited) {
        if (OUTSIDE_REPOSITORY.matcher(pathOf(cited)).matches()) {
            return Optional.of("that is not a path inside the repository");
        }
        if (isTrivial(cited.quote())) {
            return Optional.of("the quote is too short to show anything");
        }
        if (cited.startLine() < 1
                || cited.line() < cited.startLine()
                || cited.line() - cited.startLine() >= MAX_LINES) {
            return Optional.of("that is not a range of 1 to %d lines".formatted(MAX_LINES));
        }
        List<String> lines = linesOf(cited).orElse(null);
        if (lines == null) {
            return Optional.of("the head has no such file, or it is too large to check");
        }
        return isAtItsLines(cited, lines) ? Optional.empty() : Optional.of("the quote is not at those lines");
    }

    /** Adds the permalink to a citation that has no problem. */
    Evidence link(Evidence cited) {
        String path = pathOf(cited);
        String url = blobUrl
                + Stream.of(path.split("/")).map(QuoteChecker::encode).collect(joining("/"))
                + (RENDERED.matcher(path).matches() ? "?plain=1" : "")
                + "#L" + cited.startLine()
                + (cited.line() == cited.startLine() ? "" : "-L" + cited.line());
        return new Evidence(path, cited.startLine(), cited.line(), cited.quote(), url);
    }

    /** Follows evidence from an earlier commit to this one. Empty if its quote is gone, or has moved and is not unique. */
    Optional<Evidence> follow(Evidence checked) {
        if (checked.url() != null && checked.url().startsWith(blobUrl)) {
            return Optional.of(checked);
        }
        List<String> lines = linesOf(checked).orElse(List.of());
        if (isAtItsLines(checked, lines)) {
            return Optional.of(link(checked));
        }
        List<Evidence> found = occurrences(checked, lines).limit(2).toList();
        return found.size() == 1 ? Optional.of(link(found.get(0))) : Optional.empty();
    }

    private static String pathOf(Evidence cited) {
        return cited.path().replaceFirst("^\\./", "");
    }

    /** Only a line feed ends a line, as in git. */
    private Optional<List<String>> linesOf(Evidence cited) {
        return files.apply(pathOf(cited)).map(text -> List.of(text.split("\n", -1)));
    }

    /** A brace, a keyword or a short name is in every file. */
    private static boolean isTrivial(String quote) {
        List<String> words =
                WORD.matcher(quote).results().map(MatchResult::group).toList();
        return String.join("", words).length() < (words.size() > 1 ? 4 : 10);
    }

    private static boolean isAtItsLines(Evidence cited, List<String> lines) {
        return cited.line() <= lines.size()
                && occurrences(cited, lines.subList(cited.startLine() - 1, cited.line()))
                        .findAny()
                        .isPresent();
    }

    /** Returns the places of the quote in these lines. A match inside a word, as of "valid" in "invalid", is none. */
    private static Stream<Evidence> occurrences(Evidence cited, List<String> lines) {
        var joined = new StringBuilder(" ");
        NavigableMap<Integer, Integer> lineByOffset = new TreeMap<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = withSingleSpaces(lines.get(i));
            if (!line.isEmpty()) {
                lineByOffset.put(joined.length(), i + 1);
                joined.append(line).append(' ');
            }
        }
        String text = joined.toString();
        String quote = withSingleSpaces(cited.quote());
        return IntStream.iterate(text.indexOf(quote), at -> at >= 0, at -> text.indexOf(quote, at + 1))
                .filter(at -> !splitsWord(text, at) && !splitsWord(text, at + quote.length()))
                .mapToObj(at -> new Evidence(
                        cited.path(),
                        lineByOffset.floorEntry(at).getValue(),
                        lineByOffset.floorEntry(at + quote.length() - 1).getValue(),
                        cited.quote()));
    }

    private static boolean splitsWord(String text, int offset) {
        return text.substring(offset - 1, offset + 1).matches("\\w\\w");
    }

    private static String withSingleSpaces(String text) {
        return SPACE.matcher(text).replaceAll(" ").strip();
    }

    /** Also encodes what a URL allows and Markdown does not, such as parentheses. */
    private static String encode(String segment) {
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20").replace("*", "%2A");
    }
}
