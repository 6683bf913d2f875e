package io.reviewloop.loop.messages;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Change;
import io.reviewloop.platform.messages.MarkdownSanitizer;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.build.Verification;
import java.util.List;
import java.util.stream.Stream;

/** Tells the author of a pull request what was checked. Only a change that passed covering tests is called "Verified". */
public final class VerificationText {
    private static final int MAX_NAMES = 10;

    private VerificationText() {}

    public static String of(Change change) {
        Verification verification = change.verification();
        String gaps = verification.describeGaps(MarkdownSanitizer::code);
        Stream<String> sentences = switch (verification.result()) {
            case VERIFIED ->
                Stream.of(
                        verification.passed().isEmpty()
                                ? ""
                                : "Verified with %s.".formatted(names(verification.passed())),
                        oldFailures(verification));
            case INCOMPLETE, INCONCLUSIVE ->
                Stream.of(
                        "The fix was not verified before the push.",
                        gaps,
                        passed(verification),
                        oldFailures(verification),
                        describeWhoVerifies(change));
            case NO_COMMANDS -> Stream.of("The fix was not verified: the repository has no `verify` commands.");
            case NO_CODE ->
                Stream.of("The fix changes only documentation, which no test command covers.", passed(verification));
        };
        return sentences.filter(sentence -> !sentence.isEmpty()).collect(joining(" "));
    }

    private static String passed(Verification verification) {
        return verification.passed().isEmpty() ? "" : "%s passed.".formatted(names(verification.passed()));
    }

    private static String oldFailures(Verification verification) {
        Verification.OldFailures old = verification.oldFailures();
        return old == null
                ? ""
                : "In %s, %s failed before this commit, and %d still %s. Every test that passed before still passes."
                        .formatted(
                                names(old.commands()),
                                TextFormat.count(old.before(), "test"),
                                old.after(),
                                old.after() == 1 ? "fails" : "fail");
    }

    /** The push decides whether the checks or a person take responsibility, so a preview omits this sentence. */
    private static String describeWhoVerifies(Change change) {
        Checks.Baseline checks = change.baseline();
        if (checks == null) {
            return "";
        }
        if (!checks.verifies()) {
            return "A person approved the push.";
        }
        List<String> names = Stream.concat(checks.passed().stream(), checks.pending().stream())
                .toList();
        return "The pull request's checks judge it%s.".formatted(names.isEmpty() ? "" : ": " + names(names));
    }

    private static String names(List<String> names) {
        return names.stream().limit(MAX_NAMES).map(MarkdownSanitizer::code).collect(joining(", "))
                + (names.size() > MAX_NAMES ? " and %d more".formatted(names.size() - MAX_NAMES) : "");
    }
}
