package io.reviewloop.workspace.discovery;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits shell text into statements and calls, as far as that can be done without running it. */
final class ShellScriptParser {
    /**
     * One program with its arguments. A subshell appears as the calls "pushd ." and "popd". A {@code conditional} call
     * is in a block that may not run, and one that {@code writes} sends its output to a file.
     */
    record Call(List<String> words, boolean conditional, boolean failureIgnored, boolean writes) {}

    /** A piece of a script that can be removed without breaking the syntax of the rest. */
    record Statement(String text, List<Call> calls) {}

    /** A place in a line where "&&" joins two statements. */
    private record AndOperator(int offset, int calls) {}

    private static final Set<String> BLOCK_OPENERS = Set.of("if", "for", "while", "until", "case", "{");
    private static final Set<String> BLOCK_CLOSERS = Set.of("fi", "done", "esac", "}");
    private static final Set<String> IGNORED_KEYWORDS = Set.of("then", "do", "else", "elif", "!");
    private static final Pattern HERE_DOCUMENT = Pattern.compile("<<-?[ \\t]*['\"]?(\\w+)['\"]?");
    private static final Pattern REDIRECTION = Pattern.compile("[<>]+&?[ \\t]*([^\\s;|&()]*)");
    private static final Pattern FAILS =
            Pattern.compile("\\b(exit|return)\\b(?! 0)|\\b(false|die|fail)\\b|=(\\$\\?|1)");

    private final String script;
    private final List<Statement> statements = new ArrayList<>();
    private final List<Call> calls = new ArrayList<>();
    private final List<AndOperator> andOperators = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private int position;
    private int start;
    private int listStart;
    private int blocks;
    private int subshells;
    private boolean writes;
    private boolean branches;
    private boolean continues;
    private boolean errorsIgnored;
    private String hereDocumentEnd = "";

    private ShellScriptParser(String script) {
        this.script = script;
    }

    static List<Statement> parse(String script) {
        var parser = new ShellScriptParser(script);
        while (parser.position < script.length()) {
            parser.next();
        }
        parser.endCall();
        parser.endStatement();
        return parser.statements;
    }

    private void next() {
        char next = script.charAt(position);
        switch (next) {
            case ' ', '\t' -> {
                endWord();
                position++;
            }
            case '\\' -> {
                if (!script.startsWith("\\\n", position)) {
                    word.append(script, position + 1, Math.min(position + 2, script.length()));
                }
                position += 2;
            }
            case '\'', '"', '`' -> readQuoted(next);
            case '\n', ';' -> endLine(next);
            case '&', '|' -> operator(next);
            case '<', '>' -> redirection();
            case '(' -> openParenthesis();
            case ')' -> closeParenthesis();
            default -> {
                if (next == '#' && word.isEmpty()) {
                    position = endOfLine();
                } else if (script.startsWith("${", position)) {
                    word.append(script.charAt(position++));
                    readBracketed('{', '}');
                } else {
                    word.append(script.charAt(position++));
                }
            }
        }
    }

    private void readQuoted(char quote) {
        int end = position + 1;
        while (end < script.length() && script.charAt(end) != quote) {
            end += quote != '\'' && script.charAt(end) == '\\' ? 2 : 1;
        }
        word.append(quote == '`' ? "$(" : "")
                .append(script, position + 1, Math.min(end, script.length()))
                .append(quote == '`' ? ")" : "");
        position = end + 1;
    }

    private void readBracketed(char open, char close) {
        int depth = 0;
        do {
            char next = script.charAt(position++);
            depth += next == open ? 1 : next == close ? -1 : 0;
            word.append(next);
        } while (depth > 0 && position < script.length());
    }

    private void openParenthesis() {
        if (script.startsWith("()", position) && word.indexOf("=") < 0) {
            // The name of a function that is being defined.
            word.setLength(0);
            words.clear();
            position += 2;
        } else if (!word.isEmpty() || !words.isEmpty()) {
            readBracketed('(', ')');
        } else {
            subshells++;
            calls.add(new Call(List.of("pushd", "."), false, false, false));
            position++;
        }
    }

    private void closeParenthesis() {
        if (subshells > 0) {
            endCall();
            subshells--;
            calls.add(new Call(List.of("popd"), false, false, false));
        } else {
            // A pattern of a case statement.
            word.setLength(0);
            words.clear();
        }
        position++;
    }

