package io.reviewloop.loop.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.Checks;
import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.events.ChangeEvent;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.LoopUpdate;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Effort;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestRigPool;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.build.Verification;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Checks that the database and the pure function, which the simulation uses, agree on what each event does. */
class LoopDatabaseTest {

    private static final Instant NOW = Instant.parse("2026-12-01T12:00:00Z");
    private static final CommitId HEAD = new CommitId("a".repeat(40));
    private static final Decision FIX = new Decision(Action.FIX, "fix.defect", "It is right.");
    private static final Decision MANUAL = new Decision(Action.FIX, BuiltInRule.PERSON.id(), "Please.");
    private static final SlashCommand COMMAND =
            new SlashCommand(new NodeId("comment"), "url", "teammate", NOW, SlashCommand.Verb.PAUSE, "", null, false);

    private final Set<Class<?>> kindsRecorded = new HashSet<>();
    private TestRig rig;
    private LoopDatabase database;
    private Loop loop;

    /** The loop has ended and is not monitored, so no pass touches it. */
    @BeforeEach
    void addLoop() throws IOException {
        rig = TestRigPool.borrow();
        rig.runWith(List.of());
        LoopDatabase real = rig.bean(LoopDatabase.class);
        database = new LoopDatabase(
                real.loops(),
                real.scheduleStore(),
                real.reviews(),
                real.findings(),
                real.changes(),
                real.recaps(),
                real.proposals(),
                real.intents(),
                real.receipts(),
                real.spending(),
                real.auditRecords(),
                real.storedLoops(),
                real.transactions(),
                Clock.fixed(NOW, ZoneOffset.UTC));
        var shipped = new LoopStatus(
                LoopState.SHIPPED, Phase.IDLE, new Cause.Working("Shipped."), 0, 0, null, null, MonitoringMode.NONE);
        loop = database.loops()
                .add(SampleData.pullRequest("", HEAD), Loop.Options.of(Mode.AUTO), shipped, NOW, NOW)
                .orElseThrow();
    }

    @AfterEach
    void removeLoop() {
        rig.clearDatabase();
    }

    @Test
    void afterEachKindOfEventTheDatabaseHoldsWhatThePureFunctionReturns() {
        recordReviewEvents();
        recordFindingEvents(addFinding("first"));
        recordChangeEvents(addFinding("second"));
        recordRunEvents();

        assertThat(kindsRecorded)
                .containsExactlyInAnyOrderElementsOf(Stream.of(LoopEvent.class.getPermittedSubclasses())
                        .flatMap(group -> Stream.of(group.getPermittedSubclasses()))
                        .toList());
    }

    private void recordReviewEvents() {
        long unsent = lastOf(record(new ReviewEvent.Requested("Copilot", HEAD, ReviewRequest.Outcome.UNKNOWN))
                        .requests())
                .id();
        record(new ReviewEvent.RequestNotSent(unsent));
        long sent = lastOf(record(new ReviewEvent.Requested("Copilot", HEAD, ReviewRequest.Outcome.UNKNOWN))
                        .requests())
                .id();
        record(new ReviewEvent.RequestSettled(
                sent, "Copilot", new ReviewRequest.Result(ReviewRequest.Outcome.REFUSED, "No.")));
        var review = new StoredReview(
                new NodeId("review"), "Copilot", 1, 1, "url", HEAD, HEAD, 2, 3, "BALANCED", NOW, NOW, false);
        record(new ReviewEvent.NewReview(review, List.of(sent), null));
        record(new ReviewEvent.Requested("Copilot", HEAD, ReviewRequest.Outcome.BY_OTHERS));
        record(new ReviewEvent.RequestFound("Codex", HEAD, Instant.parse("2026-12-01T11:00:00Z")));
        record(new ReviewEvent.BaseChanged());
        record(new ReviewEvent.CheckBroken(
                remark(Finding.Source.CHECK, "check"),
                "This was its diff.",
                new Decision(Action.FIX, "rail.check", "It broke.")));
        record(new ReviewEvent.NewFinding(
                remark(Finding.Source.THREAD, "recovered"),
                Finding.ThreadState.OPEN,
                MANUAL,
                new Finding.Fix(null, false, "Earlier.", HEAD, null),
                new Finding.Answer(NOW, "marker", null, true),
                2));
    }

