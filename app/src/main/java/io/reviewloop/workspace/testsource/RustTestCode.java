package io.reviewloop.workspace.testsource;

import io.reviewloop.workspace.Language;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Rust source file, split into its top-level test modules and functions, and everything else. */
record RustTestCode(String tests, String rest) {
    private static final Pattern ATTRIBUTE =
            Pattern.compile("(?m)^(?:#\\[.*\\R){0,10}?#\\[(?:cfg\\((?:all\\()?test\\b|(?:\\w+::)?test\\b)");

    static RustTestCode of(String source) {
        String masked = SourceMasker.mask(source, Language.RUST);
        var tests = new StringBuilder();
        var rest = new StringBuilder();
        Matcher attribute = ATTRIBUTE.matcher(masked);
        int next = 0;
        while (attribute.find(next)) {
            rest.append(source, next, attribute.start());
            next = endOfItem(masked, attribute.end());
            tests.append(source, attribute.start(), next).append('\n');
        }
        return new RustTestCode(tests.toString(), rest + source.substring(next));
    }

    private static int endOfItem(String masked, int from) {
        int depth = 0;
        for (int i = from; i < masked.length(); i++) {
            char character = masked.charAt(i);
            depth += character == '{' ? 1 : character == '}' ? -1 : 0;
            if (depth <= 0 && (character == '}' || character == ';')) {
                return masked.startsWith("};", i) ? i + 2 : i + 1;
            }
        }
        return masked.length();
    }
}
