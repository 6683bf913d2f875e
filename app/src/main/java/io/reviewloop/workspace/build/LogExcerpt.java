package io.reviewloop.workspace.build;

import static io.reviewloop.platform.messages.TextFormat.truncate;

import io.reviewloop.platform.messages.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shortens a build log to its first failures, the test runner's summary and the last lines. */
public final class LogExcerpt {
    private static final int MAX_EXAMINED_CHARACTERS = 300;
    private static final int CONTEXT_BEFORE = 3;
    private static final int SMALLEST_USEFUL_LIMIT = 80;

    /** How test runners and compilers mark a failure, as opposed to text that a passing test may print. */
    private static final Pattern FAILURE = Pattern.compile(
            String.join(
                    "|",
                    "^\\s*(?:not ok\\b|--- FAIL|FAIL\\b|FAILED\\b|[✖✕×✗] |● (?!Console))",
                    "^(?:E {2,}|_{3,} \\S.* _{3,}$|---- .* stdout ----|panic: |\\[ERROR] \\S|error(?:\\[\\w+])?: |e: )",
                    "^ERROR: \\S+ \\(|^ {2}\\d+\\) | FAILED$|\"Action\":\"fail\"",
                    "^\\S+[:(]\\d+(?:[:,]\\d+)?\\)?:? (?:- )?(?:fatal )?error\\b|^\\S+:\\d+:\\d+: (?!warning|note)|^\\s+\\d+:\\d+\\s+error\\s"));

    private static final Pattern POSSIBLE_FAILURE = Pattern.compile(
            "(?i)(?:error|exception)\\b|\\b(?:fail(?:ed|ure|s)?|fatal|traceback|cannot|not found|denied|undefined)\\b");
    private static final Pattern HARMLESS = Pattern.compile(
            "^\\s*(?:ok\\b|[✔✓√]|PASS\\b|--- (?:PASS|SKIP)|=== RUN|# Subtest|\\$ |\\[INFO]|at )| PASSED\\b|\\.\\.\\. ok$"
                    + "|(?i:# (?:todo|skip)\\b|^\\W*(?:npm )?warn|: warning\\b)");
    private static final Pattern NONE_FAILED =
            Pattern.compile("(?i)\\b(?:0|no) (?:fail|error)\\w*|\\b(?:fail|error)\\w*[:=]? ?0\\b");
    private static final Pattern SUMMARY = Pattern.compile(
            "\\b\\d+ (?:passed|failed|passing|failing|problems?|errors?)\\b|^[#ℹ] (?:tests|pass|fail) +\\d|Tests run: \\d+(?!.*Time elapsed)|^Ran \\d+ test|^FAILED \\(");
    /** The line with which {@link BuildRunner} ends the output of a failed command. */
    private static final Pattern FAILED_ENDING = Pattern.compile(
            "Exit code [1-9]\\d*\\.|Exit code 0, but the test results show a failure\\.|Stopped after .*, the time limit of a build\\.");

    private static final Pattern STACK_FRAME = Pattern.compile("^\\s+at \\S|\\(node:");

    private final List<String> lines;
    private final TreeSet<Integer> kept = new TreeSet<>();
    private final int limit;
    private int size;

    private LogExcerpt(List<String> lines, int limit) {
        this.lines = lines;
        this.limit = limit;
        this.size = omissionNotice(-1, lines.size()).length();
    }

    /** Returns the log if it fits, and otherwise selected lines, which are truncated only if they are too long. */
    public static String of(String log, int maxCharacters) {
        if (log.length() <= maxCharacters) {
            return log;
        }
        if (maxCharacters < SMALLEST_USEFUL_LIMIT) {
            String last = log.stripTrailing();
            return maxCharacters < 2 ? "" : truncate(last.substring(last.lastIndexOf('\n') + 1), maxCharacters);
        }
        int longest = Math.max(maxCharacters / 3, Math.min(200, maxCharacters / 2));
        LogExcerpt excerpt = new LogExcerpt(
                log.stripTrailing().lines().map(line -> truncate(line, longest)).toList(), maxCharacters);
        excerpt.selectLines();
        return excerpt.text();
    }

