package io.reviewloop.enrolment;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.EnrolmentCandidate;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.rules.Given;
import io.reviewloop.platform.ids.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which events trigger enrolment. The watch rules have been in force since noon. */
class EnrolmentRulesTest {
    private static final Instant SINCE = Given.NOON.plusMillis(500);
    private static final Instant BEFORE = Given.NOON.minusSeconds(1);
    private static final Instant AFTER = Given.NOON.plusSeconds(60);

    private final List<WatchRule> rules = new ArrayList<>();
    private final List<String> labels = new ArrayList<>();
    private final List<EnrolmentCandidate.LabelEvent> labellings = new ArrayList<>();
    private final List<SlashCommand> commands = new ArrayList<>();
    private PullRequest.State state = PullRequest.State.OPEN;
    private Instant since = SINCE;
    private Instant readyAt = AFTER;
    private Instant now = AFTER;
    private boolean draft;
    private boolean privateRepository;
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
        labellings.add(new EnrolmentCandidate.LabelEvent(new NodeId(id), "Loop", at, person));
    }

    private void command(SlashCommand.Verb verb, String author, Instant at) {
        commands.add(
                new SlashCommand(new NodeId("comment " + commands.size()), "url", author, at, verb, "", null, false));
    }

    private List<EnrolmentTrigger> triggers() {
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
                privateRepository,
                labels,
                "main",
                new PullRequest.Head("Harbour/ferry", "branch", Given.HEAD, fork, true, false),
                new PullRequest.Merging(PullRequest.Mergeable.MERGEABLE, false, false));
        return EnrolmentRules.findTriggers(
                new EnrolmentCandidate(pullRequest, byBot, readyAt, labellings, commands),
                rules.stream()
                        .map(rule -> new WatchRule.Active(rule, since, since))
                        .toList(),
                now);
    }

    private EnrolmentTrigger onlyTrigger() {
        assertThat(triggers()).hasSize(1);
        return triggers().get(0);
    }

    @ParameterizedTest
    @CsvSource({"harbour/*, 1", "HARBOUR/FERRY, 1", "harbour/ferry-2, 0", "harbour-2/*, 0", "harb/*, 0"})
    void aRuleCoversItsRepositoriesInAnyCase(String repository, int occasions) {
        rule("a", repository, List.of(), List.of());
        assertThat(triggers()).hasSize(occasions);
    }

    @ParameterizedTest
    @CsvSource({"ANN, false, 1", "bob, false, 0", "ann[bot], true, 1", "ann[bot], false, 0"})
    void aRuleMayNameAuthors(String name, boolean bot, int occasions) {
        rule("a", "harbour/*", List.of(), List.of(name));
        byBot = bot;
        assertThat(triggers()).hasSize(occasions);
    }

    @Test
    void theRuleThatNamesTheRepositoryComesFirst() {
        ruleForAll();
        rule("exact", "harbour/ferry", List.of(), List.of());
        assertThat(onlyTrigger().rule().name()).isEqualTo("exact");
    }

    @Test
    void whatHappenedBeforeARuleIsLeftAloneUnlessItLooksBack() {
        ruleForAll();
        ruleForLabel();
        readyAt = BEFORE;
        label("old", BEFORE, "bob");
        command(SlashCommand.Verb.START, "bob", BEFORE);
        assertThat(triggers()).isEmpty();

        since = SINCE.minus(Duration.ofDays(1));
        assertThat(triggers()).extracting(EnrolmentTrigger::id).containsExactly("comment 0", "opened", "old");
    }

    @Test
    void anOldPullRequestIsEnrolledByANewLabelWhileItIsOn() {
        ruleForLabel();
        readyAt = BEFORE;
        label("old", BEFORE, "bob");
        label("new", AFTER, "bob");
        assertThat(onlyTrigger().id()).isEqualTo("new");

        labels.clear();
        assertThat(triggers()).isEmpty();
    }

    @Test
    void aDraftWaitsUntilItIsReadyHoweverOldItsLabel() {
        ruleForLabel();
        label("old", BEFORE, "bob");
        draft = true;
        assertThat(triggers()).isEmpty();

        draft = false;
        assertThat(onlyTrigger().id()).isEqualTo("old");

        state = PullRequest.State.CLOSED;
        assertThat(triggers()).isEmpty();
    }

    @Test
    void inAPublicRepositoryEnrolmentNeedsASponsorWithWriteAccess() {
        ruleForLabel();
        fork = true;
        label("by a person", AFTER, "bob");
        assertThat(onlyTrigger().sponsors()).containsExactly("bob", "ann");

        label("by a workflow", AFTER, null);
        assertThat(onlyTrigger().sponsors()).containsExactly("ann");

        byBot = true;
        assertThat(onlyTrigger().sponsors()).isEmpty();

        fork = false;
        assertThat(onlyTrigger().sponsors()).isNull();
    }

    @Test
    void noSponsorIsNeededForANamedAuthorAPrivateRepositoryOrARuleForStrangers() {
        fork = true;
        rule("named", "harbour/*", List.of(), List.of("ann"));
        assertThat(onlyTrigger().sponsors()).isNull();

        rules.set(
                0,
                new WatchRule(
                        "open", "harbour/*", List.of(), List.of(), true, Duration.ZERO, Loop.Options.of(Mode.AUTO)));
        assertThat(onlyTrigger().sponsors()).isNull();

        rules.clear();
        ruleForAll();
        privateRepository = true;
        assertThat(onlyTrigger().sponsors()).isNull();
    }

    @Test
    void aStartCommandNeedsOnlyAWriterAndExpires() {
        ruleForLabel();
        draft = true;
        privateRepository = true;
        command(SlashCommand.Verb.START, "bob", AFTER);
        assertThat(onlyTrigger().sponsors()).containsExactly("bob");

        now = AFTER.plus(Duration.ofDays(1));
        assertThat(triggers()).isEmpty();
    }

    @Test
    void onlyItsAuthorWithdrawsACommand() {
        ruleForLabel();
        command(SlashCommand.Verb.STOP, "bob", AFTER);
        command(SlashCommand.Verb.START, "bob", AFTER);
        command(SlashCommand.Verb.STOP, "stranger", AFTER);
        assertThat(triggers()).hasSize(1);

        command(SlashCommand.Verb.STOP, "bob", AFTER);
        assertThat(triggers()).isEmpty();
    }

    @Test
    void onlyALabelOrACommandFromAfterItsEndStartsALoopAgain() {
        ruleForAll();
        ruleForLabel();
        label("label", AFTER, "bob");
        command(SlashCommand.Verb.START, "bob", AFTER);

        assertThat(triggers())
                .filteredOn(trigger -> trigger.restartsLoopEndedAt(BEFORE))
                .extracting(EnrolmentTrigger::id)
                .containsExactly("comment 0", "label");
        assertThat(triggers()).hasSize(3).noneMatch(trigger -> trigger.restartsLoopEndedAt(AFTER.plusSeconds(1)));
    }

    private static Loop stopped(Loop.Options options) {
        var status = new LoopStatus(
                LoopState.STOPPED, Phase.IDLE, new Cause.Stopped("ann"), 1, 0, null, null, MonitoringMode.PEOPLE);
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
        privateRepository = true;
        label("by a workflow", AFTER, null);
        assertThat(EnrolmentRules.startsLoop(onlyTrigger(), null)).isTrue();
        assertThat(EnrolmentRules.startsLoop(onlyTrigger(), loop)).isFalse();

        label("by a person", AFTER, "bob");
        assertThat(EnrolmentRules.startsLoop(onlyTrigger(), loop)).isTrue();
        assertThat(EnrolmentRules.sponsors(onlyTrigger(), null)).isNull();
        assertThat(EnrolmentRules.sponsors(onlyTrigger(), loop)).containsExactly("bob");
    }

    @Test
    void aCommandKeepsALoopsOptionsAndALabelAppliesTheWatchRulesOptions() {
        var own = new Loop.Options(Mode.DRY_RUN, false, null, false, true);
        ruleForLabel();
        command(SlashCommand.Verb.START, "bob", AFTER);
        label("label", AFTER, "bob");

        assertThat(triggers())
                .map(trigger -> EnrolmentRules.options(trigger, stopped(own)))
                .containsExactly(own, rules.get(0).options());
    }

    @Test
    void aWritersLaterStopCancelsARestartEvenIfTheLoopWasAlreadyStopped() {
        ruleForLabel();
        command(SlashCommand.Verb.STOP, "bob", BEFORE);
        label("label", AFTER, "bob");
        command(SlashCommand.Verb.STOP, "stranger", AFTER.plusSeconds(1));
        var receipts = new ArrayList<>(List.of(
                new SlashCommand.Receipt(new NodeId("comment 0"), "teammate", "Nothing to halt.", true),
                new SlashCommand.Receipt(new NodeId("comment 1"), "teammate", null, true)));
        assertThat(EnrolmentRules.isCancelled(onlyTrigger(), commands, receipts))
                .isFalse();

        command(SlashCommand.Verb.STOP, "bob", AFTER.plusSeconds(2));
        receipts.add(new SlashCommand.Receipt(new NodeId("comment 2"), "teammate", "Nothing to halt.", true));
        assertThat(EnrolmentRules.isCancelled(onlyTrigger(), commands, receipts))
                .isTrue();
    }
}
