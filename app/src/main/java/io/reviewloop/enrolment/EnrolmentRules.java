package io.reviewloop.enrolment;

import static io.reviewloop.enrolment.EnrolmentTrigger.isAtOrAfter;

import io.reviewloop.github.EnrolmentCandidate;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the watch rules to a pull request. They react to events rather than to a state, so a mere match starts
 * neither a pull request that predates the rule nor a loop that has ended.
 */
public final class EnrolmentRules {
    /** Nobody expects an old command to take effect, which could happen when a repository moves to a watched owner. */
    private static final Duration COMMAND_EXPIRY = Duration.ofDays(1);

    /** A rule that names the repository takes precedence over a rule for all of its owner's repositories. */
    private static final Comparator<WatchRule.Active> PRECEDENCE = Comparator.comparing(
                    (WatchRule.Active each) -> each.rule().coversWholeOwner())
            .thenComparing(each -> each.rule().name());

    private EnrolmentRules() {}

    /** Slash commands come first, as their authors wait for an answer. The first matching rule gets a trigger. */
    public static List<EnrolmentTrigger> findTriggers(
            EnrolmentCandidate candidate, List<WatchRule.Active> rules, Instant now) {
        if (!candidate.pullRequest().isOpen()) {
            return List.of();
        }
        List<WatchRule.Active> covering = rules.stream()
                .filter(each -> each.rule().covers(candidate.pullRequest().ref()))
                .sorted(PRECEDENCE)
                .toList();
        Map<String, EnrolmentTrigger> byId = new LinkedHashMap<>();
        Stream.concat(
                        covering.stream().flatMap(each -> commands(candidate, each, now)),
                        covering.stream().flatMap(each -> matches(candidate, each)))
                .forEach(trigger -> byId.putIfAbsent(trigger.id(), trigger));
        return List.copyOf(byId.values());
    }

    public static boolean startsLoop(EnrolmentTrigger trigger, @Nullable Loop loop) {
        return loop == null || (loop.status().state().hasEnded() && trigger.restartsLoopEndedAt(loop.updatedAt()));
    }

    /** Returns the logins of which one needs write access, or null for no check. A restart is always checked. */
    public static @Nullable List<String> sponsors(EnrolmentTrigger trigger, @Nullable Loop ended) {
        return ended == null
                ? trigger.sponsors()
                : Stream.ofNullable(trigger.requester()).toList();
    }

    /** A start command keeps the loop's options, as it does when the loop itself handles the command. */
    public static Loop.Options options(EnrolmentTrigger trigger, @Nullable Loop ended) {
        return ended != null && trigger.command() != null
                ? ended.options()
                : trigger.rule().options();
    }

    /**
     * Whether a later stop or pause cancels the trigger. An ended loop can read that command before the watch rules see
     * the trigger. It rejects the command, having nothing to stop, and the next run would not read it again.
     */
    public static boolean isCancelled(
            EnrolmentTrigger trigger, List<SlashCommand> commands, List<SlashCommand.Receipt> receipts) {
        return commands.stream()
                .filter(command -> command.stopsOrPauses() && isAtOrAfter(command.at(), trigger.at()))
                .anyMatch(stopCommand -> receipts.stream()
                        .anyMatch(receipt -> receipt.id().equals(stopCommand.id()) && receipt.rejection() != null));
    }

    /** Like registration, a start command also applies to a draft, whatever its labels and author. */
    private static Stream<EnrolmentTrigger> commands(
            EnrolmentCandidate candidate, WatchRule.Active active, Instant now) {
        return candidate.commands().stream()
                .filter(command -> command.verb() == SlashCommand.Verb.START
                        && isAtOrAfter(command.at(), active.since())
                        && command.at().plus(COMMAND_EXPIRY).isAfter(now)
                        && !isWithdrawn(command, candidate.commands()))
                .map(command -> EnrolmentTrigger.commanded(active.rule(), command));
    }

    /** Avoids starting a loop that would stop at once, or a dry run, which would not read the stop command. */
    private static boolean isWithdrawn(SlashCommand start, List<SlashCommand> commands) {
        return commands.stream()
                .dropWhile(command -> !command.equals(start))
                .anyMatch(later -> later.author().equals(start.author()) && later.stopsOrPauses());
    }

    private static Stream<EnrolmentTrigger> matches(EnrolmentCandidate candidate, WatchRule.Active active) {
        WatchRule rule = active.rule();
        if (candidate.pullRequest().draft() || !(rule.authors().isEmpty() || namesAuthor(rule, candidate))) {
            return Stream.empty();
        }
        Instant from = active.since();
        boolean newlyReady = isAtOrAfter(candidate.readyAt(), from);
        if (rule.labels().isEmpty()) {
            return newlyReady
                    ? Stream.of(EnrolmentTrigger.opened(rule, candidate.readyAt(), sponsors(rule, candidate, null)))
                    : Stream.empty();
        }
        return rule.labels().stream()
                .filter(candidate.pullRequest()::hasLabel)
                .flatMap(label -> latestLabelEvent(candidate, label).stream())
                .filter(event -> newlyReady || isAtOrAfter(event.at(), from))
                .map(event -> EnrolmentTrigger.labelled(rule, event, sponsors(rule, candidate, event.person())));
    }

    private static Optional<EnrolmentCandidate.LabelEvent> latestLabelEvent(
            EnrolmentCandidate candidate, String label) {
        return candidate.labelEvents().stream()
                .filter(event -> event.label().equalsIgnoreCase(label))
                .reduce((earlier, later) -> later);
    }

    /** GraphQL omits the "[bot]" suffix that GitHub shows everywhere else. */
    private static boolean namesAuthor(WatchRule rule, EnrolmentCandidate candidate) {
        String author = candidate.pullRequest().author();
        return rule.authors().stream()
                .anyMatch(name -> name.equalsIgnoreCase(author)
                        || (candidate.byBot() && name.equalsIgnoreCase(author + "[bot]")));
    }

    /**
     * Anybody can open a pull request in a public repository, even without a fork, and a workflow may label it
     * automatically. A bot with a branch in the repository itself is trusted, since it was given access.
     */
    private static @Nullable List<String> sponsors(
            WatchRule rule, EnrolmentCandidate candidate, @Nullable String labeller) {
        PullRequest pullRequest = candidate.pullRequest();
        if (rule.strangers()
                || pullRequest.inPrivateRepository()
                || namesAuthor(rule, candidate)
                || (candidate.byBot() && !pullRequest.fork())) {
            return null;
        }
        String author = candidate.byBot() ? null : pullRequest.author();
        return Stream.of(labeller, author).filter(Objects::nonNull).distinct().toList();
    }
}
