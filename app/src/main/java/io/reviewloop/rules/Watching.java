package io.reviewloop.rules;

import io.reviewloop.model.Command;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Occasion;
import io.reviewloop.model.Prospect;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.WatchRule;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the watch rules make of a pull request. They answer to events and not to a state, so that neither a pull
 * request from before a rule nor a loop that has ended is started just because it matches.
 */
public final class Watching {
    /** Nobody expects a command to act later, as it could when a repository is moved to a watched owner. */
    private static final Duration COMMAND_LAPSES = Duration.ofDays(1);

    /** A rule that names the repository comes before one for all of its owner's. */
    private static final Comparator<WatchRule.InForce> PRECEDENCE = Comparator.comparing(
                    (WatchRule.InForce each) -> each.rule().coversWholeOwner())
            .thenComparing(each -> each.rule().name());

    private Watching() {}

    /** Commands come first, since their authors await an answer. An occasion belongs to the first rule that has it. */
    public static List<Occasion> occasions(Prospect prospect, List<WatchRule.InForce> rules, Instant now) {
        if (!prospect.pullRequest().isOpen()) {
            return List.of();
        }
        List<WatchRule.InForce> covering = rules.stream()
                .filter(each -> each.rule().covers(prospect.pullRequest().ref()))
                .sorted(PRECEDENCE)
                .toList();
        Map<String, Occasion> byId = new LinkedHashMap<>();
        Stream.concat(
                        covering.stream().flatMap(each -> commands(prospect, each, now)),
                        covering.stream().flatMap(each -> matches(prospect, each)))
                .forEach(occasion -> byId.putIfAbsent(occasion.id(), occasion));
        return List.copyOf(byId.values());
    }

    /** {@code loop} is the pull request's, if it has one. */
    public static boolean starts(Occasion occasion, @Nullable Loop loop) {
        return loop == null || (loop.status().state().hasEnded() && occasion.overrules(loop.updatedAt()));
    }

    /** One of these must have write access. Null if nobody need. No rule waives that for starting a loop again. */
    public static @Nullable List<String> sponsors(Occasion occasion, @Nullable Loop ended) {
        return ended == null
                ? occasion.sponsors()
                : Stream.ofNullable(occasion.asker()).toList();
    }

    /** A command keeps the loop's options, as it does when the loop hears it first. */
    public static Loop.Options options(Occasion occasion, @Nullable Loop ended) {
        return ended != null && occasion instanceof Occasion.Commanded
                ? ended.options()
                : occasion.rule().options();
    }

    /**
     * A loop that has ended can hear a writer's stop before the rules hear of the occasion. It refuses, having nothing
     * to halt, and the next run would not hear that stop again.
     */
    public static boolean isCalledOff(Occasion occasion, List<Command> commands, List<Command.Receipt> receipts) {
        return commands.stream()
                .filter(command -> command.halts() && Occasion.isSince(command.at(), occasion.at()))
                .anyMatch(halt -> receipts.stream()
                        .anyMatch(receipt -> receipt.id().equals(halt.id()) && receipt.refusal() != null));
    }

    /** A writer's word holds for a draft too, and whatever the labels and the author, as registering does. */
    private static Stream<Occasion> commands(Prospect prospect, WatchRule.InForce watch, Instant now) {
        return prospect.commands().stream()
                .filter(command -> command.verb() == Command.Verb.START
                        && Occasion.isSince(command.at(), watch.since())
                        && command.at().plus(COMMAND_LAPSES).isAfter(now)
                        && !isWithdrawn(command, prospect.commands()))
                .map(command -> new Occasion.Commanded(watch.rule(), command));
    }

    /** Spares a loop that would only stop, and a dry run, which hears no commands. */
    private static boolean isWithdrawn(Command start, List<Command> commands) {
        return commands.stream()
                .dropWhile(command -> !command.equals(start))
                .anyMatch(later -> later.author().equals(start.author()) && later.halts());
    }

    private static Stream<Occasion> matches(Prospect prospect, WatchRule.InForce watch) {
        WatchRule rule = watch.rule();
        if (prospect.pullRequest().draft() || !(rule.authors().isEmpty() || namesAuthor(rule, prospect))) {
            return Stream.empty();
        }
        Instant from = watch.since();
        boolean newlyReady = Occasion.isSince(prospect.readyAt(), from);
        if (rule.labels().isEmpty()) {
            return newlyReady
                    ? Stream.of(new Occasion.Opened(rule, prospect.readyAt(), sponsors(rule, prospect, null)))
                    : Stream.empty();
        }
        return rule.labels().stream()
                .filter(prospect.pullRequest()::hasLabel)
                .flatMap(label -> latestLabelling(prospect, label).stream())
                .filter(labelling -> newlyReady || Occasion.isSince(labelling.at(), from))
                .map(labelling -> new Occasion.Labelled(rule, labelling, sponsors(rule, prospect, labelling.person())));
    }

    private static Optional<Prospect.Labelling> latestLabelling(Prospect prospect, String label) {
        return prospect.labellings().stream()
                .filter(labelling -> labelling.label().equalsIgnoreCase(label))
                .reduce((earlier, later) -> later);
    }

    /** GraphQL leaves out the suffix that GitHub shows everywhere else. */
    private static boolean namesAuthor(WatchRule rule, Prospect prospect) {
        String author = prospect.pullRequest().author();
        return rule.authors().stream()
                .anyMatch(name ->
                        name.equalsIgnoreCase(author) || (prospect.byBot() && name.equalsIgnoreCase(author + "[bot]")));
    }

    /**
     * Anybody can open a pull request in a public repository, even without a fork, and a workflow may label it by what
     * it touches. A bot with a branch in the repository itself has been let in.
     */
    private static @Nullable List<String> sponsors(WatchRule rule, Prospect prospect, @Nullable String labeller) {
        PullRequest pullRequest = prospect.pullRequest();
        if (rule.strangers()
                || pullRequest.inPrivateRepository()
                || namesAuthor(rule, prospect)
                || (prospect.byBot() && !pullRequest.fork())) {
            return null;
        }
        return Stream.concat(
                        Stream.ofNullable(labeller),
                        prospect.byBot() ? Stream.empty() : Stream.of(pullRequest.author()))
                .distinct()
                .toList();
    }
}
