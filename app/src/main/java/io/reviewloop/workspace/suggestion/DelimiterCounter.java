package io.reviewloop.workspace.suggestion;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Counts the unmatched brackets, quotes, comment markers, tags and code fences in a file. It is not a parser and
 * miscounts some valid code, so only the difference between two versions of a file is meaningful.
 */
final class DelimiterCounter {
    static final Pattern PROSE = filePattern("md|mdx|markdown|rst|adoc|txt", "README|CHANGELOG");
    static final Pattern FENCE = Pattern.compile("[\\s>]*+(?:[-*+] +|\\d+\\. +)?(`{3,}+(?!.*`)|~{3,}+)(.*)");

    private static final Pattern MARKUP =
            filePattern("html?|xml|xhtml|svg|xaml|plist|[cf]sproj|props|erb|jinja2?|hbs", "");
    private static final Pattern WITH_TAGS = filePattern("[jt]sx|js|vue|svelte|astro|php", "");
    private static final Pattern HASH_COMMENTS = filePattern(
            "pyi?|rb|sh|bash|zsh|pl|r|exs?|ya?ml|toml|tf|ps1|mk|cmake|ini|cfg|properties",
            "Makefile|Dockerfile|Gemfile|Rakefile");
    private static final Pattern DASH_COMMENTS = filePattern("sql|lua|hs", "");
    private static final Pattern APOSTROPHE_IN_NAMES = filePattern("rs|hs|mli?|clj|lisp|el|scm|s?v", "");
    private static final Pattern SHELL = filePattern("sh|bash|zsh", "");
    private static final Pattern ENDS_BLOCKS = filePattern("rb|lua|exs?", "Gemfile|Rakefile");

    private static final String STRING =
            "\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|\"(?!\"\")(?:[^\"\\\\\n]++|\\\\(?s:.))*+\"|`[^`]*+`";
    private static final String SINGLE_QUOTED = "(?<![\\p{L}&&[^rbfuL]])'(?!'')(?:[^'\\\\\n]++|\\\\.)*+'";
    private static final String CHARACTER = "'(?:[^'\\\\\n]|\\\\[^'\n]*+|\\\\')'";
    private static final Pattern TAG =
            Pattern.compile("<(/?)([A-Za-z][\\w:.-]*+)(?:[^<>{]++|\\{[^{}]*+}|\\{\\{[^{}]*+}}|\\{)*+>");

    private DelimiterCounter() {}

    static Pattern filePattern(String extensions, String names) {
        return Pattern.compile("(?is).*\\.(?:%s)|(?:.*/)?(?:%s)".formatted(extensions, names));
    }

    static boolean isFileType(Pattern kind, String path) {
        return kind.matcher(path).matches();
    }

