package io.reviewloop.loop.simulation;

import io.reviewloop.github.BotPosts;
import io.reviewloop.github.Checks;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.CountedHeads;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.ChangeEvent;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.events.StepOutcomes;
import io.reviewloop.loop.rules.DeclineRules;
import io.reviewloop.loop.rules.QuoteChecker;
import io.reviewloop.loop.rules.ReadLagRules;
import io.reviewloop.loop.rules.RepeatedFindingRules;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.Grounds;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.DeclineChecks;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.build.Verification;
import io.reviewloop.workspace.testsource.WeakenedTests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Carries out one step on the simulated GitHub, with random outcomes in place of the judge, the fixer and the network.
 * It records the same events as the real executors.
 */
record SimulatedStepExecutor(
        SimulatedGitHub github,
        InMemoryLoopStore store,
        StoredLoop stored,
        SeededRandom random,
        SimulatedWorker worker,
        InvariantChecker invariants)
        implements Step.Visitor {

    private static final List<Decision> JUDGEMENTS = List.of(
            new Decision(Action.FIX, "fix.defect", "It is right."),
            new Decision(Action.FIX, "fix.defect", "It is right."),
            new Decision(Action.FIX, "fix.local", "It is neater.").withGrounds(new Grounds(false, List.of())),
            new Decision(Action.DECLINE, "decline.style", "It is a nit.").withGrounds(new Grounds(false, List.of())),
            new Decision(Action.DECLINE, "decline.convention", "It is taste."),
            new Decision(Action.DECLINE, "decline.incorrect", "It is not so.")
                    .withGrounds(new Grounds(true, List.of()).withSecondOpinionDue(true)),
            Decision.unsure("It is unclear."));

    /** A write got no response, or the service died before it could record the response. Either ends the pass. */
    static final class NoResponseException extends RuntimeException {
        NoResponseException(boolean applied) {
            super(applied ? "the write lands, and its answer is lost" : "the write is lost", null, false, false);
        }
    }

    private void write(WriteIntent.Kind kind, String subject, Runnable effect) {
        store.addIntent(kind, subject);
        if (random.percent(2)) {
            throw new NoResponseException(false);
        }
        effect.run();
        if (random.percent(4)) {
            throw new NoResponseException(true);
        }
        store.markLastIntentDone();
    }

    @Override
    public void requestReview(Step.RequestReview step) {
        store.record(new ReviewEvent.Requested("Copilot", github.head(), ReviewRequest.Outcome.UNKNOWN));
        long id = Lists.last(store.read().requests()).orElseThrow().id();
        ReviewRequest.Outcome outcome = github.isCopilotListed()
                ? ReviewRequest.Outcome.BY_OTHERS
                : random.percent(95)
                        ? ReviewRequest.Outcome.TAKEN
                        : random.oneOf(List.of(
                                ReviewRequest.Outcome.IGNORED,
                                ReviewRequest.Outcome.NO_QUOTA,
                                ReviewRequest.Outcome.REFUSED));
        boolean taken = outcome == ReviewRequest.Outcome.TAKEN;
        write(WriteIntent.Kind.REQUEST, github.head().value(), () -> {
            if (taken) {
                github.laggingRequest.rememberBeforeWrite(false, SimulatedFault.REQUEST_NOT_SHOWN);
                github.startReview(true);
                invariants.bought();
            }
        });
        store.record(new ReviewEvent.RequestSettled(id, "Copilot", new ReviewRequest.Result(outcome, "Refused.")));
        // GitHub's list of requested reviewers can empty while Copilot works.
        if (taken && github.pending.size() == 1 && random.percent(30)) {
            github.pending.clear();
            github.startReview(false);
        }
    }

    private int round() {
        return stored.countedHeads()
                .map(CountedHeads::count)
                .orElse(github.rounds().size());
    }

    @Override
    public void requestByComment(Step.RequestByComment step) {
        ReviewBot bot = step.bot();
        store.record(new ReviewEvent.Requested(bot.name(), github.head(), ReviewRequest.Outcome.UNKNOWN));
        long id = Lists.last(store.read().requests()).orElseThrow().id();
        write(WriteIntent.Kind.REQUEST, ReadLagRules.subjectOfRequest(bot, github.head()), () -> {
            github.laggingRequestComments.rememberBeforeWrite(
                    List.copyOf(github.requestComments), SimulatedFault.REQUEST_COMMENT_NOT_SHOWN);
            github.requestComments.add(new BotPosts.Request(bot.key(), github.head(), github.now));
            github.bot(bot).onRequest();
        });
        store.record(new ReviewEvent.RequestSettled(
                id, bot.name(), new ReviewRequest.Result(ReviewRequest.Outcome.TAKEN, null)));
    }

    @Override
    public void triage(Step.Triage step) {
        worker.run("triage " + idsOf(step.findings()), SimulatedFault.JUDGE_UNAVAILABLE, store, invariants);
        store.record(step.findings().stream().map(this::judge).toList());
    }

    @Override
    public void secondOpinion(Step.GetSecondOpinion step) {
        worker.run(
                "second opinion " + idsOf(step.findings()),
                SimulatedFault.SECOND_OPINION_UNAVAILABLE,
                store,
                invariants);
        var rules = new DeclineRules(
                new DeclineChecks(DeclineChecks.EvidenceRequirement.NEVER, true),
                new QuoteChecker(path -> Optional.empty(), ""),
                text -> text);
        for (Finding finding : step.findings()) {
            var verdict = random.percent(75) ? SecondOpinion.Verdict.AGREE : SecondOpinion.Verdict.DISAGREE;
            var answer = new SecondOpinion.Answer(finding.id(), new SecondOpinion(verdict, "I tried it.", List.of()));
            store.record(new FindingEvent.Decided(finding.id(), rules.afterSecondOpinion(finding, List.of(answer))));
        }
    }

    private static List<Long> idsOf(List<Finding> findings) {
        return findings.stream().map(Finding::id).toList();
    }

    private LoopEvent judge(Finding finding) {
        var repeat = RepeatedFindingRules.decideExactRepeat(
                finding, stored, (earlier, later) -> Optional.empty(), any -> "");
        if (repeat.isPresent()) {
            return new FindingEvent.Repeated(
                    finding.id(), repeat.get().decision(), repeat.get().note());
        }
        if (finding.isAboutWholeReview() && random.percent(60)) {
            return new FindingEvent.Decided(finding.id(), BuiltInRule.ADVICE.escalate("It is advice."));
        }
        return new FindingEvent.Decided(
                finding.id(),
                random.percent(1) ? BuiltInRule.NO_MODEL.escalate("No model.") : random.oneOf(JUDGEMENTS));
    }

    @Override
    public void fix(Step.Fix step) {
        worker.run("fix " + idsOf(step.findings()), SimulatedFault.FIXER_UNAVAILABLE, store, invariants);
        Map<Long, FindingFixResult> fixes = new HashMap<>();
        for (long id : idsOf(step.findings())) {
            DescriptionEdit rewording = random.percent(8) ? new DescriptionEdit("old", "new", false) : null;
            var status = random.percent(92) ? FindingFixResult.Status.COMPLETE : FindingFixResult.Status.PARTIAL;
            var result = new FindingFixResult(id, status, "Fixed.", rewording);
            if (random.percent(8)) {
                BuiltInRule rule = random.oneOf(List.of(BuiltInRule.VERIFICATION, BuiltInRule.OSCILLATION));
                store.record(new FindingEvent.Decided(id, rule.escalate("No fix.")));
            } else if (rewording != null && random.percent(50)) {
                store.record(new FindingEvent.Fixed(id, null, result));
            } else {
                fixes.put(id, result);
            }
        }
        if (!fixes.isEmpty()) {
            prepare(List.of(), fixes);
        }
    }

    private void prepare(List<Long> reverts, Map<Long, FindingFixResult> fixes) {
        var key = new UUID(0, Long.parseLong(github.newId(), 16));
        store.record(
                new ChangeEvent.Prepared(key, round(), "", draft(), reverts, Change.ScopeExcess.UNKNOWN, false, fixes));
    }

    private Change.Draft draft() {
        Verification.Result result =
                random.percent(15) ? random.oneOf(List.of(Verification.Result.values())) : Verification.Result.VERIFIED;
        return new Change.Draft(
                github.head(),
                new Patch(new byte[0]),
                List.of(new FileStat("a.txt", 2, 1)),
                random.percent(5)
                        ? Verification.withoutBuild(result)
                                .with(new WeakenedTests(List.of("a test"), List.of(), List.of(), List.of()))
                        : Verification.withoutBuild(result),
                "");
    }

    @Override
    public void revert(Step.Revert step) {
        if (random.percent(15) || !step.changes().stream().allMatch(change -> github.containsFix(change.key()))) {
            store.record(new RunEvent.PushBlocked(new Cause.RevertConflicts(github.head(), 1)));
        } else {
            prepare(step.changes().stream().map(Change::id).toList(), Map.of());
        }
    }

    @Override
    public void recap(Step.RunRecap step) {
        int round = round();
        worker.run("recap " + round, SimulatedFault.RECAP_UNAVAILABLE, store, invariants);
        Recap.Verdict verdict =
                random.percent(65) ? Recap.Verdict.CONTINUE : random.oneOf(List.of(Recap.Verdict.values()));
        List<Integer> rounds =
                verdict == Recap.Verdict.REVERT_AND_SHIP ? List.of(random.between(1, Math.max(1, round))) : List.of();
        var recap = new Recap(round, verdict, false, verdict, "So it seems.", rounds, List.of(), false, github.now);
        store.record(StepOutcomes.ofRecap(stored, recap, step.limit()));
    }

    /** An earlier pass may have pushed the change without receiving a response. */
    private boolean markPushedIfOnBranch(Change change) {
        Optional<CommitId> commit = github.commitOf(change.key());
        commit.ifPresent(found -> store.record(new ChangeEvent.Pushed(change.id(), found)));
        store.settlePushes();
        return commit.isPresent();
    }

    @Override
    public void push(Step.Push step) {
        Change change = step.change();
        if (markPushedIfOnBranch(change)) {
            return;
        }
        store.record(new ChangeEvent.BaselineChanged(change.id(), step.baseline()));
        boolean refused = random.percent(2);
        write(WriteIntent.Kind.PUSH, change.key().toString(), () -> {
            if (!refused) {
                CommitId before = github.head();
                invariants.recordPush(change.id(), before, github.push(change.key()));
                change.reverts().forEach(id -> github.reverted.add(keyOf(id)));
            }
        });
        store.record(
                refused
                        ? new RunEvent.PushBlocked(new Cause.PushRejected("feature", "A rule forbids it.", false))
                        : new ChangeEvent.Pushed(change.id(), github.head()));
    }

    private UUID keyOf(long changeId) {
        return stored.changes().stream()
                .filter(change -> change.id() == changeId)
                .findFirst()
                .orElseThrow()
                .key();
    }

    @Override
    public void reapply(Step.ReapplyChange step) {
        long id = step.change().id();
        if (!markPushedIfOnBranch(step.change())) {
            store.record(random.percent(80) ? new ChangeEvent.Reapplied(id, draft()) : new ChangeEvent.Discarded(id));
        }
    }

    @Override
    public void discard(Step.DiscardChange step) {
        if (!markPushedIfOnBranch(step.change())) {
            store.record(new ChangeEvent.Discarded(step.change().id()));
        }
    }

    @Override
    public void offer(Step.OfferChange step) {
        Map<Long, Decision> offers = stored.findings(step.change()::includes).stream()
                .collect(
                        Collectors.toMap(Finding::id, finding -> BuiltInRule.CANNOT_PUSH.escalate("Here is the fix.")));
        store.record(new ChangeEvent.Offered(step.change().id(), offers));
    }

    @Override
    public void inspectFixes(Step.InspectFixes step) {
        for (Change change : stored.unrevertedFixes()) {
            github.commitOf(change.key())
                    .ifPresent(commit -> store.record(new ChangeEvent.CommitChanged(change.id(), commit)));
            if (!github.containsFix(change.key())) {
                Decision gone = BuiltInRule.FIX_DROPPED.escalate("The fix is gone.");
                stored.findings(change::includes)
                        .forEach(finding -> store.record(new FindingEvent.FixUndone(finding.id(), gone)));
            }
        }
        store.record(new RunEvent.HeadInspected(github.head()));
    }

    @Override
    public void readChecks(Step.ReadChecks step) {
        var remark = new Finding.Remark(
                Finding.Source.CHECK, step.key(), null, round(), "", null, "It fails.", "url", "Checks", "");
        store.record(new ReviewEvent.CheckBroken(remark, "", step.decision()));
    }

    @Override
    public void rerunCheck(Step.RerunCheck step) {
        var rerun = new Checks.Rerun(step.job().key(), step.job().check().id(), github.now, false);
        store.record(new ChangeEvent.BaselineChanged(
                step.push().id(), step.push().baseline().with(rerun)));
        write(WriteIntent.Kind.RERUN, step.job().key(), () -> {
            InvariantChecker.failIf(!github.rerunByUs.add(github.head()), "a second re-run");
            github.rerun();
        });
    }

    private SimulatedThread threadOf(Finding finding) {
        return github.threads.get(finding.remark().key());
    }

    @Override
    public void reply(Step.Reply step) {
        for (Finding finding : step.findings()) {
            SimulatedThread thread = threadOf(finding);
            Long change = finding.isFixed() ? finding.fix().changeId() : null;
            write(WriteIntent.Kind.REPLY, thread.id, () -> {
                thread.laggingComments.rememberBeforeWrite(
                        List.copyOf(thread.comments), SimulatedFault.REPLY_NOT_SHOWN);
                thread.add(
                        ReviewComment.AuthorKind.REVIEWLOOP,
                        "us",
                        CommentMarkers.Reply.to(finding).inThread(),
                        null);
                thread.answeredRevisions.add(finding.revision());
                thread.citedChange = change == null ? null : keyOf(change);
            });
            store.record(new FindingEvent.Answered(finding, "reply"));
        }
    }

    @Override
    public void answerInStatus(Step.AnswerInStatus step) {
        String digest = github.newId();
        write(WriteIntent.Kind.STATUS, digest, () -> {
            github.laggingStatus.rememberBeforeWrite(github.statusComment(), SimulatedFault.STATUS_COMMENT_NOT_SHOWN);
            github.statusDigest = digest;
            step.findings()
                    .forEach(finding ->
                            github.statusAnswers.put(finding.remark().key(), CommentMarkers.Reply.to(finding)));
        });
        step.findings().forEach(finding -> store.record(new FindingEvent.Answered(finding, "status")));
    }

    @Override
    public void resolve(Step.Resolve step) {
        for (Finding finding : step.findings()) {
            SimulatedThread thread = threadOf(finding);
            write(WriteIntent.Kind.RESOLVE, thread.id, () -> {
                thread.laggingResolved.rememberBeforeWrite(thread.resolved, SimulatedFault.RESOLVE_NOT_SHOWN);
                thread.resolved = true;
            });
            thread.resolvedByUs = true;
            store.record(new FindingEvent.Resolved(finding.id()));
        }
    }

    @Override
    public void reopen(Step.Reopen step) {
        for (Finding finding : step.findings()) {
            SimulatedThread thread = threadOf(finding);
            if (thread.asRead().resolved()) {
                write(WriteIntent.Kind.REOPEN, thread.id, () -> {
                    InvariantChecker.failIf(!thread.resolved, "a second reopening");
                    thread.laggingResolved.rememberBeforeWrite(true, SimulatedFault.REOPENING_NOT_SHOWN);
                    thread.resolved = false;
                    thread.resolvedByUs = false;
                });
            }
            store.record(new FindingEvent.ReopenedByUs(finding.id()));
        }
    }

    @Override
    public void editDescription(Step.EditDescription step) {
        Finding finding = step.finding();
        write(WriteIntent.Kind.REWORD, finding.remark().key(), () -> {});
        store.record(new FindingEvent.DescriptionEdited(finding.id(), finding.fix(), random.percent(80)));
    }

    @Override
    public void runCommand(Step.RunCommand step) {
        SlashCommand command = step.command();
        var controls = new SimulatedLoopControls(github, store);
        boolean stranger = command.author().equals("stranger");
        boolean done = stranger
                || switch (command.verb()) {
                    case PAUSE -> controls.interrupt(LoopState.PAUSED);
                    case STOP -> controls.interrupt(LoopState.STOPPED);
                    case RESUME -> controls.resume(command.at());
                    case START ->
                        controls.register(store.loop().options(), command.at())
                                || controls.resume(command.at())
                                || store.state().isRunning();
                    case FIX, DECLINE ->
                        Optional.ofNullable(command.thread())
                                .flatMap(thread -> stored.findingFor(thread.value()))
                                .filter(finding -> controls.decide(
                                        finding, Action.valueOf(command.verb().name())))
                                .isPresent();
                    case ACCEPT -> controls.accept(command.at());
                    case UNKNOWN -> false;
                };
        store.record(new RunEvent.CommandHandled(command, done ? null : "Refused.", !stranger));
    }

    @Override
    public void acknowledgeCommand(Step.AcknowledgeCommand step) {
        write(WriteIntent.Kind.REACT, step.command().id().value(), () -> {});
        store.record(new RunEvent.CommandAcknowledged(step.command().id()));
    }

    @Override
    public void reactivate(Step.Reactivate step) {
        // Recording the status of this step is all that it needs.
    }
}
