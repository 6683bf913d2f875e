package io.reviewloop.ui.dashboard;

import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;

/** Says in plain words what the id of a rubric rule or a built-in rule stands for. */
final class RuleNames {
    private RuleNames() {}

    static String of(String id) {
        return Stream.of(BuiltInRule.values())
                .filter(rule -> rule.id().equals(id))
                .findFirst()
                .map(RuleNames::of)
                .orElseGet(() -> ofRubricRule(id));
    }

    private static String ofRubricRule(String id) {
        return switch (id) {
            case Decision.AGENT_RULE -> "An agent decided";
            case "fix.defect" -> "A real defect";
            case "fix.local" -> "A small improvement";
            case "fix.drift" -> "The text and the code disagree";
            case "decline.incorrect" -> "The comment is mistaken";
            case "decline.already-handled" -> "Already handled";
            case "decline.hypothetical" -> "It cannot happen here";
            case "decline.intended" -> "Intended behaviour";
            case "decline.out-of-scope" -> "Outside this pull request";
            case "decline.style" -> "Only a matter of style";
            case "decline.abstraction" -> "An abstraction that nothing needs";
            case "decline.convention" -> "Against the repository's conventions";
            case "decline.micro-optimisation" -> "An optimisation that nothing needs";
            case "escalate.design" -> "A design decision";
            case "escalate.large" -> "A large change";
            case "escalate.risky" -> "A risky change";
            case "escalate.other-defect" -> "A different defect in the same lines";
            case "escalate.unsure" -> "The model is unsure";
            // A repository's own rule, such as decline.generated-code, has only its id to go by.
            default ->
                StringUtils.capitalize(
                        id.substring(id.indexOf('.') + 1).replace(".", ", ").replace('-', ' '));
        };
    }

    private static String of(BuiltInRule rule) {
        return switch (rule) {
            case PERSON -> "A person decided";
            case BOT_THREAD -> "Another bot opened this thread";
            case HUMAN_THREAD -> "A person is in this thread";
            case REOPENED -> "A person reopened the thread";
            case REPLY_REMOVED -> "Our reply was deleted";
            case REPEAT -> "Raised before";
            case DUPLICATE -> "The same as another finding";
            case DOUBT -> "Part of the review could not be read";
            case ADVICE -> "General advice";
            case NO_MODEL -> "No model to judge it";
            case NO_DIFF -> "The fixer changed nothing";
            case FIX_DROPPED -> "The fix is no longer on the branch";
            case FIX_REVERTED -> "The fix was reverted";
            case FIX_FAILED -> "The fix did not work";
            case OSCILLATION -> "It would undo an earlier fix";
            case CHECK -> "A check failed";
            case CHANGES_REQUESTED -> "A reviewer requested changes";
            case CANNOT_PUSH -> "ReviewLoop may not push here";
            case DESCRIPTION -> "The description could not be corrected";
            case PROTECTED_PATH -> "The fix changes a protected file";
            case ESCAPING_LINK -> "The fix links outside the repository";
            case SUBMODULE -> "The fix changes a submodule";
            case SECRET -> "The fix seems to contain a secret";
            case OVERSIZED -> "The fix is too large";
            case VERIFICATION -> "The fix failed verification";
            case EVIDENCE -> "The evidence was not found";
            case DISAGREEMENT -> "The second opinion disagrees";
            case PRECEDENT -> "A precedent needs confirming";
            case FIXER_BLOCKED -> "The fixer could not go on";
            case FIXER_DECLINED -> "The fixer declined";
        };
    }
}