    private void recordFindingEvents(long id) {
        var quote = new Finding.Quote("teammate", "Hm.", "url");
        record(new FindingEvent.ThreadStateChanged(id, new Finding.ThreadState(true, FIX, quote)));
        record(new FindingEvent.CodeRead(id, "int fare;"));
        record(new FindingEvent.Decided(
                id, new Decision(Action.ESCALATE, BuiltInRule.VERIFICATION.id(), "It fails.", "The log.")));
        record(new FindingEvent.HandedOff(id));
        record(new FindingEvent.EscalationCleared(id));
        record(new FindingEvent.Repeated(id, FIX, "It was tried before."));
        var result = new FindingFixResult(
                id, FindingFixResult.Status.COMPLETE, "Reworded.", new DescriptionEdit("old", "new", false));
        Finding.Fix fix =
                record(new FindingEvent.Fixed(id, null, result)).finding(id).fix();
        record(new FindingEvent.DescriptionEdited(id, fix, true));
        record(new FindingEvent.ProposalRejected(id));
        record(new FindingEvent.DescriptionEdited(id, fix, false));
        record(new FindingEvent.Answered(id, 1, "reply"));
        record(new FindingEvent.Resolved(id));
        record(new FindingEvent.ReopenedByPerson(id, "It was reopened."));
        record(new FindingEvent.DecidedManually(id, MANUAL, quote));
        record(new FindingEvent.AnswerFound(
                id,
                FIX,
                new Finding.Fix(null, true, "Earlier.", HEAD, null),
                new Finding.Answer(NOW, "marker", null, true),
                7));
        record(new FindingEvent.FixUndone(id, BuiltInRule.FIX_DROPPED.escalate("It is gone.")));
        record(new FindingEvent.ReopenedByUs(id));
    }

    private void recordChangeEvents(long findingId) {
        var fixes = Map.of(findingId, new FindingFixResult(findingId, FindingFixResult.Status.PARTIAL, "Fixed.", null));
        record(new ChangeEvent.Discarded(prepare(List.of(), fixes)));
        var offer = new Decision(
                Action.ESCALATE, BuiltInRule.CANNOT_PUSH.id(), "Here.", null, new Decision.Offer(true, "int fare;"));
        record(new ChangeEvent.Offered(prepare(List.of(), fixes), Map.of(findingId, offer)));
        Change moved = lastOf(record(new ChangeEvent.Reapplied(prepare(List.of(), fixes), draft("moved")))
                .changes());
        assertThat(database.changes().getPatch(moved).text()).isEqualTo("moved");
        assertThat(database.changes().getDetails(moved).verifyLog()).isEqualTo("The log of moved");
        var baseline =
                new Checks.Baseline(List.of("build"), List.of(), List.of(), true, List.of(), List.of(), List.of());
        record(new ChangeEvent.BaselineChanged(moved.id(), baseline));
        record(new ChangeEvent.Pushed(moved.id(), new CommitId("b".repeat(40))));
        record(new ChangeEvent.CommitChanged(moved.id(), new CommitId("c".repeat(40))));
        record(new ChangeEvent.ChecksReported(true));
        record(new ChangeEvent.RevertStateChanged(moved.id(), Change.RevertState.TO_REVERT));
        record(new ChangeEvent.Pushed(prepare(List.of(moved.id()), Map.of()), new CommitId("d".repeat(40))));
    }

