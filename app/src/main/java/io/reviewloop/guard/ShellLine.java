package io.reviewloop.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a command line as a POSIX shell would, near enough for what people type. It runs and expands nothing. */
final class ShellLine {
    private static final Pattern REDIRECTION = Pattern.compile("<<<|<<-?|&>>?|>>|>\\||[<>]&|<>|[<>]");
    private static final int DEEPEST = 20;

    sealed interface Part permits Simple, Subshell {}

    record Simple(List<String> words, List<String> inputs, List<String> outputs) implements Part {}

    record Subshell(List<Part> parts) implements Part {}

    private record HereDocument(String end, Simple reader) {}

    private final String text;
    private final List<HereDocument> awaited = new ArrayList<>();
    private final List<String> bodies = new ArrayList<>();
    private final List<Part> parts;
    private int at;
    private int depth;

    ShellLine(String text) {
        this.text = text;
        this.parts = list('\0');
    }

    static boolean isShell(String word) {
        return word.matches("(.*/)?(ba|z|da|k)?sh");
    }

    List<Part> parts() {
        return parts;
    }

    /** The line without its here-documents, which are the contents of files. */
    String shown() {
        String shown = text;
        for (String body : bodies) {
            shown = shown.replace("\n" + body, "\n" + Arguments.size(body) + "\n");
        }
        return shown;
    }

    private List<Part> list(char closer) {
        List<Part> found = new ArrayList<>();
        Simple command = blank();
        while (at < text.length() && text.charAt(at) != closer) {
            char next = text.charAt(at);
            Matcher redirection = REDIRECTION.matcher(text).region(at, text.length());
            if (next == ' ' || next == '\t' || next == '\r') {
                at++;
            } else if (text.startsWith("\\\n", at)) {
                at += 2;
            } else if (next == '#') {
                at = endOfLine();
            } else if (redirection.lookingAt()) {
                at = redirection.end();
                redirect(redirection.group(), command, found, closer);
            } else if (";&|()\n".indexOf(next) >= 0) {
                at++;
                found.add(command);
                command = blank();
                if (next == '(') {
                    nest(')', found);
                } else if (next == '\n') {
                    readHereDocuments(found);
                }
            } else {
                String word = word(found, closer);
                boolean isDescriptor = word.matches("\\d") && (text.startsWith(">", at) || text.startsWith("<", at));
                if (!isDescriptor) {
                    command.words().add(word);
                }
            }
        }
        at++;
        found.add(command);
        return found;
    }

    private static Simple blank() {
        return new Simple(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    private void nest(char closer, List<Part> found) {
        if (depth < DEEPEST) {
            depth++;
            found.add(new Subshell(list(closer)));
            depth--;
        }
    }

    private void redirect(String operator, Simple command, List<Part> found, char closer) {
        while (text.startsWith(" ", at) || text.startsWith("\t", at)) {
            at++;
        }
        String target = word(found, closer);
        if (operator.equals("<<") || operator.equals("<<-")) {
            awaited.add(new HereDocument(target, command));
        } else if (operator.equals("<")) {
            command.inputs().add(target);
        } else if (operator.contains(">") && !(operator.endsWith("&") && target.matches("\\d*-?"))) {
            command.outputs().add(target);
        }
    }

    private void readHereDocuments(List<Part> found) {
        for (HereDocument document : awaited) {
            var body = new StringBuilder();
            while (at < text.length()) {
                String line = text.substring(at, endOfLine());
                at += line.length() + 1;
                if (line.strip().equals(document.end())) {
                    break;
                }
                body.append(line).append(at <= text.length() ? "\n" : "");
            }
            List<String> words = document.reader().words();
            if (!words.isEmpty() && isShell(words.get(words.size() - 1))) {
                found.add(new Simple(List.of("sh", "-c", body.toString()), List.of(), List.of()));
            } else if (!body.isEmpty()) {
                bodies.add(body.toString());
            }
        }
        awaited.clear();
    }

    private int endOfLine() {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }

    /** The commands that it substitutes go to {@code found}, and leave {@code $?} in the word. */
    private String word(List<Part> found, char closer) {
        var word = new StringBuilder();
        char quote = 0;
        while (at < text.length()) {
            char next = text.charAt(at);
            if (quote == 0 && (next == closer || " \t\r\n;&|()<>".indexOf(next) >= 0)) {
                break;
            }
            at++;
            if (quote != 0 && next == quote) {
                quote = 0;
            } else if (quote == '\'') {
                word.append(next);
            } else if (quote == 0 && (next == '\'' || next == '"')) {
                quote = next;
            } else if (next == '\\' && at < text.length()) {
                char escaped = text.charAt(at++);
                word.append(escaped == '\n' ? "" : String.valueOf(escaped));
            } else if (next == '`' || (next == '$' && text.startsWith("(", at))) {
                at += next == '$' ? 1 : 0;
                nest(next == '$' ? ')' : '`', found);
                word.append("$?");
            } else {
                word.append(next);
            }
        }
        return word.toString();
    }
}
