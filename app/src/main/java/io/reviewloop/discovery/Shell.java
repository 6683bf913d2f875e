package io.reviewloop.discovery;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits shell text into statements and calls, as far as that can be done without running it. */
final class Shell {
    /**
     * One program with its arguments. A subshell appears as the calls "pushd ." and "popd".
     *
     * @param conditional whether it stands in a block that may not run
     * @param unheeded whether the script goes on and succeeds when this call fails
     * @param writes whether its output goes to a file
     */
    record Call(List<String> words, boolean conditional, boolean unheeded, boolean writes) {}

    /** A piece of a script that can be removed without breaking the syntax of the rest. */
    record Statement(String text, List<Call> calls) {}

    /** A place in a line where "&&" joins two statements. */
    private record Joint(int offset, int calls) {}

    private static final Set<String> OPENS = Set.of("if", "for", "while", "until", "case", "{");
    private static final Set<String> CLOSES = Set.of("fi", "done", "esac", "}");
    private static final Set<String> FILLERS = Set.of("then", "do", "else", "elif", "!");
    private static final Pattern HERE_DOCUMENT = Pattern.compile("<<-?[ \\t]*['\"]?(\\w+)['\"]?");
    private static final Pattern REDIRECTION = Pattern.compile("[<>]+&?[ \\t]*([^\\s;|&()]*)");
    private static final Pattern FAILS =
            Pattern.compile("\\b(exit|return)\\b(?! 0)|\\b(false|die|fail)\\b|=(\\$\\?|1)");

    private final String script;
    private final List<Statement> statements = new ArrayList<>();
    private final List<Call> calls = new ArrayList<>();
    private final List<Joint> joints = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private int at;
    private int start;
    private int listStart;
    private int blocks;
    private int subshells;
    private boolean writes;
    private boolean branches;
    private boolean continues;
    private boolean errorsIgnored;
    private String hereDocumentEnd = "";

    private Shell(String script) {
        this.script = script;
    }

    static List<Statement> parse(String script) {
        var shell = new Shell(script);
        while (shell.at < script.length()) {
            shell.next();
        }
        shell.endCall();
        shell.endStatement();
        return shell.statements;
    }

    static String quote(String word) {
        return word.matches("[\\w./:=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private void next() {
        char next = script.charAt(at);
        switch (next) {
            case ' ', '\t' -> {
                endWord();
                at++;
            }
            case '\\' -> {
                if (!script.startsWith("\\\n", at)) {
                    word.append(script, at + 1, Math.min(at + 2, script.length()));
                }
                at += 2;
            }
            case '\'', '"', '`' -> quoted(next);
            case '\n', ';' -> endLine(next);
            case '&', '|' -> operator(next);
            case '<', '>' -> redirection();
            case '(' -> openParenthesis();
            case ')' -> closeParenthesis();
            default -> {
                if (next == '#' && word.isEmpty()) {
                    at = endOfLine();
                } else if (script.startsWith("${", at)) {
                    word.append(script.charAt(at++));
                    bracketed('{', '}');
                } else {
                    word.append(script.charAt(at++));
                }
            }
        }
    }

    private void quoted(char quote) {
        int end = at + 1;
        while (end < script.length() && script.charAt(end) != quote) {
            end += quote != '\'' && script.charAt(end) == '\\' ? 2 : 1;
        }
        word.append(quote == '`' ? "$(" : "")
                .append(script, at + 1, Math.min(end, script.length()))
                .append(quote == '`' ? ")" : "");
        at = end + 1;
    }

    private void bracketed(char open, char close) {
        int depth = 0;
        do {
            char next = script.charAt(at++);
            depth += next == open ? 1 : next == close ? -1 : 0;
            word.append(next);
        } while (depth > 0 && at < script.length());
    }

    private void openParenthesis() {
        if (script.startsWith("()", at) && word.indexOf("=") < 0) {
            // The name of a function that is being defined.
            word.setLength(0);
            words.clear();
            at += 2;
        } else if (!word.isEmpty() || !words.isEmpty()) {
            bracketed('(', ')');
        } else {
            subshells++;
            calls.add(new Call(List.of("pushd", "."), false, false, false));
            at++;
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
        at++;
    }

    private void redirection() {
        if (word.toString().matches("\\d")) {
            word.setLength(0);
        }
        endWord();
        Matcher here = HERE_DOCUMENT.matcher(script).region(at, script.length());
        Matcher file = REDIRECTION.matcher(script).region(at, script.length());
        if (here.lookingAt()) {
            hereDocumentEnd = here.group(1);
            at = here.end();
        } else if (file.lookingAt()) {
            writes |=
                    script.charAt(at) == '>' && !file.group(1).matches("\\d|/dev/.*|.*GITHUB_(STEP_SUMMARY|OUTPUT).*");
            at = file.end();
        }
    }

    private void operator(char sign) {
        if (script.startsWith("&>", at)) {
            at++;
            return;
        }
        endCall();
        boolean doubled = script.startsWith("" + sign + sign, at);
        if (sign == '&' && doubled) {
            if (blocks + subshells == 0) {
                joints.add(new Joint(at, calls.size()));
            }
        } else if (sign == '&' || doubled) {
            branches = true;
            String rest = script.substring(at, Math.min(endOfLine(), at + 500)).strip();
            if (sign == '&' || !(FAILS.matcher(rest).find() || rest.endsWith("{") || rest.endsWith("("))) {
                calls.subList(listStart, calls.size())
                        .replaceAll(call -> new Call(call.words(), call.conditional(), true, call.writes()));
            }
            listStart = calls.size();
        }
        continues = sign == '|' || doubled;
        at += doubled ? 2 : 1;
    }

    private void endLine(char sign) {
        endCall();
        while (sign == '\n' && !hereDocumentEnd.isEmpty() && at < script.length()) {
            int line = ++at;
            at = endOfLine();
            if (script.substring(line, at).strip().equals(hereDocumentEnd)) {
                hereDocumentEnd = "";
            }
        }
        if (!continues) {
            listStart = subshells == 0 ? calls.size() : listStart;
            if (blocks + subshells == 0) {
                endStatement();
            }
        }
        at++;
    }

    private int endOfLine() {
        int end = script.indexOf('\n', at);
        return end < 0 ? script.length() : end;
    }

    private void endWord() {
        String text = word.toString();
        word.setLength(0);
        if (text.isEmpty() || (words.isEmpty() && FILLERS.contains(text))) {
            return;
        }
        continues = false;
        if (text.equals("{") && words.contains("function")) {
            words.clear();
        }
        if (words.isEmpty() && OPENS.contains(text)) {
            blocks++;
            if (text.equals("for") || text.equals("case")) {
                words.add(":");
            }
        } else if (words.isEmpty() && CLOSES.contains(text)) {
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
        int end = Math.min(at, script.length());
        int first = 0;
        for (Joint joint : branches ? List.<Joint>of() : joints) {
            add(joint.offset(), calls.subList(first, joint.calls()));
            start = joint.offset() + 2;
            first = joint.calls();
        }
        add(end, calls.subList(first, calls.size()));
        start = end + 1;
        calls.clear();
        joints.clear();
        listStart = 0;
        branches = false;
    }

    private void add(int end, List<Call> made) {
        if (!made.isEmpty()) {
            String text = script.substring(start, end).replaceAll("^\\s*\\\\\n|\\\\\n\\s*$", "");
            statements.add(new Statement(text.strip(), List.copyOf(made)));
        }
    }
}
