package io.reviewloop.workspace.testsource;

import io.reviewloop.workspace.Language;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the tests in a source file. It parses no language: a test ends where its indentation does. */
final class TestSourceReader {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]++|[=!]==?|[<>]=|(?<= )[<>](?=\\s)|!(?!\\()");
    private static final Pattern END_OF_DECORATORS = Pattern.compile("\\n\\s*\\n|\\b(?:class|describe)\\b");
    private static final Pattern EARLY_RETURN = Pattern.compile("[^\\n]*+\\n\\s*+return;?[ \\t\\r]*+\\n\\s*+[\\w$]");
    private static final Pattern CHAINED_CALL = Pattern.compile("\\s*+\\.");

    /** {@code start} is where the declaration begins, and {@code body} is the position after the name. */
    private record Span(String name, int start, int body, int end) {}

    private final String path;
    private final String source;
    private final String masked;

    private TestSourceReader(String path, String source, String masked) {
        this.path = path;
        this.source = source;
        this.masked = masked;
    }

    /** Returns the file's tests, and then the code outside them. */
    static List<TestCase> read(String path, String source, Language language) {
        return new TestSourceReader(path, source, SourceMasker.mask(source, language)).read(language);
    }

    /** Returns the words of each row in the file's tables of cases. A list in an assertion is an expected value. */
    static List<List<String>> readTableRows(String source, Language language) {
        var reader = new TestSourceReader("", source, SourceMasker.mask(source, language));
        return TableRowFinder.find(reader.withoutAssertions()).stream()
                .map(row -> reader.words(row.start(), row.end()).stream()
                        .map(reader::text)
                        .toList())
                .toList();
    }

    private String withoutAssertions() {
        char[] rest = masked.toCharArray();
        Matcher assertion = TestSyntax.ASSERTION.matcher(masked);
        int next = 0;
        while (assertion.find(next)) {
            next = endOfStatement(assertion.end(), masked.length());
            Arrays.fill(rest, assertion.start(), next, ' ');
        }
        return new String(rest);
    }

    private List<TestCase> read(Language language) {
        List<Integer> skips = new ArrayList<>(TestSyntax.SKIP
                .matcher(masked)
                .results()
                .map(MatchResult::start)
                .toList());
        List<TestCase> tests = new ArrayList<>();
        char[] outside = masked.toCharArray();
        for (Span span : spans(language)) {
            int unassigned = skips.size();
            skips.removeIf(position -> appliesTo(position, span));
            boolean returnsAtOnce =
                    EARLY_RETURN.matcher(masked).region(span.body(), span.end()).lookingAt();
            tests.add(testCase(span, unassigned - skips.size() + (returnsAtOnce ? 1 : 0)));
            Arrays.fill(outside, span.body(), span.end(), ' ');
        }
        int excluded = language == Language.GO && source.contains("//go:build ignore") ? 1 : 0;
        tests.add(new TestSourceReader(path, source, new String(outside))
                .testCase(new Span("", 0, 0, source.length()), skips.size() + excluded));
        return tests;
    }

    private List<Span> spans(Language language) {
        Map<Integer, Span> spans = new TreeMap<>();
        for (Pattern declaration : TestSyntax.declarations(language)) {
            declaration.matcher(masked).results().forEach(match -> {
                String name = source.substring(match.start(1), match.end(1)).replaceAll("^[\"'`]|[\"'`]$|\\\\", "");
                spans.putIfAbsent(match.end(), new Span(name, match.start(), match.end(), endOfTest(match)));
            });
        }
        return List.copyOf(spans.values());
    }

    private int endOfTest(MatchResult declaration) {
        int indent = indentAt(masked.lastIndexOf('\n', declaration.start()) + 1);
        for (int end = masked.indexOf('\n', declaration.end()); end >= 0; end = masked.indexOf('\n', end + 1)) {
            int depth = indentAt(end + 1);
            int first = end + 1 + depth;
            // A wrapped parameter list and an opening brace may start a line at the declaration's own depth.
            if (depth <= indent && first < masked.length() && "\r\n{)".indexOf(masked.charAt(first)) < 0) {
                return end;
            }
        }
        return masked.length();
    }

    private int indentAt(int lineStart) {
        int at = lineStart;
        while (at < masked.length() && (masked.charAt(at) == ' ' || masked.charAt(at) == '\t')) {
            at++;
        }
        return at - lineStart;
    }

    private boolean appliesTo(int marker, Span span) {
        return marker >= span.start()
                ? marker < span.end()
                : !END_OF_DECORATORS
                        .matcher(masked)
                        .region(marker, span.start())
                        .find();
    }

    private TestCase testCase(Span span, int skips) {
        List<TestCase.Assertion> assertions = new ArrayList<>();
        Matcher assertion = TestSyntax.ASSERTION.matcher(masked).useTransparentBounds(true);
        int next = span.body();
        while (assertion.region(next, span.end()).find()) {
            next = endOfStatement(assertion.end(), span.end());
            assertions.add(assertion(assertion, next));
        }
        List<String> words =
                words(span.body(), span.end()).stream().map(this::text).toList();
        return new TestCase(path, span.name(), words, assertions, skips);
    }

    private int endOfStatement(int from, int limit) {
        int depth = 0;
        for (int i = from; i < limit; i++) {
            char character = masked.charAt(i);
            depth += nesting(character);
            boolean endsLine = character == '\n'
                    && !masked.startsWith("\\", i - 1)
                    && !CHAINED_CALL.matcher(masked).region(i, limit).lookingAt();
            if (depth < 0 || (depth == 0 && (character == ';' || endsLine))) {
                return i;
            }
        }
        return limit;
    }

    private static int nesting(int character) {
        return "([{".indexOf(character) >= 0 ? 1 : ")]}".indexOf(character) >= 0 ? -1 : 0;
    }

    private TestCase.Assertion assertion(MatchResult call, int end) {
        List<String> matchers = new ArrayList<>();
        List<String> operands = new ArrayList<>();
        // In expect(x).toBe(1) the chained call is a matcher. In "assert x.total == 1" it is not.
        boolean chained = !masked.startsWith(" ", call.end());
        int depth = 0;
        int previous = call.start();
        for (MatchResult word : words(call.start(), end)) {
            String between = masked.substring(previous, word.start());
            depth += between.chars().map(TestSourceReader::nesting).sum();
            previous = word.end();
            boolean matcher = word.start() < call.end()
                    || (chained && depth == 0 && between.endsWith("."))
                    || "=!<>".indexOf(word.group().charAt(0)) >= 0;
            (matcher ? matchers : operands).add(text(word));
        }
        return new TestCase.Assertion(matchers, operands);
    }

    private List<MatchResult> words(int start, int end) {
        return WORD.matcher(masked)
                .useTransparentBounds(true)
                .region(start, end)
                .results()
                .toList();
    }

    /** The content of a string is one word. Its escapes and indentation depend on the formatter. */
    private String text(MatchResult word) {
        return source.substring(word.start(), word.end()).replaceAll("[\\\\\\s]", "");
    }
}
