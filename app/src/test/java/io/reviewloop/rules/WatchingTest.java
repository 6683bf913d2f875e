package io.reviewloop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.Command;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Occasion;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Prospect;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.Status;
import io.reviewloop.model.Watch;
import io.reviewloop.model.WatchRule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which events the watch rules answer to. The rules are in force since noon. */
class WatchingTest {
    private static final Instant SINCE = Given.NOON.plusMillis(500);
    private static final Instant BEFORE = Given.NOON.minusSeconds(1);
    private static final Instant AFTER = Given.NOON.plusSeconds(60);

    private final List<WatchRule> rules = new ArrayList<>();
    private final List<String> labels = new ArrayList<>();
    private final List<Prospect.Labelling> labellings = new ArrayList<>();
    private final List<Command> commands = new ArrayList<>();
    private PullRequest.State state = PullRequest.State.OPEN;
    private Instant since = SINCE;
    private Instant readyAt = AFTER;
    private Instant now = AFTER;
    private boolean draft;
    private boolean secret;
    private boolean fork;
    private boolean byBot;

    private void rule(String name, String repository, List<String> labels, List<String> authors) {
        rules.add(new WatchRule(name, repository, labels, authors, false, Duration.ZERO, Loop.Options.of(Mode.AUTO)));
    }

    private void ruleForAll() {
        rule("all", "harbour/*", List.of(), List.of());
    }

    private void ruleForLabel() {
        rule("label", "harbour/*", List.of("loop"), List.of());
    }

    private void label(String id, Instant at, String person) {
        labels.add("Loop");
        labellings.add(new Prospect.Labelling(new NodeId(id), "Loop", at, person));
    }

    private void command(Command.Verb verb, String author, Instant at) {
        commands.add(new Command(new NodeId("comment " + commands.size()), "url", author, at, verb, "", null, false));
    }

    private List<Occasion> occasions() {
        var pullRequest = new PullRequest(
                new NodeId("PR"),
                new PullRequestRef("Harbour", "ferry", 1),
                new NodeId("R"),
                "url",
                "title",
                "ann",
                "",
                state,
                draft,
                secret,
                labels,
                "main",
                new PullRequest.Head("Harbour/ferry", "branch", Given.HEAD, fork, true, false),
                new PullRequest.Merging(PullRequest.Mergeable.MERGEABLE, false, false));
        return Watching.occasions(
                new Prospect(pullRequest, byBot, readyAt, labellings, commands),
                rules.stream()
                        .map(rule -> new WatchRule.InForce(rule, since, since))
                        .toList(),
                now);
    }

    private Occasion theOccasion() {
        assertThat(occasions()).hasSize(1);
        return occasions().get(0);
    }

    @ParameterizedTest
    @CsvSource({"harbour/*, 1", "HARBOUR/FERRY, 1", "harbour/ferry-2, 0", "harbour-2/*, 0", "harb/*, 0"})
    void aRuleCoversItsRepositoriesInAnyCase(String repository, int occasions) {
        rule("a", repository, List.of(), List.of());
        assertThat(occasions()).hasSize(occasions);
    }

    @ParameterizedTest
    @CsvSource({"ANN, false, 1", "bob, false, 0", "ann[bot], true, 1", "ann[bot], false, 0"})
    void aRuleMayNameAuthors(String name, boolean bot, int occasions) {
        rule("a", "harbour/*", List.of(), List.of(name));
        byBot = bot;
        assertThat(occasions()).hasSize(occasions);
    }

    @Test
    void theRuleThatNamesTheRepositoryComesFirst() {
        ruleForAll();
        rule("exact", "harbour/ferry", List.of(), List.of());
        assertThat(theOccasion().rule().name()).isEqualTo("exact");
    }

    @Test
    void whatHappenedBeforeARuleIsLeftAloneUnlessItLooksBack() {
        ruleForAll();
        ruleForLabel();
        readyAt = BEFORE;
        label("old", BEFORE, "bob");
        command(Command.Verb.START, "bob", BEFORE);
        assertThat(occasions()).isEmpty();

        since = SINCE.minus(Duration.ofDays(1));
        assertThat(occasions()).extracting(Occasion::id).containsExactly("comment 0", "opened", "old");
    }

    @Test
    void anOldPullRequestIsEnrolledByANewLabelWhileItIsOn() {
        ruleForLabel();
        readyAt = BEFORE;
        label("old", BEFORE, "bob");
        label("new", AFTER, "bob");
        assertThat(theOccasion().id()).isEqualTo("new");

        labels.clear();
        assertThat(occasions()).isEmpty();
    }

    @Test
    void aDraftWaitsUntilItIsReadyHoweverOldItsLabel() {
        ruleForLabel();
        label("old", BEFORE, "bob");
        draft = true;
        assertThat(occasions()).isEmpty();

        draft = false;
        assertThat(theOccasion().id()).isEqualTo("old");

        state = PullRequest.State.CLOSED;
        assertThat(occasions()).isEmpty();
    }

