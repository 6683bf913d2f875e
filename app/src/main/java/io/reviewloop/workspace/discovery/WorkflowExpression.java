package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.DocumentParser.NODES;
import static io.reviewloop.workspace.discovery.DocumentParser.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Evaluates GitHub Actions expressions. A value that only a real workflow run would know is a missing node. */
final class WorkflowExpression {
    /** The start of an expression. It remains in text that could not be interpolated. */
    static final String OPENING = "${{";

    private static final Pattern EMBEDDED = Pattern.compile("(?s)\\$\\{\\{(.{0,2000}?)}}");
    private static final Pattern TOKEN = Pattern.compile("(?:'[^']*')++|[\\w*-][\\w.*-]*|[=!<>]=|&&|\\|\\||\\S");
    private static final JsonNode UNKNOWN = NODES.missingNode();
    private static final int MAX_TOKENS = 300;
    private static final int MAX_TEXT_LENGTH = 100_000;

    private final List<String> tokens;
    private final JsonNode contexts;
    private int position;

    private WorkflowExpression(List<String> tokens, JsonNode contexts) {
        this.tokens = tokens;
        this.contexts = contexts;
    }

    /** The text with its expressions replaced. Those whose value is unknown stay as they are. */
    static String interpolate(String text, JsonNode contexts) {
        Matcher embedded = EMBEDDED.matcher(text);
        var filled = new StringBuilder();
        while (filled.length() < MAX_TEXT_LENGTH && embedded.find()) {
            JsonNode value = evaluate(embedded.group(1), contexts);
            embedded.appendReplacement(
                    filled, Matcher.quoteReplacement(value.isMissingNode() ? embedded.group() : text(value)));
        }
        return filled.length() < MAX_TEXT_LENGTH ? embedded.appendTail(filled).toString() : OPENING + " too long }}";
    }

    /** Evaluates a YAML value. One that consists of a single expression may yield a list or a map. */
    static JsonNode value(JsonNode raw, JsonNode contexts) {
        if (!raw.isString()) {
            return raw;
        }
        Matcher whole = EMBEDDED.matcher(text(raw).strip());
        JsonNode value =
                whole.lookingAt() && whole.end() == whole.regionEnd() ? evaluate(whole.group(1), contexts) : UNKNOWN;
        return value.isMissingNode() ? NODES.stringNode(interpolate(text(raw), contexts)) : value;
    }

    /** Empty if there is no condition, or if only a real run could decide it. */
    static Optional<Boolean> condition(JsonNode raw, JsonNode contexts) {
        JsonNode value = evaluate(text(raw).replace(OPENING, " ").replace("}}", " "), contexts);
        return value.isMissingNode() ? Optional.empty() : Optional.of(isTrue(value));
    }

    private static JsonNode evaluate(String expression, JsonNode contexts) {
        List<String> tokens =
                TOKEN.matcher(expression).results().map(MatchResult::group).toList();
        return tokens.isEmpty() || tokens.size() > MAX_TOKENS ? UNKNOWN : new WorkflowExpression(tokens, contexts).or();
    }

    private JsonNode or() {
        return chain("||", true, () -> chain("&&", false, this::comparison));
    }

    /** An operand whose truth value equals {@code decisive} determines the result, even after an unknown operand. */
    private JsonNode chain(String operator, boolean decisive, Supplier<JsonNode> operand) {
        JsonNode left = operand.get();
        while (consume(operator)) {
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
        if (position >= tokens.size() || !tokens.get(position).matches("[=!<>]=|[<>]")) {
            return left;
        }
        String operator = tokens.get(position++);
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
        if (position >= tokens.size()) {
            return UNKNOWN;
        }
        String token = tokens.get(position++);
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
            consume(")");
        } else if (consume("(")) {
            List<JsonNode> arguments = new ArrayList<>();
            while (position < tokens.size() && !consume(")")) {
                arguments.add(or());
                consume(",");
            }
            value = call(token.toLowerCase(Locale.ROOT), arguments);
        } else {
            value = resolveName(token);
        }
        while (position < tokens.size() && tokens.get(position).matches("[\\[.]")) {
            String key = consume("[") ? text(or()) : ++position < tokens.size() ? tokens.get(position++) : "";
            consume("]");
            value = value.isArray() && key.matches("\\d{1,5}") ? value.path(Integer.parseInt(key)) : value.path(key);
        }
        return value;
    }

    private JsonNode resolveName(String name) {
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
        // These contexts are fully known, so a missing entry is null. So is cache-hit, as no cache is restored.
        boolean complete = name.matches("null|(matrix|inputs|env|vars|github\\.event\\.inputs)\\..*|.*\\.cache-hit");
        boolean computed = contexts.at("/" + name.split("\\.", -1)[0]).isString();
        return value.isMissingNode() && complete && !computed ? NODES.nullNode() : value;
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
        boolean listed = DocumentParser.texts(first).stream().anyMatch(part::equalsIgnoreCase);
        return switch (function) {
            case "contains" -> NODES.booleanNode(first.isArray() ? listed : whole.contains(part));
            case "startswith" -> NODES.booleanNode(whole.startsWith(part));
            case "endswith" -> NODES.booleanNode(whole.endsWith(part));
            case "fromjson" -> first.isString() ? DocumentParser.parseJson(text(first)) : first;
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

    private boolean consume(String token) {
        boolean found = position < tokens.size() && tokens.get(position).equals(token);
        position += found ? 1 : 0;
        return found;
    }
}