    /** The number of unmatched delimiters of each kind. Each key is worded to fit into "leaves … unmatched". */
    static Map<String, Integer> unmatched(String path, List<String> lines, Set<String> pairedTags) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        String text = String.join("\n", lines);
        if (isFileType(PROSE, path) || isFileType(MARKUP, path)) {
            counts.put("a code fence", unmatchedFences(lines));
            counts.put("a comment marker", count("<!--", text) - count("-->", text));
            counts.put("a backtick", count("(?<!`)`(?!`)", text) % 2);
            counts.put("a quote", isFileType(MARKUP, path) ? count("\"", text) % 2 : 0);
            counts.put("a bracket", unmatchedBrackets(text.replaceAll("(?m)^\\s*+\\w{1,2}\\)|[:;]-?\\)", "")));
        } else {
            String code = withoutStringsAndComments(path, text);
            counts.put("a comment marker", isFileType(HASH_COMMENTS, path) ? 0 : count("/\\*|\\*/|\u0001", code));
            String quote = isFileType(APOSTROPHE_IN_NAMES, path) ? "\"" : "[\"`]|(?<!\\p{L})'|'(?![\\p{L} ])";
            counts.put("a quote", count(quote, code));
            String casePattern = "(?m)^[^()\n]*+\\)(?=.*;;|$)(?<!^\\s{0,40}\\))";
            counts.put(
                    "a bracket", unmatchedBrackets(isFileType(SHELL, path) ? code.replaceAll(casePattern, "") : code));
            counts.put("the start or end of a block", unmatchedKeywords(path, code));
        }
        if (isFileType(PROSE, path) || isFileType(MARKUP, path) || isFileType(WITH_TAGS, path)) {
            Matcher tag = TAG.matcher(text);
            while (tag.find()) {
                if (pairedTags.contains(tag.group(2)) && !tag.group().endsWith("/>")) {
                    counts.merge("the tag " + tag.group(2), tag.group(1).isEmpty() ? 1 : -1, Integer::sum);
                }
            }
        }
        return counts;
    }

    /** The tags that have a closing tag somewhere. This excludes type arguments and tags such as {@code br}. */
    static Set<String> pairedTags(List<String> lines) {
        return TAG.matcher(String.join("\n", lines))
                .results()
                .filter(tag -> !tag.group(1).isEmpty())
                .map(tag -> tag.group(2))
                .collect(toSet());
    }

    /** A block comment that contains the start of another is missing its end, and is marked with U+0001. */
    private static String withoutStringsAndComments(String path, String text) {
        String comment = isFileType(HASH_COMMENTS, path)
                ? "(?<!\\S)#.*"
                : "/\\*(?s:.*?)\\*/|" + (isFileType(DASH_COMMENTS, path) ? "--.*" : "(?<!:)//.*");
        String quoted = isFileType(APOSTROPHE_IN_NAMES, path) ? CHARACTER : SINGLE_QUOTED;
        return Pattern.compile(String.join("|", comment, "\\\\.", STRING, quoted))
                .matcher(text)
                .replaceAll(found ->
                        found.group().startsWith("/*") && count("\\s/\\*", found.group()) > 0 ? "\u0001" : "_");
    }

    private static int unmatchedBrackets(String code) {
        Deque<Integer> open = new ArrayDeque<>();
        int stray = 0;
        for (int i = 0; i < code.length(); i++) {
            int opening = "([{".indexOf(code.charAt(i));
            int closing = ")]}".indexOf(code.charAt(i));
            if (opening >= 0) {
                open.push(opening);
            } else if (closing >= 0 && (open.isEmpty() || open.pop() != closing)) {
                stray++;
            }
        }
        return stray + open.size();
    }

    private static int unmatchedKeywords(String path, String code) {
        if (isFileType(SHELL, path)) {
            return count("(?<![^\\s;])(?:if|do|case)(?!\\S)", code)
                    - count("(?<![^\\s;])(?:fi|done|esac)(?![^\\s;)])", code);
        }
        if (isFileType(ENDS_BLOCKS, path)) {
            String opening = path.endsWith(".rb") || !path.contains(".")
                    ? "(?m)(?:^|= )[ \t]*+(?:def|class|module|if|unless|case|begin|while|until)\\b|\\bdo\\b"
                    : path.endsWith(".lua") ? "\\b(?:function|if|do)\\b" : "\\b(?:fn|do)\\b(?!:)";
            return count(opening, code) - count("(?<![.:])\\bend\\b(?!:)", code);
        }
        return count("(?m)^[ \t]*+#[ \t]*+if", code) - count("(?m)^[ \t]*+#[ \t]*+endif", code);
    }

    /** A fence that names a language, inside a block that it could close, shows that the block is missing its end. */
    private static int unmatchedFences(List<String> lines) {
        String open = "";
        int unmatched = 0;
        for (String line : lines) {
            Matcher fence = FENCE.matcher(line);
            if (!fence.matches()) {
                continue;
            }
            if (open.isEmpty()) {
                open = fence.group(1);
            } else if (fence.group(1).startsWith(open) && fence.group(2).isBlank()) {
                open = "";
            } else if (fence.group(1).startsWith(open)) {
                unmatched++;
            }
        }
        return unmatched + (open.isEmpty() ? 0 : 1);
    }

    private static int count(String regex, String text) {
        return (int) Pattern.compile(regex).matcher(text).results().count();
    }
}