    private void redirection() {
        if (word.toString().matches("\\d")) {
            word.setLength(0);
        }
        endWord();
        Matcher here = HERE_DOCUMENT.matcher(script).region(position, script.length());
        Matcher file = REDIRECTION.matcher(script).region(position, script.length());
        if (here.lookingAt()) {
            hereDocumentEnd = here.group(1);
            position = here.end();
        } else if (file.lookingAt()) {
            writes |= script.charAt(position) == '>'
                    && !file.group(1).matches("\\d|/dev/.*|.*GITHUB_(STEP_SUMMARY|OUTPUT).*");
            position = file.end();
        }
    }

    private void operator(char sign) {
        if (script.startsWith("&>", position)) {
            position++;
            return;
        }
        endCall();
        boolean doubled = script.startsWith("" + sign + sign, position);
        if (sign == '&' && doubled) {
            if (blocks + subshells == 0) {
                andOperators.add(new AndOperator(position, calls.size()));
            }
        } else if (sign == '&' || doubled) {
            branches = true;
            String rest = script.substring(position, Math.min(endOfLine(), position + 500))
                    .strip();
            if (sign == '&' || !(FAILS.matcher(rest).find() || rest.endsWith("{") || rest.endsWith("("))) {
                calls.subList(listStart, calls.size())
                        .replaceAll(call -> new Call(call.words(), call.conditional(), true, call.writes()));
            }
            listStart = calls.size();
        }
        continues = sign == '|' || doubled;
        position += doubled ? 2 : 1;
    }

    private void endLine(char sign) {
        endCall();
        while (sign == '\n' && !hereDocumentEnd.isEmpty() && position < script.length()) {
            int line = ++position;
            position = endOfLine();
            if (script.substring(line, position).strip().equals(hereDocumentEnd)) {
                hereDocumentEnd = "";
            }
        }
        if (!continues) {
            listStart = subshells == 0 ? calls.size() : listStart;
            if (blocks + subshells == 0) {
                endStatement();
            }
        }
        position++;
    }

    private int endOfLine() {
        int end = script.indexOf('\n', position);
        return end < 0 ? script.length() : end;
    }

    private void endWord() {
        String text = word.toString();
        word.setLength(0);
        if (text.isEmpty() || (words.isEmpty() && IGNORED_KEYWORDS.contains(text))) {
            return;
        }
        continues = false;
        if (text.equals("{") && words.contains("function")) {
            words.clear();
        }
        if (words.isEmpty() && BLOCK_OPENERS.contains(text)) {
            blocks++;
            if (text.equals("for") || text.equals("case")) {
                words.add(":");
            }
        } else if (words.isEmpty() && BLOCK_CLOSERS.contains(text)) {
            blocks = Math.max(0, blocks - 1);
        } else {
            words.add(text);
        }
    }

    private void endCall() {
        endWord();
        if (!words.isEmpty()) {
            if (words.get(0).equals("set") && words.size() > 1 && words.get(1).matches("[+-]\\w*e\\w*")) {
                errorsIgnored = words.get(1).startsWith("+") && !script.contains("$?");
            }
            branches |= words.get(0).matches("\\[+|test|command|which");
            calls.add(new Call(List.copyOf(words), blocks > 0, errorsIgnored, writes));
        }
        words.clear();
        writes = false;
    }

    private void endStatement() {
        int end = Math.min(position, script.length());
        int first = 0;
        for (AndOperator andOperator : branches ? List.<AndOperator>of() : andOperators) {
            addStatement(andOperator.offset(), calls.subList(first, andOperator.calls()));
            start = andOperator.offset() + 2;
            first = andOperator.calls();
        }
        addStatement(end, calls.subList(first, calls.size()));
        start = end + 1;
        calls.clear();
        andOperators.clear();
        listStart = 0;
        branches = false;
    }

    private void addStatement(int end, List<Call> made) {
        if (!made.isEmpty()) {
            String text = script.substring(start, end).replaceAll("^\\s*\\\\\n|\\\\\n\\s*$", "");
            statements.add(new Statement(text.strip(), List.copyOf(made)));
        }
    }
}