    /** Returns the index of the first line that shows why the command failed, or else of the last line of its output. */
    public static OptionalInt findFailure(List<String> lines, String failedCommand) {
        String heading = "$ " + failedCommand.lines().findFirst().orElse("");
        // Several jobs can run the same command, and only a failed one has a last line that says how it ended.
        int end = IntStream.range(0, lines.size())
                .filter(i -> FAILED_ENDING.matcher(lines.get(i)).matches())
                .findFirst()
                .orElse(lines.size() - 1);
        int start = lines.subList(0, end + 1).lastIndexOf(heading);
        if (start < 0) {
            return OptionalInt.empty();
        }
        return OptionalInt.of(Stream.<Predicate<String>>of(FAILURE.asPredicate(), LogExcerpt::isPossibleFailure)
                .flatMapToInt(shows -> IntStream.range(start + 1, end).filter(i -> {
                    String line = truncate(lines.get(i), MAX_EXAMINED_CHARACTERS);
                    return !HARMLESS.matcher(line).find() && shows.test(line);
                }))
                .findFirst()
                .orElse(end));
    }

    private static boolean isPossibleFailure(String line) {
        return POSSIBLE_FAILURE
                .matcher(NONE_FAILED.matcher(line).replaceAll(""))
                .find();
    }

    /** Keeps lines in order of importance, until the limit is reached. */
    private void selectLines() {
        List<Integer> marked = new ArrayList<>();
        List<Integer> possible = new ArrayList<>();
        List<Integer> summaries = new ArrayList<>();
        int[] commands = new int[lines.size()];
        int command = -1;
        for (int i = 0; i < lines.size(); i++) {
            String line = truncate(lines.get(i), MAX_EXAMINED_CHARACTERS);
            command = line.startsWith("$ ") ? i : command;
            commands[i] = command;
            if (HARMLESS.matcher(line).find()) {
                continue;
            }
            if (SUMMARY.matcher(line).find()) {
                summaries.add(i);
            }
            if (FAILURE.matcher(line).find()) {
                marked.add(i);
            } else if (isPossibleFailure(line)) {
                possible.add(i);
            }
        }
        // A log ends with the command that failed, so what earlier commands printed matters less.
        int lastCommand = command;
        List<Integer> failures =
                List.of(from(marked, lastCommand), from(possible, lastCommand), marked, possible).stream()
                        .filter(found -> !found.isEmpty())
                        .findFirst()
                        .orElse(List.of());
        int last = lines.size() - 1;
        keep(last);
        if (!failures.isEmpty()) {
            keep(failures.get(0));
            keep(commands[failures.get(0)]);
            keepAfter(failures.get(0), 2);
        }
        keep(lastCommand);
        for (int i = summaries.size() - 1; i >= Math.max(0, summaries.size() - 3); i--) {
            keep(summaries.get(i));
        }
        keep(last - 1);
        for (int failure : failures) {
            if (!keep(commands[failure]) || !keep(failure)) {
                break;
            }
            keepAfter(failure, 12);
        }
        for (int failure : failures.stream().filter(kept::contains).toList()) {
            for (int i = 1; i <= CONTEXT_BEFORE; i++) {
                keep(failure - i);
            }
            keepAfter(failure, 40);
        }
        int tail = last;
        while (tail >= 0 && (failures.isEmpty() || tail > last - 10) && keep(tail)) {
            tail--;
        }
    }

    private static List<Integer> from(List<Integer> indexes, int start) {
        return indexes.stream().filter(index -> index >= start).toList();
    }

    /** Keeps a failure's message, up to the next passing test or the third line of a stack trace. */
    private void keepAfter(int failure, int count) {
        int frames = 0;
        for (int i = failure + 1; i <= failure + count && i < lines.size(); i++) {
            String line = truncate(lines.get(i), MAX_EXAMINED_CHARACTERS);
            boolean frame = STACK_FRAME.matcher(line).find();
            frames += frame ? 1 : 0;
            if ((frame ? frames > count / 4 : HARMLESS.matcher(line).find()) || !keep(i)) {
                return;
            }
        }
    }

    /** Returns false if the line does not fit. */
    private boolean keep(int index) {
        if (index < 0 || kept.contains(index)) {
            return true;
        }
        Integer lower = kept.lower(index);
        Integer higher = kept.higher(index);
        int previous = lower == null ? -1 : lower;
        int next = higher == null ? lines.size() : higher;
        int grown = size
                + lines.get(index).length()
                + 1
                + omissionNotice(previous, index).length()
                + omissionNotice(index, next).length()
                - omissionNotice(previous, next).length();
        if (grown > limit) {
            return false;
        }
        size = grown;
        return kept.add(index);
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        int previous = -1;
        for (int index : kept) {
            text.append(omissionNotice(previous, index))
                    .append(lines.get(index))
                    .append('\n');
            previous = index;
        }
        return text.append(omissionNotice(previous, lines.size())).toString().stripTrailing();
    }

    private static String omissionNotice(int previous, int next) {
        int omitted = next - previous - 1;
        return omitted == 0 ? "" : "… " + TextFormat.count(omitted, "line") + " omitted …\n";
    }
}
