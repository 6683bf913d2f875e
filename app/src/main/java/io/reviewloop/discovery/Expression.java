package io.reviewloop.discovery;

import static io.reviewloop.discovery.Documents.NODES;
import static io.reviewloop.discovery.Documents.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Evaluates the expressions of GitHub Actions. A value that only a real run would know is a missing node. */
final class Expression {
    /** Starts an expression, and so remains in text that could not be filled in. */
    static final String OPENING = "${{";

    private static final Pattern EMBEDDED = Pattern.compile("(?s)\\$\\{\\{(.{0,2000}?)}}");
    private static final Pattern TOKEN = Pattern.compile("(?:'[^']*')++|[\\w*-][\\w.*-]*|[=!<>]=|&&|\\|\\||\\S");
    private static final JsonNode UNKNOWN = NODES.missingNode();
    private static final int MOST_TOKENS = 300;
    private static final int LONGEST_TEXT = 100_000;

    private final List<String> tokens;
    private final JsonNode contexts;
    private int at;

    private Expression(List<String> tokens, JsonNode contexts) {
        this.tokens = tokens;
        this.contexts = contexts;
    }

    /** The text with its expressions replaced. Those whose value is unknown stay as they are. */
    static String fill(String text, JsonNode contexts) {
        Matcher embedded = EMBEDDED.matcher(text);
        var filled = new StringBuilder();
        while (filled.length() < LONGEST_TEXT && embedded.find()) {
            JsonNode value = evaluate(embedded.group(1), contexts);
            embedded.appendReplacement(
                    filled, Matcher.quoteReplacement(value.isMissingNode() ? embedded.group() : text(value)));
        }
        return filled.length() < LONGEST_TEXT ? embedded.appendTail(filled).toString() : OPENING + " too long }}";
    }

    /** A value that is one whole expression may be a list or a map. */
    static JsonNode value(JsonNode written, JsonNode contexts) {
        if (!written.isString()) {
            return written;
        }
        Matcher whole = EMBEDDED.matcher(text(written).strip());
        JsonNode value =
                whole.lookingAt() && whole.end() == whole.regionEnd() ? evaluate(whole.group(1), contexts) : UNKNOWN;
        return value.isMissingNode() ? NODES.stringNode(fill(text(written), contexts)) : value;
    }

    /** Empty if there is no condition, or if only a real run could decide it. */
    static Optional<Boolean> condition(JsonNode written, JsonNode contexts) {
        JsonNode value = evaluate(text(written).replace(OPENING, " ").replace("}}", " "), contexts);
        return value.isMissingNode() ? Optional.empty() : Optional.of(isTrue(value));
    }

    private static JsonNode evaluate(String expression, JsonNode contexts) {
        List<String> tokens =
                TOKEN.matcher(expression).results().map(MatchResult::group).toList();
        return tokens.isEmpty() || tokens.size() > MOST_TOKENS ? UNKNOWN : new Expression(tokens, contexts).or();
    }

    private JsonNode or() {
        return chain("||", true, () -> chain("&&", false, this::comparison));
    }

    /** An operand whose truth is {@code decisive} gives the chain its value, also after an unknown one. */
    private JsonNode chain(String operator, boolean decisive, Supplier<JsonNode> operand) {
        JsonNode left = operand.get();
        while (take(operator)) {
            JsonNode right = operand.get();
            if (left.isMissingNode()) {
                left = !right.isMissingNode() && isTrue(right) == decisive ? right : UNKNOWN;
            } else if (isTrue(left) != decisive) {
                left = right;
            }
        }
        return left;
    }

    private JsonNode comparison() {
        JsonNode left = operand();
        if (at >= tokens.size() || !tokens.get(at).matches("[=!<>]=|[<>]")) {
            return left;
        }
        String operator = tokens.get(at++);
        JsonNode right = operand();
        if (left.isMissingNode() || right.isMissingNode()) {
            return UNKNOWN;
        }
        String first = left.isNull() && right.isBoolean() ? "false" : text(left);
        int order = (first + " " + text(right)).matches("\\d+(\\.\\d+)? \\d+(\\.\\d+)?")
                ? Double.compare(Double.parseDouble(first), Double.parseDouble(text(right)))
                : first.compareToIgnoreCase(text(right));
        return NODES.booleanNode(
                switch (operator) {
                    case "==" -> order == 0;
                    case "!=" -> order != 0;
                    case "<" -> order < 0;
                    case "<=" -> order <= 0;
                    case ">" -> order > 0;
                    default -> order >= 0;
                });
    }