    private void recordRunEvents() {
        PullRequest renamed = SampleData.pullRequest(
                new PullRequestRef("port", "boat", 1),
                "Another title",
                "",
                SampleData.pullRequest("", HEAD).head());
        record(new RunEvent.Renamed(renamed));
        record(new RunEvent.TrackingChanged(PullRequestTracking.first(renamed, NOW.plusSeconds(1))));
        record(new RunEvent.HeadInspected(HEAD));
        record(new RunEvent.PushBlocked(new Cause.PushRejected("feature", "A rule forbids it.", false)));
        record(new RunEvent.StatusCommentPosted(new NodeId("status")));
        record(new RunEvent.CommitStatusSent(new SentCommitStatus(
                new CommitStatus(HEAD, CommitStatus.State.PENDING, "Working."), Instant.EPOCH, false, "Forbidden.")));
        var signal = new Recap.Signal("growth", true, "It grew.", List.of(1));
        record(new RunEvent.Recapped(new Recap(
                1,
                Recap.Verdict.HAND_OFF,
                false,
                Recap.Verdict.HAND_OFF,
                "It drifts.",
                List.of(),
                List.of(signal),
                false,
                NOW)));
        record(new RunEvent.VerdictGiven(Recap.Verdict.REVERT_AND_SHIP, List.of(1), true));
        record(new RunEvent.VerdictGiven(Recap.Verdict.REVERT_AND_SHIP, List.of(1), false));
        record(new RunEvent.CommandHandled(COMMAND, "There is nothing to pause.", true));
        record(new RunEvent.CommandAcknowledged(COMMAND.id()));
        record(new FindingEvent.Decided(addFinding("unjudged"), BuiltInRule.NO_MODEL.escalate("No model.")));
        record(new RunEvent.Started(
                new Loop.Options(Mode.APPROVE, true, Effort.BALANCED, true, true), NOW.plusSeconds(1)));
    }

    @Test
    void aSupersededPassRecordsNothingButTheOutcomeOfItsWrite() {
        long id = addFinding("thread");
        database.loops().fence(loop.id());

        assertThatThrownBy(() -> database.record(loop, new FindingEvent.Decided(id, FIX)))
                .isInstanceOf(LoopDatabase.SupersededException.class);
        database.recordUnfenced(loop.id(), List.of(new FindingEvent.Answered(id, 0, "reply")));

        assertThat(database.load(loop).finding(id))
                .returns(null, Finding::decision)
                .returns("reply", finding -> finding.answer().url());
    }

    @Test
    void aNewRevisionOfAFindingHasToBeAnnouncedAgain() {
        long id = addFinding("thread");
        database.findings().markAnnounced(id);

        record(new FindingEvent.Decided(id, FIX));
        record(new FindingEvent.AnswerFound(id, FIX, null, new Finding.Answer(NOW, "marker", null, true), 1));
        assertThat(database.findings().anyUnannounced(id)).isFalse();

        record(new FindingEvent.ReopenedByPerson(id, ""));
        assertThat(database.findings().anyUnannounced(id)).isTrue();
    }

    /** Records an event that has to change something, and compares the reloaded loop with the pure function's result. */
    private StoredLoop record(LoopEvent event) {
        StoredLoop before = database.reload(loop);
        database.record(loop, event);
        StoredLoop after = database.reload(loop);
        ToLongFunction<LoopUpdate.Table> idOfNewRow = table -> switch (table) {
            case FINDING -> lastOf(after.findings()).id();
            case CHANGE -> lastOf(after.changes()).id();
            case REVIEW_REQUEST -> lastOf(after.requests()).id();
        };
        assertThat(after)
                .as(event.toString())
                .isNotEqualTo(before)
                .isEqualTo(LoopUpdate.apply(before, List.of(event), NOW, idOfNewRow)
                        .stored());
        kindsRecorded.add(event.getClass());
        return after;
    }

    private long addFinding(String key) {
        var event = new ReviewEvent.NewFinding(
                remark(Finding.Source.THREAD, key), Finding.ThreadState.OPEN, null, null, null, 0);
        return lastOf(record(event).findings()).id();
    }

    private long prepare(List<Long> reverts, Map<Long, FindingFixResult> fixes) {
        var excess = new Change.ScopeExcess(List.of("b.txt"), 10);
        var event = new ChangeEvent.Prepared(
                UUID.randomUUID(), 1, "Fix the fare", draft("patch"), reverts, excess, true, fixes);
        return lastOf(record(event).changes()).id();
    }

    private static Change.Draft draft(String patch) {
        return new Change.Draft(
                HEAD,
                new Patch(patch.getBytes(StandardCharsets.UTF_8)),
                List.of(new FileStat("a.txt", 2, 1)),
                Verification.withoutBuild(Verification.Result.VERIFIED),
                "The log of " + patch);
    }

    private static Finding.Remark remark(Finding.Source source, String key) {
        return new Finding.Remark(source, key, new NodeId("review"), 1, "a.txt", 3, "A defect.", "url", "Copilot", "");
    }

    private static <T> T lastOf(List<T> list) {
        return Lists.last(list).orElseThrow();
    }
}
