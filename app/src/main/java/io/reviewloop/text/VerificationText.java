package io.reviewloop.text;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Verification;
import java.util.List;
import java.util.stream.Stream;

/** Tells the author of a pull request what was checked. Only a change that passed covering tests is called "Verified". */
public final class VerificationText {
    private static final int MOST_NAMES = 10;

    private VerificationText() {}

    public static String of(Change change) {
        Verification verification = change.verification();
        String gaps = verification.describeGaps(Inert::code);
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
                        judge(change));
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
                                Prose.count(old.before(), "test"),
                                old.after(),
                                old.after() == 1 ? "fails" : "fail");
    }

    /** Who judges is decided at the push, so a proposal's preview leaves it out. */
    private static String judge(Change change) {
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
        return names.stream().limit(MOST_NAMES).map(Inert::code).collect(joining(", "))
                + (names.size() > MOST_NAMES ? " and %d more".formatted(names.size() - MOST_NAMES) : "");
    }
}