    private JsonNode operand() {
        if (at >= tokens.size()) {
            return UNKNOWN;
        }
        String token = tokens.get(at++);
        if (token.equals("!")) {
            JsonNode value = operand();
            return value.isMissingNode() ? UNKNOWN : NODES.booleanNode(!isTrue(value));
        }
        if (token.length() > 1 && token.startsWith("'")) {
            return NODES.stringNode(token.substring(1, token.length() - 1).replace("''", "'"));
        }
        JsonNode value;
        if (token.equals("(")) {
            value = or();
            take(")");
        } else if (take("(")) {
            List<JsonNode> arguments = new ArrayList<>();
            while (at < tokens.size() && !take(")")) {
                arguments.add(or());
                take(",");
            }
            value = call(token.toLowerCase(Locale.ROOT), arguments);
        } else {
            value = named(token);
        }
        while (at < tokens.size() && tokens.get(at).matches("[\\[.]")) {
            String key = take("[") ? text(or()) : ++at < tokens.size() ? tokens.get(at++) : "";
            take("]");
            value = value.isArray() && key.matches("\\d{1,5}") ? value.path(Integer.parseInt(key)) : value.path(key);
        }
        return value;
    }

    private JsonNode named(String name) {
        if (name.matches("true|false")) {
            return NODES.booleanNode(Boolean.parseBoolean(name));
        }
        if (name.matches("-?[\\d.]+")) {
            return NODES.stringNode(name);
        }
        JsonNode value = contexts.at("/" + name.replace('.', '/'));
        if (text(value).contains(OPENING)) {
            return UNKNOWN;
        }
        // These are known in full, so what they lack is null. No cache is ever restored.
        boolean complete = name.matches("null|(matrix|inputs|env|vars|github\\.event\\.inputs)\\..*|.*\\.cache-hit");
        return value.isMissingNode()
                        && complete
                        && !contexts.at("/" + name.split("\\.", -1)[0]).isString()
                ? NODES.nullNode()
                : value;
    }

    private static JsonNode call(String function, List<JsonNode> arguments) {
        if (arguments.isEmpty()) {
            return NODES.booleanNode(function.equals("success") || function.equals("always"));
        }
        if (arguments.stream().anyMatch(JsonNode::isMissingNode)) {
            return UNKNOWN;
        }
        JsonNode first = arguments.get(0);
        String whole = text(first).toLowerCase(Locale.ROOT);
        String part = text(arguments.get(arguments.size() - 1)).toLowerCase(Locale.ROOT);
        return switch (function) {
            case "contains" ->
                NODES.booleanNode(
                        first.isArray()
                                ? Documents.texts(first).stream().anyMatch(part::equalsIgnoreCase)
                                : whole.contains(part));
            case "startswith" -> NODES.booleanNode(whole.startsWith(part));
            case "endswith" -> NODES.booleanNode(whole.endsWith(part));
            case "fromjson" -> first.isString() ? Documents.json(text(first)) : first;
            case "format" -> {
                String text = text(first);
                for (int index = 1; index < arguments.size() && text.length() < 2000; index++) {
                    text = text.replace("{" + (index - 1) + "}", text(arguments.get(index)));
                }
                yield text.length() < 2000 ? NODES.stringNode(text) : UNKNOWN;
            }
            default -> UNKNOWN;
        };
    }

    private static boolean isTrue(JsonNode value) {
        return value.isBoolean()
                ? value.asBoolean()
                : value.isContainer() || !text(value).matches("0?");
    }

    private boolean take(String token) {
        boolean found = at < tokens.size() && tokens.get(at).equals(token);
        at += found ? 1 : 0;
        return found;
    }
}
