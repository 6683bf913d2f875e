package io.reviewloop.guard.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a typical command line approximately as a POSIX shell would. It runs and expands nothing. */
final class ShellLineParser {
    private static final Pattern REDIRECTION = Pattern.compile("<<<|<<-?|&>>?|>>|>\\||[<>]&|<>|[<>]");
    private static final int MAX_DEPTH = 20;

    sealed interface Part permits SimpleCommand, Subshell {}

    record SimpleCommand(List<String> words, List<String> inputs, List<String> outputs) implements Part {}

    record Subshell(List<Part> parts) implements Part {}

    private record HereDocument(String end, SimpleCommand reader) {}

    private final String text;
    private final List<HereDocument> pendingHereDocuments = new ArrayList<>();
    private final List<String> hereDocumentBodies = new ArrayList<>();
    private final List<Part> parts;
    private int position;
    private int depth;

    ShellLineParser(String text) {
        this.text = text;
        this.parts = parseCommands('\0');
    }

    static boolean isShell(String word) {
        return word.matches("(.*/)?(ba|z|da|k)?sh");
    }

    List<Part> parts() {
        return parts;
    }

    /** Returns the line with each here-document replaced by its size, because here-documents are file contents. */
    String displayText() {
        String displayText = text;
        for (String body : hereDocumentBodies) {
            displayText = displayText.replace("\n" + body, "\n" + ToolArgumentFormatter.describeSize(body) + "\n");
        }
        return displayText;
    }

    private List<Part> parseCommands(char closer) {
        List<Part> found = new ArrayList<>();
        SimpleCommand command = emptyCommand();
        while (position < text.length() && text.charAt(position) != closer) {
            char next = text.charAt(position);
            Matcher redirection = REDIRECTION.matcher(text).region(position, text.length());
            if (next == ' ' || next == '\t' || next == '\r') {
                position++;
            } else if (text.startsWith("\\\n", position)) {
                position += 2;
            } else if (next == '#') {
                position = endOfLine();
            } else if (redirection.lookingAt()) {
                position = redirection.end();
                parseRedirection(redirection.group(), command, found, closer);
            } else if (";&|()\n".indexOf(next) >= 0) {
                position++;
                found.add(command);
                command = emptyCommand();
                if (next == '(') {
                    parseSubshell(')', found);
                } else if (next == '\n') {
                    readHereDocuments(found);
                }
            } else {
                String word = word(found, closer);
                boolean isDescriptor =
                        word.matches("\\d") && (text.startsWith(">", position) || text.startsWith("<", position));
                if (!isDescriptor) {
                    command.words().add(word);
                }
            }
        }
        position++;
        found.add(command);
        return found;
    }

    private static SimpleCommand emptyCommand() {
        return new SimpleCommand(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    private void parseSubshell(char closer, List<Part> found) {
        if (depth < MAX_DEPTH) {
            depth++;
            found.add(new Subshell(parseCommands(closer)));
            depth--;
        }
    }

    private void parseRedirection(String operator, SimpleCommand command, List<Part> found, char closer) {
        while (text.startsWith(" ", position) || text.startsWith("\t", position)) {
            position++;
        }
        String target = word(found, closer);
        if (operator.equals("<<") || operator.equals("<<-")) {
            pendingHereDocuments.add(new HereDocument(target, command));
        } else if (operator.equals("<")) {
            command.inputs().add(target);
        } else if (operator.contains(">") && !(operator.endsWith("&") && target.matches("\\d*-?"))) {
            command.outputs().add(target);
        }
    }

    private void readHereDocuments(List<Part> found) {
        for (HereDocument document : pendingHereDocuments) {
            var body = new StringBuilder();
            while (position < text.length()) {
                String line = text.substring(position, endOfLine());
                position += line.length() + 1;
                if (line.strip().equals(document.end())) {
                    break;
                }
                body.append(line).append(position <= text.length() ? "\n" : "");
            }
            List<String> words = document.reader().words();
            if (!words.isEmpty() && isShell(words.get(words.size() - 1))) {
                found.add(new SimpleCommand(List.of("sh", "-c", body.toString()), List.of(), List.of()));
            } else if (!body.isEmpty()) {
                hereDocumentBodies.add(body.toString());
            }
        }
        pendingHereDocuments.clear();
    }

    private int endOfLine() {
        int end = text.indexOf('\n', position);
        return end < 0 ? text.length() : end;
    }

    /** Each command substitution is added to {@code found}, and is replaced by {@code $?} in the word. */
    private String word(List<Part> found, char closer) {
        var word = new StringBuilder();
        char quote = 0;
        while (position < text.length()) {
            char next = text.charAt(position);
            if (quote == 0 && (next == closer || " \t\r\n;&|()<>".indexOf(next) >= 0)) {
                break;
            }
            position++;
            if (quote != 0 && next == quote) {
                quote = 0;
            } else if (quote == '\'') {
                word.append(next);
            } else if (quote == 0 && (next == '\'' || next == '"')) {
                quote = next;
            } else if (next == '\\' && position < text.length()) {
                char escaped = text.charAt(position++);
                word.append(escaped == '\n' ? "" : String.valueOf(escaped));
            } else if (next == '`' || (next == '$' && text.startsWith("(", position))) {
                position += next == '$' ? 1 : 0;
                parseSubshell(next == '$' ? ')' : '`', found);
                word.append("$?");
            } else {
                word.append(next);
            }
        }
        return word.toString();
    }
}