    @Test
    void inAPublicRepositoryAWriterMustBeBehindIt() {
        ruleForLabel();
        fork = true;
        label("by a person", AFTER, "bob");
        assertThat(theOccasion().sponsors()).containsExactly("bob", "ann");

        label("by a workflow", AFTER, null);
        assertThat(theOccasion().sponsors()).containsExactly("ann");

        byBot = true;
        assertThat(theOccasion().sponsors()).isEmpty();

        fork = false;
        assertThat(theOccasion().sponsors()).isNull();
    }

    @Test
    void nobodyNeedBeBehindANamedAuthorAPrivateRepositoryOrARuleForStrangers() {
        fork = true;
        rule("named", "harbour/*", List.of(), List.of("ann"));
        assertThat(theOccasion().sponsors()).isNull();

        rules.set(
                0,
                new WatchRule(
                        "open", "harbour/*", List.of(), List.of(), true, Duration.ZERO, Loop.Options.of(Mode.AUTO)));
        assertThat(theOccasion().sponsors()).isNull();

        rules.clear();
        ruleForAll();
        secret = true;
        assertThat(theOccasion().sponsors()).isNull();
    }

    @Test
    void aCommandNeedsAWriterAndNothingElseAndLapses() {
        ruleForLabel();
        draft = true;
        secret = true;
        command(Command.Verb.START, "bob", AFTER);
        assertThat(theOccasion().sponsors()).containsExactly("bob");

        now = AFTER.plus(Duration.ofDays(1));
        assertThat(occasions()).isEmpty();
    }

    @Test
    void onlyItsAuthorWithdrawsACommand() {
        ruleForLabel();
        command(Command.Verb.STOP, "bob", AFTER);
        command(Command.Verb.START, "bob", AFTER);
        command(Command.Verb.STOP, "stranger", AFTER);
        assertThat(occasions()).hasSize(1);

        command(Command.Verb.STOP, "bob", AFTER);
        assertThat(occasions()).isEmpty();
    }

    @Test
    void onlyALabelOrACommandFromAfterItsEndStartsALoopAgain() {
        ruleForAll();
        ruleForLabel();
        label("label", AFTER, "bob");
        command(Command.Verb.START, "bob", AFTER);

        assertThat(occasions())
                .filteredOn(occasion -> occasion.overrules(BEFORE))
                .extracting(Occasion::id)
                .containsExactly("comment 0", "label");
        assertThat(occasions()).hasSize(3).noneMatch(occasion -> occasion.overrules(AFTER.plusSeconds(1)));
    }

    private static Loop stopped(Loop.Options options) {
        var status = new Status(LoopState.STOPPED, Phase.IDLE, "Stopped.", 1, 0, null, null, Watch.PEOPLE);
        return new Loop(
                1,
                new NodeId("PR"),
                new PullRequestRef("Harbour", "ferry", 1),
                "url",
                "title",
                "ann",
                options,
                status,
                1,
                1,
                0,
                0,
                null,
                null,
                null,
                null,
                null,
                BEFORE,
                BEFORE,
                BEFORE);
    }

    @Test
    void aWorkflowsLabelStartsAFirstLoopAndOnlyAWritersStartsItAgain() {
        Loop loop = stopped(Loop.Options.of(Mode.AUTO));
        ruleForLabel();
        secret = true;
        label("by a workflow", AFTER, null);
        assertThat(Watching.starts(theOccasion(), null)).isTrue();
        assertThat(Watching.starts(theOccasion(), loop)).isFalse();

        label("by a person", AFTER, "bob");
        assertThat(Watching.starts(theOccasion(), loop)).isTrue();
        assertThat(Watching.sponsors(theOccasion(), null)).isNull();
        assertThat(Watching.sponsors(theOccasion(), loop)).containsExactly("bob");
    }

    @Test
    void aCommandKeepsALoopsOptionsEvenADryRunsAndALabelBringsTheRules() {
        var own = new Loop.Options(Mode.DRY_RUN, false, null, false, true);
        ruleForLabel();
        command(Command.Verb.START, "bob", AFTER);
        label("label", AFTER, "bob");

        assertThat(occasions())
                .map(occasion -> Watching.options(occasion, stopped(own)))
                .containsExactly(own, rules.get(0).options());
    }

    @Test
    void aWritersLaterStopThatFoundNothingToHaltCallsARestartOff() {
        ruleForLabel();
        command(Command.Verb.STOP, "bob", BEFORE);
        label("label", AFTER, "bob");
        command(Command.Verb.STOP, "stranger", AFTER.plusSeconds(1));
        var receipts = new ArrayList<>(List.of(
                new Command.Receipt(new NodeId("comment 0"), "Nothing to halt.", true),
                new Command.Receipt(new NodeId("comment 1"), null, true)));
        assertThat(Watching.isCalledOff(theOccasion(), commands, receipts)).isFalse();

        command(Command.Verb.STOP, "bob", AFTER.plusSeconds(2));
        receipts.add(new Command.Receipt(new NodeId("comment 2"), "Nothing to halt.", true));
        assertThat(Watching.isCalledOff(theOccasion(), commands, receipts)).isTrue();
    }
}
